//! What kind of git checkout a folder is, read from its files. No `git` program runs.

use std::path::{Path, PathBuf};

use crate::text;

/// More than any `.git` file or `.gitmodules` holds.
const MAX_BYTES: u64 = 1 << 20;

pub fn is_repository(folder: &Path) -> bool {
    folder.join(".git").exists()
}

/// Whether `git worktree add` made this folder.
pub fn is_linked_worktree(folder: &Path) -> bool {
    linked_git_folder(folder).is_some_and(|git| {
        // A repository that was moved leaves its worktrees pointing nowhere.
        let is_orphan = || !git.exists() && git.parent().is_some_and(|parent| parent.ends_with("worktrees"));
        git.join("commondir").exists() || is_orphan()
    })
}

/// The repository that has this one as a submodule.
pub fn superproject(repository: &Path) -> Option<&Path> {
    let outer = repository.ancestors().skip(1).find(|folder| is_repository(folder))?;
    let modules = text::read(&outer.join(".gitmodules"), MAX_BYTES).ok()?;
    let names_it =
        |(key, path): (&str, &str)| key.trim() == "path" && outer.join(path.trim().trim_matches('"')) == repository;
    modules.as_str().lines().filter_map(|line| line.split_once('=')).any(names_it).then_some(outer)
}

/// Where `.git` points, if it is a file.
fn linked_git_folder(folder: &Path) -> Option<PathBuf> {
    let link = text::read(&folder.join(".git"), MAX_BYTES).ok()?;
    Some(folder.join(link.as_str().strip_prefix("gitdir:")?.trim()))
}
