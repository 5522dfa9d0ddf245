//! `symwalk replay --verify`: every call asked again, so that a walk checked by hand tests a config.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use symwalk::host::{Host, Mode, Options, Purpose};
use symwalk::log::{Difference, Hit, Log, Reader, Step};
use symwalk::seam::{Answer, Code, Error, QueryResult};
use symwalk::tool::{Call, render};
use symwalk::workspace::shorten_home;

use super::{indented, question, read_whole, replay_root};
use crate::cli::{Failure, output, session};

/// Of the locations that came or went, and of a hover's lines, this many are listed.
const SHOWN: usize = 10;

/// `name` is what messages call the log.
pub fn verify(mut reader: Reader, name: &str, options: Options) -> Result<ExitCode, Failure> {
    let log = read_whole(&mut reader, name)?;
    let root = verify_root(&log, reader.path(), &options)?;
    let current = options.root_for(None)?;
    if root != current {
        let (root, current) = (shorten_home(&root), shorten_home(&current));
        output::note(&format!("verifying {root}, not the current workspace {current}; --root chooses another"));
    }
    let host = Host::open(options, root, Purpose::Replay)?;
    let root = shorten_home(host.root());
    if host.trust_question().is_some() {
        let why = format!("asking again starts language servers in {root}, which is not trusted");
        let remedy = "run `symwalk trust` there, or add --trust or --config";
        return Err(Error::new(Code::Untrusted, format!("{why}; {remedy}")).into());
    }
    host.warnings().iter().for_each(|warning| output::say("warning", warning));
    session::run(&host, async {
        let (mut asked, mut differing, mut failed) = (0, 0, 0);
        for (number, step) in (1..).zip(&log.steps).filter(|(_, step)| !step.is_lesser()) {
            let (verdict, details) = match comparable_call(&log, step, host.root()) {
                Err(why) => ("skipped", why.to_owned()),
                Ok(call) => {
                    let mut today = session::ask(&host, &call, Mode::Complete).await;
                    let difference = log.compare(step, host.root(), &mut today, host.limits());
                    asked += 1;
                    differing += usize::from(!difference.same);
                    match &today {
                        _ if !difference.same => ("DIFFERS", details(step, &difference, &today, &host)),
                        Err(error) if error.code.is_of_the_environment() => {
                            failed += 1;
                            ("FAILED", details(step, &difference, &today, &host))
                        }
                        Err(_) => ("same", difference.summary),
                        Ok(_) => ("same", String::new()),
                    }
                }
            };
            let line = format!("{:<4} {verdict:<7} {}", format!("{number}."), question(&log, step, host.root()));
            // A reader that has gone must not turn a difference into success.
            output::print_line(format!("{line}\n{}", indented(&details)).trim_end()).ok();
        }
        let unverified = log.steps.iter().filter(|step| !step.is_lesser()).count() - asked + log.skipped_lines;
        let rest = if unverified > 0 { format!("; {unverified} skipped") } else { String::new() };
        match (asked, differing) {
            (0, _) => Err(Failure::usage(format!("{name} holds no answered call, so nothing was verified"))),
            (_, 0) if failed > 0 => Err(Failure::usage(format!(
                "{failed} of {asked} calls got no answer then or now in {root}, which verifies nothing{rest}"
            ))),
            (_, 0) if log.is_damaged() => Err(Failure::usage(format!(
                "{name} is damaged, so only a part was verified: {asked} of its answers are the same in {root}{rest}"
            ))),
            (_, 0) => Ok(output::print_line(&format!("{asked} of {asked} answers are the same in {root}{rest}"))?),
            _ => Err(Failure::failed(format!("{differing} of {asked} answers differ in {root}{rest}"))),
        }?;
        Ok(ExitCode::SUCCESS)
    })
}

/// A walk that is kept in the current workspace tests that workspace, even if the checkout that made it is here too.
fn verify_root(log: &Log, file: Option<&Path>, options: &Options) -> Result<PathBuf, Failure> {
    let current = options.root_for(None)?;
    let is_kept_here = file.and_then(|file| file.canonicalize().ok()).is_some_and(|file| file.starts_with(&current));
    let mut calls = log.steps.iter().filter_map(|step| log.local_call(step, &current));
    let fits = calls.any(|call| call.file_path.is_relative() && current.join(call.file_path).is_file());
    if is_kept_here && fits { Ok(current) } else { replay_root(log, options) }
}

/// The call to make, or why today's answer would say nothing about the config.
fn comparable_call(log: &Log, step: &Step, root: &Path) -> Result<Call, &'static str> {
    let call = log.local_call(step, root).ok_or("its arguments are no call")?;
    let failed_with = |code: Code| step.received.as_ref().is_some_and(|it| it.code == Some(code.to_string()));
    if step.received.is_none() || failed_with(Code::Cancelled) {
        return Err("the agent never got its answer");
    }
    if failed_with(Code::SourceRefused) && call.file_path.is_absolute() {
        return Err("it was refused for lying outside the root");
    }
    Ok(call)
}

fn details(step: &Step, difference: &Difference, today: &Result<Answer, Error>, host: &Host) -> String {
    let mut lines = vec![difference.summary.clone()];
    let hits = |hits: &[Hit]| hits.iter().map(Hit::to_string).collect();
    let split = |text: &str| text.lines().map(str::to_owned).collect();
    match today {
        Err(error) => lines.push(error.message()),
        Ok(answer) => {
            let (gone, come): (Vec<String>, Vec<String>) = match &answer.result {
                QueryResult::Locations { .. } => (hits(&difference.removed), hits(&difference.added)),
                QueryResult::Hover { .. } => {
                    let then: Vec<String> = split(step.received.as_ref().map_or("", |received| &received.text));
                    let now: Vec<String> = split(&render(&answer.result, host.limits()));
                    let only =
                        |of: &[String], not: &[String]| of.iter().filter(|it| !not.contains(it)).cloned().collect();
                    (only(&then, &now), only(&now, &then))
                }
            };
            for (sign, changed) in [('-', gone), ('+', come)] {
                lines.extend(changed.iter().take(SHOWN).map(|line| format!("{sign} {line}")));
                lines.extend((changed.len() > SHOWN).then(|| format!("{sign} … {} more", changed.len() - SHOWN)));
            }
            lines.extend(answer.notes.iter().map(|note| format!("Note: {note}")));
        }
    }
    lines.join("\n")
}
