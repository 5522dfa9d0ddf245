//! Where the reader is and has been: the source pane, and the trail behind it.

use super::subject::{PaneId, Reading};
use super::trail::{NodeId, Trail};
use crate::explorer::context::Context;

use crate::explorer::panes::picker::{Goal, Item, Picker};
use crate::explorer::panes::source::{SourcePane, View};
use crate::explorer::place::Target;
use crate::explorer::saved::{SavedStop, SavedTrail};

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

    /// Like [`Navigator::go`], to a place that nothing here has led to.
    pub fn start_branch(&mut self, target: Target, name: Option<String>, reading: Reading, cx: &Context) {
        let is_elsewhere = self.here().is_some_and(|here| here.path != target.path);
        self.go(target, name, None, reading, cx);
        self.trail.current_mut().filter(|_| is_elsewhere).into_iter().for_each(|node| node.is_unrelated = true);
    }

    pub fn note(&self) -> Option<&str> {
        self.trail.current()?.note.as_deref()
    }

    pub fn set_note(&mut self, note: &str) {
        self.trail.current_mut().into_iter().for_each(|node| node.note = (!note.is_empty()).then(|| note.into()));
    }

    /// Gives the stop to go to, unless this is the only one.
    pub fn remove_stop(&mut self) -> Option<NodeId> {
        self.trail.remove_current()
    }

    pub fn restore(&mut self, saved: &SavedTrail, reading: impl Fn(&SavedStop) -> Reading, cx: &Context) {
        self.trail = Trail::default();
        for stop in &saved.stops {
            let node =
                self.trail.add(View::remembered(stop.place.target(cx.root()), stop.place.anchor.clone()), stop.parent);
            (node.name, node.note, node.is_unrelated, node.reading) =
                (Some(stop.name.clone()), stop.note.clone(), stop.unrelated, reading(stop));
        }
        // Forward leads to the last stop, except on the way to the current one.
        (0..saved.stops.len()).rev().take(1).chain([saved.current]).for_each(|index| self.trail.go(Trail::nth(index)));
        self.source.open(self.trail.node(Trail::nth(saved.current)).view.clone());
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

    pub fn view_at(&self, stop: NodeId) -> &View {
        self.source.view().filter(|_| Some(stop) == self.trail.current_id()).unwrap_or(&self.trail.node(stop).view)
    }

    /// What was followed to reach a stop, else what encloses its cursor, else its file.
    pub fn stop_name(&self, stop: NodeId, cx: &Context) -> String {
        let view = self.view_at(stop);
        let (own, file) =
            (&self.trail.node(stop).name, || view.path().file_name().unwrap_or_default().display().to_string());
        let innermost = cx
            .outlines
            .enclosing(view.path(), view.at())
            .pop()
            .filter(|it| own.as_ref().is_none_or(|own| *own == it.name));
        innermost.map(|_| cx.outlines.qualified_name(view.path(), view.at())).or(own.clone()).unwrap_or_else(file)
    }

    pub fn trail_picker(&self, cx: &Context) -> Picker {
        let stops = self.trail.tree();
        let here = stops.iter().position(|(stop, _)| Some(*stop) == self.trail.current_id());
        let item = |(row, (stop, lead)): (usize, (_, String))| {
            let target = self.view_at(stop).target();
            let detail = cx.short_place(&target).into();
            let note = self.trail.node(stop).note.as_ref().map(|note| format!("  ✎ {note}")).unwrap_or_default();
            Item { lead: lead.into(), detail, ..Item::new(self.stop_name(stop, cx) + &note, Goal::Stop(row, target)) }
        };
        Picker::trail(stops.into_iter().enumerate().map(item).collect(), here)
    }
}
