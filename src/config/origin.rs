//! Where a value was written.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::yaml;
use crate::text::{Offset, Text};
use crate::tool::Cursor;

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

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Anchor {
    /// The n-th key or value that parsing meets. The parser gives positions only with errors, so finding one costs a
    /// second parse, which is put off until someone wants to see it.
    Node(u32),
    Byte(usize),
}

/// Shown as `FILE:LINE`.
#[derive(Debug, Clone)]
pub struct Origin {
    pub(super) file: Arc<SourceFile>,
    pub(super) anchor: Anchor,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Spot {
    pub cursor: Cursor,
    /// Bytes of the file, all on one line.
    pub span: Range<usize>,
}

impl Origin {
    pub fn file(&self) -> &SourceFile {
        &self.file
    }

    pub fn spot(&self) -> Spot {
        let text = &self.file.text;
        let (start, scalar) = match self.anchor {
            Anchor::Node(ordinal) => yaml::locate(text, ordinal),
            Anchor::Byte(at) => (at, None),
        };
        // The parser puts a surprising end of file after the last line end, where there is nothing to show.
        let start = text.as_str().floor_char_boundary(start.min(text.as_str().trim_end().len()));
        let rest = text.as_str()[start..].split(['\n', '\r']).next().unwrap_or_default().trim_end();
        let written = scalar.filter(|scalar| !scalar.is_empty()).and_then(|scalar| {
            let end = rest.find(&scalar)? + scalar.len();
            Some(end + usize::from(rest[end..].starts_with(['"', '\''])))
        });
        Spot { cursor: text.position(Offset(start)).into(), span: start..start + written.unwrap_or(rest.len()) }
    }

    /// A scalar's own characters: `3.10` where its value is 3.1.
    pub(super) fn spelling(&self) -> Option<String> {
        match self.anchor {
            Anchor::Node(ordinal) => yaml::locate(&self.file.text, ordinal).1,
            Anchor::Byte(_) => None,
        }
    }
}

impl PartialEq for Origin {
    fn eq(&self, other: &Self) -> bool {
        self.anchor == other.anchor && self.file.name == other.file.name
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file.name, self.spot().cursor.line)
    }
}
