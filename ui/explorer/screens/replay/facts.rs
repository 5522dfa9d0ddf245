//! The lines above a step: the task, what the agent said, what it asked and what it got.

use std::sync::Arc;

use symwalk::log::{Action as Did, Log, Step};

use super::player::Player;
use super::scene::short;
use crate::explorer::paint::{Line, Role, glyph, rich, span};

const LABEL: usize = 7;
/// More than two rows of any screen hold.
const SHOWN_BYTES: usize = 2000;

/// Rows for the agent's words: what the longest of them needs, up to two.
pub fn word_rows(log: &Log, cells: usize) -> u16 {
    let longest = log.steps.iter().filter_map(|step| Some(step.words.as_ref()?.len())).max();
    longest.map_or(0, |longest| if LABEL + longest < cells { 1 } else { 2 })
}

pub fn start_of(text: &str) -> &str {
    &text[..text.floor_char_boundary(SHOWN_BYTES)]
}

pub fn lines(player: &Player, step: &Step, symbol: Option<&str>, cells: usize) -> Vec<Line> {
    let fact = |label: &str, spans: Line, most: usize| {
        let mut lines = rich::wrap(
            &[vec![span(format!("{label:LABEL$}"), Role::Dim)], spans].concat(),
            cells.saturating_sub(1),
            LABEL,
        );
        if lines.len() > most {
            lines[most - 1].push(span("…", Role::Dim));
        }
        lines.resize(most, Line::new());
        lines
    };
    let prose = |text: &Option<Arc<str>>| {
        start_of(text.as_deref().unwrap_or_default()).replace("**", "").split_whitespace().collect::<Vec<_>>().join(" ")
    };
    let mut lines = Vec::new();
    if player.log().task.is_some() {
        lines.extend(fact("Task", vec![span(prose(&step.task), Role::Text)], 1));
    }
    if let rows @ 1.. = word_rows(player.log(), cells) {
        lines.extend(fact(
            step.words.as_ref().map_or("", |_| if step.is_a_stop() { "Note" } else { "Said" }),
            vec![span(prose(&step.words), Role::Emphasis)],
            rows.into(),
        ));
    }
    let mut asked = vec![span(step.action.noun(), Role::Title)];
    match (&step.action, symbol) {
        (Did::Lsp(_), Some(symbol)) => asked.extend([span(" of ", Role::Text), span(symbol, Role::Code)]),
        (Did::Invalid { arguments: text } | Did::Grep { pattern: text, .. }, _) => {
            asked.push(span(format!(" {}", start_of(text)), Role::Code))
        }
        (Did::Stop(_), name) => asked = vec![span(name.unwrap_or_default(), Role::Title)],
        (Did::Lsp(_) | Did::Read { .. }, _) => {}
    }
    if let Some(place) = step.place() {
        let place = format!("{}:{}", short(step, &place.path), place.cursor);
        let room = cells.saturating_sub(LABEL + rich::width(&asked) + 5);
        asked.extend([span(" at ", Role::Text), span(glyph::keep_end(&place, room), Role::Path)]);
    }
    lines.extend(fact(if step.is_a_stop() { "Stop" } else { "Asked" }, asked, 1));
    if step.is_a_stop() {
        return lines;
    }

    let failed = step.received.as_ref().is_some_and(|got| got.is_error);
    let mut got = vec![span(player.outcome(step), if failed { Role::Error } else { Role::Title })];
    if let Some(received) = &step.received {
        got.extend(
            received
                .provider
                .as_deref()
                .map(|id| span(if id == "builtin" { " by name".into() } else { format!(" from {id}") }, Role::Dim)),
        );
        got.extend(received.notes.first().map(|note| span(format!(" · {}", start_of(note)), Role::Warning)));
    }
    lines.extend(fact("Got", got, 1));
    lines
}
