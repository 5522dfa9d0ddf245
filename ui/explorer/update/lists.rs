//! Working through the result panes.

use symwalk::seam::Operation;
use symwalk::text::{visible, visible_line};

use super::vertical;
use crate::explorer::event::{Effect, TerminalEffect};
use crate::explorer::keymap::{Action, Key};
use crate::explorer::layout::{Layout, inside};
use crate::explorer::model::motion::Direction;
use crate::explorer::model::{Focus, HitList, Overlay, PromptKind, Row, State, SubjectId};
use crate::explorer::rich::{self, count};
use crate::explorer::theme::Role;

impl State {
    /// False for an action that means nothing in a result pane but may in the source.
    pub(super) fn results_action(&mut self, action: Action) -> bool {
        let rows = self.tab().map_or(0, |tab| inside(Layout::of(self).result(tab)).height);
        let Some(slot) = self.slot_mut() else { return false };
        match (vertical(action, rows), action) {
            (Some(rows), _) if slot.has_list() => slot.list.move_by(rows),
            (Some(rows), _) => slot.top = slot.top.saturating_add_signed(rows as isize),
            (None, Action::Left) => slot.list.fold(Some(true)),
            (None, Action::Right) => slot.list.fold(Some(false)),
            (None, Action::Fold) => slot.list.fold(None),
            (None, Action::FoldAll) => slot.list.fold_all(),
            (None, Action::NextMatch) => self.step_hit(Direction::Forward, false),
            (None, Action::PreviousMatch) => self.step_hit(Direction::Backward, false),
            (None, Action::Labels) => return false,
            (None, _) => {
                // Aiming at a preview means wanting to be there.
                if self.preview.is_some() {
                    self.open_hit();
                }
                self.focus = Focus::Source;
                return false;
            }
        }
        true
    }

    pub(super) fn open_hit(&mut self) {
        let (shown, name) = (self.reading.shown, self.subject().and_then(|subject| subject.name.clone()));
        let Some(slot) = self.slot_mut() else { return };
        if !matches!(slot.list.selected_row(), Some(Row::Hit { .. })) {
            return slot.list.fold(None);
        }
        slot.list.touched = true;
        slot.list.mark_seen();
        match slot.list.selected().map(|(group, hit)| (group.target(hit), group.label.clone())) {
            Some((Some(target), _)) if self.tab() == Some(Operation::GoToDefinition) => self.go(target, name, None),
            Some((Some(target), _)) => self.go(target, None, shown),
            Some((None, uri)) => self.notify(Role::Warning, format!("{uri} is not a file, so it cannot be opened.")),
            None => {}
        }
        self.zoom &= self.focus == Focus::Results;
    }

    /// The list that `]`, export and the like act on: the one in front, else the one being worked through.
    fn working_list(&self) -> Option<(SubjectId, Operation)> {
        let total = self.slot().map_or(0, |slot| slot.list.counts.total);
        let in_front = self.in_list() || total > 1 || (total == 1 && self.reading.list.is_none());
        if in_front { self.reading.shown } else { self.reading.list }
    }

    fn show_working_list(&mut self) -> Option<&mut HitList> {
        let Some(list) = self.working_list() else {
            let key = self.keymap.hint(Action::References);
            self.notify(Role::Dim, format!("There is no list yet: {key} lists references."));
            return None;
        };
        self.reading.shown = Some(list);
        Some(&mut self.slot_mut()?.list)
    }

    pub(super) fn step_hit(&mut self, direction: Direction, by_file: bool) {
        let in_source = self.focus == Focus::Source;
        let Some(list) = self.show_working_list() else { return };
        let unvisited = in_source
            && matches!(list.selected_row(), Some(Row::Hit { group, hit }) if !list.groups[group].hits[hit].seen);
        let number = if unvisited { None } else { list.step(direction, by_file) };
        let total = list.seen().1;
        if in_source && total > 0 {
            self.open_hit();
        }
        if let Some(number) = number.filter(|_| self.notice.is_none()) {
            self.notify(Role::Dim, format!("hit {number} of {total}"));
        }
    }

    pub(super) fn toggle_tests(&mut self) {
        self.hide_tests = !self.hide_tests;
        self.notify(
            Role::Dim,
            if self.hide_tests { "Tests are hidden in lists." } else { "Tests are shown in lists." },
        );
    }

    pub(super) fn show_pane(&mut self, operation: Operation) {
        match &mut self.reading.shown {
            Some((_, tab)) => {
                *tab = operation;
                self.focus_results();
            }
            None => self.nothing_asked(),
        }
    }

    /// From the source to the pane in front, and on through the others back to the source.
    pub(super) fn cycle_panes(&mut self, direction: Direction) {
        let Some(tab) = self.tab() else { return self.nothing_asked() };
        let layout = Layout::of(self);
        let mut order = if layout.is_stacked() {
            layout.results.iter().map(|pane| pane.0).collect()
        } else {
            Operation::ALL.to_vec()
        };
        if direction == Direction::Backward {
            order.reverse();
        }
        let wrapped = matches!(self.last_action, Some(Action::NextPane | Action::PreviousPane));
        let next = match self.focus {
            Focus::Source if wrapped => order.first().copied(),
            Focus::Source => Some(tab),
            Focus::Results => order.into_iter().skip_while(|&operation| operation != tab).nth(1),
        };
        match next {
            Some(operation) => self.show_pane(operation),
            None => self.focus = Focus::Source,
        }
    }

    pub(super) fn copy(&mut self) {
        let slot = self.slot().filter(|_| self.focus == Focus::Results);
        let (text, what) = match (slot, self.shown_document()) {
            (Some(slot), _) if slot.has_list() => (slot.list.export(), count(slot.list.seen().1, "hit")),
            (Some(slot), _) => {
                let message = || rich::plain(&slot.message).join("\n");
                (slot.hover.as_ref().map_or_else(message, |(_, hover)| hover.markdown.clone()), "the text".into())
            }
            (None, Some((view, document))) => {
                let path = view.path.strip_prefix(&self.root).unwrap_or(&view.path).to_string_lossy();
                let place = format!("{}:{}", visible_line(&path), symwalk::tool::Cursor::from(view.at));
                (format!("{place}: {}", document.text.line(view.at.line).trim()), place)
            }
            (None, None) => return,
        };
        self.copy_text(&text, &what);
    }

    pub(super) fn copy_text(&mut self, text: &str, what: &str) {
        self.effects.push(Effect::Terminal(TerminalEffect::Copy(visible(text).into())));
        self.notify(Role::Good, format!("Copied {what}."));
    }

    pub(super) fn begin_export(&mut self) {
        let Some(hits) = self.show_working_list().map(|list| list.seen().1) else { return };
        if hits == 0 {
            self.notify(Role::Dim, "Every hit is hidden, so there is nothing to export.");
        } else if let Some((subject, tab)) = self.subject().zip(self.tab()) {
            let name = format!("{}-{}.txt", subject.name.as_deref().unwrap_or("symwalk"), tab.noun());
            self.prompt(PromptKind::Export, &name);
        }
    }

    pub(super) fn overwrite_key(&mut self, key: Key) {
        match self.overlay.take() {
            Some(Overlay::Overwrite { path, text }) if key.char() == Some('y') => {
                self.effects.push(Effect::Export { path, text, overwrite: true });
            }
            _ => self.notify(Role::Dim, "Nothing was written."),
        }
    }
}
