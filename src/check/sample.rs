//! A tiny project of our own, for what the workspace cannot show: whether a server starts where there is no file for
//! it, and how it counts columns after an emoji.

use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::seam::{Mapping, Operation, Position};
use crate::tool::Call;

pub(super) const NAME: &str = "symwalk_sample";

/// A language's file, in which `@` is a name declared after `~`, the emoji, and then used; and the project's manifest.
fn template(extension: &str) -> Option<(&'static str, Option<(&'static str, &'static str)>)> {
    let cargo = "[package]\nname = \"sample\"\nversion = \"0.0.0\"\n[lib]\npath = \"sample.rs\"\n[workspace]\n";
    Some(match extension {
        ".py" => ("_ = \"~\"; @ = 1\nprint(@)\n", None),
        ".ts" | ".js" => ("/* ~ */ const @ = 1;\nexport const used = @;\n", None),
        ".c" | ".cc" | ".cpp" => ("/* ~ */ int @ = 1;\nint used(void) { return @; }\n", None),
        ".go" => ("package sample\n\n/* ~ */ var @ = 1\nvar Used = @\n", Some(("go.mod", "module sample\n"))),
        ".rs" => ("/* ~ */ fn @() {}\npub fn used() { @() }\n", Some(("Cargo.toml", cargo))),
        ".lua" => ("local _ = \"~\"; local @ = 1\nprint(@)\n", None),
        ".java" => ("class sample { /* ~ */ int @;\nint used() { return @; } }\n", None),
        ".php" => ("<?php /* ~ */ function @() {}\n@();\n", None),
        ".sh" => (": \"~\"; @() { :; }\n@\n", None),
        _ => return None,
    })
}

pub(super) struct Sample {
    folder: TempDir,
    /// The definition of a use of [`NAME`].
    pub call: Call,
}

impl Sample {
    pub fn write(mapping: &Mapping) -> io::Result<Self> {
        let extensions = || mapping.languages().map(|(extension, _)| extension.as_str());
        let known = extensions().find(|extension| template(extension).is_some());
        let extension = known.or(extensions().next()).ok_or(io::ErrorKind::InvalidInput)?;
        let (source, manifest) = template(extension).unwrap_or(("\"~\" @\n@\n", None));
        let source = source.replace('~', "é😀😀😀").replace('@', NAME);
        // The default name starts with a dot, and some servers skip such folders.
        let folder = tempfile::Builder::new().prefix("symwalk-check-").tempdir()?;
        let file = PathBuf::from(format!("sample{extension}"));
        std::fs::write(folder.path().join(&file), &source)?;
        if let Some((name, text)) = manifest {
            std::fs::write(folder.path().join(name), text)?;
        }
        let (line, text) = source.lines().enumerate().last().unwrap_or_default();
        let used = Position::new(line as u32, text.find(NAME).unwrap_or_default() as u32);
        Ok(Self { folder, call: Call::new(Operation::GoToDefinition, file, used.into()) })
    }

    pub fn root(&self) -> &Path {
        self.folder.path()
    }
}
