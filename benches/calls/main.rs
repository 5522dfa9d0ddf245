//! How well callers and callees agree with a server's own call hierarchy. `scripts/bench-calls` prepares the projects
//! and runs this.

#[allow(dead_code)]
#[path = "../peers/process.rs"]
mod process;
#[path = "../peers/rpc.rs"]
mod rpc;
#[allow(dead_code)]
#[path = "../by_name/sample.rs"]
mod sample;
mod score;
#[path = "../by_name/share.rs"]
mod share;
mod truth;

use std::path::PathBuf;

use clap::Parser;

use crate::sample::Project;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
type Fallible<T> = Result<T>;

#[derive(Parser)]
struct Args {
    /// The folder that keeps the servers' answers.
    #[arg(long)]
    cache: PathBuf,
    /// How many functions are drawn from each project.
    #[arg(long, default_value_t = 30)]
    samples: usize,
    /// Which functions are drawn.
    #[arg(long, default_value_t = 3)]
    seed: u64,
    /// Measure only the project whose folder has this name.
    #[arg(long)]
    only: Vec<String>,
    /// Also list each disagreement.
    #[arg(long)]
    misses: bool,
    /// Cargo passes this to every benchmark.
    #[arg(long, hide = true)]
    bench: bool,
    projects: Vec<PathBuf>,
}

fn main() -> Result<()> {
    let Args { cache, samples, seed, only, misses, projects, .. } = Args::parse();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    score::print_header();
    for root in projects.iter().filter(|root| only.is_empty() || only.iter().any(|name| root.ends_with(name))) {
        let project = Project::read(root)?;
        let truth = truth::load_or_ask(&project, seed, samples, &cache)?;
        runtime.block_on(score::print_rows(&project, &truth, misses))?;
    }
    Ok(())
}
