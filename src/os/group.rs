//! Process groups, so that a program ends with all that it started.

use std::os::unix::process::CommandExt;
use std::process::Command;

use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;

use super::{activity, files};

const GUARD: &str = r#"trap '' HUP INT TERM; read -r _; kill -s KILL -- "-$0""#;

/// A command whose process leads a group of its own.
pub fn leader(program: impl AsRef<std::ffi::OsStr>) -> Command {
    let mut command = Command::new(program);
    command.process_group(0);
    command
}

/// The group of a [`leader`], by its process id.
#[derive(Debug, Clone, Copy)]
pub struct ProcessGroup(pub u32);

impl ProcessGroup {
    pub fn terminate(self) {
        self.send(Some(Signal::SIGTERM));
    }

    pub fn kill(self) {
        self.send(Some(Signal::SIGKILL));
    }

    pub fn is_alive(self) -> bool {
        // The signal also finds dead members that nobody has collected, as in a container without an init.
        self.send(None) && activity::has_live_members(self.0)
    }

    /// A command that kills the group when its own input closes, which happens however symwalk ends. The kernel's
    /// parent-death signal would reach only the leader, and would fire when the spawning thread ends.
    pub fn guard(self) -> Command {
        let mut guard = leader(files::SHELL);
        guard.args(["-c", GUARD, &self.0.to_string()]).env_clear().current_dir("/");
        guard
    }

    fn send(self, signal: Option<Signal>) -> bool {
        killpg(Pid::from_raw(self.0 as i32), signal).is_ok()
    }
}
