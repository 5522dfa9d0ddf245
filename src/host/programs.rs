//! Servers that a project has installed for itself.

use std::path::{Path, PathBuf};

use crate::project::environment_in;

/// The folders where npm and a Python environment put a project's programs.
pub(super) fn folders_in(project: &Path) -> impl Iterator<Item = PathBuf> {
    let environment = environment_in(project).unwrap_or_else(|| project.join(".venv"));
    [project.join("node_modules/.bin"), environment.join("bin")].into_iter().filter(|folder| folder.is_dir())
}

/// The first of `folders` to have a command. One that is a path already is not looked for.
pub(super) fn find(command: &str, folders: &[PathBuf]) -> Option<String> {
    let is_a_name = Path::new(command).components().count() == 1;
    let mut found =
        folders.iter().filter(|_| is_a_name).flat_map(|folder| which::which_in(command, Some(folder), folder));
    found.find_map(|program| program.to_str().map(String::from))
}
