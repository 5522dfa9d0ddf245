//! Scores the answers by name against a server's.

use std::collections::BTreeSet;

use symwalk::host::{Host, Mode, Options, Purpose};
use symwalk::seam::{Operation, Range};

use symwalk::tool::Cursor;

use crate::Fallible;
use crate::sample::Project;
use crate::share::Share;
use crate::truth::{Case, Place, Truth, ask, covers};

pub fn print_header() {
    println!(
        "| Project | Server | Samples | Definition first | First, when in another file | Listed | References found | \
         Found, where the name is spelt | Precision |\n|---|---|---|---|---|---|---|---|---|"
    );
}

pub async fn print_row(project: &Project, truth: &Truth, misses: bool) -> Fallible<()> {
    let host = Host::open(Options::default(), project.root.clone(), Purpose::Command)?;
    let [mut first, mut first_elsewhere, mut listed, mut found, mut spelt, mut confirmed]: [Share; 6] =
        Default::default();
    for Case { sample, definitions, references } in &truth.cases {
        let ours = ask((&host, Mode::ByName), project, sample, Operation::GoToDefinition).await?;
        let rank = ours.iter().position(|own| definitions.iter().any(|theirs| is_same(project, own, theirs)));
        first.count(rank == Some(0));
        listed.count(rank.is_some());
        if definitions.iter().all(|(file, _)| *file != sample.file) {
            first_elsewhere.count(rank == Some(0));
        }
        if misses && rank != Some(0) {
            println!(
                "definition of {} at {}",
                sample.word,
                show(project, &(sample.file.clone(), Range { start: sample.position, end: sample.position }))
            );
            definitions.iter().take(1).for_each(|place| println!("    server  {}", show(project, place)));
            ours.iter().take(1).for_each(|place| println!("    by name {}", show(project, place)));
        }

        let ours = ask((&host, Mode::ByName), project, sample, Operation::FindReferences).await?;
        let ours: BTreeSet<_> = ours.iter().map(|(file, range)| (file, range.start)).collect();
        let lost: Vec<_> = references.iter().filter(|(file, range)| !ours.contains(&(file, range.start))).collect();
        found.add(references.len() - lost.len(), references.len());
        confirmed.add(references.len() - lost.len(), ours.len());
        // Servers also list where a macro that uses the name is expanded, and where it goes by another.
        let spells = |(file, range): &&Place| project.files[file].slice(*range) == sample.word;
        let (lost, all): (Vec<_>, _) =
            (lost.into_iter().filter(spells).collect(), references.iter().filter(spells).count());
        spelt.add(all - lost.len(), all);
        if misses && let Some(place) = lost.first() {
            println!(
                "references of {} at {}: {} of {} lost, such as {}",
                sample.word,
                sample.place(),
                lost.len(),
                references.len(),
                show(project, place)
            );
        }
    }
    let (name, server, count) = (project.name(), &truth.server, truth.cases.len());
    println!(
        "| {name} | {server} | {count} | {first} | {first_elsewhere} | {listed} | {found} | {spelt} | {confirmed} |"
    );
    Ok(())
}

/// For a module, servers give all of its file, its start, or its package clause.
fn is_same(project: &Project, (file, range): &Place, (their_file, their_range): &Place) -> bool {
    let is_module = || {
        let line = project.files[their_file].line(their_range.start.line);
        their_range.start.character == 0 && their_range.start.line != their_range.end.line
            || line.starts_with("package ")
    };
    file == their_file && (covers(*their_range, range.start) || (*range == Range::default() && is_module()))
}

fn show(project: &Project, (file, range): &Place) -> String {
    let line: String = project.files[file].line(range.start.line).trim().chars().take(100).collect();
    format!("{}:{}: {line}", file.display(), Cursor::from(range.start))
}
