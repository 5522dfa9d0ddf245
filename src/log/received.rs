//! What the agent was told, and the locations read back out of that text.

use std::fmt;

use crate::tool::{Cursor, NO_HOVER, NO_RESULTS, Place};

/// Starts each note in an MCP result, so that a log which joins the text blocks can be split again.
pub const NOTE_PREFIX: &str = "Note from symwalk: ";

/// A location as the tool prints it.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Hit {
    /// Relative to the root, absolute, or a URI that names no file.
    pub path: String,
    pub cursor: Cursor,
}

impl fmt::Display for Hit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.path, self.cursor)
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Received {
    /// As delivered. Of a read or a grep, only the start.
    pub text: String,
    pub is_error: bool,
    /// A failure's code. It is text because other tools have codes of their own.
    pub code: Option<String>,
    /// Only recordings name it.
    pub provider: Option<String>,
    pub notes: Vec<String>,
    pub locations: Vec<Hit>,
    /// Locations that the text counted but did not list.
    pub omitted: usize,
    /// The text was cut at the character limit, so the total is unknown.
    pub truncated: bool,
}

impl Received {
    /// Reads the tool's text. `lists` says whether the operation gives locations.
    pub(super) fn parse(text: String, is_error: bool, lists: bool) -> Self {
        let mut received = Self { is_error, ..Self::default() };
        if is_error {
            let first = text.split(": ").find(|part| *part != "Error");
            let is_code = |word: &&str| word.contains('_') && word.chars().all(|c| c.is_ascii_uppercase() || c == '_');
            received.code = first.filter(is_code).map(str::to_owned);
        } else {
            let whole = before_truncation(&text);
            received.truncated = whole.is_some();
            // The cut may have fallen inside the last line, and `a.rs:1:1` may be what is left of `a.rs:1:15`.
            let whole = whole.map(|kept| kept.rsplit_once('\n').map_or("", |(lines, _)| lines));
            for line in whole.unwrap_or(&text).lines().filter(|_| lists) {
                if let Some(count) = omitted(line) {
                    received.omitted = count as usize;
                } else {
                    received.locations.extend(hit(line));
                }
            }
        }
        Self { text, ..received }
    }

    /// How many locations there were, or at least were if the text was truncated.
    pub fn total(&self) -> usize {
        self.locations.len() + self.omitted
    }

    /// The text is none of the forms that the tool gives a list, as when a harness has replaced it.
    pub(super) fn is_unlisted(&self) -> bool {
        self.total() == 0 && !self.truncated && self.text.trim() != NO_RESULTS
    }

    pub(super) fn list_summary(&self, one: &str, many: &str) -> String {
        let (listed, total) = (self.locations.len(), self.total());
        let noun = if total == 1 { one } else { many };
        match total {
            _ if self.truncated => format!("{total} {noun}, then cut off"),
            0 => "no results".into(),
            _ if listed < total => format!("{listed} of {total} {noun}"),
            _ => format!("{total} {noun}"),
        }
    }

    pub(super) fn hover_summary(&self) -> &'static str {
        match self.text.trim() {
            NO_HOVER => "no hover",
            _ if self.truncated => "hover text, cut off",
            _ => "hover text",
        }
    }

    pub(super) fn weight(&self) -> usize {
        let strings = self.notes.iter().chain(&self.code).chain(&self.provider);
        let hits = self.locations.iter().map(|hit| size_of::<Hit>() + hit.path.len());
        self.text.len() + strings.map(|text| size_of::<String>() + text.len()).chain(hits).sum::<usize>()
    }
}

/// The text before a final truncation marker, if it has one.
pub(super) fn before_truncation(text: &str) -> Option<&str> {
    let (kept, marker) = text.rsplit_once("\n… ")?;
    ["locations truncated (limit ", "hover truncated (limit "].iter().any(|it| marker.starts_with(it)).then_some(kept)
}

fn omitted(line: &str) -> Option<u32> {
    line.strip_prefix("… ")?.split_once(" more location")?.0.parse().ok()
}

fn hit(line: &str) -> Option<Hit> {
    let place: Place = line.parse().ok()?;
    let cursor = Cursor { line: place.line?, character: place.character? };
    Some(Hit { path: place.path.into_os_string().into_string().ok()?, cursor })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::seam::{Location, Position, QueryResult, Range, Uri};
    use crate::tool::{Limits, render};

    #[test]
    fn a_failures_code_is_found_however_often_it_was_wrapped() {
        let code = |text: &str| Received::parse(text.into(), true, true).code;
        assert_eq!(code("Error: LSP_NOT_READY: a.rs:1:1").as_deref(), Some("LSP_NOT_READY"));
        assert_eq!(code("Error: Error: TOOL_TIMEOUT: late").as_deref(), Some("TOOL_TIMEOUT"));
        assert_eq!(code("Error: spawn failed: NO_SUCH"), None);
    }

    #[test]
    fn hover_text_is_never_taken_for_locations() {
        assert_eq!(Received::parse("a.rs:1:1".into(), false, false).locations, []);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]
        #[test]
        fn only_whole_locations_are_read_back(
            name in "[a-c:é 😀1]{1,6}", count in 1..30u32, max_locations in 1..30usize, max_result_chars in 60..400usize,
        ) {
            let uri = Uri::from_path(&std::path::Path::new("/w").join(&name));
            let start = |line| Position::new(line, 110);
            let location = |line| Location { uri: uri.clone(), range: Range { start: start(line), end: start(line) } };
            let locations = (0..count).map(location).collect();
            let result = QueryResult::Locations { resolved_workspace_uri: Uri::new("file:///w"), locations };
            let text = render(&result, Limits { max_locations, max_result_chars, ..Limits::default() });
            let received = Received::parse(text, false, true);
            for (line, hit) in (0..).zip(&received.locations) {
                prop_assert_eq!(hit, &Hit { path: name.clone(), cursor: start(line).into() });
            }
            prop_assert!(received.truncated || received.total() == count as usize);
        }
    }
}
