//! Saving the trail as the reader goes, restoring it, and handing it over.

use std::io;
use std::path::PathBuf;

use super::parts::{Focus, ReadScreen};
use super::subject::{PaneId, Reading, Subject};
use crate::explorer::context::Context;
use crate::explorer::lists::KINDS;
use crate::explorer::paint::{Role, count};
use crate::explorer::panes::Export;
use crate::explorer::saved::{Handover, Kept, SavedList, SavedPlace, SavedStop, SavedTrail};
use crate::explorer::work::Job;

impl ReadScreen {
    /// The reader has done something, which may have changed the trail.
    pub fn touch(&mut self, cx: &Context) {
        if !self.is_detour && cx.jobs.world().trails().is_some() {
            self.saver.plan(cx.now);
        }
    }

    pub(super) fn keep(&mut self, cx: &mut Context) {
        Job::finish(&mut self.trail_to_copy).into_iter().for_each(|text| cx.copy(&text, "the trail as Markdown"));
        if self.saver.poll(cx) {
            self.saver.start(self.snapshot(cx), cx);
        }
    }

    /// Saves what is not saved yet. It blocks.
    pub fn finish(&mut self, cx: &Context) -> io::Result<()> {
        if self.is_detour { Ok(()) } else { self.saver.finish(self.snapshot(cx), cx) }
    }

    /// Its stops are in the order of reading: each branch to its end, before the next.
    fn snapshot(&self, cx: &Context) -> SavedTrail {
        let (trail, mut panes) = (self.navigator.trail(), Vec::<PaneId>::new());
        let order = trail.in_order();
        let rows: std::collections::HashMap<_, _> = order.iter().enumerate().map(|(row, stop)| (*stop, row)).collect();
        let stop = |&id: &_| {
            let (node, view) = (trail.node(id), self.navigator.view_at(id));
            let reading = if Some(id) == trail.current_id() { self.results.reading() } else { node.reading };
            let list = reading
                .list
                .filter(|pane| self.results.get(pane.subject).is_some_and(|it| it.can_ask_again(pane.kind)))
                .map(|pane| {
                    panes.iter().position(|known| *known == pane).unwrap_or_else(|| {
                        panes.push(pane);
                        panes.len() - 1
                    })
                });
            let (place, name) =
                (SavedPlace::new(&view.target(), view.anchor(), cx.root()), self.navigator.stop_name(id, cx));
            SavedStop {
                place,
                name,
                note: node.note.clone(),
                parent: node.parent().map(|parent| rows[&parent]),
                unrelated: node.is_unrelated,
                list,
            }
        };
        let stops = order.iter().map(stop).collect();
        let list = |pane: &PaneId| {
            let subject = self.results.get(pane.subject)?;
            let (place, name) =
                (SavedPlace::new(subject.place(), subject.anchor(), cx.root()), subject.name().map(Into::into));
            Some(SavedList {
                place,
                name,
                kind: pane.kind.action.to_string(),
                seen: subject.pane(pane.kind).list().seen_marks(),
            })
        };
        let current = trail.current_id().map_or(0, |current| rows[&current]);
        SavedTrail { stops, current, lists: panes.iter().filter_map(list).collect(), continues: self.continues.clone() }
    }

    /// Lists are asked again when they are next shown.
    pub fn restore(&mut self, Kept { name, trail, .. }: &Kept, cx: &mut Context) {
        let mut pane = |list: &SavedList| {
            let kind = *KINDS.iter().find(|kind| kind.action.to_string() == list.kind)?;
            let mut subject =
                Subject::remembered(list.place.target(cx.root()), list.name.clone(), list.place.anchor.clone());
            subject.pane_mut(kind).list_mut().remember(list.seen.clone());
            Some(PaneId { subject: self.results.add(subject), kind })
        };
        let panes = Vec::from_iter(trail.lists.iter().map(&mut pane));
        let reading = |stop: &SavedStop| {
            stop.list
                .and_then(|list| panes[list])
                .map_or(Reading::default(), |it| Reading { shown: Some(it), list: Some(it) })
        };
        self.navigator.restore(trail, reading, cx);
        self.results.restore(reading(&trail.stops[trail.current]));
        self.set_focus(Focus::Source);
        self.continues = Some(name.clone());
        cx.notify(Role::Good, format!("Continuing a trail of {}.", count(trail.stops.len(), "stop")));
    }

    pub(super) fn copy_trail(&mut self, cx: &Context) {
        let stops = self.snapshot(cx).stops;
        self.trail_to_copy = Some(cx.jobs.compute(move |world| Handover::Markdown.write(&stops, world)));
    }

    pub(super) fn export_trail(&mut self, file: PathBuf, cx: &Context) {
        let (stops, handover) = (self.snapshot(cx).stops, Handover::for_file(&file));
        let what =
            format!("{}{}", if handover == Handover::Tour { "a tour of " } else { "" }, count(stops.len(), "stop"));
        self.export = Some(Export::start(file, what, move |world| handover.write(&stops, world), cx));
    }
}
