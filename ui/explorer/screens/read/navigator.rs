//! Where the reader is and has been: the source pane, and the trail behind it.

use super::subject::{PaneId, Reading};
use super::trail::{NodeId, Trail};
use crate::explorer::context::Context;

use crate::explorer::panes::picker::{Goal, Item, Picker};
use crate::explorer::panes::source::{SourcePane, View};
use crate::explorer::place::Target;

#[derive(Default)]
pub struct Navigator {
    source: SourcePane,
    trail: Trail,
}

impl Navigator {
    pub fn source(&self) -> &SourcePane {
        &self.source
    }

    pub fn source_mut(&mut self) -> &mut SourcePane {
        &mut self.source
    }

    pub fn trail(&self) -> &Trail {
        &self.trail
    }

    pub fn here(&self) -> Option<Target> {
        self.source.view().map(View::target)
    }

    /// Adds a stop to the trail. `hit_of` is the list that the target came from, and `reading` what is left behind.
    pub fn go(&mut self, target: Target, name: Option<String>, hit_of: Option<PaneId>, reading: Reading, cx: &Context) {
        if self.here().as_ref() == Some(&target) {
            return;
        }
        // A declaration low in the window is moved up, to show its body.
        let view = self.source.view_of(target, self.source.rows() / if hit_of.is_some() { 1 } else { 3 });
        if !hit_of.is_some_and(|list| self.trail.move_hit(&view, list)) {
            self.leave(reading, cx);
            self.trail.push(view.clone(), name, hit_of);
        }
        self.source.open(view);
    }

    /// Gives what the result panes held there.
    pub fn return_to(&mut self, stop: NodeId, reading: Reading, cx: &Context) -> Reading {
        self.leave(reading, cx);
        self.trail.go(stop);
        let node = self.trail.node(stop);
        self.source.open(node.view.clone());
        // Back from a detour off a list, the list matters more than the question that led away.
        let shown = node.hit_of.filter(|list| node.reading.list == Some(*list)).or(node.reading.shown);
        Reading { shown, ..node.reading }
    }

    fn leave(&mut self, reading: Reading, cx: &Context) {
        let name = self.trail.current_id().map(|stop| self.stop_name(stop, cx));
        if let Some((node, view)) = self.trail.current_mut().zip(self.source.view()) {
            (node.name, node.reading, node.view) = (name, reading, view.clone());
        }
    }

    fn view_at(&self, stop: NodeId) -> &View {
        self.source.view().filter(|_| Some(stop) == self.trail.current_id()).unwrap_or(&self.trail.node(stop).view)
    }

    /// What was followed to reach a stop, else what encloses its cursor, else its file.
    pub fn stop_name(&self, stop: NodeId, cx: &Context) -> String {
        let view = self.view_at(stop);
        let enclosing = || Some(cx.outlines.enclosing(view.path(), view.at()).last()?.name.clone());
        let file = || view.path().file_name().unwrap_or_default().display().to_string();
        self.trail.node(stop).name.clone().or_else(enclosing).unwrap_or_else(file)
    }

    pub fn trail_picker(&self, cx: &Context) -> Picker {
        let stops = self.trail.tree();
        let here = stops.iter().position(|(stop, _)| Some(*stop) == self.trail.current_id());
        let item = |(row, (stop, lead)): (usize, (_, String))| {
            let target = self.view_at(stop).target();
            let detail = cx.short_place(&target).into();
            Item { lead: lead.into(), detail, ..Item::new(self.stop_name(stop, cx), Goal::Stop(row, target)) }
        };
        Picker::trail(stops.into_iter().enumerate().map(item).collect(), here)
    }
}
