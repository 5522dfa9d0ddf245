//! What the processes of one server in one project have in common.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;

use super::pulse::Pulse;
use super::settings::Settings;
use crate::language::{Language, Roots, routing_extension};
use crate::project::Project;
use crate::seam::{CancelReason, Code, Error, Events, Extension, ProviderId, ServerEventKind, ServerState};

/// One configured server, in whatever project.
pub struct Entry {
    pub id: ProviderId,
    pub languages: BTreeMap<Extension, Arc<str>>,
    pub settings: Settings,
    pub events: Events,
}

pub struct Context {
    pub id: ProviderId,
    pub settings: Settings,
    pub project: Project,
    /// The canonical workspace root. It bounds what may be asked, and is the process's working folder.
    pub workspace: Arc<Path>,
    /// The root that the server is told of.
    pub root: Arc<Path>,
    /// The languages of the table that the server takes.
    pub families: Vec<&'static Language>,
    /// When each header last changed, by file name. It outlives a process, as the index that a C server stores does.
    pub changed_headers: Mutex<HashMap<OsString, Instant>>,
    pub pulse: Pulse,
    languages: BTreeMap<Extension, Arc<str>>,
    events: Events,
    state: Mutex<ServerState>,
}

impl Context {
    pub fn new(entry: &Entry, project: Project) -> Self {
        let taken = entry.languages.keys().filter_map(Language::with).map(|(language, _)| (language.name, language));
        Self {
            id: entry.id.clone(),
            settings: entry.settings.clone(),
            workspace: project.workspace.as_path().into(),
            root: project.root.as_path().into(),
            project,
            families: BTreeMap::from_iter(taken).into_values().collect(),
            changed_headers: Mutex::default(),
            pulse: Pulse::default(),
            languages: entry.languages.clone(),
            events: entry.events.clone(),
            state: Mutex::new(ServerState::Stopped),
        }
    }

    /// The language id of a file that this server takes.
    pub fn language(&self, file: &Path) -> Option<&str> {
        self.languages.get(&routing_extension(file)?).map(|language| &**language)
    }

    pub fn takes(&self, roots: Roots) -> bool {
        self.families.iter().any(|family| family.projects.roots == roots)
    }

    pub fn is_header(&self, file: &Path) -> bool {
        self.families.iter().any(|family| family.is_header(file))
    }

    /// Whether the server may read the file, judged by its name alone.
    pub fn is_source_or_header(&self, file: &Path) -> bool {
        Extension::of(file).is_some_and(|extension| self.languages.contains_key(&extension)) || self.is_header(file)
    }

    pub fn publish(&self, kind: impl FnOnce() -> ServerEventKind) {
        self.events.publish(&self.id, &self.workspace, &self.root, kind);
    }

    pub fn state(&self) -> ServerState {
        self.state.lock().clone()
    }

    pub fn set_state(&self, state: ServerState) {
        let mut current = self.state.lock();
        if *current != state {
            *current = state.clone();
            self.publish(|| ServerEventKind::State(state));
        }
    }

    /// A deadline that passes while the server loads is "not ready", which no caller can take for an empty answer.
    pub fn interrupted(&self, reason: CancelReason) -> Error {
        match (reason, self.state()) {
            (CancelReason::TimedOut(limit), state @ (ServerState::Starting | ServerState::Loading(_))) => {
                let what = format!("is not ready after {} ms ({state}); ask again", limit.as_millis());
                Error::of_server(Code::NotReady, &self.id, what)
            }
            _ => reason.into(),
        }
    }

    pub fn disposed(&self) -> Error {
        Error::of_server(Code::Disposed, &self.id, "was stopped before it answered")
    }
}
