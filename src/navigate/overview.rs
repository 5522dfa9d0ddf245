//! What a newcomer to a project needs first: its README, where it starts, and how large its folders are.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use regex::Regex;

use crate::language::{Language, is_test_path, test_lines};
use crate::seam::{Cancel, Position};
use crate::text::{self, Offset};
use crate::workspace;

/// How a program's first function is written, in any of the languages.
const MAIN: &str = r#"(?m)^[ \t]*(?:(?:pub |async )*fn |func |int\s+|(?:public |static |final )+void |if __name__ == ['"]__)(main)(?:\s*\(|__)"#;
/// The files that a package is entered by, where they are near its top.
const ENTRY_FILES: [&str; 9] =
    ["lib.rs", "__main__.py", "index.ts", "index.js", "main.ts", "main.js", "cli.ts", "cli.js", "app.py"];
/// Folders whose programs are not the project's own.
const ASIDE: [&str; 9] =
    ["deps", "vendor", "third_party", "examples", "example", "scripts", "utils", "docs", "build.rs"];
const READ_BYTES: u64 = 1_000_000;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Size {
    pub files: usize,
    pub bytes: u64,
}

#[derive(Debug, Default)]
pub struct Overview {
    /// Paths are relative to the root. The likeliest come first.
    pub entry_points: Vec<(PathBuf, Position)>,
    /// Each folder with all that is under it.
    pub folders: BTreeMap<PathBuf, Size>,
}

impl Overview {
    pub fn readme(root: &Path) -> Option<PathBuf> {
        let files = root.read_dir().ok()?.flatten().map(|entry| entry.path());
        files
            .filter(|file| file.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("readme")) && file.is_file())
            .min()
    }

    /// Blocks while it reads the root's sources.
    pub fn of(root: &Path, cancel: &Cancel) -> Self {
        let (overview, main) = (Mutex::new(Self::default()), Regex::new(MAIN).ok());
        workspace::files(root, |file| {
            let (inside, bytes) = (file.strip_prefix(root).unwrap_or(&file), file.metadata().map_or(0, |it| it.len()));
            let is_own_code = Language::of(&file).is_some() && !is_test_path(inside);
            let in_text = || {
                let text = text::read_holding(&file, READ_BYTES, &["main"]).ok()??;
                let found = main
                    .as_ref()?
                    .captures_iter(text.as_str())
                    .filter_map(|found| Some(text.position(Offset(found.get(1)?.start()))));
                let tests = test_lines(inside, &text);
                found.into_iter().find(|at| !tests.iter().any(|lines| lines.contains(&at.line)))
            };
            let is_eponymous = inside
                .file_stem()
                .zip(root.file_name())
                .is_some_and(|(own, project)| own.eq_ignore_ascii_case(project));
            let is_entry_file =
                is_eponymous || (ENTRY_FILES.iter().any(|name| inside.ends_with(name)) && inside.iter().count() <= 3);
            let entry = is_own_code.then(|| in_text().or(is_entry_file.then(Position::default))).flatten();
            let mut overview = overview.lock();
            overview.entry_points.extend(entry.map(|at| (inside.to_owned(), at)));
            for folder in inside.ancestors().skip(1).filter(|folder| !folder.as_os_str().is_empty()) {
                let size = overview.folders.entry(folder.to_owned()).or_default();
                (size.files, size.bytes) = (size.files + 1, size.bytes + bytes);
            }
            cancel.reason().is_none()
        });
        let mut overview = overview.into_inner();
        let size = |file: &Path| root.join(file).metadata().map_or(0, |it| it.len());
        overview.entry_points.sort_by_cached_key(|(file, _)| {
            let is_aside = file.iter().any(|part| ASIDE.iter().any(|aside| part == *aside))
                || file.to_string_lossy().to_lowercase().contains("bench");
            let is_named_so = file.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("main"));
            (
                is_aside || file.extension().is_none(),
                !is_named_so,
                file.iter().count(),
                std::cmp::Reverse(size(file)),
                file.clone(),
            )
        });
        overview
    }
}
