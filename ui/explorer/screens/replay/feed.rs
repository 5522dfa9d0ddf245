//! Reading a log beside the loop, as far as it goes or for as long as it grows.

use std::sync::mpsc;
use std::time::{Duration, Instant};

use symwalk::log::{Log, ReadProgress, Reader};

use crate::explorer::work::{Job, Jobs, Work};

/// How often a growing log is looked at and passed on. Looking takes no lock, so it cannot slow the agent.
const BEAT: Duration = Duration::from_millis(50);

pub enum Fed {
    /// `is_complete` if this is all that the file holds.
    Log {
        log: Log,
        is_complete: bool,
    },
    Problem(String),
}

pub struct Feed {
    job: Job<Fed>,
    follow: mpsc::Sender<()>,
}

impl Feed {
    pub fn start(reader: Reader, follows: bool, jobs: &Jobs) -> Self {
        let (follow, told) = mpsc::channel();
        Self { job: jobs.blocking(move |work| read(reader, follows, &told, &work)), follow }
    }

    /// Goes on reading as the file grows.
    pub fn follow(&self) {
        self.follow.send(()).ok();
    }

    pub fn take(&mut self) -> Option<Fed> {
        self.job.take()
    }
}

fn read(mut reader: Reader, mut follows: bool, told: &mpsc::Receiver<()>, work: &Work<Fed>) {
    let (mut sent, mut sent_at) = (None, Instant::now());
    while work.cancel.reason().is_none() {
        let progress = reader.read_more();
        let is_complete = !matches!(progress, Ok(ReadProgress::More));
        let state = Some((reader.log().revision, is_complete));
        if state != sent && (is_complete || sent_at.elapsed() > BEAT) {
            work.outlet.send(Fed::Log { log: reader.log().clone(), is_complete });
            (sent, sent_at) = (state, Instant::now());
        }
        match progress {
            Ok(ReadProgress::More) => {}
            Ok(ReadProgress::AtEnd) if follows => std::thread::sleep(BEAT),
            Ok(ReadProgress::AtEnd) if told.recv().is_ok() => follows = true,
            Ok(ReadProgress::AtEnd) => return,
            Err(error) => return work.outlet.send(Fed::Problem(format!("The log {error}."))),
        }
    }
}
