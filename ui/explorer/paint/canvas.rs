//! Putting text into cells. All text passes through here, so none of it can reach the terminal as a control.

use std::ops::Range;

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::{Modifier, Style};

use super::geometry::{rows, split_left};
use super::glyph::{self, Column, Look, Start};
use super::rich::{self, Line, Span, span};
use super::runs::Run;
use super::theme::{Role, Theme};

/// Bytes of a line, and the role laid over their own.
pub type Mark = (Range<usize>, Role);

pub struct Canvas<'a> {
    buffer: &'a mut Buffer,
    theme: &'a Theme,
    /// Laid over all that is drawn, as on a selected row.
    over: Style,
    /// Where the terminal's own cursor goes, while a text field is open.
    pub caret: Option<Position>,
}

impl<'a> Canvas<'a> {
    pub fn new(buffer: &'a mut Buffer, theme: &'a Theme) -> Self {
        if theme.style(Role::Text) != Style::new() {
            buffer.set_style(buffer.area, theme.style(Role::Text));
        }
        Self { buffer, theme, over: Style::new(), caret: None }
    }

    /// Draws with `role`, if there is one, behind and over the whole of `area`.
    pub fn tinted(&mut self, area: Rect, role: Option<Role>, draw: impl FnOnce(&mut Self)) {
        self.over = role.map_or(Style::new(), |role| self.theme.style(role));
        if self.over.add_modifier.contains(Modifier::REVERSED) {
            // Reversed, faint text would become a patch of another colour.
            self.over = self.over.remove_modifier(Modifier::DIM);
        }
        if role.is_some() {
            self.buffer.set_style(area, self.over);
        }
        draw(self);
        self.over = Style::new();
    }

    pub fn clear(&mut self, area: Rect) {
        for at in area.intersection(self.buffer.area).positions() {
            self.buffer[at].reset();
            self.buffer[at].set_style(self.theme.style(Role::Text));
        }
    }

    /// Gives the part of the row that is left.
    pub fn text(&mut self, row: Rect, text: &str, role: Role) -> Rect {
        let used = self.code(row, text, Column(0), &[Run { end: usize::MAX, role }], &[]);
        split_left(row, used).1
    }

    pub fn spans(&mut self, row: Rect, spans: &[Span]) -> Rect {
        spans.iter().fold(row, |row, span| self.text(row, &span.text, span.role))
    }

    pub fn lines<'l>(&mut self, area: Rect, lines: impl IntoIterator<Item = &'l Line>) {
        for (row, line) in area.rows().zip(lines) {
            self.spans(row, line);
        }
    }

    /// Draws at the right edge, and gives the part of the row to the left of that.
    pub fn right(&mut self, row: Rect, spans: &[Span]) -> Rect {
        let (rest, own) = split_left(row, row.width.saturating_sub(rows(rich::width(spans))));
        self.spans(own, spans);
        rest
    }

    /// A pane's title row: `─ left ───── right ─`. Too long a left side gives way to the right.
    pub fn title(&mut self, pane: Rect, left: &[Span], right: &[Span]) {
        let row = Rect { height: pane.height.min(1), ..pane };
        let framed = |spans: &[Span], before, after| {
            [&[span(before, Role::Border)], spans, &[span(after, Role::Border)]].concat()
        };
        let row = if rich::width(right) == 0 { row } else { self.right(row, &framed(right, " ", " ─")) };
        let rest = self.spans(row, &framed(left, "─ ", " "));
        self.text(rest, &"─".repeat(rest.width.into()), Role::Border);
    }

    /// Draws a line from cell `left` on. A glyph that either edge cuts becomes blanks. Gives the cells used.
    pub fn code(&mut self, row: Rect, line: &str, left: Column, runs: &[Run], marks: &[Mark]) -> u16 {
        self.code_from(row, (line, Start::default()), left, runs, marks)
    }

    /// Like [`Canvas::code`], given a glyph that starts at or before `left`.
    pub fn code_from(
        &mut self,
        row: Rect,
        (line, from): (&str, Start),
        left: Column,
        runs: &[Run],
        marks: &[Mark],
    ) -> u16 {
        let row = row.intersection(self.buffer.area);
        if row.is_empty() {
            return 0;
        }
        let right = left.0 + usize::from(row.width);
        let start = self.buffer.index_of(row.x, row.y);
        let (mut style, mut style_ends, mut end) = (Style::new(), 0, left.0);
        for glyph in glyph::glyphs_from(line, from)
            .skip_while(|glyph| glyph.end() <= left)
            .take_while(|glyph| glyph.column.0 < right)
        {
            if glyph.bytes.end > style_ends {
                (style, style_ends) = self.style_of(&glyph.bytes, runs, marks);
            }
            end = glyph.end().0.min(right);
            let cells = &mut self.buffer.content[start + glyph.column.max(left).0 - left.0..start + end - left.0];
            if style != Style::new() {
                cells.iter_mut().for_each(|cell| _ = cell.set_style(style));
            }
            match glyph.look {
                Look::Itself(" ") | Look::Blank => {}
                Look::Itself(text) if cells.len() == glyph.width => _ = cells[0].set_symbol(text),
                Look::Itself(_) => {}
                Look::Placeholder(shown) => {
                    _ = cells[0].set_char(shown).set_style(self.theme.style(Role::Warning).patch(style))
                }
            }
        }
        rows(end - left.0)
    }

    /// A glyph's style, and the byte up to which it holds.
    fn style_of(&self, glyph: &Range<usize>, runs: &[Run], marks: &[Mark]) -> (Style, usize) {
        let run = runs.get(runs.partition_point(|run| run.end <= glyph.start));
        let own = run.filter(|run| run.role != Role::Text).map_or(Style::new(), |run| self.theme.style(run.role));
        let laid = marks.iter().filter(|(bytes, _)| bytes.start < glyph.end && glyph.start < bytes.end);
        let style = laid.fold(own.patch(self.over), |style, (_, role)| style.patch(self.theme.style(*role)));
        let edges = marks.iter().flat_map(|(bytes, _)| [bytes.start, bytes.end]).chain(run.map(|run| run.end));
        (style, edges.filter(|&edge| edge > glyph.start).min().unwrap_or(usize::MAX))
    }
}
