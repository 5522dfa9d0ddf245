//! Which language a file is in: by its extension, by its name, or by its `#!` line.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::row::{Dialect, Holder, Language};
use super::table::LANGUAGES;
use crate::seam::Extension;

/// The longest `#!` line that Linux reads.
const SHEBANG_BYTES: u64 = 256;

impl Language {
    /// Reads the first line of a file that has no extension.
    pub fn of(file: &Path) -> Option<&'static Self> {
        Self::with(&routing_extension(file)?).map(|(language, _)| language)
    }

    pub fn with(extension: &Extension) -> Option<(&'static Self, &'static Dialect)> {
        dialects().find(|(_, dialect)| dialect.extensions.contains(&extension.as_str()))
    }

    /// The language of a file, or the one whose code it holds.
    pub fn held_in(file: &Path) -> Option<&'static Self> {
        Self::of(file).or_else(|| LANGUAGES.iter().find(|language| language.holder_of(file).is_some()))
    }

    pub fn holder_of(&self, file: &Path) -> Option<&'static Holder> {
        self.holders.iter().find(|holder| holder.extensions.iter().any(|ending| has_ending(file, ending)))
    }

    pub fn is_header(&self, file: &Path) -> bool {
        self.headers.iter().any(|ending| has_ending(file, ending))
    }
}

impl PartialEq for Language {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

fn dialects() -> impl Iterator<Item = (&'static Language, &'static Dialect)> {
    LANGUAGES.iter().flat_map(|language| language.dialects.iter().map(move |dialect| (language, dialect)))
}

fn has_ending(file: &Path, ending: &str) -> bool {
    let path = file.as_os_str().as_encoded_bytes();
    path.len().checked_sub(ending.len()).is_some_and(|start| path[start..].eq_ignore_ascii_case(ending.as_bytes()))
}

/// Whether a file only declares the types of what another defines.
pub fn is_stub(file: &Path) -> bool {
    LANGUAGES.iter().flat_map(|language| language.stubs).any(|ending| has_ending(file, ending))
}

/// The extension that a file is routed by: its own, or else that of the language which its name or `#!` line gives.
pub fn routing_extension(file: &Path) -> Option<Extension> {
    Extension::of(file).or_else(|| script_extension(file, &first_bytes(file).unwrap_or_default()))
}

/// For a file that has no extension, and whose text starts with `start`.
pub fn script_extension(file: &Path, start: &str) -> Option<Extension> {
    let (name, interpreter) = (file.file_name()?.to_str()?, interpreter(start));
    let (_, dialect) = dialects().find(|(_, dialect)| {
        dialect.file_names.contains(&name) || interpreter.is_some_and(|it| dialect.interpreters.contains(&it))
    })?;
    Extension::parse(dialect.extensions.first()?).ok()
}

fn first_bytes(file: &Path) -> Option<String> {
    let mut bytes = Vec::new();
    // Looked at before it is opened, because opening a FIFO blocks, and so does reading some of the kernel's empty files.
    file.metadata().ok().filter(|metadata| metadata.is_file() && metadata.len() > 0)?;
    File::open(file).ok()?.take(SHEBANG_BYTES).read_to_end(&mut bytes).ok()?;
    Some(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

/// The program of a `#!` line, without its folder, its version, or the `env` before it.
fn interpreter(start: &str) -> Option<&str> {
    let words = start.strip_prefix("#!")?.lines().next()?.split_whitespace();
    let mut programs =
        words.filter(|word| !word.starts_with('-') && !word.contains('=')).flat_map(|word| word.rsplit('/').next());
    let program = programs.find(|program| !matches!(*program, "env" | "npx"))?;
    Some(program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_script_is_known_by_its_interpreter_or_its_name() {
        for (name, start, expected) in [
            ("report", "#!/usr/bin/python3.11\nimport a\n", Some(".py")),
            ("report", "#!/usr/bin/env python3\r\n", Some(".py")),
            ("report", "#! /usr/bin/env -S A=1 uv run --script\n", Some(".py")),
            ("serve", "#!/usr/bin/env node\n", Some(".js")),
            ("serve", "#!/usr/bin/env -S npx tsx\n", Some(".ts")),
            ("SConstruct", "", Some(".py")),
            ("report", "#!/usr/bin/perl\n", None),
            ("README", "python\n", None),
        ] {
            let found = script_extension(Path::new(name), start);
            assert_eq!(found.as_ref().map(Extension::as_str), expected, "{start}");
        }
    }

    #[test]
    fn no_extension_has_two_languages_and_every_pattern_compiles() {
        let mut extensions = Vec::from_iter(dialects().flat_map(|(_, dialect)| dialect.extensions));
        let holders = || LANGUAGES.iter().flat_map(|language| language.holders);
        extensions.extend(holders().flat_map(|holder| holder.extensions));
        assert_eq!(std::collections::HashSet::<_>::from_iter(&extensions).len(), extensions.len());
        let patterns = holders().flat_map(|holder| [holder.code, holder.prose]);
        for pattern in patterns.chain(LANGUAGES.iter().map(|language| language.prose)).flatten() {
            regex::bytes::RegexBuilder::new(pattern).unicode(false).build().unwrap();
        }
    }
}
