//! Taking one hop from each of several functions, with a server or by name.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use super::hop::{Direction, Edge, Hop};
use super::walker::{Walker, is_in_project, read};
use crate::language::{is_test_path, test_lines};
use crate::seam::{Error, Note};
use crate::syntax::{Item, Survey};

impl Walker<'_> {
    /// The callers or the callees of each item.
    pub async fn hops(&self, direction: Direction, items: &[Item]) -> Result<Vec<Hop>, Error> {
        if self.provider.is_builtin() {
            return self.hops_by_name(direction, items).await;
        }
        let (_hold, mut hops) = (self.asker.hold(), Vec::new());
        for item in items {
            hops.push(match direction {
                Direction::Callers => self.callers(item).await?,
                Direction::Callees => self.callees(item).await?,
            });
        }
        self.finished(direction, hops).await
    }

    /// Like [`Walker::hops`]. Where the server fails, matches by name stand in, and a note says why.
    pub async fn hops_somehow(&self, direction: Direction, items: &[Item]) -> Result<Vec<Hop>, Error> {
        if self.provider.is_builtin() {
            return self.hops_by_name(direction, items).await;
        }
        let mut hops = Vec::new();
        for (index, item) in items.iter().enumerate() {
            let error = match self.hops(direction, std::slice::from_ref(item)).await {
                Ok(one) => {
                    hops.extend(one);
                    continue;
                }
                Err(error) if self.cancel.reason().is_some() => return Err(error),
                Err(error) => error,
            };
            let failed = &items[index..if self.server_time.reason().is_some() { items.len() } else { index + 1 }];
            let note = Note::ByNameInstead(error.headline());
            let stand_ins =
                self.hops_by_name(direction, failed).await.unwrap_or_else(|_| vec![Hop::default(); failed.len()]);
            hops.extend(
                stand_ins.into_iter().map(|hop| Hop { notes: [vec![note.clone()], hop.notes].concat(), ..hop }),
            );
            if hops.len() == items.len() {
                break;
            }
        }
        Ok(hops)
    }

    pub(super) async fn hops_by_name(&self, direction: Direction, items: &[Item]) -> Result<Vec<Hop>, Error> {
        let (Some(first), items) = (items.first(), items.to_vec()) else { return Ok(Vec::new()) };
        let each = move |survey: &Survey, item: &Item| match direction {
            Direction::Callers => super::callers::by_name(survey, item),
            Direction::Callees => super::callees::by_name(survey, item),
        };
        let (mut hops, mut notes) =
            self.survey(&first.file, move |survey| Vec::from_iter(items.iter().map(|item| each(survey, item)))).await?;
        // The others are about single steps of the search.
        notes.retain(|note| {
            matches!(note, Note::NotSearched { .. } | Note::TooWideToSearch { .. } | Note::SearchedFromOutside)
        });
        hops[0].notes.extend(notes);
        self.finished(direction, hops).await
    }

    /// Marks tests and what lies outside the root, and puts those last.
    async fn finished(&self, direction: Direction, mut hops: Vec<Hop>) -> Result<Vec<Hop>, Error> {
        self.blocking(move |_, root, _| {
            let mut tests = Tests::new(root);
            for hop in &mut hops {
                for edge in &mut hop.edges {
                    edge.is_outside = !is_in_project(&edge.item.file, root);
                    edge.is_test = !edge.is_outside && tests.hold(edge);
                }
                if direction == Direction::Callers {
                    hop.edges.sort_by(|a, b| {
                        (a.item.file.as_os_str(), a.item.range.start)
                            .cmp(&(b.item.file.as_os_str(), b.item.range.start))
                    });
                }
                hop.edges.sort_by_key(|edge| (edge.is_outside, edge.is_test));
            }
            hops
        })
        .await
    }
}

/// Tells test code from the rest.
pub(super) struct Tests<'a> {
    root: &'a Path,
    lines: HashMap<Arc<Path>, Vec<std::ops::Range<u32>>>,
}

impl<'a> Tests<'a> {
    pub fn new(root: &'a Path) -> Self {
        Self { root, lines: HashMap::new() }
    }

    pub fn hold(&mut self, Edge { item, sites, .. }: &Edge) -> bool {
        let line = sites.first().filter(|_| item.is_top_level()).map_or(item.range, |site| site.range).start.line;
        let inside = item.file.strip_prefix(self.root).unwrap_or(&item.file);
        let lines = || read(&item.file).map(|text| test_lines(inside, &text)).unwrap_or_default();
        is_test_path(inside)
            || self.lines.entry(item.file.clone()).or_insert_with(lines).iter().any(|it| it.contains(&line))
    }
}
