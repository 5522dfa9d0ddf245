//! Orders the declarations that a mention may mean, when scopes, imports and types do not settle it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use indexmap::IndexSet;

use super::Kind;
use super::mention::{Access, Declaration};
use super::modules;
use super::project::{File, Found, ProjectFiles, distance};
use super::rules::{BareMembers, BareReach};
use super::site::Level;
use crate::text::whole_words;

/// The most included files whose own includes are followed.
const MAX_INCLUDES: usize = 200;

/// How well a declaration suits the way that a mention is written. Best first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Good,
    /// A member where none was named, or the other way round; or private to another file.
    Poor,
}

/// Smaller is better, field by field.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    has_other_owner: bool,
    is_tentative: bool,
    is_test: bool,
    /// A member of a type that has no name, as in a cast.
    is_ownerless: bool,
    is_prototype: bool,
    is_miscalled: bool,
    lacks_hint: bool,
    is_elsewhere: bool,
    is_not_imported: bool,
    has_unnamed_owner: bool,
    distance: (usize, usize),
    /// In the same file.
    bytes_away: usize,
}

pub struct Ranker<'a> {
    project: &'a ProjectFiles<'a>,
    imported: RefCell<HashMap<File, Rc<IndexSet<File>>>>,
}

impl<'a> Ranker<'a> {
    pub fn new(project: &'a ProjectFiles<'a>) -> Self {
        Self { project, imported: RefCell::default() }
    }

    /// The files of the modules that a file imports. What an included file includes is seen too.
    pub fn imported(&self, file: &File) -> Rc<IndexSet<File>> {
        let project = self.project;
        let direct = |file: &File| {
            let modules = modules::imports(project, file).into_iter();
            modules
                .filter_map(|(_, module)| modules::locate(project, file, &module).files())
                .flatten()
                .collect::<Vec<_>>()
        };
        let list = || {
            let mut files = IndexSet::from_iter(direct(file));
            let most = if project.rules.bare_reach == BareReach::Project { MAX_INCLUDES } else { 0 };
            for next in 0..most {
                let Some(more) = files.get_index(next).map(direct) else { break };
                files.extend(more);
            }
            Rc::new(files)
        };
        self.imported.borrow_mut().entry(file.clone()).or_insert_with(list).clone()
    }

    pub fn is_seen_from(&self, from: &File, file: &File) -> bool {
        from == file || self.imported(from).contains(file)
    }

    /// `None` if the mention cannot mean the candidate.
    pub fn fit(&self, mention: &Found, candidate: &Found) -> Option<Fit> {
        let (rules, declaration) = (self.project.rules, candidate.declaration.as_ref()?);
        if declaration.kind == Kind::Import || !mention.admits(declaration.kind, rules.macro_mark.is_some()) {
            return None;
        }
        let is_member = declaration.level == Level::Member;
        let is_filled_in = mention.declaration.as_ref().is_some_and(|own| own.level == Level::Member);
        match mention.access {
            _ if declaration.is(|rule| rule.private)
                && !is_member
                && !self.is_seen_from(&mention.file, &candidate.file) =>
            {
                Some(Fit::Poor)
            }
            _ if mention.module.is_some() && !is_member => Some(Fit::Good),
            Access::Path => Some(Fit::Good),
            Access::Bare if is_member && !is_filled_in => {
                let is_possible = rules.bare_members == BareMembers::Always || declaration.kind == Kind::Variant;
                is_possible.then_some(Fit::Poor)
            }
            Access::Bare => Some(Fit::Good),
            Access::Member | Access::Shorthand => Some(if is_member { Fit::Good } else { Fit::Poor }),
            Access::Argument => is_member.then_some(Fit::Poor),
        }
    }

    /// Keeps the candidates that fit best, in order. `owners` are the types that the mention is thought to be in.
    pub fn rank(&self, mention: &Found, owners: &[Found], mut candidates: Vec<Found>) -> Vec<Found> {
        let best = candidates.iter().filter_map(|candidate| self.fit(mention, candidate)).min();
        candidates.retain(|candidate| best.is_some() && self.fit(mention, candidate) == best);
        self.order(mention, owners, candidates)
    }

    /// Sorts candidates, best first.
    pub fn order(&self, mention: &Found, owners: &[Found], mut candidates: Vec<Found>) -> Vec<Found> {
        if candidates.len() < 2 {
            return candidates;
        }
        let (imported, text) = (self.imported(&mention.file), self.project.text(&mention.file));
        let hints = hints(mention);
        let mut named = HashMap::new();
        let mut rank = |candidate: &Found, declaration: &Declaration| {
            let owner = declaration.owner.as_deref().unwrap_or_default();
            let is_elsewhere = candidate.file != mention.file;
            let is_written = || text.as_ref().is_some_and(|text| whole_words(text.as_str(), owner).next().is_some());
            let is_named =
                owner.is_empty() || !is_elsewhere || *named.entry(owner.to_owned()).or_insert_with(is_written);
            let has_hint = |hint: &String| match mention.module {
                Some(_) => self.project.inside(&candidate.file).iter().any(|part| part.eq_ignore_ascii_case(hint)),
                None => owner.to_lowercase().contains(hint),
            };
            Rank {
                has_other_owner: !owners.iter().any(|own| *own.name == *owner),
                is_tentative: declaration.is(|rule| rule.tentative),
                is_test: is_elsewhere && self.project.is_test(&candidate.file),
                is_ownerless: declaration.level == Level::Member && owner.is_empty(),
                is_prototype: declaration.is(|rule| rule.prototype),
                is_miscalled: match mention.is_called {
                    true => declaration.kind.is_data(),
                    false => declaration.kind == Kind::Method,
                },
                lacks_hint: !hints.iter().any(has_hint),
                is_elsewhere,
                is_not_imported: !imported.contains(&candidate.file),
                has_unnamed_owner: !is_named,
                distance: distance(&mention.file, &candidate.file),
                bytes_away: if is_elsewhere { 0 } else { candidate.at.abs_diff(mention.at) },
            }
        };
        candidates.sort_by_cached_key(|candidate| candidate.declaration.as_ref().map(|own| rank(candidate, own)));
        candidates
    }
}

/// Words that may name the declaration's place: the parts of an import's module, or the end of a receiver's name.
fn hints(mention: &Found) -> Vec<String> {
    let words = |text: &str| text.split(|c: char| !c.is_alphanumeric()).map(str::to_lowercase).collect::<Vec<_>>();
    let mut hints = match &mention.module {
        Some(module) => words(module),
        None => mention.receiver.iter().filter_map(|link| words(&link.name).pop()).collect(),
    };
    hints.retain(|hint| hint.len() > 2);
    hints
}
