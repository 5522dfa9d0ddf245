//! A caller's way to stop waiting.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::{Code, Error};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CancelReason {
    GivenUp,
    /// The limit that ran out.
    TimedOut(Duration),
}

impl From<CancelReason> for Error {
    fn from(reason: CancelReason) -> Self {
        match reason {
            CancelReason::GivenUp => Self::new(Code::Cancelled, "the query was cancelled"),
            CancelReason::TimedOut(limit) => {
                Self::new(Code::Timeout, format!("no answer within {} ms; ask again", limit.as_millis()))
            }
        }
    }
}

/// Clones share their state. The default never fires by itself.
#[derive(Debug, Clone, Default)]
pub struct Cancel {
    token: CancellationToken,
    deadline: Option<(Instant, Duration)>,
    /// A deadline that [`Cancel::report_progress`] puts off, and by how much.
    patience: Option<(Arc<Mutex<Instant>>, Duration)>,
}

pub struct StopOnDrop(Cancel);

impl std::ops::Deref for StopOnDrop {
    type Target = Cancel;

    fn deref(&self) -> &Cancel {
        &self.0
    }
}

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.give_up();
    }
}

impl Cancel {
    /// Fires when this one does, or `limit` from now if that is sooner.
    pub fn with_timeout(&self, limit: Duration) -> Self {
        let own = Instant::now().checked_add(limit).map(|at| (at, limit));
        Self { deadline: own.into_iter().chain(self.deadline).min(), ..self.child() }
    }

    /// Fires when this one does, or once no progress has been reported for `limit`.
    pub fn with_patience(&self, limit: Duration) -> Self {
        let patience = Instant::now().checked_add(limit).map(|at| (Arc::new(Mutex::new(at)), limit));
        Self { patience, ..self.child() }
    }

    /// Fires when this one does. Giving it up leaves this one as it is.
    pub fn child(&self) -> Self {
        Self { token: self.token.child_token(), ..self.clone() }
    }

    /// A child that is given up when it is dropped, which ends blocking work whose caller has gone.
    pub fn stop_on_drop(&self) -> StopOnDrop {
        StopOnDrop(self.child())
    }

    /// Whether [`Cancel::report_progress`] has any effect.
    pub fn is_patient(&self) -> bool {
        self.patience.is_some()
    }

    pub fn report_progress(&self) {
        if let Some((at, limit)) = self.patience.as_ref().filter(|_| self.reason().is_none()) {
            *at.lock() = Instant::now() + *limit;
        }
    }

    fn next_deadline(&self) -> Option<(Instant, Duration)> {
        self.patience.iter().map(|(at, limit)| (*at.lock(), *limit)).chain(self.deadline).min()
    }

    pub fn give_up(&self) {
        self.token.cancel();
    }

    /// Why it has fired, if it has. Blocking work polls this.
    pub fn reason(&self) -> Option<CancelReason> {
        if self.token.is_cancelled() {
            return Some(CancelReason::GivenUp);
        }
        self.next_deadline().filter(|(at, _)| *at <= Instant::now()).map(|(_, limit)| CancelReason::TimedOut(limit))
    }

    pub async fn cancelled(&self) -> CancelReason {
        loop {
            match self.next_deadline() {
                None => self.token.cancelled().await,
                Some((at, _)) => drop(tokio::time::timeout_at(at, self.token.cancelled()).await),
            }
            if let Some(reason) = self.reason() {
                return reason;
            }
        }
    }

    /// Runs `work` until it ends or this fires.
    pub async fn run<T>(&self, work: impl Future<Output = T>) -> Result<T, CancelReason> {
        tokio::select! {
            biased;
            reason = self.cancelled() => Err(reason),
            value = work => Ok(value),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_cancellation_says_which_it_is() {
        let parent = Cancel::default();
        let limit = Duration::from_millis(1);
        assert_eq!(parent.with_timeout(limit).cancelled().await, CancelReason::TimedOut(limit));
        assert_eq!(parent.reason(), None);

        let child = parent.with_timeout(Duration::from_secs(600));
        parent.give_up();
        assert_eq!(child.run(std::future::pending::<()>()).await, Err(CancelReason::GivenUp));
    }
}
