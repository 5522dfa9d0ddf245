//! What a running server has yet to learn about the disk. Most servers do not look for themselves.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use super::project::Family;
use super::provider::Context;
use crate::seam::Extension;
use crate::workspace::{Change, Changes, Subscription, Watcher};

/// With more changed sources than this, a new process is quicker than showing each to the old one.
const MAX_TOUCHES: usize = 64;

/// What it takes to bring a server up to date.
pub enum Remedy {
    None,
    /// Tell it of these changes, then show it each of [`Freshness::next_stale`].
    Tell(Vec<Change>),
    Restart,
}

pub struct Freshness {
    watcher: Arc<Watcher>,
    subscription: Subscription,
    started: SystemTime,
    /// Files that are followed even if they are ignored: manifests, and those that queries and answers named.
    followed: HashSet<PathBuf>,
    /// Changed sources that it has not been shown, with their languages. A cancelled query leaves them for the next.
    stale: BTreeMap<PathBuf, Arc<str>>,
}

impl Freshness {
    /// `followed` are files that the caller includes itself.
    pub fn new(watcher: Arc<Watcher>, followed: &[PathBuf]) -> Self {
        let (subscription, started) = (watcher.subscribe(), SystemTime::now());
        Self { watcher, subscription, started, followed: followed.iter().cloned().collect(), stale: BTreeMap::new() }
    }

    /// Follows files that the server may have read at any time in its life. Returns whether any is new.
    pub fn follow(&mut self, files: impl IntoIterator<Item = PathBuf>) -> bool {
        let new: Vec<_> = files.into_iter().filter(|file| self.followed.insert(file.clone())).collect();
        let any = !new.is_empty();
        self.watcher.include_since(new, self.started);
        any
    }

    /// Takes in what the watcher has reported so far.
    pub fn review(&mut self, context: &Context) -> Remedy {
        let changes = match self.subscription.take() {
            None => return Remedy::None,
            Some(Changes::Unknown) => return Remedy::Restart,
            Some(Changes::Files(changes)) => changes,
        };
        let families: Vec<_> = context.languages.keys().filter_map(Family::of).collect();
        for Change { path, .. } in &changes {
            if families.iter().any(|family| family.is_shaped_by(path)) {
                return Remedy::Restart;
            }
            if let Some(language) = Extension::of(path).and_then(|extension| context.languages.get(&extension)) {
                self.stale.insert(path.clone(), language.clone());
            }
        }
        if self.stale.len() > MAX_TOUCHES { Remedy::Restart } else { Remedy::Tell(changes) }
    }

    /// A changed source other than `asked`, which the query itself will show.
    pub fn next_stale(&self, asked: &Path) -> Option<(PathBuf, Arc<str>)> {
        self.stale.iter().find(|(file, _)| *file != asked).map(|(file, language)| (file.clone(), language.clone()))
    }

    pub fn shown(&mut self, file: &Path) {
        self.stale.remove(file);
    }
}
