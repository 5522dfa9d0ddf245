//! Finding a log's files on this machine, and choosing which text to show for them.

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use super::context::MAX_HITS;
use super::{Log, LogExcerpt, Step};
use crate::text::{self, ReadError, Text};
use crate::tool::Call;

/// Larger files are shown from the log's own lines.
const MAX_FILE_BYTES: u64 = 64_000_000;

#[derive(Debug)]
pub struct Shown {
    /// Where the file is, or would be, on this machine.
    pub path: PathBuf,
    pub text: Text,
    pub provenance: Provenance,
}

#[derive(Debug)]
pub enum Provenance {
    /// Nothing in the log contradicts the file.
    Disk,
    /// Today's file, which is not what the agent had. The log holds too little of that to show instead.
    Changed,
    /// Only the excerpt's lines are real; the others are empty. `differs`: the file is here, but has changed.
    Log { excerpt: LogExcerpt, differs: bool },
}

impl Shown {
    pub fn differs(&self) -> bool {
        matches!(self.provenance, Provenance::Changed | Provenance::Log { differs: true, .. })
    }

    /// Whether a zero-based line is known.
    pub fn has_line(&self, line: u32) -> bool {
        match &self.provenance {
            Provenance::Disk | Provenance::Changed => line < self.text.line_count(),
            Provenance::Log { excerpt, .. } => excerpt.lines.contains_key(&NonZeroU32::MIN.saturating_add(line)),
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
        let covers_step = |excerpt: &LogExcerpt| {
            let places = step.place().into_iter().chain(step.hits().iter().take(MAX_HITS).cloned());
            places
                .filter(|hit| step.relative(hit.path.as_ref()) == name)
                .all(|hit| excerpt.lines.contains_key(&hit.cursor.line))
        };
        let disk = read(&path);
        let (text, provenance) = match (disk, excerpt_of(step, &name)) {
            (Ok(text), own) if own.or_else(|| self.nearest_excerpt(step, &name)).is_none_or(|it| it.matches(&text)) => {
                (text, Provenance::Disk)
            }
            (disk, Some(excerpt)) if disk.is_err() || covers_step(excerpt) => {
                (excerpt.to_text(), Provenance::Log { excerpt: excerpt.clone(), differs: disk.is_ok() })
            }
            (disk, _) => (disk?, Provenance::Changed),
        };
        Ok(Shown { path, text, provenance })
    }

    /// What the log last showed of a file before a step, or else first showed after it.
    fn nearest_excerpt(&self, step: &Step, name: &Path) -> Option<&LogExcerpt> {
        let at = self.steps.iter().position(|other| std::ptr::eq(&**other, step))?;
        let others = self.steps[..at].iter().rev().chain(&self.steps[at..]);
        others.filter(|other| other.root == step.root).find_map(|other| excerpt_of(other, name))
    }

    /// The name that a step asked about. It reads the file where the log does not show it.
    pub fn symbol(&self, step: &Step, root: &Path) -> Option<String> {
        step.symbol.clone().or_else(|| {
            let call = step.call()?;
            let shown = self
                .source(step, &call.file_path, root)
                .ok()
                .filter(|shown| !matches!(shown.provenance, Provenance::Changed))?;
            shown.text.name_under(call.cursor().into()).map(str::to_owned)
        })
    }
}

fn excerpt_of<'a>(step: &'a Step, name: &Path) -> Option<&'a LogExcerpt> {
    step.excerpts.iter().find(|excerpt| excerpt.path == name)
}

pub(super) fn read(path: &Path) -> Result<Text, ReadError> {
    text::read(path, MAX_FILE_BYTES)
}
