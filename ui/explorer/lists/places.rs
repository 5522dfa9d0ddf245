//! Lists of definitions that take several queries to find.

use symwalk::host::Mode;
use symwalk::navigate::Walker;
use symwalk::tool;

use super::ask::Setting;
use super::hits::{Order, rows};
use super::kind::Question;
use crate::explorer::panes::{Reply, Update};
use crate::explorer::work::{Job, Jobs};

pub enum Sought {
    Types,
    HoverNames,
}

pub fn ask(question: Question, sought: Sought, jobs: &Jobs) -> Job<Update> {
    jobs.spawn(async move |work| {
        let (mut walker, place) = (Walker::new(&*work.world, Mode::Complete, &work.cancel), &question.place);
        let outcome = match sought {
            Sought::Types => walker.types(&place.path, place.at).await,
            Sought::HoverNames => walker.hover_names(&place.path, place.at).await,
        };
        tokio::task::spawn_blocking(move || {
            work.outlet.send(outcome.map_or_else(Update::Failed, |answer| {
                let setting = Setting { work: &work, place: &question.place, declared: &[], tells_usage: false };
                let (is_empty, told) = (answer.result.is_empty(), tool::render(&answer.result, question.limits));
                let rows = rows(&answer, &setting, Order::AsGiven);
                Update::Answered(rows, Reply { provider: answer.provider, notes: answer.notes, is_empty, told })
            }));
        });
    })
}
