//! The command line: its grammar, and the commands that print and end.

mod check;
mod failure;
mod flags;
mod manual;
pub mod output;
mod query;
pub mod session;
mod trust;

use std::process::ExitCode;

use clap::parser::ValueSource;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use symwalk::host::Options;

use crate::{agent, explorer};

pub use failure::Failure;
use flags::{Common, With};

/// A terminal code explorer: definitions, references, implementations and hover from language servers
#[derive(Parser)]
#[command(name = "symwalk", version, max_term_width = 110, after_help = manual::EXAMPLES)]
struct Cli {
    #[command(flatten)]
    explorer: explorer::Args,
    /// Print the effective config as YAML, with the source of each row
    #[arg(long)]
    dump_config: bool,
    #[command(flatten)]
    common: Common,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Ask one question and print the answer, as an agent would get it
    #[command(after_help = manual::QUERY_EXAMPLES)]
    Query(With<query::Args>),
    /// Verify the config: read it, start each server, and ask it real questions
    #[command(after_help = manual::CHECK_EXAMPLES)]
    Check(With<check::Args>),
    /// Serve the `lsp` tool to an agent, over standard input and output
    #[command(after_help = agent::MCP_EXAMPLES)]
    Mcp(With<agent::McpArgs>),
    /// Play an agent's queries on the source, from a recording or a DSH log
    Replay(With<explorer::ReplayArgs>),
    /// Play a scripted tour of a sample project; needs nothing installed
    Demo(With<explorer::DemoArgs>),
    /// Let language servers, and the workspace's own cordis.yml, run in this workspace
    Trust(With<trust::Args>),
    /// Print a completion script for a shell
    #[command(after_help = manual::COMPLETION_EXAMPLES)]
    Completions(With<manual::CompletionArgs>),
    /// Print the manual page, for `symwalk man | man -l -`
    Man,
}

pub fn main() -> ExitCode {
    run().unwrap_or_else(|failure| failure.report())
}

fn run() -> Result<ExitCode, Failure> {
    let mut grammar = Cli::command();
    let matches = grammar.get_matches_mut();
    if let Some(command) = matches.subcommand_name() {
        let typed = |arg: &&clap::Arg| matches.value_source(arg.get_id().as_str()) == Some(ValueSource::CommandLine);
        let own = grammar.get_arguments().filter(|arg| arg.get_help_heading() != Some(flags::HEADING));
        if let Some(stray) = own.filter(|arg| !matches!(arg.get_id().as_str(), "help" | "version")).find(typed) {
            return Err(Failure::usage(format!(
                "`{stray}` cannot stand before `{command}`; see `symwalk {command} --help`"
            )));
        }
    }
    let Cli { explorer, dump_config: dump, common, command } =
        Cli::from_arg_matches(&matches).map_err(Failure::usage)?;
    match command {
        None if dump => dump_config(common.options()?),
        None => explorer::run(explorer, common.options()?),
        Some(Command::Replay(args)) => args.run(common, explorer::replay),
        Some(Command::Demo(args)) => args.run(common, explorer::demo),
        Some(Command::Query(args)) => args.run(common, query::run),
        Some(Command::Check(args)) => args.run(common, check::run),
        Some(Command::Mcp(args)) => args.run(common, agent::mcp),
        Some(Command::Trust(args)) => args.run(common, trust::run),
        Some(Command::Completions(args)) => args.run(common, |args, _| manual::completions(args, Cli::command())),
        Some(Command::Man) => manual::man(Cli::command()),
    }
}

fn dump_config(options: Options) -> Result<ExitCode, Failure> {
    let root = options.root_for(None)?;
    output::print_line(trust::open(options, root)?.dump().trim_end())?;
    Ok(ExitCode::SUCCESS)
}
