//! What changed, and how changes add up.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// Past this many files, starting afresh is cheaper than following each one.
const MAX_FILES: usize = 10_000;
/// Many editors save by removing a file and writing it again within this time.
const ONE_SAVE: Duration = Duration::from_millis(50);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ChangeKind {
    Created,
    Modified,
    Deleted,
    /// Deleted, and created again after long enough for others to have missed it.
    Restored,
}

impl ChangeKind {
    /// The one change that has the effect of this one and then, `gap` later, `next`.
    fn then(self, gap: Duration, next: Self) -> Self {
        match (self, next) {
            // Someone may have seen the file while it existed, so its end is never dropped.
            (_, Self::Deleted | Self::Restored) => next,
            (Self::Deleted, _) if gap > ONE_SAVE => Self::Restored,
            (Self::Deleted, _) => Self::Created,
            _ => self,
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
    /// Each with the time of its last change.
    files: BTreeMap<PathBuf, (ChangeKind, Instant)>,
    unknown: bool,
}

impl Batch {
    pub fn add(&mut self, path: PathBuf, kind: ChangeKind) {
        if !self.unknown {
            let now = Instant::now();
            let follow =
                |(earlier, at): &mut (ChangeKind, Instant)| (*earlier, *at) = (earlier.then(now - *at, kind), now);
            self.files.entry(path).and_modify(follow).or_insert((kind, now));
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
        later.files.iter().for_each(|(path, (kind, _))| self.add(path.clone(), *kind));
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
            .then(|| Changes::Files(files.into_iter().map(|(path, (kind, _))| Change { path, kind }).collect()))
    }
}
