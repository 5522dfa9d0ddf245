//! What is known of the providers: how they are set up, and what each server has done.

use std::collections::{HashMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use indexmap::IndexMap;
use symwalk::host::ProviderInfo;
use symwalk::seam::{
    Direction, Discovery, Error, Extension, ProviderId, Request, ServerEvent, ServerEventKind, ServerInfo, ServerState,
};
use symwalk::tool::Limits;

const KEPT_OUTPUT_BYTES: usize = 8000;
const KEPT_QUERIES: usize = 30;
const KEPT_MESSAGES: usize = 40;

/// The host as it stood after its last load.
#[derive(Default)]
pub struct Setup {
    pub providers: Vec<ProviderInfo>,
    pub limits: Limits,
    pub trust_question: Option<String>,
    /// Whether the question is about a config of the workspace.
    pub has_own_config: bool,
    pub config_files: Vec<PathBuf>,
    pub warnings: Vec<String>,
    /// Why the last edit of the config was not taken: in a line, and in full.
    pub error: Option<(String, String)>,
}

impl Setup {
    pub fn provider_for(&self, file: &Path) -> Option<&ProviderInfo> {
        let extension = Extension::of(file)?;
        self.providers.iter().find(|provider| provider.extensions.contains(&extension))
    }
}

pub struct Message {
    pub after: Duration,
    pub direction: Direction,
    pub summary: String,
    pub bytes: usize,
    pub body: String,
}

pub struct Query {
    pub request: Request,
    pub messages: VecDeque<Message>,
    /// Messages dropped from the middle.
    pub dropped: usize,
    pub outcome: Option<(Duration, Option<Error>)>,
    began: Instant,
}

#[derive(Default)]
pub struct ServerLog {
    /// `None` until it is started.
    pub state: Option<ServerState>,
    pub process: Option<(PathBuf, u32)>,
    pub info: Option<ServerInfo>,
    /// What was found for each of its processes, by project, the latest last.
    pub found: IndexMap<Arc<Path>, Vec<Discovery>>,
    pub stderr: String,
    pub stray: String,
    /// Newest first.
    pub queries: VecDeque<Query>,
    pub check: Option<String>,
    pub warmed: bool,
}

#[derive(Default)]
pub struct Servers(HashMap<ProviderId, ServerLog>);

impl Servers {
    pub fn get(&self, id: &ProviderId) -> Option<&ServerLog> {
        self.0.get(id)
    }

    pub fn state(&self, id: &ProviderId) -> Option<&ServerState> {
        self.get(id)?.state.as_ref()
    }

    pub fn log(&mut self, id: &ProviderId) -> &mut ServerLog {
        self.0.entry(id.clone()).or_default()
    }

    pub fn cool(&mut self) {
        self.0.values_mut().for_each(|log| log.warmed = false);
    }

    pub fn record(&mut self, event: ServerEvent) {
        let log = self.log(&event.provider);
        let running = log.queries.front_mut().filter(|query| query.outcome.is_none());
        match event.kind {
            ServerEventKind::Found(found) => drop(log.found.insert_before(log.found.len(), event.project, found)),
            // The process of one project has made room for that of another.
            ServerEventKind::State(ServerState::Stopped) if log.found.len() > 1 => {
                drop(log.found.shift_remove(&event.project))
            }
            ServerEventKind::Spawned { command, pid } => log.process = Some((command, pid)),
            ServerEventKind::Initialised(info) => log.info = Some(info),
            ServerEventKind::State(state) => log.state = Some(state),
            ServerEventKind::Stderr(text) => append(&mut log.stderr, &text),
            ServerEventKind::Stray(text) => append(&mut log.stray, &text),
            ServerEventKind::Wire { direction, summary, bytes, body } => {
                let Some(query) = running else { return };
                if query.messages.len() == KEPT_MESSAGES {
                    query.messages.remove(KEPT_MESSAGES / 2);
                    query.dropped += 1;
                }
                let after = event.at.saturating_duration_since(query.began);
                query.messages.push_back(Message { after, direction, summary, bytes, body });
            }
            ServerEventKind::QueryBegan(request) => {
                log.queries.truncate(KEPT_QUERIES - 1);
                log.queries.push_front(Query {
                    request,
                    messages: VecDeque::new(),
                    dropped: 0,
                    outcome: None,
                    began: event.at,
                });
            }
            ServerEventKind::QueryEnded { elapsed, error } => {
                running.into_iter().for_each(|query| query.outcome = Some((elapsed, error.clone())));
            }
        }
    }
}

fn append(tail: &mut String, text: &str) {
    tail.push_str(text);
    tail.drain(..tail.ceil_char_boundary(tail.len().saturating_sub(KEPT_OUTPUT_BYTES)));
}
