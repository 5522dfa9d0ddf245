//! `symwalk replay --print`.

use std::process::ExitCode;

use symwalk::host::Options;
use symwalk::log::{Log, Reader, Step};
use symwalk::text::visible_line;
use symwalk::workspace::shorten_home;

use super::{indented, question, read_whole, replay_root};
use crate::cli::{Failure, output};

/// `name` is what messages call the log.
pub fn print(mut reader: Reader, name: &str, options: &Options) -> Result<ExitCode, Failure> {
    let log = read_whole(&mut reader, name)?;
    let root = replay_root(&log, options)?;
    for line in heading(&log) {
        output::print_line(&line)?;
    }
    let mut before: Option<&Step> = None;
    for (number, step) in (1..).zip(&log.steps) {
        let mut lines = vec![String::new()];
        if let Some(task) = step.task.as_ref().filter(|_| before.is_none_or(|before| before.task != step.task)) {
            lines.extend([labelled("Task", task), String::new()]);
        }
        if let Some(words) = step.words.as_ref().filter(|_| before.is_none_or(|before| before.words != step.words)) {
            lines.push(labelled(
                if step.is_a_stop() {
                    "Note"
                } else if log.scripted {
                    "Script"
                } else {
                    "Agent"
                },
                words,
            ));
        }
        lines.push(format!("{:<4} {}", format!("{number}."), question(&log, step, &root)));
        lines.extend(received(step).iter().map(|text| indented(text)));
        output::print_line(&lines.join("\n"))?;
        before = Some(step);
    }
    Ok(ExitCode::SUCCESS)
}

fn heading(log: &Log) -> impl Iterator<Item = String> {
    let title = log.title.as_ref().map(|title| labelled("Title", title));
    let scripted = log.scripted.then(|| "This is a scripted tour: a script made these calls, not a model.".to_owned());
    let root = log.root.as_ref().map(|root| labelled("Root", &shorten_home(root)));
    [title, scripted, root].into_iter().flatten()
}

fn labelled(label: &str, text: &str) -> String {
    format!("{label}: {}", visible_line(&text.split_whitespace().collect::<Vec<_>>().join(" ")))
}

fn received(step: &Step) -> Vec<String> {
    match &step.received {
        None if step.is_a_stop() => Vec::new(),
        None => vec![format!("({})", step.outcome())],
        Some(received) if received.is_error || !step.is_lesser() => {
            let notes = received.notes.iter().map(|note| format!("Note: {note}"));
            std::iter::once(received.text.clone()).chain(notes).collect()
        }
        // A read's text would bury the calls.
        Some(_) if step.place().is_some() => Vec::new(),
        Some(_) => vec![format!("({})", step.outcome())],
    }
}
