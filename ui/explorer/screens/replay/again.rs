//! Today's answer to a step's question.

use std::sync::Arc;

use symwalk::host::{Asking, Mode};
use symwalk::log::{Difference, Hit, Log, Step};
use symwalk::seam::{Code, Error, ProviderId};

use super::scene::short;
use crate::explorer::context::Context;
use crate::explorer::paint::{Line, Role, Span, rich, span};
use crate::explorer::work::Job;

/// Of the locations that came or went, this many are listed.
const LISTED: usize = 500;

pub enum Again {
    Waiting(Job<Again>),
    /// With who answered, unless it failed.
    Compared(Difference, Option<ProviderId>),
    /// No working server was reached, then or now.
    Unverified(Error),
    Refused(Error),
}

impl Again {
    /// `None` for a step that is no valid call.
    pub fn ask(log: Arc<Log>, step: Arc<Step>, cx: &Context) -> Option<Self> {
        let (call, limits) = (log.local_call(&step, cx.root())?, cx.servers.setup().limits);
        Some(Self::Waiting(cx.jobs.spawn(async move |work| {
            let asking = Asking { cancel: work.cancel, ..Asking::aside(Mode::Complete) };
            work.outlet.send(match work.world.ask(&call, asking).await {
                Err(error) if error.code == Code::Untrusted => Self::Refused(error),
                mut today => {
                    let difference = log.compare(&step, work.world.root(), &mut today, limits);
                    match today {
                        Err(error) if difference.same && error.code.is_of_the_environment() => Self::Unverified(error),
                        today => Self::Compared(difference, today.ok().map(|answer| answer.provider)),
                    }
                }
            });
        })))
    }

    /// Gives whether the answer has just come.
    pub fn poll(&mut self) -> bool {
        let Self::Waiting(job) = self else { return false };
        job.take().map(|answer| *self = answer).is_some()
    }

    pub fn lines(&self, step: &Step, cells: usize) -> Vec<Line> {
        match self {
            Self::Waiting(_) => vec![vec![span("Waiting for the server.", Role::Warning)]],
            Self::Unverified(error) => rich::paragraphs(
                &format!("It failed then and now, which verifies nothing. {error}"),
                Role::Warning,
                cells,
            ),
            Self::Refused(error) => rich::paragraphs(&error.to_string(), Role::Warning, cells),
            Self::Compared(difference, _) => {
                let mut lines = rich::paragraphs(
                    &difference.summary,
                    if difference.same { Role::Good } else { Role::Warning },
                    cells,
                );
                for (sign, hits, role) in
                    [('-', &difference.removed, Role::Error), ('+', &difference.added, Role::Good)]
                {
                    let row = |hit: &Hit| format!("{sign} {}:{}", short(step, &hit.path), hit.cursor);
                    let more = (hits.len() > LISTED).then(|| format!("{sign} … {} more", hits.len() - LISTED));
                    lines.extend(hits.iter().take(LISTED).map(row).chain(more).map(|text| vec![span(text, role)]));
                }
                lines
            }
        }
    }

    pub fn provider(&self) -> Option<Span> {
        match self {
            Self::Compared(_, Some(id)) if id.is_builtin() => Some(span("by name, with no server", Role::Warning)),
            Self::Compared(_, id) => id.as_ref().map(|id| span(id.as_str(), Role::Dim)),
            Self::Waiting(_) | Self::Unverified(_) | Self::Refused(_) => None,
        }
    }
}
