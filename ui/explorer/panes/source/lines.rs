//! Drawing the lines of a window.

use std::ops::Range as Bytes;

use ratatui::layout::Rect;
use regex::Regex;
use symwalk::seam::Range;

use super::labels::Labels;
use super::strips::Strip;
use super::view::{View, gutter};
use crate::explorer::paint::geometry::{rows, split_left};
use crate::explorer::paint::glyph::{Column, Glyph};
use crate::explorer::paint::{Canvas, Mark, Role, Snippet, span};
use crate::explorer::place::Spot;
use crate::explorer::store::{Colours, Document};

const PINNED_BYTES: usize = 1000;
/// A match that begins further left of the window than this is not tinted.
const LONGEST_MATCH: usize = 4000;

pub struct Lines<'a> {
    pub document: &'a Document,
    pub view: &'a View,
    pub colours: &'a Colours,
    /// The lines that stay on top.
    pub pinned: &'a [u32],
    pub strips: &'a [Strip],
    pub is_wrapped: bool,
    pub hits: &'a [Range],
    pub search: Option<&'a Regex>,
    pub labels: Option<&'a Labels>,
    pub has_cursor: bool,
}

/// The start of a line, to be coloured on its own.
pub fn pinned_snippet(document: &Document, line: u32) -> Snippet {
    let text = document.line(line);
    Snippet { language: document.language().clone(), text: text[..text.floor_char_boundary(PINNED_BYTES)].into() }
}

/// The bytes of a line that a window of `cells` shows.
pub fn visible_bytes(document: &Document, line: u32, left: Column, cells: u16) -> Bytes<usize> {
    let [first, last] = [left, Column(left.0 + usize::from(cells))].map(|column| document.glyph_in(line, column));
    first.map_or(0, |glyph| glyph.bytes.start)..last.map_or(0, |glyph| glyph.bytes.end)
}

impl Lines<'_> {
    pub fn draw(&self, area: Rect, canvas: &mut Canvas) {
        for (index, (row, &strip)) in area.rows().zip(self.strips).enumerate() {
            match self.pinned.get(index) {
                Some(&pinned) => self.draw_pinned(pinned, row, canvas),
                None => {
                    self.draw_line(strip, row, canvas);
                    self.draw_labels(strip, row, canvas);
                }
            }
        }
    }

    fn draw_pinned(&self, line: u32, row: Rect, canvas: &mut Canvas) {
        let snippet = pinned_snippet(self.document, line);
        canvas.tinted(row, Some(Role::Bar), |canvas| {
            let row = self.draw_number(line, false, row, canvas);
            canvas.code(row, &snippet.text, self.view.left(), self.colours.of_one_line(&snippet), &[]);
        });
    }

    fn draw_line(&self, Strip { line, left }: Strip, row: Rect, canvas: &mut Canvas) {
        let document = self.document;
        let (source, is_current) = (document.line(line), line == self.view.at().line);
        let marks = self.marks(line, left, row.width);
        canvas.tinted(row, is_current.then_some(Role::CursorLine), |canvas| {
            let goes_on = self.is_wrapped && left.0 > 0;
            let row = if goes_on {
                split_left(row, gutter(document)).1
            } else {
                self.draw_number(line, is_current, row, canvas)
            };
            if left.0 > 0 && !source.is_empty() {
                canvas.text(
                    Rect { x: row.x.saturating_sub(1), width: 1, ..row },
                    if goes_on { "↪" } else { "‹" },
                    Role::Dim,
                );
            }
            let edge = Column(left.0 + usize::from(row.width));
            let may_be_cut = !self.is_wrapped && source.len() > usize::from(row.width) / 4;
            let is_cut = may_be_cut && document.glyph_in(line, edge).is_some_and(|last| last.end() > edge);
            let row = if is_cut { canvas.right(row, &[span("›", Role::Dim)]) } else { row };
            let start = document.glyph_in(line, left).as_ref().map(Glyph::start).unwrap_or_default();
            let (source, runs) = (if source.is_empty() { " " } else { source }, self.colours.of(document).runs(line));
            canvas.code_from(row, (source, start), left, runs, &marks);
        });
    }

    fn marks(&self, line: u32, left: Column, cells: u16) -> Vec<Mark> {
        let (document, mut marks) = (self.document, Vec::new());
        let mut hits = self.hits.iter().filter(|hit| hit.start.line == line).peekable();
        if hits.peek().is_some() || self.search.is_some() {
            let shown = visible_bytes(document, line, left, cells);
            let [from, to] = [shown.start, shown.end].map(|byte| document.position(Spot { line, byte }));
            marks.extend(
                hits.filter(|hit| hit.start <= to && hit.end >= from).map(|hit| (document.bytes(*hit), Role::Hit)),
            );
            let source = document.line(line);
            let start = source.floor_char_boundary(shown.start.saturating_sub(LONGEST_MATCH));
            let near = &source[start..source.ceil_char_boundary(shown.end + LONGEST_MATCH)];
            let matches = self
                .search
                .iter()
                .flat_map(|pattern| pattern.find_iter(near))
                .map(|it| start + it.start()..start + it.end());
            marks
                .extend(matches.filter(|it| it.end > shown.start && it.start <= shown.end).map(|it| (it, Role::Match)));
        }
        if self.has_cursor && line == self.view.at().line {
            let byte = document.spot(self.view.at()).byte;
            marks.push((byte..byte + 1, Role::Cursor));
        }
        marks
    }

    /// Draws the marker and the number, and gives the rest of the row.
    fn draw_number(&self, line: u32, is_current: bool, row: Rect, canvas: &mut Canvas) -> Rect {
        let digits = usize::from(gutter(self.document)) - 3;
        let row = canvas.text(row, if is_current { "▸ " } else { "  " }, Role::Focus);
        canvas.text(row, &format!("{:digits$} ", line + 1), if is_current { Role::Title } else { Role::LineNumber })
    }

    fn draw_labels(&self, Strip { line, left }: Strip, row: Rect, canvas: &mut Canvas) {
        for (spot, label) in self.labels.iter().flat_map(|labels| labels.all()).filter(|(spot, _)| spot.line == line) {
            let column = self.document.glyph_at(*spot).map_or(Column(0), |glyph| glyph.column);
            let Some(cells) = column
                .0
                .checked_sub(left.0)
                .filter(|cells| *cells < usize::from(row.width.saturating_sub(gutter(self.document))))
            else {
                continue;
            };
            // It ends in the gap before its name, which so stays legible.
            let from = split_left(row, (gutter(self.document) + rows(cells)).saturating_sub(rows(label.len()))).1;
            canvas.clear(split_left(from, rows(label.len())).0);
            canvas.text(from, label, Role::Label);
        }
    }
}
