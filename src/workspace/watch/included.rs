//! Single files that are followed wherever they lie. Their stamps decide what changed; a watch only says when to look.

use std::collections::{BTreeSet, HashMap};
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::changes::{Batch, ChangeKind};
use super::stamp::{self, Stamp};
use super::tree::FolderTree;
use crate::os::folders::Watches;

/// What a newly included file is compared with.
#[derive(Debug, Clone, Copy)]
pub enum Baseline {
    Stamp(Option<Stamp>),
    /// It counts as changed if it was written after this.
    Time(SystemTime),
}

#[derive(Default)]
pub struct Included {
    followed: HashMap<PathBuf, Option<Stamp>>,
    /// Files that the tree reports anyway, as of its `generation`.
    covered: BTreeSet<PathBuf>,
    generation: u64,
    /// The real paths by which followed files are reached. A report at or above one is a reason to look.
    routes: BTreeSet<PathBuf>,
}

impl Included {
    pub fn add(
        &mut self,
        file: PathBuf,
        baseline: Baseline,
        tree: &FolderTree,
        watches: &mut Watches,
        batch: &mut Batch,
    ) {
        if self.followed.contains_key(&file) {
            return;
        }
        let watched = file.parent().and_then(|folder| tree.watches(folder));
        // An answer may name thousands of files: those stay with the tree, even where it has no watch to wake anyone.
        let covered = watched.is_some_and(|watched| watched || matches!(baseline, Baseline::Time(_)));
        if covered && !file.is_symlink() {
            if matches!(baseline, Baseline::Stamp(stamp) if stamp != Stamp::of(&file)) {
                batch.add(file.clone(), if file.exists() { ChangeKind::Modified } else { ChangeKind::Deleted });
            }
            self.covered.insert(file);
            return;
        }
        self.watch(&file, watches);
        let stamp = Stamp::of(&file);
        let change = match baseline {
            Baseline::Stamp(before) => Stamp::change(before, stamp),
            Baseline::Time(time) => stamp::changed_since(&file, time).then_some(ChangeKind::Modified),
        };
        if let Some(kind) = change {
            batch.add(file.clone(), kind);
        }
        self.followed.insert(file, stamp);
    }

    /// Takes over the files whose folder has left the tree.
    pub fn follow_tree(&mut self, tree: &FolderTree, watches: &mut Watches) {
        if std::mem::replace(&mut self.generation, tree.generation) != tree.generation {
            let left = |file: &PathBuf| file.parent().and_then(|folder| tree.watches(folder)).is_none();
            for file in Vec::from_iter(self.covered.extract_if(.., left)) {
                self.watch(&file, watches);
                self.followed.insert(file.clone(), Stamp::of(&file));
            }
        }
    }

    pub fn lies_under(&self, path: &Path) -> bool {
        let mut onward = self.routes.range::<Path, _>((Bound::Included(path), Bound::Unbounded));
        onward.next().is_some_and(|route| route.starts_with(path))
    }

    /// Puts the watches back after folders or links on the way to the files may have changed.
    pub fn watch_again(&mut self, watches: &mut Watches) {
        self.routes.clear();
        Vec::from_iter(self.followed.keys().cloned()).iter().for_each(|file| self.watch(file, watches));
    }

    pub fn compare(&mut self, batch: &mut Batch) {
        for (file, stamp) in &mut self.followed {
            let before = std::mem::replace(stamp, Stamp::of(file));
            if let Some(kind) = Stamp::change(before, *stamp) {
                batch.add(file.clone(), kind);
            }
        }
    }

    /// Watches the nearest folder that exists above the file, and above its target if it is a link.
    fn watch(&mut self, file: &Path, watches: &mut Watches) {
        let target = file.is_symlink().then(|| file.canonicalize().ok()).flatten();
        for path in [Some(file), target.as_deref()].into_iter().flatten() {
            let nearest = || path.ancestors().skip(1).find_map(|folder| Some((folder, folder.canonicalize().ok()?)));
            // A nearer folder that appears before the watch is in place would never be reported.
            let mut watched = None;
            while let Some((folder, real)) = nearest().filter(|(folder, _)| watched != Some(*folder)) {
                watches.add(&real);
                self.routes.extend(path.strip_prefix(folder).map(|rest| real.join(rest)));
                watched = Some(folder);
            }
        }
    }
}
