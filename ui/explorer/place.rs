//! Places in files.

use std::path::Path;
use std::sync::Arc;

use symwalk::seam::{Operation, Position};
use symwalk::syntax::Item;
use symwalk::tool::Call;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Target {
    pub path: Arc<Path>,
    pub at: Position,
}

impl Target {
    pub fn of(item: &Item) -> Self {
        Self { path: item.file.clone(), at: item.range.start }
    }

    /// The call that asks here, as an agent in `root` would spell it.
    pub fn call(&self, operation: Operation, root: &Path) -> Call {
        Call::new(operation, self.path.strip_prefix(root).unwrap_or(&self.path), self.at.into())
    }
}

/// A zero-based line, and a byte in it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spot {
    pub line: u32,
    pub byte: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Forward,
    Backward,
}
