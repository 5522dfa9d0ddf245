//! A pseudo-terminal that answers queries as a real one does, and knows when each byte arrived.

use std::io::{Read, Write};
use std::process::Command;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use vt100::Screen;

use crate::Result;
use crate::process::{REST, Tree};

pub const ROWS: u16 = 40;
pub const COLUMNS: u16 = 120;
pub const PAGE_DOWN: &str = "\x1b[6~";
const PATIENCE: Duration = Duration::from_secs(20);

pub struct Terminal {
    /// Just before the program was started.
    pub started: Instant,
    /// All that the program has written.
    pub bytes: usize,
    parser: vt100::Parser<Replies>,
    output: Receiver<(Instant, Vec<u8>)>,
    /// When the screen came to be as it is.
    drawn: Instant,
    input: Box<dyn Write + Send>,
    child: Box<dyn Child + Send + Sync>,
    _master: Box<dyn MasterPty + Send>,
}

impl Terminal {
    /// The program gets the command's own variables and no others.
    pub fn start(command: &Command) -> Result<Self> {
        let pty = native_pty_system().openpty(PtySize { rows: ROWS, cols: COLUMNS, ..PtySize::default() })?;
        let mut builder = CommandBuilder::new(command.get_program());
        builder.args(command.get_args());
        builder.env_clear();
        command.get_envs().for_each(|(name, value)| builder.env(name, value.unwrap_or_default()));
        builder.cwd(command.get_current_dir().ok_or("a command has no folder")?);

        let (mut reader, input) = (pty.master.try_clone_reader()?, pty.master.take_writer()?);
        let (sender, output) = mpsc::channel();
        // Stamped on a thread of their own, so that parsing them is no part of any figure.
        std::thread::spawn(move || {
            let mut buffer = vec![0; 1 << 16];
            while let Ok(length @ 1..) = reader.read(&mut buffer)
                && sender.send((Instant::now(), buffer[..length].to_vec())).is_ok()
            {}
        });
        let parser = vt100::Parser::new_with_callbacks(ROWS.try_into()?, COLUMNS.try_into()?, 0, Replies::default());
        let started = Instant::now();
        let child = pty.slave.spawn_command(builder)?;
        Ok(Self { started, bytes: 0, parser, output, drawn: started, input, child, _master: pty.master })
    }

    pub fn tree(&self) -> Tree {
        Tree(self.child.process_id().unwrap_or_default())
    }

    pub fn screen(&self) -> &Screen {
        self.parser.screen()
    }

    pub fn press(&mut self, keys: &str) -> Result<Instant> {
        let pressed = Instant::now();
        self.input.write_all(keys.as_bytes())?;
        Ok(pressed)
    }

    /// Takes one piece of output. `false` if none came within `limit`.
    fn take(&mut self, limit: Duration) -> Result<bool> {
        let (at, bytes) = match self.output.recv_timeout(limit) {
            Ok(piece) => piece,
            Err(RecvTimeoutError::Timeout) => return Ok(false),
            Err(RecvTimeoutError::Disconnected) => return Err(self.failure("the program ended")),
        };
        self.parser.process(&bytes);
        (self.drawn, self.bytes) = (at, self.bytes + bytes.len());
        self.input.write_all(std::mem::take(&mut self.parser.callbacks_mut().0).as_bytes())?;
        Ok(true)
    }

    fn failure(&self, what: &str) -> Box<dyn std::error::Error> {
        format!("{what}\n{}", self.screen().contents()).into()
    }

    /// When the screen came to pass `test`, unless `limit` ran out first.
    pub fn watch(&mut self, limit: Duration, test: impl Fn(&Screen) -> bool) -> Result<Option<Instant>> {
        let deadline = Instant::now() + limit;
        while !test(self.screen()) {
            if Instant::now() > deadline || !self.take(deadline.saturating_duration_since(Instant::now()))? {
                return Ok(None);
            }
        }
        Ok(Some(self.drawn))
    }

    pub fn wait(&mut self, what: &str, test: impl Fn(&Screen) -> bool) -> Result<Instant> {
        self.watch(PATIENCE, test)?.ok_or_else(|| self.failure(&format!("the screen never showed {what}")))
    }

    pub fn wait_for(&mut self, text: &str) -> Result<Instant> {
        self.wait(&format!("{text:?}"), |screen| screen.contents().contains(text))
    }

    /// From `keys` until `text`, which is not there yet, is on screen.
    pub fn time(&mut self, keys: &str, text: &str) -> Result<Duration> {
        if self.screen().contents().contains(text) {
            return Err(self.failure(&format!("{text:?} was on screen before the key")));
        }
        let pressed = self.press(keys)?;
        Ok(self.wait_for(text)? - pressed)
    }

    /// From `keys` until the part of the screen that `view` picks has changed and reads as it finally will.
    pub fn time_change(&mut self, keys: &str, view: impl Fn(&Screen) -> String) -> Result<Duration> {
        let before = view(self.screen());
        let pressed = self.press(keys)?;
        let mut finished = self.wait("a change", |screen| view(screen) != before)?;
        let mut shown = view(self.screen());
        self.rest(|screen, drawn| {
            let now = view(screen);
            if now != shown {
                (shown, finished) = (now, drawn);
            }
        })?;
        Ok(finished - pressed)
    }

    /// Plays the terminal for a while.
    pub fn idle(&mut self, time: Duration) -> Result<()> {
        self.watch(time, |_| false).map(drop)
    }

    /// Until the program and its children neither draw nor compute.
    pub fn settle(&mut self) -> Result<()> {
        self.rest(|_, _| {})
    }

    fn rest(&mut self, mut look: impl FnMut(&Screen, Instant)) -> Result<()> {
        let deadline = Instant::now() + PATIENCE;
        while Instant::now() < deadline {
            let cpu = self.tree().cpu();
            if self.take(REST)? {
                look(self.screen(), self.drawn);
            } else if self.tree().has_rested(cpu) {
                return Ok(());
            }
        }
        Err(self.failure("the program never came to rest"))
    }

    pub fn wait_for_exit(&mut self) -> Result<Instant> {
        let began = Instant::now();
        while self.child.try_wait()?.is_none() {
            if began.elapsed() > PATIENCE {
                return Err(self.failure("the program never ended"));
            }
            std::thread::sleep(Duration::from_micros(200));
        }
        Ok(Instant::now())
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if matches!(self.child.try_wait(), Ok(None)) {
            self.tree().kill();
            self.child.wait().ok();
        }
    }
}

/// What a dark xterm would answer.
#[derive(Default)]
struct Replies(String);

impl vt100::Callbacks for Replies {
    fn unhandled_csi(&mut self, screen: &mut Screen, first: Option<u8>, second: Option<u8>, all: &[&[u16]], end: char) {
        let number = all.first().and_then(|parts| parts.first()).copied().unwrap_or(0);
        let (row, column) = screen.cursor_position();
        self.0 += &match (first, second, number, end) {
            (None, None, 0, 'c') => "\x1b[?62;22c".into(),
            (Some(b'>'), None, 0, 'c') => "\x1b[>41;390;0c".into(),
            (None, None, 5, 'n') => "\x1b[0n".into(),
            (None, None, 6, 'n') => format!("\x1b[{};{}R", row + 1, column + 1),
            (Some(b'?'), Some(b'$'), mode, 'p') => format!("\x1b[?{mode};0$y"),
            _ => return,
        };
    }

    fn unhandled_osc(&mut self, _: &mut Screen, parts: &[&[u8]]) {
        self.0 += match parts {
            [b"10", b"?"] => "\x1b]10;rgb:e0e0/e0e0/e0e0\x1b\\",
            [b"11", b"?"] => "\x1b]11;rgb:1010/1010/1010\x1b\\",
            _ => "",
        };
    }
}
