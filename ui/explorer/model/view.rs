//! A place in a file, and the window onto it.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use ratatui::layout::Size;
use symwalk::seam::Position;
use symwalk::text::{Text, offset_in_line, utf16_len};

use crate::explorer::glyph::{self, Column};

/// Lines kept between the cursor and the edge of the pane, where there is room.
const MARGIN: u32 = 3;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Target {
    pub path: Arc<Path>,
    pub at: Position,
}

/// A zero-based line, and a byte in it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spot {
    pub line: u32,
    pub byte: usize,
}

impl Spot {
    pub fn of(text: &Text, at: Position) -> Self {
        Self { line: at.line, byte: offset_in_line(text.line(at.line), at.character) }
    }

    pub fn position(self, text: &Text) -> Position {
        let line = text.line(self.line);
        Position::new(self.line, utf16_len(&line[..line.floor_char_boundary(self.byte)]))
    }
}

/// Cells before the text: a marker, the line number and a space.
pub fn gutter(text: &Text) -> u16 {
    (text.line_count().ilog10() as u16 + 1).max(3) + 3
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct View {
    pub path: Arc<Path>,
    pub at: Position,
    pub top: u32,
    pub left: Column,
    /// The cell that moving up and down aims for.
    goal: Option<Column>,
    /// False until the window has been put around a cursor that jumped.
    placed: bool,
}

impl View {
    /// Keeps the window of `from` if the target is already in it.
    pub fn new(target: Target, from: Option<&View>, rows: u16) -> Self {
        let visible = |from: &&View| from.path == target.path && from.lines(rows).contains(&target.at.line);
        let top = from.filter(visible).map(|from| from.top);
        Self {
            path: target.path,
            at: target.at,
            top: top.unwrap_or(0),
            left: Column(0),
            goal: None,
            placed: top.is_some(),
        }
    }

    pub fn target(&self) -> Target {
        Target { path: self.path.clone(), at: self.at }
    }

    pub fn lines(&self, rows: u16) -> Range<u32> {
        self.top..self.top.saturating_add(rows.into())
    }

    pub fn move_to(&mut self, text: &Text, spot: Spot) {
        (self.at, self.goal) = (spot.position(text), None);
    }

    pub fn move_by_lines(&mut self, text: &Text, lines: i64) {
        let here = Spot::of(text, self.at);
        let column = || glyph::at_byte(text.line(here.line), here.byte).map_or(Column(0), |glyph| glyph.column);
        let goal = self.goal.unwrap_or_else(column);
        let line = (i64::from(here.line) + lines).clamp(0, i64::from(text.line_count()) - 1) as u32;
        let byte = glyph::at_column(text.line(line), goal).map_or(0, |glyph| glyph.bytes.start);
        (self.at, self.goal) = (Spot { line, byte }.position(text), Some(goal));
    }

    /// Moves the window and the cursor together.
    pub fn page(&mut self, text: &Text, lines: i64, rows: u16) {
        self.move_by_lines(text, lines);
        self.top = (i64::from(self.top) + lines).clamp(0, last_top(text, rows).max(self.top).into()) as u32;
        self.keep_cursor_in_window(text, rows);
    }

    /// Moves the window, and the cursor only as far as it must.
    pub fn scroll(&mut self, text: &Text, lines: i64, rows: u16) {
        self.top = (i64::from(self.top) + lines).clamp(0, last_top(text, rows).max(self.top).into()) as u32;
        self.keep_cursor_in_window(text, rows);
    }

    fn keep_cursor_in_window(&mut self, text: &Text, rows: u16) {
        let (margin, end) = (margin(rows), self.lines(rows).end);
        let first = if self.top == 0 { 0 } else { self.top + margin };
        let last = if end >= text.line_count() { u32::MAX } else { end.saturating_sub(margin + 1) };
        let line = self.at.line.min(last).max(first);
        self.move_by_lines(text, i64::from(line) - i64::from(self.at.line));
    }

    /// Clamps the cursor to a grapheme of the text, and moves the window until it shows.
    pub fn fit(&mut self, text: &Text, pane: Size) {
        self.at.line = self.at.line.min(text.line_count() - 1);
        let spot = Spot::of(text, self.at);
        let glyph = glyph::at_byte(text.line(spot.line), spot.byte);
        self.at = Spot { byte: glyph.as_ref().map_or(0, |glyph| glyph.bytes.start), ..spot }.position(text);
        if pane.height == 0 {
            return;
        }

        let (rows, margin, line) = (u32::from(pane.height), margin(pane.height), self.at.line);
        if !std::mem::replace(&mut self.placed, true) || line + rows / 2 < self.top || line > self.top + rows * 3 / 2 {
            // A declaration's body follows it, so most of the room goes below.
            self.top = line.saturating_sub(rows / 4).min(last_top(text, pane.height));
        }
        let lowest = (line + margin).min(text.line_count() - 1);
        self.top = self.top.max((lowest + 1).saturating_sub(rows)).min(line.saturating_sub(margin));

        // The last cell may go to the sign that the line goes on.
        let cells = usize::from(pane.width.saturating_sub(gutter(text) + 1));
        let (start, end) = glyph.map_or((0, 1), |glyph| (glyph.column.0, glyph.end().0));
        if end <= cells - cells / 8 || (end <= cells && self.left.0 == 0) {
            self.left = Column(0);
        } else if start < self.left.0 || end > self.left.0 + cells {
            // No further than needed, so that the lines around it stay readable.
            self.left = Column((end + cells / 4).saturating_sub(cells).min(start));
        }
    }

    /// Keeps to the same line of code when the file changes under it.
    pub fn follow(&mut self, old: &Text, new: &Text) {
        let line = super::motion::corresponding_line(old, new, self.at.line);
        if self.top > 0 {
            self.top = (self.top + line).saturating_sub(self.at.line);
        }
        self.at.line = line;
    }
}

fn margin(rows: u16) -> u32 {
    MARGIN.min(u32::from(rows).saturating_sub(1) / 3)
}

fn last_top(text: &Text, rows: u16) -> u32 {
    text.line_count().saturating_sub(rows.into())
}

/// The selected row of a list, and the first one on screen.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Scroll {
    pub selected: usize,
    pub top: usize,
}

impl Scroll {
    pub fn move_by(&mut self, rows: i64, total: usize) {
        self.selected = self.selected.saturating_add_signed(rows as isize).min(total.saturating_sub(1));
    }

    /// Shows the selection, and where there is room a row either side of it. After a leap, more of what follows.
    pub fn fit(&mut self, total: usize, height: u16) {
        let (height, margin) = (usize::from(height), usize::from(height > 2));
        self.selected = self.selected.min(total.saturating_sub(1));
        if self.selected > self.top + height || self.selected + 1 < self.top {
            self.top = self.selected.saturating_sub(height / 3);
        }
        self.top = self.top.max((self.selected + margin + 1).saturating_sub(height));
        self.top = self.top.min(self.selected.saturating_sub(margin)).min(total.saturating_sub(height));
    }

    pub fn visible(self, total: usize, height: u16) -> Range<usize> {
        self.top.min(total)..(self.top + usize::from(height)).min(total)
    }
}
