//! Finding a log's files on this machine, and choosing which text to show for them.

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use super::excerpt::name_at;
use super::{Excerpt, Log, Step};
use crate::text::{self, ReadError, Text};
use crate::tool::Call;

/// Larger files are shown from the log's own lines.
const MAX_FILE_BYTES: u64 = 64_000_000;

#[derive(Debug)]
pub struct Shown {
    /// Where the file is, or would be, on this machine.
    pub path: PathBuf,
    pub text: Text,
    pub origin: Origin,
}

#[derive(Debug)]
pub enum Origin {
    /// Nothing in the log contradicts the file.
    Disk,
    /// Only the excerpt's lines are real; the others are empty. `differs`: the file is here, but has changed.
    Log { excerpt: Excerpt, differs: bool },
}

impl Shown {
    pub fn differs(&self) -> bool {
        matches!(self.origin, Origin::Log { differs: true, .. })
    }

    /// Whether a zero-based line is known.
    pub fn has_line(&self, line: u32) -> bool {
        match &self.origin {
            Origin::Disk => line < self.text.line_count(),
            Origin::Log { excerpt, .. } => excerpt.lines.contains_key(&NonZeroU32::MIN.saturating_add(line)),
        }
    }
}

impl Log {
    /// Where a step's root is on this machine, given that the log's own is at `root`.
    pub fn local_root(&self, step: &Step, root: &Path) -> PathBuf {
        let (Some(start), Some(moved)) = (&self.root, &step.root) else { return root.into() };
        match moved.strip_prefix(start) {
            Ok(inside) => root.components().chain(inside.components()).collect(),
            Err(_) if root == start => moved.to_path_buf(),
            // A recording that was added to from two checkouts of the project.
            Err(_) => root.into(),
        }
    }

    pub fn local_path(&self, step: &Step, path: &Path, root: &Path) -> PathBuf {
        self.local_root(step, root).join(step.relative(path))
    }

    /// The step's call as it is made again in `root`.
    pub fn local_call(&self, step: &Step, root: &Path) -> Option<Call> {
        let call = step.call()?;
        let path = self.local_path(step, &call.file_path, root);
        Some(Call { file_path: path.strip_prefix(root).unwrap_or(&path).into(), ..call.clone() })
    }

    /// The file on disk if it is what the agent had, else the log's lines of it. Fails if there is neither.
    pub fn source(&self, step: &Step, path: &Path, root: &Path) -> Result<Shown, ReadError> {
        let name = step.relative(path);
        let path = self.local_path(step, path, root);
        match (read(&path), step.excerpts.iter().find(|excerpt| excerpt.path == name)) {
            (Ok(text), excerpt) if excerpt.is_none_or(|excerpt| excerpt.matches(&text)) => {
                Ok(Shown { path, text, origin: Origin::Disk })
            }
            (disk, Some(excerpt)) => {
                let origin = Origin::Log { excerpt: excerpt.clone(), differs: disk.is_ok() };
                Ok(Shown { path, text: excerpt.to_text(), origin })
            }
            (disk, None) => disk.map(|text| Shown { path, text, origin: Origin::Disk }),
        }
    }

    /// The name that a step asked about. It reads the file where the log does not show it.
    pub fn symbol(&self, step: &Step, root: &Path) -> Option<String> {
        let call = step.call()?;
        step.symbol.clone().or_else(|| {
            let shown = self.source(step, &call.file_path, root).ok()?;
            name_at(shown.text.line(call.line.get() - 1), call.cursor())
        })
    }
}

pub(super) fn read(path: &Path) -> Result<Text, ReadError> {
    // The kernel's files claim to be regular and empty, and reading some of them blocks.
    let metadata = path.metadata()?;
    if metadata.is_file() && metadata.len() == 0 { Ok(Text::new("")) } else { text::read(path, MAX_FILE_BYTES) }
}
