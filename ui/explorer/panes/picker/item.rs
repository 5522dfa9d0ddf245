//! What a picker offers.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use crate::explorer::place::Target;
use crate::explorer::saved::Kept;

#[derive(Debug, Clone)]
pub enum Goal {
    Place(Target),
    /// A stop of the trail, by its row.
    Stop(usize, Target),
    Log(PathBuf),
    /// A saved trail, and where it was left.
    Trail(Arc<Kept>, Target),
    /// What to type to see the files of a folder.
    Folder(String),
}

#[derive(Debug, Clone)]
pub struct Item {
    /// Before the name: an indent, a kind, or a place.
    pub lead: Box<str>,
    /// What typing matches.
    pub name: Box<str>,
    /// At the right edge.
    pub detail: Box<str>,
    /// The bytes of the name to show as found, in a text search.
    pub mark: Range<u16>,
    /// Among equal matches it comes last, as a test or a vendored file does.
    pub is_minor: bool,
    pub goal: Goal,
}

impl Item {
    pub fn new(name: impl Into<Box<str>>, goal: Goal) -> Self {
        Self { lead: Box::default(), name: name.into(), detail: Box::default(), mark: 0..0, is_minor: false, goal }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Gathering {
    More,
    Done,
    /// It stopped at a limit.
    Cut(&'static str),
    /// No line holds the text, so it was taken for a regular expression.
    AsRegex,
    /// There is nothing to choose from, for this reason.
    Refused(&'static str),
}

/// Further items.
pub struct Batch {
    pub items: Vec<Item>,
    pub progress: Gathering,
    /// The item to start at, while nothing is typed.
    pub start: Option<usize>,
}
