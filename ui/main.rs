//! The `symwalk` binary: reads the command line and hands over to one front end.

mod agent;
mod cli;
mod explorer;

use std::process::ExitCode;

fn main() -> ExitCode {
    cli::main()
}
