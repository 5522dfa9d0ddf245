//! Waiting until a server's answers can be trusted. A loading server answers wrongly, and calls it success.
//!
//! Every wait ends on the server's own sign. Where none comes, it ends once the server has stopped working.

use std::time::Duration;

use tokio::time::{Instant, sleep, timeout};

use super::connection::Connection;
use super::protocol::Abilities;
use super::remarks::Weight;
use super::status::{Claim, Status};
use crate::os::activity::{self, Activity, ActivitySample};
use crate::seam::Error;

/// Samples start at the first interval, for servers that have nothing to load, and slow to the second.
const SAMPLE_EVERY: (Duration, Duration) = (Duration::from_millis(5), Duration::from_millis(40));
/// CPU time after the handshake that shows a server to be loading the project itself.
const LOADING_WORK: Duration = Duration::from_millis(100);
/// Longer than the timers that servers set between the steps of loading.
const PAUSE: Duration = Duration::from_millis(600);
const SHORT_PAUSE: Duration = Duration::from_millis(150);
/// How long a runnable thread may have to wait for a core.
const OVERTAKING: Duration = Duration::from_millis(100);
/// How long a progress token may stay created without being begun.
const UNBEGUN: Duration = Duration::from_secs(2);

/// Why a server is taken to have loaded.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Loaded {
    Shown,
    /// At this time it had neither spoken nor worked, and might have been waiting for something.
    Presumed(Instant),
}

impl Loaded {
    /// Any load that we could not see is taken to be over after a minute.
    pub fn is_in_doubt(self) -> bool {
        matches!(self, Self::Presumed(at) if at.elapsed() < Duration::from_secs(60))
    }
}

/// Waits for the first diagnostics of the open file.
pub async fn loaded(connection: &Connection, abilities: &Abilities) -> Result<Loaded, Error> {
    if abilities.pulls_diagnostics {
        return Ok(Loaded::Shown);
    }
    let patience = connection.context.settings.patience;
    let pause = if abilities.quirks.loads_without_pause { SHORT_PAUSE } else { PAUSE };
    let published = |status: &Status| status.diagnostics.published.then_some(Loaded::Shown);
    let mut blocked_samples = 0;
    let loaded = wait(connection, published, |idle| {
        // Seen twice, so that its last message has been read, and ours has reached it.
        blocked_samples = if activity::only_awaits_input(connection.pid) { blocked_samples + 1 } else { 0 };
        let has_worked = || {
            let status = connection.status();
            let (announced, startup_cpu) =
                (status.work.announcements > 0 && !status.work.is_busy(), status.startup_cpu);
            drop(status);
            announced
                || ActivitySample::of(connection.pid).is_some_and(|sample| sample.cpu >= startup_cpu + LOADING_WORK)
        };
        if blocked_samples > 1 || (idle >= pause.min(patience) && has_worked()) {
            return Some(Loaded::Shown);
        }
        (idle >= patience).then(|| Loaded::Presumed(Instant::now()))
    });
    let loaded = loaded.await?;
    late_announcement(connection).await;
    Ok(loaded)
}

/// The diagnostics of a small file can overtake the thread that is about to announce the indexing.
async fn late_announcement(connection: &Connection) {
    let began = Instant::now();
    while connection.status().work.announcements == 0 && began.elapsed() < OVERTAKING {
        let runnable = ActivitySample::of(connection.pid).is_some_and(|sample| sample.runnable);
        if !runnable {
            break;
        }
        sleep(Duration::from_millis(1)).await;
    }
}

/// Waits until the work that the server announced has ended, or has evidently been forgotten.
pub async fn at_rest(connection: &Connection) -> Result<(), Error> {
    let patience = connection.context.settings.patience;
    wait(
        connection,
        |status| (!status.work.is_busy()).then_some(()),
        |idle| {
            let claim = connection.status().work.claim();
            let limit = match claim {
                Claim::Created => UNBEGUN.min(patience),
                Claim::Begun => patience,
                Claim::Firm => return None,
            };
            (idle >= limit).then(|| {
                connection.update(|status| {
                    if claim == Claim::Begun {
                        let stalled = status.work.progress();
                        let remark = format!("\"{stalled}\", which it never finished, so answers may be incomplete.");
                        status.remarks.add(Weight::Standing, &remark);
                    }
                    status.work.abandon();
                });
            })
        },
    )
    .await
}

/// Waits for `sign`, or until `give_up` accepts the time for which the server has neither worked nor reported progress.
async fn wait<T>(
    connection: &Connection,
    sign: impl Fn(&Status) -> Option<T>,
    mut give_up: impl FnMut(Duration) -> Option<T>,
) -> Result<T, Error> {
    let mut activity = Activity::new(connection.pid);
    let mut announcements = connection.status().work.announcements;
    let mut interval = SAMPLE_EVERY.0;
    loop {
        if let Ok(found) = timeout(interval, connection.until(&sign)).await {
            return found;
        }

        let latest = connection.status().work.announcements;
        if std::mem::replace(&mut announcements, latest) != latest {
            activity.reset();
        }
        if let Some(found) = give_up(activity.idle(interval)) {
            return Ok(found);
        }
        interval = (interval * 2).min(SAMPLE_EVERY.1);
    }
}
