//! The exact text that an agent got, or would get.

use ratatui::layout::{Position, Rect};
use symwalk::tool::{self, Call};

use super::page::Page;
use super::screen::{Acted, Footer, Gesture, Screen};
use crate::explorer::context::Context;
use crate::explorer::keymap::Action;
use crate::explorer::paint::{Canvas, Line, Role, rich};
use crate::explorer::panes::Prose;

#[derive(Default, PartialEq, Eq)]
pub struct Told {
    pub call: String,
    pub text: String,
    /// What stands beside the text.
    pub notes: Vec<String>,
}

impl Told {
    pub fn spell(call: &Call) -> String {
        format!("{} {}", tool::NAME, serde_json::to_string(call).unwrap_or_default())
    }
}

pub struct AgentText {
    page: Page,
    told: Told,
}

impl AgentText {
    pub fn new(is_past: bool) -> Self {
        let title = if is_past { "What the agent was told" } else { "What an agent would be told" };
        Self { page: Page::new(title, Action::AgentText), told: Told::default() }
    }

    pub fn tell(&mut self, told: Told) {
        if told.text != self.told.text {
            self.page.text().set_prose(Some(Prose::plain(&told.text, Role::Text)));
        }
        self.told = told;
    }
}

impl Screen for AgentText {
    fn act(&mut self, action: Action, cx: &mut Context) -> Acted {
        if action != Action::Copy {
            return self.page.act(action);
        }
        cx.copy(&self.told.text, "the text");
        Acted::Done
    }

    fn settle(&mut self, body: Rect, cx: &mut Context) {
        let cells = Page::cells(body);
        let note = |note: &String| [vec![Line::new()], rich::paragraphs(note, Role::Warning, cells.into())].concat();
        self.page.text().set_closing_lines(self.told.notes.iter().flat_map(note).collect());
        self.page.text().wrap(cells, &mut cx.colours);
        self.page
            .settle([rich::paragraphs(&self.told.call, Role::Dim, cells.into()), vec![Line::new()]].concat(), body);
    }

    fn point(&mut self, gesture: Gesture, _: Position, _: &mut Context) {
        self.page.point(gesture);
    }

    fn draw(&self, _: &Context, canvas: &mut Canvas) {
        self.page.draw(canvas);
    }

    fn footer(&self, _: u16, cx: &Context) -> Footer<'_> {
        Footer::OnlyKeys(cx.hints(&[(Action::Cancel, "close"), (Action::Down, "scroll"), (Action::Copy, "copy")]))
    }
}
