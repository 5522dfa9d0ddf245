//! The mouse: click, double click, wheel, and dragging borders.

use std::time::Duration;

use crossterm::event::{KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::{Position, Rect};
use symwalk::seam::Operation;

use crate::explorer::draw::{outline_rows, tab_at, trail_rows};
use crate::explorer::glyph::{self, Column};
use crate::explorer::keymap::Action;
use crate::explorer::layout::{Layout, inside, message_and_list, split_top};
use crate::explorer::model::{Border, Overlay, Row, Spot, State, Target, gutter};

const DOUBLE_CLICK: Duration = Duration::from_millis(400);
const WHEEL_ROWS: i64 = 3;

impl State {
    pub(super) fn point(&mut self, mouse: MouseEvent) {
        let (at, layout) = (Position::new(mouse.column, mouse.row), Layout::of(self));
        match mouse.kind {
            MouseEventKind::ScrollDown => self.wheel(at, &layout, 1),
            MouseEventKind::ScrollUp => self.wheel(at, &layout, -1),
            _ if self.page().is_some() || self.watching().is_some() => {}
            MouseEventKind::Down(MouseButton::Left) => {
                let last = self.last_click.replace((self.now, at));
                let double = last.is_some_and(|(when, place)| place == at && self.now - when < DOUBLE_CLICK);
                self.last_click.take_if(|_| double);
                (self.notice, self.last_action) = (None, None);
                self.click(at, &layout, double || mouse.modifiers.contains(KeyModifiers::CONTROL));
            }
            MouseEventKind::Drag(MouseButton::Left) => self.drag(at, &layout),
            MouseEventKind::Up(_) => self.dragging = None,
            _ => {}
        }
    }

    fn wheel(&mut self, at: Position, layout: &Layout, turn: i64) {
        let by = |top: usize| top.saturating_add_signed((turn * WHEEL_ROWS) as isize);
        let pane = layout.results.iter().find(|(_, pane)| pane.contains(at)).map(|(operation, _)| *operation);
        let subject = self.reading.shown.and_then(|(id, _)| self.subjects.get_mut(&id));
        match (&mut self.overlay, pane.zip(subject)) {
            (Some(Overlay::Page(page)), _) => page.top = by(page.top),
            _ if self.replay.as_ref().is_some_and(|replay| !replay.detour) => {
                self.replay_action(if turn > 0 { Action::Down } else { Action::Up });
            }
            (Some(Overlay::Picker(picker)), _) if layout.picker.contains(at) => {
                picker.scroll.move_by(turn, picker.matched())
            }
            (_, Some((operation, subject))) if subject[operation].has_list() => subject[operation].list.move_by(turn),
            (_, Some((operation, subject))) => subject[operation].top = by(subject[operation].top),
            _ => {
                self.question = None;
                if let Some((view, document)) = self.shown_document_mut() {
                    view.scroll(&document.text, turn * WHEEL_ROWS, inside(layout.source).height);
                }
            }
        }
    }

    /// `act` is a double click, or one with Ctrl.
    fn click(&mut self, at: Position, layout: &Layout, act: bool) {
        let row_in = |area: Rect| area.contains(at).then(|| usize::from(at.y - area.y));
        self.dragging = border_at(at, layout);
        if let Some(Overlay::Picker(picker)) = &mut self.overlay {
            if let Some(row) = row_in(split_top(layout.picker, 2).1)
                .map(|row| picker.scroll.top + row)
                .filter(|row| *row < picker.matched())
            {
                if act { self.accept() } else { picker.scroll.selected = row }
            }
            return;
        }
        self.overlay = None;
        if let Some(row) = row_in(inside(layout.source)) {
            self.click_source(row as u32, at.x - layout.source.x, act);
        } else if let Some(&(operation, pane)) = layout.results.iter().find(|(_, pane)| pane.contains(at)) {
            let list = self.subject().map_or(Rect::ZERO, |subject| message_and_list(pane, &subject[operation]).1);
            match row_in(list) {
                _ if at.y == pane.y && !layout.is_stacked() => {
                    tab_at(self, pane, at.x).into_iter().for_each(|tab| self.show_pane(tab))
                }
                row => self.click_result(operation, row, act),
            }
        } else if let Some((stop, _)) =
            row_in(inside(layout.trail)).and_then(|row| trail_rows(self, layout.trail).into_iter().nth(row))
        {
            self.return_to(stop);
        } else if let Some((_, symbol)) =
            row_in(inside(layout.outline)).and_then(|row| outline_rows(self, layout.outline).into_iter().nth(row))
        {
            let name = symbol.name.clone();
            let target = self.shown_view().map(|view| Target { path: view.path.clone(), at: symbol.name_range.start });
            target.into_iter().for_each(|target| self.go(target, Some(name.clone()), None));
        }
    }

    fn click_source(&mut self, row: u32, x: u16, act: bool) {
        let Some((view, document)) = self.shown_document() else { return };
        let line =
            self.pinned().get(row as usize).copied().unwrap_or(view.top + row).min(document.text.line_count() - 1);
        let column = Column(view.left.0 + usize::from(x.saturating_sub(gutter(&document.text))));
        let spot = Spot {
            line,
            byte: glyph::at_column(document.text.line(line), column).map_or(0, |glyph| glyph.bytes.start),
        };
        self.place_cursor(spot);
        if act {
            self.act(Action::Definition);
        }
    }

    fn click_result(&mut self, operation: Operation, row: Option<usize>, act: bool) {
        self.show_pane(operation);
        let Some((row, slot)) = row.zip(self.slot_mut()) else { return };
        let (row, list) = (row + slot.list.scroll.top, &mut slot.list);
        let Some(&clicked) = list.rows.get(row) else { return };
        (list.scroll.selected, list.touched) = (row, true);
        if act || !matches!(clicked, Row::Hit { .. }) {
            self.open_hit();
        }
    }

    fn drag(&mut self, at: Position, layout: &Layout) {
        match self.dragging {
            Some(Border::Below) => self.splits.below = Some(layout.body.bottom().saturating_sub(at.y)),
            Some(Border::Right) => self.splits.right = Some(layout.body.right().saturating_sub(at.x + 1)),
            Some(Border::Left) => self.splits.left = Some(at.x),
            Some(Border::Under(operation)) => {
                self.splits.stacked[operation as usize] = Some(at.y.saturating_sub(layout.result(operation).y));
            }
            None => {}
        }
    }
}

fn border_at(at: Position, layout: &Layout) -> Option<Border> {
    match layout.results.iter().position(|(_, pane)| pane.contains(at) && pane.y == at.y) {
        Some(_) if !layout.is_stacked() => Some(Border::Below),
        Some(index) => Some(Border::Under(layout.results[index.checked_sub(1)?].0)),
        None if layout.left_divider.contains(at) => Some(Border::Left),
        None => layout.right_divider.contains(at).then_some(Border::Right),
    }
}
