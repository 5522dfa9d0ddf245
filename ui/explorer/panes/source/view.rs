//! A place in a file, and the window onto it.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use ratatui::layout::Size;
use symwalk::seam::Position;

use crate::explorer::paint::glyph::Column;
use crate::explorer::place::{Spot, Target};
use crate::explorer::store::{Anchor, Document};

/// Lines kept between the cursor and the edge of the pane, where there is room.
const MARGIN: u32 = 3;

/// Cells before the text: a marker, the line number and a space.
pub fn gutter(document: &Document) -> u16 {
    (document.line_count().ilog10() as u16 + 1).max(3) + 3
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct View {
    path: Arc<Path>,
    at: Position,
    top: u32,
    left: Column,
    /// Finds the cursor's line again when the file has changed.
    anchor: Option<Anchor>,
    /// The cell that moving up and down aims for.
    goal: Option<Column>,
    /// False until the window has been put around a cursor that jumped.
    placed: bool,
    /// The cursor's line is no longer in the file. It holds until the cursor is moved.
    is_lost: bool,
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
            anchor: None,
            placed: top.is_some(),
            is_lost: false,
        }
    }

    /// A window that stays as it is, with its target `1/part` of the way down. `fills` keeps it from ending early.
    pub fn fixed(target: Target, document: &Document, pane: Size, part: u16, fills: bool) -> Self {
        let spot = document.spot(target.at);
        let last = document.word_at(spot).map_or(spot, |word| Spot { byte: word.end - 1, ..spot });
        let (end, cells) = (document.glyph_at(last).map_or(0, |glyph| glyph.end().0), usize::from(pane.width));
        let left = Column(if end + 12 > cells { end.saturating_sub(cells / 2) } else { 0 });
        let top = target.at.line.saturating_sub((pane.height / part).into());
        Self {
            top: if fills { top.min(last_top(document, pane.height)) } else { top },
            left,
            ..Self::new(target, None, 0)
        }
    }

    pub fn remembered(target: Target, anchor: Option<Anchor>) -> Self {
        Self { anchor, ..Self::new(target, None, 0) }
    }

    pub fn anchor(&self) -> Option<&Anchor> {
        self.anchor.as_ref()
    }

    pub fn is_lost(&self) -> bool {
        self.is_lost
    }

    pub fn path(&self) -> &Arc<Path> {
        &self.path
    }

    pub fn at(&self) -> Position {
        self.at
    }

    pub fn top(&self) -> u32 {
        self.top
    }

    pub fn left(&self) -> Column {
        self.left
    }

    pub fn target(&self) -> Target {
        Target { path: self.path.clone(), at: self.at }
    }

    pub fn lines(&self, rows: u16) -> Range<u32> {
        self.top..self.top.saturating_add(rows.into())
    }

    pub fn move_to(&mut self, document: &Document, spot: Spot) {
        (self.at, self.goal, self.is_lost) = (document.position(spot), None, false);
        self.anchor = Some(Anchor::at(document, spot.line));
    }

    pub fn move_by_lines(&mut self, document: &Document, lines: i64) {
        let here = document.spot(self.at);
        let column = || document.glyph_at(here).map_or(Column(0), |glyph| glyph.column);
        let goal = self.goal.unwrap_or_else(column);
        let line = (i64::from(here.line) + lines).clamp(0, i64::from(document.line_count()) - 1) as u32;
        let byte = document.glyph_in(line, goal).map_or(0, |glyph| glyph.bytes.start);
        self.move_to(document, Spot { line, byte });
        self.goal = Some(goal);
    }

    /// Moves the window and the cursor together.
    pub fn page(&mut self, document: &Document, lines: i64, rows: u16) {
        self.move_by_lines(document, lines);
        self.top = (i64::from(self.top) + lines).clamp(0, last_top(document, rows).max(self.top).into()) as u32;
        self.keep_cursor_in_window(document, rows);
    }

    /// Moves the window, and the cursor only as far as it must.
    pub fn scroll(&mut self, document: &Document, lines: i64, rows: u16) {
        self.top = (i64::from(self.top) + lines).clamp(0, last_top(document, rows).max(self.top).into()) as u32;
        self.keep_cursor_in_window(document, rows);
    }

    fn keep_cursor_in_window(&mut self, document: &Document, rows: u16) {
        let (margin, end) = (margin(rows), self.lines(rows).end);
        let first = if self.top == 0 { 0 } else { self.top + margin };
        let last = if end >= document.line_count() { u32::MAX } else { end.saturating_sub(margin + 1) };
        let line = self.at.line.min(last).max(first);
        self.move_by_lines(document, i64::from(line) - i64::from(self.at.line));
    }

    /// Clamps the cursor to a grapheme of the text, and moves the window until it shows.
    pub fn fit(&mut self, document: &Document, pane: Size) {
        self.follow(document);
        self.at.line = self.at.line.min(document.line_count() - 1);
        let spot = document.spot(self.at);
        let glyph = document.glyph_at(spot);
        self.at = document.position(Spot { byte: glyph.as_ref().map_or(0, |glyph| glyph.bytes.start), ..spot });
        // A lost line keeps its anchor, in case its text comes back.
        self.anchor = Some(
            self.anchor
                .take()
                .filter(|_| self.is_lost)
                .map_or_else(|| Anchor::at(document, spot.line), |lost| lost.missed_in(document)),
        );
        if pane.height == 0 {
            return;
        }

        let (rows, margin, line) = (u32::from(pane.height), margin(pane.height), self.at.line);
        if !std::mem::replace(&mut self.placed, true) || line + rows / 2 < self.top || line > self.top + rows * 3 / 2 {
            // A declaration's body follows it, so most of the room goes below.
            self.top = line.saturating_sub(rows / 4).min(last_top(document, pane.height));
        }
        let lowest = (line + margin).min(document.line_count() - 1);
        self.top = self.top.max((lowest + 1).saturating_sub(rows)).min(line.saturating_sub(margin));

        // The last cell may go to the sign that the line goes on.
        let cells = usize::from(pane.width.saturating_sub(gutter(document) + 1));
        let (start, end) = glyph.map_or((0, 1), |glyph| (glyph.column.0, glyph.end().0));
        if end <= cells - cells / 8 || (end <= cells && self.left.0 == 0) {
            self.left = Column(0);
        } else if start < self.left.0 || end > self.left.0 + cells {
            // No further than needed, so that the lines around it stay readable.
            self.left = Column((end + cells / 4).saturating_sub(cells).min(start));
        }
    }

    /// Keeps to the same line of code when the file changes under it.
    fn follow(&mut self, document: &Document) {
        let Some(found) =
            self.anchor.as_ref().filter(|anchor| !anchor.is_of(document)).map(|anchor| anchor.find(document))
        else {
            return;
        };
        self.is_lost = found.is_none();
        let Some(line) = found else { return };
        if self.top > 0 {
            self.top = (self.top + line).saturating_sub(self.at.line);
        }
        self.at.line = line;
    }
}

fn margin(rows: u16) -> u32 {
    MARGIN.min(u32::from(rows).saturating_sub(1) / 3)
}

fn last_top(document: &Document, rows: u16) -> u32 {
    document.line_count().saturating_sub(rows.into())
}
