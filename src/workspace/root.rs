//! Choosing the workspace root.

use std::path::{Path, PathBuf};

use super::git::{is_repository, superproject};
use crate::seam::{Code, Error};

pub fn canonical_root(root: &Path) -> Result<PathBuf, Error> {
    let refuse = |why: &str| Error::new(Code::WorkspaceRequired, format!("the root {} {why}", root.display()));
    let canonical = root.canonicalize().map_err(|error| refuse(&format!("cannot be opened: {error}")))?;
    if canonical.is_dir() { Ok(canonical) } else { Err(refuse("is not a folder")) }
}

/// The home folder and `/` are no projects: they are never watched or searched whole unasked.
pub fn is_too_wide(folder: &Path) -> bool {
    folder.parent().is_none() || home().is_some_and(|home| home == folder)
}

/// A path for people, with the home folder as `~`.
pub fn shorten_home(path: &Path) -> String {
    match home().filter(|home| home.parent().is_some()).and_then(|home| Some(path.strip_prefix(home).ok()?.to_owned()))
    {
        Some(inside) if inside.as_os_str().is_empty() => "~".into(),
        Some(inside) => format!("~/{}", inside.display()),
        None => path.display().to_string(),
    }
}

fn home() -> Option<&'static Path> {
    static HOME: std::sync::LazyLock<Option<PathBuf>> =
        std::sync::LazyLock::new(|| std::env::home_dir()?.canonicalize().ok());
    HOME.as_deref()
}

/// The root when none was named. `target` is the file or folder to open, absolute but with its links as they were
/// typed; `current` and the result are canonical.
pub fn choose_root(target: Option<&Path>, current: &Path) -> PathBuf {
    let real = target.map(resolved);
    let left = target.filter(|target| !target.is_dir()).and_then(|file| root_left_by_link(file, current));
    left.unwrap_or_else(|| choose(real.as_deref(), current, is_too_wide).to_owned())
}

fn resolved(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// The root that a link on the way to `file` leads out of. A link that lies in no project only spells a path.
fn root_left_by_link(file: &Path, current: &Path) -> Option<PathBuf> {
    let links = Vec::from_iter(file.ancestors().filter(|it| it.is_symlink() && !current.starts_with(resolved(it))));
    links.into_iter().rev().find_map(|link| {
        let folder = resolved(link.parent()?);
        let to_repository = file.ancestors().take_while(|it| it.starts_with(link)).any(is_repository);
        let holder = (folder.starts_with(current) && !to_repository).then_some(current);
        let own = (link == file).then_some(folder.as_path());
        let repository = folder.ancestors().find(|it| is_repository(it)).map(|it| owner(it, current));
        let root = repository.into_iter().chain(holder).chain(own).find(|choice| !is_too_wide(choice))?;
        (!resolved(file).starts_with(root)).then(|| root.to_owned())
    })
}

fn choose<'a>(target: Option<&'a Path>, current: &'a Path, too_wide: impl Fn(&Path) -> bool) -> &'a Path {
    let target = target.unwrap_or(current);
    let folder = if target.is_dir() { target } else { target.parent().unwrap_or(target) };
    let repository = folder.ancestors().find(|it| is_repository(it)).map(|it| owner(it, current));
    // A folder that was named is itself a better root than whatever holds it.
    let holder = (folder != target && folder.starts_with(current)).then_some(current);
    repository.into_iter().chain(holder).find(|choice| !too_wide(choice)).unwrap_or(folder)
}

/// A submodule belongs to the repository that the user stands in.
fn owner<'a>(repository: &'a Path, current: &Path) -> &'a Path {
    let mut outward = std::iter::successors(Some(repository), |inner| superproject(inner));
    outward.find(|candidate| current.starts_with(candidate) && !is_too_wide(candidate)).unwrap_or(repository)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn the_root_is_the_first_choice_that_is_not_home() {
        let temp = tempfile::tempdir().unwrap();
        let home = temp.path();
        for folder in [".git", "repo/.git", "repo/src", "repo/lib/.git", "repo/clone/.git", "plain/src", "other"] {
            fs::create_dir_all(home.join(folder)).unwrap();
        }
        fs::write(home.join("repo/.gitmodules"), "[submodule \"lib\"]\n\tpath = lib\n").unwrap();
        for (target, current, root) in [
            (Some("repo/src/a.c"), "other", "repo"),
            (Some("repo/lib/a.c"), "repo/src", "repo"),
            (Some("repo/lib/a.c"), "repo/lib", "repo/lib"),
            (Some("repo/lib/a.c"), "other", "repo/lib"),
            (Some("repo/clone/a.c"), "repo", "repo/clone"),
            (None, "repo/src", "repo"),
            (Some("plain/src/a.c"), "plain", "plain"),
            (Some("plain/src/a.c"), "other", "plain/src"),
            (Some("plain/src/a.c"), "", "plain/src"),
            (Some("plain/src"), "plain", "plain/src"),
            (Some("a.c"), "", ""),
        ] {
            let (target, current) = (target.map(|target| home.join(target)), home.join(current));
            assert_eq!(choose(target.as_deref(), &current, |folder| folder == home), home.join(root));
        }
    }
}
