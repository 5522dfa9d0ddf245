//! The lines of a file that a log holds.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::text::{Text, sha256_hex};

/// Longer lines are cut, which keeps minified files out of logs.
const MAX_LINE_BYTES: usize = 400;
/// Later lines are left out of [`LogExcerpt::to_text`], which spends memory on every line before them.
const MAX_LINE: u32 = 5_000_000;

/// Text by one-based line.
pub(super) type Lines = BTreeMap<NonZeroU32, Arc<str>>;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct LogExcerpt {
    /// Relative to the step's root, or absolute when outside it.
    pub path: PathBuf,
    /// Of the whole file; only recordings have it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sha256: Option<String>,
    pub lines: Lines,
}

impl LogExcerpt {
    /// Whether `text` is the file that the agent had, as far as the log can tell.
    pub fn matches(&self, text: &Text) -> bool {
        match &self.sha256 {
            Some(sha256) => *sha256 == hash(text),
            None => self.lines.iter().all(|(number, line)| cut(text.line(number.get() - 1)) == &**line),
        }
    }

    /// The lines at their own numbers, with empty ones between.
    pub(super) fn to_text(&self) -> Text {
        let (mut text, mut next) = (String::new(), 1);
        for (number, line) in self.lines.iter().take_while(|(number, _)| number.get() <= MAX_LINE) {
            text.extend(std::iter::repeat_n('\n', (number.get() - next) as usize));
            text.extend(line.chars().filter(|c| !matches!(c, '\n' | '\r')).chain(['\n']));
            next = number.get() + 1;
        }
        Text::new(text)
    }

    pub(super) fn weight(&self) -> usize {
        let lines: usize = self.lines.values().map(|line| line.len() + 48).sum();
        size_of::<Self>() + self.path.as_os_str().len() + self.sha256.as_ref().map_or(0, String::len) + lines
    }
}

pub(super) fn cut(line: &str) -> &str {
    let line = line.trim_start_matches('\u{feff}').trim_end_matches('\r');
    &line[..line.floor_char_boundary(MAX_LINE_BYTES)]
}

/// Of the decoded lines, each ended by LF, so that a checkout with other line ends still matches.
pub(super) fn hash(text: &Text) -> String {
    sha256_hex((0..text.line_count()).flat_map(|line| [text.line(line), "\n"]))
}
