//! DeepSeek Harness's session logs, v0 to v4.

mod events;
mod seen;

use std::collections::{HashMap, HashSet};
use std::num::NonZeroU32;
use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

use self::events::{Block, Directory, Event, Grep, Header, Message, Meta, Read, Said, Title, ToolCall, ToolResult};
use self::seen::Seen;
use super::context::MAX_HITS;
use super::error::LineError;
use super::step::prose;
use super::{Action, Hit, Log, LogError, NOTE_PREFIX, Received, Step};
use crate::tool::{self, Cursor};

const LATEST_VERSION: u64 = 4;

/// Streamed chunks are most of a log and say nothing that their message does not, so they are never parsed.
pub(super) fn is_bulk(line: &[u8]) -> bool {
    let Some(rest) = line.strip_prefix(br#"{"type":""#) else { return false };
    let kind = &rest[..memchr::memchr(b'"', rest).unwrap_or(0)];
    (kind == b"assistant/chunk" || kind.ends_with(b"-chunks")) && line.ends_with(b"}")
}

#[derive(Default)]
pub(super) struct Session {
    /// The header's, which is the best guess at an MCP server's too: DSH never tells it of a move.
    first_root: Option<Arc<Path>>,
    root: Option<Arc<Path>>,
    words: Option<Arc<str>>,
    /// The step of each call that has no result yet.
    waiting: HashMap<String, usize>,
    /// A write that was retried leaves an event in the log twice.
    calls: HashSet<(u64, String)>,
    last_query: Option<usize>,
    seen: Seen,
}

impl Session {
    /// Whether the event's type is one that matters here.
    pub fn event(&mut self, kind: &str, line: &str, log: &mut Log) -> Result<bool, LineError> {
        match kind {
            "session" => self.header(serde_json::from_str(line)?, log)?,
            "session/title" => log.title = prose(&Event::<Title>::parse(line)?.data.title).map(|it| it.to_string()),
            "working-directory/change" => self.root = Some(Event::<Directory>::parse(line)?.data.cwd.into()),
            "user/message" => {
                let message = Event::<Message>::parse(line)?.data;
                if message.source.kind.as_deref() == Some("user") {
                    log.task = prose(&Block::join(&message.content, "text")).or(log.task.take());
                    self.words = None;
                }
            }
            "assistant/message" => self.words = words(&Event::<Said>::parse(line)?.data.content()),
            "tool/call" | "tool/code-dispatch-start" | "tool/ptc-dispatch-start" => self.call(Event::parse(line)?, log),
            "tool/result" | "tool/code-dispatch" | "tool/ptc-dispatch" => {
                let Event::<ToolResult> { time, surface_op, data, .. } = Event::parse(line)?;
                let outcome = data.flatten();
                let id = outcome.id.as_ref().ok_or_else(|| LineError::Bad("a result names no call".into()))?;
                // The end of a call from the agent's code repeats the call, and some logs have only the end.
                if kind != "tool/result" && !self.waiting.contains_key(id) {
                    self.call(Event::parse(line)?, log);
                }
                // An object here marks the shortened copy that compaction appends.
                if !surface_op.is_object()
                    && let Some(index) = self.waiting.remove(id)
                {
                    self.result(index, outcome, time, log);
                }
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn header(&mut self, header: Header, log: &mut Log) -> Result<(), LineError> {
        log.root = log.root.take().or(header.cwd.clone());
        if header.version > LATEST_VERSION {
            let (version, latest) = (header.version, LATEST_VERSION);
            return Err(LineError::Fatal(LogError::LaterVersion { format: "DSH log", version, latest }));
        }
        log.since_start(header.created_at);
        let root: Option<Arc<Path>> = header.cwd.as_deref().map(Arc::from);
        *self = Self { first_root: root.clone(), root, ..Self::default() };
        Ok(())
    }

    fn call(&mut self, event: Event<ToolCall>, log: &mut Log) {
        let ToolCall { id, name, arguments } = event.data;
        let arguments = if let Value::String(raw) = arguments { raw } else { arguments.to_string() };
        let is_mcp = name.starts_with("mcp__") && name.rsplit("__").next() == Some(tool::NAME);
        // Some models use the same id in every turn.
        let earlier = self.waiting.remove(&id);
        let action = match name.as_str() {
            _ if is_mcp || name == tool::NAME => Some(Action::from_arguments(&arguments)),
            "read" => serde_json::from_str(&arguments).ok().map(|read: Read| Action::Read {
                path: read.file_path,
                line: read.offset.and_then(NonZeroU32::new).unwrap_or(NonZeroU32::MIN),
            }),
            "grep" => {
                serde_json::from_str(&arguments).ok().map(|Grep { pattern, path }| Action::Grep { pattern, path })
            }
            _ => {
                // Any other tool that names a file may have changed it.
                if let Ok(Read { file_path, .. }) = serde_json::from_str(&arguments) {
                    self.seen.forget(self.root.as_deref(), file_path.as_ref());
                }
                None
            }
        };
        let Some(action) = action else { return };
        if event.seq.is_some_and(|seq| !self.calls.insert((seq, id.clone()))) {
            self.waiting.extend(earlier.map(|index| (id, index)));
            return;
        }
        let mut step = Step {
            root: if is_mcp { self.first_root.clone() } else { self.root.clone() },
            task: log.task.clone(),
            words: self.words.clone(),
            elapsed: log.since_start(event.time),
            ..Step::new(action)
        };
        if !step.is_lesser() {
            self.seen.quote(&mut step);
            self.last_query = Some(log.steps.len());
        }
        log.weight += 2 * id.len();
        self.waiting.insert(id, log.steps.len());
        log.push(step);
    }

    fn result(&mut self, index: usize, outcome: ToolResult, time: Option<u64>, log: &mut Log) {
        let ended = log.since_start(time);
        log.change(index, |step| {
            step.took = ended.zip(step.elapsed).map(|(ended, began)| ended.saturating_sub(began));
            let mut received = received(&outcome, step);
            if step.is_lesser() && !outcome.is_error {
                self.take_lines(outcome.meta, step, &mut received);
            }
            step.received = Some(received);
            self.seen.quote(step);
        });
        // An agent mostly reads a result after it has asked, and that read is all that the log shows of the file.
        if let Some(query) = self.last_query.filter(|&query| query < index) {
            log.quote(query, |step| self.seen.quote(step));
        }
    }

    fn take_lines(&mut self, meta: Meta, step: &Step, received: &mut Received) {
        let root = step.root.as_deref();
        if let Action::Read { path, .. } = &step.action {
            self.seen.add(root, path.as_ref(), meta.lines);
        }
        for file in meta.files {
            for line in &file.matches {
                if received.locations.len() < MAX_HITS {
                    let cursor = Cursor { line: line.number, character: NonZeroU32::MIN };
                    received.locations.push(Hit { path: file.path.clone(), cursor });
                } else {
                    received.omitted += 1;
                }
            }
            self.seen.add(root, file.path.as_ref(), file.matches);
        }
    }
}

fn received(outcome: &ToolResult, step: &Step) -> Received {
    let whole = Block::join(&outcome.content, "text");
    let mut parts = whole.split(NOTE_PREFIX).map(str::trim_end);
    let (text, notes) = if step.is_lesser() {
        (prose(&whole).as_deref().unwrap_or_default().to_owned(), Vec::new())
    } else if whole.contains(NOTE_PREFIX) {
        (parts.next().unwrap_or_default().to_owned(), parts.map(str::to_owned).collect())
    } else {
        (whole, Vec::new())
    };
    let received = Received::parse(text, outcome.is_error, step.action.lists());
    Received { notes, code: received.code.or(outcome.error.code.clone()), ..received }
}

/// What the agent said, or else the last paragraph of what it thought, which is the one that led to the call.
fn words(content: &[Block]) -> Option<Arc<str>> {
    prose(&Block::join(content, "text")).or_else(|| Block::join(content, "reasoning").rsplit("\n\n").find_map(prose))
}
