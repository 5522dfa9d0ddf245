//! Going somewhere, and coming back.

use symwalk::seam::Operation;

use crate::explorer::model::{Focus, NodeId, State, SubjectId, Target, View};
use crate::explorer::theme::Role;

impl State {
    /// Adds a stop to the trail. `hit_of` is the list that the target came from.
    pub fn go(&mut self, target: Target, name: Option<String>, hit_of: Option<(SubjectId, Operation)>) {
        let previewed = self.preview.take().filter(|(previewed, _)| *previewed == target).map(|(_, view)| view);
        (self.focus, self.question) = (Focus::Source, None);
        if self.view().is_some_and(|view| view.target() == target) {
            return;
        }
        // A declaration low in the window is moved up, to show its body.
        let rows = if hit_of.is_some() { self.source_rows() } else { self.source_rows() / 3 };
        let view = previewed.unwrap_or_else(|| View::new(target, self.view(), rows));
        if !hit_of.is_some_and(|list| self.trail.move_hit(&view, list)) {
            self.leave_stop();
            self.trail.push(view, name, hit_of);
        }
    }

    pub(super) fn back(&mut self) {
        match self.trail.back() {
            // A preview is a look ahead, so going back from it is ending it.
            _ if self.preview.as_ref().is_some_and(|(target, _)| {
                self.view().is_some_and(|view| view.at.line != target.at.line || view.path != target.path)
            }) =>
            {
                (self.focus, self.zoom) = (Focus::Source, false);
            }
            Some(stop) => self.return_to(stop),
            None => self.notify(Role::Dim, "This is the start of the trail."),
        }
    }

    pub(super) fn forward(&mut self) {
        match self.trail.forward() {
            Some(stop) => self.return_to(stop),
            None => self.notify(Role::Dim, "This is the end of this branch of the trail."),
        }
    }

    pub(super) fn return_to(&mut self, stop: NodeId) {
        self.leave_stop();
        self.trail.go(stop);
        let node = self.trail.node(stop);
        self.reading = node.reading;
        // Back from a detour off a list, the list matters more than the question that led away.
        self.reading.shown = node.hit_of.filter(|list| node.reading.list == Some(*list)).or(self.reading.shown);
        (self.focus, self.question) = (Focus::Source, None);
    }

    fn leave_stop(&mut self) {
        let name = self.trail.current_id().map(|stop| self.stop_name(stop));
        if let Some(node) = self.trail.current_mut() {
            (node.name, node.reading) = (name, self.reading);
        }
    }
}
