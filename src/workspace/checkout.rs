//! The tree that is watched and searched for a file. It is the root, unless the root holds several.

use std::path::{Path, PathBuf};

use super::git::{is_linked_worktree, is_repository};
use super::root::is_too_wide;
use crate::language::Language;

/// The nearest linked worktree that holds `file`. Under a root that is too wide, the file's repository, its outermost
/// project or its folder. Otherwise, and for a file outside it, the root. Both paths are canonical.
pub fn checkout_of(file: &Path, root: &Path) -> PathBuf {
    find(file, root, is_too_wide).to_owned()
}

fn find<'a>(file: &'a Path, root: &'a Path, too_wide: impl Fn(&Path) -> bool) -> &'a Path {
    let below_root = |folder: &&Path| *folder != root && folder.starts_with(root) && !too_wide(folder);
    let mut folders = file.ancestors().skip(1).take_while(below_root);
    if !too_wide(root) {
        return folders.find(|folder| is_linked_worktree(folder)).unwrap_or(root);
    }
    let manifests = Language::held_in(file).map_or(&[][..], |language| language.projects.manifests);
    let has_manifest = |folder: &&Path| manifests.iter().any(|manifest| folder.join(manifest).exists());
    let repository = folders.clone().find(|folder| is_repository(folder));
    repository.or_else(|| folders.clone().filter(has_manifest).last()).or_else(|| folders.next()).unwrap_or(root)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_worktree_or_a_part_of_the_home_folder_is_a_checkout() {
        let temp = tempfile::tempdir().unwrap();
        let home = temp.path();
        for (file, text) in [
            ("repo/.git/worktrees/x/commondir", "../.."),
            ("repo/.git/modules/lib/HEAD", ""),
            ("repo/trees/x/.git", "gitdir: ../../.git/worktrees/x\n"),
            ("repo/lib/.git", "gitdir: ../.git/modules/lib\n"),
            ("plain/Cargo.toml", ""),
            ("plain/member/Cargo.toml", ""),
        ] {
            fs::create_dir_all(home.join(file).parent().unwrap()).unwrap();
            fs::write(home.join(file), text).unwrap();
        }
        for (file, root, checkout) in [
            ("repo/trees/x/src/a.rs", "repo", "repo/trees/x"),
            ("repo/lib/a.rs", "repo", "repo"),
            ("plain/a.rs", "repo", "repo"),
            ("repo/src/a.rs", "", "repo"),
            ("plain/member/src/a.rs", "", "plain"),
            ("loose/deep/a.rs", "", "loose/deep"),
            ("a.rs", "", ""),
        ] {
            assert_eq!(
                find(&home.join(file), &home.join(root), |folder| folder == home),
                home.join(checkout),
                "{file}"
            );
        }
    }
}
