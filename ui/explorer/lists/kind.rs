//! What a kind of list must say of itself, and what it is given.

use std::path::Path;
use std::sync::Arc;

use symwalk::navigate::Listing;
use symwalk::seam::Operation;
use symwalk::tool::{Call, Limits};
use tokio::sync::watch;

use crate::explorer::keymap::Action;
use crate::explorer::panes::Update;
use crate::explorer::place::Target;
use crate::explorer::work::{Job, Jobs};

pub struct Kind {
    pub title: &'static str,
    /// For a narrow tab.
    pub brief: &'static str,
    /// Completes "No … NAME".
    pub lacking: &'static str,
    /// What asks it.
    pub action: Action,
    /// The default keys and the help of an [`Action::List`].
    pub keys: Option<(&'static [&'static str], &'static str)>,
    /// The tool's operation, if it is one of the four. Those always have a tab, and other kinds once they are asked.
    pub operation: Option<Operation>,
    pub leads: Leads,
    /// Starts the job that answers it.
    pub ask: fn(Question, &Jobs) -> Job<Update>,
}

/// Where asking takes the reader.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Leads {
    ToItsPane,
    /// To its pane only if there are several.
    ToItsOnlyHit,
    /// First to this prompt for another symbol, and then to its pane.
    FromAnOrigin(&'static str),
    /// The source keeps the focus.
    Nowhere,
}

impl PartialEq for Kind {
    fn eq(&self, other: &Self) -> bool {
        self.action == other.action
    }
}

pub struct Question {
    pub place: Target,
    /// The other symbol of [`Leads::FromAnOrigin`].
    pub origin: Option<Target>,
    /// The places of a subject that is a text and no symbol.
    pub listing: Option<Arc<Listing>>,
    pub root: Arc<Path>,
    /// The explorer asks on its own account, so the question is not recorded.
    pub is_aside: bool,
    /// Whether the file is routed to a server, as far as is known.
    pub has_server: bool,
    pub limits: Limits,
    pub declared: watch::Receiver<Declared>,
}

/// Where the symbol is declared, as far as its definition has been answered.
#[derive(Clone, Default)]
pub struct Declared {
    pub places: Arc<[Target]>,
    pub is_final: bool,
}

impl Question {
    pub fn call(&self, operation: Operation) -> Call {
        self.place.call(operation, &self.root)
    }
}
