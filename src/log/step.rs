//! The one kind of step that every log becomes.

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::{Hit, LogError, LogExcerpt, Received};
use crate::seam::{Operation, Position};
use crate::tool::Call;

/// Everything read so far. Cloning copies no step.
#[derive(Debug, Clone, Default)]
pub struct Log {
    /// Where the agent started, on its own machine. It grants no trust.
    pub root: Option<PathBuf>,
    pub title: Option<String>,
    /// The newest request to the agent.
    pub task: Option<Arc<str>>,
    /// A script made these calls, not a model.
    pub scripted: bool,
    /// Lines that were malformed or too long.
    pub skipped_lines: usize,
    /// Which was the first of them, and why: "line 7: expected value at column 1".
    pub first_skipped: Option<String>,
    /// The file ends in the middle of a line or frame.
    pub unfinished: bool,
    /// Differs from the last one seen whenever anything else here does.
    pub revision: u64,
    pub steps: Vec<Arc<Step>>,
    pub(super) started: Option<u64>,
    /// Roughly the bytes that the steps hold.
    pub(super) weight: usize,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Step {
    /// The root that this step's paths are relative to, on the agent's machine. See [`Log::local_root`].
    pub root: Option<Arc<Path>>,
    pub task: Option<Arc<str>>,
    /// The agent's own, before the call. Calls that it made together share them.
    pub words: Option<Arc<str>>,
    /// Since the start of the log.
    pub elapsed: Option<Duration>,
    /// From the call to its result.
    pub took: Option<Duration>,
    pub action: Action,
    /// The name that was asked about, where the log shows it. [`Log::symbol`] also looks on disk.
    pub symbol: Option<String>,
    /// `None` until the result is in the log.
    pub received: Option<Received>,
    pub excerpts: Vec<LogExcerpt>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Action {
    Lsp(Call),
    /// An `lsp` call whose arguments, given as they were written, do not fit the schema.
    Invalid {
        arguments: String,
    },
    Read {
        path: String,
        line: NonZeroU32,
    },
    Grep {
        pattern: String,
        path: Option<String>,
    },
    /// A stop of a tour, where nothing is asked.
    Stop(Hit),
}

impl Action {
    pub(super) fn from_arguments(arguments: &str) -> Self {
        Call::from_json(arguments).map_or_else(|_| Self::Invalid { arguments: arguments.into() }, Self::Lsp)
    }

    /// Whether the `lsp` tool answers this with locations.
    pub(super) fn lists(&self) -> bool {
        let Self::Lsp(call) = self else { return false };
        match call.operation {
            Operation::GoToDefinition | Operation::FindReferences | Operation::GoToImplementation => true,
            Operation::Hover => false,
        }
    }

    /// One word for a list of steps.
    pub fn noun(&self) -> &'static str {
        match self {
            Self::Lsp(call) => call.operation.noun(),
            Self::Invalid { .. } => "invalid call",
            Self::Read { .. } => "read",
            Self::Grep { .. } => "grep",
            Self::Stop(_) => "stop",
        }
    }
}

impl Step {
    pub(super) fn new(action: Action) -> Self {
        let (root, task, words, elapsed, took, symbol, received) = Default::default();
        Self { root, task, words, elapsed, took, action, symbol, received, excerpts: Vec::new() }
    }

    pub fn call(&self) -> Option<&Call> {
        if let Action::Lsp(call) = &self.action { Some(call) } else { None }
    }

    /// Reads and greps only give the `lsp` calls their context.
    pub fn is_lesser(&self) -> bool {
        matches!(self.action, Action::Read { .. } | Action::Grep { .. })
    }

    pub fn is_a_stop(&self) -> bool {
        matches!(self.action, Action::Stop(_))
    }

    /// Where the agent asked or read.
    pub fn place(&self) -> Option<Hit> {
        match &self.action {
            Action::Lsp(call) => Some(Hit { path: call.file_path.display().to_string(), cursor: call.cursor() }),
            Action::Read { path, line } => {
                Some(Hit { path: path.clone(), cursor: Position::new(line.get() - 1, 0).into() })
            }
            Action::Stop(place) => Some(place.clone()),
            Action::Invalid { .. } | Action::Grep { .. } => None,
        }
    }

    pub fn hits(&self) -> &[Hit] {
        self.received.as_ref().map_or(&[], |received| &received.locations)
    }

    /// What came back, in a few words: "5 locations", "failed: LSP_NOT_READY".
    pub fn outcome(&self) -> String {
        let Some(received) = &self.received else {
            return if self.is_a_stop() { String::new() } else { "no result in the log".into() };
        };
        if received.is_error {
            return received.code.as_ref().map_or("failed".into(), |code| format!("failed: {code}"));
        }
        match &self.action {
            Action::Lsp(_) if !self.action.lists() => received.hover_summary().into(),
            Action::Lsp(_) if received.is_unlisted() => "text with no locations".into(),
            Action::Lsp(_) => received.list_summary("location", "locations"),
            Action::Grep { .. } => received.list_summary("match", "matches"),
            Action::Read { .. } | Action::Stop(_) => "the text".into(),
            Action::Invalid { .. } => "an answer".into(),
        }
    }

    /// A path as the tool would print it: relative if it lies in this step's root.
    pub fn relative(&self, path: &Path) -> PathBuf {
        let inside = self.root.as_ref().and_then(|root| path.strip_prefix(root).ok());
        inside.unwrap_or(path).components().filter(|part| *part != std::path::Component::CurDir).collect()
    }

    fn weight(&self) -> usize {
        let action = match &self.action {
            Action::Lsp(call) => call.file_path.as_os_str().len(),
            Action::Invalid { arguments } => arguments.len(),
            Action::Read { path, .. } | Action::Stop(Hit { path, .. }) => path.len(),
            Action::Grep { pattern, path } => pattern.len() + path.as_ref().map_or(0, String::len),
        };
        let own = |text: &Option<Arc<str>>| text.as_ref().map_or(0, |text| text.len());
        let root = self.root.as_ref().map_or(0, |root| root.as_os_str().len());
        let received = self.received.as_ref().map_or(0, Received::weight);
        size_of::<Self>() + action + own(&self.words) + root + received + self.quoted_weight()
    }

    /// The part of the weight that was taken from source files.
    fn quoted_weight(&self) -> usize {
        self.excerpts.iter().map(LogExcerpt::weight).sum::<usize>() + self.symbol.as_ref().map_or(0, String::len)
    }
}

impl Log {
    /// For a log that has been read to its end.
    pub fn require_calls(&self) -> Result<(), LogError> {
        if self.steps.iter().any(|step| !step.is_lesser()) {
            return Ok(());
        }
        Err(if self.is_damaged() { LogError::Damaged } else { LogError::NoCalls })
    }

    /// Calls may have been lost, if it has been read to its end.
    pub fn is_damaged(&self) -> bool {
        self.skipped_lines > 0 || self.unfinished
    }

    /// Which of step `index`'s hits the agent went on from: the nearest in the file of its next step.
    pub fn followed_hit(&self, index: usize) -> Option<usize> {
        let (step, next) = (self.steps.get(index)?, self.steps.get(index + 1)?);
        let place = next.place()?;
        let file = next.relative(Path::new(&place.path));
        let hits = step.hits().iter().enumerate().filter(|(_, hit)| step.relative(Path::new(&hit.path)) == file);
        hits.min_by_key(|(_, hit)| hit.cursor.line.get().abs_diff(place.cursor.line.get())).map(|(at, _)| at)
    }

    /// The time from the first one in the log to `time`, both in Unix milliseconds.
    pub(super) fn since_start(&mut self, time: Option<u64>) -> Option<Duration> {
        let time = time?;
        Some(Duration::from_millis(time.saturating_sub(*self.started.get_or_insert(time))))
    }

    pub(super) fn push(&mut self, step: Step) {
        self.weight += step.weight();
        self.steps.push(Arc::new(step));
    }

    pub(super) fn change(&mut self, index: usize, change: impl FnOnce(&mut Step)) {
        let step = Arc::make_mut(&mut self.steps[index]);
        self.weight -= step.weight();
        change(step);
        self.weight += step.weight();
    }

    /// Like [`Self::change`], for a change of only the excerpts and the symbol. It does not weigh the answer again.
    pub(super) fn quote(&mut self, index: usize, quote: impl FnOnce(&mut Step)) {
        let step = Arc::make_mut(&mut self.steps[index]);
        self.weight -= step.quoted_weight();
        quote(step);
        self.weight += step.quoted_weight();
    }
}

/// Prose is shown in a line or two, so only its start is kept. `None` if it is blank.
pub(super) fn prose(text: &str) -> Option<Arc<str>> {
    const MAX_BYTES: usize = 2000;
    let text = text.trim();
    let kept = &text[..text.floor_char_boundary(MAX_BYTES)];
    (!text.is_empty()).then(|| if kept.len() < text.len() { format!("{kept}…").into() } else { kept.into() })
}
