//! The loop: take an input or a job's result, let the app settle, and draw when nothing else is waiting.

use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::task::Poll;
use std::time::Duration;

use futures_util::{Stream, StreamExt};
use ratatui::layout::Size;
use symwalk::os::signals::Signal;
use symwalk::tool::Cursor;
use tokio::time::Instant;

use crate::explorer::app::App;
use crate::explorer::context::Request;
use crate::explorer::input::Input;
use crate::explorer::paint::Role;
use crate::explorer::paint::theme::Background;

/// How many waiting inputs are taken before a frame is drawn regardless.
const BATCH: usize = 256;
/// Keys that are typed ahead of a jump are held back this long at most, so that they act where it lands.
const KEYS_WAIT: Duration = Duration::from_millis(100);
/// A frame waits this long at most for a file's text, so that a quick read does not flicker.
const FRAME_WAITS: Duration = Duration::from_millis(10);

#[derive(Debug, PartialEq, Eq)]
pub enum Ending {
    Quit,
    Signal(Signal),
    /// The user chose a log to play.
    Replay(PathBuf),
}

impl Ending {
    pub fn status(&self) -> ExitCode {
        match self {
            Self::Quit | Self::Replay(_) => ExitCode::SUCCESS,
            Self::Signal(signal) => signal.status(),
        }
    }
}

/// The terminal, as the loop uses it.
pub trait Console {
    fn draw(&mut self, app: &App) -> io::Result<()>;
    fn set_background(&mut self, background: Background) -> io::Result<()>;
    fn copy(&mut self, text: &str) -> io::Result<()>;
    fn set_mouse(&mut self, is_on: bool) -> io::Result<()>;
    /// Returns once the program is continued.
    fn suspend(&mut self) -> io::Result<()>;
    /// Returns once the editor has ended. The error is a sentence for the user.
    fn edit(&mut self, file: &Path, cursor: Cursor) -> Result<(), String>;
    /// Takes the terminal back from another program, and gives its size.
    fn resume(&mut self) -> io::Result<Size>;
}

/// A wait that lasts at most so long from when its reason began.
#[derive(Default)]
struct Patience(Option<Instant>);

impl Patience {
    /// When it runs out, if the reason holds and that is still to come.
    fn until(&mut self, has_reason: bool, limit: Duration, now: Instant) -> Option<Instant> {
        self.0 = has_reason.then(|| self.0.unwrap_or(now + limit));
        self.0.filter(|end| *end > now)
    }
}

/// Dropping the future loses nothing but an input's turn, so the same app can be run again.
pub async fn run(
    app: &mut App,
    mut inputs: impl Stream<Item = Input> + Unpin,
    console: &mut impl Console,
) -> io::Result<Ending> {
    let (mut keys_wait, mut frame_waits) = (Patience::default(), Patience::default());
    let (mut undrawn, mut has_drawn) = (0, false);
    loop {
        let now = Instant::now();
        app.context().now = now;
        app.settle();
        let (requests, wake) = (app.context().take_requests(), app.context().take_wake());
        if !requests.is_empty() {
            for request in requests {
                if let Some(ending) = fulfil(request, app, console)? {
                    return Ok(ending);
                }
            }
            continue;
        }
        let keys_held = keys_wait.until(app.is_behind(), KEYS_WAIT, now);
        let frame_held = frame_waits.until(app.lacks_its_text(), FRAME_WAITS, now);
        // Nothing competes with the first frame, unless that needs it.
        if has_drawn || frame_held.is_some() {
            app.context().jobs.start_queued();
        }
        let takes_more = has_drawn && keys_held.is_none() && undrawn < BATCH;
        let waiting =
            std::future::poll_fn(|cx| Poll::Ready(if takes_more { inputs.poll_next_unpin(cx) } else { Poll::Pending }))
                .await;
        let input = match waiting {
            Poll::Ready(input) => input,
            Poll::Pending => {
                if frame_held.is_none() {
                    console.draw(app)?;
                    (undrawn, has_drawn) = (0, true);
                    app.context().jobs.start_queued();
                    app.context().colours.submit();
                }
                let alarm = [wake, keys_held, frame_held].into_iter().flatten().min();
                tokio::select! {
                    biased;
                    // Answers come before keys, so that a key acts on the newest state.
                    () = app.context().jobs.woken() => continue,
                    input = inputs.next(), if keys_held.is_none() => input,
                    () = tokio::time::sleep_until(alarm.unwrap_or(now)), if alarm.is_some() => continue,
                }
            }
        };
        (undrawn, app.context().now) = (undrawn + 1, Instant::now());
        match input.unwrap_or(Input::Signal(Signal::HANG_UP)) {
            Input::Key(key) => app.press(key),
            Input::Mouse(mouse) => app.point(mouse),
            Input::Paste(text) => app.paste(&text),
            Input::Resize(size) => app.resize(size),
            Input::Background(background) => console.set_background(background)?,
            Input::Signal(Signal::CONTINUE) => app.resize(console.resume()?),
            Input::Signal(signal) => return Ok(Ending::Signal(signal)),
        }
    }
}

fn fulfil(request: Request, app: &mut App, console: &mut impl Console) -> io::Result<Option<Ending>> {
    match request {
        Request::Quit => return Ok(Some(Ending::Quit)),
        Request::Replay(log) => return Ok(Some(Ending::Replay(log))),
        Request::Copy(text) => console.copy(&text)?,
        Request::Mouse(is_on) => console.set_mouse(is_on)?,
        Request::Suspend => {
            console.suspend()?;
            app.resize(console.resume()?);
        }
        Request::Edit { path, cursor } => {
            let outcome = console.edit(&path, cursor);
            app.resize(console.resume()?);
            let cx = app.context();
            cx.files.outdate(|file| file == &*path, &cx.jobs);
            outcome.err().into_iter().for_each(|problem| cx.notify(Role::Error, problem));
        }
    }
    Ok(None)
}
