//! The key that queries are routed by.

use std::fmt;
use std::path::Path;

use serde::Serialize;

/// Text that is not one final extension, such as `.d.ts`.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a final extension: write one dot and a name, such as \".ts\"")]
pub struct InvalidExtension(String);

/// A file's final extension: lower case, with one leading dot.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
pub struct Extension(String);

impl Extension {
    /// Reads an extension as a config spells it: `PY` and `.py` are the same.
    pub fn parse(text: &str) -> Result<Self, InvalidExtension> {
        let name = text.strip_prefix('.').unwrap_or(text);
        if name.is_empty() || name.contains(|c: char| matches!(c, '.' | '/' | '\\') || c.is_whitespace()) {
            return Err(InvalidExtension(text.into()));
        }
        Ok(Self(format!(".{}", name.to_lowercase())))
    }

    /// A dotfile has none.
    pub fn of(path: &Path) -> Option<Self> {
        Self::parse(path.extension()?.to_str()?).ok()
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Extension {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_are_normalised_or_refused() {
        assert_eq!(Extension::parse("PY").unwrap().as_str(), ".py");
        for bad in [".d.ts", ".", "", "..py", "a/b", ". py"] {
            assert_eq!(Extension::parse(bad), Err(InvalidExtension(bad.into())));
        }
    }

    #[test]
    fn a_path_has_only_its_final_extension() {
        assert_eq!(Extension::of(Path::new("a.b/x.d.TS")).unwrap().as_str(), ".ts");
        for none in [".bashrc", "a.b/Makefile", "x."] {
            assert_eq!(Extension::of(Path::new(none)), None, "{none}");
        }
    }
}
