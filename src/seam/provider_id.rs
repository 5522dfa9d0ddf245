//! The name of a source of answers.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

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
