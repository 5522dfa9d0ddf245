//! One-line prompts: search, filter, go to, export.

use crossterm::event::{Event as TerminalEvent, KeyCode, KeyEvent};
use symwalk::tool::Place;
use tui_input::backend::crossterm::to_input_request;
use tui_input::{Input, InputRequest};

use crate::explorer::event::Effect;
use crate::explorer::model::motion::{self, Direction};
use crate::explorer::model::{Focus, Overlay, Prompt, PromptKind, State};
use crate::explorer::theme::Role;

/// Pasted text is cut to this many characters.
const MAX_PASTE: usize = 1000;

impl State {
    pub fn prompt(&mut self, kind: PromptKind, text: &str) {
        self.overlay = Some(Overlay::Prompt(Prompt { kind, input: Input::new(text.into()) }));
    }

    pub(super) fn search_or_filter(&mut self) {
        if let Some(filter) = self.slot().filter(|_| self.in_list()).map(|slot| slot.list.filter.clone()) {
            self.prompt(PromptKind::Filter, format!("{} ", filter.trim_end()).trim_start());
        } else if let Some(view) = self.view().cloned() {
            self.focus = Focus::Source;
            self.prompt(PromptKind::Search(view), "");
        }
    }

    fn input(&mut self) -> Option<&mut Input> {
        match self.overlay.as_mut()? {
            Overlay::Picker(picker) => Some(&mut picker.input),
            Overlay::Prompt(prompt) => Some(&mut prompt.input),
            Overlay::Page(_) | Overlay::Labels(_) | Overlay::Overwrite { .. } => None,
        }
    }

    /// Whether a text field is open and has a use for this key.
    pub(super) fn edits_with(&mut self, key: KeyEvent) -> bool {
        self.input().is_some() && to_input_request(&TerminalEvent::Key(key)).is_some()
    }

    pub(super) fn type_key(&mut self, key: KeyEvent) {
        self.edit_input(to_input_request(&TerminalEvent::Key(key)));
    }

    /// Outside a text field a paste does nothing: its letters are not commands.
    pub(super) fn paste(&mut self, text: &str) {
        let line = text.trim().lines().next().unwrap_or_default();
        self.edit_input(line.chars().take(MAX_PASTE).map(InputRequest::InsertChar));
    }

    fn edit_input(&mut self, requests: impl IntoIterator<Item = InputRequest>) {
        let Some(input) = self.input() else { return };
        if requests.into_iter().filter_map(|request| input.handle(request)).filter(|change| change.value).count() == 0 {
            return;
        }
        let text = input.value().to_owned();
        match self.overlay.take() {
            Some(Overlay::Prompt(prompt)) => {
                self.preview_prompt(&prompt.kind, &text);
                self.overlay = Some(Overlay::Prompt(prompt));
            }
            picker => {
                self.overlay = picker;
                self.picker_typed();
            }
        }
    }

    fn preview_prompt(&mut self, kind: &PromptKind, text: &str) {
        match kind {
            PromptKind::Search(origin) => {
                self.search = motion::pattern(text);
                if let Some((view, document)) = self.own_view() {
                    view.clone_from(origin);
                    let from = document.text.offset(origin.at);
                    self.find_from(from, Direction::Forward);
                }
            }
            PromptKind::Filter => self.slot_mut().into_iter().for_each(|slot| slot.list.set_filter(text)),
            PromptKind::GoTo | PromptKind::Export | PromptKind::Step => {}
        }
    }

    pub(super) fn prompt_key(&mut self, key: KeyEvent) {
        match (key.code, self.overlay.take()) {
            (KeyCode::Esc, Some(Overlay::Prompt(prompt))) => self.preview_prompt(&prompt.kind, ""),
            (KeyCode::Enter, Some(Overlay::Prompt(prompt))) => self.submit(&prompt.kind, prompt.input.value().trim()),
            (code, overlay) => {
                self.overlay = overlay;
                match self.slot_mut().filter(|_| matches!(code, KeyCode::Up | KeyCode::Down)) {
                    Some(slot) => slot.list.move_by(if code == KeyCode::Up { -1 } else { 1 }),
                    None => self.type_key(key),
                }
            }
        }
    }

    fn submit(&mut self, kind: &PromptKind, text: &str) {
        match kind {
            _ if text.is_empty() => {}
            PromptKind::Search(_) => {
                let from = self.own_view().map(|(view, document)| document.text.offset(view.at));
                self.find_from(from.unwrap_or_default(), Direction::Forward);
            }
            PromptKind::Filter => {}
            // Whoever types `:q` means what it means elsewhere.
            PromptKind::GoTo if matches!(text, "q" | "q!" | "qa") => self.act(crate::explorer::keymap::Action::Quit),
            PromptKind::GoTo => self.go_to(text),
            PromptKind::Step => self.go_to_step(text),
            PromptKind::Export => {
                let export = |text_of_list| Effect::Export { path: text.into(), text: text_of_list, overwrite: false };
                self.effects.extend(self.slot().map(|slot| export(slot.list.export())));
            }
        }
    }

    fn go_to(&mut self, text: &str) {
        let in_this_file = text.bytes().all(|byte| byte.is_ascii_digit() || byte == b':');
        let place = match if in_this_file { format!(":{text}") } else { text.into() }.parse::<Place>() {
            Ok(place) => place,
            Err(error) => return self.notify(Role::Warning, error.message()),
        };
        if !in_this_file {
            return self.effects.push(Effect::Resolve(place));
        }
        self.focus = Focus::Source;
        let Some((cursor, (view, document))) = place.cursor().zip(self.own_view()) else { return };
        let (mut spot, lines) =
            (crate::explorer::model::Spot::of(&document.text, cursor.into()), document.text.line_count());
        if place.character.is_none() {
            let line = document.text.line(spot.line);
            spot.byte = line.len() - line.trim_start().len();
        }
        view.move_to(&document.text, spot);
        if spot.line >= lines {
            self.notify(Role::Warning, format!("This file's last line is {lines}."));
        }
    }
}
