//! One line of typed text.

use crossterm::event::{Event, KeyCode, KeyEvent};
use ratatui::layout::{Position, Rect};
use tui_input::backend::crossterm::to_input_request;
use tui_input::{Input, InputRequest};

use crate::explorer::paint::geometry::rows;
use crate::explorer::paint::glyph::{self, Column};
use crate::explorer::paint::{Canvas, Role, Span, span};

/// Pasted text is cut to this many characters.
const MAX_PASTE: usize = 1000;

#[derive(Default)]
pub struct Field(Input);

impl Field {
    pub fn text(&self) -> &str {
        self.0.value()
    }

    /// Returns whether the text has changed.
    pub fn press(&mut self, key: KeyEvent) -> bool {
        self.edit(to_input_request(&Event::Key(key)))
    }

    /// Takes the first line. Returns whether the text has changed.
    pub fn paste(&mut self, text: &str) -> bool {
        let line = text.trim().lines().next().unwrap_or_default();
        self.edit(line.chars().take(MAX_PASTE).map(InputRequest::InsertChar))
    }

    fn edit(&mut self, requests: impl IntoIterator<Item = InputRequest>) -> bool {
        requests.into_iter().filter_map(|request| self.0.handle(request)).filter(|change| change.value).count() > 0
    }

    /// Draws it after a label. It takes the terminal's cursor.
    pub fn draw(&self, row: Rect, label: &str, canvas: &mut Canvas) {
        let row = canvas.text(row, label, Role::Key);
        let caret = glyph::width(&self.text().chars().take(self.0.cursor()).collect::<String>());
        let left = (caret + 1).saturating_sub(row.width.into());
        canvas.code(row, self.text(), Column(left), &[], &[]);
        canvas.caret = (!row.is_empty()).then(|| Position::new(row.x + rows(caret.saturating_sub(left)), row.y));
    }
}

/// What a key did to a prompt.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Typed {
    Edited,
    Submitted,
    Cancelled,
    /// Up or down, which is for whatever the prompt is about.
    Moved(i64),
    Nothing,
}

/// A field that takes the footer's place.
pub struct Prompt {
    label: &'static str,
    help: &'static str,
    field: Field,
}

impl Prompt {
    pub fn new(label: &'static str, help: &'static str, text: &str) -> Self {
        Self { label, help, field: Field(Input::new(text.into())) }
    }

    /// Whether a field has a use for this key.
    pub fn edits_with(key: KeyEvent) -> bool {
        to_input_request(&Event::Key(key)).is_some()
    }

    pub fn text(&self) -> &str {
        self.field.text()
    }

    pub fn press(&mut self, key: KeyEvent) -> Typed {
        match key.code {
            KeyCode::Esc => Typed::Cancelled,
            KeyCode::Enter => Typed::Submitted,
            KeyCode::Up => Typed::Moved(-1),
            KeyCode::Down => Typed::Moved(1),
            _ if self.field.press(key) => Typed::Edited,
            _ => Typed::Nothing,
        }
    }

    pub fn paste(&mut self, text: &str) -> Typed {
        if self.field.paste(text) { Typed::Edited } else { Typed::Nothing }
    }

    pub fn draw(&self, row: Rect, notice: Option<&Span>, canvas: &mut Canvas) {
        let row = canvas.right(row, &[notice.cloned().unwrap_or_else(|| span(self.help, Role::Dim))]);
        self.field.draw(row, self.label, canvas);
    }
}
