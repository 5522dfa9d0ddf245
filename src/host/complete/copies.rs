//! Telling a built or installed copy of the project's own code from a namesake.
//!
//! One package of a monorepo often imports another's `dist/index.d.ts`. To the server that is another declaration.

use std::ffi::OsStr;
use std::path::Path;

use super::search::Search;
use crate::language::is_stub;

/// Folders under which other people's packages, and copies of our own, are installed.
const INSTALL_FOLDERS: [&str; 6] = ["node_modules", "site-packages", "dist-packages", "vendor", "mod", "registry"];

/// Whether `file` may have been built or installed from `source`. It errs towards yes.
pub fn may_be_copy(file: &Path, source: &Path, search: &Search) -> bool {
    if file == source || !search.holds(source) {
        return false;
    }
    let project = search.project_of(source);
    let inside = file.strip_prefix(&search.top).unwrap_or(file);
    let is_install_folder = |part: &&OsStr| INSTALL_FOLDERS.iter().any(|folder| part == folder);
    let mut installed_as = inside.iter().skip_while(|part| !is_install_folder(part)).skip(1).peekable();
    if search.holds(file) && !inside.starts_with("vendor") {
        // A stub beside its source, as `a.d.ts` or `a.pyi`.
        return file.parent() == source.parent()
            && file.file_prefix() == source.file_prefix()
            && is_stub(file) != is_stub(source);
    }
    if installed_as.peek().is_none() {
        return file.starts_with(&project);
    }
    // A package is installed under the name of its project's folder, or of a folder in it.
    let within = source.strip_prefix(&project).ok().and_then(Path::parent).into_iter().flatten();
    let top_folder = within.into_iter().find(|part| !["src", "lib"].iter().any(|usual| part == usual));
    let names = Vec::from_iter(
        project.file_name().into_iter().chain(top_folder.filter(|_| file.file_prefix() == source.file_prefix())),
    );
    installed_as.any(|part| names.iter().any(|name| part.to_string_lossy().split('@').next() == name.to_str()))
}
