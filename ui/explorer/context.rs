//! What every screen and pane is given.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use symwalk::host::ProviderInfo;
use symwalk::seam::Extension;
use symwalk::text::visible;
use symwalk::tool::Cursor;
use symwalk::workspace::shorten_home;
use tokio::time::Instant;

use super::keymap::{Action, Keymap};
use super::paint::{Line, Role, Span, span};
use super::place::Target;
use super::store::{Colours, Files, Outlines, Servers};
use super::work::{Jobs, Setup};

/// What only the loop can do, as it has the terminal.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Request {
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

pub struct Context {
    pub keymap: Keymap,
    pub jobs: Jobs,
    pub files: Files,
    pub outlines: Outlines,
    pub colours: Colours,
    pub servers: Servers,
    /// When the event being handled arrived.
    pub now: Instant,
    /// The action before the one being handled.
    pub last_action: Option<Action>,
    notice: Option<Span>,
    requests: Vec<Request>,
    wake_at: Option<Instant>,
}

impl Context {
    pub fn new(jobs: Jobs, keymap: Keymap, setup: Setup) -> Self {
        let (files, outlines, last_action, notice, requests, wake_at) = Default::default();
        let (colours, servers, now) = (Colours::new(&jobs), Servers::new(setup), Instant::now());
        Self { keymap, jobs, files, outlines, colours, servers, now, last_action, notice, requests, wake_at }
    }

    pub fn root(&self) -> &Path {
        self.jobs.world().root()
    }

    /// Relative to the root when inside it.
    pub fn short_path(&self, path: &Path) -> String {
        path.strip_prefix(self.root()).map_or_else(|_| shorten_home(path), |inside| inside.display().to_string())
    }

    pub fn short_place(&self, target: &Target) -> String {
        format!("{}:{}", self.short_path(&target.path), Cursor::from(target.at))
    }

    /// Who takes a file. For a script, that is known once it has been read.
    pub fn provider_for(&self, file: &Path) -> Option<&ProviderInfo> {
        let extension = Extension::of(file).or_else(|| self.files.get(file)?.extension().cloned())?;
        self.servers.provider_for(&extension)
    }

    /// Keys and what they do, for those actions that have a key.
    pub fn hints(&self, keys: &[(Action, &str)]) -> Line {
        let bound = keys.iter().filter(|(action, _)| self.keymap.keys(*action).next().is_some());
        spelt(bound.map(|&(action, what)| (self.keymap.hint(action), what)))
    }

    /// Shows a message in the footer until the next key.
    pub fn notify(&mut self, role: Role, text: impl Into<String>) {
        self.notice = Some(span(text.into().replace('\n', " "), role));
    }

    pub fn notice(&self) -> Option<&Span> {
        self.notice.as_ref()
    }

    pub fn clear_notice(&mut self) {
        self.notice = None;
    }

    pub fn request(&mut self, request: Request) {
        self.requests.push(request);
    }

    pub fn take_requests(&mut self) -> Vec<Request> {
        std::mem::take(&mut self.requests)
    }

    pub fn copy(&mut self, text: &str, what: &str) {
        self.request(Request::Copy(visible(text).into()));
        self.notify(Role::Good, format!("Copied {what}."));
    }

    /// Has the screen settled again by then. It must be asked for anew each time.
    pub fn wake_by(&mut self, at: Instant) {
        self.wake_at = Some(self.wake_at.map_or(at, |planned| planned.min(at)));
    }

    pub fn take_wake(&mut self) -> Option<Instant> {
        self.wake_at.take()
    }
}

/// Keys, each with what it does.
pub fn spelt(keys: impl IntoIterator<Item = (impl Into<String>, impl std::fmt::Display)>) -> Line {
    keys.into_iter().flat_map(|(key, what)| [span(key, Role::Key), span(format!(" {what}  "), Role::Dim)]).collect()
}
