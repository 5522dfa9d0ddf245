//! Streaming a log of either format into steps, and following it.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::error::LineError;
use super::lines::{self, Line, Lines};
use super::{Log, LogError, demo, dsh, generations, recording};
use crate::text::ReadError;

/// Pieces read by one call of [`Reader::read_more`]: about a megabyte.
const SLICE: usize = 8;
const MAX_HELD_MEGABYTES: usize = 1000;
/// A file that gives no sign of being a log in this many lines is not one.
const MAX_STRANGE_LINES: usize = 1000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ReadProgress {
    More,
    AtEnd,
}

pub struct Reader {
    path: Option<PathBuf>,
    lines: Lines,
    parser: Parser,
    /// What is shown while a rewritten file is read again, so that nobody sees its steps vanish and return.
    previous: Option<Log>,
    progress: ReadProgress,
}

impl Reader {
    /// A DSH session's folder stands for its live file.
    pub fn open(path: &Path) -> Result<Self, LogError> {
        let path = if path.is_dir() { generations::live_file(path).ok_or(ReadError::Folder)? } else { path.into() };
        Ok(Self::new(Lines::open(&path)?, Some(path)))
    }

    /// For following: a file that its agent has not created yet is an empty log, provided that its folder exists.
    pub fn open_or_await(path: &Path) -> Result<Self, LogError> {
        let has_folder = std::path::absolute(path)?.parent().is_some_and(Path::is_dir);
        match Self::open(path) {
            Err(LogError::Read(ReadError::Missing)) if has_folder => {
                Ok(Self::new(Lines::fixed(&[]), Some(path.into())))
            }
            opened => opened,
        }
    }

    /// The embedded tour. Its files come from [`demo_project`](super::demo_project).
    pub fn demo() -> Self {
        Self::new(Lines::fixed(demo::TOUR), None)
    }

    fn new(lines: Lines, path: Option<PathBuf>) -> Self {
        Self { path, lines, parser: Parser::default(), previous: None, progress: ReadProgress::More }
    }

    pub fn log(&self) -> &Log {
        self.previous.as_ref().unwrap_or(&self.parser.log)
    }

    /// The file being read, which following may change. The demo has none.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Reads for a millisecond or so. Called again after [`ReadProgress::AtEnd`], it follows the file: it costs a few
    /// system calls when nothing has changed, and takes no lock.
    pub fn read_more(&mut self) -> Result<ReadProgress, LogError> {
        self.follow()?;
        let progress = if self.read_pieces(SLICE)? { ReadProgress::More } else { self.finish()? };
        self.progress = progress;
        Ok(progress)
    }

    pub fn read_to_end(&mut self) -> Result<&Log, LogError> {
        while self.read_more()? == ReadProgress::More {}
        Ok(self.log())
    }

    /// `false` at the end of the file.
    pub(super) fn read_pieces(&mut self, pieces: usize) -> Result<bool, LogError> {
        for _ in 0..pieces {
            let more = self.lines.read(&mut |line| self.parser.line(line))?;
            self.parser.check()?;
            if !more {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn finish(&mut self) -> Result<ReadProgress, LogError> {
        // A last line may lack only its line end.
        let last = self.lines.partial();
        if last.ends_with(b"}") && serde_json::from_str::<IgnoredAny>(&decode(last)).is_ok() {
            self.parser.line(Line::Whole(&self.lines.take_partial()));
            self.parser.check()?;
        }
        if !self.parser.recognised && (self.parser.strange_lines > 0 || !may_be_event(self.lines.partial())) {
            return Err(LogError::NotALog);
        }
        let (log, unfinished) = (&mut self.parser.log, self.lines.is_unfinished());
        log.revision += u64::from(log.unfinished != unfinished);
        log.unfinished = unfinished;
        self.previous = None;
        Ok(ReadProgress::AtEnd)
    }

    /// Starts again if the file was rolled back or replaced, or has a newer generation beside it.
    fn follow(&mut self) -> Result<(), LogError> {
        let Some(path) = &self.path else { return Ok(()) };
        // A generation that was named is played to its end first.
        let live = (self.progress == ReadProgress::AtEnd).then(|| generations::newer_generation(path)).flatten();
        if live.is_none() && self.lines.continues(path) {
            return Ok(());
        }
        let path = live.unwrap_or_else(|| path.clone());
        let old = std::mem::replace(self, Self::new(Lines::open(&path)?, Some(path)));
        self.parser.log.revision = old.parser.log.revision + 1;
        self.previous = old.previous.or(Some(old.parser.log));
        Ok(())
    }
}

#[derive(Default)]
struct Parser {
    log: Log,
    dsh: dsh::Session,
    recording: recording::Session,
    /// Some line has been an event of either format.
    recognised: bool,
    strange_lines: usize,
    ended_lines: usize,
    failure: Option<LogError>,
}

#[derive(Deserialize)]
struct Tagged<'a> {
    #[serde(rename = "type", borrow)]
    kind: Cow<'a, str>,
}

impl Parser {
    fn line(&mut self, line: Line) {
        let number = self.ended_lines + 1;
        self.ended_lines += usize::from(matches!(line, Line::Whole(_)));
        let outcome = match line {
            _ if self.failure.is_some() => return,
            Line::Whole(bytes) if bytes.trim_ascii().is_empty() => return,
            Line::Whole(bytes) if dsh::is_bulk(bytes) => return,
            Line::Whole(bytes) => self.event(&decode(bytes)),
            Line::Lost(why) => Err(LineError::Bad(why)),
        };
        self.recognised |= matches!(outcome, Ok(true));
        self.strange_lines += usize::from(!self.recognised);
        self.log.revision += u64::from(!matches!(outcome, Ok(false)));
        match outcome {
            Ok(_) => {}
            Err(LineError::Bad(why)) => {
                self.log.skipped_lines += 1;
                self.log.first_skipped.get_or_insert_with(|| format!("line {number}: {why}"));
            }
            Err(LineError::Fatal(error)) => self.failure = Some(error),
        }
    }

    /// Whether the event was of a type that either format knows.
    fn event(&mut self, line: &str) -> Result<bool, LineError> {
        let Tagged { kind } = serde_json::from_str(line)?;
        match kind.strip_prefix(recording::TYPE_PREFIX) {
            Some(_) => {
                self.recognised = true;
                self.recording.event(line, &mut self.log).map(|()| true)
            }
            None => self.dsh.event(&kind, line, &mut self.log),
        }
    }

    fn check(&mut self) -> Result<(), LogError> {
        match self.failure.take() {
            Some(failure) => Err(failure),
            None if !self.recognised && self.strange_lines > MAX_STRANGE_LINES => Err(LogError::NotALog),
            None if self.log.weight > MAX_HELD_MEGABYTES * 1_000_000 => {
                Err(LogError::TooLarge { megabytes: MAX_HELD_MEGABYTES })
            }
            None => Ok(()),
        }
    }
}

fn may_be_event(start: &[u8]) -> bool {
    decode(start).trim_start().chars().next().is_none_or(|first| first == '{')
}

/// JavaScript cuts text in the middle of a surrogate pair and writes the half as an escape, which serde_json refuses.
fn decode(line: &[u8]) -> Cow<'_, str> {
    static ESCAPES: LazyLock<Option<Regex>> = LazyLock::new(|| {
        Regex::new(r"(?i-u)\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(\\ud[89a-f][0-9a-f]{2})").ok()
    });
    let text = lines::text(line);
    let Some(escapes) = text.contains("\\ud").then(|| ESCAPES.as_ref()).flatten() else { return text };
    let mend = |escape: &Captures| if escape.get(1).is_some() { "\u{fffd}".into() } else { escape[0].to_owned() };
    escapes.replace_all(&text, mend).into_owned().into()
}
