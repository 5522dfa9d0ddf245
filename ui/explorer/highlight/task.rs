//! What the highlighter is asked, and what it gives back.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use symwalk::text::Text;

use crate::explorer::paint::{Runs, Snippet};

/// One reading of one file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Revision(u64);

impl Revision {
    pub fn next() -> Self {
        static LAST: AtomicU64 = AtomicU64::new(0);
        Self(LAST.fetch_add(1, Ordering::Relaxed))
    }
}

pub fn language_of(path: &Path) -> Arc<str> {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

#[derive(Debug, Clone)]
pub enum Task {
    Lines { revision: Revision, language: Arc<str>, text: Arc<Text>, lines: Range<u32> },
    Snippets(Vec<Snippet>),
}

impl Task {
    /// Whether doing this also does `other`.
    pub fn covers(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Lines { revision, lines, .. }, Self::Lines { revision: others, lines: part, .. }) => {
                revision == others && lines.start <= part.start && part.end <= lines.end
            }
            (Self::Snippets(all), Self::Snippets(some)) => some.iter().all(|snippet| all.contains(snippet)),
            (Self::Lines { .. } | Self::Snippets(_), _) => false,
        }
    }
}

/// Text with no grammar comes back with no runs, so that it is not asked for again.
#[derive(Debug)]
pub enum Coloured {
    Lines { revision: Revision, first: u32, lines: Vec<Runs> },
    Snippets(Vec<(Snippet, Vec<Runs>)>),
}
