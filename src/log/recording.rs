//! The format of a recording. Every line stands alone, so several writers can share a file.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::error::LineError;
use super::step::prose;
use super::{Action, Hit, Log, LogError, LogExcerpt, Received, Step};
use crate::tool::Cursor;

pub(super) const VERSION: u64 = 1;
pub(super) const TYPE_PREFIX: &str = "symwalk/";
pub(super) const CALL: &str = "symwalk/call";
pub(super) const NARRATION: &str = "symwalk/narration";
pub(super) const STOP: &str = "symwalk/stop";

#[derive(Serialize, Deserialize)]
pub(super) struct Head {
    #[serde(rename = "type")]
    pub kind: String,
    pub version: u64,
}

#[derive(Serialize)]
pub(super) struct Line<T> {
    #[serde(flatten)]
    pub head: Head,
    #[serde(flatten)]
    pub entry: T,
}

/// A place that a reader wants someone to see.
#[derive(Serialize, Deserialize)]
pub(super) struct StopEntry {
    pub path: String,
    pub cursor: Cursor,
    pub name: String,
    pub words: Option<String>,
    #[serde(default)]
    pub sources: Vec<LogExcerpt>,
}

/// One call and the text that it was answered with.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Entry {
    /// When the call was made, in Unix milliseconds.
    pub time: Option<u64>,
    pub duration_ms: Option<u64>,
    pub root: PathBuf,
    pub arguments: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub symbol: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub provider: Option<String>,
    #[serde(default)]
    pub is_error: bool,
    pub text: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    #[serde(default)]
    pub sources: Vec<LogExcerpt>,
}

impl Entry {
    pub fn to_step(&self) -> Step {
        let action = Action::from_arguments(&self.arguments.to_string());
        let received = Received::parse(self.text.clone(), self.is_error, action.lists());
        Step {
            root: Some(Arc::from(Path::new(&self.root))),
            took: self.duration_ms.map(Duration::from_millis),
            symbol: self.symbol.clone(),
            received: Some(Received { provider: self.provider.clone(), notes: self.notes.clone(), ..received }),
            excerpts: self.sources.clone(),
            ..Step::new(action)
        }
    }
}

/// What the author of a tour says between calls.
#[derive(Deserialize)]
struct Narration {
    title: Option<String>,
    task: Option<String>,
    words: Option<String>,
    #[serde(default)]
    scripted: bool,
}

#[derive(Default)]
pub(super) struct Session {
    /// For the next call only.
    words: Option<Arc<str>>,
}

impl Session {
    pub fn event(&mut self, line: &str, log: &mut Log) -> Result<(), LineError> {
        let Head { kind, version } = serde_json::from_str(line)?;
        if version > VERSION {
            return Err(LineError::Fatal(LogError::LaterVersion { format: "recording", version, latest: VERSION }));
        }
        match kind.as_str() {
            CALL => {
                let entry: Entry = serde_json::from_str(line)?;
                let (task, words, elapsed) = (log.task.clone(), self.words.take(), log.since_start(entry.time));
                log.push(Step { task, words, elapsed, ..entry.to_step() });
                log.root.get_or_insert(entry.root);
            }
            STOP => {
                let StopEntry { path, cursor, name, words, sources } = serde_json::from_str(line)?;
                let (task, words) = (log.task.clone(), words.as_deref().and_then(prose).or(self.words.take()));
                log.push(Step {
                    task,
                    words,
                    symbol: Some(name),
                    excerpts: sources,
                    ..Step::new(Action::Stop(Hit { path, cursor }))
                });
            }
            NARRATION => {
                let narration: Narration = serde_json::from_str(line)?;
                log.scripted |= narration.scripted;
                log.title =
                    narration.title.as_deref().and_then(prose).map(|title| title.to_string()).or(log.title.take());
                log.task = narration.task.as_deref().and_then(prose).or(log.task.take());
                self.words = narration.words.as_deref().and_then(prose);
            }
            _ => return Err(LineError::Bad(format!("its type is neither {CALL} nor {NARRATION} nor {STOP}"))),
        }
        Ok(())
    }
}
