//! `update(state, event)` changes the state and returns effects. It does no I/O.

mod disk;
mod keys;
mod lists;
mod message;
mod mouse;
mod pages;
mod pick;
mod prompt;
mod query;
mod server_page;
mod settle;
mod source;
mod travel;

pub use keys::vertical;
pub use message::summary;
pub use pick::{depth, symbol_above};

use super::event::{Effect, Event};
use super::highlight::Coloured;
use super::model::{Overlay, Slot, State};

/// False for the frequent events that cannot change the screen.
pub fn may_show(state: &State, event: &Event) -> bool {
    match (event, state.shown_view()) {
        _ if state.watching().is_some() => true,
        (Event::Coloured(Coloured::Lines { first, lines, .. }), Some(view)) => {
            let shown = view.lines(state.source_rows());
            *first < shown.end && shown.start < first + lines.len() as u32
        }
        (Event::Woke, _) => state.slot().is_some_and(Slot::is_waiting),
        _ => true,
    }
}

pub fn update(state: &mut State, event: Event) -> Vec<Effect> {
    match event {
        Event::Key(key) => state.press(key),
        Event::Mouse(mouse) => state.point(mouse),
        Event::Paste(text) => state.paste(&text),
        Event::Resize(size) => state.size = size,
        Event::Background(background) => state.background = Some(background),
        Event::Loaded { path, text } => state.loaded(path, text),
        Event::Resolved(target) => state.go(target, None, None),
        Event::Coloured(coloured) => state.coloured(coloured),
        Event::Outlined { path, ticket, outline } => state.outlines.receive(&path, ticket, outline),
        Event::Answered { ticket, origin, outcome } => state.answered(ticket, origin, outcome),
        Event::Checking { ticket, found, left } => state.checking(ticket, found, left),
        Event::Items { ticket, items, progress } => state.gathered(ticket, items, progress),
        Event::Servers(events) => state.servers_spoke(events),
        Event::Checked { id, report } => state.servers.log(&id).check = Some(report),
        Event::Changed(changes) => state.changed(&changes),
        Event::SetUp(setup) => state.set_up(setup),
        Event::Rerouted(providers) => state.rerouted(providers),
        Event::ExportExists { path, text } => state.overlay = Some(Overlay::Overwrite { path, text }),
        Event::Notice(role, text) => state.notify(role, text),
        Event::Woke => state.wake_at = state.wake_at.filter(|at| *at > state.now),
        Event::Replay(event) => state.replay_event(event),
    }
    state.settle();
    std::mem::take(&mut state.effects)
}
