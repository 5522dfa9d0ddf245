//! Failures, each with a stable code.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Scripts and agents match on these names, so they never change.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Code {
    #[serde(rename = "LSP_INVALID_PROVIDER")]
    InvalidProvider,
    #[serde(rename = "LSP_CONFLICT")]
    Conflict,
    /// No provider takes the file's extension.
    #[serde(rename = "LSP_UNAVAILABLE")]
    Unavailable,
    #[serde(rename = "LSP_UNSUPPORTED_OPERATION")]
    UnsupportedOperation,
    #[serde(rename = "LSP_MALFORMED_RESPONSE")]
    MalformedResponse,
    #[serde(rename = "LSP_DISPOSED")]
    Disposed,
    /// The root is missing or is not a folder.
    #[serde(rename = "LSP_WORKSPACE_REQUIRED")]
    WorkspaceRequired,
    /// The server was still loading at the deadline.
    #[serde(rename = "LSP_NOT_READY")]
    NotReady,
    /// The caller gave up.
    #[serde(rename = "LSP_CANCELLED")]
    Cancelled,
    /// The source is missing, outside the root, too large or not text.
    #[serde(rename = "LSP_SOURCE_REFUSED")]
    SourceRefused,
    /// The position is past the end of its file or line.
    #[serde(rename = "LSP_INVALID_POSITION")]
    InvalidPosition,
    /// The command was not found, or ended before it initialised.
    #[serde(rename = "LSP_START_FAILED")]
    StartFailed,
    /// The process ended or its transport broke after it had initialised.
    #[serde(rename = "LSP_SERVER_FAILED")]
    ServerFailed,
    /// A live server answered with an error.
    #[serde(rename = "LSP_SERVER_ERROR")]
    ServerError,
    /// The server may not start until the workspace is trusted.
    #[serde(rename = "LSP_UNTRUSTED")]
    Untrusted,
    #[serde(rename = "TOOL_TIMEOUT")]
    Timeout,
    #[serde(rename = "TOOL_INVALID_ARGUMENTS")]
    InvalidArguments,
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// The message names the cause and what to do next. It may quote a server, so sanitise it for a terminal.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{code}: {message}")]
pub struct Error {
    pub code: Code,
    pub message: String,
}

impl Error {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn messages_show_the_code() {
        assert_eq!(Error::new(Code::NotReady, "indexing").to_string(), "LSP_NOT_READY: indexing");
    }
}
