//! What is known of one process. The reader keeps it, in wire order.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use indexmap::IndexMap;

use super::protocol::Abilities;
use super::remarks::Remarks;
use crate::seam::{Error, Progress, ServerState};

/// A server that opens more than this many progress tokens loses its oldest.
const MAX_TOKENS: usize = 256;

#[derive(Debug, Default)]
pub struct Status {
    /// Set once it has initialised.
    pub abilities: Option<Arc<Abilities>>,
    /// The CPU time that it had used by then.
    pub startup_cpu: Duration,
    /// Set once it can answer no more.
    pub ended: Option<Error>,
    /// Set when we end it on purpose.
    pub retired: bool,
    /// Its processes are gone.
    pub swept: bool,
    /// A query is waiting for it to load, though it may not say that it is loading.
    pub awaited: bool,
    /// Counts its messages.
    pub heard: u64,
    pub work: Work,
    pub diagnostics: Diagnostics,
    pub remarks: Remarks,
}

impl Status {
    pub fn state(&self) -> ServerState {
        match &self.ended {
            _ if self.retired => ServerState::Stopped,
            Some(error) => ServerState::Failed(error.clone()),
            None if self.abilities.is_none() => ServerState::Starting,
            None if self.awaited || self.work.is_busy() => ServerState::Loading(self.work.progress()),
            None => ServerState::Ready,
        }
    }
}

/// The work that a server has announced.
#[derive(Debug, Default)]
pub struct Work {
    /// A token counts from its creation, and has no progress until it begins.
    tokens: IndexMap<String, Option<Progress>>,
    /// Its last word on whether it is at rest. Where there is one, it overrules the tokens.
    quiescent: Option<bool>,
    /// Counts the times that it became busy.
    pub begun: u64,
    /// Counts every announcement.
    pub announcements: u64,
}

/// How far announced work may be doubted when the server sits idle.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Claim {
    /// Tokens were created and never begun.
    Created,
    Begun,
    /// It reports a percentage, or says outright that it is not at rest.
    Firm,
}

impl Work {
    pub fn is_busy(&self) -> bool {
        self.quiescent.map_or(!self.tokens.is_empty(), |quiescent| !quiescent)
    }

    pub fn claim(&self) -> Claim {
        let mut begun = self.tokens.values().flatten().peekable();
        if self.quiescent.is_none() && begun.peek().is_none() {
            Claim::Created
        } else if self.quiescent.is_some() || begun.any(|progress| progress.percent.is_some()) {
            Claim::Firm
        } else {
            Claim::Begun
        }
    }

    pub fn progress(&self) -> Progress {
        self.tokens.values().flatten().next_back().cloned().unwrap_or_default()
    }

    pub fn create(&mut self, token: String) {
        self.announce(|work| work.tokens.entry(token).or_default().is_some());
    }

    pub fn begin(&mut self, token: String, progress: Progress) {
        self.announce(|work| work.tokens.insert(token, Some(progress)));
    }

    pub fn report(&mut self, token: &str, update: Progress) {
        self.announcements += 1;
        if let Some(Some(progress)) = self.tokens.get_mut(token) {
            progress.message = update.message.or(progress.message.take());
            progress.percent = update.percent.or(progress.percent);
        }
    }

    pub fn end(&mut self, token: &str) {
        self.announce(|work| work.tokens.shift_remove(token));
    }

    pub fn set_quiescent(&mut self, quiescent: bool) {
        self.announce(|work| work.quiescent = Some(quiescent));
    }

    pub fn abandon(&mut self) {
        self.tokens.clear();
    }

    fn announce<T>(&mut self, change: impl FnOnce(&mut Self) -> T) {
        let was_busy = self.is_busy();
        change(self);
        if self.tokens.len() > MAX_TOKENS {
            self.tokens.shift_remove_index(0);
        }
        self.begun += u64::from(!was_busy && self.is_busy());
        self.announcements += 1;
    }
}

/// Whether diagnostics have come for the open file. For many servers that is the only sign of having loaded.
#[derive(Debug, Default)]
pub struct Diagnostics {
    open: Option<PathBuf>,
    pub published: bool,
    /// Many servers clear a file's diagnostics when it is closed. That may arrive after the next open, and proves nothing.
    clearings_due: HashMap<PathBuf, u32>,
}

impl Diagnostics {
    pub fn opened(&mut self, file: &Path) {
        (self.open, self.published) = (Some(file.to_owned()), false);
    }

    pub fn closed(&mut self) {
        if let Some(file) = self.open.take() {
            *self.clearings_due.entry(file).or_default() += 1;
        }
    }

    /// The server has dealt with every earlier close.
    pub fn answered(&mut self) {
        self.clearings_due.clear();
    }

    pub fn received(&mut self, file: &Path, may_be_clearing: bool) {
        match self.clearings_due.get_mut(file) {
            Some(due @ 1..) if may_be_clearing => *due -= 1,
            _ => self.published |= self.open.as_deref() == Some(file),
        }
    }
}
