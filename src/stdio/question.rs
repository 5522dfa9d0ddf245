//! A query, with its file read.

use std::sync::Arc;

use crate::seam::{Operation, Position};
use crate::text::{identifier_at, offset_in_line};
use crate::workspace::Source;

pub struct Question<'a> {
    pub operation: Operation,
    pub position: Position,
    pub source: &'a Arc<Source>,
    pub language_id: &'a str,
}

impl Question<'_> {
    /// Whether the answer depends on files that this one does not lead to.
    pub fn is_search(&self) -> bool {
        match self.operation {
            Operation::FindReferences | Operation::GoToImplementation => true,
            Operation::GoToDefinition | Operation::Hover => false,
        }
    }

    pub fn word(&self) -> Option<&str> {
        let line = self.source.text.line(self.position.line);
        let at = offset_in_line(line, self.position.character);
        identifier_at(line, at).or_else(|| identifier_at(line, at.checked_sub(1)?)).map(|word| &line[word])
    }
}
