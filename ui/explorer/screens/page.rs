//! A titled text that covers the panes.

use ratatui::layout::Rect;

use super::screen::{Acted, Gesture};
use crate::explorer::keymap::Action;
use crate::explorer::paint::geometry::{inside, padded};
use crate::explorer::paint::{Canvas, Line, Role, span};
use crate::explorer::panes::TextPane;

pub struct Page {
    title: &'static str,
    /// The action that opens it, and so also closes it.
    toggle: Action,
    text: TextPane,
    area: Rect,
}

impl Page {
    pub fn new(title: &'static str, toggle: Action) -> Self {
        Self { title, toggle, text: TextPane::default(), area: Rect::ZERO }
    }

    pub fn text(&mut self) -> &mut TextPane {
        &mut self.text
    }

    pub fn cells(body: Rect) -> u16 {
        padded(body).width
    }

    pub fn act(&mut self, action: Action) -> Acted {
        match action {
            _ if action == self.toggle => Acted::Closed,
            Action::Cancel | Action::Quit | Action::Back | Action::Open => Acted::Closed,
            Action::Trust | Action::Mouse | Action::AskAgain => Acted::Passed,
            _ if self.text.act(if action == Action::Fold { Action::PageDown } else { action }) => Acted::Done,
            // A key just read in the help does what the help said.
            _ => Acted::ClosedAndPassed,
        }
    }

    pub fn point(&mut self, gesture: Gesture) {
        if let Gesture::Wheel(lines) = gesture {
            self.text.scroll(lines);
        }
    }

    pub fn settle(&mut self, lines: Vec<Line>, body: Rect) {
        self.area = body;
        self.text.set_lines(lines);
        self.text.place(padded(inside(body)));
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        canvas.title(self.area, &[span(self.title, Role::Focus)], &self.text.extent());
        self.text.draw(canvas);
    }
}
