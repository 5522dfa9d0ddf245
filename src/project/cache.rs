//! A folder outside the project for what a server would otherwise write into it.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use etcetera::BaseStrategy;

use crate::os::files::path_from_bytes;
use crate::text::sha256_hex;

/// Holds the project's path. It is written at each use.
const OWNER: &str = "project";
const MAX_UNUSED: Duration = Duration::from_secs(30 * 24 * 60 * 60);
/// How much of the digest of a project's path goes into its folder's name.
const KEY_DIGITS: usize = 16;

/// The folder that holds the cache of each project.
pub fn user_cache() -> Option<PathBuf> {
    Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("symwalk/projects"))
}

#[derive(Debug, Clone)]
pub struct ProjectCache {
    folder: PathBuf,
}

impl ProjectCache {
    /// Creates the project's folder under `all`, or marks it as used.
    pub fn open(all: &Path, project: &Path) -> io::Result<Self> {
        let path = project.as_os_str().as_encoded_bytes();
        let key = &sha256_hex([path])[..KEY_DIGITS];
        let name = project.file_name().unwrap_or_default().to_string_lossy();
        let cache = Self { folder: all.join(format!("{name:.40}-{key}")) };
        fs::create_dir_all(&cache.folder)?;
        cache.write(OWNER, path)?;
        Ok(cache)
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// In one step, since another symwalk may be reading the file.
    pub fn write(&self, name: &str, contents: &[u8]) -> io::Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
        file.write_all(contents)?;
        file.persist(self.folder.join(name))?;
        Ok(())
    }

    /// Removes the folders of other projects that are gone or long unused.
    pub fn prune_others(&self) {
        let folders = self.folder.parent().into_iter().flat_map(fs::read_dir).flatten().flatten();
        for folder in folders.map(|entry| entry.path()).filter(|folder| is_abandoned(folder) == Some(true)) {
            // The owner goes last, so that a later run finishes a removal that was cut short.
            let inner = fs::read_dir(&folder).into_iter().flatten().flatten().map(|entry| entry.path());
            inner.filter(|path| path.is_dir()).for_each(|path| _ = fs::remove_dir_all(path));
            fs::remove_dir_all(folder).ok();
        }
    }
}

/// `None` for a folder that is not ours.
fn is_abandoned(folder: &Path) -> Option<bool> {
    let owner = folder.join(OWNER);
    let unused = owner.metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default();
    Some(unused > MAX_UNUSED || !path_from_bytes(fs::read(owner).ok()?).try_exists().ok()?)
}

#[cfg(test)]
mod tests {
    use std::time::SystemTime;

    use super::*;

    #[test]
    fn the_folders_of_projects_that_are_gone_or_unused_are_removed() {
        let temp = tempfile::tempdir().unwrap();
        let all = temp.path().join("cache");
        let [used, gone, unused] = ["used", "gone", "unused"].map(|name| {
            fs::create_dir(temp.path().join(name)).unwrap();
            ProjectCache::open(&all, &temp.path().join(name)).unwrap()
        });
        fs::create_dir(all.join("foreign")).unwrap();
        fs::remove_dir(temp.path().join("gone")).unwrap();
        let owner = fs::File::open(unused.folder.join(OWNER)).unwrap();
        owner.set_modified(SystemTime::now() - MAX_UNUSED * 2).unwrap();
        used.prune_others();
        let left = [used.folder, gone.folder, unused.folder, all.join("foreign")].map(|folder| folder.exists());
        assert_eq!(left, [true, false, false, true]);
    }
}
