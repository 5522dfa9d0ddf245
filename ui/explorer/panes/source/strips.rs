//! Which part of which line each row of a window shows.

use std::collections::VecDeque;

use super::view::View;
use crate::explorer::paint::glyph::Column;
use crate::explorer::store::Document;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Strip {
    pub line: u32,
    pub left: Column,
}

/// One row for each line, from the view's left edge.
pub fn cut(document: &Document, view: &View, rows: u16) -> Vec<Strip> {
    (view.top()..document.line_count()).take(rows.into()).map(|line| Strip { line, left: view.left() }).collect()
}

/// As many rows for each line as it needs. The window starts lower where that keeps the cursor in it.
pub fn wrapped(document: &Document, view: &View, cells: u16, rows: u16) -> Vec<Strip> {
    let (cells, rows) = (usize::from(cells).max(4), usize::from(rows));
    let cursor = Strip {
        line: view.at().line,
        left: document.glyph_at(document.spot(view.at())).map_or(Column(0), |it| it.column),
    };
    let of_line = |line| {
        // Of a very long line above the cursor, only the part that can be on screen is wrapped.
        let end = if line < cursor.line {
            document.glyph_in(line, Column(usize::MAX)).map_or(0, |it| it.column.0)
        } else {
            cursor.left.0
        };
        let start = if line > cursor.line { 0 } else { (end / cells).saturating_sub(2 * rows) * cells };
        let start = document.glyph_in(line, Column(start)).map_or(Column(0), |glyph| glyph.column);
        let next = move |left: &Column| {
            let edge = Column(left.0 + cells);
            document.glyph_in(line, edge).filter(|glyph| glyph.end() > edge).map(|glyph| glyph.column)
        };
        std::iter::successors(Some(start), next).map(move |left| Strip { line, left })
    };
    let mut strips = VecDeque::new();
    for strip in (view.top()..document.line_count()).flat_map(of_line) {
        let is_past_the_cursor = (strip.line, strip.left) > (cursor.line, cursor.left);
        if strips.len() == rows && (is_past_the_cursor || strips.pop_front().is_none()) {
            break;
        }
        strips.push_back(strip);
    }
    strips.into()
}
