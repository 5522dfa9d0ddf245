//! The one definition of a test.

use std::ops::Range;
use std::path::Path;

use super::Language;
use crate::seam::Extension;
use crate::text::Text;

const FOLDERS: [&str; 8] = ["test", "tests", "__tests__", "__mocks__", "testdata", "testsuite", "spec", "e2e"];
const STEMS: [&str; 3] = ["test", "tests", "conftest"];
const STEM_ENDS: [&str; 9] = ["_test", "_tests", ".test", ".spec", "_spec", "-test", "_unittest", "Test", "Tests"];

/// `path` is relative to the root, since a project may itself live under `tests/`. A file outside the root is no test.
pub fn is_test_path(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let mut folders = path.parent().into_iter().flatten();
    path.is_relative()
        && (folders.any(|folder| FOLDERS.iter().any(|name| folder == *name))
            || STEMS.contains(&&*stem)
            || stem.starts_with("test_")
            || STEM_ENDS.iter().any(|end| stem.ends_with(end)))
}

/// The lines of a file's top-level test modules, as formatters lay them out.
pub fn test_lines(path: &Path, text: &Text) -> Vec<Range<u32>> {
    let language = Extension::of(path).and_then(|extension| Language::with(&extension));
    let Some(mark) = language.and_then(|(language, _)| language.test_module_mark) else { return Vec::new() };
    let (mut modules, mut start) = (Vec::new(), None);
    for line in 0..text.line_count() {
        if text.line(line) == mark && text.line(line + 1).ends_with('{') {
            start.get_or_insert(line);
        } else if text.line(line) == "}" {
            modules.extend(start.take().map(|start| start..line));
        }
    }
    modules.extend(start.map(|start| start..u32::MAX));
    modules
}

impl Language {
    /// Whether the function that is declared on `line` is a fixture.
    pub fn is_fixture(&self, text: &Text, line: u32) -> bool {
        let mut above = (0..line).rev().map(|line| text.line(line).trim()).take_while(|line| !line.is_empty());
        self.fixture_mark.is_some_and(|mark| above.any(|line| line.starts_with('@') && line.contains(mark)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tests_are_known_by_root_relative_paths() {
        for path in ["tests/a.py", "a/b_test.go", "test_a.py", "src/a.spec.ts", "src/FooTest.java", "src/tests.rs"] {
            assert!(is_test_path(Path::new(path)), "{path}");
        }
        for path in ["src/contest.py", "src/testing.py", "latest/a.go", "/work/tests/project/a.py"] {
            assert!(!is_test_path(Path::new(path)), "{path}");
        }
        let rust = Text::new("#[cfg(test)]\nuse a;\nfn f() {\n}\n#[cfg(test)]\nmod tests {\n    f();\n}\nfn g() {}\n");
        assert_eq!(test_lines(Path::new("a.rs"), &rust), vec![Range { start: 4, end: 7 }]);
    }
}
