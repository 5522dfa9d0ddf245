//! What can be asked, and what comes back.

use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::Uri;

/// The closed set of questions. Match it without a wildcard, so that a fifth fails to compile.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Operation {
    GoToDefinition,
    FindReferences,
    GoToImplementation,
    Hover,
}

impl Operation {
    pub const ALL: [Self; 4] = [Self::GoToDefinition, Self::FindReferences, Self::GoToImplementation, Self::Hover];

    /// The name in the contract.
    pub fn name(self) -> &'static str {
        match self {
            Self::GoToDefinition => "goToDefinition",
            Self::FindReferences => "findReferences",
            Self::GoToImplementation => "goToImplementation",
            Self::Hover => "hover",
        }
    }

    /// What a person calls the answer.
    pub fn noun(self) -> &'static str {
        match self {
            Self::GoToDefinition => "definition",
            Self::FindReferences => "references",
            Self::GoToImplementation => "implementations",
            Self::Hover => "hover",
        }
    }
}

impl fmt::Display for Operation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A zero-based line, and a zero-based column in UTF-16 units.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Position {
    pub line: u32,
    pub character: u32,
}

impl Position {
    pub const fn new(line: u32, character: u32) -> Self {
        Self { line, character }
    }
}

/// Half-open: `end` is the first position outside it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Range {
    pub start: Position,
    pub end: Position,
}

impl Range {
    pub fn contains(self, position: Position) -> bool {
        self.start <= position && position < self.end
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Location {
    pub uri: Uri,
    pub range: Range,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hover {
    /// Markdown or plain text, never empty.
    pub contents: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub range: Option<Range>,
}

/// One question. No field has a default.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Request {
    pub operation: Operation,
    /// Relative to `workspace_root`, or absolute.
    pub file_path: PathBuf,
    pub position: Position,
    pub workspace_root: PathBuf,
}

/// The closed set of results. Match it without a wildcard.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum QueryResult {
    Locations { resolved_workspace_uri: Uri, locations: Vec<Location> },
    Hover { hover: Option<Hover> },
}

impl QueryResult {
    /// None for a hover.
    pub fn locations(&self) -> &[Location] {
        match self {
            Self::Locations { locations, .. } => locations,
            Self::Hover { .. } => &[],
        }
    }

    pub fn is_empty(&self) -> bool {
        match self {
            Self::Locations { locations, .. } => locations.is_empty(),
            Self::Hover { hover } => hover.is_none(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn operations_serialise_as_their_names() {
        for operation in Operation::ALL {
            assert_eq!(serde_json::to_value(operation).unwrap(), operation.name());
        }
    }
}
