//! The rows of a list of hits.

use std::ops::Range;

use ratatui::layout::Rect;

use super::Canvas;
use crate::explorer::glyph::{self, Column};
use crate::explorer::highlight::Snippet;
use crate::explorer::model::{Group, Hit, HitList, Row, Slot, State};
use crate::explorer::rich::{self, Line, span};
use crate::explorer::theme::Role;

pub fn draw(state: &State, slot: &Slot, area: Rect, focused: bool, canvas: &mut Canvas) {
    let list = &slot.list;
    let visible = list.scroll.visible(list.rows.len(), area.height);
    let last_line =
        |row: &Row| if let Row::Hit { group, hit } = *row { list.groups[group].hits[hit].range.start.line } else { 0 };
    let digits =
        (list.rows[visible.clone()].iter().map(last_line).max().unwrap_or(0).saturating_add(1).ilog10() as usize + 1)
            .max(3);
    if visible.is_empty() && slot.has_list() {
        canvas.right(area, &status(list));
    }
    for (row, index) in area.rows().zip(visible) {
        let selected = index == list.scroll.selected;
        let tint = if focused { Role::Selection } else { Role::CursorLine };
        let status = if index == list.scroll.top { status(list) } else { Line::new() };
        canvas.tinted(row, (selected && (focused || list.touched)).then_some(tint), |canvas| {
            let row = canvas.right(row, &status);
            let heading = || list.rows[..=index].iter().rfind(|row| !matches!(row, Row::Hit { .. })).copied();
            // The file's heading stays on screen while its hits scroll under it.
            match (index == list.scroll.top && !selected).then(heading).flatten().unwrap_or(list.rows[index]) {
                Row::File { group, shown } => file(state, list, &list.groups[group], shown, row, canvas),
                Row::Hit { group, hit } => {
                    let (group, hit) = (&list.groups[group], &list.groups[group].hits[hit]);
                    let row = canvas.text(row, if selected { "▸ " } else { "  " }, Role::Focus);
                    let row = canvas.text(row, if hit.seen { "✓ " } else { "  " }, Role::Good);
                    let row = canvas.text(
                        row,
                        &format!("{:digits$} ", u64::from(hit.range.start.line) + 1),
                        Role::LineNumber,
                    );
                    let row = canvas.right(row, &tag(state, group, hit, row.width / 3));
                    excerpt(state, &hit.snippet, hit.mark.clone(), row, canvas);
                }
                Row::Unconfirmed { shown } => {
                    canvas.text(
                        row,
                        &format!("{} {shown} unconfirmed, by name", if list.unconfirmed_folded { "▹" } else { "▾" }),
                        Role::Warning,
                    );
                }
            }
        });
    }
}

fn status(list: &HitList) -> Line {
    let (seen, total) = list.seen();
    let parts = [
        (!list.filter.is_empty()).then(|| span(format!("/{:.20}", list.filter), Role::Key)),
        (list.counts.hidden_tests > 0).then(|| span(format!("{} hidden", list.counts.hidden_tests), Role::Warning)),
        (total > 1).then(|| span(format!("seen {seen}/{total}"), Role::Dim)),
    ];
    spaced(rich::joined(parts.into_iter().flatten(), " · "))
}

fn spaced(line: Line) -> Line {
    if line.is_empty() { line } else { [vec![span(" ", Role::Text)], line, vec![span(" ", Role::Text)]].concat() }
}

fn file(state: &State, list: &HitList, group: &Group, shown: usize, row: Rect, canvas: &mut Canvas) {
    let row = canvas.text(row, if group.folded { "▹ " } else { "▾ " }, Role::Dim);
    let count = format!(" ({shown}){}", if list.is_extra(group) { " unconfirmed" } else { "" });
    let name = group.path.as_ref().map_or_else(|| group.label.to_string(), |path| state.short_path(path));
    let row = canvas.text(row, &glyph::keep_end(&name, usize::from(row.width).saturating_sub(count.len())), Role::Path);
    canvas.text(row, &count, Role::Dim);
}

/// What stands at the right of a hit: that it is stale or the declaration, else what encloses its line.
fn tag(state: &State, group: &Group, hit: &Hit, room: u16) -> Line {
    let enclosing = |path| {
        let symbols = state.outlines.enclosing(path, hit.range.start);
        let symbol = symbols.into_iter().rfind(|symbol| symbol.name_range.start.line != hit.range.start.line)?;
        Some(span(format!("in {}", glyph::keep_end(&symbol.name, usize::from(room).saturating_sub(3))), Role::Dim))
    };
    let tag = match &group.path {
        None => Some(span("not a file", Role::Dim)),
        Some(_) if hit.stale => Some(span("stale", Role::Warning)),
        Some(_) if hit.declaration => Some(span("declaration", Role::Good)),
        Some(path) => enclosing(path),
    };
    spaced(Vec::from_iter(tag))
}

/// A coloured line with its hit marked, and centred if it would otherwise be cut off.
pub fn excerpt(state: &State, snippet: &Snippet, mark: Range<usize>, mut row: Rect, canvas: &mut Canvas) {
    let runs = state.snippet_runs(snippet);
    let (start, end) = (glyph::width(&snippet.text[..mark.start]), glyph::width(&snippet.text[..mark.end]));
    let (cells, width) = (usize::from(row.width.saturating_sub(1)), glyph::width(&snippet.text));
    let centred = ((start + end) / 2).saturating_sub(cells / 2).min(start).min(width.saturating_sub(cells));
    let left = if end <= cells { 0 } else { centred };
    if left > 0 {
        row = canvas.text(row, "…", Role::Dim);
    }
    if width - left > usize::from(row.width) {
        row = canvas.right(row, &[span("…", Role::Dim)]);
    }
    canvas.code(row, &snippet.text, Column(left), runs, &[(mark, Role::Hit)]);
}
