//! The top row: the way from the first stop to where the reader is.

use ratatui::layout::Rect;
use symwalk::workspace::shorten_home;

use super::navigator::Navigator;
use crate::explorer::context::Context;
use crate::explorer::keymap::Action;
use crate::explorer::paint::geometry::padded;
use crate::explorer::paint::{Canvas, Line, Role, glyph, rich, span};

pub fn draw(navigator: &Navigator, row: Rect, cx: &Context, canvas: &mut Canvas) {
    let mut crumbs: Vec<Line> = Vec::new();
    let mut here = None;
    for stop in navigator.trail().path() {
        let role = match here {
            Some(_) => Role::Dim,
            None if Some(stop) == navigator.trail().current_id() => Role::Focus,
            None => Role::Text,
        };
        here = here.or((role == Role::Focus).then_some(crumbs.len()));
        let forks = navigator.trail().branches(stop);
        let lead = match here {
            _ if crumbs.is_empty() => String::new(),
            // What lies ahead must not pass for where the reader is, with or without colour.
            Some(here) if here + 1 == crumbs.len() => format!("    {} goes on to ", cx.keymap.hint(Action::Forward)),
            _ => " › ".into(),
        };
        let lead = span(lead, Role::Dim);
        let forks = span(if forks > 1 { format!(" ({forks} branches)") } else { String::new() }, Role::Dim);
        let note = span(if navigator.trail().node(stop).note.is_some() { " ✎" } else { "" }, Role::Good);
        crumbs.push(vec![lead, span(navigator.stop_name(stop, cx), role), note, forks]);
    }
    let (here, area) = (here.unwrap_or(0), padded(row));
    let reach =
        |first: &usize| crumbs.iter().take(here + 1).skip(*first).map(|crumb| rich::width(crumb)).sum::<usize>();
    let first = (0..here).find(|first| reach(first) < usize::from(area.width)).unwrap_or(here);
    canvas.tinted(row, Some(Role::Bar), |canvas| {
        let start = if crumbs.is_empty() { "symwalk" } else { "…" };
        let rest = if first > 0 || crumbs.is_empty() { canvas.text(area, start, Role::Dim) } else { area };
        let rest = canvas.spans(rest, &crumbs[first..].concat());
        let root = shorten_home(cx.root());
        if let Some(note) = navigator.note() {
            canvas.text(rest, &format!("  {note}"), Role::Emphasis);
        } else if glyph::width(&root) + 4 <= usize::from(rest.width) {
            canvas.right(rest, &[span(root, Role::Dim)]);
        }
    });
}
