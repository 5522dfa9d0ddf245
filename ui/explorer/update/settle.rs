//! After every event: bring what is derived up to date, and ask for whatever the screen now needs.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use symwalk::seam::Operation;
use symwalk::syntax::Effort;
use symwalk::tool::Call;

use crate::explorer::event::Effect;
use crate::explorer::highlight::{Coloured, Snippet, Task};
use crate::explorer::layout::{Layout, inside, message_and_list, padded, split_top};
use crate::explorer::model::{Focus, Goal, Overlay, Row, Slot, State, Status, Target, View};

const KEPT_SNIPPETS: usize = 4000;

impl State {
    pub fn settle(&mut self) {
        self.settle_page();
        if self.watching().is_some() {
            let tasks = self.settle_replay();
            return self.colour(tasks);
        }
        self.fill_outline();
        self.settle_results();
        self.settle_preview();
        // One at a time: its arrival settles again.
        if let Some(path) = self.files_in_use().into_iter().find(|path| !self.documents.touch(path)) {
            return self.effects.push(Effect::Load(path));
        }
        let layout = Layout::of(self);
        self.fit(&layout);
        self.colour(self.uncoloured(&layout));
        self.outline_what_shows(&layout);
        self.warm();
    }

    fn settle_results(&mut self) {
        let Some((id, tab)) = self.reading.shown else {
            self.focus = Focus::Source;
            return;
        };
        let layout = Layout::of(self);
        self.request_where(|operation, slot| {
            matches!(slot.status, Status::Unasked) && (operation == tab || layout.is_stacked())
        });
        let width = padded(layout.result(tab)).width;
        // Stacked panes would each say the same, so only the one in front says it in full.
        let message = self.subject().map(|subject| self.message(subject, tab, width.into()));
        let Some(subject) = self.subjects.get_mut(&id) else { return };
        for slot in subject.slots_mut() {
            slot.message.clear();
            slot.list.set_hide_tests(self.hide_tests);
            slot.hover.iter_mut().for_each(|(_, hover)| hover.wrap(width, &self.snippets));
        }
        subject[tab].message = message.unwrap_or_default();
        if tab != Operation::GoToDefinition && subject[tab].has_list() {
            self.reading.list = self.reading.shown;
        }
        if subject[tab].is_waiting() {
            self.wake_by(self.now + Duration::from_secs(1));
        }
    }

    pub fn wake_by(&mut self, at: Instant) {
        if self.wake_at.is_none_or(|planned| at < planned) {
            self.wake_at = Some(at);
            self.effects.push(Effect::WakeIn(at.saturating_duration_since(self.now)));
        }
    }

    fn settle_preview(&mut self) {
        let target = match self.picker().map(|picker| picker.goal()) {
            Some(Some(Goal::Place(target))) => Some(target),
            Some(Some(Goal::Stop(stop))) => Some(self.trail.node(stop).view.target()),
            Some(Some(Goal::Log(_))) => None,
            // While new items are on their way, the last preview stays rather than flickering.
            Some(None) => self.preview.as_ref().map(|(target, _)| target.clone()),
            None => self.previewed_hit(),
        };
        if target.as_ref() != self.preview.as_ref().map(|(target, _)| target) {
            let view = |target: Target| (target.clone(), View::new(target, self.shown_view(), self.source_rows()));
            self.preview = target.map(view);
        }
    }

    fn previewed_hit(&mut self) -> Option<Target> {
        let focused = self.in_list();
        let list = &mut self.slot_mut().filter(|_| focused)?.list;
        list.mark_seen();
        list.selected().and_then(|(group, hit)| group.target(hit))
    }

    fn fit(&mut self, layout: &Layout) {
        if let Some((view, document)) = self.shown_document_mut() {
            view.fit(&document.text, inside(layout.source).as_size());
        }
        if let Some(Overlay::Picker(picker)) = &mut self.overlay {
            picker.scroll.fit(picker.matched(), split_top(layout.picker, 2).1.height);
        }
        let Some(subject) = self.reading.shown.and_then(|(id, _)| self.subjects.get_mut(&id)) else { return };
        for &(operation, pane) in &layout.results {
            let slot = &mut subject[operation];
            let (text, list) = message_and_list(pane, slot);
            slot.list.scroll.fit(slot.list.rows.len(), list.height);
            slot.top =
                if slot.has_list() { 0 } else { slot.top.min(slot.text().count().saturating_sub(text.height.into())) };
        }
    }

    fn shown_slots<'a>(&'a self, layout: &'a Layout) -> impl Iterator<Item = (&'a Slot, &'a [Row])> {
        layout.results.iter().filter_map(|&(operation, pane)| {
            let slot = &self.subject()?[operation];
            let visible = slot.list.scroll.visible(slot.list.rows.len(), message_and_list(pane, slot).1.height);
            Some((slot, &slot.list.rows[visible]))
        })
    }

    /// What is on screen, and then the pages either side of it.
    fn uncoloured(&self, layout: &Layout) -> Vec<Task> {
        let mut snippets = Vec::new();
        for (slot, rows) in self.shown_slots(layout) {
            snippets.extend(slot.hover.iter().flat_map(|(_, hover)| hover.snippets()).cloned());
            snippets.extend(rows.iter().filter_map(|row| match *row {
                Row::Hit { group, hit } => Some(slot.list.groups[group].hits[hit].snippet.clone()),
                Row::File { .. } | Row::Unconfirmed { .. } => None,
            }));
        }
        let Some((view, document)) = self.shown_document() else { return Vec::from_iter(self.snippet_task(snippets)) };
        snippets.extend(self.pinned().into_iter().map(|line| document.snippet(line)));
        let rows = u32::from(self.size.height);
        let lines = view.lines(inside(layout.source).height);
        let around = [lines.end..lines.end + 2 * rows, lines.start.saturating_sub(rows)..lines.start];
        let around = around.map(|lines| document.uncoloured(lines));
        [document.uncoloured(lines), self.snippet_task(snippets)].into_iter().chain(around).flatten().collect()
    }

    pub fn snippet_task(&self, mut snippets: Vec<Snippet>) -> Option<Task> {
        snippets.retain(|snippet| !self.snippets.contains_key(snippet));
        (!snippets.is_empty()).then_some(Task::Snippets(snippets))
    }

    fn colour(&mut self, tasks: Vec<Task>) {
        if tasks.is_empty() {
            self.colouring.clear();
        } else if !tasks.iter().all(|task| self.colouring.iter().any(|asked| asked.covers(task))) {
            self.colouring.clone_from(&tasks);
            self.effects.push(Effect::Colour(tasks));
        }
    }

    pub(super) fn coloured(&mut self, coloured: Coloured) {
        match coloured {
            Coloured::Lines { revision, first, mut lines } => {
                let staged = self.replay.iter_mut().flat_map(|replay| replay.documents_mut());
                self.documents
                    .iter_mut()
                    .chain(staged)
                    .for_each(|document| document.paint(revision, first, &mut lines));
            }
            Coloured::Snippets(snippets) => {
                if self.snippets.len() > KEPT_SNIPPETS {
                    self.snippets.clear();
                    self.colouring.clear();
                }
                self.snippets.extend(snippets);
            }
        }
    }

    fn outline_what_shows(&mut self, layout: &Layout) {
        let listed = self.shown_slots(layout).flat_map(|(slot, rows)| {
            rows.iter().filter_map(|row| {
                if let Row::Hit { group, .. } = row { slot.list.groups[*group].path.clone() } else { None }
            })
        });
        self.outline_first_of(Vec::from_iter(self.files_in_use().into_iter().chain(listed)));
    }

    /// One at a time, so that scrolling through a long list leaves no queue of files that are off screen again.
    pub fn outline_first_of(&mut self, paths: impl IntoIterator<Item = Arc<Path>>) {
        let next = paths.into_iter().find(|path| !self.outlines.is_known(path));
        if let Some(path) = next.filter(|_| !self.outlines.is_awaiting_any()) {
            self.outline(path, Effort::Cheap);
        }
    }

    pub(super) fn outline(&mut self, path: Arc<Path>, effort: Effort) {
        let (ticket, text) = (self.ticket(), self.documents.get(&path).map(|document| document.text.clone()));
        self.outlines.expect(path.clone(), ticket);
        self.effects.push(Effect::Outline { path, ticket, text, effort });
    }

    /// Starts the open file's server with an ordinary query, so that it has loaded by the time it is needed.
    fn warm(&mut self) {
        let allowed = self.setup.trust_question.is_none() && self.replay.is_none();
        let Some(view) = self.view().filter(|view| allowed && view.path.starts_with(&self.root)) else { return };
        let Some(provider) = self.setup.provider_for(&view.path).filter(|provider| !provider.id.is_builtin()) else {
            return;
        };
        if self.documents.get(&view.path).is_some() && !self.servers.get(&provider.id).is_some_and(|log| log.warmed) {
            let (id, call) = (provider.id.clone(), Call::new(Operation::Hover, &*view.path, view.at.into()));
            self.servers.log(&id).warmed = true;
            self.effects.push(Effect::Warm(call));
        }
    }
}
