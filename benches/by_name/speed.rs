//! Times whole runs of the binary: a new process, nothing cached but by the operating system.

use std::process::Command;
use std::time::{Duration, Instant};

use symwalk::seam::Operation;

use crate::Fallible;
use crate::sample::Project;

pub fn print_header() {
    println!(
        "| Project | Lines | Operation | Median ms | 90th percentile | Slowest | Slowest name |\n|---|---|---|---|---|---|---|"
    );
}

pub fn print_rows(project: &Project, seed: u64, count: usize) -> Fallible<()> {
    let (samples, empty) = (project.sample(seed, count)?, tempfile::tempdir()?);
    for operation in Operation::ALL {
        let mut times = Vec::new();
        for sample in &samples {
            let mut command = Command::new(env!("CARGO_BIN_EXE_symwalk"));
            command.args(["query", operation.name(), &sample.place(), "--json", "--root", "."]);
            command.current_dir(&project.root).env_clear().env("HOME", empty.path()).env("PATH", empty.path());
            let start = Instant::now();
            let output = command.output()?;
            times.push((start.elapsed(), sample));
            if !String::from_utf8_lossy(&output.stdout).contains(r#""provider":"builtin""#) {
                return Err(format!("{command:?} gave no answer by name: {output:?}").into());
            }
        }
        times.sort();
        let (slowest, sample) = times.last().ok_or("the project has no source")?;
        let at = |percent: usize| times[(times.len() - 1) * percent / 100].0;
        let [median, ninetieth, slowest] = [at(50), at(90), *slowest].map(|time: Duration| time.as_millis());
        let (name, lines, noun) = (project.name(), project.lines(), operation.noun());
        println!("| {name} | {lines} | {noun} | {median} | {ninetieth} | {slowest} | `{}` |", sample.word);
    }
    Ok(())
}
