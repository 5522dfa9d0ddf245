//! Where a value was written.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::text::{Offset, Text};
use crate::tool::Cursor;

/// The largest config file that is read.
pub const MAX_FILE_BYTES: u64 = 1_000_000;

#[derive(Debug, PartialEq, Eq)]
pub struct SourceFile {
    /// What messages call it.
    pub name: String,
    /// Absolute. Standard input and embedded text have none.
    pub path: Option<PathBuf>,
    pub text: Text,
}

impl SourceFile {
    pub fn embedded(name: &str, text: &str) -> Arc<Self> {
        Arc::new(Self { name: name.into(), path: None, text: Text::new(text) })
    }

    /// Named as a person in the current folder would type it.
    pub fn on_disk(path: PathBuf, text: Text) -> Arc<Self> {
        Arc::new(Self { name: display_name(&path), path: Some(path), text })
    }

    /// The folder that its relative paths start from.
    pub fn folder(&self) -> PathBuf {
        let own = self.path.as_deref().and_then(Path::parent).map(Path::to_owned);
        own.or_else(|| std::env::current_dir().ok()).unwrap_or_default()
    }
}

pub(super) fn display_name(path: &Path) -> String {
    let current = std::env::current_dir().ok().filter(|current| current.parent().is_some());
    current.and_then(|current| path.strip_prefix(current).ok()).unwrap_or(path).display().to_string()
}

/// A span of a config file. It is shown as `FILE:LINE`.
#[derive(Debug, Clone)]
pub struct Origin {
    file: Arc<SourceFile>,
    bytes: Range<usize>,
}

impl Origin {
    /// `bytes` are clamped to the text.
    pub fn new(file: &Arc<SourceFile>, bytes: Range<usize>) -> Self {
        Self { file: file.clone(), bytes }
    }

    /// From a byte to the end of the file, for a fault whose end is not known.
    pub fn starting_at(file: &Arc<SourceFile>, start: usize) -> Self {
        Self::new(file, start..usize::MAX)
    }

    pub fn file(&self) -> &SourceFile {
        &self.file
    }

    /// The line and column at which it starts.
    pub fn cursor(&self) -> Cursor {
        self.file.text.position(Offset(self.start())).into()
    }

    /// The bytes to underline: those on its first line.
    pub fn first_line(&self) -> Range<usize> {
        let (text, start) = (self.file.text.as_str(), self.start());
        let written = &text[start..text.floor_char_boundary(self.bytes.end.max(start))];
        start..start + written.split(['\n', '\r']).next().unwrap_or_default().trim_end().len()
    }

    /// A parser puts an unexpected end of file after the last line end, where there is nothing to show.
    pub(super) fn start(&self) -> usize {
        let text = self.file.text.as_str();
        text.floor_char_boundary(self.bytes.start.min(text.trim_end().len()))
    }
}

impl PartialEq for Origin {
    fn eq(&self, other: &Self) -> bool {
        self.bytes == other.bytes && self.file.name == other.file.name
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file.name, self.cursor().line)
    }
}
