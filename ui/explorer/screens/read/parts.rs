//! What the reading screen is made of, and the moves that its keys, its mouse and its answers share.

use symwalk::navigate::Listing;
use symwalk::seam::Code;

use super::layout::{Border, Layout, Splits};
use super::lookup::Found;
use super::navigator::Navigator;
use super::results::Results;
use super::saver::Saver;
use super::side::Side;
use super::subject::{PaneId, Subject, SubjectId};
use super::trail::NodeId;
use crate::explorer::context::Context;
use crate::explorer::keymap::Action;
use crate::explorer::lists::{DEFINITION, INPUT, Kind, Leads, REFERENCES};
use crate::explorer::paint::Role;
use crate::explorer::panes::list::{Opened, Site};
use crate::explorer::panes::picker::Picker;
use crate::explorer::panes::source::View;
use crate::explorer::panes::{Export, Prompt, ResultPane};
use crate::explorer::place::{Spot, Target};
use crate::explorer::work::Job;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Focus {
    #[default]
    Source,
    /// The result pane in front.
    Results,
}

/// What takes the keys before the panes do.
pub enum Overlay {
    Picker(Picker),
    Prompt(Prompt, Purpose),
}

pub enum Purpose {
    /// Holds the view to return to.
    Search(View),
    Filter,
    GoTo,
    Export,
    Note,
    ExportTrail,
    /// The other symbol that this kind needs.
    Origin(&'static Kind),
}

#[derive(Default)]
pub struct ReadScreen {
    pub(super) navigator: Navigator,
    pub(super) results: Results,
    pub(super) side: Side,
    pub(super) saver: Saver,
    /// The name of the saved trail that this one goes on from.
    pub(super) continues: Option<String>,
    pub(super) trail_to_copy: Option<Job<String>>,
    pub(super) overlay: Option<Overlay>,
    /// Looks for a typed path or name.
    pub(super) lookup: Option<Job<Found>>,
    /// The kind that the place being looked up or picked is the origin for.
    pub(super) origin_for: Option<&'static Kind>,
    pub(super) export: Option<Export>,
    pub(super) focus: Focus,
    /// The answer that the user is still waiting to be taken to.
    pub(super) awaited: Option<PaneId>,
    pub(super) is_zoomed: bool,
    pub(super) splits: Splits,
    pub(super) dragged: Option<Border>,
    pub(super) layout: Layout,
    /// The reader has come here from a replay.
    pub(super) is_detour: bool,
}

impl ReadScreen {
    pub fn here(&self) -> Option<Target> {
        self.navigator.here()
    }

    /// What the source pane shows without the reader having gone there.
    pub fn previewed(&self) -> Option<Target> {
        self.navigator.source().previewed().cloned()
    }

    pub fn visit(&mut self, target: Target, cx: &Context) {
        self.go(target, None, None, cx);
    }

    /// Shows the places of a text, and previews the first.
    pub fn list(&mut self, listing: Listing, cx: &Context) {
        let Some(first) = listing.places.first().map(|it| Target { path: it.file.clone(), at: it.at }) else { return };
        let pane = PaneId { subject: self.results.add(Subject::of_listing(first, listing)), kind: &INPUT };
        self.results.show(Some(pane));
        self.results.ask(&INPUT, true, cx);
        self.set_focus(Focus::Results);
    }

    pub fn pick(&mut self, picker: Picker) {
        self.overlay = Some(Overlay::Picker(picker));
    }

    pub(super) fn picker(&self) -> Option<&Picker> {
        if let Some(Overlay::Picker(picker)) = &self.overlay { Some(picker) } else { None }
    }

    pub(super) fn focused_pane(&self) -> Option<&ResultPane> {
        self.results.pane().filter(|_| self.focus == Focus::Results)
    }

    pub(super) fn is_in_list(&self) -> bool {
        self.focused_pane().is_some_and(ResultPane::has_list)
    }

    pub(super) fn set_focus(&mut self, focus: Focus) {
        (self.focus, self.awaited) = (focus, None);
    }

    pub(super) fn go(&mut self, target: Target, name: Option<String>, hit_of: Option<PaneId>, cx: &Context) {
        self.set_focus(Focus::Source);
        self.navigator.go(target, name, hit_of, self.results.reading(), cx);
    }

    pub(super) fn return_to(&mut self, stop: NodeId, cx: &Context) {
        self.set_focus(Focus::Source);
        let reading = self.navigator.return_to(stop, self.results.reading(), cx);
        self.results.restore(reading);
    }

    /// Puts the cursor on something in the source pane. If that is a preview, the reader goes there.
    pub(super) fn place_cursor(&mut self, spot: Spot, cx: &mut Context) {
        self.enter_preview(cx);
        self.navigator.source_mut().move_to(spot, cx);
    }

    /// Aiming at a preview means wanting to be there.
    pub(super) fn enter_preview(&mut self, cx: &mut Context) {
        if self.previewed().is_some() {
            self.open_hit(cx);
        }
        self.set_focus(Focus::Source);
    }

    pub(super) fn open_hit(&mut self, cx: &mut Context) {
        let (shown, name) = (self.results.shown(), self.results.subject().and_then(Subject::name).map(Into::into));
        match self.results.pane_mut().map(|pane| pane.list_mut().open()) {
            Some(Opened::Place(target)) if self.results.tab() == Some(&DEFINITION) => self.go(target, name, None, cx),
            Some(Opened::Place(target)) if self.results.tab().is_some_and(|tab| tab.leads == Leads::ToItsOnlyHit) => {
                self.go(target, None, None, cx)
            }
            Some(Opened::Place(target)) => self.go(target, None, shown, cx),
            Some(Opened::NoFile(uri)) => {
                cx.notify(Role::Warning, format!("{uri} is not a file, so it cannot be opened."))
            }
            Some(Opened::Nothing) | None => {}
        }
        self.is_zoomed &= self.focus == Focus::Results;
    }

    pub(super) fn show_pane(&mut self, kind: &'static Kind, cx: &mut Context) {
        let Some(shown) = self.results.shown() else { return Self::say_nothing_is_asked(cx) };
        let kind = if self.results.subject().is_some_and(Subject::is_a_listing) { &INPUT } else { kind };
        self.results.show(Some(PaneId { kind, ..shown }));
        self.set_focus(Focus::Results);
    }

    pub fn say_nothing_is_asked(cx: &mut Context) {
        let [definition, references] = [Action::Open, Action::References].map(|action| cx.keymap.hint(action));
        cx.notify(
            Role::Dim,
            format!("Nothing is asked yet: {definition} finds a definition, {references} references."),
        );
    }

    pub(super) fn subject_at_cursor(&self, cx: &Context) -> Option<SubjectId> {
        let (view, document) = self.navigator.source().own(cx)?;
        self.results.subject_at(&view.target(), document)
    }

    /// Puts a pane in front: in a result pane, of its subject; in the source, of the name at the cursor.
    pub(super) fn await_pane(&mut self, kind: &'static Kind, cx: &Context) -> Option<&ResultPane> {
        let shown = self.results.shown().filter(|_| self.focus == Focus::Results).map(|pane| pane.subject);
        let subject = shown.or_else(|| self.subject_at_cursor(cx)).or_else(|| {
            let (view, document) = self.navigator.source().own(cx)?;
            Some(self.results.add(Subject::new(view.target(), document, cx)))
        })?;
        self.results.turn_to(subject, self.navigator.trail().nodes().iter().map(|node| node.reading));
        self.awaited = Some(PaneId { subject, kind });
        self.results.show(self.awaited);
        self.results.pane()
    }

    pub(super) fn ask(&mut self, kind: &'static Kind, cx: &Context) {
        // In a result pane the answer at hand will do. From the source, a key always asks afresh.
        let may_reuse = self.focus == Focus::Results;
        let Some(pane) = self.await_pane(kind, cx) else { return };
        if !(pane.is_waiting() || (may_reuse && pane.reply().is_some() && !pane.is_stale())) {
            self.results.ask(kind, false, cx);
        }
        self.deliver(cx);
    }

    /// Goes to a place that was typed or picked, or else asks the question that it is the origin for.
    pub(super) fn arrive(&mut self, target: Target, name: Option<String>, cx: &Context) {
        let Some(kind) = self.origin_for.take() else {
            self.set_focus(Focus::Source);
            return self.navigator.start_branch(target, name, self.results.reading(), cx);
        };
        if self.await_pane(kind, cx).is_some() {
            self.results.subject_mut().into_iter().for_each(|subject| subject.set_origin(target.clone()));
            self.results.ask(kind, false, cx);
        }
    }

    /// Takes the user to the answer that they are still waiting for, if it is in.
    pub(super) fn deliver(&mut self, cx: &Context) {
        let awaited = self.awaited.filter(|awaited| Some(*awaited) == self.results.shown());
        let Some((PaneId { kind, .. }, subject)) = awaited.zip(self.results.subject()) else { return };
        let pane = subject.pane(kind);
        let only = pane.first_sites().first().filter(|_| pane.list().counts().total == 1).and_then(Site::target);
        let is_to_come = pane.failure() == Some(Code::NotReady)
            || (pane.failure() == Some(Code::Untrusted) && cx.servers.trust_question().is_some());
        match (kind.leads == Leads::ToItsOnlyHit, only) {
            _ if kind.leads == Leads::Nowhere => self.awaited = None,
            // The server's own answer is still to come, and may be a jump.
            (true, _) if pane.is_waiting() => {}
            _ if *kind == DEFINITION && subject.is_declaration() => self.ask(&REFERENCES, cx),
            (true, Some(target)) if !is_to_come => {
                let name = subject.name().filter(|_| *kind == DEFINITION).map(Into::into);
                self.results.pane_mut().into_iter().for_each(|pane| pane.list_mut().mark_seen());
                self.go(target, name, None, cx);
            }
            _ if pane.has_list() => self.set_focus(Focus::Results),
            _ => {}
        }
    }
}
