//! Signals that end, stop and continue the program.

use std::io;
use std::process::ExitCode;
use std::task::Poll;

use nix::sys::signal::{Signal as Number, kill};
use nix::unistd::Pid;
use tokio::signal::unix::{self, SignalKind};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Signal(Number);

impl Signal {
    pub const INTERRUPT: Self = Self(Number::SIGINT);
    pub const HANG_UP: Self = Self(Number::SIGHUP);
    /// The program was stopped, and goes on.
    pub const CONTINUE: Self = Self(Number::SIGCONT);
    pub const ENDING: [Self; 4] = [Self::INTERRUPT, Self(Number::SIGQUIT), Self(Number::SIGTERM), Self::HANG_UP];

    /// What a shell reports for a program that this ended.
    pub fn code(self) -> u8 {
        128 + self.0 as u8
    }

    pub fn status(self) -> ExitCode {
        self.code().into()
    }

    pub fn comes_from_a_key(self) -> bool {
        matches!(self.0, Number::SIGINT | Number::SIGQUIT)
    }

    fn stream(self) -> io::Result<unix::Signal> {
        unix::signal(SignalKind::from_raw(self.0 as i32))
    }
}

pub struct Signals(Vec<(Signal, unix::Signal)>);

impl Signals {
    /// Needs a runtime. From now on these signals no longer have their usual effect.
    pub fn listen(signals: impl IntoIterator<Item = Signal>) -> io::Result<Self> {
        signals.into_iter().map(|signal| Ok((signal, signal.stream()?))).collect::<io::Result<_>>().map(Self)
    }

    /// Drops the signals that keys have sent so far, which were meant for a program that had the terminal.
    pub fn forget_keys(&mut self) -> io::Result<()> {
        let mut from_keys = self.0.iter_mut().filter(|(signal, _)| signal.comes_from_a_key());
        from_keys.try_for_each(|(signal, stream)| signal.stream().map(|fresh| *stream = fresh))
    }

    pub async fn next(&mut self) -> Signal {
        std::future::poll_fn(|cx| {
            let arrived =
                self.0.iter_mut().find_map(|(signal, stream)| stream.poll_recv(cx).is_ready().then_some(*signal));
            arrived.map_or(Poll::Pending, Poll::Ready)
        })
        .await
    }
}

/// Stops this job, as Ctrl-Z does, and returns once it is continued.
pub fn suspend() -> io::Result<()> {
    Ok(kill(Pid::from_raw(0), Number::SIGTSTP)?)
}
