//! The reading screen as the app sees it: settling, drawing, and what it is told of the world.

use crossterm::event::KeyEvent;
use ratatui::layout::{Position, Rect};
use symwalk::seam::Operation;

use super::crumbs;
use super::layout::{Contents, Layout};
use super::parts::{Focus, Overlay, ReadScreen};
use super::side::Side;
use super::subject::Subject;
use super::tabs::{Tabs, stacked_title};
use crate::explorer::context::Context;
use crate::explorer::keymap::Action;
use crate::explorer::paint::Canvas;
use crate::explorer::paint::geometry::padded;
use crate::explorer::panes::picker::{Goal, Picker};
use crate::explorer::panes::source::Dress;
use crate::explorer::place::Target;
use crate::explorer::screens::agent_text::Told;
use crate::explorer::screens::screen::{Acted, Footer, Gesture, Screen};
use crate::explorer::store::Changed;
use crate::explorer::work::Job;

impl ReadScreen {
    /// One that a replay can be left for. It starts no server unasked.
    pub fn for_detours() -> Self {
        Self { is_detour: true, ..Self::default() }
    }

    pub fn is_picking(&self) -> bool {
        self.picker().is_some()
    }

    pub fn results_have_focus(&self) -> bool {
        self.focus == Focus::Results
    }

    /// Whether the next key would act on a state that a running job is about to replace.
    pub fn is_behind(&self, cx: &Context) -> bool {
        let is_writing = self.export.as_ref().is_some_and(|export| !export.is_asking());
        self.lookup.is_some()
            || self.focused_pane().is_some_and(|pane| pane.is_waiting() && self.here().is_none())
            || self.navigator.source().is_behind(cx)
            || is_writing
            || self.picker().is_some_and(Picker::is_accepted)
    }

    pub fn lacks_its_text(&self, cx: &Context) -> bool {
        self.navigator.source().lacks_its_text(cx)
    }

    pub fn is_on_a_name(&self, cx: &Context) -> bool {
        let subject = self.navigator.source().own(cx).map(|(view, document)| Subject::new(view.target(), document, cx));
        subject.is_some_and(|subject| subject.name().is_some() && !subject.is_in_prose())
    }

    pub fn told(&self, cx: &Context) -> Option<Told> {
        self.results.told(cx)
    }

    /// The user has turned to something else, so no answer may take them away from it.
    pub fn stop_waiting(&mut self) {
        self.awaited = None;
    }

    pub fn outdate(&mut self, changed: &Changed, cx: &Context) {
        self.results.outdate(changed, cx);
    }

    pub fn retry_unready(&mut self, cx: &Context) {
        self.results.retry_unready(cx);
    }

    pub fn reroute(&mut self, also_waiting: bool, cx: &Context) {
        self.results.reroute(also_waiting, cx);
    }

    fn poll(&mut self, cx: &mut Context) {
        if let Some(Overlay::Picker(picker)) = &mut self.overlay {
            picker.poll(cx).into_iter().for_each(|choice| self.choose(choice, cx));
        }
        Job::finish(&mut self.lookup).into_iter().for_each(|found| self.take_found(found, cx));
        self.export = self.export.take().and_then(|export| export.settle(cx));
        if self.results.poll(cx) {
            self.deliver(cx);
        }
        if self.results.shown().is_none() {
            self.focus = Focus::Source;
        }
    }

    fn lay_out(&self, body: Rect, has_preview: bool) -> Layout {
        let contents = Contents {
            subject: self.results.subject().zip(self.results.tab()),
            results_have_focus: self.results_have_focus(),
            is_zoomed: self.is_zoomed,
            is_picking: self.is_picking(),
            shows_a_file: has_preview || self.here().is_some(),
            stops: self.navigator.trail().in_order().len(),
            splits: &self.splits,
        };
        Layout::new(body, &contents)
    }

    /// The selected item or hit, which the source pane shows without the reader going there.
    fn choose_preview(&mut self) -> Option<Target> {
        match self.picker().map(Picker::goal) {
            Some(Some(Goal::Place(target) | Goal::Stop(_, target) | Goal::Trail(_, target))) => Some(target),
            Some(Some(Goal::Log(_))) => None,
            // While new items are on their way, the last preview stays rather than flickering.
            Some(None | Some(Goal::Folder(_))) => self.previewed(),
            None if self.is_in_list() => {
                let list = self.results.pane_mut()?.list_mut();
                list.mark_seen();
                list.previewed()
            }
            None => None,
        }
    }

    fn warm(&self, cx: &mut Context) {
        let own =
            self.navigator.source().own(cx).filter(|(view, _)| !self.is_detour && view.path().starts_with(cx.root()));
        if let Some((view, provider)) = own.and_then(|(view, _)| Some((view, cx.provider_for(view.path())?.id.clone())))
        {
            let call = view.target().call(Operation::Hover, cx.root());
            cx.servers.warm(&provider, call, &cx.jobs);
        }
    }

    pub fn draw_header(&self, row: Rect, cx: &Context, canvas: &mut Canvas) {
        crumbs::draw(&self.navigator, row, cx, canvas);
    }
}

impl Screen for ReadScreen {
    fn is_typing(&self) -> bool {
        self.overlay.is_some()
    }

    fn take_key(&mut self, event: KeyEvent, cx: &mut Context) -> bool {
        self.overlay_key(event, cx)
    }

    fn paste(&mut self, text: &str, cx: &mut Context) {
        self.overlay_paste(text, cx);
    }

    fn act(&mut self, action: Action, cx: &mut Context) -> Acted {
        self.perform(action, cx);
        Acted::Done
    }

    fn point(&mut self, gesture: Gesture, at: Position, cx: &mut Context) {
        match gesture {
            Gesture::Wheel(lines) => self.wheel(lines, at, cx),
            Gesture::Click { opens } => self.click(at, opens, cx),
            Gesture::Drag => self.dragged.into_iter().for_each(|border| self.splits.drag(border, at, &self.layout)),
            Gesture::Release => self.dragged = None,
        }
    }

    fn settle(&mut self, body: Rect, cx: &mut Context) {
        let stop = self.navigator.trail().current_id();
        self.poll(cx);
        if stop != self.navigator.trail().current_id() {
            self.touch(cx);
        }
        // Widths do not depend on what the panes hold, and heights do.
        if let Some(tab) = self.results.tab() {
            let rough = self.lay_out(body, false);
            let is_due = |kind: &_| kind == tab || (rough.is_stacked() && !rough.result(kind).is_empty());
            self.results.ask_where(|kind, pane| !pane.is_asked() && is_due(kind), cx);
            self.results.word(padded(rough.result(tab)).width, self.is_zoomed, cx);
        }
        let preview = self.choose_preview();
        self.layout = self.lay_out(body, preview.is_some());
        self.navigator.source_mut().preview(preview, self.layout.source);
        self.navigator.source_mut().settle(self.layout.source, cx);
        self.results.settle(&self.layout.results, cx);
        if let Some(Overlay::Picker(picker)) = &mut self.overlay {
            picker.settle(self.layout.picker);
        }
        self.side = Side::new(&self.navigator, self.layout.trail, self.layout.outline, cx);
        self.warm(cx);
        self.keep(cx);
    }

    fn draw(&self, cx: &Context, canvas: &mut Canvas) {
        let (source, has_focus) = (self.navigator.source(), self.focus == Focus::Source && !self.is_picking());
        let listed = source.shown().zip(self.results.pane());
        let hits = listed.map_or(&[][..], |(view, pane)| pane.list().ranges_in(view.path(), view.lines(source.rows())));
        source.draw(
            Dress { title: None, hits, has_focus, has_cursor: self.focus == Focus::Source, is_zoomed: self.is_zoomed },
            cx,
            canvas,
        );
        for (subject, &(kind, area)) in self.results.subject().into_iter().cycle().zip(&self.layout.results) {
            let has_focus = self.results_have_focus() && self.results.tab() == Some(kind);
            let tabs = Tabs::of(&self.results, has_focus, area.width).filter(|_| !self.layout.is_stacked());
            let title = tabs.map_or_else(|| stacked_title(subject, kind, has_focus), |tabs| tabs.line());
            subject.pane(kind).draw(&title, has_focus, cx, canvas);
        }
        self.picker().into_iter().for_each(|picker| picker.draw(canvas));
        self.layout.draw_dividers(canvas);
        self.side.draw(cx, canvas);
    }

    fn footer(&self, cells: u16, cx: &Context) -> Footer<'_> {
        self.hints(cells, cx)
    }
}
