//! Which files belong to a project.

use std::path::{Path, PathBuf};

use ignore::{DirEntry, WalkBuilder, WalkState};

use super::git::{is_linked_worktree, is_repository};

/// Folders that hold no project source even where no ignore file says so.
const NEVER: [&str; 7] = [".git", ".hg", ".svn", ".jj", "node_modules", "__pycache__", ".cache"];
/// Files by which build output and Python environments mark their own folders.
const MARKERS: [&str; 2] = ["CACHEDIR.TAG", "pyvenv.cfg"];

/// The one definition of "ignored". It honours ignore files with or without a repository, and keeps dotfiles.
/// A linked worktree below `root` is another copy of the project, and is left out.
pub fn walker(root: &Path) -> WalkBuilder {
    let mut builder = WalkBuilder::new(root);
    // Outside a repository a parent's ignore file is someone else's: a virtual environment's says `*`.
    let in_repository = root.ancestors().any(is_repository);
    builder.hidden(false).require_git(in_repository).parents(in_repository).filter_entry(is_kept);
    builder
}

/// Whether a folder holds packages, build output or another checkout.
pub fn is_foreign(folder: &Path) -> bool {
    NEVER.iter().any(|name| folder.ends_with(name))
        || MARKERS.iter().any(|marker| folder.join(marker).exists())
        || is_linked_worktree(folder)
}

fn is_kept(entry: &DirEntry) -> bool {
    entry.depth() == 0 || !entry.file_type().is_some_and(|kind| kind.is_dir()) || !is_foreign(entry.path())
}

/// Visits each project file's absolute path, from several threads, until `visit` returns false.
pub fn files(root: &Path, visit: impl Fn(PathBuf) -> bool + Sync) {
    walker(root).build_parallel().run(|| {
        Box::new(|entry| {
            let file = entry.ok().filter(|entry| {
                entry.file_type().is_some_and(|kind| kind.is_file() || (kind.is_symlink() && entry.path().is_file()))
            });
            if file.is_none_or(|file| visit(file.into_path())) { WalkState::Continue } else { WalkState::Quit }
        })
    });
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn ignored_and_generated_trees_and_worktrees_are_skipped() {
        let temp = tempfile::tempdir().unwrap();
        for file in ["src/a.c", "out/b.c", "node_modules/c.js", "env/pyvenv.cfg", ".gitignore"] {
            let path = temp.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, "out/\n").unwrap();
        }
        fs::create_dir(temp.path().join("worktree")).unwrap();
        fs::write(temp.path().join("worktree/.git"), "gitdir: ../.git/worktrees/gone").unwrap();
        let found = parking_lot::Mutex::new(std::collections::BTreeSet::new());
        files(temp.path(), |path| found.lock().insert(path));
        assert_eq!(Vec::from_iter(found.into_inner()), [".gitignore", "src/a.c"].map(|file| temp.path().join(file)));
    }
}
