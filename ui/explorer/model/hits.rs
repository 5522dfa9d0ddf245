//! An answer's locations with their source text, grouped by file.

use std::ops::Range as Bytes;
use std::path::Path;
use std::sync::Arc;

use symwalk::language::{is_stub, is_test_path, test_lines};
use symwalk::seam::{Answer, Location, QueryResult, Range};
use symwalk::text::{Text, offset_in_line};
use symwalk::tool::locations_by_file;

use super::Target;
use crate::explorer::highlight::{Snippet, language_of};

/// How much of a long line a row keeps, either side of the hit.
const CONTEXT_BYTES: usize = 400;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    /// From the provider that the file is routed to.
    Routed,
    /// By name: what a server could not confirm, or what stands in until it has answered.
    ByName,
}

#[derive(Debug, Clone)]
pub struct Hit {
    pub range: Range,
    pub snippet: Snippet,
    /// The hit within the snippet.
    pub mark: Bytes<usize>,
    pub in_test: bool,
    pub declaration: bool,
    pub seen: bool,
    /// Its file has changed, or does not hold this line.
    pub stale: bool,
}

#[derive(Debug, Clone)]
pub struct Group {
    /// As the tool writes it.
    pub label: Arc<str>,
    /// `None` for a URI that names no file.
    pub path: Option<Arc<Path>>,
    pub origin: Origin,
    pub folded: bool,
    pub hits: Vec<Hit>,
}

impl Group {
    pub fn target(&self, hit: &Hit) -> Option<Target> {
        Some(Target { path: self.path.clone()?, at: hit.range.start })
    }

    pub fn is_outside(&self) -> bool {
        self.path.is_none() || self.label.starts_with('/')
    }

    pub fn is_stub(&self) -> bool {
        is_stub(Path::new(&*self.label))
    }
}

pub struct Found {
    pub answer: Answer,
    pub groups: Vec<Group>,
}

impl Found {
    /// Reads each file once, through `read`.
    pub fn new(answer: Answer, origin: Origin, read: impl Fn(&Path) -> Option<Text>) -> Self {
        let groups = match &answer.result {
            QueryResult::Hover { .. } => Vec::new(),
            QueryResult::Locations { resolved_workspace_uri, locations } => {
                let groups = |locations, origin| {
                    let (files, read) = (locations_by_file(locations, resolved_workspace_uri).into_iter(), &read);
                    files.map(move |(label, locations)| group(label, &locations, origin, read))
                };
                groups(locations, origin).chain(groups(&answer.unconfirmed, Origin::ByName)).collect()
            }
        };
        Self { answer, groups }
    }
}

fn group(label: String, locations: &[&Location], origin: Origin, read: impl Fn(&Path) -> Option<Text>) -> Group {
    let path: Option<Arc<Path>> = locations.first().and_then(|location| location.uri.to_path()).map(Arc::from);
    let text = path.as_deref().and_then(read);
    let language = language_of(Path::new(&label));
    let in_test_file = path.is_some() && is_test_path(Path::new(&label));
    let test_modules = text.as_ref().map(|text| test_lines(Path::new(&label), text)).unwrap_or_default();
    let hit = |location: &&Location| {
        let Range { start, end } = location.range;
        let line = text.as_ref().filter(|text| start.line < text.line_count()).map(|text| text.line(start.line));
        let source = line.unwrap_or_default();
        let to = if end.line > start.line { source.len() } else { offset_in_line(source, end.character) };
        let (text, mark) = excerpt(source, offset_in_line(source, start.character)..to);
        Hit {
            range: location.range,
            snippet: Snippet { language: language.clone(), text: text.into() },
            mark,
            in_test: in_test_file || test_modules.iter().any(|lines| lines.contains(&start.line)),
            declaration: false,
            seen: false,
            stale: path.is_some() && line.is_none(),
        }
    };
    let hits = locations.iter().map(hit).collect();
    Group { label: label.into(), path, origin, folded: false, hits }
}

/// A line without its indentation and cut to size, and where `mark` lies in that.
pub fn excerpt(line: &str, mark: Bytes<usize>) -> (&str, Bytes<usize>) {
    let from = line.floor_char_boundary(mark.start.saturating_sub(CONTEXT_BYTES));
    let text = line[from..line.ceil_char_boundary(mark.start + CONTEXT_BYTES)].trim_end();
    let from = from + text.len() - text.trim_start().len();
    let text = text.trim_start();
    let inside = |at: usize| at.saturating_sub(from).min(text.len());
    (text, inside(mark.start)..inside(mark.end.max(mark.start)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_excerpt_keeps_the_hit_of_a_long_line() {
        assert_eq!(excerpt("\t  a = b ", 7..8), ("a = b", 4..5));
        assert_eq!(excerpt("   ", Bytes { start: 3, end: 1 }), ("", 0..0));
        let long = format!("{0}hit{0}", "é".repeat(5000));
        let (text, mark) = excerpt(&long, 10_000..10_003);
        assert_eq!((&text[mark], text.len()), ("hit", 801));
    }
}
