//! What a running server has yet to learn about the disk. Most servers do not look for themselves.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use tokio::task::spawn_blocking;

use super::context::Context;
use super::disk::{Disk, Findings};
use super::quirks::Quirks;
use crate::project::Includes;
use crate::text;
use crate::workspace::{Change, ChangeKind, Changes, Source, Subscription, Watcher};

/// With more changed sources than this, a new process is quicker than showing each to the old one.
const MAX_SHOWN: usize = 64;
/// The same for ignored sources, most of which the server never reads.
const MAX_IGNORED_SHOWN: usize = 16;
/// The same for the includers of a changed header, each of which must be parsed whole.
const MAX_REOPENED: usize = 32;
/// Ignored files cause at most this many restarts within `CHURN_PERIOD`. A build may rewrite them without end.
const MAX_CHURN_RESTARTS: usize = 2;
const CHURN_PERIOD: Duration = Duration::from_secs(60);

/// What it takes to bring a server up to date.
pub enum Remedy {
    None,
    /// Tell it of these changes, then show it each of [`Freshness::next_stale`].
    Tell(Vec<Change>),
    Restart,
}

/// The recent restarts that ignored files caused in one project.
#[derive(Default)]
pub struct Churn(Vec<Instant>);

impl Churn {
    fn allows_restart(&mut self) -> bool {
        self.0.retain(|restart| restart.elapsed() < CHURN_PERIOD);
        let allowed = self.0.len() < MAX_CHURN_RESTARTS;
        self.0.extend(allowed.then(Instant::now));
        allowed
    }
}

pub struct Freshness {
    context: Arc<Context>,
    watcher: Arc<Watcher>,
    pub disk: Arc<Disk>,
    subscription: Subscription,
    started: SystemTime,
    /// Files that are followed wherever they lie: manifests, and those that queries and answers named.
    followed: HashSet<PathBuf>,
    /// Sources that it must be shown. A cancelled query leaves them for the next.
    stale: BTreeSet<PathBuf>,
    /// Sources that it was told are deleted, where that matters.
    deleted: HashSet<PathBuf>,
    /// Ignored sources have changed in a way that takes a new process.
    owes_restart: bool,
    /// For each includer that was found stale, the header change that made it so.
    includers: HashMap<PathBuf, Instant>,
    /// The words whose includers were looked for since the last change.
    searched: HashSet<String>,
}

impl Freshness {
    /// `followed` are files that the caller includes itself, the one asked from first.
    pub fn new(context: Arc<Context>, watcher: Arc<Watcher>, followed: &[PathBuf]) -> Self {
        Self {
            disk: Arc::new(Disk::new(context.clone(), watcher.clone())),
            subscription: watcher.subscribe(),
            context,
            watcher,
            started: SystemTime::now(),
            followed: followed.iter().cloned().collect(),
            // The first query read its file before anything watched it.
            stale: followed.first().cloned().into_iter().collect(),
            deleted: HashSet::new(),
            owes_restart: false,
            includers: HashMap::new(),
            searched: HashSet::new(),
        }
    }

    /// Follows files that the server may have read at any time in its life. Returns whether any is new.
    pub fn follow(&mut self, files: impl IntoIterator<Item = PathBuf>) -> bool {
        let mut new: Vec<_> = files.into_iter().filter(|file| !self.followed.contains(file)).collect();
        new.retain(|file| self.followed.insert(file.clone()));
        let any = !new.is_empty();
        self.watcher.include_since(new, self.started);
        any
    }

    /// Takes in what [`Disk::look`] has found so far.
    pub fn review(&mut self, quirks: Quirks, churn: &mut Churn) -> Remedy {
        let Findings { needs_restart, ignored } = self.disk.take_findings();
        let mut changes = match self.subscription.take() {
            None => Vec::new(),
            Some(Changes::Unknown) => return Remedy::Restart,
            Some(Changes::Files(changes)) => changes,
        };
        let shapes = |file: &Path| self.context.families.iter().any(|family| family.projects.is_shaped_by(file));
        let reshaped = changes.iter().any(|change| shapes(&change.path));
        let can_be_shown = self.mark_stale(&changes, quirks, MAX_SHOWN);
        for batch in ignored {
            let Changes::Files(mut batch) = batch else {
                self.owes_restart = true;
                continue;
            };
            batch.retain(|change| !self.followed.contains(&change.path));
            self.owes_restart |= !self.mark_stale(&batch, quirks, MAX_IGNORED_SHOWN);
            changes.append(&mut batch);
        }
        if needs_restart || reshaped || !can_be_shown || (self.owes_restart && churn.allows_restart()) {
            Remedy::Restart
        } else if changes.is_empty() {
            Remedy::None
        } else {
            Remedy::Tell(changes)
        }
    }

    /// Returns whether showing the changed sources, at most `limit` of them, will bring the server up to date.
    fn mark_stale(&mut self, changes: &[Change], quirks: Quirks, limit: usize) -> bool {
        let (mut missed, mut sources) = (false, Vec::new());
        for Change { path, kind } in changes {
            if let Some(name) = path.file_name().filter(|_| self.context.is_header(path)) {
                self.context.changed_headers.lock().insert(name.into(), Instant::now());
                self.searched.clear();
            }
            if self.context.language(path).is_some() {
                match kind {
                    ChangeKind::Created => missed |= quirks.misses_new_files || self.deleted.contains(path),
                    ChangeKind::Deleted => self.deleted.extend(quirks.misses_restored_files.then(|| path.clone())),
                    ChangeKind::Restored => missed |= quirks.misses_new_files || quirks.misses_restored_files,
                    ChangeKind::Modified => {}
                }
                sources.push(path.clone());
            }
        }
        let can_be_shown = !missed && sources.len() <= limit;
        if can_be_shown {
            self.stale.extend(sources);
        }
        can_be_shown
    }

    /// Before a search for `word`, marks the sources where a changed header may have changed what it means. A C server
    /// reads none of them again by itself.
    pub async fn suspect_includers(&mut self, word: &str) -> Remedy {
        let changed = self.context.changed_headers.lock().clone();
        if changed.is_empty() || self.searched.contains(word) {
            return Remedy::None;
        }
        let (context, disk, sought) = (self.context.clone(), self.disk.clone(), word.to_owned());
        let found = spawn_blocking(move || {
            let includes = Includes::read(disk.files(), Some(&sought), context.settings.max_document_bytes);
            let includers = includes.includers(changed.iter().map(|(name, time)| (name.as_os_str(), *time)));
            let shown = includers.into_iter().filter(|(file, _)| context.language(file).is_some());
            shown.map(|(file, time)| (file.to_owned(), time)).collect::<HashMap<_, _>>()
        });
        let mut found = found.await.unwrap_or_default();
        found.retain(|file, changed| self.includers.get(file) != Some(changed));
        if found.len() > MAX_REOPENED {
            self.context.changed_headers.lock().clear();
            return Remedy::Restart;
        }
        self.stale.extend(found.keys().cloned());
        self.includers.extend(found);
        self.searched.insert(word.into());
        Remedy::None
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
