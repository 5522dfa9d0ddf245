//! `symwalk callers` and `symwalk callees`.

use std::num::NonZeroU8;
use std::process::ExitCode;

use symwalk::host::{Mode, Options};
use symwalk::navigate::{self, Direction, Reach, Walker};
use symwalk::seam::Cancel;

use super::flags::Timeout;
use super::{Failure, output, session, target, trust};

#[derive(clap::Args)]
pub struct Args {
    /// NAME, TYPE.NAME, PATH:NAME or FILE:LINE:COL
    target: String,

    /// How many levels to give [default: 2, and with --from as many as it takes]
    #[arg(long, value_name = "N")]
    depth: Option<NonZeroU8>,

    /// Print the tree as one line of JSON, with lines and columns that count from 1
    #[arg(long)]
    json: bool,

    /// Print a Mermaid graph
    #[arg(long, conflicts_with = "json")]
    mermaid: bool,

    /// Leave out test code
    #[arg(long)]
    no_tests: bool,

    /// Answer from syntax trees alone; it starts no server, and needs no trust
    #[arg(long)]
    by_name: bool,

    #[command(flatten)]
    timeout: Timeout,
}

#[derive(clap::Args)]
pub struct CallersArgs {
    #[command(flatten)]
    tree: Args,

    /// Give only the paths by which this function reaches the target, shortest first
    #[arg(long, value_name = "OTHER")]
    from: Option<String>,
}

pub fn callers(args: CallersArgs, options: Options) -> Result<ExitCode, Failure> {
    run(Direction::Callers, &args.tree, args.from.as_deref(), options)
        .map_err(|failure| failure.also_as_json(args.tree.json))
}

pub fn callees(args: Args, options: Options) -> Result<ExitCode, Failure> {
    run(Direction::Callees, &args, None, options).map_err(|failure| failure.also_as_json(args.json))
}

fn run(direction: Direction, args: &Args, from: Option<&str>, options: Options) -> Result<ExitCode, Failure> {
    let options = args.timeout.apply(options);
    let start = target::exact(&args.target, &options)?;
    let from = from
        .map(|from| target::exact(from, &Options { root: Some(start.root.clone()), ..options.clone() }))
        .transpose()?;
    let host = trust::open_to_ask(options, start.root.clone(), Some(&start.file), args.by_name)?;
    let mode = if args.by_name { Mode::ByName } else { Mode::Complete };
    session::run(&host, async {
        let reach = Reach { direction, depth: args.depth, has_tests: !args.no_tests };
        let mut walker = Walker::new(&*host, mode, &Cancel::default());
        let grown =
            session::with_progress(&host, |_| walker.grow(start.place(), from.map(|from| from.place()), reach)).await;
        let tree = grown.map_err(|error| Failure::from(error).also_as_json(args.json))?;
        if args.json {
            output::print_json(&tree.to_json(host.root()))?;
            return Ok(ExitCode::SUCCESS);
        }
        let text =
            if args.mermaid { navigate::mermaid(&tree) } else { navigate::indented(&tree, &std::env::current_dir()?) };
        let printed = output::print_line(&text);
        tree.notes.iter().for_each(|note| output::note(&note.to_string()));
        Ok(printed.map(|()| ExitCode::SUCCESS)?)
    })
}
