//! Finding a line again after its file has changed, with no copy of the old text.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::document::Document;
use crate::explorer::highlight::Revision;

/// A line is looked for this far from where it was, counting from the top and from the bottom.
const REACH: u32 = 5_000;
/// Lines are compared by this many bytes.
const COMPARED_BYTES: usize = 256;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Anchor {
    #[serde(skip)]
    revision: Option<Revision>,
    line: u32,
    lines_below: u32,
    /// Of the two lines above, the line itself, and the two below.
    prints: [u64; 5],
}

/// A hit that has been seen, known by its text and not by its line.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SeenMark {
    pub file: std::sync::Arc<str>,
    /// The fingerprint of the hit's code.
    pub code: u64,
    /// How many earlier hits of the file have the same.
    pub nth: usize,
}

impl Anchor {
    pub fn at(document: &Document, line: u32) -> Self {
        let lines_below = document.line_count().saturating_sub(line);
        Self { revision: Some(document.revision()), line, lines_below, prints: prints(document, line) }
    }

    /// So that it is not looked for in this text again.
    pub fn missed_in(self, document: &Document) -> Self {
        Self { revision: Some(document.revision()), ..self }
    }

    pub fn is_of(&self, document: &Document) -> bool {
        Some(document.revision()) == self.revision
    }

    /// The nearest line with the same text and the most of the same neighbours, or else one between the same two.
    pub fn find(&self, document: &Document) -> Option<u32> {
        if self.is_of(document) {
            return Some(self.line);
        }
        let count = document.line_count();
        let around = |centre: u32| centre.saturating_sub(REACH)..centre.saturating_add(REACH).min(count);
        let is_near =
            |&line: &u32| [line, line + 1].iter().any(|&line| self.prints[2..4].contains(&print(document, line)));
        let candidates = around(self.line).chain(around(count.saturating_sub(self.lines_below))).filter(is_near);
        let likeness = |line: u32| {
            let same = std::array::from_fn::<_, 5, _>({
                let theirs = prints(document, line);
                move |index| theirs[index] == self.prints[index]
            });
            let neighbours = same.iter().filter(|same| **same).count();
            (same[2] || (same[1] && same[3])).then_some((
                same[2],
                neighbours,
                std::cmp::Reverse(line.abs_diff(self.line)),
            ))
        };
        candidates.filter_map(|line| Some((likeness(line)?, line))).max().map(|(_, line)| line)
    }
}

fn prints(document: &Document, line: u32) -> [u64; 5] {
    [-2, -1, 0, 1, 2].map(|step| line.checked_add_signed(step).map_or(0, |line| print(document, line)))
}

fn print(document: &Document, line: u32) -> u64 {
    fingerprint(document.line(line))
}

/// The same for a line that has only been indented otherwise, on any machine and in any version.
pub fn fingerprint(line: &str) -> u64 {
    let text = line.trim_ascii().as_bytes();
    let digest = Sha256::digest(&text[..text.len().min(COMPARED_BYTES)]);
    // Six bytes, which any reader of JSON holds exactly.
    digest.iter().take(6).fold(0, |print, byte| print << 8 | u64::from(*byte))
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use symwalk::text::Text;

    use super::*;

    #[test]
    fn a_line_is_followed_through_an_edit() {
        let document = |text: &str| Document::new(Path::new("a"), Text::new(text));
        let follow = |new: &str| Anchor::at(&document("a\nb\nc\n"), 1).find(&document(new));
        assert_eq!(
            ["a\nb\nx\n", "x\ny\na\nb\nc\n", "x\na\nb\ny\n", "x\n"].map(follow),
            [Some(1), Some(3), Some(2), None]
        );
        assert_eq!(["x\nb\nx\na\nb\nc\n", "x\na\nedited\nc\n"].map(follow), [Some(4), Some(2)]);
        assert_eq!(follow(&format!("{}a\nb\nc\n", "x\n".repeat(20_000))), Some(20_001));
    }
}
