//! What each action does on the reading screen.

use symwalk::text::visible_line;
use symwalk::tool::Cursor;

use super::parts::{Focus, Purpose, ReadScreen};
use super::subject::{PaneId, Subject};
use crate::explorer::context::{Context, Request};
use crate::explorer::keymap::Action;
use crate::explorer::lists::{DEFINITION, HOVER, HOVER_NAMES, IMPLEMENTATIONS, KINDS, Leads, REFERENCES};
use crate::explorer::paint::Role;
use crate::explorer::panes::ResultPane;
use crate::explorer::panes::list::ListPane;
use crate::explorer::panes::picker::Picker;
use crate::explorer::place::Direction::{self, Backward, Forward};
use crate::explorer::store::AskingTrust;

/// The most of a line that is copied with its position.
const COPIED_BYTES: usize = 10_000;

impl ReadScreen {
    pub(super) fn perform(&mut self, action: Action, cx: &mut Context) {
        // A list of places has no symbol of its own, so a question is about the place on show.
        let asks = matches!(action, Action::AskAll | Action::Note) || KINDS.iter().any(|kind| kind.action == action);
        if asks
            && self.focus == Focus::Results
            && (action == Action::Note || self.results.subject().is_some_and(Subject::is_a_listing))
        {
            self.enter_preview(cx);
        }
        let keeps_waiting = matches!(action, Action::Zoom | Action::HideTests | Action::NextUsage | Action::AskAgain);
        let was_awaited = if keeps_waiting { self.awaited } else { self.awaited.take() }.is_some();
        match action {
            Action::Open if self.is_in_list() => self.open_hit(cx),
            Action::Open
                if was_awaited && self.results.pane().is_some_and(|pane| pane.has_stand_in() && pane.has_list()) =>
            {
                self.set_focus(Focus::Results);
            }
            Action::Open => self.ask(&DEFINITION, cx),
            Action::Hover if self.shows_hover_of_cursor(cx) => self.set_focus(Focus::Results),
            _ if let Some(kind) = KINDS.iter().find(|kind| kind.action == action) => match kind.leads {
                Leads::FromAnOrigin(_) => self.prompt(Purpose::Origin(kind), ""),
                Leads::ToItsPane | Leads::ToItsOnlyHit | Leads::Nowhere => self.ask(kind, cx),
            },
            Action::AskAll => self.ask_all(cx),
            Action::AskAgain if self.results.shown().is_none() => Self::say_nothing_is_asked(cx),
            Action::AskAgain => self.results.ask_again(cx),
            Action::Back => self.back(cx),
            Action::Forward => match self.navigator.trail().forward() {
                Some(stop) => self.return_to(stop, cx),
                None => cx.notify(Role::Dim, "This is the end of this branch of the trail."),
            },
            Action::Trail => self.pick(self.navigator.trail_picker(cx)),
            Action::Note | Action::RemoveStop | Action::CopyTrail | Action::ExportTrail if self.here().is_none() => {
                cx.notify(Role::Dim, "The trail has no stop yet.")
            }
            Action::Note => {
                let note = self.navigator.note().unwrap_or_default().to_owned();
                self.prompt(Purpose::Note, &note);
            }
            Action::RemoveStop => match self.navigator.remove_stop() {
                Some(stop) => {
                    self.return_to(stop, cx);
                    cx.notify(Role::Dim, "The stop was removed.");
                }
                None => cx.notify(Role::Dim, "This is the only stop."),
            },
            Action::CopyTrail => self.copy_trail(cx),
            Action::ExportTrail => self.prompt(Purpose::ExportTrail, "trail.md"),
            Action::Files => self.pick(Picker::files(&cx.jobs)),
            Action::Symbols => self.pick(Picker::symbols(&cx.jobs)),
            Action::SearchProject => self.pick(Picker::text()),
            Action::Outline => {
                let own = self.navigator.source().own(cx);
                own.map(|(view, text)| Picker::outline(view.target(), text.clone(), &cx.jobs))
                    .into_iter()
                    .for_each(|it| self.pick(it));
            }
            Action::GoTo => self.prompt(Purpose::GoTo, ""),
            Action::Search => self.search_or_filter(),
            Action::NextHit => self.step_hit(Forward, false, cx),
            Action::PreviousHit => self.step_hit(Backward, false, cx),
            Action::NextFile => self.step_hit(Forward, true, cx),
            Action::PreviousFile => self.step_hit(Backward, true, cx),
            Action::HideTests => {
                let state = if self.results.toggle_tests() { "hidden" } else { "shown" };
                cx.notify(Role::Dim, format!("Tests are {state} in lists."));
            }
            Action::NextUsage => self.next_usage(cx),
            Action::Copy => self.copy(cx),
            Action::Export => self.begin_export(cx),
            Action::NextPane => self.cycle_panes(Forward, cx),
            Action::PreviousPane => self.cycle_panes(Backward, cx),
            Action::DefinitionPane => self.show_pane(&DEFINITION, cx),
            Action::ReferencesPane => self.show_pane(&REFERENCES, cx),
            Action::ImplementationsPane => self.show_pane(&IMPLEMENTATIONS, cx),
            Action::HoverPane => self.show_pane(&HOVER, cx),
            Action::SourcePane if self.focus == Focus::Source => {
                let key = cx.keymap.hint(Action::GoTo);
                cx.notify(Role::Dim, format!("Digits choose panes and are no counts. {key} goes to a line."));
            }
            Action::SourcePane => self.set_focus(Focus::Source),
            Action::Wrap => {
                let state = if self.navigator.source_mut().toggle_wrap() { "wrapped" } else { "cut" };
                cx.notify(Role::Dim, format!("Long lines are {state}."));
            }
            Action::Zoom => self.is_zoomed = !self.is_zoomed,
            Action::Edit => {
                let shown = self.navigator.source().shown();
                shown
                    .into_iter()
                    .for_each(|view| cx.request(Request::Edit { path: view.path().clone(), cursor: view.at().into() }));
            }
            Action::Cancel if self.lookup.take().is_some() => {}
            Action::Cancel => self.cancel(cx),
            _ if self.focus == Focus::Results => self.act_in_results(action, cx),
            _ => self.navigator.source_mut().act(action, cx),
        }
    }

    fn act_in_results(&mut self, action: Action, cx: &mut Context) {
        match action {
            _ if self.results.pane_mut().is_some_and(|pane| pane.act(action)) => {}
            Action::NextMatch => self.step_hit(Forward, false, cx),
            Action::PreviousMatch => self.step_hit(Backward, false, cx),
            Action::Labels if self.results.tab() == Some(&HOVER) => self.ask(&HOVER_NAMES, cx),
            Action::Labels => self.navigator.source_mut().act(action, cx),
            _ => {
                self.enter_preview(cx);
                self.navigator.source_mut().act(action, cx);
            }
        }
    }

    fn shows_hover_of_cursor(&self, cx: &Context) -> bool {
        let shown = self.results.shown().filter(|_| self.results.pane().is_some_and(ResultPane::has_text));
        self.focus == Focus::Source && shown.is_some_and(|shown| Some(shown.subject) == self.subject_at_cursor(cx))
    }

    fn ask_all(&mut self, cx: &Context) {
        if self.await_pane(&REFERENCES, cx).is_some() {
            [&HOVER, &DEFINITION, &REFERENCES, &IMPLEMENTATIONS]
                .into_iter()
                .for_each(|kind| self.results.ask(kind, false, cx));
        }
    }

    fn back(&mut self, cx: &mut Context) {
        let both = self.navigator.source().previewed().zip(self.here());
        match self.navigator.trail().back() {
            // A preview is a look ahead, so going back from it is ending it.
            _ if both.is_some_and(|(there, here)| (&there.path, there.at.line) != (&here.path, here.at.line)) => {
                (self.focus, self.is_zoomed) = (Focus::Source, false);
            }
            Some(stop) => self.return_to(stop, cx),
            None => cx.notify(Role::Dim, "This is the start of the trail."),
        }
    }

    /// Esc undoes one thing at a time, the most recent first, and never quits.
    fn cancel(&mut self, cx: &mut Context) {
        if self.focus == Focus::Results {
            (self.focus, self.is_zoomed) = (Focus::Source, false);
        } else if self.results.cancel() || std::mem::take(&mut self.is_zoomed) {
        } else if cx.servers.trust_question().is_some() {
            cx.servers.ask_trust(AskingTrust::Later);
        } else if !self.navigator.source_mut().hide_matches() {
            self.results.show(None);
        }
    }

    /// Shows the list that `]`, export and the like act on: the one in front, else the one being worked through.
    fn working_list(&mut self, cx: &mut Context) -> Option<&mut ListPane> {
        let (reading, total) =
            (self.results.reading(), self.results.pane().map_or(0, |pane| pane.list().counts().total));
        let is_in_front = self.is_in_list() || total > 1 || (total == 1 && reading.list.is_none());
        let Some(list) = (if is_in_front { reading.shown } else { reading.list }) else {
            cx.notify(
                Role::Dim,
                format!("There is no list yet: {} lists references.", cx.keymap.hint(Action::References)),
            );
            return None;
        };
        self.results.show(Some(list));
        Some(self.results.pane_mut()?.list_mut())
    }

    fn next_usage(&mut self, cx: &mut Context) {
        let Some(subject) = self.results.subject_mut().filter(|subject| subject.pane(&REFERENCES).is_asked()) else {
            return cx.notify(
                Role::Dim,
                format!("Kinds of use are told for references, which {} lists.", cx.keymap.hint(Action::References)),
            );
        };
        let shown = subject
            .pane_mut(&REFERENCES)
            .list_mut()
            .next_usage()
            .map_or("Every kind of use is".into(), |usage| format!("Only {usage}s are"));
        cx.notify(Role::Dim, format!("{shown} shown. {} goes on to the next kind.", cx.keymap.hint(Action::NextUsage)));
        self.results.show(self.results.shown().map(|shown| PaneId { kind: &REFERENCES, ..shown }));
    }

    fn step_hit(&mut self, direction: Direction, by_file: bool, cx: &mut Context) {
        let is_in_source = self.focus == Focus::Source;
        let Some(list) = self.working_list(cx) else { return };
        let number = if is_in_source && list.is_on_unseen_hit() { None } else { list.step(direction, by_file) };
        let total = list.hit_count();
        number.into_iter().for_each(|number| cx.notify(Role::Dim, format!("hit {number} of {total}")));
        if is_in_source && total > 0 {
            self.open_hit(cx);
        }
    }

    /// From the source to the pane in front, and on through the others back to the source.
    fn cycle_panes(&mut self, direction: Direction, cx: &mut Context) {
        let Some((subject, PaneId { kind: tab, .. })) = self.results.subject().zip(self.results.shown()) else {
            return Self::say_nothing_is_asked(cx);
        };
        let mut order: Vec<_> = if self.layout.is_stacked() {
            self.layout.results.iter().map(|pane| pane.0).collect()
        } else {
            subject.kinds().collect()
        };
        if direction == Backward {
            order.reverse();
        }
        let has_wrapped = matches!(cx.last_action, Some(Action::NextPane | Action::PreviousPane));
        let next = match self.focus {
            Focus::Source if has_wrapped => order.first().copied(),
            Focus::Source => Some(tab),
            Focus::Results => order.into_iter().skip_while(|&kind| kind != tab).nth(1),
        };
        match next {
            Some(kind) => self.show_pane(kind, cx),
            None => self.set_focus(Focus::Source),
        }
    }

    fn copy(&self, cx: &mut Context) {
        if let Some(pane) = self.focused_pane() {
            return pane.copy(cx);
        }
        let Some((view, document)) = self.navigator.source().own(cx) else { return };
        let path = view.path().strip_prefix(cx.root()).unwrap_or(view.path()).to_string_lossy();
        let (place, line) =
            (format!("{}:{}", visible_line(&path), Cursor::from(view.at())), document.line(view.at().line));
        cx.copy(&format!("{place}: {}", line[..line.floor_char_boundary(COPIED_BYTES)].trim()), &place);
    }

    fn begin_export(&mut self, cx: &mut Context) {
        let Some(hits) = self.working_list(cx).map(|list| list.hit_count()) else { return };
        if hits == 0 {
            cx.notify(Role::Dim, "Every hit is hidden, so there is nothing to export.");
        } else if let Some((subject, tab)) = self.results.subject().zip(self.results.tab()) {
            let name = format!("{}-{}.txt", subject.name().unwrap_or("symwalk"), tab.title.to_lowercase());
            self.prompt(Purpose::Export, &name);
        }
    }
}
