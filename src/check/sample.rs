//! A tiny project of our own, for what the workspace cannot show: whether a server starts where there is no file for
//! it, and how it counts columns after an emoji.

use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::language::{self, Language};
use crate::seam::{Extension, Mapping, Operation, Position};
use crate::tool::Call;

pub(super) const NAME: &str = "symwalk_sample";

/// For a language that has no sample of its own.
const ANY_LANGUAGE: language::Sample = language::Sample { source: "\"~\" @\n@\n", manifest: None };

pub(super) struct Sample {
    folder: TempDir,
    /// The definition of a use of [`NAME`].
    pub call: Call,
}

impl Sample {
    pub fn write(mapping: &Mapping) -> io::Result<Self> {
        let own = |extension| Language::with(extension)?.1.sample.as_ref();
        let samples = mapping.languages().map(|(extension, _)| (extension, own(extension)));
        let is_header = |extension: &Extension| {
            Language::with(extension).is_some_and(|(it, _)| it.headers.contains(&extension.as_str()))
        };
        let best = samples.min_by_key(|(extension, sample)| (sample.is_none(), is_header(extension)));
        let (extension, sample) = best.ok_or(io::ErrorKind::InvalidInput)?;
        let language::Sample { source, manifest } = sample.unwrap_or(&ANY_LANGUAGE);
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
