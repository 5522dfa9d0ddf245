//! Drawing. It reads the state and changes nothing.

mod canvas;
mod chrome;
mod list;
mod picker;
mod results;
mod side;
mod source;

use ratatui::buffer::Buffer;
use ratatui::layout::Position;

pub use self::canvas::Canvas;
pub use self::chrome::{banner, hints};
pub use self::list::excerpt;
pub use self::results::{extent, tab_at};
pub use self::side::{outline_rows, trail_rows};
pub use self::source::numbered;
use super::layout::{Layout, inside, padded};
use super::model::{Page, PageKind, State};
use super::rich::span;
use super::theme::{Role, Theme};

/// Gives the place of the terminal's cursor, if it is to be shown.
pub fn draw(state: &State, theme: &Theme, buffer: &mut Buffer) -> Option<Position> {
    let (layout, mut canvas) = (Layout::of(state), Canvas::new(buffer, theme));
    match state.watching() {
        Some(replay) => replay.draw_header(layout.crumbs, &mut canvas),
        None => chrome::crumbs(state, layout.crumbs, &mut canvas),
    }
    match (state.page(), state.watching()) {
        (Some(shown), _) => page(state, shown, &layout, &mut canvas),
        (None, Some(replay)) => replay.draw(state, layout.body, &mut canvas),
        (None, None) => {
            source::draw(state, layout.source, &mut canvas);
            results::draw(state, &layout, &mut canvas);
            picker::draw(state, layout.picker, &mut canvas);
            side::draw(state, &layout, &mut canvas);
        }
    }
    chrome::bottom(state, &layout, &mut canvas);
    canvas.caret
}

fn page(state: &State, page: &Page, layout: &Layout, canvas: &mut Canvas) {
    let title = match page.kind {
        PageKind::Help => "Keys",
        PageKind::AgentText if state.watching().is_some() => "What the agent was told",
        PageKind::AgentText => "What an agent would be told",
        PageKind::Servers { .. } => "Servers",
    };
    let area = padded(inside(layout.body));
    canvas.title(layout.body, &[span(title, Role::Focus)], &results::extent(page.top, area.height, page.lines.len()));
    canvas.lines(area, &page.lines[page.top.min(page.lines.len())..]);
}
