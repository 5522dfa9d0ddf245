//! The result panes: their titles or tabs, messages and hover.

use ratatui::layout::Rect;
use symwalk::seam::Operation;

use super::Canvas;
use crate::explorer::glyph;
use crate::explorer::keymap::Action;
use crate::explorer::layout::{Layout, message_and_list, padded, rows, split_bottom};
use crate::explorer::model::{Focus, Slot, State, Subject};
use crate::explorer::rich::{self, Line, span};
use crate::explorer::theme::Role;
use crate::explorer::update::summary;

/// Cells of a title row that are frame and not text.
const FRAME: usize = 6;

pub fn draw(state: &State, layout: &Layout, canvas: &mut Canvas) {
    let Some(subject) = state.subject() else { return };
    for &(operation, pane) in &layout.results {
        let slot = &subject[operation];
        let focused = state.focus == Focus::Results && state.tab() == Some(operation);
        let (text, list) = message_and_list(pane, slot);
        let mut right = source(slot);
        if !slot.has_list() {
            right = rich::joined(extent(slot.top, text.height, slot.text().count()).into_iter().chain(right), " · ");
        }
        let left = if layout.is_stacked() {
            let role = if focused { Role::Focus } else { Role::Title };
            let parts = [
                span(name(operation, false), role),
                summary(slot, false),
                span(format!("· {}", subject.title()), Role::Dim),
            ];
            rich::joined(parts.into_iter().filter(|part| !part.text.is_empty()), " ")
        } else {
            tabs(state, subject, pane).into_iter().flat_map(|(_, line)| line).collect()
        };
        let fits = rich::width(&left) + rich::width(&right) + FRAME <= usize::from(pane.width);
        canvas.title(pane, &left, &if fits { right } else { source(slot) });

        canvas.lines(padded(text), slot.text().skip(slot.top));
        if slot.has_list() && !text.is_empty() && slot.message.len() > usize::from(text.height) {
            let keys = [Action::NextPane, Action::Zoom].map(|action| state.keymap.hint(action));
            let more = [span(format!(" … {} shows all", keys[usize::from(focused)..].join(" ")), Role::Key)];
            let last = split_bottom(text, 1).1;
            canvas.clear(
                Rect { x: last.right().saturating_sub(rows(rich::width(&more))).max(last.x), ..last }
                    .intersection(last),
            );
            canvas.right(last, &more);
        }
        super::list::draw(state, slot, list, focused, canvas);
    }
}

/// Which lines of a longer text are on screen.
pub fn extent(top: usize, height: u16, total: usize) -> Line {
    let last = (top + usize::from(height)).min(total);
    Vec::from_iter((total > usize::from(height)).then(|| span(format!("{}–{last} of {total}", top + 1), Role::Dim)))
}

/// Who gave what the pane holds.
fn source(slot: &Slot) -> Line {
    let server = || slot.answer().map(|answer| span(answer.provider.as_str(), Role::Dim));
    Vec::from_iter(slot.is_by_name().then(|| span("by name", Role::Warning)).or_else(server))
}

fn name(operation: Operation, brief: bool) -> &'static str {
    let (full, short) = match operation {
        Operation::GoToDefinition => ("Definition", "Def"),
        Operation::FindReferences => ("References", "Refs"),
        Operation::GoToImplementation => ("Implementations", "Impl"),
        Operation::Hover => ("Hover", "Hover"),
    };
    if brief { short } else { full }
}

/// The subject's name and the four tabs. Where room is short the tabs behind are abbreviated, and then the name.
fn tabs(state: &State, subject: &Subject, pane: Rect) -> Vec<(Option<Operation>, Line)> {
    let build = |brief: bool| {
        let mut parts = Vec::new();
        for operation in Operation::ALL {
            let in_front = state.tab() == Some(operation);
            let role = match (in_front, state.focus) {
                (true, Focus::Results) => Role::Focus,
                (true, Focus::Source) => Role::Title,
                (false, _) => Role::Dim,
            };
            let tab = [span(name(operation, brief && !in_front), role), summary(&subject[operation], true)];
            parts.push((None, vec![span(if parts.is_empty() { "  " } else { " │ " }, Role::Border)]));
            parts.push((Some(operation), rich::joined(tab.into_iter().filter(|part| !part.text.is_empty()), " ")));
        }
        parts
    };
    let taken = FRAME + state.slot().map_or(0, |slot| rich::width(&source(slot)));
    let room = |parts: &[(_, Line)]| {
        usize::from(pane.width).saturating_sub(taken + parts.iter().map(|part| rich::width(&part.1)).sum::<usize>())
    };
    let title = subject.title();
    let mut parts = build(room(&build(false)) < glyph::width(&title));
    parts.insert(0, (None, vec![span(glyph::keep_end(&title, room(&parts).max(8)), Role::Code)]));
    parts
}

/// The tab under a cell of a tabbed pane's title row.
pub fn tab_at(state: &State, pane: Rect, x: u16) -> Option<Operation> {
    let mut end = usize::from(pane.x) + 2;
    let under = tabs(state, state.subject()?, pane).into_iter().find(|(_, line)| {
        end += rich::width(line);
        usize::from(x) < end
    });
    under?.0
}
