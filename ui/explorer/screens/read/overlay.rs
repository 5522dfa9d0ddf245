//! What takes typed text on the reading screen: pickers, and the prompts to search, filter, go to and export.

use crossterm::event::KeyEvent;
use symwalk::tool::Place;

use super::lookup::{self, Found};
use super::parts::{Focus, Overlay, Purpose, ReadScreen};
use crate::explorer::context::{Context, Request};
use crate::explorer::keymap::Key;
use crate::explorer::lists::{Kind, Leads};
use crate::explorer::paint::{Role, count};
use crate::explorer::panes::pattern::pattern;
use crate::explorer::panes::picker::{Choice, Goal, Picker, Topic};
use crate::explorer::panes::source::motion;
use crate::explorer::panes::{Export, Prompt, Typed};
use crate::explorer::place::Direction;

impl ReadScreen {
    pub(super) fn prompt(&mut self, purpose: Purpose, text: &str) {
        let (label, help) = match purpose {
            Purpose::Search(_) => ("/", ""),
            Purpose::Filter => ("filter: ", "!word excludes · esc clears"),
            Purpose::GoTo => (":", "LINE[:COL], PATH:LINE:COL or a name"),
            Purpose::Origin(Kind { leads: Leads::FromAnOrigin(label), .. }) => (*label, "a function, by its name"),
            Purpose::Origin(kind) => (kind.title, ""),
            Purpose::Note => ("note: ", ""),
            Purpose::ExportTrail => ("export the trail to: ", ".md, or .jsonl for a tour"),
            Purpose::Export => ("export to: ", "in the current folder"),
        };
        self.overlay = Some(Overlay::Prompt(Prompt::new(label, help, text), purpose));
    }

    pub(super) fn search_or_filter(&mut self) {
        if let Some(pane) = self.results.pane().filter(|_| self.is_in_list()) {
            self.prompt(Purpose::Filter, format!("{} ", pane.list().filter().trim_end()).trim_start());
        } else if let Some(view) = self.navigator.source().view().cloned() {
            self.set_focus(Focus::Source);
            self.prompt(Purpose::Search(view), "");
        }
    }

    /// False if nothing lies over the panes.
    pub(super) fn overlay_key(&mut self, event: KeyEvent, cx: &mut Context) -> bool {
        let letter = Key::from(event).char();
        if let Some(export) = self.export.take_if(|export| export.is_asking()) {
            self.export = export.answer(letter == Some('y'), cx);
        } else if self.navigator.source().has_labels() {
            self.navigator.source_mut().label_key(letter).into_iter().for_each(|spot| self.place_cursor(spot, cx));
        } else {
            match &mut self.overlay {
                Some(Overlay::Picker(picker)) => {
                    picker.press(event, &cx.jobs).into_iter().for_each(|it| self.choose(it, cx))
                }
                Some(Overlay::Prompt(prompt, _)) => {
                    let typed = prompt.press(event);
                    self.typed(typed, cx);
                }
                None => return false,
            }
        }
        true
    }

    /// Outside a text field, or where it has more lines than a field takes, a paste is read for its places.
    pub(super) fn overlay_paste(&mut self, text: &str, cx: &mut Context) {
        let takes_places = match &self.overlay {
            Some(Overlay::Picker(picker)) => picker.topic() == Topic::Files,
            Some(Overlay::Prompt(_, purpose)) => matches!(purpose, Purpose::GoTo),
            None => return self.look_up(text.trim_end(), None, cx),
        };
        if takes_places && text.trim().contains(['\n', '\r']) {
            return self.look_up(text.trim_end(), None, cx);
        }
        match &mut self.overlay {
            Some(Overlay::Picker(picker)) => picker.paste(text, &cx.jobs),
            Some(Overlay::Prompt(prompt, _)) => {
                let typed = prompt.paste(text);
                self.typed(typed, cx);
            }
            None => {}
        }
    }

    /// Ends the picker.
    pub(super) fn choose(&mut self, choice: Choice, cx: &mut Context) {
        let Some(Overlay::Picker(picker)) = self.overlay.take() else { return };
        match choice {
            Choice::Goal(Goal::Place(target), name) => {
                if picker.topic() == Topic::Text {
                    self.navigator.source_mut().set_search(picker.pattern());
                }
                self.origin_for.take_if(|_| picker.topic() != Topic::Matches);
                self.arrive(target, matches!(picker.topic(), Topic::Outline | Topic::Symbols).then_some(name), cx);
            }
            Choice::Goal(Goal::Stop(row, _), _) => {
                self.navigator.trail().tree().get(row).into_iter().for_each(|(stop, _)| self.return_to(*stop, cx));
            }
            Choice::Goal(Goal::Trail(kept, _), _) => self.restore(&kept, cx),
            Choice::Goal(Goal::Folder(_), _) => {}
            Choice::Goal(Goal::Log(log), _) => cx.request(Request::Replay(log)),
            Choice::Typed(text) => self.look_up(&text, None, cx),
            Choice::None if picker.topic() == Topic::Logs => cx.request(Request::Quit),
            Choice::None => {}
        }
    }

    fn typed(&mut self, typed: Typed, cx: &mut Context) {
        let Some(Overlay::Prompt(prompt, purpose)) = self.overlay.take() else { return };
        match typed {
            Typed::Cancelled => return self.try_out(&purpose, "", cx),
            Typed::Submitted => return self.submit(&purpose, prompt.text().trim(), cx),
            Typed::Edited => self.try_out(&purpose, prompt.text(), cx),
            Typed::Moved(rows) => self.results.pane_mut().into_iter().for_each(|pane| pane.list_mut().move_by(rows)),
            Typed::Nothing => {}
        }
        self.overlay = Some(Overlay::Prompt(prompt, purpose));
    }

    /// Shows what is typed so far at work.
    fn try_out(&mut self, purpose: &Purpose, text: &str, cx: &mut Context) {
        match purpose {
            Purpose::Search(origin) => {
                let source = self.navigator.source_mut();
                source.open(origin.clone());
                source.set_search(pattern(text));
                source.find(0, Direction::Forward, cx);
            }
            Purpose::Filter => self.results.pane_mut().into_iter().for_each(|pane| pane.list_mut().set_filter(text)),
            Purpose::GoTo | Purpose::Export | Purpose::Note | Purpose::ExportTrail | Purpose::Origin(_) => {}
        }
    }

    fn submit(&mut self, purpose: &Purpose, text: &str, cx: &mut Context) {
        match purpose {
            Purpose::Note => self.navigator.set_note(text),
            _ if text.is_empty() => {}
            Purpose::ExportTrail => self.export_trail(text.into(), cx),
            Purpose::Search(_) => self.navigator.source_mut().find(0, Direction::Forward, cx),
            Purpose::Filter => {}
            // Whoever types `:q` means what it means elsewhere.
            Purpose::GoTo if matches!(text, "q" | "q!" | "qa") => cx.request(Request::Quit),
            Purpose::GoTo => self.go_to(text, cx),
            Purpose::Origin(kind) => self.look_up(text, Some(kind), cx),
            Purpose::Export => {
                self.export = self.results.pane().map(|pane| {
                    let lines = pane.list().export();
                    Export::start(text.into(), count(pane.list().hit_count(), "hit"), move |_| lines.clone(), cx)
                })
            }
        }
    }

    fn look_up(&mut self, text: &str, origin_for: Option<&'static Kind>, cx: &Context) {
        (self.lookup, self.origin_for) = (Some(lookup::start(text.into(), &cx.jobs)), origin_for);
    }

    pub(super) fn take_found(&mut self, found: Found, cx: &mut Context) {
        self.overlay.take_if(|_| !matches!(found, Found::Nothing(..)));
        let choices = match found {
            Found::One(target, name) => return self.arrive(target, name, cx),
            Found::Listed(listing) => return self.list(listing, cx),
            Found::Several(matches) => matches,
            Found::Nothing(why, nearest) => {
                cx.notify(Role::Warning, why);
                nearest
            }
        };
        if !choices.is_empty() {
            self.pick(Picker::matches(&choices, cx));
        }
    }

    fn go_to(&mut self, text: &str, cx: &mut Context) {
        if !text.bytes().all(|byte| byte.is_ascii_digit() || byte == b':') {
            return self.look_up(text, None, cx);
        }
        let place = match format!(":{text}").parse::<Place>() {
            Ok(place) => place,
            Err(error) => return cx.notify(Role::Warning, error.message()),
        };
        self.set_focus(Focus::Source);
        let Some((cursor, (_, document))) = place.cursor().zip(self.navigator.source().own(cx)) else { return };
        let (exact, lines) = (document.spot(cursor.into()), document.line_count());
        let spot = if place.character.is_some() { exact } else { motion::first_non_blank(document, exact.line) };
        self.navigator.source_mut().move_to(spot, cx);
        if spot.line >= lines {
            cx.notify(Role::Warning, format!("This file's last line is {lines}."));
        }
    }
}
