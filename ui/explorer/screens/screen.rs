//! What the app asks of a screen.

use crossterm::event::KeyEvent;
use ratatui::layout::{Position, Rect};

use crate::explorer::context::Context;
use crate::explorer::keymap::{Action, Scope};
use crate::explorer::paint::{Canvas, Line};
use crate::explorer::panes::Prompt;

pub trait Screen {
    fn scope(&self) -> Scope {
        Scope::Everywhere
    }

    /// Whether a text field is open.
    fn is_typing(&self) -> bool {
        false
    }

    /// Gives whether it took the key, which is otherwise looked up in the keymap.
    fn take_key(&mut self, _: KeyEvent, _: &mut Context) -> bool {
        false
    }

    /// Outside a text field a paste does nothing: its letters are not commands.
    fn paste(&mut self, _: &str, _: &mut Context) {}

    fn act(&mut self, action: Action, cx: &mut Context) -> Acted;

    fn point(&mut self, gesture: Gesture, at: Position, cx: &mut Context);

    /// Comes after every event: it takes in what jobs have found, lays out `body`, and starts the jobs now needed.
    fn settle(&mut self, body: Rect, cx: &mut Context);

    fn draw(&self, cx: &Context, canvas: &mut Canvas);

    fn footer(&self, cells: u16, cx: &Context) -> Footer<'_>;
}

/// What became of an action.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Acted {
    Done,
    /// It is for what lies behind this screen.
    Passed,
    Closed,
    ClosedAndPassed,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Gesture {
    /// `opens` for a double click, or one with Ctrl.
    Click {
        opens: bool,
    },
    Drag,
    Release,
    /// By this many lines.
    Wheel(i64),
}

pub enum Footer<'a> {
    Prompt(&'a Prompt),
    /// Takes the whole row.
    Question(Line),
    /// The keys that matter now, most useful first.
    Keys(Line),
    /// The same, where the key for help does not give help.
    OnlyKeys(Line),
}
