//! The source pane.

use ratatui::layout::Rect;
use symwalk::seam::Range;
use symwalk::text::{Text, offset_in_line};
use symwalk::tool::Cursor;

use super::canvas::{Canvas, Mark};
use crate::explorer::glyph::{self, Column};
use crate::explorer::keymap::Action;
use crate::explorer::layout::{inside, padded, rows, split_left, split_top};
use crate::explorer::model::{Document, Focus, Overlay, Spot, State, View, gutter};
use crate::explorer::rich::{self, span};
use crate::explorer::theme::Role;

pub fn draw(state: &State, pane: Rect, canvas: &mut Canvas) {
    let body = inside(pane);
    let Some(view) = state.shown_view() else {
        canvas.title(pane, &[span("no file", Role::Dim)], &[]);
        let keys = [(Action::Files, "files"), (Action::Symbols, "symbols"), (Action::SearchProject, "text")];
        canvas.spans(padded(split_top(body, 1).1), &super::hints(state, &keys));
        return;
    };
    title(state, view, pane, canvas);
    if let Some(document) = state.documents.get(&view.path) {
        lines(state, view, document, body, canvas);
    } else if let Some(error) = state.documents.failure(&view.path) {
        let text = format!("{} {error}.", state.short_path(&view.path));
        canvas.lines(padded(body), &rich::paragraphs(&text, Role::Warning, padded(body).width.into()));
    }
}

fn title(state: &State, view: &View, pane: Rect, canvas: &mut Canvas) {
    let document = state.documents.get(&view.path);
    let past_end = |line| document.is_some_and(|document| line >= document.text.line_count());
    let badges = [
        (document.is_some_and(|document| document.text.replaced()), "invalid UTF-8 replaced", Role::Warning),
        (state.preview.as_ref().is_some_and(|(target, _)| past_end(target.at.line)), "past the end", Role::Warning),
        (!view.path.starts_with(&state.root), "outside root", Role::Warning),
        (state.preview.is_some(), "preview", Role::Dim),
        (state.zoom && state.picker().is_none(), "zoom", Role::Dim),
    ];
    let badges =
        rich::joined(badges.into_iter().filter(|badge| badge.0).map(|(_, text, role)| span(text, role)), " · ");

    let position = format!(" {}", Cursor::from(view.at));
    let enclosing = state.outlines.qualified_name(&view.path, view.at);
    let room = usize::from(pane.width).saturating_sub(rich::width(&badges) + position.len() + 7);
    let path = glyph::keep_end(
        &state.short_path(&view.path),
        room.saturating_sub((glyph::width(&enclosing) + 3).min(room / 2)),
    );
    let enclosing = glyph::keep_end(&enclosing, room.saturating_sub(glyph::width(&path) + 3));
    let focused = state.focus == Focus::Source && state.picker().is_none();
    let mut left = vec![span(path, if focused { Role::Focus } else { Role::Title }), span(position, Role::Text)];
    left.extend(
        (!enclosing.is_empty())
            .then(|| [span(" · ", Role::Dim), span(enclosing, Role::Function)])
            .into_iter()
            .flatten(),
    );
    canvas.title(pane, &left, &badges);
}

/// Draws the marker and number of a zero-based line, and gives the rest of the row.
pub fn numbered(canvas: &mut Canvas, row: Rect, text: &Text, line: u32, current: bool) -> Rect {
    let digits = usize::from(gutter(text)) - 3;
    let row = canvas.text(row, if current { "▸ " } else { "  " }, Role::Focus);
    canvas.text(row, &format!("{:digits$} ", line + 1), if current { Role::Title } else { Role::LineNumber })
}

fn lines(state: &State, view: &View, document: &Document, area: Rect, canvas: &mut Canvas) {
    let (text, pinned) = (&*document.text, state.pinned());
    let hits = hits(state, view, area.height);
    let labels = if let Some(Overlay::Labels(labels)) = &state.overlay { labels.0.as_slice() } else { &[] };
    for (index, (row, line)) in area.rows().zip(view.top..text.line_count()).enumerate() {
        if let Some(&line) = pinned.get(index) {
            let snippet = document.snippet(line);
            let runs = state.snippet_runs(&snippet);
            canvas.tinted(row, Some(Role::Bar), |canvas| {
                let row = numbered(canvas, row, text, line, false);
                canvas.code(row, &snippet.text, view.left, runs, &[]);
            });
            continue;
        }

        let (source, current) = (text.line(line), line == view.at.line);
        let mut marks: Vec<Mark> = Vec::new();
        for hit in hits.iter().filter(|hit| hit.start.line == line) {
            let end = if hit.end.line == line { offset_in_line(source, hit.end.character) } else { source.len() };
            marks.push((offset_in_line(source, hit.start.character)..end, Role::Hit));
        }
        if let Some(pattern) = state.search.as_ref().filter(|_| state.show_matches) {
            let from = glyph::at_column(source, view.left).map_or(0, |glyph| glyph.bytes.start);
            let matches = pattern.find_iter(source).skip_while(|found| found.end() <= from).take(row.width.into());
            marks.extend(matches.map(|found| (found.range(), Role::Match)));
        }
        let cursor = current && state.preview.is_none() && state.focus == Focus::Source;
        marks.extend(cursor.then(|| Spot::of(text, view.at).byte).map(|byte| (byte..byte + 1, Role::Cursor)));
        canvas.tinted(row, current.then_some(Role::CursorLine), |canvas| {
            let row = numbered(canvas, row, text, line, current);
            if view.left.0 > 0 && !source.is_empty() {
                canvas.text(Rect { x: row.x.saturating_sub(1), width: 1, ..row }, "‹", Role::Dim);
            }
            let edge = Column(view.left.0 + usize::from(row.width));
            let cut = glyph::at_column(source, edge).is_some_and(|last| last.end() > edge);
            let row = if cut { canvas.right(row, &[span("›", Role::Dim)]) } else { row };
            canvas.code(row, if source.is_empty() { " " } else { source }, view.left, document.runs(line), &marks);
        });

        for (spot, label) in labels.iter().filter(|(spot, _)| spot.line == line) {
            let column = glyph::at_byte(source, spot.byte).map_or(Column(0), |glyph| glyph.column);
            // It starts in the gap before its name, which so stays legible.
            let from = split_left(row, gutter(text) - 1 + rows(column.0.saturating_sub(view.left.0))).1;
            canvas.clear(split_left(from, rows(label.len())).0);
            canvas.text(from, label, Role::Label);
        }
    }
}

/// The hits of the list in front that are on screen. Those of a changed file would tint the wrong text.
fn hits(state: &State, view: &View, height: u16) -> Vec<Range> {
    let Some(list) = state.slot().map(|slot| &slot.list) else { return Vec::new() };
    let groups = list.groups.iter().filter(|group| !list.unconfirmed_folded || !list.is_extra(group));
    let hits =
        groups.filter(|group| group.path.as_deref().is_some_and(|path| path.as_os_str() == view.path.as_os_str()));
    let lines = view.lines(height);
    hits.flat_map(|group| &group.hits)
        .filter(|hit| !hit.stale && lines.contains(&hit.range.start.line))
        .map(|hit| hit.range)
        .collect()
}
