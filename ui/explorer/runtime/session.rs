//! One run of the explorer: taking the terminal, running the loop, and stopping the servers.

use std::io;

use symwalk::host::Host;
use symwalk::os::signals::{Signal, Signals};

use super::console::{Look, RealConsole};
use super::event_loop::{self, Ending};
use super::keyboard::Keyboard;
use super::terminal::Terminal;
use crate::cli::output;
use crate::explorer::app::App;

pub fn run_in_terminal(mut app: App, look: Look, has_mouse: bool, host: &Host) -> io::Result<Ending> {
    // Servers are spoken to on a thread of their own, so that no reply, however large, holds up a key.
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
    let (keyboard, inputs) = Keyboard::start()?;
    let mut terminal = Terminal::take(has_mouse)?;
    keyboard.resume();
    if look.adapts.is_some() {
        terminal.ask_background()?;
    }
    app.resize(terminal.size()?);
    let ending = runtime.block_on(async {
        let ending = event_loop::run(&mut app, inputs, &mut RealConsole { keyboard, terminal, look }).await;
        if let Err(error) = app.finish() {
            output::say("warning", &format!("the trail cannot be saved: {error}"));
        }
        // The terminal is back by now: some servers take a second to end.
        let mut signals = Signals::listen(Signal::ENDING)?;
        tokio::select! {
            () = host.shutdown() => {}
            _ = signals.next() => {}
        }
        ending
    });
    runtime.shutdown_background();
    ending
}
