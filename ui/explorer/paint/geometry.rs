//! Dividing areas of the screen.

use std::ops::Range;

use ratatui::layout::Rect;

/// The first `rows` of an area, and the rest.
pub fn split_top(area: Rect, rows: u16) -> (Rect, Rect) {
    let rows = rows.min(area.height);
    (Rect { height: rows, ..area }, Rect { y: area.y + rows, height: area.height - rows, ..area })
}

pub fn split_bottom(area: Rect, rows: u16) -> (Rect, Rect) {
    split_top(area, area.height.saturating_sub(rows))
}

pub fn split_left(area: Rect, cells: u16) -> (Rect, Rect) {
    let cells = cells.min(area.width);
    (Rect { width: cells, ..area }, Rect { x: area.x + cells, width: area.width - cells, ..area })
}

/// A pane without its title row.
pub fn inside(pane: Rect) -> Rect {
    split_top(pane, 1).1
}

/// An area less a cell either side, for text.
pub fn padded(area: Rect) -> Rect {
    split_left(split_left(area, 1).1, area.width.saturating_sub(2)).0
}

pub fn rows(count: usize) -> u16 {
    count.try_into().unwrap_or(u16::MAX)
}

/// Which of `total` rows a pane shows so that `current` is near its middle.
pub fn centred(current: usize, total: usize, pane: Rect) -> Range<usize> {
    let height = usize::from(inside(pane).height);
    let first = current.saturating_sub(height / 2).min(total.saturating_sub(height));
    first..(first + height).min(total)
}
