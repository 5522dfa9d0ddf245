//! Whether a config works and, if not, why: findings from reading it and from real queries, as data.
//!
//! It must never speak a protocol: it asks through a registry and listens to the event stream, as any front end does.

mod advice;
mod coverage;
mod judge;
mod lint;
mod observe;
mod plan;
mod probe;
mod report;
mod sample;
mod survey;
mod trial;
mod trial_name;

use std::path::PathBuf;

use futures_util::StreamExt;

pub use coverage::Coverage;
pub use plan::Plan;
pub use report::{QueryReport, Report, ServerReport, Verdict};

use crate::config::{Problem, Severity, Style};
use crate::host::{Host, Layer, Slot};
use crate::seam::{Code, Error, Extension, ProviderId};
use crate::tool::Cursor;
use probe::Probe;
use survey::Survey;

/// Servers that load a project are heavy, and would slow one another's times.
const AT_ONCE: usize = 3;

/// Whether checking would start any server.
pub async fn starts_servers(host: &Host, plan: &Plan) -> bool {
    !to_check(host, &Survey::of(host.root(), plan).await).is_empty()
}

/// Every configured server, and the presets that have files to take.
fn to_check(host: &Host, survey: &Survey) -> Vec<Slot> {
    // Routing a file finds the servers that its own project has installed.
    survey.one_of_each().for_each(|file| drop(host.provider_of(file)));
    let mut slots = host.slots();
    slots.retain(|slot| slot.layer != Layer::Preset || slot.routed.iter().any(|it| survey.has_any(it)));
    slots
}

/// Checks the whole config. The host may have been opened despite errors. It fails if a server would start without trust.
pub async fn check(host: &Host, plan: &Plan) -> Result<Report, Error> {
    let survey = Survey::of(host.root(), plan).await;
    let setup = host.setup();
    let mut servers: Vec<ServerReport> = Vec::new();
    // A preset that cannot start brings in the next choice, which is then checked too.
    loop {
        let mut slots = to_check(host, &survey);
        slots.retain(|slot| servers.iter().all(|done| done.id != *slot.server.id()));
        if slots.is_empty() {
            break;
        }
        if !slots.iter().all(Slot::may_start) {
            return Err(host.refusal_of_trust());
        }
        let probes = slots.iter().map(|slot| Probe::new(host, slot, &survey, plan).run());
        let reports: Vec<_> = futures_util::stream::iter(Vec::from_iter(probes)).buffered(AT_ONCE).collect().await;
        for (slot, mut report) in slots.iter().zip(reports) {
            give_way(host, slot, &survey, &mut report);
            servers.push(report);
        }
    }
    let mut problems = setup.problems.clone();
    problems.extend(lint::config(host));
    let config_is_valid = !problems.iter().any(Problem::is_error);
    problems.extend(lint::workspace(host, &survey, plan));
    problems.sort_by(Problem::order);
    Ok(Report::new(host, config_is_valid, problems, servers))
}

/// A preset that cannot start is as good as not installed, which is no failure while there is another choice.
fn give_way(host: &Host, slot: &Slot, survey: &Survey, report: &mut ServerReport) {
    let Some(failure) = report.failure.as_ref().filter(|failure| failure.code == Code::StartFailed) else { return };
    let extensions = slot.routed.iter().flat_map(|mapping| mapping.languages()).map(|(extension, _)| extension);
    let mut present = extensions.filter(|extension: &&Extension| survey.count(extension) > 0);
    if present.next().is_some_and(|extension| host.give_way(&report.id, failure, extension)) {
        report.verdict = Verdict::NotVerified;
        report.reason = Some("this preset does not start, so the next choice takes its files".into());
        report.problems.iter_mut().for_each(|problem| problem.severity = problem.severity.max(Severity::Warning));
        report.gave_way = true;
    }
}

/// Checks one server of a running host, about `place` if that is a file which it takes. Plain text.
pub async fn provider_report(host: &Host, id: &ProviderId, place: Option<(PathBuf, Cursor)>) -> String {
    let Some(slot) = host.slot(id) else {
        return format!("{id} is no language server, so there is nothing to start or verify.");
    };
    let (file, cursor) = place.filter(|(file, _)| host.root().join(file).starts_with(host.root())).unzip();
    let plan = Plan { file, cursor, ..Plan::default() };
    let survey = Survey::of(host.root(), &plan).await;
    Probe::new(host, &slot, &survey, &plan).run().await.render(Style::Plain)
}
