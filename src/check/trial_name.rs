//! Picking names to ask a server about.

use std::collections::HashMap;
use std::fmt;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::seam::Position;
use crate::syntax::{Effort, Syntax};
use crate::text::{self, Text};
use crate::tool::Cursor;

const FILES_READ: usize = 40;
const PER_FILE: usize = 3;
const MAX_SUBJECTS: usize = 9;
const MAX_FILE_BYTES: u64 = 1_000_000;

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct TrialName {
    #[serde(serialize_with = "super::report::lossy")]
    pub file: PathBuf,
    #[serde(flatten)]
    pub cursor: Cursor,
    /// Empty if the place that the user gave is on no name.
    pub name: String,
    #[serde(skip)]
    pub grounds: Grounds,
}

impl fmt::Display for TrialName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = if self.name.is_empty() { "no name".into() } else { format!("`{}`", self.name) };
        write!(f, "{name} at {}:{}", self.file.display(), self.cursor)
    }
}

/// Why it should have a definition, strongest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grounds {
    Given,
    /// The file's outline declares it, and this is a call of it. A server that finds nothing is at fault.
    DeclaredAndCalled,
    Declared,
    Repeated,
    Word,
}

pub(super) fn given(root: &Path, file: &Path, cursor: Cursor) -> TrialName {
    let text = text::read(&root.join(file), Text::MAX_BYTES).ok();
    let name = text.and_then(|text| text.name_under(cursor.into()).map(str::to_owned));
    TrialName { file: file.into(), cursor, name: name.unwrap_or_default(), grounds: Grounds::Given }
}

/// The best few, from the first `files` that have any. Blocks.
pub(super) fn pick(root: &Path, files: &[PathBuf], syntax: &Syntax) -> Vec<TrialName> {
    let mut subjects = Vec::new();
    for file in files.iter().take(FILES_READ) {
        let Some(path) = root.join(file).canonicalize().ok().filter(|path| path.starts_with(root)) else { continue };
        let Ok(text) = text::read(&path, MAX_FILE_BYTES) else { continue };
        let outline = syntax.outline(&path, &text, Effort::Cheap);
        let mut declared = HashMap::new();
        for symbol in outline.iter().flat_map(|outline| &outline.symbols) {
            // Of a name that is declared twice or nested, a use may mean something else.
            let line = symbol.parent.is_none().then_some(symbol.name_range.start.line);
            declared.entry(symbol.name.as_str()).and_modify(|line| *line = None).or_insert(line);
        }
        let declared = declared.into_iter().filter_map(|(name, line)| Some((name, line?))).collect();
        subjects.extend(in_text(file, &text, &declared));
        if subjects.iter().filter(|subject| subject.grounds == Grounds::DeclaredAndCalled).count() >= MAX_SUBJECTS {
            break;
        }
    }
    subjects.sort_by_key(|subject| subject.grounds);
    subjects.truncate(MAX_SUBJECTS);
    subjects
}

/// `declared` has the line of each name's declaration.
fn in_text(file: &Path, text: &Text, declared: &HashMap<&str, u32>) -> Vec<TrialName> {
    let mut best = HashMap::<&str, (Grounds, bool, Position)>::new();
    for number in 0..text.line_count() {
        let line = text.line(number);
        // Comments and strings are told roughly: a wrong guess costs only one more query.
        let code = ["//", "#", "--", "/*", "\"", "'", "`"].iter().filter_map(|start| line.find(start)).min();
        let code = &line[..code.unwrap_or(line.len())];
        if code.len() > 500 || code.trim_start().starts_with('*') {
            continue;
        }
        for word in text::identifiers(code).filter(|word| !code[..word.start].ends_with(['.', '>', ':'])) {
            let (name, called) = (&code[word.clone()], code[word.end..].starts_with('('));
            let grounds = match declared.get(name) {
                Some(&at) if at != number && called => Grounds::DeclaredAndCalled,
                Some(_) => Grounds::Declared,
                None if best.contains_key(name) => Grounds::Repeated,
                None => Grounds::Word,
            };
            // A long name that is called is least likely a keyword.
            let doubtful = !called || name.len() < 6;
            let found = (grounds, doubtful, Position::new(number, text::utf16_len(&line[..word.start])));
            best.entry(name).and_modify(|old| *old = found.min(*old)).or_insert(found);
        }
    }
    let mut best = Vec::from_iter(best);
    best.sort_by_key(|(_, rank)| *rank);
    let subject = |(name, (grounds, _, at)): (&str, (_, _, Position))| TrialName {
        file: file.into(),
        cursor: at.into(),
        name: name.into(),
        grounds,
    };
    best.into_iter().take(PER_FILE).map(subject).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_of_a_declared_name_is_picked_first() {
        let text = Text::new("# helper() helps\ndef helper(x):\n    return x.helper()\n😀 = helper(1)\n");
        let first = in_text(Path::new("a.py"), &text, &HashMap::from([("helper", 1)])).remove(0);
        assert_eq!((first.name.as_str(), first.cursor.to_string().as_str()), ("helper", "4:6"));
        assert_eq!(first.grounds, Grounds::DeclaredAndCalled);
    }
}
