//! What frames the panes: the trail on top, and the banner and footer below.

use ratatui::layout::{Position, Rect};
use symwalk::seam::Operation;
use symwalk::workspace::shorten_home;
use tui_input::Input;

use super::Canvas;
use crate::explorer::glyph::{self, Column};
use crate::explorer::keymap::Action;
use crate::explorer::layout::{Layout, padded, rows};
use crate::explorer::model::{Focus, Overlay, PageKind, PromptKind, State};
use crate::explorer::rich::{self, Line, span};
use crate::explorer::theme::Role;

pub fn crumbs(state: &State, row: Rect, canvas: &mut Canvas) {
    let mut crumbs: Vec<Line> = Vec::new();
    let mut here = None;
    for stop in state.trail.path() {
        let role = match here {
            Some(_) => Role::Dim,
            None if Some(stop) == state.trail.current_id() => Role::Focus,
            None => Role::Text,
        };
        here = here.or((role == Role::Focus).then_some(crumbs.len()));
        let forks = state.trail.branches(stop);
        let lead = match here {
            _ if crumbs.is_empty() => String::new(),
            // What lies ahead must not pass for where the reader is, with or without colour.
            Some(here) if here + 1 == crumbs.len() => format!("    {} goes on to ", state.keymap.hint(Action::Forward)),
            _ => " › ".into(),
        };
        let lead = span(lead, Role::Dim);
        let forks = span(if forks > 1 { format!(" ({forks} branches)") } else { String::new() }, Role::Dim);
        crumbs.push(vec![lead, span(state.stop_name(stop), role), forks]);
    }
    let (here, area) = (here.unwrap_or(0), padded(row));
    let reach =
        |first: &usize| crumbs.iter().take(here + 1).skip(*first).map(|crumb| rich::width(crumb)).sum::<usize>();
    let first = (0..here).find(|first| reach(first) < usize::from(area.width)).unwrap_or(here);
    canvas.tinted(row, Some(Role::Bar), |canvas| {
        let start = if crumbs.is_empty() { "symwalk" } else { "…" };
        let rest = if first > 0 || crumbs.is_empty() { canvas.text(area, start, Role::Dim) } else { area };
        let rest = canvas.spans(rest, &crumbs[first..].concat());
        let root = shorten_home(&state.root);
        if glyph::width(&root) + 4 <= usize::from(rest.width) {
            canvas.right(rest, &[span(root, Role::Dim)]);
        }
    });
}

/// What stays above the footer. It wraps, because nobody should trust what they cannot read.
pub fn banner(state: &State) -> Vec<Line> {
    let cells = usize::from(state.size.width.saturating_sub(2));
    let line = match (&state.setup.trust_question, &state.setup.error) {
        (Some(question), _) if state.asks_for_trust() => {
            let keys = hints(state, &[(Action::Trust, "yes"), (Action::Cancel, "later")]);
            [vec![span(format!("{question}  "), Role::Warning)], keys].concat()
        }
        (_, Some((error, _))) if state.page().is_none() => {
            let text = [
                span("Config not reloaded: ", Role::Error),
                span(format!("{}  ", error.lines().next().unwrap_or_default()), Role::Text),
            ];
            [text.to_vec(), hints(state, &[(Action::Servers, "details")])].concat()
        }
        _ => return Vec::new(),
    };
    let mut lines = rich::wrap(&line, cells, 0);
    lines.retain(|line| line.iter().any(|span| !span.text.trim().is_empty()));
    lines
}

pub fn hints(state: &State, keys: &[(Action, &str)]) -> Line {
    let bound = keys.iter().filter(|(action, _)| state.keymap.keys(*action).next().is_some());
    spelt(bound.map(|&(action, what)| (state.keymap.hint(action), what.into())))
}

fn spelt(keys: impl IntoIterator<Item = (String, String)>) -> Line {
    keys.into_iter().flat_map(|(key, what)| [span(key, Role::Key), span(format!(" {what}  "), Role::Dim)]).collect()
}

/// A text field after a label. It takes the terminal's cursor.
pub fn field(canvas: &mut Canvas, row: Rect, label: &str, input: &Input) {
    let row = canvas.text(row, label, Role::Key);
    let caret = glyph::width(&input.value().chars().take(input.cursor()).collect::<String>());
    let left = (caret + 1).saturating_sub(row.width.into());
    canvas.code(row, input.value(), Column(left), &[], &[]);
    canvas.caret = (!row.is_empty()).then(|| Position::new(row.x + rows(caret.saturating_sub(left)), row.y));
}

pub fn bottom(state: &State, layout: &Layout, canvas: &mut Canvas) {
    canvas.lines(padded(layout.banner), &banner(state));
    canvas.tinted(layout.footer, Some(Role::Bar), |canvas| footer(state, padded(layout.footer), canvas));
}

fn footer(state: &State, row: Rect, canvas: &mut Canvas) {
    let notice = Vec::from_iter(state.notice.as_ref().map(|(role, text)| span(text.replace('\n', " "), *role)));
    match &state.overlay {
        Some(Overlay::Prompt(prompt)) => {
            let (label, help) = match prompt.kind {
                PromptKind::Search(_) => ("/", ""),
                PromptKind::Filter => ("filter: ", "!word excludes · esc clears"),
                PromptKind::GoTo => (":", "LINE[:COL] or PATH:LINE:COL"),
                PromptKind::Export => ("export to: ", "in the current folder"),
                PromptKind::Step => ("step: ", ""),
            };
            let row = canvas.right(row, &if notice.is_empty() { vec![span(help, Role::Dim)] } else { notice });
            return field(canvas, row, label, &prompt.input);
        }
        Some(Overlay::Overwrite { path, .. }) => {
            let name = glyph::keep_end(&path.display().to_string(), usize::from(row.width).saturating_sub(36));
            let row = canvas.text(row, &format!("{name} exists.  "), Role::Warning);
            canvas.spans(
                row,
                &spelt([("y", "overwrite"), ("n", "keep it")].map(|(key, what)| (key.into(), what.into()))),
            );
            return;
        }
        _ => {}
    }

    let crowded = rich::width(&notice) + 20 > usize::from(row.width);
    let row = canvas.right(row, &status(state, if crowded { 0 } else { usize::from(row.width) * 2 / 5 }));
    if !notice.is_empty() {
        canvas.spans(row, &notice);
        return;
    }
    // Help is the one hint that must always fit.
    let typing =
        state.picker().is_some() || state.page().is_some() || matches!(state.overlay, Some(Overlay::Labels(_)));
    let help = if typing { Line::new() } else { hints(state, &[(Action::Help, "help")]) };
    let mut keys = keys(state);
    while !keys.is_empty() && rich::width(&keys) + rich::width(&help) > usize::from(row.width) + 1 {
        keys.truncate(keys.len() - 2);
    }
    canvas.spans(row, &[keys, help].concat());
}

/// The root's name, and the state of the open file's server as far as `room` allows.
fn status(state: &State, room: usize) -> Line {
    let root = state.root.file_name().map_or_else(|| "/".into(), |name| name.display().to_string());
    let mut line = vec![span(format!(" {}", glyph::keep_end(&root, 20)), Role::Text)];
    let Some(view) = state.view().filter(|_| state.watching().is_none() && room > 0) else { return line };
    line.push(span(" · ", Role::Dim));
    match state.setup.provider_for(&view.path) {
        Some(provider) => {
            // A result pane's title names the server already.
            let room = if state.focus == Focus::Results { room / 2 } else { room };
            let mut name = if provider.id.is_builtin() { String::new() } else { format!("{} ", provider.id) };
            let mut server = state.server_state(provider);
            let over = |name: &str, state: &str| rich::width(&line) + glyph::width(name) + glyph::width(state) > room;
            if over(&name, &server.text) {
                server.text.truncate(server.text.find(':').unwrap_or(server.text.len()));
            }
            if over(&name, &server.text) && !name.is_empty() {
                name = if state.focus == Focus::Results { String::new() } else { "server ".into() };
            }
            line.extend([span(name, Role::Dim), server]);
        }
        None => line.push(span("no server", Role::Dim)),
    }
    line
}

/// The keys that matter now, most useful first.
fn keys(state: &State) -> Line {
    use Action::*;
    if !state.pressed.is_empty() {
        return spelt(
            state.keymap.continuations(&state.pressed).map(|(keys, action)| (keys.to_string(), action.to_string())),
        );
    }
    let fixed = |keys: &[(&str, &str)]| spelt(keys.iter().map(|&(key, what)| (key.into(), what.into())));
    let keys: &[(Action, &str)] = match (&state.overlay, state.watching()) {
        (Some(Overlay::Picker(_)), _) => {
            return fixed(&[("enter", "open"), ("↑↓", "choose"), ("esc", "close"), ("C-c", "quit")]);
        }
        (Some(Overlay::Labels(_)), _) => return fixed(&[("letters", "jump to that name"), ("esc", "cancel")]),
        (Some(Overlay::Page(page)), _) => match page.kind {
            PageKind::Help => &[(Cancel, "close"), (Down, "scroll"), (Fold, "next page")],
            PageKind::AgentText => &[(Cancel, "close"), (Down, "scroll"), (Copy, "copy")],
            PageKind::Servers { .. } => &[
                (Cancel, "close"),
                (NextPane, "next"),
                (CheckServer, "check"),
                (RestartServer, "restart"),
                (Open, "bodies"),
                (Down, "scroll"),
            ],
        },
        (_, Some(replay)) => return replay.hints(state),
        _ if state.view().is_none() => &[(Files, "files"), (Quit, "quit")],
        _ if state.in_list() => &[
            (Open, "open"),
            (Cancel, "return"),
            (Search, "filter"),
            (HideTests, "tests"),
            (Export, "export"),
            (Zoom, "zoom"),
            (Fold, "fold"),
            (NextPane, "pane"),
            (Copy, "copy"),
            (AgentText, "as agent"),
        ],
        _ if state.focus == Focus::Results => &[
            (Cancel, "return"),
            (Down, "scroll"),
            (Zoom, "zoom"),
            (NextPane, "pane"),
            (AskAgain, "ask again"),
            (Servers, "servers"),
        ],
        _ => return source_keys(state),
    };
    hints(state, keys)
}

fn source_keys(state: &State) -> Line {
    use Action::*;
    let slot = state.slot();
    let waiting = slot.is_some_and(|slot| slot.is_waiting());
    let listed = slot.is_some_and(|slot| slot.list.counts.total > 1) && state.tab() != Some(Operation::GoToDefinition);
    let keys = [
        (state.replay.is_some(), Rejoin, "rejoin"),
        (waiting, Cancel, "cancel"),
        (waiting && slot.is_some_and(|slot| slot.has_list()), NextPane, "matches"),
        (listed, NextHit, "next hit"),
        (true, Open, "def"),
        (true, References, "refs"),
        (true, Labels, "aim"),
        (state.trail.back().is_some(), Back, "back"),
        (true, Hover, "hover"),
        (slot.is_some(), NextPane, "pane"),
        (true, Files, "files"),
        (true, AskAll, "all four"),
        (true, Outline, "outline"),
        (true, Search, "search"),
        (state.trail.back().is_some() || state.trail.forward().is_some(), Trail, "trail"),
        (true, Quit, "quit"),
    ];
    hints(state, &Vec::from_iter(keys.into_iter().filter(|key| key.0).map(|(_, action, what)| (action, what))))
}
