//! The sources whose meaning a changed header may have changed. A C server reads none of them again by itself.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Instant;

use parking_lot::Mutex;

use crate::language::LANGUAGES;
use crate::text;
use crate::workspace::files;

/// When each header last changed. Going by file name alone needs no include paths, and errs towards too many.
pub type ChangedHeaders = HashMap<OsString, Instant>;

fn is_header(file: &Path) -> bool {
    LANGUAGES.iter().any(|language| language.is_header(file))
}

/// The sources that hold `word` and include a changed header, directly or not, each with the time of the latest change.
pub fn holding(
    word: &str,
    changed: &ChangedHeaders,
    root: &Path,
    is_source: impl Fn(&Path) -> bool + Sync,
    size_limit: u64,
) -> HashMap<PathBuf, Instant> {
    let includers: Mutex<HashMap<OsString, Vec<(PathBuf, bool)>>> = Mutex::default();
    files(root, |file| {
        if let Some(Ok(text)) = (is_source(&file) || is_header(&file)).then(|| text::read(&file, size_limit)) {
            let holds = is_source(&file) && text.as_str().contains(word);
            let names: Vec<_> = text.as_str().lines().filter_map(included_name).collect();
            let mut includers = includers.lock();
            names.into_iter().for_each(|name| includers.entry(name.into()).or_default().push((file.clone(), holds)));
        }
        true
    });
    let (mut includers, mut found) = (includers.into_inner(), HashMap::new());
    let mut latest_first = Vec::from_iter(changed);
    latest_first.sort_by_key(|(_, time)| Reverse(**time));
    for (header, time) in latest_first {
        let mut names = vec![header.clone()];
        while let Some(name) = names.pop() {
            for (file, holds) in includers.remove(&name).unwrap_or_default() {
                names.extend(file.file_name().map(OsString::from));
                if holds {
                    found.entry(file).or_insert(*time);
                }
            }
        }
    }
    found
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
    fn includers_are_followed_through_other_headers_and_cycles() {
        let root = tempfile::tempdir().unwrap();
        for (name, text) in [
            ("changed.h", "#include \"middle.h\""),
            ("middle.h", " # include <lib/changed.h>"),
            ("indirect.c", "#include \"middle.h\"\nword"),
            ("without_the_word.c", "#include \"changed.h\""),
            ("unrelated.c", "#include <stdio.h>\nword"),
        ] {
            std::fs::write(root.path().join(name), text).unwrap();
        }
        let found = holding("word", &[("changed.h".into(), Instant::now())].into(), root.path(), |_| true, 100);
        assert_eq!(Vec::from_iter(found.into_keys()), [root.path().join("indirect.c")]);
    }
}
