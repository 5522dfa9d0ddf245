//! Who calls what, by name. A survey keeps the texts that it reads, so that it can answer for many functions.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use regex::Regex;

use super::answer::name_at;
use super::grammar::Grammar;
use super::mention::{Access, Declaration, Span};
use super::project::{Found, ProjectFiles};
use super::regions::Regions;
use super::resolve::{Meaning, Resolver};
use super::site::Level;
use super::usage::{Item, Use};
use super::{Kind, Usage, lineage};
use crate::seam::Position;
use crate::text::{identifiers, is_identifier_char};

/// Words that stand before a bracket and call nothing.
const CONTROL: [&str; 18] = [
    "if", "elif", "else", "for", "while", "switch", "return", "sizeof", "catch", "in", "and", "or", "not", "let",
    "void", "int", "func", "function",
];
/// What follows the name of a function where it is declared or called.
const AFTER_A_FUNCTION: &str = r"^(?:\s*[(<\[]|!?\s*[=:]\s*(?:async\b|function\b|[(<]|\w+\s*=>))";
/// How many declarations are followed from a value to its type.
const MAX_TYPE_STEPS: usize = 6;

pub struct Survey<'a> {
    project: &'a ProjectFiles<'a>,
    resolver: Resolver<'a>,
}

/// What one name in a function's body seems to mean.
pub struct Mentioned {
    pub name: String,
    pub site: Use,
    /// `None` if the project declares no such thing, or if a value may be one of several.
    pub meant: Option<Item>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Likelihood {
    Likely,
    /// A namesake fits better.
    Possible,
    Excluded,
}

#[derive(Default)]
pub struct Users {
    /// Each with the method that it goes through, if it names another.
    pub sure: Vec<(Use, Option<Item>)>,
    /// How many other calls may mean it, though they more likely mean a namesake.
    pub unsure: usize,
}

fn item(found: &Found) -> Option<Item> {
    Item::declared(&found.name, found, &found.file)
}

fn is(found: &Found, test: impl Fn(&Declaration) -> bool) -> bool {
    found.declaration.as_deref().is_some_and(test)
}

fn is_getter(found: &Found) -> bool {
    is(found, |own| own.is(|rule| rule.getter))
}

/// A declaration's bytes, and the deeper lines after them. Where no bracket closes a body, the excerpt that was parsed
/// may have left out its end.
fn with_indented_lines(source: &str, item: Span, grammar: &Grammar) -> Span {
    let mut prose = Regions::of(grammar.opaque(), &source[item.start..]);
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let own = indent(&source[source[..item.start].rfind('\n').map_or(0, |at| at + 1)..]);
    let mut starts = source[item.end..].match_indices('\n').map(|(at, _)| item.end + at + 1);
    let is_outside = |&at: &usize| {
        let depth = indent(&source[at..]);
        depth <= own && source[at + depth..].starts_with(is_identifier_char) && !prose.hold(at + depth - item.start)
    };
    item.start..starts.find(is_outside).unwrap_or(source.len())
}

impl<'a> Survey<'a> {
    pub(super) fn new(project: &'a ProjectFiles<'a>) -> Self {
        project.keep_texts();
        Self { project, resolver: Resolver::new(project) }
    }

    fn found(&self, file: &Arc<Path>, at: Position) -> Option<Found> {
        name_at(self.project, file, self.project.text(file)?.offset(at))
    }

    fn found_item(&self, item: &Item) -> Option<Found> {
        self.found(&item.file, item.range.start).filter(|_| !item.is_top_level())
    }

    fn use_of(&self, found: &Found) -> Use {
        Use::of(&found.name, found, &found.all, &found.file, Grammar::of(&found.file).unwrap_or(self.project.grammar))
    }

    /// Best first. The flag says that they are one thing.
    fn candidates(&self, found: &Found) -> (Vec<Found>, bool) {
        match self.resolver.resolve_afresh(found) {
            Meaning::Declared(meant) | Meaning::Guessed(meant) if self.resolver.is_namesake(found, &meant) => {
                (Vec::new(), true)
            }
            Meaning::Declared(found) => (found, true),
            Meaning::Guessed(found) => (found, false),
            Meaning::Module(_) | Meaning::Foreign(_) => (Vec::new(), true),
        }
    }

    /// What the name at a position most likely means. For a prototype, that is the body.
    pub fn meaning(&self, file: &Arc<Path>, at: Position) -> Option<Item> {
        item(self.candidates(&self.found(file, at)?).0.first()?)
    }

    /// What is declared at a position. For a prototype, that is the body.
    pub fn declared(&self, file: &Arc<Path>, at: Position) -> Option<Item> {
        let found = self.found(file, at).filter(|found| found.declaration.is_some())?;
        let is_prototype = is(&found, |own| own.is(|rule| rule.prototype));
        is_prototype.then(|| self.meaning(file, at)).flatten().or_else(|| item(&found))
    }

    /// How likely the name at a site is to mean one of `items`.
    pub fn likelihood(&self, site: &Use, items: &[Item]) -> Likelihood {
        let Some(found) = self.found(&site.within.file, site.range.start) else { return Likelihood::Likely };
        let (meant, is_one) = self.candidates(&found);
        // The same declaration may be built in two ways, each with its own prototype.
        let is_it = |found: &Found| {
            item(found).is_some_and(|it| items.iter().any(|item| (&item.name, &item.owner) == (&it.name, &it.owner)))
        };
        match meant.iter().position(is_it) {
            Some(rank) if rank == 0 || is_one => Likelihood::Likely,
            Some(_) => Likelihood::Possible,
            None if found.name.as_ref() != items[0].name => Likelihood::Likely,
            None => Likelihood::Excluded,
        }
    }

    /// Whether a type has a method just by its name and shape, as in Go.
    pub fn is_structural(&self) -> bool {
        self.project.rules.structural
    }

    /// The project's methods that a call may name and yet reach this one.
    pub fn bases(&self, of: &Item) -> Vec<Item> {
        self.found_item(of)
            .iter()
            .flat_map(|found| lineage::bases(self.project, found))
            .filter_map(|it| item(&it))
            .collect()
    }

    /// The project's methods that a call of this one may reach in its place.
    pub fn overriders(&self, of: &Item) -> Vec<Item> {
        self.found_item(of)
            .iter()
            .flat_map(|found| lineage::overriders(self.project, found))
            .filter_map(|it| item(&it))
            .collect()
    }

    /// The type whose calls run this constructor.
    pub fn constructed(&self, of: &Item) -> Option<Item> {
        let found = self.found_item(of).filter(|_| self.is_constructor(of))?;
        let named = self.project.follow(&found.file, found.enclosing_type.as_ref()?)?;
        // A constructor that is written outside its class only mentions the class.
        item(&named).or_else(|| item(self.candidates(&named).0.first()?)).filter(|made| made != of)
    }

    /// Where the types that derive from `base` run its constructor by calling `super`.
    fn super_calls(&self, base: &Item) -> Vec<Use> {
        let (project, mut calls) = (self.project, Vec::new());
        for named in project.search(project.files(), &base.name) {
            let is_base = || self.candidates(&named).0.first().and_then(item).as_ref() == Some(base);
            let Some(heir) = named.heir.as_ref().filter(|_| is_base()) else { continue };
            let supers = project.rules.supers.iter();
            let supers = supers.flat_map(|word| project.search(std::slice::from_ref(&named.file), word));
            let is_in_heir = |found: &Found| found.enclosing_type.as_ref().is_some_and(|own| own.name == heir.name);
            calls.extend(supers.filter(|found| found.is_called && is_in_heir(found)).map(|found| self.use_of(&found)));
        }
        calls
    }

    /// Whether reading an item's name runs it.
    pub fn is_getter(&self, item: &Item) -> bool {
        self.found_item(item).is_some_and(|found| is_getter(&found))
    }

    /// Whether an item is a method with no body of its own.
    pub fn is_abstract(&self, item: &Item) -> bool {
        self.found_item(item).is_some_and(|found| lineage::is_abstract(&found))
    }

    /// Where the names are written that these imports give to what they import.
    pub fn renamed_uses(&self, imports: &[Use]) -> Vec<Use> {
        let imports = imports.iter().filter_map(|import| self.found(&import.within.file, import.range.start));
        let is_import = |found: Found| is(&found, |own| own.kind == Kind::Import);
        let renamed = imports.flat_map(|import| self.renamings(&import));
        let bound = renamed.filter(|found| found.binding.is_some_and(|index| is_import(found.sibling(index))));
        bound.map(|found| self.use_of(&found)).collect()
    }

    fn is_constructor(&self, item: &Item) -> bool {
        self.project.rules.constructors.contains(&item.name) || item.owner.as_ref() == Some(&item.name)
    }

    /// Every place that seems to call an item or to use it as a value.
    pub fn users(&self, of: &Item) -> Users {
        let mut users = self.users_by_its_name(of);
        if let Some(made) = self.constructed(of) {
            let calls = self.users_by_its_name(&made).sure.into_iter().filter(|(site, _)| site.usage == Usage::Call);
            users.sure.extend(calls);
            if self.project.rules.super_constructs {
                users.sure.extend(self.super_calls(&made).into_iter().map(|site| (site, None)));
            }
        }
        users
    }

    fn users_by_its_name(&self, of: &Item) -> Users {
        let (Some(target), mut users) = (self.found_item(of), Users::default()) else { return Users::default() };
        let (is_local, is_member) =
            (is(&target, |own| own.level == Level::Local), is(&target, |own| own.level == Level::Member));
        let mut all = if is_local {
            target.siblings().collect()
        } else {
            self.project.search(self.project.files(), &target.name)
        };
        let is_rival = |own: &Declaration| {
            own.level == Level::Module && own.kind != Kind::Import && !own.is(|rule| rule.prototype)
        };
        let is_unique = !is_local && !is_member && !all.iter().any(|other| !other.is(&target) && is(other, is_rival));
        all.extend(Vec::from_iter(all.iter().flat_map(|found| self.renamings(found))));
        let (bases, mut known) = (lineage::bases(self.project, &target), HashMap::new());
        for found in all.iter().filter(|found| !found.is_quoted && found.access != Access::Argument) {
            let mut site = self.use_of(found);
            if !matches!(site.usage, Usage::Call | Usage::Read) || self.project.cancel.reason().is_some() {
                continue;
            }
            // Bare names with one binding, in one type of one file, mean one thing.
            let key = (
                found.file.clone(),
                found.name.clone(),
                found.binding,
                found.enclosing_type.as_ref().map(|it| it.at),
                (!found.is_bare()).then_some(found.at),
            );
            let is_plain = is_unique
                && found.is_bare()
                && found.binding.is_none()
                && found.enclosing_type.is_none()
                && self.project.rules.preprocessed;
            let (meant, is_one) = known
                .entry(key)
                .or_insert_with(|| if is_plain { (vec![target.clone()], true) } else { self.candidates(found) });
            if *is_one && is_getter(&target) {
                site.usage = Usage::Call;
            }
            let likeliest = &meant[..meant.len().min(if *is_one { usize::MAX } else { 1 })];
            // A field or a variable of the same name is more likely than a method that is not called.
            let is_doubtful_value = !*is_one && site.usage == Usage::Read;
            if likeliest.iter().any(|it| it.is(&target)) && !is_doubtful_value {
                users.sure.push((site, None));
            } else if let Some(base) =
                bases.iter().find(|base| likeliest.iter().any(|it| it.is(base)) && !is_doubtful_value && !site.is_exact)
            {
                users.sure.push((site, item(base)));
            } else if site.usage == Usage::Call && meant.iter().any(|it| it.is(&target)) {
                users.unsure += 1;
            }
        }
        users
    }

    /// The mentions of the name that an import gives to this one.
    fn renamings(&self, found: &Found) -> Vec<Found> {
        let alias = self.project.text(&found.file).filter(|_| found.module.is_some()).and_then(|text| {
            let rest = text.as_str()[found.at + found.name.len()..].trim_start().strip_prefix("as ")?;
            Some(rest[identifiers(rest).next()?].to_owned())
        });
        alias.map(|alias| self.project.search(std::slice::from_ref(&found.file), &alias)).unwrap_or_default()
    }

    /// What an item's own code calls, and the functions that it uses as values, in order. A type's code is that of its
    /// constructors.
    pub fn mentioned(&self, by: &Item) -> Vec<Mentioned> {
        let (Some(found), Some(text)) = (self.found_item(by), self.project.text(&by.file)) else { return Vec::new() };
        let whole = |own: &Declaration| with_indented_lines(text.as_str(), own.item.clone(), self.project.grammar);
        let span = found.declaration.as_deref().map_or(0..0, whole);
        let names = Vec::from_iter(self.function_names(text.as_str().get(span.clone()).unwrap_or_default()));
        let mut all: Vec<_> = names
            .par_iter()
            .flat_map_iter({
                let project = self.project;
                |name| project.search(std::slice::from_ref(&by.file), name)
            })
            .filter(|found| span.contains(&found.at) && found.access != Access::Argument)
            .collect();
        all.sort_by_key(|found| found.at);
        let is_own = |within: &Item| {
            // No name leads to a method of an object that has none, such as one that is passed as an argument.
            let is_callback = within.is_member && within.owner.is_none() && by.range.start < within.range.start;
            within == by || is_callback || (self.is_constructor(within) && within.owner.as_ref() == Some(&by.name))
        };
        let mut known = HashMap::new();
        let mentioned = |found: &Found| {
            let mut site = Some(self.use_of(found))
                .filter(|site| matches!(site.usage, Usage::Call | Usage::Read) && is_own(&site.within))?;
            let key = (found.name.clone(), found.binding, (!found.is_bare()).then_some(found.at));
            let (meant, is_one) = known.entry(key).or_insert_with(|| self.candidates(found));
            if *is_one && meant.first().is_some_and(is_getter) {
                site.usage = Usage::Call;
            }
            let (is_call, may_be_function) =
                (site.usage == Usage::Call, meant.iter().any(|it| is(it, |own| own.kind.is_function())));
            // Only a server can tell whether a doubtful name that is not called is a function.
            let meant = meant.first().filter(|_| is_call || *is_one).and_then(item);
            (is_call || may_be_function).then(|| Mentioned { name: found.name.to_string(), site, meant })
        };
        all.iter().filter_map(mentioned).collect()
    }

    /// The words of some code that are written like a function, there or anywhere in the project.
    fn function_names(&self, code: &str) -> BTreeSet<String> {
        let Ok(after) = Regex::new(AFTER_A_FUNCTION) else { return BTreeSet::new() };
        let mut prose = Regions::of(self.project.grammar.opaque(), code);
        let (mut names, mut others) = (BTreeSet::new(), HashSet::new());
        for word in identifiers(code) {
            let (name, rest) = (&code[word.clone()], &code[word.end..]);
            let is_called = rest.trim_start_matches('!').starts_with(['(', '`']) || rest.starts_with("::<");
            let is_in_prose = prose.hold(word.start);
            match () {
                () if CONTROL.contains(&name) && !code[..word.start].ends_with(['.', ':']) => {}
                () if is_called
                    || (!is_in_prose && code[..word.start].ends_with(['<', '@']))
                    || code[..word.start].ends_with("new ") =>
                {
                    let mark = usize::from(code[..word.start].ends_with('#'));
                    names.insert(code[word.start - mark..word.end].to_owned());
                }
                // A string may have code between braces.
                () if !is_in_prose || code[..word.start].ends_with(['.', '{']) => _ = others.insert(name),
                () => {}
            }
        }
        others.retain(|name| !names.contains(*name));
        let project = self.project;
        let in_file = |file| {
            let text = project.read(file)?;
            let source = text.as_str();
            let words =
                identifiers(source).filter(|word| source[word.end..].starts_with([' ', '(', '<', '[', ':', '=']));
            let words =
                words.filter(|word| others.contains(&source[word.clone()]) && after.is_match(&source[word.end..]));
            Some(words.map(|word| source[word].to_owned()).collect::<HashSet<_>>())
        };
        names.extend(project.files().par_iter().filter_map(in_file).flatten_iter().collect::<HashSet<_>>());
        names
    }

    /// Where the names stand that make up the type written in an item's declaration.
    pub fn written_types(&self, of: &Item) -> Vec<Position> {
        let linked = self.found_item(of).map(|found| self.linked(&found)).unwrap_or_default();
        linked.iter().filter(|found| self.use_of(found).usage == Usage::Type).map(|found| found.range.start).collect()
    }

    fn linked(&self, found: &Found) -> Vec<Found> {
        found
            .declaration
            .iter()
            .flat_map(|own| &own.links)
            .filter_map(|link| self.project.follow(&found.file, link))
            .collect()
    }

    /// The project's types that an item's value seems to have, by what it is made from.
    pub fn inferred_types(&self, of: &Item) -> Vec<Item> {
        let (mut open, mut types) = (Vec::from_iter(self.found_item(of)), Vec::new());
        for _ in 0..MAX_TYPE_STEPS {
            let meant = open
                .iter()
                .flat_map(|found| self.linked(found))
                .filter_map(|found| self.candidates(&found).0.into_iter().next());
            let (reached, further): (Vec<_>, _) = meant.partition(|found| is(found, |own| own.kind.is_type()));
            types.extend(reached.iter().filter_map(item));
            open = further;
        }
        types
    }
}
