//! The files that are on screen or were lately, with their colours and outlines.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;
use symwalk::seam::Position;
use symwalk::syntax::{Outline, Symbol};
use symwalk::text::{self, ReadError, Text};

use crate::explorer::event::Ticket;
use crate::explorer::highlight::{Revision, Run, Runs, Snippet, Task, language_of, role_at};
use crate::explorer::theme::Role;

const KEPT_DOCUMENTS: usize = 16;
const KEPT_BYTES: usize = 32 << 20;
/// Colours are kept this many lines either side of the last painted one.
const KEPT_LINES: u32 = 4000;
const SNIPPET_BYTES: usize = 1000;
const KEPT_OUTLINES: usize = 256;

pub struct Document {
    pub text: Arc<Text>,
    pub language: Arc<str>,
    revision: Revision,
    colours: BTreeMap<u32, Runs>,
}

impl Document {
    pub fn new(path: &Path, text: Arc<Text>, revision: Revision) -> Self {
        Self { text, language: language_of(path), revision, colours: BTreeMap::new() }
    }

    pub fn runs(&self, line: u32) -> &[Run] {
        self.colours.get(&line).map_or(&[], |runs| runs)
    }

    /// The start of a line, to be coloured on its own.
    pub fn snippet(&self, line: u32) -> Snippet {
        let text = self.text.line(line);
        Snippet { language: self.language.clone(), text: text[..text.floor_char_boundary(SNIPPET_BYTES)].into() }
    }

    /// Whether a byte is in a comment or a string, as far as colours have arrived.
    pub fn is_prose(&self, line: u32, byte: usize) -> bool {
        matches!(role_at(self.runs(line), byte), Role::Comment | Role::String)
    }

    /// Where the names that are worth asking about start.
    pub fn names(&self, line: u32) -> Vec<usize> {
        let starts = text::identifiers(self.text.line(line)).map(|word| word.start);
        starts.filter(|&at| !self.is_prose(line, at) && role_at(self.runs(line), at) != Role::Keyword).collect()
    }

    /// The work that would colour all of `lines`.
    pub fn uncoloured(&self, lines: Range<u32>) -> Option<Task> {
        let mut missing =
            (lines.start..lines.end.min(self.text.line_count())).filter(|l| !self.colours.contains_key(l));
        let first = missing.next()?;
        let lines = first..missing.next_back().unwrap_or(first) + 1;
        Some(Task::Lines { revision: self.revision, language: self.language.clone(), text: self.text.clone(), lines })
    }

    pub fn paint(&mut self, revision: Revision, first: u32, lines: &mut Vec<Runs>) {
        if revision == self.revision {
            self.colours.extend((first..).zip(lines.drain(..)));
            if self.colours.len() > 3 * KEPT_LINES as usize {
                self.colours.retain(|line, _| line.abs_diff(first) < KEPT_LINES);
            }
        }
    }
}

/// The most recently shown comes last.
#[derive(Default)]
pub struct Documents(IndexMap<Arc<Path>, Result<Document, ReadError>>);

impl Documents {
    pub fn get(&self, path: &Path) -> Option<&Document> {
        self.0.get(path)?.as_ref().ok()
    }

    pub fn failure(&self, path: &Path) -> Option<&ReadError> {
        self.0.get(path)?.as_ref().err()
    }

    /// Marks a file as in use. False if it has yet to be loaded.
    pub fn touch(&mut self, path: &Path) -> bool {
        self.0.get_index_of(path).map(|index| self.0.move_index(index, self.0.len() - 1)).is_some()
    }

    pub fn insert(&mut self, path: Arc<Path>, document: Result<Document, ReadError>) {
        self.0.shift_remove(&path);
        self.0.insert(path, document);
        let bytes = |all: &Self| all.0.values().flatten().map(|document| document.text.as_str().len()).sum::<usize>();
        // The last three may be the view, the preview and the subject's file.
        while self.0.len() > KEPT_DOCUMENTS || (self.0.len() > 3 && bytes(self) > KEPT_BYTES) {
            self.0.shift_remove_index(0);
        }
    }

    pub fn retain(&mut self, keep: impl Fn(&Path) -> bool) {
        self.0.retain(|path, _| keep(path));
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Document> {
        self.0.values_mut().flatten()
    }
}

enum Entry {
    Asked(Ticket),
    Known(Option<Arc<Outline>>),
}

#[derive(Default)]
pub struct Outlines(HashMap<Arc<Path>, Entry>);

impl Outlines {
    pub fn get(&self, path: &Path) -> Option<&Outline> {
        match self.0.get(path)? {
            Entry::Known(outline) => outline.as_deref(),
            Entry::Asked(_) => None,
        }
    }

    pub fn is_awaiting_any(&self) -> bool {
        self.0.values().any(|entry| matches!(entry, Entry::Asked(_)))
    }

    pub fn is_known(&self, path: &Path) -> bool {
        matches!(self.0.get(path), Some(Entry::Known(_)))
    }

    pub fn expect(&mut self, path: Arc<Path>, ticket: Ticket) {
        if self.0.len() >= KEPT_OUTLINES {
            self.0.clear();
        }
        self.0.insert(path, Entry::Asked(ticket));
    }

    pub fn receive(&mut self, path: &Path, ticket: Ticket, outline: Option<Arc<Outline>>) {
        if let Some(entry) = self.0.get_mut(path).filter(|entry| matches!(entry, Entry::Asked(own) if *own == ticket)) {
            *entry = Entry::Known(outline);
        }
    }

    pub fn retain(&mut self, keep: impl Fn(&Path) -> bool) {
        self.0.retain(|path, _| keep(path));
    }

    /// The innermost two symbols around a position, as `Outer.inner`.
    pub fn qualified_name(&self, path: &Path, at: Position) -> String {
        let symbols = self.enclosing(path, at);
        let names: Vec<_> =
            symbols.iter().flat_map(|symbol| [symbol.owner.as_deref(), Some(&*symbol.name)]).flatten().collect();
        names[names.len().saturating_sub(2)..].join(".")
    }

    /// Outermost first.
    pub fn enclosing(&self, path: &Path, at: Position) -> Vec<&Symbol> {
        self.get(path).map(|outline| outline.enclosing(at)).unwrap_or_default()
    }
}

/// A method that is declared apart from its type, as in Go, goes by both names.
pub fn full_name(symbol: &Symbol) -> String {
    symbol.owner.as_ref().map_or_else(|| symbol.name.clone(), |owner| format!("{owner}.{}", symbol.name))
}

/// What tells a symbol from its namesakes: its parent's name, and a space.
pub fn parent_name(outline: &Outline, symbol: &Symbol) -> String {
    symbol.parent.map(|parent| format!("in {}  ", outline.symbols[parent].name)).unwrap_or_default()
}
