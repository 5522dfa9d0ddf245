//! The places that a text names, found on this machine.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;

use super::forms::{Style, Written, readings, uncoloured};
use super::walker::read;
use crate::language::Language;
use crate::seam::{Cancel, Position};
use crate::text::Offset;
use crate::tool::Cursor;
use crate::workspace;

/// A list holds this many places at most.
pub const MAX_PLACES: usize = 200_000;
/// What follows one of these in a path is a library's own, so only all of it may match a file of the project.
const LIBRARIES: [&str; 9] = [
    "site-packages/",
    "dist-packages/",
    "node_modules/",
    "/pkg/mod/",
    "/registry/src/",
    "/rustc/",
    "/lib/python",
    "/usr/include/",
    "/go/src/",
];
const MESSAGE_BYTES: usize = 500;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Listed {
    pub file: Arc<Path>,
    pub at: Position,
    /// Whether the text gave a column.
    pub has_column: bool,
    /// What the text says of it.
    pub message: String,
    /// How many other files fit its path as well.
    pub rivals: usize,
}

#[derive(Debug, Default)]
pub struct Listing {
    /// In the order of the text.
    pub places: Vec<Listed>,
    /// The paths of source files that are not here.
    pub missing: Vec<String>,
    /// Whether it stopped at [`MAX_PLACES`].
    pub is_cut: bool,
}

type File = (Arc<Path>, usize);

struct Finder<'a> {
    root: &'a Path,
    folder: &'a Path,
    cancel: &'a Cancel,
    known: HashMap<String, Option<File>>,
    by_name: OnceCell<HashMap<OsString, Vec<PathBuf>>>,
}

impl Listing {
    /// Relative paths are tried from `folder`, and then from the root. Blocks.
    pub fn read(text: &str, root: &Path, folder: &Path, cancel: &Cancel) -> Self {
        let mut finder = Finder { root, folder, cancel, known: HashMap::new(), by_name: OnceCell::new() };
        let (text, mut listing) = (uncoloured(text), Self::default());
        // The last heading, and whether it is itself still the last place.
        let (mut heading, mut above): (Option<(File, bool)>, &str) = (None, "");
        for line in text.lines().flat_map(|line| line.split('\r')).filter(|line| !line.trim().is_empty()) {
            if listing.places.len() == MAX_PLACES || cancel.reason().is_some() {
                listing.is_cut = true;
                break;
            }
            let file_of = |written: Written| match &written.path {
                Some(path) => Some((finder.find(path, &written)?, written)),
                None => Some((heading.clone()?.0, written)),
            };
            match readings(line).find_map(file_of) {
                Some(((file, rivals), written)) => {
                    let is_heading = written.style == Style::Heading && written.needle.is_none();
                    let takes_its_place = heading.as_ref().is_some_and(|(own, is_last)| *is_last && own.0 == file);
                    listing.places.truncate(listing.places.len() - usize::from(takes_its_place));
                    heading = (is_heading || written.path.is_none()).then(|| ((file.clone(), rivals), is_heading));
                    let (at, message) = (position(&file, &written), message(line, above, &written));
                    listing.places.push(Listed { file, at, has_column: written.column.is_some(), message, rivals });
                }
                None => {
                    let is_a_source =
                        |path: &String| !path.contains(' ') && Language::held_in(Path::new(path)).is_some();
                    listing.missing.extend(
                        readings(line).filter(|it| it.line.is_some()).filter_map(|it| it.path).find(is_a_source),
                    );
                }
            }
            above = line;
        }
        listing
    }
}

fn position(file: &Path, written: &Written) -> Position {
    let by_number =
        written.line.map(|line| Cursor { line, character: written.column.unwrap_or(std::num::NonZeroU32::MIN) }.into());
    let by_text = || {
        let (needle, text) = (written.needle.as_ref()?, read(file)?);
        Some(text.position(Offset(text.as_str().find(needle)?)))
    };
    by_number.or_else(by_text).unwrap_or_default()
}

/// What follows the place, or else what leads to it. rustc and the traces of Go and Rust say that on the line above.
fn message(line: &str, above: &str, written: &Written) -> String {
    let words = |text: &'_ str| {
        text.trim().trim_start_matches(['-', '>', ':', ')']).trim_end_matches(['(', ':']).trim().to_owned()
    };
    let (before, after) = (words(&line[..written.span.start]), words(&line[written.span.end..]));
    let message = match (before.as_str(), after.as_str()) {
        _ if written.style == Style::Whole => {
            let method = line[written.span.clone()].split('(').next().unwrap_or_default();
            let method = method.rmatch_indices(['.', ' ']).nth(1).map_or(method, |(at, _)| &method[at + 1..]);
            // The first frame of an exception comes right under its message.
            if above.trim().is_empty() || above.trim_start().starts_with("at ") {
                method.into()
            } else {
                format!("{method}: {}", above.trim())
            }
        }
        (_, after) if !after.is_empty() && !after.starts_with("+0x") => after.into(),
        ("" | "at", _) if line.starts_with(char::is_whitespace) && readings(above).all(|it| it.line.is_none()) => {
            words(above)
        }
        (before, _) => before.into(),
    };
    message[..message.floor_char_boundary(MESSAGE_BYTES)].into()
}

impl Finder<'_> {
    fn find(&mut self, path: &str, written: &Written) -> Option<File> {
        if let Some(known) = self.known.get(path) {
            return known.clone();
        }
        let exact = [self.folder, self.root].into_iter().map(|base| base.join(path)).find(|file| file.is_file());
        let exact = exact
            .filter(|_| written.style != Style::Url || path.starts_with('/'))
            .and_then(|file| file.canonicalize().ok());
        // A sentence that ends in a file's name is no path from another machine.
        let may_be_foreign =
            !path.contains(' ') || written.style == Style::Url || path.starts_with('/') || path.contains(":\\");
        let found = exact
            .map(|file| (file.into(), 0))
            .or_else(|| may_be_foreign.then(|| self.by_tail(&path.replace('\\', "/"), written))?);
        if written.style != Style::Heading || found.is_some() {
            self.known.insert(path.into(), found.clone());
        }
        found
    }

    /// The project's file that shares the longest tail with a path.
    fn by_tail(&self, path: &str, written: &Written) -> Option<File> {
        let parts = |path: &str| path.split('/').filter(|part| !matches!(*part, "" | "." | "..")).count();
        let of_a_library =
            LIBRARIES.iter().filter_map(|mark| path.rsplit_once(mark)).map(|(_, own)| parts(own).max(2)).min();
        let least = if written.style == Style::Whole { parts(path) } else { of_a_library.unwrap_or(1) };
        let name = Path::new(path).file_name().filter(|_| path.contains(['.', '/']))?;
        let shared =
            |file: &&PathBuf| file.iter().rev().zip(Path::new(path).iter().rev()).take_while(|(a, b)| a == b).count();
        let namesakes = self.by_name().get(name)?;
        let longest = namesakes.iter().map(|file| shared(&file)).max().filter(|longest| *longest >= least)?;
        let best = Vec::from_iter(namesakes.iter().filter(|file| shared(file) == longest));
        // A file whose whole path is the tail is what was meant.
        let whole = best.iter().find(|file| file.iter().count() == longest);
        let file = whole.or_else(|| best.iter().min_by_key(|file| (file.iter().count(), **file)))?;
        Some((self.root.join(file).into(), if whole.is_some() { 0 } else { best.len() - 1 }))
    }

    /// Relative to the root.
    fn by_name(&self) -> &HashMap<OsString, Vec<PathBuf>> {
        self.by_name.get_or_init(|| {
            let (index, root, cancel) = (Mutex::new(HashMap::<_, Vec<_>>::new()), self.root, self.cancel);
            if !workspace::is_too_wide(self.root) {
                workspace::files(root, |file| {
                    let inside = file.strip_prefix(root).unwrap_or(&file);
                    index
                        .lock()
                        .entry(inside.file_name().unwrap_or_default().to_owned())
                        .or_default()
                        .push(inside.to_owned());
                    cancel.reason().is_none()
                });
            }
            index.into_inner()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn listed(text: &str) -> (Vec<String>, Vec<String>) {
        let project = tempfile::tempdir().unwrap();
        let root = project.path().canonicalize().unwrap();
        for file in [
            "src/a.rs",
            "pkg/__init__.py",
            "my dir/b.ts",
            "j/src/com/x/Cart.java",
            "tests/test_a.py",
            "m.go",
            "x/u.c",
            "y/u.c",
        ] {
            std::fs::create_dir_all(root.join(file).parent().unwrap()).unwrap();
            std::fs::write(root.join(file), "one\ndef test_b():\n").unwrap();
        }
        let Listing { places, missing, .. } = Listing::read(text, &root, &root, &Cancel::default());
        let spelt = |it: &Listed| {
            format!(
                "{}:{} {}{}",
                it.file.strip_prefix(&root).unwrap().display(),
                Cursor::from(it.at),
                it.message,
                "?".repeat(it.rivals)
            )
        };
        (places.iter().map(|it| spelt(it).trim().to_owned()).collect(), missing)
    }

    #[test]
    fn each_programs_form_is_read_with_its_message() {
        for (text, place) in [
            ("src/a.rs:3:    let x = y.rs:4;", "src/a.rs:3:1 let x = y.rs:4;"),
            ("\x1b[35msrc/a.rs\x1b[0m:\x1b[32m3\x1b[0m:7:x\r\n", "src/a.rs:3:7 x"),
            ("src/a.rs:def test_b", "src/a.rs:2:1"),
            ("src/a.rs\n12:x", "src/a.rs:12:1 x"),
            (
                "error[E0308]: mismatched types\n  --> crates/z/src/a.rs:4:5\n   |",
                "src/a.rs:4:5 error[E0308]: mismatched types",
            ),
            ("my dir/b.ts(2,3): error TS2322: no", "my dir/b.ts:2:3 error TS2322: no"),
            ("./m.go:7:2: undefined: x", "m.go:7:2 undefined: x"),
            ("main.f(0x1)\n\t/build/app/m.go:9 +0x1d", "m.go:9:1 main.f(0x1)"),
            ("   3: app::run\n             at ./src/a.rs:5:9", "src/a.rs:5:9 3: app::run"),
            ("FAILED tests/test_a.py::T::test_b[1] - assert 0", "tests/test_a.py:2:1 assert 0"),
            ("  File \"/srv/app/pkg/__init__.py\", line 8, in run", "pkg/__init__.py:8:1 in run"),
            ("  File \"C:\\app\\pkg\\__init__.py\", line 8", "pkg/__init__.py:8:1"),
            ("    at pay (/home/ci/my dir/b.ts:10:5)", "my dir/b.ts:10:5 at pay"),
            ("\tat app//com.x.Cart$Line.total(Cart.java:21)", "j/src/com/x/Cart.java:21:1 Cart$Line.total"),
            ("diff --git a/m.go b/m.go\n--- a/m.go\n+++ b/m.go\n@@ -1,2 +30,4 @@ func f() {", "m.go:30:1 func f() {"),
            ("b/src/a.rs", "src/a.rs:1:1"),
            ("https://forge.example/o/r/blob/fix/x/my%20dir/b.ts#L12-L14", "my dir/b.ts:12:1"),
            ("/ci/u.c:1:2: error: no", "x/u.c:1:2 error: no?"),
        ] {
            assert_eq!(listed(text).0, [place], "{text}");
        }
    }

    #[test]
    fn a_librarys_file_is_not_taken_for_the_projects_namesake() {
        let frames = "  File \"/v/site-packages/flask/__init__.py\", line 1, in f\n\tat org.y.Cart.f(Cart.java:2)\nNothing at 12:30.";
        assert_eq!(
            listed(frames),
            (vec![], vec!["/v/site-packages/flask/__init__.py".into(), "org/y/Cart.java".into()])
        );
    }
}
