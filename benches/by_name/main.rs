//! How right and how fast the answers by name are. `scripts/bench-by-name` prepares the projects and runs this.

mod accuracy;
mod sample;
mod share;
mod speed;
mod truth;

use std::path::PathBuf;

use clap::{Parser, Subcommand};

use crate::sample::Project;

type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

#[derive(Parser)]
struct Args {
    #[command(subcommand)]
    command: Command,
    /// Which identifiers are drawn.
    #[arg(long, global = true, default_value_t = 3)]
    seed: u64,
    /// Cargo passes this to every benchmark.
    #[arg(long, global = true, hide = true)]
    bench: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Compares definitions and references with those of each project's language server.
    Accuracy {
        /// The folder that keeps the servers' answers.
        #[arg(long)]
        cache: PathBuf,
        #[arg(long, default_value_t = 300)]
        samples: usize,
        /// Also list each disagreement.
        #[arg(long)]
        misses: bool,
        projects: Vec<PathBuf>,
    },
    /// Times `symwalk query` in a new process, with no server installed.
    Speed {
        #[arg(long, default_value_t = 60)]
        samples: usize,
        projects: Vec<PathBuf>,
    },
}

fn main() -> Fallible<()> {
    let Args { command, seed, .. } = Args::parse();
    match command {
        Command::Accuracy { cache, samples, misses, projects } => {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
            accuracy::print_header();
            for root in projects {
                let project = Project::read(&root)?;
                let truth = runtime.block_on(truth::load_or_ask(&project, seed, samples, &cache))?;
                runtime.block_on(accuracy::print_row(&project, &truth, misses))?;
            }
        }
        Command::Speed { samples, projects } => {
            speed::print_header();
            for root in projects {
                speed::print_rows(&Project::read(&root)?, seed, samples)?;
            }
        }
    }
    Ok(())
}
