//! What a source of answers must do.

use std::fmt;
use std::sync::Arc;

use async_trait::async_trait;
use serde::{Deserialize, Serialize};

use super::{Cancel, Error, Note, QueryResult, Request};

#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ProviderId(Arc<str>);

impl ProviderId {
    const BUILTIN: &str = "builtin";

    pub fn new(id: impl Into<Arc<str>>) -> Self {
        Self(id.into())
    }

    /// The provider that answers by name.
    pub fn builtin() -> Self {
        Self::new(Self::BUILTIN)
    }

    pub fn is_builtin(&self) -> bool {
        self.as_str() == Self::BUILTIN
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for ProviderId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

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
