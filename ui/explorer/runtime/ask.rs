//! One question, put to the file's provider and also answered by name.

use std::pin::pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use symwalk::host::Host;
use symwalk::log::Recorder;
use symwalk::os::memory;
use symwalk::seam::{Answer, Cancel, Error, Operation};
use symwalk::tool::Call;

use super::{Outbox, load};
use crate::explorer::event::{Event, Ticket};
use crate::explorer::model::{Found, Origin};
use crate::explorer::theme::Role;

/// A server that answers within this time needs no stand-in, and has the processor to itself.
const HEAD_START: Duration = Duration::from_millis(40);

pub struct Asking {
    pub host: Arc<Host>,
    pub outbox: Outbox,
    pub recorder: Option<Arc<Recorder>>,
    pub ticket: Ticket,
    pub call: Call,
    pub cancel: Cancel,
}

impl Asking {
    pub async fn run(self) {
        let by_server = !self.host.registry().route(&self.call.file_path).is_ok_and(|route| route.id.is_builtin());
        let mut routed = pin!(self.routed());
        match tokio::time::timeout(HEAD_START, &mut routed).await {
            Ok(wanted) if wanted && by_server => self.by_name().await,
            Ok(_) => {}
            Err(_) if by_server => _ = tokio::join!(routed, self.by_name()),
            Err(_) => _ = routed.await,
        }
    }

    /// Whether answers by name would add to this one.
    async fn routed(&self) -> bool {
        let began = Instant::now();
        let outcome = self.host.ask(&self.call, &self.cancel).await;
        let took = began.elapsed();
        let complete = outcome
            .as_ref()
            .is_ok_and(|answer| answer.provider.is_builtin() || self.call.operation == Operation::Hover);
        let recorded = self
            .recorder
            .clone()
            .filter(|_| self.cancel.reason().is_none())
            .map(|recorder| (recorder, outcome.clone()));
        self.deliver(Origin::Routed, outcome).await;
        if let Some((recorder, outcome)) = recorded {
            let (call, limits) = (self.call.clone(), self.host.limits());
            if let Ok(Err(error)) =
                tokio::task::spawn_blocking(move || recorder.record(&call, &outcome, limits, took)).await
            {
                self.outbox.send(Event::Notice(Role::Error, error.to_string()));
            }
        }
        !complete
    }

    async fn by_name(&self) {
        let outcome = self.call.run(self.host.by_name(), self.host.root(), self.host.limits(), &self.cancel).await;
        self.deliver(Origin::ByName, outcome).await;
    }

    async fn deliver(&self, origin: Origin, outcome: Result<Answer, Error>) {
        let (ticket, outbox, cancel) = (self.ticket, self.outbox.clone(), self.cancel.clone());
        let read = move || {
            let read = |path: &_| cancel.reason().is_none().then(|| load(path).ok()).flatten();
            let outcome = outcome.map(|answer| Found::new(answer, origin, read));
            outbox.send(Event::Answered { ticket, origin, outcome });
            if origin == Origin::ByName {
                memory::release_freed();
            }
        };
        tokio::task::spawn_blocking(read).await.ok();
    }
}
