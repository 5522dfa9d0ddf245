//! Signs that a server is getting on with its work, for callers who wait as long as it does.

use std::convert::Infallible;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use tokio::time::sleep;

use crate::os::activity::Activity;
use crate::seam::Cancel;

const SAMPLE_EVERY: Duration = Duration::from_millis(50);

#[derive(Default)]
pub struct Pulse {
    /// The latest process, or zero before the first.
    pid: AtomicU32,
    /// How often that process has announced progress.
    announcements: AtomicU64,
}

impl Pulse {
    pub fn follow(&self, pid: u32) {
        self.pid.store(pid, Relaxed);
    }

    pub fn set_announcements(&self, count: u64) {
        self.announcements.store(count, Relaxed);
    }

    /// Reports progress to a patient `cancel` whenever the server uses the CPU or announces some.
    pub async fn report_to(&self, cancel: &Cancel) -> Infallible {
        if !cancel.is_patient() {
            return std::future::pending().await;
        }
        let (mut pid, mut announcements) = (self.pid.load(Relaxed), self.announcements.load(Relaxed));
        let mut activity = Activity::new(pid);
        loop {
            sleep(SAMPLE_EVERY).await;
            let (latest_pid, latest) = (self.pid.load(Relaxed), self.announcements.load(Relaxed));
            if latest_pid != pid {
                (pid, activity) = (latest_pid, Activity::new(latest_pid));
            }
            let announced = std::mem::replace(&mut announcements, latest) != latest;
            if announced || (pid != 0 && activity.idle(SAMPLE_EVERY).is_zero()) {
                cancel.report_progress();
            }
        }
    }
}
