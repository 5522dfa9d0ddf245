//! What one server has done.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use indexmap::IndexMap;

use symwalk::seam::{Direction, Discovery, Error, Request, ServerEvent, ServerEventKind, ServerInfo, ServerState};

const KEPT_OUTPUT_BYTES: usize = 8000;
const KEPT_QUERIES: usize = 30;
const KEPT_MESSAGES: usize = 40;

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
}

impl ServerLog {
    pub fn record(&mut self, event: ServerEvent) {
        let running = self.queries.front_mut().filter(|query| query.outcome.is_none());
        match event.kind {
            ServerEventKind::Found(found) => drop(self.found.insert_before(self.found.len(), event.project, found)),
            // The process of one project has made room for that of another.
            ServerEventKind::State(ServerState::Stopped) if self.found.len() > 1 => {
                drop(self.found.shift_remove(&event.project))
            }
            ServerEventKind::Spawned { command, pid } => self.process = Some((command, pid)),
            ServerEventKind::Initialised(info) => self.info = Some(info),
            ServerEventKind::State(state) => self.state = Some(state),
            ServerEventKind::Stderr(text) => append(&mut self.stderr, &text),
            ServerEventKind::Stray(text) => append(&mut self.stray, &text),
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
                self.queries.truncate(KEPT_QUERIES - 1);
                self.queries.push_front(Query {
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
