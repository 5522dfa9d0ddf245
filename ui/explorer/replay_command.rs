//! `symwalk replay` and `symwalk demo`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use symwalk::host::{Options, Purpose};
use symwalk::log::{self, LogError, ReadProgress, Reader};
use symwalk::workspace::{canonical_root, shorten_home};

use super::app::Opening;
use super::launch::{Appearance, Launch};
use super::runtime::Ending;
use super::screens::replay::Mode;
use crate::agent;
use crate::cli::{Failure, output};

/// How long a log may be read before the screen comes up without a step.
const HEAD_START: Duration = Duration::from_millis(120);

#[derive(clap::Args)]
pub struct ReplayArgs {
    /// A recording or a DSH log. Without it, choose among this workspace's DSH logs
    #[arg(value_hint = clap::ValueHint::AnyPath)]
    log: Option<PathBuf>,
    /// Show a running agent's steps as they come
    #[arg(long, group = "mode")]
    follow: bool,
    /// Write the steps as text
    #[arg(long, group = "mode")]
    print: bool,
    /// Ask every step again, and exit 1 if an answer differs
    #[arg(long, group = "mode")]
    verify: bool,
    #[command(flatten)]
    appearance: Appearance,
}

#[derive(clap::Args)]
pub struct DemoArgs {
    /// Write the steps as text
    #[arg(long)]
    print: bool,
    #[command(flatten)]
    appearance: Appearance,
}

pub fn replay(args: ReplayArgs, options: Options) -> Result<ExitCode, Failure> {
    let path = match &args.log {
        Some(path) => path.clone(),
        None => match choose(&args, &options)? {
            Ending::Replay(path) => path,
            ending => return Ok(ending.status()),
        },
    };
    let name = path.display().to_string();
    let refuse = |error: LogError| Failure::usage(format!("{name} {error}"));
    let mut reader = if args.follow { Reader::open_or_await(&path) } else { Reader::open(&path) }.map_err(refuse)?;
    if args.print {
        return agent::print(reader, &name, &options);
    } else if args.verify {
        return agent::verify(reader, &name, options);
    }

    let launch = Launch::begin(&args.appearance, "`symwalk replay --print` writes the steps as text")?;
    let began = Instant::now();
    while reader.log().require_calls().is_err() && began.elapsed() < HEAD_START {
        if reader.read_more().map_err(refuse)? == ReadProgress::AtEnd {
            reader.log().require_calls().or_else(|error| if args.follow { Ok(()) } else { Err(refuse(error)) })?;
            break;
        }
    }
    let root = agent::replay_root(reader.log(), &options)?;
    play(launch, reader, if args.follow { Mode::Live } else { Mode::Paused }, &root, options)
}

pub fn demo(args: DemoArgs, options: Options) -> Result<ExitCode, Failure> {
    let project = log::demo_project()?;
    let root = canonical_root(project.path())?;
    // The project is our own, and storing trust in a temporary folder would only leave litter.
    let options = Options { root: Some(root.clone()), trust: true, ..options };
    if args.print {
        return agent::print(Reader::demo(), "the tour", &options);
    }
    let launch = Launch::begin(&args.appearance, "`symwalk demo --print` writes the steps as text")?;
    let mut reader = Reader::demo();
    reader.read_to_end().map_err(Failure::failed)?;
    play(launch, reader, Mode::Playing, &root, options)
}

fn play(launch: Launch, reader: Reader, mode: Mode, root: &Path, options: Options) -> Result<ExitCode, Failure> {
    Ok(launch.run(options, root, Purpose::Replay, None, Opening::Replay(reader.into(), mode))?.status())
}

/// The log that the user picks, or for text output the newest.
fn choose(args: &ReplayArgs, options: &Options) -> Result<Ending, Failure> {
    let root = options.root_for(None)?;
    let Some(newest) = log::discover(&root).into_iter().next() else {
        let root = shorten_home(&root);
        return Err(Failure::usage(format!(
            "DSH has no logs of {root}; name a log or a recording, or try `symwalk demo`"
        )));
    };
    if args.print || args.verify {
        output::note(&format!("the newest log is {}", shorten_home(&newest.path)));
        return Ok(Ending::Replay(newest.path));
    }
    let launch = Launch::begin(&args.appearance, "`symwalk replay --print` writes the newest log as text")?;
    launch.run(options.clone(), &root, Purpose::Replay, None, Opening::Logs)
}
