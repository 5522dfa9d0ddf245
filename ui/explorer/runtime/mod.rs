//! The loop: wait for an event, update, do the effects, and draw only when something happened.

mod ask;
mod editor;
mod gather;
mod services;

use std::collections::VecDeque;
use std::io;
use std::path::PathBuf;
use std::pin::pin;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Instant;

use crossterm::event::EventStream;
use futures_util::{FutureExt, StreamExt};
use symwalk::host::Host;

use symwalk::os::signals::{self, Signal, Signals};
use tokio::sync::mpsc;

pub use self::services::{Outbox, Services, load, setup_of};
use super::draw::draw;
use super::event::{Effect, Event, TerminalEffect};
use super::highlight::Highlighter;
use super::input::Decoder;
use super::model::State;
use super::terminal::{self, Terminal};
use super::theme::{Background, Depth, Role, Theme};
use super::update::{may_show, update};

/// How many waiting events are taken before a frame is drawn regardless.
const BATCH: usize = 256;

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

/// The theme in use, and whether it follows the terminal's background.
pub struct Look {
    pub theme: Theme,
    pub adapts: Option<(Depth, Option<Background>)>,
}

/// The parts that are started before anything else, so that they load while the file is read.
pub struct Early {
    outbox: Outbox,
    inbox: mpsc::UnboundedReceiver<Event>,
    highlighter: Highlighter,
}

impl Early {
    pub fn start() -> Self {
        let (sender, inbox) = mpsc::unbounded_channel();
        let outbox = Outbox(sender);
        let colours = outbox.clone();
        Self { outbox, inbox, highlighter: Highlighter::start(move |coloured| colours.send(Event::Coloured(coloured))) }
    }
}

pub struct Session {
    pub state: State,
    pub look: Look,
    pub host: Arc<Host>,
}

struct Loop {
    state: State,
    look: Look,
    terminal: Terminal,
    services: Services,
    effects: VecDeque<Effect>,
    /// Whether the screen may be behind the state.
    dirty: bool,
}

pub fn run(Session { mut state, look, host }: Session, early: Early) -> io::Result<Ending> {
    // Servers are spoken to on a thread of their own, so that no reply, however large, holds up a key.
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
    let ending = runtime.block_on(async {
        let signals = Signals::listen(Signal::ENDING.into_iter().chain([Signal::CONTINUE]))?;
        let mut terminal = Terminal::take(state.mouse)?;
        if look.adapts.is_some() {
            terminal.ask_background()?;
        }
        state.size = terminal.size()?;
        let services = Services::new(host.clone(), early.outbox, early.highlighter);
        let ending = Loop { state, look, terminal, services, effects: VecDeque::new(), dirty: false }
            .run(early.inbox, signals)
            .await;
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

impl Loop {
    async fn run(mut self, mut inbox: mpsc::UnboundedReceiver<Event>, mut signals: Signals) -> io::Result<Ending> {
        self.state.settle();
        self.effects.extend(self.state.effects.drain(..));
        self.draw()?;
        self.services.watch(&self.state.setup.config_files);

        let (mut input, mut decoder) = (EventStream::new(), Decoder::default());
        let mut taken = 0;
        loop {
            while let Some(effect) = self.effects.pop_front() {
                match self.services.perform(effect) {
                    Ok(Some(event)) => self.update(event),
                    Ok(None) => {}
                    Err(TerminalEffect::Quit) => return Ok(Ending::Quit),
                    Err(TerminalEffect::Replay(log)) => return Ok(Ending::Replay(log)),
                    Err(TerminalEffect::Copy(text)) => self.terminal.copy(&text)?,
                    Err(TerminalEffect::Mouse(on)) => self.terminal.set_mouse(on)?,
                    Err(TerminalEffect::Suspend) => {
                        terminal::restore();
                        signals::suspend()?;
                        self.resume()?;
                    }
                    Err(TerminalEffect::Edit { path, cursor }) => {
                        // The stream reads the terminal from a thread, which would steal the editor's keys.
                        drop(input);
                        terminal::restore();
                        let outcome = editor::open(&path, cursor);
                        input = EventStream::new();
                        signals.forget_keys()?;
                        self.resume()?;
                        self.effects.push_back(Effect::Load(path));
                        outcome.err().into_iter().for_each(|problem| self.update(Event::Notice(Role::Error, problem)));
                    }
                }
            }

            let mut next = pin!(async {
                tokio::select! {
                    biased;
                    signal = signals.next() => Err(signal),
                    // Answers come before keys, so that a key acts on the newest state.
                    Some(event) = inbox.recv() => Ok(Some(event)),
                    event = input.next() => match event {
                        Some(Ok(event)) => Ok(decoder.decode(event)),
                        Some(Err(_)) | None => Err(Signal::HANG_UP),
                    },
                }
            });
            // Polled with this task's own waker: the input stream keeps the first one that it is given.
            let ready = if taken < BATCH {
                std::future::poll_fn(|cx| next.poll_unpin(cx).into()).await
            } else {
                std::task::Poll::Pending
            };
            let next = match ready {
                std::task::Poll::Ready(next) => next,
                std::task::Poll::Pending => {
                    if std::mem::take(&mut self.dirty) {
                        self.draw()?;
                    }
                    self.services.frame_is_out();
                    taken = 0;
                    next.await
                }
            };
            taken += 1;
            match next {
                Ok(None) => {}
                Ok(Some(event)) => self.update(event),
                Err(Signal::CONTINUE) => self.resume()?,
                Err(signal) => return Ok(Ending::Signal(signal)),
            }
        }
    }

    fn update(&mut self, event: Event) {
        self.state.now = Instant::now();
        self.dirty |= may_show(&self.state, &event);
        self.effects.extend(update(&mut self.state, event));
    }

    fn resume(&mut self) -> io::Result<()> {
        self.terminal.resume()?;
        self.update(Event::Resize(self.terminal.size()?));
        Ok(())
    }

    fn draw(&mut self) -> io::Result<()> {
        if let Some((depth, background)) =
            self.look.adapts.as_mut().filter(|(_, known)| *known != self.state.background)
        {
            *background = self.state.background;
            self.look.theme = Theme::suiting(*depth, *background).map_err(io::Error::other)?;
        }
        self.terminal.draw(|frame| {
            if let Some(caret) = draw(&self.state, &self.look.theme, frame.buffer_mut()) {
                frame.set_cursor_position(caret);
            }
        })
    }
}
