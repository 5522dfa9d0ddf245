//! A call of the tool, and the limits that it runs under.

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Cursor;
use crate::seam::{Answer, Cancel, Code, Error, Operation, Registry, Request};

/// The tool's config row.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Limits {
    pub max_locations: usize,
    /// In UTF-16 units, markers included.
    pub max_result_chars: usize,
    /// For the whole query, a server's start included.
    pub timeout: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self { max_locations: 100, max_result_chars: 16_000, timeout: Duration::from_secs(60) }
    }
}

/// The tool's four arguments.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Call {
    pub operation: Operation,
    /// Relative to the root, or absolute.
    pub file_path: PathBuf,
    pub line: NonZeroU32,
    pub character: NonZeroU32,
}

impl Call {
    pub fn new(operation: Operation, file_path: impl Into<PathBuf>, cursor: Cursor) -> Self {
        Self { operation, file_path: file_path.into(), line: cursor.line, character: cursor.character }
    }

    /// Reads the arguments as a model wrote them.
    pub fn from_json(arguments: &str) -> Result<Self, Error> {
        serde_json::from_str(arguments).map_err(|error| {
            let expected = "a call has operation, file_path, line and character, and the last two count from 1";
            Error::new(Code::InvalidArguments, format!("{error}; {expected}"))
        })
    }

    pub fn cursor(&self) -> Cursor {
        Cursor { line: self.line, character: self.character }
    }

    pub fn request(&self, root: &Path) -> Request {
        Request {
            operation: self.operation,
            file_path: self.file_path.clone(),
            position: self.cursor().into(),
            workspace_root: root.to_owned(),
        }
    }

    /// Asks under the tool's time limit.
    pub async fn run(
        &self,
        registry: &Registry,
        root: &Path,
        limits: Limits,
        cancel: &Cancel,
    ) -> Result<Answer, Error> {
        registry.query(&self.request(root), &cancel.with_timeout(limits.timeout)).await
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::seam::Position;

    #[test]
    fn a_call_becomes_a_zero_based_request() {
        let call = Call::from_json(r#"{"operation":"hover","file_path":"a.rs","line":4,"character":8}"#).unwrap();
        assert_eq!(call.request(Path::new("/w")).position, Position::new(3, 7));
    }

    #[test]
    fn bad_arguments_name_their_fault() {
        for (arguments, fault) in [
            (r#"{"operation":"rename","file_path":"a","line":1,"character":1}"#, "unknown variant `rename`"),
            (r#"{"operation":"hover","file_path":"a","line":0,"character":1}"#, "nonzero"),
            (r#"{"operation":"hover","line":1,"character":1}"#, "missing field `file_path`"),
        ] {
            let error = Call::from_json(arguments).unwrap_err();
            assert_eq!(error.code, Code::InvalidArguments);
            assert!(error.message.contains(fault), "{error}");
        }
    }
}
