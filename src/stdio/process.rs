//! A server's process group: started, guarded and swept.

use std::io;
use std::path::Path;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use tokio::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command};
use tokio::time::{sleep, timeout};

use super::launch::Launch;
use crate::os::group::{self, ProcessGroup};

const SWEEP_POLL: Duration = Duration::from_millis(5);

pub struct Pipes {
    pub stdin: ChildStdin,
    pub stdout: ChildStdout,
    pub stderr: ChildStderr,
}

/// Dropping it kills the group.
pub struct Process {
    leader: Child,
    group: ProcessGroup,
    guard: Option<Child>,
    swept: bool,
}

impl Process {
    pub fn spawn(program: &Path, launch: &Launch, root: &Path) -> io::Result<(Self, Pipes)> {
        let mut command = Command::from(group::leader(program));
        command.args(&launch.args).env_clear().envs(&launch.env).env("PWD", root).current_dir(root);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut leader = command.spawn()?;
        let (Some(id), Some(stdin), Some(stdout), Some(stderr)) =
            (leader.id(), leader.stdin.take(), leader.stdout.take(), leader.stderr.take())
        else {
            return Err(io::ErrorKind::BrokenPipe.into());
        };
        let mut guard = Command::from(ProcessGroup(id).guard());
        guard.kill_on_drop(true);
        // Where there is no shell, the server still sees its input close.
        let guard = guard.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok();
        Ok((Self { leader, group: ProcessGroup(id), guard, swept: false }, Pipes { stdin, stdout, stderr }))
    }

    pub fn id(&self) -> u32 {
        self.group.0
    }

    /// Waits for the leader alone.
    pub async fn exited(&mut self) -> Option<ExitStatus> {
        self.leader.wait().await.ok()
    }

    pub fn terminate(&self) {
        self.group.terminate();
    }

    /// Gives the group `grace` to end after [`Process::terminate`], and kills what is left.
    pub async fn sweep(mut self, grace: Duration) {
        if timeout(grace, self.emptied()).await.is_err() {
            self.group.kill();
            timeout(grace.max(Duration::from_secs(1)), self.emptied()).await.ok();
        }
        self.swept = true;
        if let Some(guard) = &mut self.guard {
            guard.kill().await.ok();
        }
    }

    async fn emptied(&mut self) {
        self.exited().await;
        while self.group.is_alive() {
            sleep(SWEEP_POLL).await;
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if !self.swept {
            self.group.kill();
        }
    }
}
