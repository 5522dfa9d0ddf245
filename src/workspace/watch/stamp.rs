//! Telling that a file changed without being told.

use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::path::Path;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::changes::ChangeKind;
use crate::os::files::{changed_at, identity};

/// File times advance in steps of up to this.
const TICK: Duration = Duration::from_millis(10);

/// Differs after any write to a file, or its replacement.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp(u64);

impl Stamp {
    /// Follows links. `None` if there is no such file.
    pub fn of(path: &Path) -> Option<Self> {
        let mut metadata = fs::metadata(path).ok()?;
        // A second write within the same tick would leave the same stamp, so let the tick pass.
        if let Some(rest) = changed_at(&metadata).elapsed().ok().and_then(|age| TICK.checked_sub(age)) {
            std::thread::sleep(rest);
            metadata = fs::metadata(path).ok()?;
        }
        Some(Self::from(&metadata))
    }

    /// Never waits. `None` if the file changed so recently that another write could leave the same stamp.
    pub fn if_settled(metadata: &fs::Metadata) -> Option<Self> {
        changed_at(metadata).elapsed().is_ok_and(|age| age > TICK).then(|| Self::from(metadata))
    }

    fn from(metadata: &fs::Metadata) -> Self {
        Self(hash((identity(metadata), metadata.len(), changed_at(metadata))))
    }

    pub fn change(before: Option<Self>, after: Option<Self>) -> Option<ChangeKind> {
        match (before, after) {
            (None, Some(_)) => Some(ChangeKind::Created),
            (Some(_), None) => Some(ChangeKind::Deleted),
            _ => (before != after).then_some(ChangeKind::Modified),
        }
    }
}

/// Errs towards yes.
pub fn changed_since(path: &Path, time: SystemTime) -> bool {
    fs::metadata(path).is_ok_and(|metadata| changed_at(&metadata) + TICK >= time)
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}
