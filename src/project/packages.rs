//! Telling that a package was installed or removed. Their folders are too large to watch, so stamps are compared.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::memo::subfolders;
use crate::language::Language;
use crate::workspace::{Stamp, changed_since};

/// npm rewrites this file in `node_modules` at each install, also at one that only changes a nested package.
const INSTALL_RECORD: &str = ".package-lock.json";

/// The folders of packages that one process may have read.
pub struct Packages {
    since: SystemTime,
    stamps: HashMap<PathBuf, Option<Stamp>>,
}

impl Packages {
    /// Takes the stamps of `folders`, and of those that `file` can import from.
    pub fn new(folders: Vec<PathBuf>, file: &Path) -> Self {
        let folders = folders.into_iter().chain(folders_above(file).flat_map(with_parts));
        let stamps = folders.map(|folder| (Stamp::of(&folder), folder)).map(|(stamp, folder)| (folder, stamp));
        Self { stamps: stamps.collect(), since: SystemTime::now() }
    }

    /// Whether any has changed. From now on that includes those that `file` can import from.
    pub fn have_changed(&mut self, file: &Path) -> bool {
        let mut changed = self.stamps.iter().any(|(folder, stamp)| Stamp::of(folder) != *stamp);
        let unseen = Vec::from_iter(folders_above(file).filter(|folder| !self.stamps.contains_key(folder)));
        for folder in unseen.into_iter().flat_map(with_parts) {
            changed |= changed_since(&folder, self.since);
            // A large repository has thousands of folders without packages, which need not be compared each time.
            self.stamps.extend(Stamp::of(&folder).map(|stamp| (folder, Some(stamp))));
        }
        changed
    }
}

fn folders_above(file: &Path) -> impl Iterator<Item = PathBuf> {
    let name = Language::of(file).and_then(|language| language.projects.packages);
    name.into_iter().flat_map(|name| file.ancestors().skip(1).map(move |folder| folder.join(name)))
}

/// Installing `@scope/name` may change only the folder of its scope.
fn with_parts(folder: PathBuf) -> Vec<PathBuf> {
    if !folder.exists() {
        return vec![folder];
    }
    let mut parts = subfolders(&folder, |name| name.starts_with('@'));
    parts.extend([folder.join(INSTALL_RECORD), folder]);
    parts
}
