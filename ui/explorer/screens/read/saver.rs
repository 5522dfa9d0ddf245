//! When the trail is saved, and whether that worked.

use std::io;
use std::time::Duration;

use tokio::time::Instant;

use crate::explorer::context::Context;
use crate::explorer::paint::Role;
use crate::explorer::saved::SavedTrail;
use crate::explorer::work::Job;

/// A change is saved this long after it, together with those that follow meanwhile.
const PAUSE: Duration = Duration::from_millis(250);

#[derive(Default)]
pub struct Saver {
    due: Option<Instant>,
    last: SavedTrail,
    saves: u64,
    job: Option<Job<io::Result<()>>>,
    has_failed: bool,
}

impl Saver {
    pub fn plan(&mut self, now: Instant) {
        self.due = self.due.or(Some(now + PAUSE));
    }

    /// Gives whether it is time to save.
    pub fn poll(&mut self, cx: &mut Context) -> bool {
        if let Some(outcome) = Job::finish(&mut self.job) {
            let had_failed = std::mem::replace(&mut self.has_failed, outcome.is_err());
            if let Some(error) = outcome.err().filter(|_| !had_failed) {
                cx.notify(Role::Error, format!("The trail cannot be saved: {error}."));
            }
        }
        let due = self.due.filter(|_| self.job.is_none());
        due.filter(|due| *due > cx.now).into_iter().for_each(|due| cx.wake_by(due));
        due.is_some_and(|due| due <= cx.now)
    }

    pub fn start(&mut self, trail: SavedTrail, cx: &Context) {
        self.job = self.work(trail, cx).map(|save| cx.jobs.compute(|_| save()));
    }

    /// Blocks.
    pub fn finish(&mut self, trail: SavedTrail, cx: &Context) -> io::Result<()> {
        self.work(trail, cx).map_or(Ok(()), |save| save())
    }

    /// `None` if there is nothing to save that is not known to be saved.
    fn work(&mut self, trail: SavedTrail, cx: &Context) -> Option<impl FnOnce() -> io::Result<()> + Send + use<>> {
        self.due = None;
        let is_saved = trail == self.last && self.job.is_none() && !self.has_failed;
        let folder = cx.jobs.world().trails().filter(|_| !trail.stops.is_empty() && !is_saved)?.clone();
        (self.last, self.saves) = (trail.clone(), self.saves + 1);
        let number = self.saves;
        Some(move || folder.save(&trail, number))
    }
}
