//! What a server's behaviour means, and how to mend it.

use std::path::Path;
use std::time::Duration;

use super::Plan;
use super::coverage::Coverage;
use super::judge::{ColumnUnit, RangeFit};
use super::observe::Seen;
use super::report::duration;
use super::trial::{Finding, Trial};
use crate::config::{Field, Problem, ServerDefinition, Severity};
use crate::host::{self, Host, Layer, Slot};
use crate::seam::{Code, Detail, Discovery, Error, Location, Note};
use crate::stdio::counts_code_points;
use crate::tool::{Cursor, display_path};

/// A shorter load is over before an agent could ask.
const NOTICEABLE: Duration = Duration::from_millis(100);

pub(super) fn note(slot: &Slot, note: &Note) -> Problem {
    let names_the_server = matches!(note, Note::ServerReports { .. } | Note::MayNotHaveLoaded(_));
    Problem::warning(if names_the_server { note.to_string() } else { format!("{}: {note}", slot.server.id()) })
}

/// A stream's first few lines.
fn quoted(stream: &str, text: &str) -> String {
    let mut lines = text.trim().lines();
    let shown = Vec::from_iter(lines.by_ref().take(8).map(|line| &line[..line.floor_char_boundary(300)])).join("\n");
    format!("{stream}: {shown}{}", if lines.next().is_some() { "\n…" } else { "" })
}

/// A problem that says which server it is about.
fn about(slot: &Slot, field: Field, severity: Severity, message: &str) -> Problem {
    placed(slot, field, Problem::new(severity, format!("{}: {message}", slot.server.id())))
}

fn about_error(slot: &Slot, field: Field, error: &Error) -> Problem {
    let problem = match error.server {
        Some(_) => placed(slot, field, Problem::error(error.headline())),
        None => about(slot, field, Severity::Error, &error.headline()),
    };
    problem.code(error.code)
}

/// A preset has no line that the user could edit.
fn placed(slot: &Slot, field: Field, problem: Problem) -> Problem {
    if slot.layer == Layer::Preset { problem } else { problem.at(slot.server.origins.of(field)) }
}

pub(super) fn failure(slot: &Slot, error: &Error, seen: &Seen, host: &Host, plan: &Plan) -> Problem {
    let mut detail = Vec::from_iter(error.detail_lines());
    let already_quoted = |first: &str| {
        let start = &first[..first.floor_char_boundary(80)];
        error.details.iter().any(|it| matches!(it, Detail::Stdout(text) | Detail::Stderr(text) if text.contains(start)))
    };
    for (stream, text) in [("stderr began", seen.stderr.trim()), ("stdout", seen.stray.trim())] {
        if text.lines().next().is_some_and(|first| !already_quoted(first)) {
            detail.push(quoted(stream, text));
        }
    }
    let starting = seen.hung || error.code == Code::StartFailed;
    if let Some(fix) = slot.fix_for_size(error) {
        return about_error(slot, Field::MaxDocumentBytes, error).fix(fix);
    }
    let fix = match error.code {
        Code::Timeout | Code::NotReady if let Some(fix) = host.fix_for_timeout(plan.start_limit) => fix,
        _ if starting => slot.fix_for_command(host.root()).unwrap_or_else(|| how_to_start(slot, seen)),
        Code::NotReady => "it is still loading: raise the tool's `timeoutMs`, or give a smaller --root".into(),
        Code::Timeout => "it initialised and then fell silent: see its stderr, or raise the tool's `timeoutMs`".into(),
        Code::SourceRefused | Code::InvalidPosition => {
            return Problem::error(error.message()).code(error.code);
        }
        Code::MalformedResponse => "it does not follow the protocol: update it, or choose another server".into(),
        _ => "see what it wrote; its `initializationOptions` or `configuration` may be at fault".into(),
    };
    about_error(slot, Field::Command, error).detail(detail.join("\n")).fix(fix)
}

/// For a program that is there, and does not speak the protocol.
fn how_to_start(slot: &Slot, seen: &Seen) -> String {
    let settings = &slot.server.settings;
    let program = Path::new(&settings.command).file_name().unwrap_or_default().to_string_lossy();
    let presets = || host::preset_servers().iter().map(|preset| &preset.settings);
    // Tuning flags carry a value, and the ones that choose the protocol do not.
    let lacks = |args: &[String]| args.iter().any(|arg| !arg.contains('=') && !settings.args.contains(arg));

    if let (Layer::Preset, Some(install)) = (slot.layer, host::install_command(&settings.command)) {
        format!("install a working one with `{install}`")
    } else if let Some(known) = presets().find(|known| known.command == program && lacks(&known.args)) {
        format!("{program} speaks the protocol only with {}", host::args_line(known))
    } else if let Some(known) = presets().find(|known| known.command.starts_with(&format!("{program}-"))) {
        format!(
            "{program} is not the language server: write `command: {}` and {}",
            known.command,
            host::args_line(known)
        )
    } else if seen.hung {
        let flag = if settings.args.iter().any(|arg| arg == "--stdio") { "" } else { ", often `args: ['--stdio']`" };
        format!(
            "give it the argument that makes it use standard input and output{flag}; if it is only slow, raise --start-timeout"
        )
    } else if seen.spoke {
        "do what its reply says; its `initializationOptions` may be at fault".into()
    } else {
        "do what its output says, and see that `args` make it a language server on standard input and output".into()
    }
}

/// `None` if the answers are sound.
pub(super) fn finding(slot: &Slot, trial: &Trial, severity: Severity, root: &Path) -> Option<Problem> {
    let Trial { subject: asked, finding, .. } = trial;
    let languages = Field::Languages;
    Some(match finding {
        Finding::Sound => return None,
        Finding::NoDefinition => {
            about(slot, languages, severity, &format!("it found no definition of {asked}, nor of any other name tried"))
                .fix(
                    "see that it is a server for this language, that the language id is right, and that the root holds \
                 the project's manifest; or name a place: `symwalk check FILE:LINE:COL`",
                )
        }
        Finding::Refused(operation, error) => {
            let is_a_gap = error.code == Code::UnsupportedOperation && trial.answered;
            let severity = if is_a_gap { Severity::Warning } else { severity };
            about(slot, languages, severity, &format!("it gave no {} for {asked}", operation.noun()))
                .code(error.code)
                .detail(error.message())
                .fix("see that it is a server for this language, and one that navigates, not only a linter")
        }
        Finding::Misplaced(location, fit) => {
            let place = format!("{}:{}", display_path(&location.uri, Some(root)), Cursor::from(location.range.start));
            let (fault, fix) = match fit {
                RangeFit::Unreadable => (
                    "is in no file here".into(),
                    "a server in a container or on another machine must see the root under the same path",
                ),
                RangeFit::OffByLines(by) => (
                    format!("is one line too {}", if *by < 0 { "far down" } else { "far up" }),
                    "the server, or a wrapper around it, counts lines differently; the protocol counts from 0",
                ),
                RangeFit::Misses(text) => (
                    format!("covers {text:?}, not the name"),
                    "the server has another text of the file, or counts columns from 1: update it, or clear its index",
                ),
                RangeFit::Covers | RangeFit::Miscounted(_) => return None,
            };
            about(slot, Field::Command, severity, &format!("the definition of {asked}, {place}, {fault}")).fix(fix)
        }
        Finding::DeclarationNotReferenced => about(
            slot,
            Field::Command,
            severity,
            &format!("the references of {asked} do not hold its declaration"),
        )
        .fix("see that the project's settings include this file; otherwise the server ignores includeDeclaration"),
    })
}

/// What another agent with this config does not get.
pub(super) fn misses(slot: &Slot, coverage: &[Coverage]) -> Option<Problem> {
    let worst = coverage.iter().filter(|it| !it.files.is_empty()).max_by_key(|it| (it.missed, it.unconfirmed))?;
    let Coverage { subject, own, missed, unconfirmed, files } = worst;
    let message = match missed {
        0 => {
            format!("alone it may miss references: of {subject} it gives {own}, and {unconfirmed} more are unconfirmed")
        }
        _ => format!("alone it misses references: of {subject} it gives {own} of {}", own + missed),
    };
    let detail = format!("left out: {}", files.join(", "));
    Some(about(slot, Field::Id, Severity::Warning, &message).detail(detail).fix(
        "make the project's settings cover those files, or give the agent `symwalk mcp`, which completes each answer",
    ))
}

pub(super) fn columns(slot: &Slot, unit: ColumnUnit) -> Option<Problem> {
    let (severity, after) = match unit {
        ColumnUnit::Utf16 => return None,
        ColumnUnit::CodePoints => (Severity::Warning, "an emoji"),
        ColumnUnit::Bytes => (Severity::Error, "any character that is not ASCII"),
    };
    let message = format!("it counts columns in {}, not UTF-16 units, so they are wrong after {after}", unit.name());
    Some(
        about(slot, Field::Command, severity, &message)
            .fix("remove any option that sets its position encoding, or choose another server"),
    )
}

/// What was seen to work here only because symwalk does more than DSH.
pub(super) fn for_dsh(slot: &Slot, seen: &Seen, root: &Path) -> Vec<Problem> {
    let ServerDefinition { settings, .. } = &slot.server;
    let mut problems = Vec::new();
    if slot.layer == Layer::Preset || seen.info.is_none() {
        return problems;
    }
    let through_mcp = "mount `symwalk mcp` in place of DSH's own lsp tool";
    if let Some(loading) = seen.time_loading().filter(|loading| *loading >= NOTICEABLE) {
        let message = format!(
            "it was loading for {}; DSH does not wait, so its answers in that time may be partial",
            duration(loading)
        );
        problems.push(about(slot, Field::Id, Severity::Dsh, &message).fix(format!("{through_mcp}, which waits")));
    }
    let is_needed = |found: &&Discovery| match found {
        Discovery::ProjectRoot(project) => project != root,
        Discovery::PythonEnvironment(_) => true,
        // The server looks in these places itself.
        Discovery::CompileDatabase(file) => !file.parent().is_some_and(|it| it == root || it == root.join("build")),
        Discovery::Index(_) | Discovery::BuildOutput(_) => false,
    };
    for found in seen.found.iter().filter(is_needed) {
        let message = format!("symwalk found the {} {found} for it; DSH does not look for one", found.label());
        problems.push(
            about(slot, Field::Id, Severity::Dsh, &message)
                .fix(format!("see that the server finds it itself, or {through_mcp}")),
        );
    }
    if !seen.stray.trim().is_empty() {
        let problem =
            about(slot, Field::Command, Severity::Dsh, "it prints junk on stdout, which DSH does not survive");
        problems.push(problem.detail(quoted("stdout", &seen.stray)).fix("send that text to stderr, or silence it"));
    }
    if seen.info.as_ref().is_some_and(counts_code_points) {
        let message = "it counts columns in code points; symwalk mends them, but in DSH they are wrong after an emoji";
        problems.push(about(slot, Field::Command, Severity::Dsh, message).fix(through_mcp));
    }
    let has = |section: &&String| {
        let nested = settings.configuration.pointer(&format!("/{}", section.replace('.', "/")));
        nested.or(settings.configuration.get(section.as_str())).is_some()
    };
    if let Some(section) = seen.sections.iter().find(has) {
        let message = format!(
            "it asks for the section \"{section}\"; symwalk gives that part of `configuration`, and DSH the whole"
        );
        let fix = format!("for DSH, put what is under \"{section}\" at the top of `configuration`; or {through_mcp}");
        problems.push(about(slot, Field::Configuration, Severity::Dsh, &message).fix(fix));
    }
    problems
}

pub(super) fn outside_root(slot: &Slot, definitions: &[Location], root: &Path) -> Option<Problem> {
    let outside = definitions
        .iter()
        .filter_map(|location| location.uri.to_path())
        .find(|path| !path.starts_with(root) && path.exists())?;
    let message = format!(
        "{}: an agent can be sent to {}, but cannot ask from there, as it is outside the root",
        slot.server.id(),
        outside.display()
    );
    (slot.layer != Layer::Preset).then(|| {
        Problem::new(Severity::Dsh, message).fix("if that file is part of the project, choose a root that holds it")
    })
}
