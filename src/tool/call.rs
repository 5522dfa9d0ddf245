//! A call of the tool, and the limits that it runs under.

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Cursor;
use crate::seam::{Code, Error, Operation, Request, Uri};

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
        let Ok(Value::Object(arguments)) = serde_json::from_str(arguments) else {
            let message = "a call is one JSON object with operation, file_path, line and character";
            return Err(Error::new(Code::InvalidArguments, message));
        };
        let names = Operation::ALL.map(Operation::name).join(", ");
        let operation = |value: &Value| Operation::ALL.into_iter().find(|it| value == it.name());
        let path = |value: &Value| value.as_str().filter(|path| !path.is_empty()).map(PathBuf::from);
        // To JSON Schema, 2.0 is an integer.
        let count = |value: &Value| {
            let whole = value.as_f64().filter(|number| number.fract() == 0.0 && *number <= u32::MAX.into())?;
            NonZeroU32::new(whole as u32)
        };
        let call = Self {
            operation: argument(&arguments, "operation", &format!("one of {names}"), operation)?,
            file_path: argument(&arguments, "file_path", "a path, relative to the root or absolute", path)?,
            line: argument(&arguments, "line", "a whole number, counted from 1", count)?,
            character: argument(&arguments, "character", "a whole number, counted from 1", count)?,
        };
        Self::refuse_uri(&call.file_path).map(|()| call)
    }

    /// Results in JSON are URIs, so one is easily given back in place of a path.
    pub fn refuse_uri(file: &Path) -> Result<(), Error> {
        let Some(uri) = file.to_str().filter(|text| text.starts_with("file:/")) else { return Ok(()) };
        let path = Uri::new(uri).to_path().map(|path| format!(": {}", path.display())).unwrap_or_default();
        Err(Error::new(Code::InvalidArguments, format!("{uri} is a URI; give a path{path}")))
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
}

fn argument<T>(
    arguments: &Map<String, Value>,
    name: &str,
    expected: &str,
    read: impl Fn(&Value) -> Option<T>,
) -> Result<T, Error> {
    let given = arguments.get(name);
    given.and_then(read).ok_or_else(|| {
        let found = given.map_or("missing".into(), |value| format!("{:.100}", value.to_string()));
        Error::new(Code::InvalidArguments, format!("`{name}` must be {expected}, but it is {found}"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::seam::Position;

    #[test]
    fn a_call_becomes_a_zero_based_request() {
        let call = Call::from_json(r#"{"operation":"hover","file_path":"a.rs","line":4.0,"character":8}"#).unwrap();
        assert_eq!(call.request(Path::new("/w")).position, Position::new(3, 7));
    }

    #[test]
    fn bad_arguments_name_their_fault() {
        for (arguments, fault) in [
            (r#"{"operation":"rename","file_path":"a","line":1,"character":1}"#, "hover, but it is \"rename\""),
            (r#"{"operation":"hover","file_path":"a","line":0,"character":1}"#, "counted from 1, but it is 0"),
            (r#"{"operation":"hover","line":1,"character":1}"#, "absolute, but it is missing"),
            (r#"{"operation":"hover","file_path":"a","line":1,"character":1.5}"#, "`character` must be a whole"),
            (r#"{"operation":"hover","file_path":"a","line":-1,"character":1}"#, "but it is -1"),
            (r#"{"operation":"hover","file_path":"file:///a%20b","line":1,"character":1}"#, "give a path: /a b"),
            (r#"["hover","a",1,1]"#, "one JSON object"),
        ] {
            let error = Call::from_json(arguments).unwrap_err();
            assert_eq!(error.code, Code::InvalidArguments);
            assert!(error.message().contains(fault), "{error}");
        }
    }
}
