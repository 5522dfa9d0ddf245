//! Finding declarations by their names alone, in every language of a root.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use parking_lot::Mutex;

use super::cache::Cache;
use super::effort::MAX_BYTES;
use super::grammar::Grammar;
use super::mention::{Declaration, Mention};
use super::project::may_declare;
use super::site::Level;
use super::usage::Item;
use super::{Kind, extract};
use crate::seam::{Cancel, Note};
use crate::text::{self, ReadError, identifiers, whole_words};
use crate::workspace;

/// Which declarations a reader means, best first. A worse one counts only where its name and owner have no better.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    Whole,
    Prototype,
    /// It only fills in a member, or is a function inside another.
    Minor,
}

fn standing(own: &Declaration) -> Option<Standing> {
    match own.kind {
        Kind::Import | Kind::Parameter | Kind::Generic => None,
        _ if own.is(|rule| rule.outer || rule.embedded) => None,
        kind if own.level == Level::Local => (!kind.is_data()).then_some(Standing::Minor),

        _ if own.is(|rule| rule.tentative) => Some(Standing::Minor),
        _ if own.is(|rule| rule.prototype) => Some(Standing::Prototype),
        _ => Some(Standing::Whole),
    }
}

/// In the order of their files. The notes name what could not be searched.
pub fn declarations(
    cache: &Cache<Vec<Mention>>,
    root: &Path,
    names: &[&str],
    is_wanted: &(dyn Fn(&Path) -> bool + Sync),
    cancel: &Cancel,
) -> (Vec<Item>, Vec<Note>) {
    let (found, skipped) = (Mutex::new(Vec::new()), Mutex::new(Vec::new()));
    let search = |file: Arc<Path>| {
        let grammar = is_wanted(&file).then(|| Grammar::of(&file))??;
        let text = match text::read_holding(&file, MAX_BYTES, names) {
            Ok(text) => text.filter(|_| !file.is_symlink())?,
            Err(ReadError::Missing | ReadError::Folder) => return None,
            Err(error) => {
                skipped.lock().push(format!("{} {error}", file.strip_prefix(root).unwrap_or(&file).display()));
                return None;
            }
        };
        let source = text.as_str();
        for name in names
            .iter()
            .filter(|name| whole_words(source, name).any(|at| may_declare(&source[..at], &source[at + name.len()..])))
        {
            let all = extract::cached(cache, name, &text, grammar, cancel)?;
            let declared = all
                .iter()
                .filter_map(|it| Some((Item::declared(name, it, &file)?, standing(it.declaration.as_deref()?)?)));
            found.lock().extend(declared);
        }
        Some(())
    };
    workspace::files(root, |path| {
        search(path.into());
        cancel.reason().is_none()
    });
    let (mut found, mut skipped) = (found.into_inner(), skipped.into_inner());

    // Of the places that fill in one member, the first stands for all.
    found.sort_by(|a, b| {
        (a.1, a.0.file.as_os_str(), a.0.range.start).cmp(&(b.1, b.0.file.as_os_str(), b.0.range.start))
    });
    let mut known = HashSet::new();
    found.retain(|(item, standing)| {
        known.insert((item.name.clone(), item.owner.clone())) || *standing == Standing::Whole
    });
    found.sort_by(|a, b| (a.0.file.as_os_str(), a.0.range.start).cmp(&(b.0.file.as_os_str(), b.0.range.start)));
    skipped.sort();
    let notes = skipped.first().map(|first| Note::NotSearched { count: skipped.len(), first: first.clone() });
    (found.into_iter().map(|(item, _)| item).collect(), Vec::from_iter(notes))
}

/// The words of a root's sources that `is_wanted` takes.
pub fn words(root: &Path, is_wanted: &(dyn Fn(&str) -> bool + Sync), cancel: &Cancel) -> HashSet<String> {
    let found = Mutex::new(HashSet::new());
    workspace::files(root, |path| {
        if let Some(text) = Grammar::of(&path).and_then(|_| text::read(&path, MAX_BYTES).ok()) {
            let words: HashSet<_> = identifiers(text.as_str()).map(|word| &text.as_str()[word]).collect();
            let wanted = Vec::from_iter(words.into_iter().filter(|word| is_wanted(word)).map(str::to_owned));
            found.lock().extend(wanted);
        }
        cancel.reason().is_none()
    });
    found.into_inner()
}
