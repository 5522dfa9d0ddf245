//! The command line: its grammar, and the commands that print and end.

mod calls;
mod check;
mod failure;
pub mod flags;
mod manual;
pub mod output;
mod query;
pub mod session;
pub mod target;
mod trust;

use std::process::ExitCode;

use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};
use symwalk::config;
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
    /// Print who calls a function, and who calls them, or the paths to it from another
    #[command(after_help = manual::CALLS_EXAMPLES)]
    Callers(With<calls::CallersArgs>),
    /// Print what a function calls, and what that calls
    #[command(after_help = manual::CALLS_EXAMPLES)]
    Callees(With<calls::Args>),
    /// Verify the config: read it, start each server, and ask it real questions
    #[command(after_help = manual::CHECK_EXAMPLES)]
    Check(With<check::Args>),
    /// Serve the `lsp` and `calls` tools to an agent, over standard input and output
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
    refuse_strays(&grammar, &matches)?;
    let Cli { explorer, dump_config: dump, common, command } =
        Cli::from_arg_matches(&matches).map_err(Failure::usage)?;
    match command {
        None if dump => dump_config(common.options()?),
        None => explorer::run(explorer, common.options()?).map_err(|failure| {
            misspelt_command(&grammar, &matches).filter(|_| failure.is_an_unknown_name()).unwrap_or(failure)
        }),
        Some(Command::Replay(args)) => args.run(common, explorer::replay),
        Some(Command::Demo(args)) => args.run(common, explorer::demo),
        Some(Command::Query(args)) => args.run(common, query::run),
        Some(Command::Callers(args)) => args.run(common, calls::callers),
        Some(Command::Callees(args)) => args.run(common, calls::callees),
        Some(Command::Check(args)) => args.run(common, check::run),
        Some(Command::Mcp(args)) => args.run(common, agent::mcp),
        Some(Command::Trust(args)) => args.run(common, trust::run),
        Some(Command::Completions(args)) => args.run(common, |args, _| manual::completions(args, Cli::command())),
        Some(Command::Man) => manual::man(Cli::command()),
    }
}

/// The explorer's arguments stand at the top level, where clap would let any command take and ignore them.
fn refuse_strays(grammar: &clap::Command, matches: &ArgMatches) -> Result<(), Failure> {
    let typed = |arg: &&Arg| matches.value_source(arg.get_id().as_str()) == Some(ValueSource::CommandLine);
    let own = grammar.get_arguments().filter(|arg| arg.get_help_heading() != Some(flags::HEADING));
    let own = Vec::from_iter(own.filter(|arg| !matches!(arg.get_id().as_str(), "help" | "version")).filter(typed));
    let dumps = |arg: &&&Arg| arg.get_long() == Some("dump-config");
    let refusal = match (matches.subcommand_name(), own.as_slice()) {
        (_, []) => None,
        (Some(command), [stray, ..]) => Some(format!("`{stray}` cannot stand before `{command}`")),
        (None, _) if own.iter().any(|arg| dumps(&arg)) => {
            own.iter().find(|arg| !dumps(arg)).map(|stray| format!("`{stray}` cannot go with `--dump-config`"))
        }
        (None, _) => None,
    };
    refusal.map_or(Ok(()), |refusal| Err(Failure::usage(refusal)))
}

/// A misspelt command is read as a symbol's name.
fn misspelt_command(grammar: &clap::Command, matches: &ArgMatches) -> Option<Failure> {
    let word = matches.get_raw(grammar.get_positionals().next()?.get_id().as_str())?.next()?.to_str()?;
    let near = config::nearest(word, grammar.get_subcommands().map(clap::Command::get_name))?;
    Some(Failure::usage(format!("`{word}` is no file or command; did you mean `symwalk {near}`?")))
}

fn dump_config(options: Options) -> Result<ExitCode, Failure> {
    let root = options.root_for(None)?;
    let host = trust::open(options, root)?;
    if host.providers().is_empty() {
        output::say("warning", "the config has no servers; `symwalk check` tells more");
    }
    output::print_line(host.dump().trim_end())?;
    Ok(ExitCode::SUCCESS)
}
