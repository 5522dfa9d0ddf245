//! What can be asked, and what comes back.

use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Note, ProviderId, Uri};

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

/// A result, who gave it, and what may limit it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Answer {
    pub provider: ProviderId,
    pub result: QueryResult,
    /// Matches by name that no server could confirm or refute. The notes say why.
    pub unconfirmed: Vec<Location>,
    pub notes: Vec<Note>,
}

/// Written by hand because the public shape puts `provider` between the result's tag and its fields.
impl Serialize for Answer {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeMap;
        let mut map = serializer.serialize_map(None)?;
        match &self.result {
            QueryResult::Locations { resolved_workspace_uri, locations } => {
                map.serialize_entry("kind", "locations")?;
                map.serialize_entry("provider", &self.provider)?;
                map.serialize_entry("resolvedWorkspaceUri", resolved_workspace_uri)?;
                map.serialize_entry("locations", locations)?;
            }
            QueryResult::Hover { hover } => {
                map.serialize_entry("kind", "hover")?;
                map.serialize_entry("provider", &self.provider)?;
                map.serialize_entry("hover", hover)?;
            }
        }
        if !self.unconfirmed.is_empty() {
            map.serialize_entry("unconfirmed", &self.unconfirmed)?;
        }
        if !self.notes.is_empty() {
            map.serialize_entry("notes", &self.notes)?;
        }
        map.end()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn answers_have_the_public_json_shape() {
        let range = Range { start: Position::new(0, 4), end: Position::new(0, 9) };
        let locations = vec![Location { uri: Uri::new("file:///w/a.py"), range }];
        let result =
            QueryResult::Locations { resolved_workspace_uri: Uri::new("file:///w"), locations: locations.clone() };
        let mut answer =
            Answer { provider: ProviderId::new("python"), result, unconfirmed: Vec::new(), notes: Vec::new() };
        let list =
            r#"[{"uri":"file:///w/a.py","range":{"start":{"line":0,"character":4},"end":{"line":0,"character":9}}}]"#;
        let start = format!(
            r#"{{"kind":"locations","provider":"python","resolvedWorkspaceUri":"file:///w","locations":{list}"#
        );
        assert_eq!(serde_json::to_string(&answer).unwrap(), format!("{start}}}"));
        answer.unconfirmed = locations;
        assert_eq!(serde_json::to_string(&answer).unwrap(), format!(r#"{start},"unconfirmed":{list}}}"#));

        let (result, notes) = (QueryResult::Hover { hover: None }, vec![Note::ForExactAnswers("wait".into())]);
        let answer = Answer { provider: ProviderId::builtin(), result, unconfirmed: Vec::new(), notes };
        let line = r#"{"kind":"hover","provider":"builtin","hover":null,"notes":["For exact answers, wait."]}"#;
        assert_eq!(serde_json::to_string(&answer).unwrap(), line);
    }

    #[test]
    fn operations_serialise_as_their_names() {
        for operation in Operation::ALL {
            assert_eq!(serde_json::to_value(operation).unwrap(), operation.name());
        }
    }
}
