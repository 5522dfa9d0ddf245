//! The keys in force, in columns.

use ratatui::layout::{Position, Rect};

use super::page::Page;
use super::screen::{Acted, Footer, Gesture, Screen};
use crate::explorer::context::Context;
use crate::explorer::keymap::{self, Action, IN_REPLAY, Keymap, MOUSE, Scope};
use crate::explorer::paint::{Canvas, Line, Role, glyph, rich, span};

const COLUMN: usize = 62;

pub struct Help {
    page: Page,
    has_replay: bool,
}

impl Help {
    pub fn new(has_replay: bool) -> Self {
        Self { page: Page::new("Keys", Action::Help), has_replay }
    }

    fn lines(&self, keymap: &Keymap, cells: usize) -> Vec<Line> {
        let count = (cells / COLUMN).max(1);
        let width = cells / count;
        let mut sections: Vec<_> =
            keymap::sections().filter(|(section, _)| section.scope != Scope::Replay || self.has_replay).collect();
        sections.sort_by_key(|(section, _)| section.scope != Scope::Replay);
        let blocks = sections.into_iter().map(|(section, commands)| {
            let keys = |action| keymap.keys(action).map(ToString::to_string).collect::<Vec<_>>().join("  ");
            let borrowed = IN_REPLAY.iter().copied().filter(|_| section.scope == Scope::Replay);
            let rows = commands.iter().map(|&(action, _, description)| (action, description)).chain(borrowed);
            let rows: Vec<_> = rows.map(|(action, description)| (keys(action), description)).collect();
            let pad = rows.iter().map(|(keys, _)| glyph::width(keys)).max().unwrap_or(0).max(13) + 2;
            let row = |(keys, text): (String, &str)| {
                rich::wrap(
                    &[span(format!("{keys:pad$}"), Role::Key), span(text, Role::Text)],
                    width.saturating_sub(1),
                    pad,
                )
            };
            [vec![span(section.title, Role::Title)]].into_iter().chain(rows.into_iter().flat_map(row)).collect()
        });
        let mouse =
            [vec![vec![span("Mouse", Role::Title)]], rich::paragraphs(MOUSE, Role::Text, width.saturating_sub(1))]
                .concat();

        let mut columns = vec![Vec::<Line>::new(); count];
        for block in blocks.chain([mouse]) {
            let shortest = columns.iter_mut().min_by_key(|column| column.len());
            shortest.into_iter().for_each(|column| column.extend(block.iter().cloned().chain([Line::new()])));
        }
        let row = |index: usize| {
            let cell = |column: &Vec<Line>| {
                let line = column.get(index).cloned().unwrap_or_default();
                let padding = span(" ".repeat(width.saturating_sub(rich::width(&line))), Role::Text);
                line.into_iter().chain([padding])
            };
            columns.iter().flat_map(cell).collect()
        };
        (0..columns.iter().map(Vec::len).max().unwrap_or(1) - 1).map(row).collect()
    }
}

impl Screen for Help {
    fn act(&mut self, action: Action, _: &mut Context) -> Acted {
        self.page.act(action)
    }

    fn settle(&mut self, body: Rect, cx: &mut Context) {
        self.page.settle(self.lines(&cx.keymap, Page::cells(body).into()), body);
    }

    fn point(&mut self, gesture: Gesture, _: Position, _: &mut Context) {
        self.page.point(gesture);
    }

    fn draw(&self, _: &Context, canvas: &mut Canvas) {
        self.page.draw(canvas);
    }

    fn footer(&self, _: u16, cx: &Context) -> Footer<'_> {
        Footer::OnlyKeys(cx.hints(&[(Action::Cancel, "close"), (Action::Down, "scroll"), (Action::Fold, "next page")]))
    }
}
