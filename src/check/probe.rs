//! Starting one server and judging it.

use std::path::Path;
use std::time::Duration;

use super::judge::{self, ColumnUnit, RangeFit};
use super::observe::{Observer, Seen};
use super::sample::{self, Sample};
use super::survey::Survey;
use super::trial::{self, Finding, Trial};
use super::trial_name::{self, Grounds, TrialName};
use super::{Plan, ServerReport, Verdict, advice, coverage};
use crate::config::{Problem, Severity};
use crate::host::{Host, Slot};
use crate::language::routing_extension;
use crate::seam::{Code, Error, Location, Mapping};

use crate::tool::Cursor;
use crate::workspace;

/// The sample is a side question, which is not worth a long wait.
const SAMPLE_LIMIT: Duration = Duration::from_secs(20);

pub(super) struct Probe<'a> {
    host: &'a Host,
    slot: &'a Slot,
    survey: &'a Survey,
    plan: &'a Plan,
    seen: Seen,
    report: ServerReport,
}

impl<'a> Probe<'a> {
    pub fn new(host: &'a Host, slot: &'a Slot, survey: &'a Survey, plan: &'a Plan) -> Self {
        Self { host, slot, survey, plan, seen: Seen::default(), report: ServerReport::new(host, slot) }
    }

    pub async fn run(mut self) -> ServerReport {
        if let Err(error) = self.verify().await {
            self.report.problems.push(advice::failure(self.slot, &error, &self.seen, self.host, self.plan));
            self.report.failure = Some(error);
        }
        self.report.learn(&self.seen);
        self.report.problems.extend(advice::for_dsh(self.slot, &self.seen, self.host.root()));
        self.report.problems.extend(self.report.columns.and_then(|unit| advice::columns(self.slot, unit)));
        self.report.problems.sort_by_key(|problem| problem.severity);
        if self.report.problems.iter().any(Problem::is_error) {
            (self.report.verdict, self.report.reason) = (Verdict::Failed, None);
        }
        self.report.mask(&self.slot.server.settings);
        self.report
    }

    /// Its own extensions, or all that it names if better servers took them.
    fn mapping(&self) -> &'a Mapping {
        self.slot.routed.as_ref().unwrap_or(&self.slot.server.mapping)
    }

    async fn verify(&mut self) -> Result<(), Error> {
        let (host, server) = (self.host, &self.slot.server);
        if !self.slot.may_start() {
            self.report.reason = Some("the workspace is not trusted, so it was not started".into());
            return Ok(());
        }
        if self.report.resolved.is_none() {
            let missing = || format!("the command {:?} was not found", server.settings.command);
            return Err(Error::new(Code::StartFailed, self.slot.unrunnable(host.root()).unwrap_or_else(missing)));
        }
        if server.has_errors {
            self.report.reason = Some("its entry has errors, so it was not started".into());
            return Ok(());
        }
        let subjects = self.subjects().await;
        if subjects.is_empty() {
            return self.start_elsewhere().await;
        }
        let sure = subjects.iter().any(|subject| subject.grounds == Grounds::DeclaredAndCalled);
        let mut observer = Observer::new(host, server.id(), self.plan.start_limit);
        let declared = coverage::worth_comparing(&subjects);
        let mut trials = Vec::new();
        let outcome = trial::run_trials(&mut observer, subjects, &mut trials).await;
        self.seen = observer.seen;
        if let (Err(_), Some(last)) = (&outcome, trials.last()) {
            self.show(last);
        }
        outcome?;
        self.judge(&trials, sure);
        if self.report.verdict == Verdict::Verified {
            self.report.coverage = coverage::compare(host, server.id(), declared).await;
            self.report.problems.extend(advice::misses(self.slot, &self.report.coverage));
        }
        if self.report.columns.is_none() {
            // If the sample cannot be asked, the report says that columns were not checked.
            self.report.columns = self.ask_sample(&mut Seen::default()).await.ok().flatten();
        }
        Ok(())
    }

    async fn subjects(&self) -> Vec<TrialName> {
        let takes = |file: &&Path| {
            self.mapping()
                .languages()
                .any(|(own, _)| routing_extension(&self.host.root().join(file)).as_ref() == Some(own))
        };
        let given_file = self.plan.file.as_deref().filter(takes).map(Path::to_owned);
        let (root, syntax, cursor) = (self.host.root().to_owned(), self.host.syntax().clone(), self.plan.cursor);
        let files = self.survey.files(self.mapping());
        let pick = move || match (given_file, cursor) {
            // The picked ones tell a fault of the server from a name that is an alias, or has no definition.
            (Some(file), Some(cursor)) => {
                [vec![trial_name::given(&root, &file, cursor)], trial_name::pick(&root, &files, &syntax)].concat()
            }
            (Some(file), None) => trial_name::pick(&root, &[file], &syntax),
            (None, _) => trial_name::pick(&root, &files, &syntax),
        };
        tokio::task::spawn_blocking(pick).await.unwrap_or_default()
    }

    fn show(&mut self, trial: &Trial) {
        (self.report.subject, self.report.queries) = (Some(trial.subject.clone()), trial.queries.clone());
        self.report.problems.extend(trial.notes.iter().map(|note| advice::note(self.slot, note)));
    }

    /// `sure` says that a name was tried which its own file declares and calls.
    fn judge(&mut self, trials: &[Trial], sure: bool) {
        let Some(best) = trial::best(trials) else { return };
        let given = trials.first().filter(|first| first.subject.grounds == Grounds::Given);
        let (slot, root, shown) = (self.slot, self.host.root(), given.unwrap_or(best));
        self.show(shown);
        self.report.columns = best.miscount;
        self.report.problems.extend(advice::outside_root(slot, &shown.definitions, root));

        // What the user asked about is no guess of ours.
        let sure = sure || best.subject.grounds == Grounds::Given && best.finding != Finding::NoDefinition;
        let only_errors = trials.iter().all(|trial| !trial.answered);
        let severity = if sure || only_errors { Severity::Error } else { Severity::Warning };
        if let Some(problem) = advice::finding(slot, best, severity, root) {
            self.report.reason = Some("its answers could not be confirmed".into());
            self.report.problems.push(problem);
        } else if shown.finding == Finding::NoDefinition {
            let other = &best.subject;
            self.report.reason =
                Some(format!("it has no definition for the place given, though it has one for {other}"));
        } else {
            self.report.problems.extend(advice::finding(slot, shown, Severity::Warning, root));
            self.report.verdict = Verdict::Verified;
        }
    }

    /// With nothing to ask in the workspace, it can still be seen whether the server starts.
    async fn start_elsewhere(&mut self) -> Result<(), Error> {
        let mut seen = Seen::default();
        let outcome = self.ask_sample(&mut seen).await;
        let kinds = Vec::from_iter(self.mapping().languages().map(|(extension, _)| extension.as_str())).join(" or ");
        let starts = if seen.info.is_some() { "it starts, but " } else { "" };
        self.report.reason = Some(format!("{starts}the workspace has no {kinds} file with a name to ask about"));

        let in_root = |arg: &String| Path::new(arg).is_relative() && self.host.root().join(arg).exists();
        let needs_the_root = self.slot.server.settings.args.iter().any(in_root);
        let is_its_fault = seen.info.is_none() && !needs_the_root;
        // What was found is the sample's.
        seen.found.clear();
        self.seen = seen;
        outcome.map(|unit| self.report.columns = unit).or_else(|error| if is_its_fault { Err(error) } else { Ok(()) })
    }

    /// How it counts columns, from a process of its own that is ended again.
    async fn ask_sample(&self, seen: &mut Seen) -> Result<Option<ColumnUnit>, Error> {
        let mapping = &self.slot.server.mapping;
        let unwritable = |error| Error::new(Code::SourceRefused, format!("a sample file cannot be written: {error}"));
        let sample = Sample::write(mapping).map_err(unwritable)?;
        let limit = self.host.limits().timeout.min(SAMPLE_LIMIT.max(self.plan.start_limit));
        let host = Host::for_one(self.slot, workspace::canonical_root(sample.root())?, limit);
        let host = host.map_err(|error| Error::new(Code::InvalidProvider, error.one_line()))?;
        let mut observer = Observer::new(&host, mapping.id(), self.plan.start_limit);
        let outcome = observer.ask(&sample.call).await;
        *seen = observer.seen;
        host.shutdown().await;

        let answer = outcome?;
        let above_use = |location: &&Location| Cursor::from(location.range.start).line < sample.call.line;
        Ok(answer.result.locations().iter().find(above_use).and_then(|found| match judge::fit(found, sample::NAME) {
            RangeFit::Covers => Some(ColumnUnit::Utf16),
            RangeFit::Miscounted(unit) => Some(unit),
            RangeFit::OffByLines(_) | RangeFit::Misses(_) | RangeFit::Unreadable => None,
        }))
    }
}
