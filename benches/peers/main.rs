//! symwalk beside Helix, Neovim and DSH, and alone at two sizes. Run it with `scripts/bench`.

mod askers;
mod complete;
mod editors;
mod lab;
mod process;
mod queries;
mod report;
mod rpc;
mod screens;
mod terminal;
mod wide;

use std::process::ExitCode;
use std::time::Instant;

use lab::Lab;
use report::{Figure, Report};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// One experiment, which may fill several lines of a table.
struct Row(&'static str, fn(&Lab) -> Result<Vec<Figure>>);

fn main() -> Result<ExitCode> {
    let (flags, words): (Vec<_>, Vec<_>) = std::env::args().skip(1).partition(|word| word.starts_with("--"));
    let all =
        [screens::ROWS, queries::ROWS, complete::ROWS, wide::explorer::ROWS, wide::commands::ROWS, wide::replay::ROWS];
    let is_chosen = |row: &&Row| words.is_empty() || words.iter().any(|word| row.0.contains(word));
    let rows: Vec<&Row> = all.into_iter().flatten().filter(is_chosen).collect();
    if rows.is_empty() {
        return Err("no row has such a name; see `scripts/bench --list`".into());
    }
    // `cargo test --all-targets` runs this too, without `--bench`.
    if flags != ["--bench"] {
        rows.iter().for_each(|Row(name, _)| println!("{name}"));
        return Ok(ExitCode::SUCCESS);
    }

    let (lab, mut report) = (Lab::new()?, Report::default());
    for Row(name, run) in rows {
        let began = Instant::now();
        let outcome = run(&lab);
        let problem = outcome.as_ref().err().map(|error| format!(": FAILED: {error}")).unwrap_or_default();
        eprintln!("{name} ({:.1} s){problem}", began.elapsed().as_secs_f64());
        report.add(name, outcome);
    }
    print!("{}\n{report}", lab.describe());
    Ok(if report.has_failures() { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}
