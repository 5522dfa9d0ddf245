//! What servers said while an answer was being checked, kept so that asking again after a timeout goes on from there.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use parking_lot::Mutex;

use crate::seam::{Answer, Request};
use crate::workspace::{Changes, Subscription, Watcher};

/// As many as an agent asks at once.
const KEPT: usize = 8;

pub(super) struct Replies {
    pub answers: HashMap<Request, Answer>,
    watcher: Arc<Watcher>,
    changes: Subscription,
}

impl Replies {
    pub fn new(watcher: Arc<Watcher>) -> Self {
        Self { answers: HashMap::new(), changes: watcher.subscribe(), watcher }
    }
}

#[derive(Default)]
pub(super) struct Unfinished(Mutex<VecDeque<(Request, Replies)>>);

impl Unfinished {
    pub fn keep(&self, request: &Request, replies: Replies) {
        let mut kept = self.0.lock();
        kept.truncate(KEPT - 1);
        kept.push_front((request.clone(), replies));
    }

    /// `None` if anything but a log has changed since.
    pub async fn resume(&self, request: &Request) -> Option<Replies> {
        let (_, mut replies) = {
            let mut kept = self.0.lock();
            let index = kept.iter().position(|(asked, _)| asked == request)?;
            kept.remove(index)?
        };
        let watcher = replies.watcher.clone();
        tokio::task::spawn_blocking(move || watcher.catch_up()).await.ok()?;
        let is_current = match replies.changes.take() {
            None => true,

            Some(Changes::Files(files)) => {
                files.iter().all(|change| change.path.extension().is_some_and(|it| it == "jsonl" || it == "log"))
            }
            Some(Changes::Unknown) => false,
        };
        is_current.then_some(replies)
    }
}
