//! The front ends for agents: the MCP server, and replays as text.

mod mcp;
mod print;
mod verify;

use std::path::{Path, PathBuf};

pub use mcp::{MCP_EXAMPLES, McpArgs, mcp};
pub use print::print;
use symwalk::host::Options;
use symwalk::log::{Action, Log, Reader, Step};
use symwalk::text::{visible, visible_line};
use symwalk::workspace::canonical_root;
pub use verify::verify;

use crate::cli::{Failure, output};

/// Where a log's files are looked for: `--root`, else its own root if that is here, else the current workspace.
pub fn replay_root(log: &Log, options: &Options) -> Result<PathBuf, Failure> {
    let own = log.root.as_deref().filter(|root| root.is_absolute() && options.root.is_none());
    match own.and_then(|root| canonical_root(root).ok()) {
        Some(root) => Ok(root),
        None => Ok(options.root_for(None)?),
    }
}

/// The whole of a log that has calls. What had to be left out is said on stderr.
fn read_whole(reader: &mut Reader, name: &str) -> Result<Log, Failure> {
    let refuse = |error| Failure::usage(format!("{name} {error}"));
    let log = reader.read_to_end().map_err(refuse)?.clone();
    let first = log.first_skipped.as_deref().unwrap_or_default();
    match log.skipped_lines {
        0 => {}
        1 => output::say("warning", &format!("1 bad line of {name} was skipped, {first}")),
        lines => output::say("warning", &format!("{lines} bad lines of {name} were skipped, first {first}")),
    }
    if log.unfinished {
        output::say("warning", &format!("the last line of {name} is unfinished, and was skipped"));
    }
    log.require_calls().map_err(refuse).map(|()| log)
}

/// One line that says what a step asked, under the tool's own names.
fn question(log: &Log, step: &Step, root: &Path) -> String {
    let line = match &step.action {
        Action::Lsp(call) => {
            let symbol = log.symbol(step, root).map(|symbol| format!(" ({symbol})")).unwrap_or_default();
            format!("{} {}:{}{symbol}", call.operation, call.file_path.display(), call.cursor())
        }
        Action::Invalid { arguments } => format!("invalid call {arguments:.200}"),
        Action::Stop(place) => format!("stop {place} ({})", step.symbol.as_deref().unwrap_or_default()),
        Action::Read { path, line } => format!("read {path}:{line}"),
        Action::Grep { pattern, path: None } => format!("grep {pattern}"),
        Action::Grep { pattern, path: Some(path) } => format!("grep {pattern} in {path}"),
    };
    visible_line(&line).into()
}

/// Text that belongs to the step above it. Indented, none of its lines can pass for a step.
fn indented(text: &str) -> String {
    let line = |line| format!("     {}", visible(line)).trim_end().to_owned();
    text.lines().map(line).collect::<Vec<_>>().join("\n")
}
