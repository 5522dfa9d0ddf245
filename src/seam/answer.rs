//! A result as callers get it, and its JSON form.

use serde::Serialize;

use super::{Location, Note, ProviderId, QueryResult};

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
    use crate::seam::{Position, Range, Uri};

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
}
