//! What changed, and how changes add up.

use std::collections::BTreeMap;
use std::path::PathBuf;

/// Past this many files, starting afresh is cheaper than following each one.
const MAX_FILES: usize = 10_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ChangeKind {
    Created,
    Modified,
    Deleted,
}

impl ChangeKind {
    /// The one change that has the effect of this one and then `next`.
    pub fn then(self, next: Self) -> Self {
        match (self, next) {
            // Someone may have seen the file while it existed, so its end is never dropped.
            (_, Self::Deleted) => Self::Deleted,
            (Self::Created, _) | (Self::Deleted, _) => Self::Created,
            (Self::Modified, _) => Self::Modified,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Change {
    /// Absolute.
    pub path: PathBuf,
    pub kind: ChangeKind,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Changes {
    /// Never empty, each file once. It may hold ignored files that lie beside the project's own.
    Files(Vec<Change>),
    /// Too much changed to say what.
    Unknown,
}

/// Changes that nobody has collected yet.
#[derive(Debug, Default)]
pub struct Batch {
    files: BTreeMap<PathBuf, ChangeKind>,
    unknown: bool,
}

impl Batch {
    pub fn add(&mut self, path: PathBuf, kind: ChangeKind) {
        if !self.unknown {
            self.files.entry(path).and_modify(|earlier| *earlier = earlier.then(kind)).or_insert(kind);
        }
        if self.files.len() > MAX_FILES {
            self.lose_track();
        }
    }

    pub fn lose_track(&mut self) {
        *self = Self { files: BTreeMap::new(), unknown: true };
    }

    pub fn append(&mut self, later: &Self) {
        if later.unknown {
            self.lose_track();
        }
        later.files.iter().for_each(|(path, kind)| self.add(path.clone(), *kind));
    }

    pub fn is_empty(&self) -> bool {
        !self.unknown && self.files.is_empty()
    }

    pub fn take(&mut self) -> Option<Changes> {
        let Self { files, unknown } = std::mem::take(self);
        if unknown {
            return Some(Changes::Unknown);
        }
        (!files.is_empty())
            .then(|| Changes::Files(files.into_iter().map(|(path, kind)| Change { path, kind }).collect()))
    }
}
