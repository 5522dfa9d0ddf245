//! What one server shows of itself while it is asked.

use std::collections::BTreeSet;

use std::time::{Duration, Instant};

use indexmap::IndexSet;
use tokio::sync::broadcast::{Receiver, error::TryRecvError};

use crate::host::{Asking, Host, Mode};
use crate::seam::{
    Answer, Cancel, Code, Direction, Discovery, Error, ProviderId, ServerEvent, ServerEventKind, ServerInfo,
    ServerState,
};
use crate::tool::Call;

const KEPT_BYTES: usize = 1_500;

#[derive(Debug, Default)]
pub(super) struct Seen {
    pub info: Option<ServerInfo>,
    spawned: Option<Instant>,
    initialised: Option<Instant>,
    /// When it last stopped loading, before its first answer.
    ready: Option<Instant>,
    loading: bool,
    answered: bool,
    /// The start of it. A failure's own message has the end.
    pub stderr: String,
    /// The start of what was no protocol message.
    pub stray: String,
    /// The sections of `configuration` that it asked for.
    pub sections: BTreeSet<String>,
    /// It was given up on before it answered `initialize`.
    pub hung: bool,
    /// It speaks the protocol, even if only to refuse.
    pub spoke: bool,
    /// What symwalk found or chose for it.
    pub found: IndexSet<Discovery>,
}

impl Seen {
    /// None if it was running already.
    pub fn time_to_ready(&self) -> Option<Duration> {
        Some(self.ready?.saturating_duration_since(self.spawned?))
    }

    /// How long it would have taken questions without being ready for them.
    pub fn time_loading(&self) -> Option<Duration> {
        Some(self.ready?.saturating_duration_since(self.initialised?)).filter(|_| self.loading)
    }

    fn add(&mut self, event: ServerEvent) {
        match event.kind {
            ServerEventKind::Found(found) => self.found.extend(found),
            ServerEventKind::Spawned { .. } => (self.spawned, self.initialised) = (Some(event.at), None),
            ServerEventKind::Initialised(info) => (self.info, self.initialised) = (Some(info), Some(event.at)),
            ServerEventKind::State(ServerState::Loading(_)) if !self.answered => self.loading = true,
            ServerEventKind::State(ServerState::Ready) if !self.answered => self.ready = Some(event.at),
            ServerEventKind::QueryEnded { error: None, .. } => {
                self.answered = true;
                self.ready.get_or_insert(event.at);
            }
            ServerEventKind::Stderr(text) => keep(&mut self.stderr, &text),
            ServerEventKind::Stray(text) => keep(&mut self.stray, &text),
            ServerEventKind::Wire { direction: Direction::Received, summary, body, .. }
                if summary == "workspace/configuration" =>
            {
                // The body may be cut short, so it is not parsed.
                let sections = body.split("\"section\"").skip(1).filter_map(|rest| rest.split('"').nth(1));
                self.sections.extend(sections.map(str::to_owned));
            }
            ServerEventKind::Wire { direction: Direction::Received, .. } => self.spoke = true,
            _ => {}
        }
    }
}

fn keep(kept: &mut String, more: &str) {
    *kept += &more[..more.floor_char_boundary(KEPT_BYTES.saturating_sub(kept.len()))];
}

/// Asks one server in one root, and listens to it meanwhile.
pub(super) struct Observer<'a> {
    host: &'a Host,
    start_limit: Duration,
    id: &'a ProviderId,
    events: Receiver<ServerEvent>,
    pub seen: Seen,
}

impl<'a> Observer<'a> {
    pub fn new(host: &'a Host, id: &'a ProviderId, start_limit: Duration) -> Self {
        Self { host, start_limit, id, events: host.events().subscribe(), seen: Seen::default() }
    }

    pub async fn ask(&mut self, call: &Call) -> Result<Answer, Error> {
        let cancel = Cancel::default();
        let asking = Asking { cancel: cancel.clone(), ..Asking::aside(Mode::Of(self.id.clone())) };
        let mut query = std::pin::pin!(self.host.ask(call, asking));
        let mut patience = std::pin::pin!(tokio::time::sleep(self.start_limit));
        let outcome = loop {
            let starting = self.seen.spawned.is_some() && self.seen.initialised.is_none();
            tokio::select! {
                outcome = &mut query => break outcome,
                event = self.events.recv() => event.into_iter().for_each(|event| self.add(event)),
                () = &mut patience, if starting && cancel.reason().is_none() => cancel.give_up(),
            }
        };
        loop {
            match self.events.try_recv() {
                Ok(event) => self.add(event),
                Err(TryRecvError::Lagged(_)) => {}
                Err(TryRecvError::Empty | TryRecvError::Closed) => break,
            }
        }
        match outcome {
            Err(Error { code: Code::Cancelled | Code::Timeout | Code::NotReady, .. })
                if self.seen.spawned.is_some() && self.seen.initialised.is_none() =>
            {
                self.seen.hung = true;
                let waited = self.start_limit.min(self.host.limits().timeout).as_secs_f32();
                Err(Error::new(Code::Timeout, format!("it started, but did not answer `initialize` within {waited} s")))
            }
            outcome => outcome,
        }
    }

    fn add(&mut self, event: ServerEvent) {
        if event.provider == *self.id {
            self.seen.add(event);
        }
    }
}
