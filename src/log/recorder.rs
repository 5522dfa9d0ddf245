//! Appending calls to a recording.

use std::fs::File;
use std::io::{self, Write};
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use parking_lot::Mutex;

use serde_json::{Value, json};

use super::excerpt::{self, LogExcerpt};
use super::recording::{CALL, Entry, Head, Line, TYPE_PREFIX, VERSION};
use super::{context, lines, source};
use crate::language::routing_extension;
use crate::os::files::{self, ReadAt};
use crate::seam::{Answer, Code, Error, Registry};
use crate::tool::{Call, Limits, error_text, render};

#[derive(Debug, thiserror::Error)]
#[error("cannot record to {}: {cause}", file.display())]
pub struct RecordError {
    file: PathBuf,
    cause: io::Error,
}

pub struct Recorder {
    path: PathBuf,
    file: Mutex<File>,
    root: PathBuf,
    routes: Registry,
}

impl Recorder {
    /// Creates `file`, or adds to it if it is a recording. `root` is canonical.
    pub fn open(file: &Path, root: &Path) -> Result<Self, RecordError> {
        let opened = open(file).map_err(|cause| RecordError { file: file.into(), cause })?;
        Ok(Self { path: file.into(), file: Mutex::new(opened), root: root.into(), routes: Registry::default() })
    }

    /// Quotes every file that `routes` takes, and not only those with the extension of the one asked from.
    pub fn quoting(self, routes: &Registry) -> Self {
        Self { routes: routes.clone(), ..self }
    }

    /// Blocks while it reads the files that the answer names.
    pub fn record(
        &self,
        call: &Call,
        outcome: &Result<Answer, Error>,
        limits: Limits,
        elapsed: Duration,
    ) -> Result<(), RecordError> {
        let (operation, file_path) = (call.operation, call.file_path.to_string_lossy());
        let arguments =
            json!({"operation": operation, "file_path": file_path, "line": call.line, "character": call.character});
        let mut entry = self.entry(arguments, outcome.as_ref(), limits, elapsed);
        if self.may_quote(call, outcome) {
            self.quote(call, &mut entry);
        }
        self.append(entry)
    }

    /// Records arguments that were no [`Call`], as they were written.
    pub fn record_invalid(&self, arguments: Value, error: &Error) -> Result<(), RecordError> {
        self.append(self.entry(arguments, Err(error), Limits::default(), Duration::ZERO))
    }

    fn entry(&self, arguments: Value, outcome: Result<&Answer, &Error>, limits: Limits, elapsed: Duration) -> Entry {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        Entry {
            time: Some(now.saturating_sub(elapsed).as_millis() as u64),
            duration_ms: Some(elapsed.as_millis() as u64),
            root: self.root.to_string_lossy().as_ref().into(),
            arguments,
            symbol: None,
            provider: outcome.ok().map(|answer| answer.provider.to_string()),
            is_error: outcome.is_err(),
            text: outcome.map_or_else(error_text, |answer| render(&answer.result, limits)),
            notes: outcome.map(|answer| answer.notes.iter().map(ToString::to_string).collect()).unwrap_or_default(),
            sources: Vec::new(),
        }
    }

    /// Recordings get shared, so a call that names `.env` or a key outside the root must not copy it into one.
    fn may_quote(&self, call: &Call, outcome: &Result<Answer, Error>) -> bool {
        let Err(error) = outcome else { return true };
        let was_routed = matches!(
            error.code,
            Code::NotReady
                | Code::Timeout
                | Code::UnsupportedOperation
                | Code::InvalidPosition
                | Code::MalformedResponse
                | Code::StartFailed
                | Code::ServerFailed
                | Code::ServerError
        );
        was_routed && self.root.join(&call.file_path).canonicalize().is_ok_and(|path| path.starts_with(&self.root))
    }

    /// An answer can name any file, as `//go:embed .env` does, and so can a link.
    fn is_source(&self, file: &Path, call: &Call) -> bool {
        let asked = routing_extension(&self.root.join(&call.file_path));
        let is_routed = |file: &Path| {
            let extension = routing_extension(&self.root.join(file));
            extension.is_some_and(|it| self.routes.route_for(&it).is_some() || Some(it) == asked)
        };
        is_routed(file) && self.root.join(file).canonicalize().is_ok_and(|real| is_routed(&real))
    }

    fn quote(&self, call: &Call, entry: &mut Entry) {
        for (rank, (path, spans)) in context::wanted(&entry.to_step()).into_iter().enumerate() {
            if !self.is_source(&path, call) {
                continue;
            }
            let Ok(text) = source::read(&self.root.join(&path)) else { continue };
            if rank == 0 {
                entry.symbol = text.name_under(call.cursor().into()).map(str::to_owned);
            }
            let numbers = spans.iter().flat_map(|span| span.start().get()..=span.end().get().min(text.line_count()));
            let line = |number: NonZeroU32| (number, excerpt::cut(text.line(number.get() - 1)).into());
            let lines = numbers.filter_map(NonZeroU32::new).map(line).collect();
            entry.sources.push(LogExcerpt { path, sha256: Some(excerpt::hash(&text)), lines });
        }
    }

    fn append(&self, entry: Entry) -> Result<(), RecordError> {
        let line = Line { head: Head { kind: CALL.into(), version: VERSION }, entry };
        write(&mut self.file.lock(), &line).map_err(|cause| RecordError { file: self.path.clone(), cause })
    }
}

fn open(path: &Path) -> io::Result<File> {
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return Err(io::Error::other("it is not a regular file"));
    }
    // It holds source code, so it starts out private.
    let file = files::private().read(true).append(true).create(true).open(path)?;
    let mut start = [0; 64];
    let length = file.read_at(&mut start, 0)?;
    let start: String = lines::text(&start[..length]).split_whitespace().collect();
    let expected = format!(r#"{{"type":"{TYPE_PREFIX}"#);
    if start.starts_with(&expected) || expected.starts_with(&start) {
        return Ok(file);
    }
    Err(io::Error::other("it holds something other than a recording; choose another name"))
}

/// One write for each line, so that lines from several processes never mix.
fn write(file: &mut File, line: &Line<Entry>) -> io::Result<()> {
    let mut last = [b'\n'];
    if let Some(offset) = file.metadata()?.len().checked_sub(1) {
        file.read_at(&mut last, offset)?;
    }
    // A line that a crash left unfinished must not swallow this one.
    let mut bytes = if last == [b'\n'] { Vec::new() } else { vec![b'\n'] };
    serde_json::to_writer(&mut bytes, line)?;
    bytes.push(b'\n');
    file.write_all(&bytes)
}
