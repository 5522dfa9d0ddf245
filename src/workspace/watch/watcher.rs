//! The watcher of one root, and its subscribers.

use std::collections::BTreeSet;
use std::io::{Read, Write};
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};
use std::time::{Duration, SystemTime};

use parking_lot::Mutex;
use tokio::sync::Notify;

use super::changes::{Batch, Changes};
use super::included::{Baseline, Included};
use super::stamp::Stamp;
use super::tree::FolderTree;
use crate::os::files::{SocketPair, wait_for_either};
use crate::os::folders::{self, FolderReport, Queue, Watches};

/// Lets a save of several steps arrive as one change.
const GATHER: Duration = Duration::from_millis(15);
/// Enough reads to empty a full queue. The bound keeps an endless writer from holding up a query.
pub const MAX_READS: usize = 2048;
/// Each running server follows ignored folders for itself, with this share of the watches that are left.
const IGNORED_SHARES: usize = 4;

static WATCHERS: Mutex<Vec<(PathBuf, Weak<Watcher>)>> = Mutex::new(Vec::new());

/// Follows one root until the last handle and subscription are gone.
pub struct Watcher {
    pub(super) state: Mutex<State>,
    /// Kept apart from `state`, so that adding a file never waits for a scan.
    newly_included: Mutex<Vec<(PathBuf, Baseline)>>,
    inboxes: Mutex<Vec<Weak<Inbox>>>,
    /// A byte wakes the thread, and closing it ends the thread.
    bell: Option<SocketPair>,
}

pub(super) struct State {
    pub watches: Watches,
    tree: FolderTree,
    included: Included,
}

#[derive(Default)]
struct Inbox {
    batch: Mutex<Batch>,
    filled: Notify,
}

/// Collects changes from the moment it is made, or from the end of the watcher's first scan if that is later.
pub struct Subscription {
    inbox: Arc<Inbox>,
    _watcher: Arc<Watcher>,
}

impl Watcher {
    /// The one watcher of a root. It returns at once and scans on its own thread.
    pub fn for_root(canonical_root: &Path) -> Arc<Self> {
        Self::with_allowance(canonical_root, folders::allowance())
    }

    /// Like [`Watcher::for_root`], but a new watcher asks the system to watch at most `folders`.
    pub fn with_allowance(canonical_root: &Path, folders: usize) -> Arc<Self> {
        let mut watchers = WATCHERS.lock();
        watchers.retain(|(_, watcher)| watcher.strong_count() > 0);
        if let Some(watcher) = watchers.iter().filter(|(root, _)| root == canonical_root).find_map(|(_, w)| w.upgrade())
        {
            return watcher;
        }
        let queue = Queue::open();
        let (bell, ear) = SocketPair::pair().ok().filter(|(bell, _)| bell.set_nonblocking(true).is_ok()).unzip();
        let (watches, tree) = (Watches::new(queue.clone()), FolderTree::new(canonical_root, folders));
        let state = Mutex::new(State { watches, tree, included: Included::default() });
        let watcher = Arc::new(Self { state, newly_included: Mutex::default(), inboxes: Mutex::default(), bell });
        let weak = Arc::downgrade(&watcher);
        watchers.push((canonical_root.to_owned(), weak.clone()));
        if let Some(ear) = ear {
            // Without the thread nobody is woken, but `catch_up` still finds everything.
            std::thread::Builder::new().name("watcher".into()).spawn(move || listen(&weak, &queue, &ear)).ok();
        }
        watcher
    }

    /// Also reports this absolute path, though it is ignored, outside the root or not there yet.
    pub fn include(&self, file: &Path) {
        let baseline = Baseline::Stamp(Stamp::of(file));
        self.newly_included.lock().push((file.to_owned(), baseline));
        if let Some(mut bell) = self.bell.as_ref() {
            bell.write_all(&[0]).ok();
        }
    }

    /// Includes files that someone read at `time`: the next [`Watcher::catch_up`] reports those written since.
    pub fn include_since(&self, files: impl IntoIterator<Item = PathBuf>, time: SystemTime) {
        self.newly_included.lock().extend(files.into_iter().map(|file| (file, Baseline::Time(time))));
    }

    pub fn subscribe(self: &Arc<Self>) -> Subscription {
        let inbox = Arc::default();
        let mut inboxes = self.inboxes.lock();
        inboxes.retain(|inbox| inbox.strong_count() > 0);
        inboxes.push(Arc::downgrade(&inbox));
        Subscription { inbox, _watcher: self.clone() }
    }

    /// Blocks until every change made before this call has reached every subscription.
    pub fn catch_up(&self) {
        self.update(true);
    }

    /// Catches up if the system does not watch every folder, as then nobody is woken. Gives whether that is so.
    pub fn catch_up_if_unwatched(&self) -> bool {
        let has_unwatched = !self.state.lock().tree.is_all_watched();
        if has_unwatched {
            self.catch_up();
        }
        has_unwatched
    }

    /// The files that are not ignored and whose names are `wanted`, as of the last [`Watcher::catch_up`].
    pub fn files(&self, wanted: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
        self.state.lock().tree.files(wanted)
    }

    /// The outermost ignored folders and the generation of that list, unless it is still the `known` one.
    pub(super) fn ignored_folders(&self, known: Option<u64>) -> Option<(u64, BTreeSet<PathBuf>)> {
        let tree = &self.state.lock().tree;
        (known != Some(tree.generation)).then(|| (tree.generation, tree.skipped()))
    }

    /// How many watches one follower of ignored folders may take.
    pub(super) fn spare_watches(&self) -> usize {
        let state = self.state.lock();
        state.tree.allowance.saturating_sub(state.watches.count()) / IGNORED_SHARES
    }

    /// `thorough` also compares what no watch covers.
    fn update(&self, thorough: bool) {
        let mut state = self.state.lock();
        let State { watches, tree, included } = &mut *state;
        let mut batch = Batch::default();
        let mut near_included = false;
        for _ in 0..MAX_READS {
            let Some(reports) = watches.read() else { break };
            for report in reports {
                near_included |= match &report {
                    FolderReport::Written(path) | FolderReport::Removed(path) | FolderReport::Folder(path) => {
                        included.lies_under(path)
                    }
                    FolderReport::Overflow => true,
                };
                tree.apply(report, watches, &mut batch);
            }
        }
        if thorough {
            tree.compare_unwatched(&mut batch);
        }
        tree.follow_folders(watches, &mut batch);
        included.follow_tree(tree, watches);
        if near_included {
            included.watch_again(watches);
        }
        if thorough || near_included {
            included.compare(&mut batch);
        }
        let links = std::mem::take(&mut tree.links).into_iter().filter(|link| !link.is_dir());
        let links =
            links.map(|link| (Baseline::Stamp(Stamp::of(&link)), link)).map(|(baseline, link)| (link, baseline));
        let newly_included = std::mem::take(&mut *self.newly_included.lock());
        for (file, baseline) in newly_included.into_iter().chain(links) {
            included.add(file, baseline, tree, watches, &mut batch);
        }
        if !batch.is_empty() {
            for inbox in self.inboxes.lock().iter().filter_map(Weak::upgrade) {
                inbox.batch.lock().append(&batch);
                inbox.filled.notify_one();
            }
        }
    }
}

fn listen(watcher: &Weak<Watcher>, queue: &Queue, mut ear: &SocketPair) {
    while watcher.upgrade().map(|watcher| watcher.update(false)).is_some() {
        if !wait_for_either(ear.as_fd(), queue.descriptor()) {
            std::thread::sleep(GATHER);
        } else if matches!(ear.read(&mut [0; 256]), Ok(0)) {
            break;
        }
    }
}

impl Subscription {
    /// Waits for changes. Dropping the future loses none.
    pub async fn next(&mut self) -> Changes {
        loop {
            match self.take() {
                Some(changes) => return changes,
                None => self.inbox.filled.notified().await,
            }
        }
    }

    /// What has arrived so far. After [`Watcher::catch_up`], that is everything.
    pub fn take(&mut self) -> Option<Changes> {
        self.inbox.batch.lock().take()
    }
}
