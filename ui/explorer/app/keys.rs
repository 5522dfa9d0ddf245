//! From a key to an action, and from an action or a gesture to the screen that it is for.

use std::time::Duration;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Position;

use super::stack::{App, Cover};
use crate::explorer::context::Request;
use crate::explorer::keymap::{Action, Key, Lookup, Sequence};
use crate::explorer::paint::Role;
use crate::explorer::panes::Prompt;
use crate::explorer::screens::read::ReadScreen;
use crate::explorer::screens::{Acted, AgentText, Gesture, Help, Screen, ServersScreen};
use crate::explorer::store::AskingTrust;
use crate::explorer::work::Mending;

const DOUBLE_CLICK: Duration = Duration::from_millis(400);
const WHEEL_LINES: i64 = 3;

impl App {
    pub fn press(&mut self, event: KeyEvent) {
        self.screens.read.touch(&self.cx);
        let (key, front) = (Key::from(event), self.screens.front());
        self.cx.clear_notice();
        match self.cx.keymap.lookup(front.scope(), &[key]) {
            // Esc and the next key, typed fast or over a slow link, arrive as one key with Alt.
            Lookup::Unbound
                if key.alt && key.code.as_char().is_some() && !(front.is_typing() && Prompt::edits_with(event)) =>
            {
                self.press(KeyCode::Esc.into());
                self.settle();
                self.press(KeyEvent { modifiers: event.modifiers - KeyModifiers::ALT, ..event });
            }
            Lookup::Action(action @ (Action::Quit | Action::Suspend)) if key.control => self.act_behind_screens(action),
            // A text field has no use for a function key.
            Lookup::Action(Action::Help) if matches!(key.code, KeyCode::F(_)) => self.act(Action::Help),
            _ if self.screens.front_mut().take_key(event, &mut self.cx) => {}
            _ => self.look_up(key),
        }
    }

    pub fn paste(&mut self, text: &str) {
        self.screens.front_mut().paste(text, &mut self.cx);
    }

    pub fn point(&mut self, mouse: MouseEvent) {
        let (at, now) = (Position::new(mouse.column, mouse.row), self.cx.now);
        let gesture = match mouse.kind {
            MouseEventKind::ScrollDown => Gesture::Wheel(WHEEL_LINES),
            MouseEventKind::ScrollUp => Gesture::Wheel(-WHEEL_LINES),
            MouseEventKind::Drag(MouseButton::Left) => Gesture::Drag,
            MouseEventKind::Up(_) => Gesture::Release,
            MouseEventKind::Down(MouseButton::Left) => {
                let is_double = self.last_click.is_some_and(|(when, place)| place == at && now - when < DOUBLE_CLICK);
                (self.last_click, self.cx.last_action) = ((!is_double).then_some((now, at)), None);
                self.cx.clear_notice();
                Gesture::Click { opens: is_double || mouse.modifiers.contains(KeyModifiers::CONTROL) }
            }
            _ => return,
        };
        self.screens.read.touch(&self.cx);
        self.screens.front_mut().point(gesture, at, &mut self.cx);
    }

    fn look_up(&mut self, key: Key) {
        self.pressed.push(key);
        let lookup = self.cx.keymap.lookup(self.screens.front().scope(), &self.pressed);
        if lookup == Lookup::Prefix {
            return;
        }
        let pressed = Sequence(std::mem::take(&mut self.pressed));
        let Lookup::Action(action) = lookup else {
            if key.code != KeyCode::Esc {
                self.cx.notify(
                    Role::Dim,
                    format!("{pressed} does nothing. {} lists the keys.", self.cx.keymap.hint(Action::Help)),
                );
            }
            return;
        };
        // Neovim's `]q` and `[q` must not end in quitting.
        if action == Action::Quit && matches!(self.cx.last_action, Some(Action::NextHit | Action::PreviousHit)) {
            self.cx.notify(Role::Dim, format!("Press {key} again to quit."));
        } else {
            self.act(action);
        }
        self.cx.last_action = Some(action);
    }

    /// A cover sees an action first, then a replay, then the app, and last the reading screen.
    fn act(&mut self, action: Action) {
        let (screens, cx) = (&mut self.screens, &mut self.cx);
        if screens.cover.is_some() {
            let acted = screens.front_mut().act(action, cx);
            screens.cover.take_if(|_| matches!(acted, Acted::Closed | Acted::ClosedAndPassed));
            if matches!(acted, Acted::Done | Acted::Closed) {
                return;
            }
        }
        match screens.watched_mut().map(|replay| (replay.act(action, cx), replay)) {
            Some((Acted::Done, _)) => {}
            Some((Acted::Closed, replay)) => {
                replay.detour(cx).into_iter().for_each(|stop| screens.read.visit(stop, cx));
                screens.is_on_detour = true;
            }
            Some((Acted::Passed | Acted::ClosedAndPassed, _)) | None => self.act_behind_screens(action),
        }
    }

    fn act_behind_screens(&mut self, action: Action) {
        let (screens, cx) = (&mut self.screens, &mut self.cx);
        let is_watching = screens.watched().is_some();
        match action {
            Action::Help => screens.cover = Some(Cover::Help(Help::new(screens.replay.is_some()))),
            Action::Servers => {
                screens.cover =
                    Some(Cover::Servers(ServersScreen::new(screens.read.here(), screens.read.is_on_a_name(cx), cx)))
            }
            Action::AgentText if !is_watching && screens.read.told(cx).is_none() => {
                ReadScreen::say_nothing_is_asked(cx)
            }
            Action::AgentText => screens.cover = Some(Cover::AgentText(AgentText::new(is_watching))),
            Action::Rejoin if let Some(replay) = &mut screens.replay => {
                screens.is_on_detour = false;
                screens.read.stop_waiting();
                replay.resume(cx);
            }
            Action::Trust if cx.servers.setup().trust_question.is_none() => {
                cx.notify(Role::Dim, "Nothing here is waiting for trust.")
            }
            Action::Trust if cx.servers.trust_question().is_some() => cx.jobs.world().mend(Mending::Trust),
            // Nobody grants what they have not just read.
            Action::Trust => cx.servers.ask_trust(AskingTrust::Now),
            Action::Mouse => {
                self.has_mouse = !self.has_mouse;
                cx.request(Request::Mouse(self.has_mouse));
                cx.notify(
                    Role::Text,
                    if self.has_mouse { "The mouse is on." } else { "The mouse is off: the terminal selects text." },
                );
            }
            Action::Suspend => cx.request(Request::Suspend),
            Action::Quit => cx.request(Request::Quit),
            _ if is_watching => {}
            _ => _ = screens.read.act(action, cx),
        }
        if screens.cover.is_some() && matches!(action, Action::Help | Action::Servers | Action::AgentText) {
            screens.read.stop_waiting();
        }
    }
}
