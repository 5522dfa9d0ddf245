//! The format of a saved trail. `docs/trails.md` describes it.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use symwalk::tool::Cursor;

use crate::explorer::place::Target;
use crate::explorer::store::{Anchor, SeenMark};

pub const VERSION: u32 = 1;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct SavedTrail {
    /// A stop comes after its parent.
    pub stops: Vec<SavedStop>,
    pub current: usize,
    pub lists: Vec<SavedList>,
    /// The name of the saved trail that this one was restored from.
    pub continues: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SavedStop {
    #[serde(flatten)]
    pub place: SavedPlace,
    pub name: String,
    pub note: Option<String>,
    pub parent: Option<usize>,
    /// Nothing at its parent led to it.
    pub unrelated: bool,
    /// An index into the lists: the one that was being worked through there.
    pub list: Option<usize>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SavedPlace {
    /// Relative to the root when inside it.
    pub path: PathBuf,
    #[serde(flatten)]
    pub cursor: Cursor,
    pub anchor: Option<Anchor>,
}

/// A question about a name, and the hits of its answer that have been seen.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SavedList {
    #[serde(flatten)]
    pub place: SavedPlace,
    pub name: Option<String>,
    /// The action that asks it, as `keys.yml` names it.
    pub kind: String,
    pub seen: Vec<SeenMark>,
}

impl SavedPlace {
    pub fn new(target: &Target, anchor: Option<&Anchor>, root: &Path) -> Self {
        let path = target.path.strip_prefix(root).unwrap_or(&target.path).to_string_lossy().as_ref().into();
        Self { path, cursor: target.at.into(), anchor: anchor.cloned() }
    }

    pub fn target(&self, root: &Path) -> Target {
        Target { path: root.join(&self.path).into(), at: self.cursor.into() }
    }
}

impl SavedTrail {
    /// Whether it is more than a look at one file.
    pub fn is_worth_continuing(&self) -> bool {
        self.stops.len() > 1
            || self.lists.iter().any(|list| list.seen.len() > 1)
            || self.stops.iter().any(|stop| stop.note.is_some())
    }

    /// Whether each index in it leads somewhere.
    pub fn is_sound(&self) -> bool {
        let is_sound = |(index, stop): (usize, &SavedStop)| {
            stop.parent.map_or(index == 0, |parent| parent < index)
                && stop.list.is_none_or(|list| list < self.lists.len())
        };
        self.current < self.stops.len() && self.stops.iter().enumerate().all(is_sound)
    }
}
