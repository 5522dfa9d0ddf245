//! Servers that a project has installed for itself.

use std::path::{Path, PathBuf};

/// Where npm and Python environments put their programs, from a project's folder.
const FOLDERS: [&str; 5] = ["node_modules/.bin", ".venv/bin", "venv/bin", "env/bin", ".env/bin"];

/// The folders of programs that a project has.
pub(super) fn folders_in(project: &Path) -> impl Iterator<Item = PathBuf> {
    FOLDERS.iter().map(|folder| project.join(folder)).filter(|folder| folder.is_dir())
}

/// The first of `folders` to have a command. One that is a path already is not looked for.
pub(super) fn find(command: &str, folders: &[PathBuf]) -> Option<String> {
    let is_a_name = Path::new(command).components().count() == 1;
    let mut found =
        folders.iter().filter(|_| is_a_name).flat_map(|folder| which::which_in(command, Some(folder), folder));
    found.find_map(|program| program.to_str().map(String::from))
}
