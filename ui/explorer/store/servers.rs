//! What is known of the providers: how they are set up, what each has done, and whether trust is being asked for.

use std::collections::{HashMap, HashSet};

use symwalk::host::{Asking, Mode, ProviderInfo};
use symwalk::seam::{Extension, ProviderId, ServerEvent, ServerState};
use symwalk::tool::Call;

use super::server_log::ServerLog;
use crate::explorer::paint::{Role, Span, span};
use crate::explorer::work::{Jobs, Setup};

/// When an open trust question is put on screen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AskingTrust {
    /// For a workspace's own config, or a file that a server would take.
    WhenNeeded,
    Now,
    Later,
}

pub struct Servers {
    setup: Setup,
    logs: HashMap<ProviderId, ServerLog>,
    warmed: HashSet<ProviderId>,
    asking_trust: AskingTrust,
    shows_trust_question: bool,
}

impl Servers {
    pub fn new(setup: Setup) -> Self {
        let (logs, warmed) = Default::default();
        Self { setup, logs, warmed, asking_trust: AskingTrust::WhenNeeded, shows_trust_question: false }
    }

    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    pub fn set_up(&mut self, setup: Setup) {
        self.setup = setup;
        self.warmed.clear();
    }

    pub fn provider_for(&self, extension: &Extension) -> Option<&ProviderInfo> {
        self.setup.providers.iter().find(|provider| provider.extensions.contains(extension))
    }

    pub fn log(&self, id: &ProviderId) -> Option<&ServerLog> {
        self.logs.get(id)
    }

    pub fn state(&self, id: &ProviderId) -> Option<&ServerState> {
        self.log(id)?.state.as_ref()
    }

    pub fn record(&mut self, event: ServerEvent) {
        self.logs.entry(event.provider.clone()).or_default().record(event);
    }

    /// A provider's state in a word or a few. `with_progress` adds what a loading one is doing.
    pub fn describe(&self, provider: &ProviderInfo, with_progress: bool) -> Span {
        match self.state(&provider.id) {
            _ if provider.id.is_builtin() => span("by name", Role::Warning),
            None | Some(ServerState::Stopped) if self.setup.trust_question.is_some() => {
                span("not trusted", Role::Warning)
            }
            None => span("not started", Role::Dim),
            Some(ServerState::Loading(_)) if !with_progress => span("loading", Role::Warning),
            Some(state @ ServerState::Ready) => span(state.to_string(), Role::Good),
            Some(state @ ServerState::Failed(_)) => span(state.to_string(), Role::Error),
            Some(state @ (ServerState::Starting | ServerState::Loading(_))) => span(state.to_string(), Role::Warning),
            Some(state @ ServerState::Stopped) => span(state.to_string(), Role::Dim),
        }
    }

    /// Starts a server with an ordinary query, once, so that it has loaded by the time it is needed.
    pub fn warm(&mut self, id: &ProviderId, call: Call, jobs: &Jobs) {
        if self.setup.trust_question.is_none() && !id.is_builtin() && self.warmed.insert(id.clone()) {
            jobs.spawn::<(), _>(async move |work| drop(work.world.ask(&call, Asking::aside(Mode::Raw)).await));
        }
    }

    pub fn ask_trust(&mut self, when: AskingTrust) {
        self.asking_trust = when;
    }

    /// The trust question, while it is on screen.
    pub fn trust_question(&self) -> Option<&str> {
        self.setup.trust_question.as_deref().filter(|_| self.shows_trust_question)
    }

    /// Decides whether the trust question is on screen.
    pub fn settle_trust(&mut self, reads_a_servers_file: bool, may_interrupt: bool) {
        let is_due = match self.asking_trust {
            AskingTrust::WhenNeeded => self.setup.has_own_config || reads_a_servers_file,
            AskingTrust::Now => true,
            AskingTrust::Later => false,
        };
        self.shows_trust_question = is_due && may_interrupt;
    }
}
