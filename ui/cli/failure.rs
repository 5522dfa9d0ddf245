//! How a command ends badly.

use std::fmt::Display;
use std::process::ExitCode;

use symwalk::config::{Problem, render_problems};
use symwalk::host::HostError;
use symwalk::seam::{self, Code};

use super::output;

/// A failed query or check.
pub const FAILED: u8 = 1;
/// Bad usage or config.
pub const USAGE: u8 = 2;

#[derive(Debug)]
pub struct Failure {
    cause: Cause,
    status: u8,
}

#[derive(Debug)]
enum Cause {
    Message(String),
    Coded(seam::Error),
    Config(Vec<Problem>),
    /// Whoever read our output has gone, which is no error.
    ClosedPipe,
}

impl Failure {
    pub fn usage(message: impl Display) -> Self {
        Self { cause: Cause::Message(message.to_string()), status: USAGE }
    }

    pub fn failed(message: impl Display) -> Self {
        Self { cause: Cause::Message(message.to_string()), status: FAILED }
    }

    pub fn is_an_unknown_name(&self) -> bool {
        matches!(&self.cause, Cause::Coded(error) if matches!(error.code, Code::UnknownName | Code::WorkspaceRequired))
    }

    pub fn status(&self) -> ExitCode {
        self.status.into()
    }

    /// Under `--json`, writes it to stdout too, as a failed query is shown.
    pub fn also_as_json(self, json: bool) -> Self {
        if json {
            self.print_json();
        }
        self
    }

    fn print_json(&self) {
        let error = match &self.cause {
            Cause::Message(message) => seam::Error::new(Code::InvalidArguments, message),
            Cause::Coded(error) => error.clone(),
            Cause::Config(problems) => {
                let errors = Vec::from_iter(problems.iter().filter(|it| it.is_error()).take(20).map(Problem::one_line));
                let code = problems.first().and_then(|problem| problem.code);
                seam::Error::new(code.unwrap_or(Code::InvalidProvider), errors.join("\n"))
            }
            Cause::ClosedPipe => return,
        };
        output::print_json(&serde_json::json!({"error": error})).ok();
    }

    /// Writes it to stderr, and gives the exit status.
    pub fn report(&self) -> ExitCode {
        match &self.cause {
            Cause::Message(message) => output::say("error", message),
            Cause::Coded(error) => output::say("error", &error.to_string()),
            Cause::Config(problems) => {
                output::say_rendered(&render_problems(problems, output::style(&std::io::stderr())))
            }
            Cause::ClosedPipe => {}
        }
        self.status()
    }
}

impl From<HostError> for Failure {
    fn from(error: HostError) -> Self {
        match error {
            HostError::Config(problems) => Self { cause: Cause::Config(problems), status: USAGE },
            HostError::Store { .. } => Self::failed(error),
            HostError::Seam(error) => Self { cause: Cause::Coded(error), status: USAGE },
            _ => Self::usage(error),
        }
    }
}

impl From<seam::Error> for Failure {
    fn from(error: seam::Error) -> Self {
        let status = match error.code {
            Code::InvalidArguments
            | Code::InvalidProvider
            | Code::Conflict
            | Code::WorkspaceRequired
            | Code::Untrusted => USAGE,
            _ => FAILED,
        };
        Self { cause: Cause::Coded(error), status }
    }
}

impl From<std::io::Error> for Failure {
    fn from(error: std::io::Error) -> Self {
        match error.kind() {
            std::io::ErrorKind::BrokenPipe => Self { cause: Cause::ClosedPipe, status: 0 },
            _ => Self::failed(error),
        }
    }
}
