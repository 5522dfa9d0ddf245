//! The sources in ignored folders. A project may import generated code that git never sees.
//!
//! They have a queue of their own, which is read only before a query. A busy build folder therefore wakes nobody, and
//! cannot overflow the queue of the project's own files.

use std::collections::{BTreeMap, BTreeSet, HashSet, VecDeque};
use std::ffi::OsString;
use std::fs;
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use super::changes::{Batch, ChangeKind, Changes};
use super::stamp::changed_since;
use super::watcher::{MAX_READS, Watcher};
use crate::os::folders::{FolderReport, Queue, Watches};
use crate::workspace::walk::is_foreign;

/// A folder is taken for data, and left, once this many entries in a row at or under it were no source.
const MAX_BARREN: usize = 4000;
/// An ignored folder is left once this many of its subfolders were.
const MAX_DATA_FOLDERS: usize = 8;
const MAX_FOLDERS: usize = 4096;

struct Folder {
    watched: bool,
    sources: HashSet<OsString>,
}

type Folders = BTreeMap<PathBuf, Folder>;

pub struct IgnoredSources {
    watcher: Arc<Watcher>,
    /// Is given a file's name or path, and must not read the file.
    is_source: Box<dyn Fn(&Path) -> bool + Send>,
    /// Opened for the first folder.
    watches: Option<Watches>,
    /// The outermost ignored folders, as of the watcher's `generation`.
    tops: BTreeSet<PathBuf>,
    generation: Option<u64>,
    folders: Folders,
    /// When changes were last taken.
    checked: Option<SystemTime>,
}

impl IgnoredSources {
    /// Follows nothing before the first [`IgnoredSources::take`].
    pub fn new(watcher: Arc<Watcher>, is_source: impl Fn(&Path) -> bool + Send + 'static) -> Self {
        let (watches, tops, generation, folders, checked) = Default::default();
        Self { watcher, is_source: Box::new(is_source), watches, tops, generation, folders, checked }
    }

    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.folders.iter().flat_map(|(path, folder)| folder.sources.iter().map(|name| path.join(name)))
    }

    /// What changed since the last call. It blocks, and should follow [`Watcher::catch_up`].
    pub fn take(&mut self) -> Option<Changes> {
        let (mut batch, since) = (Batch::default(), self.checked.replace(SystemTime::now()));
        let mut dirty = self.read_reports(&mut batch);
        if let Some((generation, tops)) = self.watcher.ignored_folders(self.generation) {
            dirty.extend(tops.symmetric_difference(&self.tops).cloned());
            (self.generation, self.tops) = (Some(generation), tops);
        }
        dirty.extend(self.folders.iter().filter(|(_, folder)| !folder.watched).map(|(path, _)| path.clone()));
        for top in dirty.iter().filter(|path| !path.ancestors().skip(1).any(|outer| dirty.contains(outer))) {
            let before = self.forget(top);
            if top.ancestors().any(|outer| self.tops.contains(outer)) {
                self.scan(top);
            }
            if let Some(since) = since {
                self.compare(top, before, since, &mut batch);
            }
        }
        batch.take()
    }

    /// Returns the folders that must be scanned again.
    fn read_reports(&mut self, batch: &mut Batch) -> BTreeSet<PathBuf> {
        let mut dirty = BTreeSet::new();
        let Some(watches) = &mut self.watches else { return dirty };
        for report in std::iter::from_fn(|| watches.read()).take(MAX_READS).flatten() {
            let (path, exists) = match report {
                FolderReport::Written(path) => (path, true),
                FolderReport::Removed(path) => (path, false),
                FolderReport::Folder(path) => {
                    dirty.insert(path);
                    continue;
                }
                FolderReport::Overflow => {
                    dirty.extend(self.tops.iter().cloned());
                    break;
                }
            };
            let folder = path.parent().filter(|_| (self.is_source)(&path)).and_then(|it| self.folders.get_mut(it));
            let Some((folder, name)) = folder.zip(path.file_name()) else { continue };
            let kind = if !exists {
                folder.sources.remove(name);
                ChangeKind::Deleted
            } else if folder.sources.insert(name.into()) {
                ChangeKind::Created
            } else {
                ChangeKind::Modified
            };
            batch.add(path, kind);
        }
        dirty
    }

    fn within<'a>(&'a self, top: &'a Path) -> impl Iterator<Item = (&'a PathBuf, &'a Folder)> {
        let onward = self.folders.range::<Path, _>((Bound::Included(top), Bound::Unbounded));
        onward.take_while(move |(path, _)| path.starts_with(top))
    }

    fn sources_under(&self, top: &Path) -> HashSet<PathBuf> {
        self.within(top).flat_map(|(path, folder)| folder.sources.iter().map(|name| path.join(name))).collect()
    }

    /// Returns the sources that were known there.
    fn forget(&mut self, top: &Path) -> HashSet<PathBuf> {
        let known = self.sources_under(top);
        for path in Vec::from_iter(self.within(top).map(|(path, _)| path.clone())) {
            self.watches.iter_mut().for_each(|watches| watches.remove(&path));
            self.folders.remove(&path);
        }
        known
    }

    fn compare(&self, top: &Path, mut before: HashSet<PathBuf>, since: SystemTime, batch: &mut Batch) {
        for file in self.sources_under(top) {
            if !before.remove(&file) {
                batch.add(file, ChangeKind::Created);
            } else if changed_since(&file, since) || file.parent().is_some_and(|it| changed_since(it, since)) {
                // A file that arrived with its folder keeps its own time.
                batch.add(file, ChangeKind::Modified);
            }
        }
        before.into_iter().filter(|file| !file.exists()).for_each(|file| batch.add(file, ChangeKind::Deleted));
    }

    /// Each subfolder is judged alone, so that a folder of objects does not hide the generated sources beside it.
    fn scan(&mut self, top: &Path) {
        let mut data_folders = 0;
        for branch in self.adopt(top, &mut 0) {
            let (mut waiting, mut barren) = (VecDeque::from([branch]), 0);
            while let Some(folder) = waiting.pop_front().filter(|_| barren < MAX_BARREN) {
                waiting.extend(self.adopt(&folder, &mut barren));
            }
            data_folders += usize::from(barren >= MAX_BARREN);
            if data_folders == MAX_DATA_FOLDERS {
                break;
            }
        }
    }

    /// Watches and lists one folder, and returns its subfolders. `barren` counts the entries since the last source.
    fn adopt(&mut self, path: &Path, barren: &mut usize) -> Vec<PathBuf> {
        if self.folders.len() >= MAX_FOLDERS || !path.is_dir() || is_foreign(path) {
            return Vec::new();
        }
        // Watched first and listed second, so that no file falls between the two.
        let watches = self.watches.get_or_insert_with(|| Watches::new(Queue::open()));
        let watched = watches.count() < self.watcher.spare_watches() && watches.add(path);
        let (mut sources, mut subfolders) = (HashSet::new(), Vec::new());
        for entry in fs::read_dir(path).into_iter().flatten().flatten() {
            *barren += 1;
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                subfolders.push(entry.path());
            } else if (self.is_source)(entry.file_name().as_ref()) {
                sources.insert(entry.file_name());
                *barren = 0;
            }
            if *barren >= MAX_BARREN {
                subfolders.clear();
                break;
            }
        }
        self.folders.insert(path.to_owned(), Folder { watched, sources });
        subfolders.sort();
        subfolders
    }
}
