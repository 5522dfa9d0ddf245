//! The embedded presets, and how to install them.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use crate::config::{self, Draft, Input, Node, Problem, ServerDefinition, SourceFile};
use crate::language::LANGUAGES;
use crate::seam::{Extension, Mapping};
use crate::text::Text;

const FIRST_CHOICES: &str = include_str!("../../cordis.yml");
const OTHERS: &str = include_str!("../../presets.yml");

struct Presets {
    /// In order of preference.
    servers: Vec<ServerDefinition>,
    others: Option<Node>,
}

static PRESETS: LazyLock<Presets> = LazyLock::new(|| read(&mut Vec::new()));

fn read(problems: &mut Vec<Problem>) -> Presets {
    let first = Input::Embedded(SourceFile::embedded("preset", FIRST_CHOICES));
    let mut table = Draft::compose(&first, &[], &|_| false).preview();
    problems.append(&mut table.problems);
    let others = config::parse(&SourceFile::embedded("preset", OTHERS), problems);
    let listed = others.as_ref().and_then(|others| others.get("servers"));
    table.servers.extend(listed.into_iter().flat_map(|servers| config::read_servers(servers, problems)));
    table.servers.iter_mut().for_each(take_whole_dialects);
    Presets { servers: table.servers, others }
}

/// A preset that takes a dialect also takes its rarer extensions, such as `.inl` for C++.
fn take_whole_dialects(server: &mut ServerDefinition) {
    let own = || server.mapping.languages().map(|(extension, language)| (extension.as_str(), language));
    let dialects = LANGUAGES.iter().flat_map(|language| language.dialects);
    let taken = dialects.filter(|dialect| own().any(|(_, language)| language == dialect.id));
    let all = taken.flat_map(|dialect| dialect.extensions.iter().map(|&extension| (extension, dialect.id)));
    if let Ok(mapping) = Mapping::new(server.id().clone(), BTreeMap::from_iter(all.chain(own()))) {
        server.mapping = mapping;
    }
}

/// In order of preference, installed or not.
pub fn servers() -> &'static [ServerDefinition] {
    &PRESETS.servers
}

/// Whether `text` is the embedded config, whatever line ends a checkout gave it.
pub(super) fn is_embedded(text: &Text) -> bool {
    text.as_str().lines().eq(FIRST_CHOICES.lines())
}

/// The shell command that installs a known server's program.
pub fn install_command(command: &str) -> Option<&'static str> {
    let program = Path::new(command).file_name()?.to_str()?;
    PRESETS.others.as_ref()?.get("install")?.get(program)?.as_str()
}

/// A command, and then the other names that its program is installed under.
pub(super) fn names_of(command: &str) -> Vec<String> {
    let others = PRESETS.others.as_ref().and_then(|others| others.get("otherNames")?.get(command)?.as_str());
    std::iter::once(command).chain(others.unwrap_or_default().split_whitespace()).map(String::from).collect()
}

/// False for a version of a command's program that has no server in it.
pub(super) fn is_a_server(command: &str, program: &Path) -> bool {
    let sign = PRESETS.others.as_ref().and_then(|others| others.get("tooOldBeside")?.get(command)?.as_str());
    !sign.is_some_and(|sign| program.canonicalize().is_ok_and(|real| real.with_file_name(sign).exists()))
}

/// The presets that take an extension, best first.
pub(super) fn taking(extension: &Extension) -> impl Iterator<Item = &'static ServerDefinition> {
    servers().iter().filter(move |server| server.mapping.languages().any(|(own, _)| own == extension))
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn every_preset_is_valid_and_can_be_installed() {
        let mut problems = Vec::new();
        let presets = read(&mut problems);
        assert_eq!(Vec::from_iter(problems.iter().map(Problem::one_line)), [""; 0]);
        assert_eq!(
            HashSet::<_>::from_iter(presets.servers.iter().map(ServerDefinition::id)).len(),
            presets.servers.len()
        );
        for server in &presets.servers {
            assert!(install_command(&server.settings.command).is_some(), "{}", server.id());
        }
    }
}
