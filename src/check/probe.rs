//! Starting one server and asking it the four questions.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::judge::{self, Fit, Unit};
use super::observe::{Observer, Seen};
use super::sample::{self, Sample};
use super::subject::{self, Grounds, Subject};
use super::survey::Survey;
use super::{Plan, QueryReport, ServerReport, Verdict, advice};
use crate::config::Problem;
use crate::host::{Host, Slot};
use crate::seam::{
    Answer, Code, Error, Events, Extension, Location, Mapping, Operation, Provider, QueryResult, Registration, Registry,
};
use crate::stdio::StdioProvider;
use crate::tool::{Call, Cursor, Limits};
use crate::workspace::{self, Reach};

/// The sample is a side question, which is not worth a long wait.
const SAMPLE_LIMIT: Duration = Duration::from_secs(20);

pub(super) struct Probe<'a> {
    host: &'a Host,
    slot: &'a Slot,
    survey: &'a Survey,
    plan: &'a Plan,
    report: ServerReport,
}

/// The answers about one subject.
struct Trial {
    subject: Subject,
    queries: Vec<QueryReport>,
    definitions: Vec<Location>,
    notes: Vec<String>,
    finding: Finding,
}

/// From worst to best.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Finding {
    NoDefinition,
    /// The server has, or gave an error for, no definitions at all.
    Refused(Error),
    Misplaced(Location, Fit),
    DeclarationNotReferenced,
    Sound,
}

impl Finding {
    fn rank(&self) -> u8 {
        match self {
            Self::NoDefinition => 0,
            Self::Refused(_) => 1,
            Self::Misplaced(..) => 2,
            Self::DeclarationNotReferenced => 3,
            Self::Sound => 4,
        }
    }
}

impl<'a> Probe<'a> {
    pub fn new(host: &'a Host, slot: &'a Slot, survey: &'a Survey, plan: &'a Plan) -> Self {
        Self { host, slot, survey, plan, report: ServerReport::new(host, slot) }
    }

    pub async fn run(mut self) -> ServerReport {
        if let Err((error, seen)) = self.verify().await {
            self.report.problems.insert(0, advice::failure(self.slot, &error, &seen, self.host.root()));
            self.report.failure = Some(error);
        }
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

    async fn verify(&mut self) -> Result<(), (Error, Box<Seen>)> {
        if !self.slot.may_start() {
            self.report.reason = Some("the workspace is not trusted, so it was not started".into());
            return Ok(());
        }
        if self.report.resolved.is_none() {
            let message = format!("the command {:?} was not found", self.slot.server.settings.command);
            return Err((Error::new(Code::StartFailed, message), Box::default()));
        }
        let subjects = self.subjects().await;
        if subjects.is_empty() {
            let kinds = Vec::from_iter(self.mapping().languages().map(|(extension, _)| extension.as_str())).join(" ");
            let (outcome, seen) = self.ask_sample().await;
            self.report.learn(&seen);
            // A server may need something of the real root to start, so what it does elsewhere proves less.
            let needs_root = self
                .slot
                .server
                .settings
                .args
                .iter()
                .any(|arg| self.host.root().join(arg).exists() && Path::new(arg).is_relative());
            let starts = if seen.info.is_some() { "it starts, but " } else { "" };
            self.report.reason = Some(format!("{starts}the workspace has no {kinds} file with a name to ask about"));
            return match outcome {
                Err(error) if seen.info.is_none() && !needs_root => Err((error, Box::new(seen))),
                _ => Ok(()),
            };
        }

        let (provider, events) = (self.slot.provider(), self.host.events());
        let (mut observer, _held) = self
            .observer(provider, events, self.host.root(), self.host.limits())
            .map_err(|error| (error, Box::default()))?;
        let outcome = self.try_subjects(&mut observer, subjects).await;
        let seen = observer.seen;
        self.report.learn(&seen);
        self.report.problems.extend(advice::for_dsh(self.slot, &seen));
        outcome.map_err(|error| (error, Box::new(seen)))?;

        if self.report.columns.is_none() {
            // If the sample cannot be asked, the report says that columns were not checked.
            self.ask_sample().await.0.ok();
        }
        self.report.problems.extend(self.report.columns.and_then(|unit| advice::columns(self.slot, unit)));
        Ok(())
    }

    async fn subjects(&self) -> Vec<Subject> {
        let takes = |file: &&Path| self.mapping().languages().any(|(own, _)| Extension::of(file).as_ref() == Some(own));
        let given_file = self.plan.file.as_deref().filter(takes).map(Path::to_owned);
        let (root, syntax, cursor) = (self.host.root().to_owned(), self.host.syntax().clone(), self.plan.cursor);
        let files = self.survey.files(self.mapping());
        let pick = move || match (given_file, cursor) {
            // The picked ones tell a fault of the server from a name that is an alias, or has no definition.
            (Some(file), Some(cursor)) => {
                [vec![subject::given(&root, &file, cursor)], subject::pick(&root, &files, &syntax)].concat()
            }
            (Some(file), None) => subject::pick(&root, &[file], &syntax),
            (None, _) => subject::pick(&root, &files, &syntax),
        };
        tokio::task::spawn_blocking(pick).await.unwrap_or_default()
    }

    /// A registry of its own lets a server be asked even where others take all its extensions.
    fn observer<'r>(
        &self,
        provider: Arc<dyn Provider>,
        events: &Events,
        root: &'r Path,
        limits: Limits,
    ) -> Result<(Observer<'r>, Registration), Error>
    where
        'a: 'r,
    {
        let (registry, id, start_limit) = (Registry::default(), self.slot.server.id(), self.plan.start_limit);
        let held = registry.register(self.slot.server.mapping.clone(), provider)?;
        Ok((
            Observer { registry, root, limits, start_limit, id, events: events.subscribe(), seen: Seen::default() },
            held,
        ))
    }

    /// Goes on until a subject's answers are sound, and reports the best. An error is a failure of the server itself.
    async fn try_subjects(&mut self, observer: &mut Observer<'_>, subjects: Vec<Subject>) -> Result<(), Error> {
        let surely_defined = subjects.iter().any(|subject| subject.grounds == Grounds::DeclaredAndCalled);
        let mut trials = Vec::new();
        for subject in subjects {
            self.report.subject = Some(subject.clone());
            let trial = self.try_subject(observer, subject).await?;
            let done = trial.finding == Finding::Sound;
            trials.push(trial);
            if done {
                break;
            }
        }
        let Some(best) = trials.iter().rev().max_by_key(|trial| trial.finding.rank()) else { return Ok(()) };
        let shown = trials.first().filter(|first| first.subject.grounds == Grounds::Given).unwrap_or(best);
        (self.report.subject, self.report.queries) = (Some(shown.subject.clone()), shown.queries.clone());
        let (slot, problems) = (self.slot, &mut self.report.problems);
        problems.extend(shown.notes.iter().map(|note| Problem::warning(format!("{}: {note}", slot.server.id()))));
        problems.extend(advice::outside_root(slot, &shown.definitions, self.host.root()));

        match advice::finding(slot, &best.subject, &best.finding, surely_defined, self.host.root()) {
            Some(problem) => {
                self.report.reason = Some("its answers could not be confirmed".into());
                problems.push(problem);
            }
            None if shown.finding == Finding::NoDefinition => {
                let Subject { name, file, cursor, .. } = &best.subject;
                let other = format!("though it has one for `{name}` at {}:{cursor}", file.display());
                self.report.reason = Some(format!("it has no definition for the place that you gave, {other}"));
            }
            None => self.report.verdict = Verdict::Verified,
        }
        Ok(())
    }

    async fn try_subject(&mut self, observer: &mut Observer<'_>, subject: Subject) -> Result<Trial, Error> {
        let (queries, definitions, notes) = Default::default();
        let mut trial = Trial { subject, queries, definitions, notes, finding: Finding::NoDefinition };
        for operation in Operation::ALL {
            let began = Instant::now();
            let outcome = observer.ask(&Call::new(operation, &trial.subject.file, trial.subject.cursor)).await;
            trial.queries.push(QueryReport::new(operation, &outcome, began.elapsed()));
            match outcome {
                Ok(answer) => {
                    trial.notes.extend(
                        answer.notes.iter().filter(|note| !trial.notes.contains(note)).cloned().collect::<Vec<_>>(),
                    );
                    self.weigh(&mut trial, operation, locations(&answer));
                }
                // Servers refuse questions that make no sense, such as a function's implementations.
                Err(error) if matches!(error.code, Code::UnsupportedOperation | Code::ServerError) => {
                    if operation == Operation::GoToDefinition {
                        trial.finding = Finding::Refused(error);
                    }
                }
                Err(error) => {
                    self.report.queries = trial.queries;
                    return Err(error);
                }
            }
        }
        Ok(trial)
    }

    fn weigh(&mut self, trial: &mut Trial, operation: Operation, found: &[Location]) {
        match operation {
            Operation::GoToDefinition => {
                trial.definitions = found.to_vec();
                let fits = found.iter().take(20).map(|location| (location, judge::fit(location, &trial.subject.name)));
                let good = |fit: &Fit| matches!(fit, Fit::Covers | Fit::Miscounted(_));
                trial.finding = match fits.min_by_key(|(_, fit)| !good(fit)) {
                    None => Finding::NoDefinition,
                    Some((_, Fit::Covers)) => Finding::Sound,
                    Some((_, Fit::Miscounted(unit))) => {
                        self.report.columns = Some(unit);
                        Finding::Sound
                    }
                    Some((location, fit)) => Finding::Misplaced(location.clone(), fit),
                };
            }
            Operation::FindReferences => {
                let declares = |reference| trial.definitions.iter().any(|it| judge::overlap(it, reference));
                if trial.finding == Finding::Sound && !found.iter().any(declares) {
                    trial.finding = Finding::DeclarationNotReferenced;
                }
            }
            Operation::GoToImplementation | Operation::Hover => {}
        }
    }

    /// Asks a process of its own, which is ended again, and notes how it counts columns.
    async fn ask_sample(&mut self) -> (Result<(), Error>, Seen) {
        let server = &self.slot.server;
        let events = Events::default();
        let provider = StdioProvider::new(
            server.id().clone(),
            &server.mapping,
            server.settings.clone(),
            Reach::Root,
            events.clone(),
        );
        let mut seen = Seen::default();
        let ask = async {
            let unwritable =
                |error| Error::new(Code::SourceRefused, format!("a sample file cannot be written: {error}"));
            let sample = Sample::write(&server.mapping).map_err(unwritable)?;
            let root = workspace::canonical_root(sample.root())?;
            let limits = Limits {
                timeout: self.host.limits().timeout.min(SAMPLE_LIMIT.max(self.plan.start_limit)),
                ..Limits::default()
            };
            let (mut observer, _held) = self.observer(provider.clone(), &events, &root, limits)?;
            let outcome = observer.ask(&sample.call).await;
            seen = observer.seen;
            let above_use = |location: &&Location| Cursor::from(location.range.start).line < sample.call.line;
            let unit =
                outcome.map(|answer| match judge::fit(locations(&answer).iter().find(above_use)?, sample::NAME) {
                    Fit::Covers => Some(Unit::Utf16),
                    Fit::Miscounted(unit) => Some(unit),
                    Fit::OffByLines(_) | Fit::Misses(_) | Fit::Unreadable => None,
                });
            provider.shutdown().await;
            unit
        };
        let outcome = ask.await;
        (outcome.map(|unit| self.report.columns = unit), seen)
    }
}

fn locations(answer: &Answer) -> &[Location] {
    match &answer.result {
        QueryResult::Locations { locations, .. } => locations,
        QueryResult::Hover { .. } => &[],
    }
}
