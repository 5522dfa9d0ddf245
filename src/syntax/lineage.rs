//! The methods that a method overrides or implements, and the other way round.

use std::collections::HashSet;

use indexmap::IndexSet;

use super::Kind;
use super::implementations;
use super::mention::Declaration;
use super::project::{File, Found, ProjectFiles};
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

fn types_named(project: &ProjectFiles, files: &[File], name: &str) -> Vec<Found> {
    let mut found = project.declarations(files, name);
    found.retain(|found| found.declaration.as_ref().is_some_and(|own| own.kind.is_type()));
    found
}

/// The methods of the same name in other types.
fn namesakes(project: &ProjectFiles, of: &Found) -> Vec<Found> {
    let mut found = if method(of).is_some() { project.declarations(project.files(), &of.name) } else { Vec::new() };
    found.retain(|other| method(other).is_some() && owner(other) != owner(of));
    found
}

pub fn is_abstract(found: &Found) -> bool {
    method(found).is_some_and(|own| own.body_start.is_none())
}

/// The project's methods that a call may name and yet reach this one.
pub fn bases(project: &ProjectFiles, of: &Found) -> Vec<Found> {
    let mut others = namesakes(project, of);
    if others.is_empty() {
        return others;
    }
    if project.rules.structural {
        others.retain(|other| {
            is_abstract(other) && !is_abstract(of) && !shaped_like(project, other, vec![of.clone()]).is_empty()
        });
        return others;
    }
    let ancestors = ancestors(project, of);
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

/// The name of a method's type, then those of the types that it derives from or embeds.
fn ancestors(project: &ProjectFiles, of: &Found) -> IndexSet<String> {
    let mut ancestors = IndexSet::from([owner(of).to_owned()]);
    for next in 0..MAX_ANCESTORS {
        let Some(name) = ancestors.get_index(next) else { break };
        let near = if next == 0 { types_named(project, &project.files_beside(&of.file), name) } else { Vec::new() };
        let types = if near.is_empty() { types_named(project, project.files(), name) } else { near };
        ancestors.extend(
            types.iter().flat_map(|found| &found.declaration).flat_map(|own| &own.links).map(|link| link.name.clone()),
        );
    }
    ancestors
}

/// Keeps the candidates whose types have every method of the interface that lists `listed`, or embed types that do.
fn shaped_like(project: &ProjectFiles, listed: &Found, candidates: Vec<Found>) -> Vec<Found> {
    let interface = listed.enclosing_type.as_ref().and_then(|link| project.follow(&listed.file, link));
    let Some(interface) = interface else { return Vec::new() };
    let mut candidates = Vec::from_iter(candidates.into_iter().map(|found| (ancestors(project, &found), found)));
    for name in implementations::method_names(project, &interface).iter().rev() {
        if candidates.is_empty() {
            break;
        }
        let methods = project.declarations(project.files(), name);
        candidates.retain(|(ancestors, candidate)| {
            // Another package may have a type of the same name.
            let is_namesake = |it: &Found| owner(it) == owner(candidate) && it.file.parent() != candidate.file.parent();
            methods.iter().any(|it| ancestors.contains(owner(it)) && !is_namesake(it))
        });
    }
    candidates.into_iter().map(|(_, found)| found).collect()
}

/// The project's methods that a call of this one may reach in its place.
pub fn overriders(project: &ProjectFiles, of: &Found) -> Vec<Found> {
    let mut others = namesakes(project, of);
    others.retain(|other| !is_abstract(other));
    let heirs: HashSet<_> = match project.rules.structural {
        _ if others.is_empty() => return others,
        true if is_abstract(of) => return shaped_like(project, of, others),
        true => HashSet::new(),
        false => implementations::heirs(project, owner(of)).into_values().map(|(heir, _)| heir).collect(),
    };
    others.retain(|other| heirs.contains(owner(other)));
    others
}
