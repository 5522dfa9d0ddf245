//! What one server shows of itself while it is asked.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::broadcast::{Receiver, error::TryRecvError};

use crate::seam::{
    Answer, Cancel, Code, Direction, Error, Events, Mapping, Provider, ProviderId, Registration, Registry, ServerEvent,
    ServerEventKind, ServerInfo, ServerState,
};
use crate::tool::{Call, Limits};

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
    /// One of its own, so that a server can be asked even where others take all its extensions.
    registry: Registry,
    _registration: Registration,
    root: &'a Path,
    limits: Limits,
    start_limit: Duration,
    id: &'a ProviderId,
    events: Receiver<ServerEvent>,
    pub seen: Seen,
}

impl<'a> Observer<'a> {
    pub fn new(
        mapping: &'a Mapping,
        provider: Arc<dyn Provider>,
        events: &Events,
        root: &'a Path,
        (limits, start_limit): (Limits, Duration),
    ) -> Result<Self, Error> {
        let (registry, events, seen) = (Registry::default(), events.subscribe(), Seen::default());
        let _registration = registry.register(mapping.clone(), provider)?;
        Ok(Self { registry, _registration, root, limits, start_limit, id: mapping.id(), events, seen })
    }

    pub async fn ask(&mut self, call: &Call) -> Result<Answer, Error> {
        let (cancel, registry) = (Cancel::default(), self.registry.clone());
        let mut query = std::pin::pin!(call.run(&registry, self.root, self.limits, &cancel));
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
                let waited = self.start_limit.min(self.limits.timeout).as_secs_f32();
                Err(Error::new(Code::Timeout, format!("it started, but did not answer `initialize` within {waited} s")))
            }
            outcome => outcome,
        }
    }

    fn add(&mut self, event: ServerEvent) {
        if event.provider == *self.id && *event.root == *self.root {
            self.seen.add(event);
        }
    }
}
