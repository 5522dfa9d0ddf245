//! A replay's effects: reading the log, reading sources, and asking again.

use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use symwalk::host::{Asking, Host, Mode};
use symwalk::log::{ReadProgress, Reader, difference};
use symwalk::seam::{Cancel, Code};

use super::{Again, ReplayEffect, ReplayEvent, Scene};
use crate::explorer::event::Event;
use crate::explorer::highlight::Revision;
use crate::explorer::runtime::Outbox;

/// How often a growing log is looked at and passed on. Looking takes no lock, so it cannot slow the agent.
const BEAT: Duration = Duration::from_millis(50);

pub struct ReplayServices {
    host: Arc<Host>,
    outbox: Outbox,
    follow: Option<mpsc::Sender<()>>,
    last_revision: Revision,
    asking: Cancel,
}

impl ReplayServices {
    pub fn new(host: Arc<Host>, outbox: Outbox) -> Self {
        Self { host, outbox, follow: None, last_revision: Revision(u64::MAX), asking: Cancel::default() }
    }

    pub fn perform(&mut self, effect: ReplayEffect) -> Option<ReplayEvent> {
        let (host, outbox) = (self.host.clone(), self.outbox.clone());
        match effect {
            ReplayEffect::Read { reader, follow } => {
                let (sender, told) = mpsc::channel();
                self.follow = Some(sender);
                std::thread::spawn(move || read(*reader, follow, &told, &outbox));
            }
            ReplayEffect::Follow => _ = self.follow.take().map(|follow| follow.send(())),
            ReplayEffect::Stage { log, index, hit, unnamed } => {
                let step = log.steps.get(index)?.clone();
                let scene = Scene::read(&log, step, hit, host.root(), &mut self.last_revision);
                let symbol =
                    |index: usize| (index, log.steps.get(index).and_then(|step| log.symbol(step, host.root())));
                return Some(ReplayEvent::Staged { scene, symbols: unnamed.into_iter().map(symbol).collect() });
            }
            ReplayEffect::AskAgain { log, index } => {
                let step = log.steps.get(index)?.clone();
                let call = log.local_call(&step, host.root())?;
                std::mem::take(&mut self.asking).give_up();
                let cancel = self.asking.clone();
                tokio::spawn(async move {
                    let again = match host.ask(&call, Asking { cancel, ..Asking::aside(Mode::Complete) }).await {
                        Err(error) if error.code == Code::Cancelled => return,
                        Err(error) if error.code == Code::Untrusted => Again::Refused(error),
                        today => {
                            Again::Compared(difference(&step, &today, host.limits()), today.ok().map(|it| it.provider))
                        }
                    };
                    outbox.send(Event::Replay(ReplayEvent::Answered { index, again }));
                });
            }
        }
        None
    }
}

fn read(mut reader: Reader, mut follow: bool, told: &mpsc::Receiver<()>, outbox: &Outbox) {
    let (mut sent, mut sent_at) = (None, Instant::now());
    while !outbox.is_closed() {
        let progress = reader.read_more();
        let complete = !matches!(progress, Ok(ReadProgress::More));
        let state = Some((reader.log().revision, complete));
        if state != sent && (complete || sent_at.elapsed() > BEAT) {
            outbox.send(Event::Replay(ReplayEvent::Grew { log: reader.log().clone(), complete }));
            (sent, sent_at) = (state, Instant::now());
        }
        match progress {
            Ok(ReadProgress::More) => {}
            Ok(ReadProgress::AtEnd) if follow => std::thread::sleep(BEAT),
            Ok(ReadProgress::AtEnd) if told.recv().is_ok() => follow = true,
            Ok(ReadProgress::AtEnd) => return,
            Err(error) => return outbox.send(Event::Replay(ReplayEvent::Broke(format!("The log {error}.")))),
        }
    }
}
