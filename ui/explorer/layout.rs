//! Where each pane is. Drawing, scrolling and the mouse all ask here, so they cannot disagree.

use std::ops::Range;

use ratatui::layout::Rect;
use symwalk::seam::Operation;

use super::model::{Focus, Slot, State};

/// From this width the result panes stand beside the source, and from the next the trail and outline do too.
const WIDE: u16 = 150;
const WIDEST: u16 = 190;
const STACK: [Operation; 4] =
    [Operation::Hover, Operation::GoToDefinition, Operation::FindReferences, Operation::GoToImplementation];

/// Panes include their title row. What is not on screen has an empty area.
#[derive(Debug, Default)]
pub struct Layout {
    pub crumbs: Rect,
    pub body: Rect,
    pub banner: Rect,
    pub footer: Rect,
    pub source: Rect,
    pub picker: Rect,
    pub trail: Rect,
    pub outline: Rect,
    pub left_divider: Rect,
    pub right_divider: Rect,
    /// One pane with tabs, or all four stacked.
    pub results: Vec<(Operation, Rect)>,
}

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

/// A result pane's message, and its list. Notes leave the list half of the pane; a failure, only a few rows.
pub fn message_and_list(pane: Rect, slot: &Slot) -> (Rect, Rect) {
    let area = inside(pane);
    if !slot.has_list() {
        return split_top(area, area.height);
    }
    let kept = rows(slot.list.counts.rows).min(if slot.has_failed() { 3 } else { area.height.div_ceil(2) });
    split_top(area, rows(slot.message.len()).min(area.height.saturating_sub(kept).max(1)))
}

impl Layout {
    pub fn of(state: &State) -> Self {
        let (rest, footer) = split_bottom(state.size.into(), 1);
        let (rest, banner) = split_bottom(rest, rows(super::draw::banner(state).len()).min(rest.height / 2));
        let (crumbs, body) = split_top(rest, 1);
        let mut layout = Self { crumbs, body, banner, footer, source: body, ..Self::default() };
        let picking = state.picker().is_some();
        if state.zoom && !picking {
            if let Some(tab) = state.tab().filter(|_| state.focus == Focus::Results) {
                (layout.source, layout.results) = (Rect::ZERO, vec![(tab, body)]);
            }
        } else if body.width >= WIDE {
            layout.split_wide(state, picking);
        } else if picking {
            let previewed = state.preview.is_some() || state.view().is_some();
            (layout.source, layout.picker) =
                split_bottom(body, if previewed { body.height.div_ceil(2) } else { body.height });
        } else if let (Some(tab), Some(slot)) = (state.tab(), state.slot()) {
            // A failure's last lines are the ones that name the fix.
            let failure = if slot.has_failed() { rows(slot.message.len() + 4).min(body.height / 3 * 2) } else { 0 };
            // A lone definition that has been jumped to is on screen already.
            let spent = tab == Operation::GoToDefinition
                && state.focus == Focus::Source
                && slot.rows() == 2
                && slot.list.hits().all(|(_, hit)| hit.seen)
                && slot.has_list();
            let fitted =
                rows(if spent { 0 } else { slot.rows().max(1) } + 1).min((body.height / 5 * 2 + 1).max(failure).max(2));
            let height = state.splits.below.map_or(fitted, |height| height.min(body.height.saturating_sub(2)).max(1));
            let (source, pane) = split_bottom(body, height);
            (layout.source, layout.results) = (source, vec![(tab, pane)]);
        }
        layout
    }

    pub fn is_stacked(&self) -> bool {
        self.results.len() > 1
    }

    pub fn result(&self, operation: Operation) -> Rect {
        self.results.iter().find(|(own, _)| *own == operation).map_or(Rect::ZERO, |(_, pane)| *pane)
    }

    fn split_wide(&mut self, state: &State, picking: bool) {
        let width = self.body.width;
        if width >= WIDEST && state.view().is_some() {
            let (side, rest) = split_left(self.body, state.splits.left.unwrap_or(28).clamp(1, width / 3));
            (self.left_divider, self.source) = split_left(rest, 1);
            let stops = rows(state.trail.tree().len() + 2);
            (self.trail, self.outline) = split_top(side, stops.max(8).min(side.height / 2));
        }
        if !picking && state.subject().is_none() {
            return;
        }
        let right = state.splits.right.unwrap_or(self.source.width / 2 - 6).clamp(12, self.source.width - 12);
        let (source, rest) = split_left(self.source, self.source.width - right - 1);
        let (divider, mut column) = split_left(rest, 1);
        (self.source, self.right_divider) = (source, divider);
        let Some(subject) = state.subject().filter(|_| !picking) else {
            self.picker = column;
            return;
        };
        // A blank row parts each pane that has contents from the next.
        let wanted = |operation| rows(1 + subject[operation].rows() + usize::from(subject[operation].rows() > 0));
        let weight = |operation| if state.tab() == Some(operation) { 2 } else { 1 };
        let mut heights = share(STACK.map(wanted), STACK.map(weight), column.height);
        for (index, operation) in STACK.into_iter().enumerate() {
            let later = rows(STACK.len() - index - 1);
            let most = column.height.saturating_sub(later);
            heights[index] =
                if later == 0 { most } else { state.splits.stacked[operation as usize].unwrap_or(heights[index]) };
            let (pane, rest) = split_top(column, heights[index].max(1).min(most));
            self.results.push((operation, pane));
            column = rest;
        }
    }
}

/// Gives each what it wants, as far as its weighted share of `total` allows.
fn share<const N: usize>(wanted: [u16; N], weights: [u16; N], mut total: u16) -> [u16; N] {
    let mut order: [usize; N] = std::array::from_fn(|index| index);
    order.sort_by_key(|&index| wanted[index] / weights[index]);
    let (mut given, mut weight) = ([0; N], weights.iter().sum::<u16>());
    for index in order {
        given[index] = wanted[index].min(total.saturating_mul(weights[index]) / weight);
        (total, weight) = (total - given[index], weight - weights[index]);
    }
    given
}
