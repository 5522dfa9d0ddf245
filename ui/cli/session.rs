//! What every command that starts servers does before and after its own work.

use std::io::{self, IsTerminal};
use std::process::ExitCode;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use symwalk::host::Host;
use symwalk::os::files::close_stdout;
use symwalk::os::signals::{Signal, Signals};
use symwalk::seam::{ServerEvent, ServerEventKind, ServerState};
use symwalk::text::visible_line;
use tokio::runtime::Runtime;

use super::Failure;

/// A quick answer shows no spinner at all.
const QUIET: Duration = Duration::from_millis(200);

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
pub async fn with_progress<T>(host: &Host, work: impl Future<Output = T>) -> T {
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
            _ = ticks.tick() => spinner.get_or_insert_with(new_spinner).set_message(message.clone()),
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
