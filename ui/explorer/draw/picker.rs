//! A picker: its title, what is typed, and the matches.

use ratatui::layout::Rect;

use super::Canvas;
use super::chrome::field;
use crate::explorer::event::Gathering;
use crate::explorer::glyph::{self, Column};
use crate::explorer::layout::{inside, padded, split_top};
use crate::explorer::model::{PickerKind, State};
use crate::explorer::rich::{self, span};
use crate::explorer::theme::Role;

pub fn draw(state: &State, pane: Rect, canvas: &mut Canvas) {
    let Some(picker) = state.picker() else { return };
    let (title, nothing) = match picker.kind {
        PickerKind::Files => ("Files", "No file matches. Enter opens an ignored or outside file by its path."),
        PickerKind::Outline => ("Outline", "No symbol matches."),
        PickerKind::Symbols => ("Symbols in the project", "No symbol matches."),
        PickerKind::Text if picker.input.value().is_empty() => ("Text in the project", "Type the text to find."),
        PickerKind::Text => ("Text in the project", "No file holds this text."),
        PickerKind::Trail => ("Trail", "No stop matches."),
        PickerKind::Logs => ("Agent logs of this workspace", "No log matches."),
    };
    let (matched, total) = (picker.matched(), picker.total());
    let count = span(if matched == total { total.to_string() } else { format!("{matched}/{total}") }, Role::Dim);
    let progress = match picker.progress {
        Gathering::More => Some(span("searching…", Role::Warning)),
        Gathering::Cut(limit) => Some(span(limit, Role::Warning)),
        Gathering::Done => None,
    };
    canvas.title(pane, &[span(title, Role::Focus)], &rich::joined(progress.into_iter().chain([count]), " · "));

    let (input, area) = split_top(inside(pane), 1);
    field(canvas, input, "› ", &picker.input);
    if matched == 0 && picker.progress != Gathering::More {
        canvas.text(padded(area), nothing, Role::Dim);
    }
    let visible = picker.scroll.visible(matched, area.height);
    for ((row, index), marks) in area.rows().zip(visible.clone()).zip(picker.marks(visible)) {
        let Some(item) = picker.item(index) else { continue };
        let selected = index == picker.scroll.selected;
        canvas.tinted(row, selected.then_some(Role::Selection), |canvas| {
            let row = canvas.text(row, if selected { "▸ " } else { "  " }, Role::Focus);
            let half = usize::from(row.width / 2);
            let row = canvas.right(row, &[span(format!(" {} ", glyph::keep_end(&item.detail, half)), Role::Dim)]);
            let mut row = canvas.text(row, &glyph::keep_end(&item.lead, half), Role::Dim);
            // A path matters at its end, and found text where it was found.
            let keep = if picker.kind == PickerKind::Files { item.name.len() } else { item.mark.end.into() };
            let excess = (glyph::width(&item.name[..keep]) + 1).saturating_sub(row.width.into());
            if excess > 1 {
                row = canvas.text(row, "…", Role::Dim);
            }
            let marks: Vec<_> = marks.into_iter().map(|bytes| (bytes, Role::Hit)).collect();
            canvas.code(row, &item.name, Column(if excess > 1 { excess } else { 0 }), &[], &marks);
        });
    }
}
