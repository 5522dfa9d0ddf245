//! From a key to an action, and from an action to whatever has the focus.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use symwalk::seam::Operation;

use crate::explorer::event::{Effect, TerminalEffect};
use crate::explorer::keymap::{Action, Key, Lookup, Scope, Sequence};
use crate::explorer::model::motion::Direction::{Backward, Forward};
use crate::explorer::model::{AskingTrust, Focus, Overlay, PageKind, PickerKind, PromptKind, State};
use crate::explorer::theme::Role;

impl State {
    pub(super) fn press(&mut self, event: KeyEvent) {
        let key = Key::from(event);
        self.notice = None;
        let alone = self.keymap.lookup(self.scope(), &[key]);
        if key.alt && key.code.as_char().is_some() && alone == Lookup::Unbound && !self.edits_with(event) {
            // Esc and the next key, typed fast or over a slow link, arrive as one key with Alt.
            self.press(KeyCode::Esc.into());
            self.settle();
            return self.press(KeyEvent { modifiers: event.modifiers - KeyModifiers::ALT, ..event });
        }
        match (&self.overlay, alone) {
            (_, Lookup::Action(action @ (Action::Quit | Action::Suspend))) if key.control => self.act(action),
            (Some(Overlay::Picker(_)), _) => self.picker_key(event),
            (Some(Overlay::Prompt(_)), _) => self.prompt_key(event),
            (Some(Overlay::Labels(_)), _) => self.label_key(key),
            (Some(Overlay::Overwrite { .. }), _) => self.overwrite_key(key),
            (Some(Overlay::Page(_)) | None, _) => self.bound_key(key),
        }
    }

    pub fn scope(&self) -> Scope {
        match self.page().map(|page| page.kind) {
            Some(PageKind::Servers { .. }) => Scope::Servers,
            None if self.watching().is_some() => Scope::Replay,
            Some(PageKind::Help | PageKind::AgentText) | None => Scope::Everywhere,
        }
    }

    fn bound_key(&mut self, key: Key) {
        self.pressed.push(key);
        let lookup = self.keymap.lookup(self.scope(), &self.pressed);
        if lookup == Lookup::Prefix {
            return;
        }
        let pressed = Sequence(std::mem::take(&mut self.pressed));
        let Lookup::Action(action) = lookup else {
            if key.code != KeyCode::Esc {
                self.notify(
                    Role::Dim,
                    format!("{pressed} does nothing. {} lists the keys.", self.keymap.hint(Action::Help)),
                );
            }
            return;
        };
        // Neovim's `]q` and `[q` must not end in quitting.
        if action == Action::Quit && matches!(self.last_action, Some(Action::NextHit | Action::PreviousHit)) {
            self.notify(Role::Dim, format!("Press {key} again to quit."));
        } else if !self.page_action(action) && !self.replay_action(action) {
            self.act(action);
        }
        self.last_action = Some(action);
    }

    pub fn act(&mut self, action: Action) {
        let harmless =
            [Action::Zoom, Action::Trust, Action::Mouse, Action::HideTests, Action::AskAgain, Action::Cancel];
        let question = if harmless.contains(&action) { self.question } else { self.question.take() };
        match action {
            Action::Open if self.in_list() => self.open_hit(),
            Action::Open if question.is_some_and(|asked| self.has_stand_in(asked)) => self.focus_results(),
            Action::Open | Action::Definition => self.ask(Operation::GoToDefinition),
            Action::References => self.ask(Operation::FindReferences),
            Action::Implementations => self.ask(Operation::GoToImplementation),
            Action::Hover => self.hover(),
            Action::AskAll => self.ask_all(),
            Action::AskAgain => self.ask_again(),
            Action::AgentText => self.open_page(PageKind::AgentText),
            Action::Back => self.back(),
            Action::Forward => self.forward(),
            Action::Trail => self.pick(PickerKind::Trail),
            Action::Files => self.pick(PickerKind::Files),
            Action::Outline => self.pick(PickerKind::Outline),
            Action::Symbols => self.pick(PickerKind::Symbols),
            Action::SearchProject => self.pick(PickerKind::Text),
            Action::GoTo => self.prompt(PromptKind::GoTo, ""),
            Action::Search => self.search_or_filter(),
            Action::NextHit => self.step_hit(Forward, false),
            Action::PreviousHit => self.step_hit(Backward, false),
            Action::NextFile => self.step_hit(Forward, true),
            Action::PreviousFile => self.step_hit(Backward, true),
            Action::HideTests => self.toggle_tests(),
            Action::Copy => self.copy(),
            Action::Export => self.begin_export(),
            Action::NextPane => self.cycle_panes(Forward),
            Action::PreviousPane => self.cycle_panes(Backward),
            Action::DefinitionPane => self.show_pane(Operation::GoToDefinition),
            Action::ReferencesPane => self.show_pane(Operation::FindReferences),
            Action::ImplementationsPane => self.show_pane(Operation::GoToImplementation),
            Action::HoverPane => self.show_pane(Operation::Hover),
            Action::SourcePane if self.focus == Focus::Source => {
                let key = self.keymap.hint(Action::GoTo);
                self.notify(Role::Dim, format!("Digits choose panes and are no counts. {key} goes to a line."));
            }
            Action::SourcePane => self.focus = Focus::Source,
            Action::Zoom => self.zoom = !self.zoom,
            Action::Edit => self.edit(),
            Action::Mouse => self.toggle_mouse(),
            Action::Servers => self.open_servers(),
            Action::Trust => self.trust(),
            Action::Help => self.open_page(PageKind::Help),
            Action::Cancel => self.cancel(),
            Action::Suspend => self.effects.push(Effect::Terminal(TerminalEffect::Suspend)),
            Action::Quit => self.effects.push(Effect::Terminal(TerminalEffect::Quit)),
            _ if self.focus == Focus::Results && self.results_action(action) => {}
            _ => self.source_action(action),
        }
    }

    /// Esc undoes one thing at a time, the most recent first, and never quits.
    fn cancel(&mut self) {
        self.question = None;
        if self.focus == Focus::Results {
            (self.focus, self.zoom) = (Focus::Source, false);
        } else if self.cancel_waiting() || std::mem::take(&mut self.zoom) {
        } else if self.asks_for_trust() {
            self.asking_trust = AskingTrust::Later;
        } else if !std::mem::take(&mut self.show_matches) {
            self.reading.shown = None;
        }
    }

    fn trust(&mut self) {
        if self.setup.trust_question.is_none() {
            self.notify(Role::Dim, "Nothing here is waiting for trust.");
        } else if self.asks_for_trust() {
            self.effects.push(Effect::Trust);
        } else {
            // Nobody grants what they have not just read.
            self.asking_trust = AskingTrust::Now;
        }
    }

    fn toggle_mouse(&mut self) {
        self.mouse = !self.mouse;
        self.effects.push(Effect::Terminal(TerminalEffect::Mouse(self.mouse)));
        let text = if self.mouse { "The mouse is on." } else { "The mouse is off: the terminal selects text." };
        self.notify(Role::Text, text);
    }

    fn edit(&mut self) {
        let edit = |view: &crate::explorer::model::View| TerminalEffect::Edit {
            path: view.path.clone(),
            cursor: view.at.into(),
        };
        self.effects.extend(self.shown_view().map(edit).map(Effect::Terminal));
    }
}

/// How far an action moves through rows, in a pane that shows `page` of them.
pub fn vertical(action: Action, page: u16) -> Option<i64> {
    let page = i64::from(page);
    match action {
        Action::Down => Some(1),
        Action::Up => Some(-1),
        Action::PageDown => Some((page - 2).max(1)),
        Action::PageUp => Some(-(page - 2).max(1)),
        Action::HalfPageDown => Some((page / 2).max(1)),
        Action::HalfPageUp => Some(-(page / 2).max(1)),
        Action::Bottom => Some(u32::MAX.into()),
        Action::Top => Some(-i64::from(u32::MAX)),
        _ => None,
    }
}
