//! The flags that go before or after any command.
//!
//! They are not clap's global flags, where a `--patch` after the command would silently replace one before it.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::process::ExitCode;

use std::time::Duration;

use clap::ValueHint;
use symwalk::host::{Options, Wait};

use super::Failure;

pub const HEADING: &str = "Config and workspace";

#[derive(clap::Args)]
pub struct Common {
    /// Use exactly this cordis.yml or patch file, with no presets; - is standard input
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    config: Option<PathBuf>,
    /// Use exactly this DSH profile
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    profile: Option<String>,
    /// Apply a patch file on top; may be repeated
    #[arg(long = "patch", value_name = "FILE", help_heading = HEADING)]
    patches: Vec<PathBuf>,
    /// The workspace root [default: the nearest folder with .git]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = HEADING)]
    root: Option<PathBuf>,
    /// Trust the workspace and its cordis.yml for this run
    #[arg(long, help_heading = HEADING)]
    trust: bool,
}

impl Common {
    pub fn options(self) -> Result<Options, Failure> {
        let Self { config, profile, patches, root, trust } = self;
        if config.is_some() && profile.is_some() {
            return Err(Failure::usage("--config and --profile each name the whole config; give one"));
        }
        Ok(Options { config, profile, patches, root, trust, ..Options::default() })
    }

    fn then(self, later: Self) -> Result<Self, Failure> {
        Ok(Self {
            config: once("--config", self.config, later.config)?,
            profile: once("--profile", self.profile, later.profile)?,
            patches: [self.patches, later.patches].concat(),
            root: once("--root", self.root, later.root)?,
            trust: self.trust || later.trust,
        })
    }
}

fn once<T>(flag: &str, before: Option<T>, after: Option<T>) -> Result<Option<T>, Failure> {
    match (before, after) {
        (Some(_), Some(_)) => Err(Failure::usage(format!("{flag} is given twice"))),
        (before, after) => Ok(before.or(after)),
    }
}

// How long a command waits. A doc comment here would become the command's help.
#[derive(clap::Args)]
pub struct Timeout {
    /// Give up on an answer after this long [default: on a terminal, once the server has stopped making progress]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
}

impl Timeout {
    pub fn apply(&self, options: Options) -> Options {
        let is_watched = std::io::stderr().is_terminal();
        let usual = if is_watched { Wait::WhileProgressing } else { Wait::AsConfigured };
        Options { wait: self.timeout.map_or(usual, Wait::AtMost), ..options }
    }
}

fn seconds(text: &str) -> Result<Duration, String> {
    let limit =
        text.strip_suffix('s').unwrap_or(text).parse().ok().and_then(|count| Duration::try_from_secs_f64(count).ok());
    limit.filter(|limit| !limit.is_zero()).ok_or_else(|| "give a number of seconds above 0, such as 300".into())
}

// A command's own arguments and the common flags after it. A doc comment here would become the command's help.
#[derive(clap::Args)]
pub struct With<T: clap::Args> {
    #[command(flatten)]
    args: T,
    #[command(flatten)]
    common: Common,
}

impl<T: clap::Args> With<T> {
    pub fn run(
        self,
        before: Common,
        command: impl FnOnce(T, Options) -> Result<ExitCode, Failure>,
    ) -> Result<ExitCode, Failure> {
        command(self.args, before.then(self.common)?.options()?)
    }
}
