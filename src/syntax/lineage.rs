//! The methods that a method overrides or implements, and the other way round.

use std::collections::HashSet;

use indexmap::IndexSet;

use super::Kind;
use super::implementations;
use super::mention::Declaration;
use super::project::{Found, ProjectFiles};
use super::site::Level;
use crate::text::whole_words;

/// The most types that are followed upwards.
const MAX_ANCESTORS: usize = 32;

fn method(found: &Found) -> Option<&Declaration> {
    found
        .declaration
        .as_deref()
        .filter(|own| own.level == Level::Member && own.kind == Kind::Method && own.owner.is_some())
}

fn owner(found: &Found) -> &str {
    method(found).and_then(|own| own.owner.as_deref()).unwrap_or_default()
}

fn types_named(project: &ProjectFiles, name: &str) -> Vec<Found> {
    let mut found = project.declarations(project.files(), name);
    found.retain(|found| found.declaration.as_ref().is_some_and(|own| own.kind.is_type()));
    found
}

/// The methods of the same name in other types.
fn namesakes(project: &ProjectFiles, of: &Found) -> Vec<Found> {
    let mut found = if method(of).is_some() { project.declarations(project.files(), &of.name) } else { Vec::new() };
    found.retain(|other| method(other).is_some() && owner(other) != owner(of));
    found
}

fn is_abstract(found: &Found) -> bool {
    method(found).is_some_and(|own| own.body_start.is_none())
}

/// The project's methods that a call may name and yet reach this one.
pub fn bases(project: &ProjectFiles, of: &Found) -> Vec<Found> {
    let mut others = namesakes(project, of);
    if others.is_empty() {
        return others;
    }
    if project.rules.structural {
        others
            .retain(|other| is_abstract(other) && !is_abstract(of) && shaped_like(project, other).contains(owner(of)));
        return others;
    }
    let mut ancestors = IndexSet::from([owner(of).to_owned()]);
    for next in 0..MAX_ANCESTORS {
        let Some(name) = ancestors.get_index(next) else { break };
        let types = types_named(project, name);
        ancestors.extend(
            types.iter().flat_map(|found| &found.declaration).flat_map(|own| &own.links).map(|link| link.name.clone()),
        );
    }
    // A block of methods names its trait itself.
    let is_implemented = |base: &str| {
        let is_written = project.text(&of.file).is_some_and(|text| whole_words(text.as_str(), base).next().is_some());
        let mentions = if is_written { project.search(std::slice::from_ref(&of.file), base) } else { Vec::new() };
        let heirs = mentions.iter().filter_map(|found| found.heir.as_ref());
        heirs
            .into_iter()
            .any(|heir| Some(heir.range) == of.enclosing_type.as_ref().and_then(|own| range_of(project, of, own)))
    };
    others.retain(|other| ancestors.contains(owner(other)) || is_implemented(owner(other)));
    others
}

fn range_of(project: &ProjectFiles, found: &Found, link: &super::mention::Link) -> Option<crate::seam::Range> {
    Some(project.text(&found.file)?.range_of(link.at..link.at + link.name.len()))
}

/// The names of the types that have every method of an interface, given one of those methods.
fn shaped_like(project: &ProjectFiles, method: &Found) -> HashSet<String> {
    let interface = method.enclosing_type.as_ref().and_then(|link| project.follow(&method.file, link));
    let types = interface.map(|interface| implementations::with_its_methods(project, &interface)).unwrap_or_default();
    let name = |location: &crate::seam::Location| {
        Some(project.text(&location.uri.to_path()?.into())?.slice(location.range).to_owned())
    };
    types.iter().filter_map(name).collect()
}

/// The project's methods that a call of this one may reach in its place.
pub fn overriders(project: &ProjectFiles, of: &Found) -> Vec<Found> {
    let mut others = namesakes(project, of);
    others.retain(|other| !is_abstract(other));
    let heirs: HashSet<_> = match project.rules.structural {
        _ if others.is_empty() => return others,
        true if is_abstract(of) => shaped_like(project, of),
        true => HashSet::new(),
        false => implementations::heirs(project, owner(of)).into_values().map(|(heir, _)| heir).collect(),
    };
    others.retain(|other| heirs.contains(owner(other)));
    others
}
