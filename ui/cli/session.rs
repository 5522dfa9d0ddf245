//! What every command that starts servers does before and after its own work.

use std::io::{self, IsTerminal};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use parking_lot::Mutex;
use symwalk::host::{Asking, Host, Interim, Mode};
use symwalk::os::files::close_stdout;
use symwalk::os::signals::{Signal, Signals};
use symwalk::seam::{Answer, Error, ServerEvent, ServerEventKind, ServerState};
use symwalk::text::visible_line;
use symwalk::tool::Call;
use tokio::runtime::Runtime;

use super::Failure;

/// A quick answer shows no spinner at all.
const QUIET: Duration = Duration::from_millis(200);

/// How many of an answer's doubts have been checked, and of how many.
#[derive(Clone, Default)]
pub struct Checked(Arc<Mutex<Option<(usize, usize)>>>);

impl Checked {
    pub fn hear(&self, interim: Interim) {
        if let Interim::Checked { done, total } = interim {
            *self.0.lock() = Some((done, total));
        }
    }

    /// The count, if there is one yet, and then what a server is doing.
    pub fn before(&self, activity: &str) -> String {
        let count = self.0.lock().map(|(done, total)| format!("checking {} of {total} other matches: ", done + 1));
        count.unwrap_or_default() + activity
    }
}

/// Asks, and shows what servers are doing meanwhile.
pub async fn ask(host: &Host, call: &Call, mode: Mode) -> Result<Answer, Error> {
    let asking = async |checked: Checked| {
        host.ask(call, Asking { mode, listener: Some(&|interim| checked.hear(interim)), ..Asking::default() }).await
    };
    with_progress(host, asking).await
}

pub fn runtime() -> Result<Runtime, Failure> {
    Ok(tokio::runtime::Builder::new_current_thread().enable_all().build()?)
}

/// Runs `work` until it ends or a signal comes, reports its failure, and only then ends the servers.
pub fn run(host: &Host, work: impl Future<Output = Result<ExitCode, Failure>>) -> Result<ExitCode, Failure> {
    let runtime = runtime()?;
    let status = runtime.block_on(async {
        let status = tokio::select! {
            biased;
            status = interrupted() => status,
            outcome = work => outcome,
        };
        let status = status.unwrap_or_else(|failure| failure.report());
        // Slow servers may take a while to end.
        close_stdout();
        tokio::select! {
            () = host.shutdown() => {}
            _ = interrupted() => {}
        }
        status
    });
    // A read of standard input cannot be cancelled.
    runtime.shutdown_background();
    Ok(status)
}

/// The status that a shell gives for the signal that came.
async fn interrupted() -> Result<ExitCode, Failure> {
    Ok(Signals::listen(Signal::ENDING)?.next().await.status())
}

/// Shows what servers are doing on a terminal's stderr while `work` runs, and leaves no trace.
/// `work` is given a place to say how far it is in checking an answer.
pub async fn with_progress<T, F: Future<Output = T>>(host: &Host, work: impl FnOnce(Checked) -> F) -> T {
    let checked = Checked::default();
    let work = work(checked.clone());
    if !io::stderr().is_terminal() {
        return work.await;
    }
    let mut events = host.events().subscribe();
    let mut ticks = tokio::time::interval_at(tokio::time::Instant::now() + QUIET, Duration::from_millis(100));
    let (mut work, mut spinner, mut message) = (std::pin::pin!(work), None, String::from("searching"));
    loop {
        tokio::select! {
            biased;
            value = &mut work => return value,
            _ = ticks.tick() => spinner.get_or_insert_with(new_spinner).set_message(checked.before(&message)),
            Ok(ServerEvent { provider, kind, .. }) = events.recv() => match kind {
                ServerEventKind::State(ServerState::Ready) | ServerEventKind::QueryBegan(_) => {
                    message = visible_line(&format!("{provider} answering")).into();
                }
                ServerEventKind::State(state) => message = visible_line(&format!("{provider} {state}")).into(),
                _ => {}
            },
        }
        if let Some(spinner) = &spinner {
            spinner.tick();
        }
    }
}

/// It clears its line when dropped.
fn new_spinner() -> ProgressBar {
    // Not the whole width: the terminal's own "^C" would wrap, and the wrong line be cleared.
    let style = ProgressStyle::with_template("{spinner} {elapsed} {msg:68!}");
    ProgressBar::new_spinner().with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()))
}
