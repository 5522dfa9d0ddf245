//! How the names at given places of one file are used.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use super::cache::Cache;
use super::effort::MAX_BYTES;
use super::extract;
use super::grammar::Grammar;
use super::kind::Usage;
use super::mention::Mention;
use super::usage::{Item, Use};
use crate::seam::{Cancel, Position};
use crate::text::{Offset, Text, identifier_at};

/// One for each position that has a name. Where no grammar reads it, the text after the name decides.
pub fn at(
    cache: &Cache<Vec<Mention>>,
    file: &Arc<Path>,
    text: &Text,
    positions: &[Position],
    cancel: &Cancel,
) -> Vec<Option<Use>> {
    let grammar = Grammar::of(file).filter(|_| text.as_str().len() as u64 <= MAX_BYTES);
    let (source, mut by_name) = (text.as_str(), HashMap::new());
    let use_at = |position: &Position| {
        let words = spellings(source, text.offset(*position));
        let parsed = words.iter().find_map(|word| {
            let (grammar, name) = (grammar?, &source[word.clone()]);
            let all = by_name
                .entry(name)
                .or_insert_with(|| extract::cached(cache, name, text, grammar, cancel).unwrap_or_default());
            let index = all.binary_search_by_key(&word.start, |mention| mention.at).ok()?;
            Some(Use::of(name, &all[index], all, file, grammar))
        });
        parsed.or_else(|| {
            let word = words.last()?.clone();
            let usage = Usage::before(&source[word.end..]);
            Some(Use {
                range: text.range_of(word),
                usage,
                within: Item::top_level(file),
                declares: None,
                is_exact: false,
            })
        })
    };
    positions.iter().map(use_at).collect()
}

/// The bytes of the name at an offset, or of the one that ends there. A private member, a destructor and a raw
/// identifier have a mark that may be part of the name, so that spelling comes first.
pub fn spellings(source: &str, Offset(at): Offset) -> Vec<std::ops::Range<usize>> {
    let sigil = source[at..].starts_with(['#', '~']).then_some(at + 1);
    let Some(word) =
        [Some(at), sigil, at.checked_sub(1)].into_iter().flatten().find_map(|at| identifier_at(source, at))
    else {
        return Vec::new();
    };
    let marked = ["r#", "#", "~"].into_iter().filter_map(|mark| Some(source[..word.start].strip_suffix(mark)?.len()));
    marked.chain([word.start]).map(|start| start..word.end).collect()
}
