//! Where each pane of the reading screen is. Drawing, scrolling and the mouse all ask here, so they cannot disagree.

use ratatui::layout::{Position, Rect};

use super::subject::Subject;
use crate::explorer::lists::{HOVER, Kind, Leads};
use crate::explorer::paint::geometry::{rows, split_bottom, split_left, split_top};
use crate::explorer::paint::{Canvas, Role};

/// From this width the result panes stand beside the source, and from the next the trail and outline do too.
const WIDE: u16 = 150;
const WIDEST: u16 = 190;

/// Sizes that the user has dragged panes to.
#[derive(Default)]
pub struct Splits(Vec<(Border, u16)>);

#[derive(Clone, Copy, PartialEq)]
pub enum Border {
    Below,
    Right,
    Left,
    /// The lower edge of a stacked pane.
    Under(&'static Kind),
}

impl Splits {
    fn get(&self, border: Border) -> Option<u16> {
        self.0.iter().find(|(own, _)| *own == border).map(|(_, size)| *size)
    }

    pub fn drag(&mut self, border: Border, to: Position, layout: &Layout) {
        let size = match border {
            Border::Below => layout.body.bottom().saturating_sub(to.y),
            Border::Right => layout.body.right().saturating_sub(to.x + 1),
            Border::Left => to.x,
            Border::Under(kind) => to.y.saturating_sub(layout.result(kind).y),
        };
        self.0.retain(|(own, _)| *own != border);
        self.0.push((border, size));
    }
}

/// What there is to lay out.
pub struct Contents<'a> {
    /// With the kind in front.
    pub subject: Option<(&'a Subject, &'static Kind)>,
    pub results_have_focus: bool,
    pub is_zoomed: bool,
    pub is_picking: bool,
    pub shows_a_file: bool,
    pub stops: usize,
    pub splits: &'a Splits,
}

/// Panes include their title row. What is not on screen has an empty area.
#[derive(Default)]
pub struct Layout {
    body: Rect,
    pub source: Rect,
    pub picker: Rect,
    pub trail: Rect,
    pub outline: Rect,
    left_divider: Rect,
    right_divider: Rect,
    /// One pane with tabs, or all of them stacked.
    pub results: Vec<(&'static Kind, Rect)>,
}

impl Layout {
    pub fn new(body: Rect, contents: &Contents) -> Self {
        let mut layout = Self { body, source: body, ..Self::default() };
        if contents.is_zoomed && !contents.is_picking {
            if let Some((_, tab)) = contents.subject.filter(|_| contents.results_have_focus) {
                (layout.source, layout.results) = (Rect::ZERO, vec![(tab, body)]);
            }
        } else if body.width >= WIDE {
            layout.split_wide(contents);
        } else if contents.is_picking {
            let height = if contents.shows_a_file && contents.stops == 0 {
                body.height - body.height / 3
            } else if contents.shows_a_file {
                body.height.div_ceil(2)
            } else {
                body.height
            };
            (layout.source, layout.picker) = split_bottom(body, height);
        } else if let Some((subject, tab)) = contents.subject {
            let pane = subject.pane(tab);
            // A failure's last lines are the ones that name the fix.
            let failure = pane.failure().map_or(0, |_| rows(pane.text_height() + 4).min(body.height / 3 * 2));
            // A lone definition that has been jumped to is on screen already.
            let is_spent = tab.leads == Leads::ToItsOnlyHit
                && !contents.results_have_focus
                && pane.height() == 2
                && pane.has_list()
                && pane.list().is_all_seen();
            let fitted = rows(if is_spent { 0 } else { pane.height().max(1) } + 1)
                .min((body.height / 5 * 2 + 1).max(failure).max(2));
            let dragged =
                contents.splits.get(Border::Below).map(|height| height.min(body.height.saturating_sub(2)).max(1));
            let (source, area) = split_bottom(body, dragged.unwrap_or(fitted));
            (layout.source, layout.results) = (source, vec![(tab, area)]);
        }
        layout
    }

    pub fn is_stacked(&self) -> bool {
        self.results.len() > 1
    }

    pub fn result(&self, kind: &Kind) -> Rect {
        self.results.iter().find(|(own, _)| *own == kind).map_or(Rect::ZERO, |(_, pane)| *pane)
    }

    pub fn result_at(&self, at: Position) -> Option<(&'static Kind, Rect)> {
        self.results.iter().copied().find(|(_, pane)| pane.contains(at))
    }

    pub fn border_at(&self, at: Position) -> Option<Border> {
        match self.results.iter().position(|(_, pane)| pane.contains(at) && pane.y == at.y) {
            Some(_) if !self.is_stacked() => Some(Border::Below),
            Some(index) => Some(Border::Under(self.results[index.checked_sub(1)?].0)),
            None if self.left_divider.contains(at) => Some(Border::Left),
            None => self.right_divider.contains(at).then_some(Border::Right),
        }
    }

    pub fn draw_dividers(&self, canvas: &mut Canvas) {
        for (index, cell) in [self.left_divider, self.right_divider].into_iter().flat_map(|it| it.rows().enumerate()) {
            canvas.text(cell, if index == 0 { "┬" } else { "│" }, Role::Border);
        }
    }

    fn split_wide(&mut self, contents: &Contents) {
        let (width, splits) = (self.body.width, contents.splits);
        if width >= WIDEST && contents.stops > 0 {
            let (side, rest) = split_left(self.body, splits.get(Border::Left).unwrap_or(28).clamp(1, width / 3));
            (self.left_divider, self.source) = split_left(rest, 1);
            (self.trail, self.outline) = split_top(side, rows(contents.stops + 2).max(8).min(side.height / 2));
        }
        if !contents.is_picking && contents.subject.is_none() {
            return;
        }
        let right = splits.get(Border::Right).unwrap_or(self.source.width / 2 - 6).clamp(12, self.source.width - 12);
        let (source, rest) = split_left(self.source, self.source.width - right - 1);
        let (divider, column) = split_left(rest, 1);
        (self.source, self.right_divider) = (source, divider);
        match contents.subject.filter(|_| !contents.is_picking) {
            Some((subject, tab)) => self.stack(column, subject, tab, splits),
            None => self.picker = column,
        }
    }

    fn stack(&mut self, mut column: Rect, subject: &Subject, tab: &Kind, splits: &Splits) {
        let mut kinds: Vec<_> = subject.kinds().collect();
        kinds.sort_by_key(|kind| **kind != HOVER);
        // A blank row parts each pane that has contents from the next.
        let claim = |&kind: &&Kind| {
            let height = subject.pane(kind).height();
            Claim { wanted: rows(1 + height + usize::from(height > 0)), weight: if kind == tab { 2 } else { 1 } }
        };
        let heights = share(&Vec::from_iter(kinds.iter().map(claim)), column.height);
        for (index, (&kind, shared)) in kinds.iter().zip(heights).enumerate() {
            let later = rows(kinds.len() - index - 1);
            let most = column.height.saturating_sub(later);
            let height = if later == 0 { most } else { splits.get(Border::Under(kind)).unwrap_or(shared) };
            let (pane, rest) = split_top(column, height.max(1).min(most));
            self.results.push((kind, pane));
            column = rest;
        }
    }
}

struct Claim {
    wanted: u16,
    weight: u16,
}

/// Gives each what it wants, as far as its weighted share of `total` allows.
fn share(claims: &[Claim], mut total: u16) -> Vec<u16> {
    let mut order: Vec<_> = claims.iter().enumerate().collect();
    order.sort_by_key(|(_, claim)| claim.wanted / claim.weight);
    let (mut given, mut weight) = (vec![0; claims.len()], claims.iter().map(|claim| claim.weight).sum::<u16>());
    for (index, claim) in order {
        given[index] = claim.wanted.min(total.saturating_mul(claim.weight) / weight);
        (total, weight) = (total - given[index], weight - claim.weight);
    }
    given
}
