//! The widest layout's left column, the trail and the outline, and the dividers between columns.

use ratatui::layout::Rect;
use symwalk::syntax::Symbol;

use super::Canvas;
use crate::explorer::layout::{Layout, centred, inside};
use crate::explorer::model::{NodeId, State, full_name};
use crate::explorer::rich::span;
use crate::explorer::theme::Role;
use crate::explorer::update::{depth, symbol_above};

pub fn draw(state: &State, layout: &Layout, canvas: &mut Canvas) {
    for divider in [layout.left_divider, layout.right_divider] {
        for (index, cell) in divider.rows().enumerate() {
            canvas.text(cell, if index == 0 { "┬" } else { "│" }, Role::Border);
        }
    }
    if layout.trail.is_empty() {
        return;
    }

    canvas.title(layout.trail, &[span("Trail", Role::Title)], &[]);
    for (row, (stop, lead)) in inside(layout.trail).rows().zip(trail_rows(state, layout.trail)) {
        entry(canvas, row, Some(stop) == state.trail.current_id(), &lead, &state.stop_name(stop));
    }

    canvas.title(layout.outline, &[span("Outline", Role::Title)], &[]);
    let Some((view, outline)) = state.shown_view().and_then(|view| Some((view, state.outlines.get(&view.path)?)))
    else {
        return;
    };
    let here = outline.enclosing(view.at).pop();
    for (row, (index, symbol)) in inside(layout.outline).rows().zip(outline_rows(state, layout.outline)) {
        entry(canvas, row, here == Some(symbol), &"  ".repeat(depth(outline, index)), &full_name(symbol));
    }
}

fn entry(canvas: &mut Canvas, row: Rect, current: bool, lead: &str, name: &str) {
    canvas.tinted(row, current.then_some(Role::CursorLine), |canvas| {
        let row = canvas.text(row, if current { "▸ " } else { "  " }, Role::Focus);
        let row = canvas.text(row, lead, Role::Border);
        canvas.text(row, name, if current { Role::Title } else { Role::Dim });
    });
}

pub fn trail_rows(state: &State, pane: Rect) -> Vec<(NodeId, String)> {
    let mut stops = state.trail.tree();
    let current = stops.iter().position(|(stop, _)| Some(*stop) == state.trail.current_id()).unwrap_or(0);
    stops.split_off(centred(current, stops.len(), pane).start)
}

pub fn outline_rows(state: &State, pane: Rect) -> Vec<(usize, &Symbol)> {
    let Some((view, outline)) = state.shown_view().and_then(|view| Some((view, state.outlines.get(&view.path)?)))
    else {
        return Vec::new();
    };
    let shown = centred(symbol_above(outline, view.at.line), outline.symbols.len(), pane);
    shown.clone().zip(&outline.symbols[shown]).collect()
}
