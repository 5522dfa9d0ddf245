//! The places of a text that was piped in or pasted, in its own order.

use std::collections::HashMap;
use std::sync::Arc;

use symwalk::language::is_test_path;
use symwalk::navigate::{Listed, Listing, MAX_PLACES};
use symwalk::seam::{Note, ProviderId};

use super::kind::{Kind, Leads};
use crate::explorer::keymap::Action;
use crate::explorer::paint::{Role, glyph, rich, span};
use crate::explorer::panes::list::{Look, Row, RowId, Site};
use crate::explorer::panes::{Content, Reply, Update};
use crate::explorer::store::Document;
use crate::explorer::work::World;

/// Of a row's path, this many cells are shown.
const PATH_CELLS: usize = 32;

pub static KIND: Kind = Kind {
    title: "Places",
    brief: "Places",
    lacking: "places in",
    action: Action::List("places"),
    keys: None,
    operation: None,
    leads: Leads::ToItsPane,
    ask: |question, jobs| jobs.compute(move |world| answer(&question.listing.unwrap_or_default(), world)),
};

fn answer(listing: &Listing, world: &dyn World) -> Update {
    let mut by_file: HashMap<_, Vec<_>> = HashMap::new();
    listing
        .places
        .iter()
        .enumerate()
        .for_each(|(index, place)| by_file.entry(&place.file).or_default().push((index, place)));
    let mut rows = Vec::new();
    for (file, places) in by_file {
        let document = world.read(file).ok().map(|text| Document::new(file, text));
        rows.extend(
            places.into_iter().map(|(index, place)| (index, Arc::new(row(index, place, document.as_ref(), world)))),
        );
    }
    rows.sort_by_key(|(index, _)| *index);
    let missing =
        listing.missing.first().map(|first| Note::PlacesNotHere { count: listing.missing.len(), first: first.clone() });
    let notes = missing.into_iter().chain(listing.is_cut.then_some(Note::ListCut { places: MAX_PLACES })).collect();
    let reply = Reply { provider: ProviderId::new("input"), notes, is_empty: rows.is_empty(), told: String::new() };
    Update::Answered(Content::Rows(rows.into_iter().map(|(_, row)| row).collect()), reply)
}

fn row(index: usize, place: &Listed, document: Option<&Document>, world: &dyn World) -> Row {
    let inside = place.file.strip_prefix(world.root()).unwrap_or(&place.file);
    let range = document
        .map_or(symwalk::seam::Range { start: place.at, end: place.at }, |it| it.name_from(place.at, place.has_column));
    let site = Site {
        label: inside.to_string_lossy().into(),
        path: Some(place.file.clone()),
        range,
        excerpt: document.and_then(|it| it.excerpt_of(range)),
    };
    let mut words =
        vec![span(glyph::keep_end(&format!("{}:{}", site.label, place.at.line + 1), PATH_CELLS), Role::Path)];
    // A search, and a list that was exported, repeat the line itself.
    let own = place
        .message
        .strip_suffix(site.code().trim_end_matches([':', '(']))
        .unwrap_or(&place.message)
        .trim()
        .trim_end_matches(':');
    words.extend((!own.is_empty() && !site.code().contains(own)).then(|| span(format!("  {own}"), Role::Emphasis)));
    Row {
        tag: (place.rivals > 0).then(|| span(format!("or {}", rich::count(place.rivals, "namesake")), Role::Warning)),
        is_test: inside.is_relative() && is_test_path(inside),
        site: Some(site),
        ..Row::new(RowId::of(index), Look::Words(words))
    }
}
