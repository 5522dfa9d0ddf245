//! What a question's job tells its pane.

use std::sync::Arc;

use symwalk::seam::{Error, Note, ProviderId};

use super::list::Row;
use super::prose::Prose;

pub enum Update {
    /// Matches by name, shown until the answer comes or under its failure.
    StandIn(Content),
    /// A part of the answer, if it has grown. `left` other occurrences are still to be checked.
    Partial {
        content: Option<Content>,
        left: usize,
    },
    Answered(Content, Reply),
    /// The same answer, with more said of each hit.
    Refined(Content),
    Failed(Error),
}

pub enum Content {
    Rows(Vec<Arc<Row>>),
    Text(Option<Prose>),
}

/// What there is to say about an answer.
pub struct Reply {
    pub provider: ProviderId,
    pub notes: Vec<Note>,
    /// Whether nothing is confirmed.
    pub is_empty: bool,
    /// The text that an agent would get.
    pub told: String,
}
