//! What can be found without starting a server.

use std::path::Path;

use super::Plan;
use super::survey::Survey;
use crate::config::{Field, Package, Problem, ServerDefinition, Severity};
use crate::host::{self, Host, Layer, Slot};
use crate::seam::Extension;
use crate::stdio::resolve_command;
use crate::{syntax, text};

/// Source files that someone would want to navigate, beyond those that a preset or a grammar knows.
const OTHER_SOURCES: [&str; 16] = [
    ".cs", ".dart", ".ex", ".fs", ".hs", ".jl", ".kt", ".ml", ".php", ".rb", ".scala", ".svelte", ".swift", ".vue",
    ".zig", ".erl",
];
/// How many of a server's files are looked at for their encoding.
const ENCODING_SAMPLE: usize = 500;

fn configured(host: &Host) -> Vec<Slot> {
    host.slots().into_iter().filter(|slot| slot.layer != Layer::Preset).collect()
}

pub(super) fn config(host: &Host) -> Vec<Problem> {
    let (setup, slots, mut problems) = (host.setup(), configured(host), Vec::new());
    let has_servers_row = setup.rows.iter().flatten().any(|(package, _)| *package == Package::Stdio);
    if setup.exact && !has_servers_row && !setup.problems.iter().any(Problem::is_error) {
        let what = if setup.rows.is_empty() { "no LSP rows" } else { "no row of servers" };
        problems.push(Problem::error(format!("the config has {what}, or only disabled ones")).fix(format!(
            "add a row named '{}' with `config.servers`; `symwalk --dump-config` prints one to start from",
            Package::Stdio.name()
        )));
    }
    for rows in &setup.rows {
        let missing = Package::LSP.into_iter().filter(|package| rows.iter().all(|(own, _)| own != package));
        let missing = Vec::from_iter(missing.map(|package| format!("`- name: '{}'`", package.name())));
        if let Some((_, origin)) = rows.iter().find(|(package, _)| *package == Package::Stdio && !missing.is_empty()) {
            let problem =
                Problem::new(Severity::Dsh, "DSH needs all three LSP rows: the registry, the servers and the tool");
            problems.push(problem.at(origin).fix(format!("add {} beside this row", missing.join(" and "))));
        }
    }
    for slot in &slots {
        problems.extend(words(&slot.server));
        problems.extend(languages(&slot.server));
        problems.extend(row_mates(slot, &slots, host.root()));
        if slot.routed.is_none() && !setup.problems.iter().any(Problem::is_error) {
            let message =
                format!("{} is never asked here: servers before it take all its extensions", slot.server.id());
            problems.push(Problem::warning(message).at(&slot.server.origins.entry));
        }
    }
    problems
}

/// Arguments and variables written as if a shell would read them.
fn words(server: &ServerDefinition) -> Vec<Problem> {
    let (settings, mut problems) = (&server.settings, Vec::new());
    if settings.args.iter().any(|arg| {
        arg.starts_with('-') && (arg.contains(" -") || arg.split_once(' ').is_some_and(|(flag, _)| !flag.contains('=')))
    }) {
        let problem = Problem::warning("an item of `args` holds several arguments, and is passed as one");
        problems
            .push(problem.at(server.origins.of(Field::Args)).fix("give each flag and each value an item of its own"));
    }
    let unexpanded =
        |word: &String| word.starts_with("~/") || word.contains("=~/") || word.starts_with('$') || word.contains(":$");
    let in_args = settings.args.iter().any(unexpanded);
    let in_env = settings.env.values().any(unexpanded);
    for (key, field, found) in [("args", Field::Args, in_args), ("env", Field::Env, in_env)] {
        if found {
            let problem = Problem::warning(format!("~ and $VAR in `{key}` reach the server as they are written"));
            let fix = "write the value out, or compute it: `!!js process.env.HOME + '/bin'`";
            problems.push(problem.at(server.origins.of(field)).fix(fix));
        }
    }
    problems
}

/// Each extension that a preset or a grammar knows, with its usual language id.
fn known_languages() -> impl Iterator<Item = (&'static str, &'static str)> {
    let presets = host::preset_servers().iter().flat_map(|server| server.mapping.languages());
    presets.map(|(extension, language)| (extension.as_str(), language)).chain(syntax::languages())
}

fn languages(server: &ServerDefinition) -> impl Iterator<Item = Problem> {
    server.mapping.languages().filter_map(|(extension, language)| {
        let (_, usual) = known_languages().find(|(known, _)| *known == extension.as_str())?;
        // A header may be of any language of the C family.
        let fits = language == usual
            || (matches!(usual, "c" | "cpp")
                && ["c", "cpp", "cuda", "objective"].iter().any(|start| language.split('-').next() == Some(start)));
        let problem = Problem::warning(format!("servers know {extension} files as \"{usual}\", not \"{language}\""));
        (!fits).then(|| problem.at(server.origins.of_extension(extension)).fix(format!("write '{extension}': {usual}")))
    })
}

fn row_mates(slot: &Slot, slots: &[Slot], root: &Path) -> Option<Problem> {
    let mates = slots.iter().map(|other| &other.server).filter(|other| other.origins.list == slot.server.origins.list);
    let working = mates.filter(|other| resolve_command(&other.settings, root).is_some());
    let working = Vec::from_iter(working.map(|other| other.id().as_str())).join(", ");
    (!working.is_empty() && resolve_command(&slot.server.settings, root).is_none()).then(|| {
        let message = format!("in DSH the missing command of {} fails its whole row, {working} too", slot.server.id());
        Problem::new(Severity::Dsh, message)
            .at(&slot.server.origins.entry)
            .fix("install it, or give it a row of its own")
    })
}

/// The config against the files that are there.
pub(super) fn workspace(host: &Host, survey: &Survey, plan: &Plan) -> Vec<Problem> {
    let mut problems = Vec::new();
    if !survey.whole {
        let problem = Problem::warning(format!("the root {} is too wide to search whole", host.root().display()));
        problems.push(problem.fix("run check inside a project, or give --root"));
    }
    for Slot { server, .. } in configured(host) {
        let absent = server.mapping.languages().map(|(extension, _)| extension).filter(|it| survey.count(it) == 0);
        let absent = Vec::from_iter(absent);
        if let Some(first) = absent.first().filter(|_| survey.whole) {
            let names = Vec::from_iter(absent.iter().map(|extension| extension.as_str())).join(" or ");
            let problem = Problem::warning(format!("no file in the workspace ends in {names}"));
            problems.push(
                problem.at(server.origins.of_extension(first)).fix("if some should, check the spelling and the root"),
            );
        }
        problems.extend(not_utf8(&server, survey, host.root()));
    }
    // A server that an error keeps out may be the one that was meant to take them.
    if host.setup().problems.iter().any(Problem::is_error) {
        return problems;
    }
    let given = plan.file.as_deref().and_then(Extension::of);
    if let Some(refusal) = plan.file.as_deref().and_then(|file| host.provider_of(file).err()) {
        problems.push(Problem::error(refusal.message()).code(refusal.code));
    }
    let is_source = |extension: &&Extension| {
        OTHER_SOURCES.contains(&extension.as_str()) || known_languages().any(|(known, _)| known == extension.as_str())
    };
    for extension in survey.extensions().filter(is_source) {
        let files = format!(
            "{} {extension} file{}",
            survey.count(extension),
            if survey.count(extension) == 1 { "" } else { "s" }
        );
        let problem = match host.provider_of(Path::new(&format!("a{extension}"))) {
            Ok(id) if id.is_builtin() => {
                Problem::warning(format!("no server takes the workspace's {files}, so answers are by name"))
            }
            Err(_) if given.as_ref() != Some(extension) => {
                Problem::warning(format!("no server takes the workspace's {files}"))
            }
            _ => continue,
        };
        let exact = host.setup().exact.then(|| format!("add {extension} to a server's extensionToLanguage"));
        problems.push(problem.fix(exact.unwrap_or_else(|| host::how_to_route(extension))));
    }
    problems
}

fn not_utf8(server: &ServerDefinition, survey: &Survey, root: &Path) -> Option<Problem> {
    let refused = |file: &&std::path::PathBuf| {
        let path = root.join(file);
        let readable = text::read(&path, server.settings.max_document_bytes).is_ok();
        readable && std::fs::read(path).is_ok_and(|bytes| str::from_utf8(&bytes).is_err())
    };
    let files = survey.files(&server.mapping);
    let mut found = files.iter().take(ENCODING_SAMPLE).filter(refused);
    let first = found.next()?.display();
    let others =
        Some(found.count()).filter(|&more| more > 0).map(|more| format!(" and {more} more")).unwrap_or_default();
    let problem = Problem::new(Severity::Dsh, format!("DSH refuses sources that are not UTF-8: {first}{others}"));
    Some(problem.fix("save them as UTF-8"))
}
