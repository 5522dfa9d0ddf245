//! The folders under a root that are not ignored, and the files in each.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ffi::{OsStr, OsString};
use std::fs;
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use ignore::WalkState;
use parking_lot::Mutex;

use super::changes::{Batch, ChangeKind};
use super::stamp::{self, Stamp};
use crate::os::folders::{FolderReport, Watches};
use crate::workspace::root::is_too_wide;
use crate::workspace::walk::walker;

/// The files that decide which folders are left out. A `.git` file may turn its folder into a worktree.
const IGNORE_FILES: [&str; 3] = [".gitignore", ".ignore", ".git"];
/// A folder that is never still gets this many walks at a time.
const MAX_WALKS: usize = 4;

#[derive(Default)]
struct Folder {
    watched: bool,
    /// Only a folder without a watch has real stamps.
    files: HashMap<Box<OsStr>, Stamp>,
    /// Ignored ones too.
    subfolders: BTreeSet<OsString>,
}

pub struct FolderTree {
    root: PathBuf,
    pub allowance: usize,
    folders: BTreeMap<PathBuf, Folder>,
    /// Where folders may have come or gone.
    dirty: BTreeSet<PathBuf>,
    scanned: bool,
    /// Links that were found since they were last collected. A watch does not see their targets change.
    pub links: Vec<PathBuf>,
    /// Changes with the set of folders.
    pub generation: u64,
}

impl FolderTree {
    pub fn new(root: &Path, allowance: usize) -> Self {
        let (folders, dirty, links) = Default::default();
        Self { root: root.to_owned(), allowance, folders, dirty, scanned: false, links, generation: 1 }
    }

    /// Whether a watch reports on the files of `folder`, or `None` if it is no part of the tree.
    pub fn watches(&self, folder: &Path) -> Option<bool> {
        self.folders.get(folder).map(|folder| folder.watched)
    }

    pub fn files(&self, wanted: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
        let all = self.folders.iter().flat_map(|(path, folder)| folder.files.keys().map(move |name| (path, &**name)));
        all.filter(|(_, name)| wanted(name.as_ref())).map(|(path, name)| path.join(name)).collect()
    }

    /// The subfolders that were left out. Under a root that is too wide, none counts.
    pub fn skipped(&self) -> BTreeSet<PathBuf> {
        let folders = self.folders.iter().filter(|(path, _)| !is_too_wide(path));
        let subfolders = folders.flat_map(|(path, folder)| folder.subfolders.iter().map(|name| path.join(name)));
        subfolders.filter(|path| !self.folders.contains_key(path)).collect()
    }

    pub fn apply(&mut self, report: FolderReport, watches: &mut Watches, batch: &mut Batch) {
        match report {
            FolderReport::Written(path) => self.file_changed(path, true, batch),
            FolderReport::Removed(path) => self.file_changed(path, false, batch),
            FolderReport::Folder(path) => {
                if path == self.root {
                    batch.lose_track();
                }
                self.within(&path).into_iter().for_each(|folder| self.forget(&folder, watches, batch));
                let parent = path.parent().and_then(|parent| self.folders.get_mut(parent));
                let Some((parent, name)) = parent.zip(path.file_name()) else { return };
                self.generation += 1;
                if path.is_dir() {
                    parent.subfolders.insert(name.into());
                    self.dirty.insert(path);
                } else {
                    parent.subfolders.remove(name);
                }
            }
            FolderReport::Overflow => {
                watches.clear();
                batch.lose_track();
                *self = Self { generation: self.generation + 1, ..Self::new(&self.root, self.allowance) };
            }
        }
    }

    fn file_changed(&mut self, path: PathBuf, exists: bool, batch: &mut Batch) {
        let Some((parent, name)) = path.parent().zip(path.file_name()) else { return };
        let Some(folder) = self.folders.get_mut(parent) else { return };
        let kind = if !exists {
            folder.files.remove(name);
            ChangeKind::Deleted
        } else if folder.files.insert(name.into(), Stamp::default()).is_some() {
            ChangeKind::Modified
        } else {
            ChangeKind::Created
        };
        if IGNORE_FILES.iter().any(|file| name == *file) {
            self.dirty.insert(parent.to_owned());
        }
        if exists && path.is_symlink() {
            self.links.push(path.clone());
        }
        batch.add(path, kind);
    }

    pub fn is_all_watched(&self) -> bool {
        self.folders.values().all(|folder| folder.watched)
    }

    /// Compares each folder that has no watch with the disk.
    pub fn compare_unwatched(&mut self, batch: &mut Batch) {
        for (path, folder) in self.folders.iter_mut().filter(|(_, folder)| !folder.watched) {
            let before = std::mem::replace(folder, list(path, false, &mut Vec::new()));
            if before.subfolders != folder.subfolders {
                self.generation += 1;
                self.dirty.insert(path.clone());
            }
            let gone = before.files.keys().filter(|name| !folder.files.contains_key(*name));
            for name in folder.files.keys().chain(gone) {
                if let Some(kind) = Stamp::change(before.files.get(name).copied(), folder.files.get(name).copied()) {
                    batch.add(path.join(&**name), kind);
                    self.dirty.extend(IGNORE_FILES.iter().any(|file| **name == **file).then(|| path.clone()));
                }
            }
        }
    }

    /// Takes in new folders and lets go of those that are now ignored. The first call finds them all.
    pub fn follow_folders(&mut self, watches: &mut Watches, batch: &mut Batch) {
        if !self.folders.contains_key(&self.root) {
            self.dirty.insert(self.root.clone());
        }
        for _ in 0..MAX_WALKS {
            if self.dirty.is_empty() {
                break;
            }
            let (dirty, began) = (std::mem::take(&mut self.dirty), SystemTime::now());
            let found = self.walk(&dirty);
            let lost: Vec<_> = dirty.iter().flat_map(|top| self.within(top)).filter(|at| !found.contains(at)).collect();
            lost.iter().for_each(|folder| self.forget(folder, watches, batch));
            for path in found {
                if !self.folders.contains_key(&path) {
                    self.adopt(path, began, watches, batch);
                }
            }
        }
        self.scanned = true;
    }

    /// The folders at or under `tops` that are not ignored. It starts at the root, whose ignore files count.
    fn walk(&self, tops: &BTreeSet<PathBuf>) -> BTreeSet<PathBuf> {
        let found = Mutex::new(BTreeSet::new());
        let depth = is_too_wide(&self.root).then_some(0);
        walker(&self.root).max_depth(depth).threads(1).build_parallel().run(|| {
            Box::new(|entry| {
                let Some(entry) = entry.ok().filter(|entry| entry.file_type().is_some_and(|kind| kind.is_dir())) else {
                    return WalkState::Continue;
                };
                let path = entry.into_path();
                if path.ancestors().any(|ancestor| tops.contains(ancestor)) {
                    found.lock().insert(path);
                } else if !tops.range(path.clone()..).next().is_some_and(|top| top.starts_with(&path)) {
                    return WalkState::Skip;
                }
                WalkState::Continue
            })
        });
        found.into_inner()
    }

    fn adopt(&mut self, path: PathBuf, walked: SystemTime, watches: &mut Watches, batch: &mut Batch) {
        // Watched first and listed second, so that no file falls between the two.
        let watched = watches.count() < self.allowance && watches.add(&path);
        let folder = list(&path, watched, &mut self.links);
        // A subfolder may have come between the walk and the watch.
        if !folder.subfolders.is_empty() && stamp::changed_since(&path, walked) {
            self.dirty.insert(path.clone());
        }
        if self.scanned {
            folder.files.keys().for_each(|name| batch.add(path.join(&**name), ChangeKind::Created));
        }
        self.folders.insert(path, folder);
        self.generation += 1;
    }

    fn forget(&mut self, path: &Path, watches: &mut Watches, batch: &mut Batch) {
        watches.remove(path);
        let names = self.folders.remove(path).into_iter().flat_map(|folder| folder.files.into_keys());
        let gone = names.map(|name| path.join(&*name)).filter(|file| !file.exists());
        gone.for_each(|file| batch.add(file, ChangeKind::Deleted));
        self.generation += 1;
    }

    fn within(&self, top: &Path) -> Vec<PathBuf> {
        let onward = self.folders.range::<Path, _>((Bound::Included(top), Bound::Unbounded)).map(|(path, _)| path);
        onward.take_while(|path| path.starts_with(top)).cloned().collect()
    }
}

fn list(path: &Path, watched: bool, links: &mut Vec<PathBuf>) -> Folder {
    let mut folder = Folder { watched, ..Folder::default() };
    for entry in fs::read_dir(path).into_iter().flatten().flatten() {
        let Ok(kind) = entry.file_type() else { continue };
        if kind.is_dir() {
            folder.subfolders.insert(entry.file_name());
            continue;
        }
        links.extend((watched && kind.is_symlink()).then(|| entry.path()));
        let stamp = if watched { Some(Stamp::default()) } else { Stamp::of(&entry.path()) };
        folder.files.extend(stamp.map(|stamp| (entry.file_name().into_boxed_os_str(), stamp)));
    }
    folder
}
