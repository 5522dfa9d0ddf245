//! A symbol as a person or an agent names it: `name`, `Type.name` or `Type::name`, after an optional `PATH:`.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::config::closeness;
use crate::language::Language;
use crate::seam::{Cancel, Code, Error, Note};
use crate::syntax::{Item, Syntax};
use crate::text::{is_identifier_char, visible_line};
use crate::tool::{Cursor, Place};
use crate::workspace::{is_too_wide, outside_root, shorten_home};

/// How many near names are looked up, and how many of their declarations are offered.
const NEAR: (usize, usize) = (24, 8);
/// How many matches a message lists.
const LISTED: usize = 50;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Name {
    /// A file or a folder, by its whole path or by some parts of it.
    path: Option<PathBuf>,
    /// A type, a module or a package.
    qualifier: Option<String>,
    name: String,
    typed: String,
}

#[derive(Debug)]
pub enum NameError {
    /// With the nearest declarations.
    Unknown(Vec<Item>, Vec<Note>),
    Ambiguous(Vec<Item>),
    Failed(Error),
}

impl Name {
    /// `None` for text that is not written like a name. An existing file wins, which is for the caller to check.
    pub fn parse(typed: &str) -> Option<Self> {
        let lone = |&(at, _): &(usize, &str)| !typed[..at].ends_with(':') && !typed[at + 1..].starts_with(':');
        let (path, rest) = typed
            .rmatch_indices(':')
            .find(lone)
            .map_or((None, typed), |(at, _)| (Some(&typed[..at]), &typed[at + 1..]));
        let mut parts: Vec<_> =
            rest.strip_suffix("()").unwrap_or(rest).split("::").flat_map(|part| part.split('.')).collect();
        let is_word = |part: &&str| {
            let word = part.strip_prefix(['#', '~']).unwrap_or(part);
            !word.is_empty() && word.chars().all(is_identifier_char) && !word.starts_with(|c: char| c.is_ascii_digit())
        };
        let is_no_path = |path: &str| {
            path.is_empty() || path.contains("://") || path.parse::<Place>().is_ok_and(|place| place.line.is_some())
        };
        if !parts.iter().all(is_word) || path.is_some_and(is_no_path) {
            return None;
        }
        let (name, qualifier) = (parts.pop()?.into(), parts.pop().map(Into::into));
        Some(Self { path: path.map(Into::into), qualifier, name, typed: typed.into() })
    }

    /// Whether it was more likely meant as a file, given what it `found`: `main.go` is written like a name too.
    pub fn is_a_missing_file(&self, found: &Result<Item, NameError>) -> bool {
        let is_a_source = self.path.is_none() && Language::held_in(Path::new(&self.typed)).is_some();
        match found {
            Ok(_) | Err(NameError::Ambiguous(_)) => false,
            Err(NameError::Unknown(nearest, _)) => {
                is_a_source
                    || (self.path.is_none() && self.typed.contains('.') && self.name.len() <= 4 && nearest.is_empty())
            }
            Err(NameError::Failed(_)) => is_a_source,
        }
    }

    /// The path that narrows it, if that exists as seen from `folder`.
    pub fn existing_path(&self, folder: &Path) -> Option<PathBuf> {
        folder.join(self.path.as_ref()?).canonicalize().ok()
    }

    /// The one declaration that it names. A path in it is looked for from `folder` first. Blocks.
    pub fn find(&self, syntax: &Syntax, root: &Path, folder: &Path, cancel: &Cancel) -> Result<Item, NameError> {
        let exact = self.existing_path(folder).or_else(|| self.existing_path(root));
        if is_too_wide(root) && exact.is_none() {
            let message =
                format!("{} is no project, so it is not searched for {self}; name one with --root", shorten_home(root));
            return Err(NameError::Failed(Error::new(Code::WorkspaceRequired, message)));
        }
        let is_wanted = |file: &Path| match (&exact, &self.path) {
            (Some(exact), _) => file.starts_with(exact),
            (None, Some(part)) => {
                file.strip_prefix(root).unwrap_or(file).ancestors().any(|above| above.ends_with(part))
            }
            (None, None) => true,
        };
        if let Some(outside) = exact.as_ref().filter(|exact| !exact.starts_with(root)) {
            return Err(NameError::Failed(outside_root(self.path.as_deref().unwrap_or(outside), outside, root)));
        }
        // A file that is named is searched even if it is ignored.
        let (namesakes, notes) =
            syntax.declarations(exact.as_deref().unwrap_or(root), &[&self.name], &is_wanted, cancel);
        cancel.reason().map_or(Ok(()), |reason| Err(NameError::Failed(reason.into())))?;
        let mut matches = self.narrowed(&namesakes, root);
        match matches.len() {
            0 if namesakes.is_empty() => Err(NameError::Unknown(self.nearest(syntax, root, cancel), notes)),
            0 => Err(NameError::Unknown(namesakes.into_iter().take(NEAR.1).collect(), notes)),
            1 => Ok(matches.remove(0)),
            _ => Err(NameError::Ambiguous(matches)),
        }
    }

    fn narrowed(&self, namesakes: &[Item], root: &Path) -> Vec<Item> {
        let only = |is_it: &dyn Fn(&Item) -> bool| Vec::from_iter(namesakes.iter().filter(|item| is_it(item)).cloned());
        let Some(qualifier) = self.qualifier.as_deref() else {
            // In one file, a bare name is how its own function is told from its types' members.
            let free = only(&|item| !item.is_member);
            let is_one_file = self.path.is_some() && namesakes.iter().all(|item| item.file == namesakes[0].file);
            // A type's name alone does not mean its constructors.
            let others = only(&|item| item.owner.as_ref() != Some(&item.name));
            return [free]
                .into_iter()
                .filter(|_| is_one_file)
                .chain([others])
                .find(|it| !it.is_empty())
                .unwrap_or_else(|| namesakes.to_vec());
        };
        let is_in_module = |item: &Item| {
            let inside = item.file.strip_prefix(root).unwrap_or(&item.file).with_extension("");
            !item.is_member && inside.iter().any(|part| part == qualifier)
        };
        Some(only(&|item| item.owner.as_deref() == Some(qualifier)))
            .filter(|it| !it.is_empty())
            .unwrap_or_else(|| only(&is_in_module))
    }

    fn nearest(&self, syntax: &Syntax, root: &Path, cancel: &Cancel) -> Vec<Item> {
        let distance =
            |word: &str| (word.len().abs_diff(self.name.len()) <= 8).then(|| closeness(&self.name, word)).flatten();
        let mut words = Vec::from_iter(syntax.words(root, &|word| distance(word).is_some(), cancel));
        words.sort_by_cached_key(|word| (distance(word), word.clone()));
        let names = Vec::from_iter(words.iter().take(NEAR.0).map(String::as_str));
        let (mut items, _) =
            if names.is_empty() { Default::default() } else { syntax.declarations(root, &names, &|_| true, cancel) };
        items.sort_by_key(|item| (distance(&item.name), item.owner != self.qualifier));
        items.truncate(NEAR.1);
        items
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.typed)
    }
}

impl NameError {
    /// Lists the choices one on a line, each as it can be given back from `folder`.
    pub fn into_error(self, name: &Name, folder: &Path) -> Error {
        let (code, summary, items) = match self {
            Self::Failed(error) => return error,
            Self::Ambiguous(items) => {
                (Code::AmbiguousName, format!("{} things are named {name}; give one of these:", items.len()), items)
            }
            Self::Unknown(items, notes) => {
                let notes: String =
                    notes.iter().map(|note| format!(" ({})", note.to_string().trim_end_matches('.'))).collect();
                let offer = if items.is_empty() { "" } else { "; the nearest are:" };
                (Code::UnknownName, format!("nothing in the project is named {name}{notes}{offer}"), items)
            }
        };
        let spelt = |item: &Item| {
            let path = item.file.strip_prefix(folder).unwrap_or(&item.file).to_string_lossy();
            let is_twin = |other: &&Item| other.file == item.file && other.qualified_name() == item.qualified_name();
            let is_enough = items.iter().filter(is_twin).count() == 1 && Name::parse(&item.qualified_name()).is_some();
            let end = if is_enough { item.qualified_name() } else { Cursor::from(item.range.start).to_string() };
            format!("\n{}:{end}", visible_line(&path))
        };
        let more = (items.len() > LISTED)
            .then(|| format!("\nand {} more; put a folder and a colon before the name", items.len() - LISTED));
        Error::new(code, summary + &items.iter().take(LISTED).map(spelt).chain(more).collect::<String>())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_has_a_qualifier_and_a_path_and_is_no_place() {
        let parts = |typed| {
            Name::parse(typed).map(|it| (it.path.map(|path| path.display().to_string()), it.qualifier, it.name))
        };
        assert_eq!(parts("a b/c.rs:m::T::f()"), Some((Some("a b/c.rs".into()), Some("T".into()), "f".into())));
        assert_eq!(parts("T.#f"), Some((None, Some("T".into()), "#f".into())));
        for other in ["", "a.py:3", "a.py:3:4", "a.py:3:4:def", "src/a.py", ":f", "T.", "file:///a:f", "a b"] {
            assert_eq!(parts(other), None, "{other}");
        }
    }
}
