//! What the user asks of one check.

use std::path::PathBuf;
use std::time::Duration;

use crate::tool::Cursor;

#[derive(Debug, Clone)]
pub struct Plan {
    /// A file, as a tool call names it, to ask its server about in place of one that is picked.
    pub file: Option<PathBuf>,
    pub cursor: Option<Cursor>,
    /// How long a server may take to answer `initialize`.
    pub start_limit: Duration,
}

impl Default for Plan {
    fn default() -> Self {
        Self { file: None, cursor: None, start_limit: Duration::from_secs(15) }
    }
}
