//! Which C and C++ files include which. Going by file name alone needs no include paths, and errs towards too many.

use std::collections::{HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::text;

pub struct Includes {
    files: Vec<File>,
}

struct File {
    path: PathBuf,
    included: Vec<OsString>,
    holds_word: bool,
}

impl Includes {
    /// Reads `files`, and notes which of them hold `word`.
    pub fn read(files: Vec<PathBuf>, word: Option<&str>, size_limit: u64) -> Self {
        let read = |path: PathBuf| {
            let text = text::read(&path, size_limit).ok()?;
            let included = text.as_str().lines().filter_map(included_name).map(OsString::from).collect();
            Some(File { path, included, holds_word: word.is_none_or(|word| text.as_str().contains(word)) })
        };
        Self { files: files.into_par_iter().filter_map(read).collect() }
    }

    /// The files that hold the word and include one of `headers`, directly or not. Each comes with the greatest mark
    /// among the headers that it includes.
    pub fn includers<'a, T: Ord + Copy>(
        &'a self,
        headers: impl IntoIterator<Item = (&'a OsStr, T)>,
    ) -> HashMap<&'a Path, T> {
        let mut by_header: HashMap<&OsStr, Vec<&File>> = HashMap::new();
        for file in &self.files {
            file.included.iter().for_each(|name| by_header.entry(name).or_default().push(file));
        }
        let (mut waiting, mut found) = (Vec::from_iter(headers), HashMap::new());
        waiting.sort_by_key(|(_, mark)| *mark);
        while let Some((name, mark)) = waiting.pop() {
            for file in by_header.remove(name).unwrap_or_default() {
                waiting.extend(file.path.file_name().map(|name| (name, mark)));
                if file.holds_word {
                    found.entry(file.path.as_path()).or_insert(mark);
                }
            }
        }
        found
    }

    /// `names`, and the names of all that those files include, directly or not.
    pub fn with_included<'a>(&'a self, names: impl IntoIterator<Item = &'a OsStr>) -> HashSet<&'a OsStr> {
        let mut by_name: HashMap<&OsStr, Vec<&OsStr>> = HashMap::new();
        for file in &self.files {
            let included = file.included.iter().map(OsString::as_os_str);
            by_name.entry(file.path.file_name().unwrap_or_default()).or_default().extend(included);
        }
        let (mut names, mut found) = (Vec::from_iter(names), HashSet::new());
        while let Some(name) = names.pop() {
            found.insert(name);
            names.extend(by_name.remove(name).unwrap_or_default());
        }
        found
    }
}

fn included_name(line: &str) -> Option<&str> {
    let directive = line.trim_start().strip_prefix('#')?.trim_start();
    let rest = directive.strip_prefix("include").or(directive.strip_prefix("import"))?;
    rest.split(['"', '<', '>']).nth(1)?.rsplit('/').next()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn includes_are_followed_through_other_headers_and_cycles() {
        let root = tempfile::tempdir().unwrap();
        let files = [
            ("changed.h", "#include \"middle.h\""),
            ("middle.h", " # include <lib/changed.h>"),
            ("indirect.c", "#include \"middle.h\"\nword"),
            ("without_the_word.c", "#include \"changed.h\""),
            ("unrelated.c", "#include <stdio.h>\nword"),
        ];
        files.iter().for_each(|(name, text)| std::fs::write(root.path().join(name), text).unwrap());
        let includes = Includes::read(files.map(|(name, _)| root.path().join(name)).into(), Some("word"), 100);
        let includers = includes.includers([(OsStr::new("changed.h"), 2), (OsStr::new("middle.h"), 1)]);
        assert_eq!(Vec::from_iter(includers), [(root.path().join("indirect.c").as_path(), 2)]);
        let included = ["indirect.c", "middle.h", "changed.h"].map(OsStr::new);
        assert_eq!(includes.with_included([included[0]]), included.into());
    }
}
