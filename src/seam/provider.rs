//! What a source of answers must do.

use async_trait::async_trait;

use super::{Cancel, Error, Note, QueryResult, Request};

/// A provider's part of an [`Answer`](super::Answer); the registry adds who gave it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Reply {
    pub result: QueryResult,
    pub notes: Vec<Note>,
}

#[async_trait]
pub trait Provider: Send + Sync {
    /// Answers `request`, and returns promptly once `cancel` fires. `language_id` comes from the provider's own mapping.
    async fn query(&self, request: &Request, language_id: &str, cancel: &Cancel) -> Result<Reply, Error>;
}
