//! Failures, each with a stable code.

use std::fmt;

use serde::ser::SerializeStruct;
use serde::{Deserialize, Serialize, Serializer};

use super::{InvalidExtension, Note, ProviderId};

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
    /// Nothing is declared under a name that was given in place of a position.
    #[serde(rename = "TOOL_UNKNOWN_NAME")]
    UnknownName,
    /// Several things are.
    #[serde(rename = "TOOL_AMBIGUOUS_NAME")]
    AmbiguousName,
}

impl Code {
    /// The call never reached a working server, so failing alike twice says nothing about its answer.
    pub fn is_of_the_environment(self) -> bool {
        match self {
            Self::StartFailed
            | Self::ServerFailed
            | Self::NotReady
            | Self::Timeout
            | Self::Cancelled
            | Self::Disposed
            | Self::Untrusted
            | Self::WorkspaceRequired
            | Self::InvalidProvider
            | Self::Conflict => true,
            Self::Unavailable
            | Self::UnsupportedOperation
            | Self::MalformedResponse
            | Self::SourceRefused
            | Self::InvalidPosition
            | Self::ServerError
            | Self::UnknownName
            | Self::AmbiguousName
            | Self::InvalidArguments => false,
        }
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// A fact that helps to mend a failure.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Detail {
    /// The server's own words in an error reply.
    Reply(String),
    Command(String),
    Root(String),
    Exit(String),
    /// The last lines of what was no protocol message.
    Stdout(String),
    Stderr(String),
    /// The failure that this one follows from.
    Last(Box<Error>),
    Note(Note),
    /// The file is over this many bytes. The summary says so already.
    SizeLimit(u64),
    Fix(String),
    /// Where the server is configured.
    Config(String),
}

impl Detail {
    /// `None` for one that belongs to the headline.
    fn line(&self) -> Option<String> {
        let quoted = |stream: &str, text: &str| format!("{stream}: {}", text.replace('\n', "\n        "));
        Some(match self {
            Self::Reply(_) | Self::SizeLimit(_) => return None,
            Self::Command(command) => format!("command: {command}"),
            Self::Root(root) => format!("root: {root}"),
            Self::Exit(status) => status.clone(),
            Self::Stdout(text) => quoted("stdout", text),
            Self::Stderr(text) => quoted("stderr", text),
            Self::Last(error) => format!("last: {}", error.message()),
            Self::Note(note) => note.to_string(),
            Self::Fix(fix) => format!("fix: {fix}"),
            Self::Config(source) => format!("config: {source}; `symwalk check` tells more"),
        })
    }
}

/// It names the cause and what to do next. It may quote a server, so sanitise its text for a terminal.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{code}: {}", self.message())]
pub struct Error {
    pub code: Code,
    /// The server that failed. The summary reads on from its name.
    pub server: Option<ProviderId>,
    pub summary: String,
    pub details: Vec<Detail>,
}

impl From<InvalidExtension> for Error {
    fn from(error: InvalidExtension) -> Self {
        Self::new(Code::InvalidProvider, error.to_string())
    }
}

impl Error {
    pub fn new(code: Code, summary: impl Into<String>) -> Self {
        Self { code, server: None, summary: summary.into(), details: Vec::new() }
    }

    pub fn of_server(code: Code, server: &ProviderId, summary: impl Into<String>) -> Self {
        Self { server: Some(server.clone()), ..Self::new(code, summary) }
    }

    pub fn with(mut self, details: impl IntoIterator<Item = Detail>) -> Self {
        self.details.extend(details);
        self
    }

    /// What happened, on one line.
    pub fn headline(&self) -> String {
        let subject = self.server.as_ref().map(|id| format!("the server \"{id}\" ")).unwrap_or_default();
        let reply = self.reply().map(|words| format!(": {words}")).unwrap_or_default();
        format!("{subject}{}{reply}", self.summary)
    }

    pub fn detail_lines(&self) -> impl Iterator<Item = String> {
        self.details.iter().filter_map(Detail::line)
    }

    /// The headline, and a line or more for each detail.
    pub fn message(&self) -> String {
        Vec::from_iter(std::iter::once(self.headline()).chain(self.detail_lines())).join("\n")
    }

    fn reply(&self) -> Option<&str> {
        self.details.iter().find_map(|detail| if let Detail::Reply(words) = detail { Some(&**words) } else { None })
    }

    /// The first thing that the server itself said, which is the cause as a rule, or else the headline.
    pub fn cause(&self) -> String {
        let stderr = |detail: &Detail| match detail {
            Detail::Stderr(text) => text.lines().next().map(String::from),
            Detail::Last(error) => Some(error.cause()),
            _ => None,
        };
        self.reply()
            .map(String::from)
            .or_else(|| self.details.iter().find_map(stderr))
            .unwrap_or_else(|| self.headline())
    }

    /// Rewrites each piece of text that may come from a server or a config.
    pub fn rewrite(&mut self, rewrite: &dyn Fn(&str) -> String) {
        self.summary = rewrite(&self.summary);
        for detail in &mut self.details {
            match detail {
                Detail::Reply(text)
                | Detail::Command(text)
                | Detail::Stdout(text)
                | Detail::Stderr(text)
                | Detail::Fix(text)
                | Detail::Note(Note::ServerReports { text, .. }) => *text = rewrite(text),
                Detail::Last(error) => error.rewrite(rewrite),
                Detail::Root(_) | Detail::Exit(_) | Detail::Note(_) | Detail::SizeLimit(_) | Detail::Config(_) => {}
            }
        }
    }
}

impl Serialize for Error {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Error", 2)?;
        fields.serialize_field("code", &self.code)?;
        fields.serialize_field("message", &self.message())?;
        fields.end()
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
