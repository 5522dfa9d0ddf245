//! What a running server has yet to learn about the disk. Most servers do not look for themselves.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Instant, SystemTime};

use tokio::task::spawn_blocking;

use super::includers;

use super::provider::Context;
use super::quirks::Quirks;
use crate::language::Language;
use crate::text;
use crate::workspace::{Change, ChangeKind, Changes, Source, Subscription, Watcher};

/// With more changed sources than this, a new process is quicker than showing each to the old one.
const MAX_SHOWN: usize = 64;

/// What it takes to bring a server up to date.
pub enum Remedy {
    None,
    /// Tell it of these changes, then show it each of [`Freshness::next_stale`].
    Tell(Vec<Change>),
    Restart,
}

pub struct Freshness {
    context: Arc<Context>,
    watcher: Arc<Watcher>,
    subscription: Subscription,
    started: SystemTime,
    /// Files that are followed even if they are ignored: manifests, and those that queries and answers named.
    followed: HashSet<PathBuf>,
    /// Sources that it must be shown. A cancelled query leaves them for the next.
    stale: BTreeSet<PathBuf>,
    /// Sources that it was told are deleted, where that matters.
    deleted: HashSet<PathBuf>,
    /// When each includer of a changed header was last found stale.
    includers: HashMap<PathBuf, Instant>,
    /// The words whose includers were looked for since the last change.
    searched: HashSet<String>,
}

impl Freshness {
    /// `followed` are files that the caller includes itself, the one asked from first.
    pub fn new(context: Arc<Context>, watcher: Arc<Watcher>, followed: &[PathBuf]) -> Self {
        let asked = followed.first();
        let (subscription, started, followed) =
            (watcher.subscribe(), SystemTime::now(), followed.iter().cloned().collect());
        // The first query read its file before anything watched it.
        let stale = BTreeSet::from_iter(asked.cloned());
        let (deleted, includers, searched) = Default::default();
        Self { context, watcher, subscription, started, followed, stale, deleted, includers, searched }
    }

    /// Follows files that the server may have read at any time in its life. Returns whether any is new.
    pub fn follow(&mut self, files: impl IntoIterator<Item = PathBuf>) -> bool {
        let mut new: Vec<_> = files.into_iter().filter(|file| !self.followed.contains(file)).collect();
        new.retain(|file| self.followed.insert(file.clone()));
        let any = !new.is_empty();
        self.watcher.include_since(new, self.started);
        any
    }

    /// Takes in what the watcher has reported so far.
    pub fn review(&mut self, quirks: Quirks) -> Remedy {
        let changes = match self.subscription.take() {
            None => return Remedy::None,
            Some(Changes::Unknown) => return Remedy::Restart,
            Some(Changes::Files(changes)) => changes,
        };
        let families: Vec<_> =
            self.context.languages.keys().filter_map(Language::with).map(|(language, _)| language).collect();
        let (mut restart, mut sources) = (false, 0);
        for Change { path, kind } in &changes {
            restart |= families.iter().any(|family| family.projects.is_shaped_by(path));
            if let Some(name) = path.file_name()
                && families.iter().any(|family| family.is_header(path))
            {
                self.context.changed_headers.lock().insert(name.into(), Instant::now());
                self.searched.clear();
            }
            if self.context.language(path).is_some() {
                match kind {
                    ChangeKind::Created => restart |= quirks.misses_new_files || self.deleted.contains(path),
                    ChangeKind::Deleted => self.deleted.extend(quirks.misses_restored_files.then(|| path.clone())),
                    ChangeKind::Restored => restart |= quirks.misses_new_files || quirks.misses_restored_files,
                    ChangeKind::Modified => {}
                }
                sources += 1;
                self.stale.insert(path.clone());
            }
        }
        if restart || sources > MAX_SHOWN { Remedy::Restart } else { Remedy::Tell(changes) }
    }

    /// Before a search for `word`, marks the sources where a changed header may have changed what it means. Showing
    /// every includer would take as long as a build.
    pub async fn suspect_includers(&mut self, word: &str) {
        let changed = self.context.changed_headers.lock().clone();
        if changed.is_empty() || self.searched.contains(word) {
            return;
        }
        let (context, sought) = (self.context.clone(), word.to_owned());
        let found = spawn_blocking(move || {
            let is_source = |file: &Path| context.language(file).is_some();
            includers::holding(&sought, &changed, &context.root, is_source, context.settings.max_document_bytes)
        });
        for (file, changed) in found.await.unwrap_or_default() {
            if self.includers.insert(file.clone(), changed) != Some(changed) {
                self.stale.insert(file);
            }
        }
        self.searched.insert(word.into());
    }

    /// A source to show other than `asked`, which the query itself will show.
    pub fn next_stale(&self, asked: &Path) -> Option<PathBuf> {
        self.stale.iter().find(|file| *file != asked).cloned()
    }

    /// The file may have changed again since the query read it. Then the server has still to see it.
    pub fn asked_from(&mut self, source: &Source) {
        let is_current =
            || text::read(&source.path, self.context.settings.max_document_bytes).is_ok_and(|text| text == source.text);
        if self.stale.contains(&source.path) && is_current() {
            self.shown(&source.path);
        }
    }

    pub fn shown(&mut self, file: &Path) {
        self.stale.remove(file);
    }
}
