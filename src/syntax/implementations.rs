//! What implements a type or a method.

use std::collections::{HashSet, VecDeque};
use std::path::Path;

use indexmap::IndexMap;
use rayon::prelude::*;

use super::Kind;
use super::mention::Declaration;
use super::outline::Outline;
use super::project::{File, Found, ProjectFiles};
use super::resolve::{Meaning, Resolver};
use super::site::Level;
use crate::seam::{Location, Note, Position, Uri};
use crate::text::identifiers;

/// The most types whose own heirs are looked for: each takes a search of the project.
const MAX_BASES: usize = 32;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Implementer {
    pub location: Location,
    pub evidence: Evidence,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Evidence {
    /// It is a type that names a base at this position of its file.
    Base(Position),
    /// It is a method of the same name.
    Override,
    /// It has the right methods, in a language where that is enough.
    Shape,
}

/// What is asked for implementations.
enum Sought {
    Nothing,
    /// An interface of a structural language.
    Shape(Found),
    Type(String),
    Function {
        name: String,
        level: Level,
        owner: Option<String>,
    },
}

fn sought(project: &ProjectFiles, subject: &Found) -> Sought {
    let meant = match Resolver::new(project).resolve(subject) {
        Meaning::Declared(found) | Meaning::Guessed(found) => found.into_iter().next(),
        Meaning::Module(_) => return Sought::Nothing,
        Meaning::Foreign(_) => None,
    };
    // An import may have renamed it.
    let name = meant.as_ref().map_or(&subject.name, |meant| &meant.name).to_string();
    match meant.as_ref().and_then(|meant| Some((meant, meant.declaration.as_deref()?))) {
        Some((_, own)) if own.level == Level::Local && !own.kind.is_type() => Sought::Nothing,
        Some((meant, own)) if own.kind == Kind::Interface && project.rules.structural => Sought::Shape(meant.clone()),
        Some((_, own)) if own.kind.is_type() => Sought::Type(name),
        Some((_, own)) => Sought::Function { name, level: own.level, owner: own.owner.clone() },
        None if subject.is_called && !subject.is_bare() => Sought::Function { name, level: Level::Member, owner: None },
        None => Sought::Type(name),
    }
}

/// For a function, every body of its name.
pub fn of(project: &ProjectFiles, subject: &Found) -> Vec<Location> {
    match sought(project, subject) {
        Sought::Nothing => Vec::new(),
        Sought::Shape(interface) => with_its_methods(project, &interface),
        Sought::Type(name) => heirs(project, &name).into_keys().collect(),
        Sought::Function { name, level, .. } => bodies(project, &name, level).iter().map(Found::location).collect(),
    }
}

/// For a method, only the bodies in types that derive from its own.
pub fn derived(project: &ProjectFiles, subject: &Found) -> Vec<Implementer> {
    let each = |found: Vec<Found>, evidence| {
        found.iter().map(|it| Implementer { location: it.location(), evidence }).collect()
    };
    match sought(project, subject) {
        Sought::Nothing | Sought::Function { level: Level::Module | Level::Local, .. } => Vec::new(),
        Sought::Shape(interface) => {
            let implementer = |location| Implementer { location, evidence: Evidence::Shape };
            with_its_methods(project, &interface).into_iter().map(implementer).collect()
        }
        Sought::Type(name) => {
            let implementer = |(location, (_, base))| Implementer { location, evidence: Evidence::Base(base) };
            heirs(project, &name).into_iter().map(implementer).collect()
        }
        Sought::Function { name, level, .. } if project.rules.structural => {
            each(bodies(project, &name, level), Evidence::Shape)
        }
        Sought::Function { name, level, owner } => {
            let mut found = bodies(project, &name, level);
            if let Some(owner) = owner {
                let heirs = heirs(project, &owner).into_values().map(|(heir, _)| heir);
                let heirs: HashSet<_> = heirs.filter(|heir| *heir != owner).collect();
                found
                    .retain(|found| found.declaration.iter().flat_map(|own| &own.owner).any(|own| heirs.contains(own)));
            }
            each(found, Evidence::Override)
        }
    }
}

/// The functions of a name that have a body.
fn bodies(project: &ProjectFiles, name: &str, level: Level) -> Vec<Found> {
    let is_body = |own: &Declaration| own.kind.is_function() && own.level == level && own.body_start.is_some();
    let mut found = project.declarations(project.files(), name);
    found.retain(|found| found.declaration.as_deref().is_some_and(is_body));
    found
}

/// The types that name a type as a base, and those that name them; and the type's own `impl` blocks.
/// Each comes with its name, and with where it names its base.
pub fn heirs(project: &ProjectFiles, name: &str) -> IndexMap<Location, (String, Position)> {
    let (mut bases, mut seen) = (VecDeque::from([name.to_owned()]), HashSet::from([name.to_owned()]));
    let mut locations = IndexMap::new();
    for _ in 0..MAX_BASES {
        let Some(base) = bases.pop_front() else { break };
        for found in project.search(project.files(), &base) {
            let Some(heir) = &found.heir else { continue };
            let location = Location { uri: Uri::from_path(&found.file), range: heir.range };
            locations.entry(location).or_insert((heir.name.clone(), found.range.start));
            // An `impl` gives its type no heirs: only a declaration passes a base on.
            if !heir.is_impl && seen.insert(heir.name.clone()) {
                bases.push_back(heir.name.clone());
            }
        }
    }
    if !bases.is_empty() {
        project.note(Note::SubtypesLeft(bases.len()));
    }
    locations
}

/// The names of the methods that an interface lists. The longest name is likely the rarest, and comes last.
pub fn method_names(project: &ProjectFiles, interface: &Found) -> Vec<String> {
    let outline = project.text(&interface.file).and_then(|text| Outline::of(project.grammar, &text, project.cancel));
    let symbols = outline.map(|outline| outline.symbols).unwrap_or_default();
    let own = symbols.iter().position(|symbol| symbol.name_range == interface.range);
    let methods = symbols.iter().filter(|symbol| own.is_some() && symbol.parent == own && symbol.kind == Kind::Method);
    let mut methods: Vec<_> = methods.map(|method| method.name.clone()).collect();
    methods.sort_by_key(String::len);
    methods
}

/// The types that have a method of each name that an interface lists.
pub fn with_its_methods(project: &ProjectFiles, interface: &Found) -> Vec<Location> {
    let mut methods = method_names(project, interface);
    // Only the folders that have the rarest name are searched for the others.
    let Some(rarest) = methods.pop() else {
        project.note(Note::NoMethods(interface.name.to_string()));
        return Vec::new();
    };
    let owner =
        |found: &Found| Some((found.file.parent().map(Path::to_owned)?, found.declaration.as_ref()?.owner.clone()?));
    let mut types: Vec<_> = bodies(project, &rarest, Level::Member).iter().filter_map(owner).collect();
    types.sort();
    types.dedup();
    let mut implementers = Vec::new();
    for in_folder in types.chunk_by(|a, b| a.0 == b.0) {
        let files = project.files_in(&in_folder[0].0);
        let mut names: Vec<_> = in_folder.iter().collect();
        for method in &methods {
            if !names.is_empty() {
                let owners: HashSet<_> = project.declarations(&files, method).iter().filter_map(owner).collect();
                names.retain(|name| owners.contains(name));
            }
        }
        let names: HashSet<_> = names.into_iter().map(|(_, name)| name.as_str()).collect();
        implementers.extend(types_named(project, &files, &names));
    }
    if methods.is_empty() || !implementers.is_empty() {
        project.note(Note::MethodNamesOnly);
    }
    implementers
}

/// Where `files` declare types with these names, by name. Each file is parsed once, however many names there are.
fn types_named(project: &ProjectFiles, files: &[File], names: &HashSet<&str>) -> Vec<Location> {
    let in_file = |file: &File| {
        let text = project.read(file)?;
        identifiers(text.as_str()).find(|word| names.contains(&text.as_str()[word.clone()]))?;
        let (symbols, uri) = (Outline::of(project.grammar, &text, project.cancel)?.symbols, Uri::from_path(file));
        let types =
            symbols.into_iter().filter(|it| it.parent.is_none() && it.kind.is_type() && names.contains(&*it.name));
        Some(types.map(move |symbol| (symbol.name, Location { uri: uri.clone(), range: symbol.name_range })))
    };
    let mut found: Vec<_> = files.par_iter().filter_map(in_file).flatten_iter().collect();
    found.sort_by(|a, b| a.0.cmp(&b.0));
    found.into_iter().map(|(_, location)| location).collect()
}
