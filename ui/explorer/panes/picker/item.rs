//! What a picker offers.

use std::ops::Range;
use std::path::PathBuf;

use crate::explorer::place::Target;

#[derive(Debug, Clone)]
pub enum Goal {
    Place(Target),
    /// A stop of the trail, by its row.
    Stop(usize, Target),
    Log(PathBuf),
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
    pub goal: Goal,
}

impl Item {
    pub fn new(name: impl Into<Box<str>>, goal: Goal) -> Self {
        Self { lead: Box::default(), name: name.into(), detail: Box::default(), mark: 0..0, goal }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Gathering {
    More,
    Done,
    /// It stopped at a limit.
    Cut(&'static str),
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
