//! One question. Matches by name stand in until the server answers, and its answer is shown while it is checked.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use symwalk::host::{Asking, Host, Interim, Mode};
use symwalk::os::memory;
use symwalk::seam::{Answer, Cancel, Error};
use symwalk::tool::Call;
use tokio::sync::Notify;

use super::{Outbox, load, setup_of};
use crate::explorer::event::{Asker, Event, Ticket};
use crate::explorer::model::{Found, Origin};
use crate::explorer::theme::Role;

/// A server that answers within this time needs no stand-in, and has the processor to itself.
const HEAD_START: Duration = Duration::from_millis(40);
/// An answer that is complete this soon after the server's own is shown only once.
const ONE_FRAME: Duration = Duration::from_millis(8);
/// The pause between two updates of an answer that is being checked.
const BEAT: Duration = Duration::from_millis(100);

pub struct Question {
    pub host: Arc<Host>,
    pub outbox: Outbox,
    pub asker: Asker,
    pub ticket: Ticket,
    pub call: Call,
    pub cancel: Cancel,
}

/// The latest of an answer that is being checked.
#[derive(Default)]
struct Checking {
    grown: Option<Answer>,
    left: usize,
    has_begun: bool,
}

impl Question {
    pub async fn run(self) {
        let providers = self.host.providers();
        let by_server = !self.host.provider_of(&self.call.file_path).is_ok_and(|id| id.is_builtin());
        if self.host.providers() != providers {
            self.outbox.send(Event::SetUp(setup_of(&self.host, None)));
        }
        let checking = Mutex::new(Checking::default());
        let mut routed = pin!(self.routed(&checking));
        match tokio::time::timeout(HEAD_START, &mut routed).await {
            Ok(answered) if !answered && by_server => self.by_name().await,
            Ok(_) => {}
            Err(_) if by_server && !checking.lock().has_begun => _ = tokio::join!(routed, self.by_name()),
            Err(_) => _ = routed.await,
        }
    }

    /// Whether there was an answer.
    async fn routed(&self, checking: &Mutex<Checking>) -> bool {
        let news = Notify::new();
        let listener = |interim| {
            let mut checking = checking.lock();
            match interim {
                Interim::Answer(answer) => (checking.grown, checking.has_begun) = (Some(answer), true),
                Interim::Checked { done, total } => checking.left = total - done,
            }
            news.notify_one();
        };
        let (cancel, is_aside) = (self.cancel.clone(), self.asker == Asker::Explorer);
        let asking = Asking { mode: Mode::Complete, is_aside, listener: Some(&listener), cancel };
        let show_news = async {
            news.notified().await;
            tokio::time::sleep(ONE_FRAME).await;
            loop {
                let (grown, left) = {
                    let mut checking = checking.lock();
                    (checking.grown.take(), checking.left)
                };
                let found = self.with_sources(grown.map(Ok), Origin::Routed).await.and_then(Result::ok);
                self.outbox.send(Event::Checking { ticket: self.ticket, found, left });
                tokio::time::sleep(BEAT).await;
                news.notified().await;
            }
        };
        let outcome = tokio::select! {
            biased;
            outcome = self.host.ask(&self.call, asking) => outcome,
            never = show_news => never,
        };
        let answered = outcome.is_ok();
        self.deliver(outcome, Origin::Routed).await;
        if let Some(error) = self.host.take_recording_failure() {
            self.outbox.send(Event::Notice(Role::Error, error.to_string()));
        }
        answered
    }

    async fn by_name(&self) {
        let asking = Asking { cancel: self.cancel.clone(), ..Asking::aside(Mode::ByName) };
        self.deliver(self.host.ask(&self.call, asking).await, Origin::ByName).await;
        tokio::task::spawn_blocking(memory::release_freed);
    }

    async fn deliver(&self, outcome: Result<Answer, Error>, origin: Origin) {
        if let Some(outcome) = self.with_sources(Some(outcome), origin).await {
            self.outbox.send(Event::Answered { ticket: self.ticket, origin, outcome });
        }
    }

    async fn with_sources(
        &self,
        outcome: Option<Result<Answer, Error>>,
        origin: Origin,
    ) -> Option<Result<Found, Error>> {
        let (outcome, cancel) = (outcome?, self.cancel.clone());
        let read = move |path: &_| cancel.reason().is_none().then(|| load(path).ok()).flatten();
        tokio::task::spawn_blocking(move || outcome.map(|answer| Found::new(answer, origin, read))).await.ok()
    }
}
