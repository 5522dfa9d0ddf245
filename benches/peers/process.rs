//! Programs on pipes, and what Linux says of a process and its descendants.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::os::fd::AsFd;
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use nix::poll::{PollFd, PollFlags, poll};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use crate::Result;

/// A program that does nothing for this long has finished its work.
pub const REST: Duration = Duration::from_millis(50);
const PATIENCE_MS: u16 = 60_000;

/// A child of ours, by its id, with all its descendants.
pub struct Tree(pub u32);

impl Tree {
    fn members(&self) -> Vec<u32> {
        let children: Vec<String> = threads(self.0).map(|thread| read(thread.join("children"))).collect();
        let children = children.iter().flat_map(|list| list.split_whitespace()).filter_map(|id| id.parse().ok());
        std::iter::once(self.0).chain(children.flat_map(|id| Self(id).members())).collect()
    }

    pub fn size(&self) -> usize {
        self.members().len()
    }

    fn threads(&self) -> impl Iterator<Item = PathBuf> {
        self.members().into_iter().flat_map(threads)
    }

    /// Proportional set size, so that pages which Neovim's two processes share count once.
    pub fn megabytes(&self) -> f64 {
        self.memory("Pss:")
    }

    /// Without the pages of programs and libraries, which the system can drop at any time.
    pub fn allocated_megabytes(&self) -> f64 {
        self.memory("Pss_Anon:")
    }

    fn memory(&self, field: &str) -> f64 {
        let kilobytes = |id: u32| -> Option<f64> {
            let rollup = read(format!("/proc/{id}/smaps_rollup").into());
            rollup.split_once(field)?.1.split_whitespace().next()?.parse().ok()
        };
        self.members().into_iter().filter_map(kilobytes).sum::<f64>() * 1024.0 / 1e6
    }

    /// Of the threads that are alive.
    pub fn cpu(&self) -> Duration {
        let nanoseconds = |thread: PathBuf| read(thread.join("schedstat")).split(' ').next()?.parse::<u64>().ok();
        Duration::from_nanos(self.threads().filter_map(nanoseconds).sum())
    }

    /// Whether it has done next to nothing since its [`Tree::cpu`] was `before`, and is not waiting for a core.
    pub fn has_rested(&self, before: Duration) -> bool {
        self.cpu().abs_diff(before) < REST / 20 && !self.threads().any(|it| read(it.join("stat")).contains(") R "))
    }

    pub fn settle(&self) {
        for _ in 0..400 {
            let before = self.cpu();
            std::thread::sleep(REST);
            if self.has_rested(before) {
                return;
            }
        }
    }

    pub fn kill(&self) {
        for id in self.members().into_iter().filter(|&id| id > 0) {
            kill(Pid::from_raw(id as i32), Signal::SIGKILL).ok();
        }
    }
}

fn threads(id: u32) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(format!("/proc/{id}/task")).into_iter().flatten().flatten().map(|thread| thread.path())
}

/// Empty once the process is gone.
fn read(path: PathBuf) -> String {
    fs::read_to_string(path).unwrap_or_default()
}

pub struct Piped {
    pub started: Instant,
    child: Child,
    output: BufReader<ChildStdout>,
    errors: tempfile::NamedTempFile,
}

impl Piped {
    pub fn start(mut command: Command) -> Result<Self> {
        let errors = tempfile::NamedTempFile::new()?;
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(errors.reopen()?);
        let started = Instant::now();
        let mut child = command.spawn().map_err(|error| format!("{}: {error}", command.get_program().display()))?;
        let output = BufReader::with_capacity(1 << 16, child.stdout.take().ok_or("no output")?);
        Ok(Self { started, child, output, errors })
    }

    pub fn tree(&self) -> Tree {
        Tree(self.child.id())
    }

    pub fn send(&mut self, text: &str) -> Result<()> {
        Ok(self.child.stdin.as_mut().ok_or("the input is closed")?.write_all(text.as_bytes())?)
    }

    /// Empty at the end of the output.
    fn next_line(&mut self) -> Result<String> {
        let mut output = [PollFd::new(self.output.get_ref().as_fd(), PollFlags::POLLIN)];
        if self.output.buffer().is_empty() && poll(&mut output, PATIENCE_MS)? == 0 {
            return Err(self.failure("the program fell silent"));
        }
        let mut line = String::new();
        self.output.read_line(&mut line)?;
        Ok(line)
    }

    pub fn line(&mut self) -> Result<String> {
        Some(self.next_line()?).filter(|line| !line.is_empty()).ok_or_else(|| self.failure("the program ended"))
    }

    pub fn bytes(&mut self, length: usize) -> Result<Vec<u8>> {
        let mut bytes = vec![0; length];
        self.output.read_exact(&mut bytes)?;
        Ok(bytes)
    }

    /// Closes the input and waits for success. Gives the rest of the output, and when the program ended.
    pub fn finish(&mut self) -> Result<(String, Instant)> {
        self.child.stdin = None;
        let mut output = String::new();
        while let line = self.next_line()?
            && !line.is_empty()
        {
            output += &line;
        }
        let status = self.child.wait()?;
        if status.success() { Ok((output, Instant::now())) } else { Err(self.failure(&format!("{status}\n{output}"))) }
    }

    fn failure(&self, what: &str) -> Box<dyn std::error::Error> {
        format!("{what}\n{}", read(self.errors.path().into())).into()
    }
}

impl Drop for Piped {
    fn drop(&mut self) {
        if matches!(self.child.try_wait(), Ok(None)) {
            self.tree().kill();
            self.child.wait().ok();
        }
    }
}

/// From start to exit, of a command whose output must hold `expected`.
pub fn time_command(command: Command, input: &str, expected: &str) -> Result<Duration> {
    let mut piped = Piped::start(command)?;
    piped.send(input)?;
    let (output, ended) = piped.finish()?;
    if output.contains(expected) {
        return Ok(ended - piped.started);
    }
    Err(format!("the output lacks {expected:?}\n{output:.2000}").into())
}
