//! Examples for `--help`, the manual page and shell completions.

use std::process::ExitCode;

use clap_complete::Shell;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};

use super::{Failure, output};

pub const EXAMPLES: &str = "\
Examples:
  symwalk                                 pick a file of this project; ? shows the keys
  symwalk src/app.py:120:9                open it at line 120, column 9
  rg -n total | symwalk                   step through a search, errors or a trace
  symwalk --continue                      go on with the last trail
  symwalk Cart.total                       open a symbol by its name
  symwalk query refs src/app.py:120:9     print the references of the name there
  symwalk callers Cart.total --depth 3    print who calls it, and who calls them
  symwalk check --config cordis.yml       verify a config with real queries
  symwalk mcp --record run.jsonl          serve an agent, and record what it asks
  symwalk replay run.jsonl --follow       watch that agent from a second terminal
  symwalk demo                            a tour that needs nothing installed

Exit status:
  0  an answer, even an empty one
  1  a failed query or check
  2  bad usage or config, or a workspace that is not trusted";

pub const QUERY_EXAMPLES: &str = r#"Examples:
  symwalk query def src/app.py:120:9
  symwalk query hover Cart.total
  symwalk query refs src/app.py:120:9 --lines | fzf
  vim -q <(symwalk query refs src/app.py:120:9 --lines)
  symwalk query refs src/app.py:120:9 --by-name
  symwalk query --stdin < calls.jsonl

A call for --stdin, whose file_path is relative to the root:
  {"operation":"hover","file_path":"a.py","line":120,"character":9}"#;

pub const CALLS_EXAMPLES: &str = "\
Examples:
  symwalk callers Till.total --depth 3
  symwalk callers src/dict.c:dictRehash --no-tests
  symwalk callers call --from readQueryFromClient
  symwalk callees src/app.py:120:9 --mermaid

Exit status: 0 for a tree, even an empty one; 1 if the name is unknown, or several things have it.";

pub const CHECK_EXAMPLES: &str = "\
Examples:
  symwalk check
  symwalk check --config cordis.yml src/app.py:120:9
  symwalk check --profile web --json

Exit status: 0 if nothing is wrong; 1 if a server failed; 2 if the config has errors or lacks trust.";

pub const COMPLETION_EXAMPLES: &str = "\
Examples:
  symwalk completions bash > ~/.local/share/bash-completion/completions/symwalk
  symwalk completions zsh > ~/.zfunc/_symwalk
  symwalk completions fish > ~/.config/fish/completions/symwalk.fish";

const FILES: &str = "\
cordis.yml in the root                    the workspace's servers, once trusted
$XDG_CONFIG_HOME/symwalk/cordis.yml       your servers
$XDG_CONFIG_HOME/symwalk/keys.yml         your keys
$XDG_CONFIG_HOME/symwalk/themes/          your themes
$XDG_STATE_HOME/symwalk/trust/            the workspaces that you trust
$XDG_STATE_HOME/symwalk/trails/           your saved trails
$XDG_CACHE_HOME/symwalk/projects/         servers' indexes and build output
$DSH_HOME, else ~/.dsh                    DSH's profiles and logs";

#[derive(clap::Args)]
pub struct CompletionArgs {
    shell: Shell,
}

pub fn completions(args: CompletionArgs, mut grammar: clap::Command) -> Result<ExitCode, Failure> {
    // Into memory first: the generator panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut grammar, "symwalk", &mut script);
    print(&script)
}

/// One page, with a section for each command.
pub fn man(grammar: clap::Command) -> Result<ExitCode, Failure> {
    let mut grammar = grammar.disable_help_subcommand(true);
    let usage = grammar.render_usage().to_string();
    grammar.build();
    let (top, mut page) = (Man::new(grammar.clone()), Vec::new());
    top.render_title(&mut page)?;
    top.render_name_section(&mut page)?;
    verbatim("SYNOPSIS", &usage.replace("Usage: ", "").replace("\n       ", "\n")).to_writer(&mut page)?;
    top.render_options_section(&mut page)?;
    for command in grammar.get_subcommands() {
        let own = |arg: clap::Arg| {
            if arg.get_help_heading().is_some() || arg.get_id() == "help" { arg.hide(true) } else { arg }
        };
        let mut command = command.clone().mut_args(own).help_template("{about}\n\n{usage}\n\n{all-args}{after-help}");
        let title = format!("SYMWALK {}", command.get_name().to_uppercase());
        command = command.term_width(72);
        verbatim(&title, &command.render_help().to_string()).to_writer(&mut page)?;
    }
    verbatim("EXAMPLES", EXAMPLES.trim_start_matches("Examples:\n")).to_writer(&mut page)?;
    verbatim("FILES", FILES).to_writer(&mut page)?;
    print(&page)
}

fn verbatim(title: &str, text: &str) -> Roff {
    let mut section = Roff::new();
    section.control("SH", [title]).control("nf", []).text([roman(text.trim_end())]).control("fi", []);
    section
}

fn print(bytes: &[u8]) -> Result<ExitCode, Failure> {
    output::print_line(String::from_utf8_lossy(bytes).trim_end())?;
    Ok(ExitCode::SUCCESS)
}
