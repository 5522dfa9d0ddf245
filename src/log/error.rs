//! Why a log cannot be played.

use std::io;

use crate::text::ReadError;

/// Each message reads on from the log's name: "walk.jsonl does not exist".
#[derive(Debug, thiserror::Error)]
pub enum LogError {
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error("is neither a symwalk recording nor a DSH log, which are JSON Lines in UTF-8, plain or zstd-compressed")]
    NotALog,
    #[error("is saved as UTF-16; save it as UTF-8")]
    Utf16,
    #[error("is a {format} of version {version}, and this symwalk reads up to version {latest}; update symwalk")]
    LaterVersion { format: &'static str, version: u64, latest: u64 },
    #[error("holds no `lsp` calls, so there is nothing to replay; was the agent given the tool?")]
    NoCalls,
    #[error("is damaged: it has lines that cannot be read, and no `lsp` call among the others")]
    Damaged,
    #[error("has more than {limit} damaged zstd frames, which is the limit")]
    DamagedFrames { limit: usize },
    #[error("holds more than {megabytes} MB of steps, which is the limit")]
    TooLarge { megabytes: usize },
}

impl From<io::Error> for LogError {
    fn from(error: io::Error) -> Self {
        Self::Read(error.into())
    }
}

/// Why one line gave no event.
#[derive(Debug)]
pub(super) enum LineError {
    /// The line is skipped and counted.
    Bad(String),
    Fatal(LogError),
}

impl From<serde_json::Error> for LineError {
    fn from(error: serde_json::Error) -> Self {
        // Its own "line 1" would mislead.
        Self::Bad(format!("{:.200}", error.to_string().replace(" at line 1 column ", " at column ")))
    }
}
