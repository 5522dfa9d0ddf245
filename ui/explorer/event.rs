//! What happens to the explorer, and what it asks to have done.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use crossterm::event::{KeyEvent, MouseEvent};
use ratatui::layout::Size;
use regex::Regex;
use symwalk::host::ProviderInfo;
use symwalk::seam::{Error, ProviderId, ServerEvent};
use symwalk::syntax::{Effort, Outline};
use symwalk::text::{ReadError, Text};
use symwalk::tool::{Call, Cursor, Place};
use symwalk::workspace::Changes;

use super::highlight::{Coloured, Task};
use super::model::{Found, Item, Origin, Setup, Target};
use super::replay::{ReplayEffect, ReplayEvent};
use super::theme::{Background, Role};

/// Names a piece of background work, so that a late result of an older one can be dropped.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Ticket(pub u64);

pub enum Event {
    Key(KeyEvent),
    Mouse(MouseEvent),
    Paste(String),
    Resize(Size),
    Background(Background),
    Loaded {
        path: Arc<Path>,
        text: Result<Arc<Text>, ReadError>,
    },
    Resolved(Target),
    Coloured(Coloured),
    Outlined {
        path: Arc<Path>,
        ticket: Ticket,
        outline: Option<Arc<Outline>>,
    },
    Answered {
        ticket: Ticket,
        origin: Origin,
        outcome: Result<Found, Error>,
    },
    /// The server has answered, and the name's other occurrences are being checked.
    Checking {
        ticket: Ticket,
        /// What is confirmed, if that has grown.
        found: Option<Found>,
        left: usize,
    },
    Items {
        ticket: Ticket,
        items: Vec<Item>,
        progress: Gathering,
    },
    Servers(Vec<ServerEvent>),
    Checked {
        id: ProviderId,
        report: String,
    },
    Changed(Changes),
    SetUp(Setup),
    /// The same config has new routes, or a server was restarted.
    Rerouted(Vec<ProviderInfo>),
    ExportExists {
        path: PathBuf,
        text: String,
    },
    Notice(Role, String),
    Woke,
    Replay(ReplayEvent),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Gathering {
    More,
    Done,
    /// It stopped at a limit.
    Cut(&'static str),
}

/// Who wanted an answer. Only a user's own questions are recorded.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Asker {
    User,
    Explorer,
}

pub enum Gather {
    Files,
    Symbols,
    Logs,
    Text(Regex),
}

pub enum Effect {
    /// Done before the next key is read, as is `Resolve`, so that keys typed ahead find the text there.
    Load(Arc<Path>),
    Resolve(Place),
    Colour(Vec<Task>),
    Outline {
        path: Arc<Path>,
        ticket: Ticket,
        text: Option<Arc<Text>>,
        effort: Effort,
    },
    Ask {
        ticket: Ticket,
        call: Call,
        asker: Asker,
    },
    Warm(Call),
    Gather {
        ticket: Ticket,
        what: Gather,
    },
    Cancel(Ticket),
    Check {
        id: ProviderId,
        place: Option<(PathBuf, Cursor)>,
    },
    Restart(ProviderId),
    Trust,
    ReloadConfig,
    Export {
        path: PathBuf,
        text: String,
        overwrite: bool,
    },
    WakeIn(Duration),
    Replay(ReplayEffect),
    Terminal(TerminalEffect),
}

pub enum TerminalEffect {
    Copy(String),
    Edit {
        path: Arc<Path>,
        cursor: Cursor,
    },
    Mouse(bool),
    Suspend,
    /// Quit, and play this log.
    Replay(PathBuf),
    Quit,
}
