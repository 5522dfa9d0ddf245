//! Finds what a mention means: by scope, then by import, then by the type of its receiver, then by rank.

use std::cell::{Cell, RefCell};

use super::Kind;
use super::mention::{Access, Declaration, Link};
use super::modules::{self, Whereabouts};
use super::project::{File, Found, ProjectFiles, distance};
use super::rank::{Fit, Ranker};
use super::rules::{BareMembers, BareReach, Space};
use super::site::Level;
use crate::seam::Note;

/// The most names that one query follows to learn a type.
const MAX_STEPS: usize = 48;
/// The most modules that one name is looked for in, through wildcard imports.
const MAX_WILDCARDS: usize = 200;
/// A search for mere candidates widens from this many files, until it has enough of them.
const FIRST_FILES: usize = 400;
const ENOUGH_CANDIDATES: usize = 50;

pub enum Meaning {
    /// Declarations of one thing, bodies first. Never empty.
    Declared(Vec<Found>),
    /// Whatever has the name, best first.
    Guessed(Vec<Found>),
    Module(Vec<File>),
    /// It comes from outside the project, by this import.
    Foreign(Found),
}

impl Meaning {
    const NOTHING: Self = Self::Guessed(Vec::new());
}

/// Something whose members a receiver may have.
enum Holder {
    Named(Found),
    Module(Vec<File>),
}

pub struct Resolver<'a> {
    project: &'a ProjectFiles<'a>,
    ranker: Ranker<'a>,
    steps: Cell<usize>,
    /// The mentions being resolved, from the one that was asked about.
    trail: RefCell<Vec<Found>>,
    /// The mention that was asked about is a member that no type of its receiver declares.
    is_unheld: Cell<bool>,
}

fn flagged(found: &Found, test: impl Fn(&Declaration) -> bool) -> bool {
    found.declaration.as_deref().is_some_and(test)
}

fn is_tentative(found: &Found) -> bool {
    flagged(found, |own| own.is(|rule| rule.tentative))
}

fn is_prototype(found: &Found) -> bool {
    flagged(found, |own| own.is(|rule| rule.prototype))
}

impl<'a> Resolver<'a> {
    pub fn new(project: &'a ProjectFiles<'a>) -> Self {
        Self {
            project,
            ranker: Ranker::new(project),
            steps: Cell::new(0),
            trail: RefCell::default(),
            is_unheld: Cell::new(false),
        }
    }

    /// Like [`Resolver::resolve`], for one that has resolved other mentions.
    pub fn resolve_afresh(&self, mention: &Found) -> Meaning {
        self.steps.set(0);
        self.is_unheld.set(false);
        self.resolve(mention)
    }

    /// Whether `meant`, which was just found for a member, only shares its name with something outside the project.
    pub fn is_namesake(&self, mention: &Found, meant: &[Found]) -> bool {
        if !self.is_unheld.get() || mention.access != Access::Member || mention.receiver.is_empty() {
            return false;
        }
        self.steps.set(0);
        let has_member = meant.iter().any(|found| flagged(found, |own| own.level == Level::Member));
        let is_on_value = |link: &Link| {
            matches!(self.follow(&mention.file, Some(link)), Meaning::Declared(found)
                if flagged(&found[0], |own| own.kind.is_data() && own.level != Level::Local && !own.links.is_empty()))
        };
        mention
            .receiver
            .iter()
            .all(|link| self.is_foreign(&mention.file, link, meant) || (!has_member && is_on_value(link)))
    }

    /// Whether the thing at `link` has a type from outside the project, to which none of `members` was added.
    fn is_foreign(&self, file: &File, link: &Link, members: &[Found]) -> bool {
        let is_extended = members.iter().any(|found| flagged(found, |own| own.owner.as_ref() == Some(&link.name)));
        let Some(mention) = self.project.follow(file, link).filter(|_| self.steps.get() < MAX_STEPS) else {
            return false;
        };
        // A function may give back the project's own value, but a constructor does not.
        let shows_type = !is_extended && (!mention.is_called || link.name.starts_with(char::is_uppercase));
        link.is_super
            || match self.resolve(&mention) {
                Meaning::Foreign(_) => shows_type,
                Meaning::Guessed(found) => found.is_empty() && mention.is_bare() && shows_type,
                Meaning::Declared(found) => flagged(&found[0], |own| {
                    !own.kind.is_type()
                        && own.links.first().is_some_and(|link| self.is_foreign(&found[0].file, link, members))
                }),
                Meaning::Module(_) => false,
            }
    }

    pub fn resolve(&self, mention: &Found) -> Meaning {
        self.steps.set(self.steps.get() + 1);
        if self.steps.get() > MAX_STEPS && !self.trail.borrow().is_empty()
            || self.trail.borrow().iter().any(|open| open.is(mention))
        {
            return Meaning::NOTHING;
        }
        self.trail.borrow_mut().push(mention.clone());
        let meaning = self.meaning(mention);
        self.trail.borrow_mut().pop();
        meaning
    }

    /// Whether the mention is what was asked about, or another spelling of it, and no step to a receiver's type.
    fn is_asked(&self, mention: &Found) -> bool {
        self.trail.borrow().iter().all(|open| open.name == mention.name || open.module.is_some())
    }

    fn meaning(&self, mention: &Found) -> Meaning {
        let renamed =
            mention.declaration.as_ref().filter(|own| own.kind == Kind::Import).and_then(|own| own.links.first());
        if renamed.is_some() {
            return self.follow(&mention.file, renamed);
        }
        if let Some(module) = &mention.module {
            return self.import(mention, module);
        }
        if let Some(index) = mention.binding {
            return self.bound(mention, mention.sibling(index));
        }
        if flagged(mention, |own| own.level != Level::Local && !own.is(|rule| rule.tentative || rule.embedded)) {
            return self.complete(vec![mention.clone()]);
        }
        let is_self = self.project.rules.selves.iter().any(|word| **word == *mention.name);
        match mention.access {
            Access::Bare if is_self => self.follow(&mention.file, mention.enclosing_type.as_ref()),
            Access::Bare | Access::Shorthand => self.unbound(mention),
            Access::Member | Access::Path | Access::Argument => self.member(mention),
        }
    }

    fn follow(&self, file: &File, link: Option<&Link>) -> Meaning {
        link.and_then(|link| self.project.follow(file, link)).map_or(Meaning::NOTHING, |found| self.resolve(&found))
    }

    /// The meaning of a mention that its own file declares.
    fn bound(&self, mention: &Found, binding: Found) -> Meaning {
        let Some(declaration) = binding.declaration.as_deref() else { return Meaning::NOTHING };
        if declaration.kind == Kind::Import {
            return self.resolve(&binding);
        }
        // A member that a pattern takes out under its own name.
        if binding.access == Access::Shorthand
            && (binding.is(mention) || !self.is_asked(mention))
            && let holders = self.holders(&binding.file, &binding.receiver)
            && let Some(meaning) = self.held(&binding, holders, &mut Vec::new())
        {
            return meaning;
        }
        if declaration.level == Level::Local || (binding.is(mention) && !is_prototype(mention)) {
            return Meaning::Declared(vec![binding]);
        }
        // Overloads, prototypes and conditional versions.
        let is_twin = |other: &Found| {
            flagged(other, |own| own.scope == declaration.scope && own.owner == declaration.owner)
                && self.ranker.fit(mention, other).is_some()
        };
        let twins: Vec<_> = binding.siblings().filter(|other| other.is(&binding) || is_twin(other)).collect();
        self.complete(twins)
    }

    /// Puts bodies before prototypes, and looks for a body where there is none.
    fn complete(&self, mut found: Vec<Found>) -> Meaning {
        found.sort_by_key(|found| (is_tentative(found), is_prototype(found)));
        let Some((first, declaration)) = found.first().and_then(|first| Some((first, first.declaration.as_deref()?)))
        else {
            return Meaning::NOTHING;
        };
        if is_prototype(first) && declaration.kind == Kind::Module {
            let files = modules::child(self.project, &first.file, &first.name);
            if let Some(files) = files.or_else(|| modules::locate(self.project, &first.file, &first.name).files()) {
                return Meaning::Module(files);
            }
        } else if is_prototype(first) && (self.is_asked(first) || declaration.kind.is_type()) {
            let is_body = |other: &Found| {
                !is_prototype(other)
                    && flagged(other, |own| {
                        own.owner == declaration.owner
                            && own.kind != Kind::Import
                            && own.kind != Kind::Macro
                            && (other.file == first.file || !own.is(|rule| rule.private))
                    })
            };
            let bodies = |files: &[File]| {
                let found = match self.project.rules.preprocessed && declaration.kind.is_function() {
                    true => self.project.function_bodies(files, &first.name),
                    false => self.project.declarations(files, &first.name),
                };
                let bodies: Vec<_> = found.into_iter().filter(is_body).collect();
                (!bodies.is_empty()).then_some(bodies)
            };
            let mut bodies = bodies(std::slice::from_ref(&first.file))
                .or_else(|| bodies(&self.project.files_beside(&first.file)))
                .or_else(|| bodies(self.project.files()))
                .unwrap_or_default();
            bodies.sort_by_key(|body| {
                (body.file.file_stem() != first.file.file_stem(), distance(&first.file, &body.file))
            });
            found.splice(..0, bodies);
        }
        // `typedef struct A {} A` is one thing.
        let is_alias = |found: &Found| flagged(found, |own| own.kind == Kind::Type);
        if found.iter().any(is_alias) {
            found.retain(|found| !flagged(found, |own| matches!(own.kind, Kind::Struct | Kind::Enum)));
        }
        // A member that is declared needs no list of the places that fill it in.
        let declared = found.partition_point(|found| !is_tentative(found));
        found.truncate(declared.max(1));
        Meaning::Declared(found)
    }

    /// The meaning of a name inside an import.
    fn import(&self, mention: &Found, module: &str) -> Meaning {
        let place = modules::locate(self.project, &mention.file, module);
        let is_whole = flagged(mention, |own| own.is(|rule| rule.whole));
        // A path that is written in code, not in quotes, ends in its separator: the name may be its last part.
        let is_open = module.is_empty() || module.ends_with([':', '.']) && !module.contains('/');
        let inner = || modules::locate(self.project, &mention.file, &format!("{module}{}", mention.name));
        let place = match place {
            Whereabouts::Files(files) if is_whole => Whereabouts::Files(files),
            Whereabouts::Files(files) => match self.exported(mention, &files) {
                Some(meaning) => return meaning,
                None if is_open => inner().files().map_or(Whereabouts::Unknown, Whereabouts::Files),
                None => Whereabouts::Files(files),
            },
            Whereabouts::Foreign | Whereabouts::Unknown if is_open => inner(),
            elsewhere => elsewhere,
        };
        match place {
            Whereabouts::Files(files) => Meaning::Module(files),
            Whereabouts::Unknown if !is_whole => match self.guess(mention, &[], true) {
                candidates if candidates.is_empty() => Meaning::Foreign(mention.clone()),
                candidates => Meaning::Guessed(candidates),
            },
            Whereabouts::Foreign | Whereabouts::Unknown => Meaning::Foreign(mention.clone()),
        }
    }

    /// What a module has under the mention's name: declared, imported, a module inside it, or taken in by a wildcard.
    fn exported(&self, mention: &Found, files: &[File]) -> Option<Meaning> {
        let (project, rules) = (self.project, self.project.rules);
        let is_exported = |found: &Found| {
            !found.is(mention)
                && !found.is_quoted
                && flagged(found, |own| {
                    own.level == Level::Module
                        && own.owner.is_none()
                        && mention.admits(own.kind, rules.macro_mark.is_some())
                })
        };
        let mut modules = vec![files.to_vec()];
        for next in 0..MAX_WILDCARDS {
            let files = modules.get(next)?;
            let found = project.declarations(files, &mention.name).into_iter().filter(is_exported);
            let (imports, own): (Vec<_>, _) = found.partition(|found| flagged(found, |own| own.kind == Kind::Import));
            if !own.is_empty() {
                return Some(self.complete(self.ranker.order(mention, &[], own)));
            }
            // Where a module is a whole folder, what one of its files imports is that file's alone.
            let passed_on =
                imports.first().filter(|_| !rules.index_files.is_empty()).map(|import| self.resolve(import));
            let passed_on = passed_on.filter(|meaning| !matches!(meaning, Meaning::Guessed(none) if none.is_empty()));
            let meaning =
                passed_on.or_else(|| modules::child(project, files.first()?, &mention.name).map(Meaning::Module));
            if meaning.is_some() {
                return meaning;
            }
            for module in modules::wildcards(project, files.first()?) {
                if !modules.contains(&module) {
                    modules.push(module);
                }
            }
        }
        None
    }

    /// The meaning of a bare name that its file neither declares nor imports.
    fn unbound(&self, mention: &Found) -> Meaning {
        let (project, rules) = (self.project, self.project.rules);
        if rules.bare_members == BareMembers::Always
            && let Some(link) = mention.enclosing_type.as_ref().filter(|link| *link.name != *mention.name)
            && self.is_asked(mention)
            && let Some(meaning) =
                self.held(mention, self.holders(&mention.file, std::slice::from_ref(link)), &mut Vec::new())
        {
            return meaning;
        }
        if rules.foreign.iter().any(|word| **word == *mention.name) && mention.space == Space::Type {
            return Meaning::Foreign(mention.clone());
        }
        let good_in = |files: &[File]| {
            let mut found = self.ranker.rank(mention, &[], project.declarations(files, &mention.name));
            found.retain(|found| self.ranker.fit(mention, found) == Some(Fit::Good));
            (!found.is_empty()).then_some(found)
        };
        let beside = || good_in(&project.files_beside(&mention.file));
        let found = match rules.bare_reach {
            BareReach::Folder => beside(),
            BareReach::Imports | BareReach::Project => {
                let wildcards = modules::wildcards(project, &mention.file);
                if let Some(meaning) = wildcards.iter().find_map(|files| self.exported(mention, files)) {
                    return meaning;
                }
                let imported = Vec::from_iter(self.ranker.imported(&mention.file).iter().cloned());
                let far = rules.bare_reach == BareReach::Project;
                good_in(&imported).or_else(beside).or_else(|| Some(self.guess(mention, &[], far)))
            }
        };
        self.settle(found.unwrap_or_default())
    }

    /// Candidates are one thing if they have at most one body between them, or are versions at the top of one file.
    fn settle(&self, found: Vec<Found>) -> Meaning {
        let bodies = found.iter().filter(|found| !is_prototype(found)).count();
        let is_one_file = found.iter().all(|other| {
            other.file == found[0].file && flagged(other, |own| own.level == Level::Module && own.owner.is_none())
        });
        if bodies < 2 || is_one_file { self.complete(found) } else { Meaning::Guessed(found) }
    }

    fn member(&self, mention: &Found) -> Meaning {
        let mut holders = Vec::new();
        for link in &mention.receiver {
            match self.holders_of(&mention.file, link, &mut holders) {
                Some(import) if mention.receiver.len() == 1 && mention.declaration.is_none() => {
                    return Meaning::Foreign(import);
                }
                _ => {}
            }
        }
        let mut owners = Vec::new();
        if let Some(meaning) = self.held(mention, holders, &mut owners) {
            return meaning;
        }
        // After a word such as `crate`.
        if mention.receiver.is_empty()
            && mention.space == Space::Type
            && mention.access == Access::Path
            && let Some(files) = modules::locate(self.project, &mention.file, &mention.name).files()
        {
            return Meaning::Module(files);
        }
        let mut found = self.guess(mention, &owners, false);
        // `String::new` is no other type's `new`.
        if mention.access == Access::Path && owners.is_empty() && !mention.receiver.is_empty() {
            let is_named = |owner: &String| mention.receiver.iter().any(|link| link.name == *owner);
            found.retain(|found| {
                flagged(found, |own| own.level == Level::Module || own.owner.as_ref().is_some_and(is_named))
            });
        }
        let is_owned =
            |found: &Found| flagged(found, |own| owners.iter().any(|owner| own.owner.as_deref() == Some(&*owner.name)));
        if found.first().is_some_and(is_owned) {
            found.retain(is_owned);
            return self.complete(found);
        }
        if self.trail.borrow().len() == 1 {
            self.is_unheld.set(true);
        }
        // On the way to a type, a member that a known type lacks is the language's own, such as `unwrap`.
        if !owners.is_empty() && !self.is_asked(mention) { Meaning::NOTHING } else { self.settle(found) }
    }

    /// Looks for the mention in each holder, then in their bases. `owners` gathers the types that were tried.
    fn held(&self, mention: &Found, mut holders: Vec<Holder>, owners: &mut Vec<Found>) -> Option<Meaning> {
        let mut filled_in = None;
        while !holders.is_empty() {
            let tried = owners.len();
            for holder in holders {
                let meaning = match holder {
                    Holder::Module(files) => self.exported(mention, &files),
                    Holder::Named(owner) if owners.iter().any(|tried| tried.is(&owner)) => None,
                    Holder::Named(owner) => {
                        owners.push(owner.clone());
                        self.member_of(mention, &owner)
                    }
                };
                match meaning {
                    // A base may declare what this type only assigns to.
                    Some(Meaning::Declared(found)) if found.iter().all(is_tentative) => {
                        _ = filled_in.get_or_insert(found)
                    }
                    Some(meaning) => return Some(meaning),
                    None => {}
                }
            }
            holders = owners[tried..].iter().flat_map(|owner| self.bases(owner)).collect();
        }
        filled_in.map(Meaning::Declared)
    }

    fn member_of(&self, mention: &Found, owner: &Found) -> Option<Meaning> {
        let (project, item) = (self.project, &owner.declaration.as_ref()?.item);
        let own_file = std::slice::from_ref(&owner.file);
        if mention.access == Access::Argument {
            let is_parameter = |found: &Found| {
                item.contains(&found.at) && flagged(found, |own| own.kind == Kind::Parameter || own.kind == Kind::Field)
            };
            let parameter = project.search(own_file, &mention.name).into_iter().find(is_parameter);
            return parameter.map(|parameter| Meaning::Declared(vec![parameter]));
        }
        let members = |files: &[File]| {
            let mut found = project.declarations(files, &mention.name);
            found.retain(|found| {
                flagged(found, |own| own.owner.as_deref() == Some(&*owner.name))
                    && !(found.is(mention) && flagged(found, |own| own.is(|rule| rule.embedded)))
            });
            // Of two types with one name, the members inside this one.
            if found.iter().any(|found| found.file == owner.file && item.contains(&found.at)) {
                found.retain(|found| item.contains(&found.at) || flagged(found, |own| own.kind.is_function()));
            }
            let mut found = self.ranker.order(mention, &[], found);
            // A field, and the method that reads it.
            let kind = |found: &Found| flagged(found, |own| own.kind.is_function());
            let first = kind(found.first()?);
            found.retain(|other| kind(other) == first);
            found.sort_by_key(|found| (found.file != owner.file, !item.contains(&found.at), found.at));
            Some(self.complete(found))
        };
        members(own_file).or_else(|| members(&project.files_beside(&owner.file)))
    }

    fn bases(&self, owner: &Found) -> Vec<Holder> {
        owner.declaration.as_ref().map_or(Vec::new(), |own| self.holders(&owner.file, &own.links))
    }

    fn holders(&self, file: &File, links: &[Link]) -> Vec<Holder> {
        let mut holders = Vec::new();
        for link in links {
            self.holders_of(file, link, &mut holders);
        }
        holders
    }

    /// Adds what holds the members of the thing at `link`. Gives the import if that thing is from outside the project.
    fn holders_of(&self, file: &File, link: &Link, holders: &mut Vec<Holder>) -> Option<Found> {
        if self.steps.get() > MAX_STEPS {
            return None;
        }
        let mention = self.project.follow(file, link)?;
        let is_for_argument = self.trail.borrow().last().is_some_and(|open| open.access == Access::Argument);
        let found = match self.resolve(&mention) {
            Meaning::Declared(found) | Meaning::Guessed(found) => found.into_iter().next(),
            Meaning::Module(files) => {
                holders.push(Holder::Module(files));
                return None;
            }
            Meaning::Foreign(import) => return Some(import).filter(|_| !mention.is_called),
        };
        match found.as_ref().and_then(|found| Some((found, found.declaration.as_deref()?))) {
            Some((found, _)) if link.is_super => holders.extend(self.bases(found)),
            Some((found, own)) if own.kind.is_type() || own.links.is_empty() || is_for_argument => {
                holders.push(Holder::Named(found.clone()));
            }
            Some((found, _)) => {
                let bases = self.bases(found);
                holders.extend(if bases.is_empty() { vec![Holder::Named(found.clone())] } else { bases });
            }
            // What is not the project's most likely unwraps, copies or iterates its receiver.
            None => holders.extend(self.holders(file, &mention.receiver)),
        }
        None
    }

    /// Ranks whatever has the name. A step on the way to a type looks only nearby, unless it must go `far`.
    fn guess(&self, mention: &Found, owners: &[Found], far: bool) -> Vec<Found> {
        let (project, imported) = (self.project, self.ranker.imported(&mention.file));
        let remoteness = |file: &File| if imported.contains(file) { (0, 0) } else { distance(&mention.file, file) };
        let mut files = project.files().to_vec();
        if !far && !self.is_asked(mention) {
            files.retain(|file| remoteness(file) == (0, 0));
        }
        files.sort_by_cached_key(remoteness);
        let (mut found, mut rest, mut count) = (Vec::new(), files.as_slice(), FIRST_FILES);
        while !rest.is_empty() && found.len() < ENOUGH_CANDIDATES {
            let batch;
            (batch, rest) = rest.split_at(count.min(rest.len()));
            let declarations = project.declarations(batch, &mention.name).into_iter();
            found.extend(declarations.filter(|found| self.ranker.fit(mention, found).is_some()));
            count *= 2;
        }
        if !rest.is_empty() && self.is_asked(mention) {
            project.note(Note::NearestOnly { name: mention.name.to_string(), farther_files: rest.len() });
        }
        self.ranker.rank(mention, owners, found)
    }
}
