//! A check's findings, as data and as text.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use annotate_snippets::renderer::{AnsiColor, Effects};
use serde::{Serialize, Serializer};

use super::coverage::Coverage;
use super::judge::ColumnUnit;
use super::observe::Seen;
use super::trial_name::TrialName;
use crate::config::{self, Problem, Severity, Style, render_problems};
use crate::host::{Host, Slot};
use crate::seam::{Answer, Code, Error, Extension, Operation, ProviderId, QueryResult};
use crate::stdio::{Settings, resolve_command};
use crate::text::{self, visible_line};
use crate::tool::{self, Cursor};
use crate::workspace::shorten_home;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Verdict {
    Verified,
    /// Nothing was found wrong, and nothing was shown to work.
    NotVerified,
    Failed,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub verdict: Verdict,
    pub config_is_valid: bool,
    #[serde(serialize_with = "lossy")]
    pub root: PathBuf,
    /// The config files in force.
    pub files: Vec<String>,
    pub passed_over: Vec<String>,
    /// Those of no one server's run.
    pub problems: Vec<Problem>,
    pub servers: Vec<ServerReport>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ServerReport {
    pub id: ProviderId,
    pub verdict: Verdict,
    /// Why it is not verified.
    pub reason: Option<String>,
    pub source: String,
    pub extensions: Vec<Extension>,
    pub command: String,
    /// Where the command was found.
    pub resolved: Option<String>,
    /// What symwalk found or chose for it, such as a Python environment.
    pub found: Vec<FoundPath>,
    pub name: Option<String>,
    pub version: Option<String>,
    pub ready_ms: Option<u128>,
    pub loading_ms: Option<u128>,
    pub supports: Option<Vec<Operation>>,
    pub subject: Option<TrialName>,
    pub queries: Vec<QueryReport>,
    pub columns: Option<ColumnUnit>,
    /// The server's own references of a few names, against the complete ones.
    pub coverage: Vec<Coverage>,
    pub problems: Vec<Problem>,
    /// A preset that did not start, and whose files went to the next choice.
    pub gave_way: bool,
    #[serde(skip)]
    pub(super) failure: Option<Error>,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct QueryReport {
    pub operation: Operation,
    pub elapsed_ms: u128,
    /// How many locations or hovers came back.
    pub count: Option<usize>,
    pub error: Option<Code>,
    /// The start of the answer or of the error, on one line.
    pub summary: String,
}

#[derive(Debug, Serialize)]
pub struct FoundPath {
    pub what: &'static str,
    #[serde(serialize_with = "lossy")]
    pub path: PathBuf,
}

pub(super) fn lossy<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&path.display())
}

pub(super) fn duration(time: Duration) -> String {
    if time < Duration::from_secs(1) {
        format!("{} ms", time.as_millis())
    } else {
        format!("{:.1} s", time.as_secs_f32())
    }
}

fn milliseconds(count: u128) -> String {
    duration(Duration::from_millis(count as u64))
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl Verdict {
    fn label(self, style: Style) -> String {
        let (word, colour) = match self {
            Self::Verified => ("verified", AnsiColor::Green),
            Self::NotVerified => ("not verified", AnsiColor::Yellow),
            Self::Failed => ("failed", AnsiColor::Red),
        };
        let look = colour.on_default().effects(Effects::BOLD);
        if style == Style::Coloured { format!("{look}{word}{look:#}") } else { word.into() }
    }
}

impl Report {
    pub(super) fn new(host: &Host, config_is_valid: bool, problems: Vec<Problem>, servers: Vec<ServerReport>) -> Self {
        let setup = host.setup();
        let (root, files, passed_over) = (host.root().to_owned(), setup.files.clone(), setup.passed_over.clone());
        let mut report =
            Self { verdict: Verdict::NotVerified, config_is_valid, root, files, passed_over, problems, servers };
        let mut verdicts =
            report.servers.iter().filter(|server| !server.gave_way).map(|server| server.verdict).peekable();
        if report.count(Severity::Error) > 0 {
            report.verdict = Verdict::Failed;
        } else if verdicts.peek().is_some() && verdicts.all(|verdict| verdict == Verdict::Verified) {
            report.verdict = Verdict::Verified;
        }
        report
    }

    pub fn count(&self, severity: Severity) -> usize {
        let all = self.problems.iter().chain(self.servers.iter().flat_map(|server| &server.problems));
        all.filter(|problem| problem.severity == severity).count()
    }

    /// Safe for a terminal.
    pub fn render(&self, style: Style) -> String {
        let files = if self.files.is_empty() { "no file is in force".into() } else { self.files.join(", ") };
        let mut head =
            format!("root    {}\nconfig  {}", visible_line(&self.root.to_string_lossy()), visible_line(&files));
        for why in &self.passed_over {
            write!(head, "\n        {}, and is passed over", visible_line(why)).ok();
        }
        let mut parts = vec![head, render_problems(&self.problems, style)];
        parts.extend(self.servers.iter().map(|server| server.render(style)));

        let verified = self.servers.iter().filter(|server| server.verdict == Verdict::Verified).count();
        let mut totals = vec![match self.servers.len() {
            0 => "no server was asked".into(),
            all => format!("{verified} of {} answered rightly", counted(all, "server")),
        }];
        for (severity, noun, after) in
            [(Severity::Error, "error", ""), (Severity::Warning, "warning", ""), (Severity::Dsh, "warning", " for DSH")]
        {
            totals.extend(
                Some(self.count(severity)).filter(|&count| count > 0).map(|count| counted(count, noun) + after),
            );
        }
        parts.push(format!("{}: {}", self.verdict.label(style), totals.join(", ")));
        parts.retain(|part| !part.is_empty());
        parts.join("\n\n")
    }
}

impl ServerReport {
    pub(super) fn new(host: &Host, slot: &Slot) -> Self {
        let server = &slot.server;
        Self {
            id: server.id().clone(),
            verdict: Verdict::NotVerified,
            reason: None,
            source: slot.source(),
            extensions: server.mapping.languages().map(|(extension, _)| extension.clone()).collect(),
            command: config::command_line(&server.settings),
            resolved: resolve_command(&server.settings, host.root()).map(|path| path.display().to_string()),
            found: Vec::new(),
            name: None,
            version: None,
            ready_ms: None,
            loading_ms: None,
            supports: None,
            subject: None,
            queries: Vec::new(),
            columns: None,
            coverage: Vec::new(),
            problems: Vec::new(),
            gave_way: false,
            failure: None,
        }
    }

    pub(super) fn learn(&mut self, seen: &Seen) {
        if let Some(info) = seen.info.clone() {
            (self.name, self.supports) = (info.name, Some(info.operations));
            self.version = info.version.or_else(|| package_version(self.resolved.as_ref()?.as_ref()));
        }
        self.found = seen.found.iter().map(|it| FoundPath { what: it.label(), path: it.path().into() }).collect();
        self.ready_ms = seen.time_to_ready().map(|time| time.as_millis());
        self.loading_ms = seen.time_loading().map(|time| time.as_millis());
    }

    /// A server may repeat its arguments and settings in what it says.
    pub(super) fn mask(&mut self, settings: &Settings) {
        let problems =
            self.problems.iter_mut().flat_map(|it| it.detail.iter_mut().chain(&mut it.fix).chain([&mut it.message]));
        for text in problems.chain(self.queries.iter_mut().map(|query| &mut query.summary)).chain([&mut self.command]) {
            *text = config::mask_secrets_of(settings, text);
        }
    }

    /// Safe for a terminal.
    pub fn render(&self, style: Style) -> String {
        let reason = self.reason.as_ref().map(|reason| format!(": {}", visible_line(reason))).unwrap_or_default();
        let title = format!("{} ({})", self.id, self.source);
        let mut text = format!("{} {}{reason}", visible_line(&title), self.verdict.label(style));
        for (label, value) in self.facts() {
            write!(text, "\n  {label:<18}  {}", visible_line(&value)).ok();
        }
        if !self.problems.is_empty() {
            write!(text, "\n\n{}", render_problems(&self.problems, style)).ok();
        }
        text
    }

    fn facts(&self) -> Vec<(&'static str, String)> {
        let mut facts = vec![("command", self.command.clone())];
        facts.extend(
            self.resolved.clone().filter(|path| !self.command.starts_with(path)).map(|path| ("found at", path)),
        );
        facts.push(("takes", Vec::from_iter(self.extensions.iter().map(Extension::as_str)).join(" ")));
        facts.extend(self.found.iter().map(|found| (found.what, shorten_home(&found.path))));
        if let Some(operations) = &self.supports {
            let name = self.name.as_deref().filter(|name| !self.version.iter().any(|version| version.contains(name)));
            let version = name.into_iter().chain(self.version.as_deref());
            let version = Some(Vec::from_iter(version).join(" ")).filter(|version| !version.is_empty());
            facts.push(("version", version.map_or_else(|| "not given".into(), |version| first_line(&version))));
            facts.push(("supports", Vec::from_iter(operations.iter().map(|operation| operation.noun())).join(", ")));
        }
        facts.extend(self.ready_ms.map(|time| ("ready after", milliseconds(time))));
        if let Some(subject) = self.subject.as_ref().filter(|_| self.supports.is_some() || self.failure.is_none()) {
            facts.push(("asked about", subject.to_string()));
            let query = |query: &QueryReport| {
                (query.operation.noun(), format!("{:>7}  {}", milliseconds(query.elapsed_ms), query.summary))
            };
            facts.extend(self.queries.iter().map(query));
            facts.push(("columns", self.columns.map_or("could not be checked", ColumnUnit::name).into()));
        }
        if !self.coverage.is_empty() {
            let sum = |count: fn(&Coverage) -> usize| self.coverage.iter().map(count).sum::<usize>();
            let (own, all) = (sum(|it| it.own), sum(|it| it.own + it.missed));
            let unconfirmed = Some(sum(|it| it.unconfirmed)).filter(|&count| count > 0);
            let rest = unconfirmed.map(|count| format!(", and {count} more are unconfirmed")).unwrap_or_default();
            facts.push((
                "alone it finds",
                format!("{own} of {} of {}{rest}", counted(all, "reference"), counted(self.coverage.len(), "name")),
            ));
        }
        facts
    }
}

impl QueryReport {
    pub(super) fn new(operation: Operation, outcome: &Result<Answer, Error>, elapsed: Duration) -> Self {
        let (count, summary) = match outcome.as_ref().map(|answer| &answer.result) {
            Ok(QueryResult::Locations { resolved_workspace_uri, locations }) => {
                let first = locations.first().map(|first| {
                    let path = tool::display_path(&first.uri, resolved_workspace_uri.to_path().as_deref());
                    let more =
                        Some(locations.len() - 1).filter(|&more| more > 0).map(|more| format!(" and {more} more"));
                    format!("{path}:{}{}", Cursor::from(first.range.start), more.unwrap_or_default())
                });
                (Some(locations.len()), first)
            }
            Ok(QueryResult::Hover { hover }) => {
                (Some(hover.iter().len()), hover.as_ref().map(|hover| first_line(&hover.contents)))
            }
            Err(error) if error.code == Code::UnsupportedOperation => (None, Some("not supported".into())),
            Err(error) => (None, Some(first_line(&format!("{}: {}", error.code, error.cause())))),
        };
        let error = outcome.as_ref().err().map(|error| error.code);
        Self {
            operation,
            elapsed_ms: elapsed.as_millis(),
            count,
            error,
            summary: summary.unwrap_or_else(|| "none".into()),
        }
    }
}

/// Servers from npm often do not say their version.
fn package_version(command: &Path) -> Option<String> {
    let program = command.canonicalize().ok().filter(|path| path.iter().any(|part| part == "node_modules"))?;
    let manifest = program.ancestors().find_map(|folder| text::read(&folder.join("package.json"), 1_000_000).ok())?;
    let manifest: serde_json::Value = serde_json::from_str(manifest.as_str()).ok()?;
    Some(format!("{} {}", manifest["name"].as_str()?, manifest["version"].as_str()?))
}

/// The first line that says something, cut to fit a row.
fn first_line(text: &str) -> String {
    let line =
        text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with("```")).unwrap_or_default();
    match line.char_indices().nth(80) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line.into(),
    }
}
