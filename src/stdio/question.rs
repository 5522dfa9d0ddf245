//! A query, with its file read.

use std::sync::Arc;

use crate::seam::{Operation, Position};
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
        let text = &self.source.text;
        text.word_at(self.position).map(|word| &text.as_str()[word])
    }
}
