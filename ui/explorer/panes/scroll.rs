//! Moving through rows.

use std::ops::Range;

use crate::explorer::keymap::Action;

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

/// How far an action moves through rows, in a pane that shows `page` of them.
pub fn vertical(action: Action, page: u16) -> Option<i64> {
    let page = i64::from(page);
    match action {
        Action::Down => Some(1),
        Action::Up => Some(-1),
        Action::PageDown => Some((page - 2).max(1)),
        Action::PageUp => Some(-(page - 2).max(1)),
        Action::HalfPageDown => Some((page / 2).max(1)),
        Action::HalfPageUp => Some(-(page / 2).max(1)),
        Action::Bottom => Some(u32::MAX.into()),
        Action::Top => Some(-i64::from(u32::MAX)),
        _ => None,
    }
}
