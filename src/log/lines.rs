//! The lines of a growing file, plain or in zstd frames, a bounded piece at a time.

use std::borrow::Cow;
use std::fs::File;
use std::io;
use std::path::Path;

use zstd::stream::raw::{Decoder, Operation};

use super::LogError;
use crate::os::files::{self, ReadAt};
use crate::text::ReadError;

/// A longer line is skipped without being held.
const MAX_LINE_BYTES: usize = 16_000_000;
const PIECE_BYTES: usize = 128 * 1024;
/// How much of what was last read is compared with the file, to notice that it was rewritten.
const TAIL_BYTES: usize = 256;
/// After a damaged frame its bytes are read again, in search of the next. Without a limit that takes quadratic time.
const MAX_DAMAGED_FRAMES: usize = 100;
const ZSTD_MAGIC: [u8; 4] = [0x28, 0xb5, 0x2f, 0xfd];

pub(super) enum Line<'a> {
    Whole(&'a [u8]),
    /// With why.
    Lost(String),
}

/// JSON is UTF-8. Logs that were saved on Windows and then joined have a BOM on any line.
pub(super) fn text(line: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line))
}

enum Input {
    File(File),
    Fixed(&'static [u8]),
}

enum Coding {
    /// Fewer bytes have been written than tell the two apart.
    Unknown,
    Plain,
    Zstd(Frames),
}

struct Frames {
    decoder: Decoder<'static>,
    /// Where the frame that is being decoded began.
    start: Option<u64>,
    /// A frame was damaged, and the next has not been found yet.
    lost: bool,
    /// The decoder filled its buffer, so it may hold more.
    has_more: bool,
    damaged: usize,
}

pub(super) struct Lines {
    input: Input,
    offset: u64,
    tail: Vec<u8>,
    coding: Coding,
    piece: Vec<u8>,
    decoded: Vec<u8>,
    splitter: Splitter,
}

impl Lines {
    pub fn open(path: &Path) -> Result<Self, LogError> {
        // Looked at before it is opened, because opening a FIFO blocks.
        let metadata = path.metadata()?;
        if !metadata.is_file() {
            return Err(if metadata.is_dir() { ReadError::Folder } else { ReadError::NotRegular }.into());
        }
        Ok(Self::new(Input::File(File::open(path)?)))
    }

    pub fn fixed(bytes: &'static [u8]) -> Self {
        Self::new(Input::Fixed(bytes))
    }

    fn new(input: Input) -> Self {
        let (piece, decoded) = (vec![0; PIECE_BYTES], vec![0; PIECE_BYTES]);
        let (tail, splitter) = Default::default();
        Self { input, offset: 0, tail, coding: Coding::Unknown, piece, decoded, splitter }
    }

    /// Whether `path` is still this file, and still holds what was read from it.
    pub fn continues(&self, path: &Path) -> bool {
        let identity = |metadata: std::fs::Metadata| files::identity(&metadata);
        // A file that is gone keeps its steps until another takes its place.
        let Ok(named) = path.metadata().map(identity) else { return true };
        let Input::File(file) = &self.input else { return false };
        let mut tail = vec![0; self.tail.len()];
        file.metadata().is_ok_and(|open| identity(open) == named)
            && file.read_exact_at(&mut tail, self.offset - self.tail.len() as u64).is_ok()
            && tail == self.tail
    }

    /// Passes on the lines that end in the next piece. `false` at the end of the file.
    pub fn read(&mut self, sink: &mut impl FnMut(Line)) -> Result<bool, LogError> {
        let length = self.input.read_at(&mut self.piece, self.offset)?;
        let piece = &self.piece[..length];
        if matches!(self.coding, Coding::Unknown) {
            self.coding = Coding::of(piece)?;
        }
        let mut used = 0;
        let mut written = 0;
        match &mut self.coding {
            Coding::Unknown => {}
            Coding::Plain => {
                self.splitter.feed(piece, sink);
                used = length;
            }
            Coding::Zstd(frames) if frames.lost => {
                let next = memchr::memmem::find(piece, &ZSTD_MAGIC);
                frames.lost = next.is_none();
                used = next.unwrap_or(length.saturating_sub(ZSTD_MAGIC.len() - 1));
                written = usize::from(next.is_some());
            }
            // Logs have a frame for every few lines, so one piece holds many.
            Coding::Zstd(frames) => loop {
                // zstd reports an error once it has been called often enough with nothing to do.
                if used == length && !frames.has_more {
                    break;
                }
                let start = frames.start.unwrap_or(self.offset + used as u64);
                let Ok(status) = frames.decoder.run_on_buffers(&piece[used..], &mut self.decoded) else {
                    frames.damaged += 1;
                    if frames.damaged > MAX_DAMAGED_FRAMES {
                        return Err(LogError::DamagedFrames { limit: MAX_DAMAGED_FRAMES });
                    }
                    frames.decoder.reinit()?;
                    (frames.start, frames.lost) = (None, true);
                    (self.offset, self.tail, self.splitter) = (start + 1, Vec::new(), Splitter::default());
                    sink(Line::Lost("its zstd frame is damaged".into()));
                    return Ok(true);
                };
                frames.has_more = status.bytes_written == self.decoded.len();
                if status.bytes_read + status.bytes_written == 0 {
                    break;
                }
                self.splitter.feed(&self.decoded[..status.bytes_written], sink);
                frames.start = (status.remaining > 0).then_some(start);
                used += status.bytes_read;
                written += status.bytes_written;
                if written >= PIECE_BYTES {
                    break;
                }
            },
        }
        self.offset += used as u64;
        self.tail.extend(&piece[used.saturating_sub(TAIL_BYTES)..used]);
        self.tail.drain(..self.tail.len().saturating_sub(TAIL_BYTES));
        Ok(used + written > 0)
    }

    /// What has been read since the last line end.
    pub fn partial(&self) -> &[u8] {
        &self.splitter.partial
    }

    pub fn take_partial(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.splitter.partial)
    }

    pub fn is_unfinished(&self) -> bool {
        !self.splitter.partial.trim_ascii().is_empty()
            || matches!(self.coding, Coding::Zstd(Frames { start: Some(_), .. }))
    }
}

impl Input {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        match self {
            Self::File(file) => file.read_at(buffer, offset),
            Self::Fixed(bytes) => io::Read::read(&mut &bytes[offset as usize..], buffer),
        }
    }
}

impl Coding {
    fn of(start: &[u8]) -> Result<Self, LogError> {
        Ok(match start {
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => return Err(LogError::Utf16),
            _ if start.starts_with(&ZSTD_MAGIC) => {
                Self::Zstd(Frames { decoder: Decoder::new()?, start: None, lost: false, has_more: false, damaged: 0 })
            }
            _ if ZSTD_MAGIC.starts_with(start) => Self::Unknown,
            _ => Self::Plain,
        })
    }
}

#[derive(Default)]
struct Splitter {
    partial: Vec<u8>,
    /// The rest of the current line is thrown away.
    too_long: bool,
    after_cr: bool,
}

impl Splitter {
    /// JSON escapes CR inside strings, so a raw one ends a line too.
    fn feed(&mut self, mut bytes: &[u8], sink: &mut impl FnMut(Line)) {
        while let Some(end) = memchr::memchr2(b'\n', b'\r', bytes) {
            if !self.partial.is_empty() || self.too_long {
                self.hold(&bytes[..end], sink);
                sink(Line::Whole(&std::mem::take(self).partial));
            } else if !(self.after_cr && bytes[0] == b'\n') {
                sink(Line::Whole(&bytes[..end]));
            }
            self.after_cr = bytes[end] == b'\r';
            bytes = &bytes[end + 1..];
        }
        self.hold(bytes, sink);
    }

    fn hold(&mut self, bytes: &[u8], sink: &mut impl FnMut(Line)) {
        if self.partial.len() + bytes.len() > MAX_LINE_BYTES {
            *self = Self { too_long: true, ..Self::default() };
            sink(Line::Lost(format!("it is longer than {MAX_LINE_BYTES} bytes")));
        } else if !self.too_long {
            self.partial.extend(bytes);
        }
    }
}
