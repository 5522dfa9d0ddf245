//! Settling the screens after an event, and drawing them between the top row and the footer.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};

use super::stack::{App, Cover};
use crate::explorer::chrome::{self, Reported};
use crate::explorer::context::spelt;
use crate::explorer::paint::geometry::{padded, rows, split_bottom, split_top};
use crate::explorer::paint::theme::Theme;
use crate::explorer::paint::{Canvas, Line, Role};
use crate::explorer::screens::{Footer, Screen};

struct Frame {
    header: Rect,
    body: Rect,
    banner: (Rect, Vec<Line>),
    footer: Rect,
}

impl App {
    fn frame(&self) -> Frame {
        let (rest, footer) = split_bottom(self.size.into(), 1);
        let lines = chrome::banner(padded(rest).width, self.screens.cover.is_none(), &self.cx);
        let (rest, banner) = split_bottom(rest, rows(lines.len()).min(rest.height / 2));
        let (header, body) = split_top(rest, 1);
        Frame { header, body, banner: (banner, lines), footer }
    }

    /// Brings everything that is derived up to date, and starts whatever the screen now needs.
    pub fn settle(&mut self) {
        self.poll();
        let body = self.settle_trust();
        self.settle_screens(body);
        // An answer may have led to another file, with a question of its own.
        match self.settle_trust() {
            same if same == body => {}
            other => self.settle_screens(other),
        }
    }

    /// Gives the area that the banner leaves for a screen.
    fn settle_trust(&mut self) -> Rect {
        let provider = self.screens.read.here().and_then(|here| self.cx.provider_for(&here.path));
        let reads_a_servers_file = provider.is_some_and(|provider| !provider.id.is_builtin());
        self.cx.servers.settle_trust(reads_a_servers_file, !self.screens.read.is_picking());
        self.frame().body
    }

    fn settle_screens(&mut self, body: Rect) {
        let (screens, cx) = (&mut self.screens, &mut self.cx);
        if screens.cover.is_none() {
            return screens.front_mut().settle(body, cx);
        }
        // Under a cover answers go on arriving, while a replay stands still.
        if screens.watched().is_none() {
            screens.read.settle(body, cx);
        }
        if matches!(screens.cover, Some(Cover::AgentText(_))) {
            let told = screens.watched().map_or_else(|| screens.read.told(cx), |replay| replay.told());
            if let Some(Cover::AgentText(page)) = &mut screens.cover {
                page.tell(told.unwrap_or_default());
            }
        }
        screens.front_mut().settle(body, cx);
    }

    /// Gives the place of the terminal's cursor, if it is to be shown.
    pub fn draw(&self, theme: &Theme, buffer: &mut Buffer) -> Option<Position> {
        let (frame, canvas, cx) = (self.frame(), &mut Canvas::new(buffer, theme), &self.cx);
        let (read, front) = (&self.screens.read, self.screens.front());
        match self.screens.watched() {
            Some(replay) => replay.draw_header(frame.header, canvas),
            None => read.draw_header(frame.header, cx, canvas),
        }
        front.draw(cx, canvas);
        canvas.lines(padded(frame.banner.0), &frame.banner.1);
        let continuations =
            || spelt(cx.keymap.continuations(&self.pressed).map(|(keys, action)| (keys.to_string(), action)));
        let footer = match front.footer(padded(frame.footer).width, cx) {
            Footer::Keys(_) if !self.pressed.is_empty() => Footer::Keys(continuations()),
            Footer::OnlyKeys(_) if !self.pressed.is_empty() => Footer::OnlyKeys(continuations()),
            footer => footer,
        };
        let here = read.here().filter(|_| self.screens.watched().is_none());
        let reported = here.as_ref().map(|here| Reported { file: &here.path, is_named: read.results_have_focus() });
        let row = padded(frame.footer);
        canvas.tinted(frame.footer, Some(Role::Bar), |canvas| chrome::draw_footer(footer, reported, row, cx, canvas));
        canvas.caret
    }
}
