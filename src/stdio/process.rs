//! A server's process group: started, guarded and swept.

use std::io;
use std::path::Path;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;
use tokio::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command};
use tokio::time::{sleep, timeout};

use super::{Settings, activity};

/// Kills the group named by its argument when its input closes, which happens however symwalk ends. The kernel's
/// parent-death signal would reach only the leader, and would fire when the spawning thread ends.
const GUARD: &str = r#"trap '' HUP INT TERM; read -r _; kill -s KILL -- "-$0""#;
const SWEEP_POLL: Duration = Duration::from_millis(5);

pub struct Pipes {
    pub stdin: ChildStdin,
    pub stdout: ChildStdout,
    pub stderr: ChildStderr,
}

/// Dropping it kills the group.
pub struct Process {
    leader: Child,
    group: Pid,
    guard: Option<Child>,
    swept: bool,
}

impl Process {
    pub fn spawn(program: &Path, settings: &Settings, root: &Path) -> io::Result<(Self, Pipes)> {
        let mut command = Command::new(program);
        command.args(&settings.args).env_clear().envs(settings.environment()).env("PWD", root).current_dir(root);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).process_group(0);
        let mut leader = command.spawn()?;
        let (Some(id), Some(stdin), Some(stdout), Some(stderr)) =
            (leader.id(), leader.stdin.take(), leader.stdout.take(), leader.stderr.take())
        else {
            return Err(io::ErrorKind::BrokenPipe.into());
        };
        let mut guard = Command::new("/bin/sh");
        guard.args(["-c", GUARD, &id.to_string()]).env_clear().current_dir("/").process_group(0).kill_on_drop(true);
        // Where there is no shell, the server still sees its input close.
        let guard = guard.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok();
        Ok((Self { leader, group: Pid::from_raw(id as i32), guard, swept: false }, Pipes { stdin, stdout, stderr }))
    }

    pub fn id(&self) -> u32 {
        self.group.as_raw() as u32
    }

    /// Waits for the leader alone.
    pub async fn exited(&mut self) -> Option<ExitStatus> {
        self.leader.wait().await.ok()
    }

    pub fn terminate(&self) {
        killpg(self.group, Signal::SIGTERM).ok();
    }

    /// Gives the group `grace` to end after [`Process::terminate`], and kills what is left.
    pub async fn sweep(mut self, grace: Duration) {
        if timeout(grace, self.emptied()).await.is_err() {
            killpg(self.group, Signal::SIGKILL).ok();
            timeout(grace.max(Duration::from_secs(1)), self.emptied()).await.ok();
        }
        self.swept = true;
        if let Some(guard) = &mut self.guard {
            guard.kill().await.ok();
        }
    }

    async fn emptied(&mut self) {
        self.exited().await;
        // The signal also finds dead members that nobody has collected, as in a container without an init.
        while killpg(self.group, None).is_ok() && activity::has_live_members(self.id()) {
            sleep(SWEEP_POLL).await;
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if !self.swept {
            killpg(self.group, Signal::SIGKILL).ok();
        }
    }
}
