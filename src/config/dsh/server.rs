//! Reads the entries of `servers` as definitions.

use std::collections::BTreeMap;

use crate::config::fields::{Fields, wrong_type};
use crate::config::mask::MASK;
use crate::config::node::{Entry, Node, Value};
use crate::config::{Field, Origin, Origins, Problem, ServerDefinition, Severity, mask};
use crate::seam::{Code, Extension, Mapping, ProviderId};
use crate::stdio::Settings;

const FIELDS: [(&str, Field); 12] = [
    ("command", Field::Command),
    ("args", Field::Args),
    ("env", Field::Env),
    ("extensionToLanguage", Field::Languages),
    ("initializationOptions", Field::InitializationOptions),
    ("configuration", Field::Configuration),
    ("maxMessageBytes", Field::MaxMessageBytes),
    ("maxStderrBytes", Field::MaxStderrBytes),
    ("maxDocumentBytes", Field::MaxDocumentBytes),
    ("shutdownTimeoutMs", Field::ShutdownTimeout),
    ("killGraceMs", Field::KillGrace),
    ("lingerMs", Field::Linger),
];

const MAPPING_EXAMPLE: &str = "{'.py': python}";

/// The entries of a `servers` map that have a command and an extension.
pub fn read_servers(servers: &Node, problems: &mut Vec<Problem>) -> Vec<ServerDefinition> {
    let fix = "give each server an id, with its keys indented under it: `python:`, then `command: ...`";
    if !matches!(servers.value, Value::Map(_)) {
        problems.push(wrong_type(servers, "`servers`", "a map from id to server").fix(fix));
    } else if servers.entries().is_empty() || servers.text("command").is_some() {
        problems.push(Problem::error("`servers` names no server").at(&servers.origin).fix(fix));
    } else {
        return servers.entries().iter().filter_map(|entry| read(entry, &servers.origin, problems)).collect();
    }
    Vec::new()
}

fn read(entry: &Entry, list: &Origin, problems: &mut Vec<Problem>) -> Option<ServerDefinition> {
    let Entry { key: id, key_origin: origin, node } = entry;
    let keys = FIELDS.map(|(key, _)| key);
    let owner = format!("the server \"{id}\"");
    if !matches!(node.value, Value::Map(_)) {
        let fix = if keys.contains(&id.as_str()) {
            format!("indent `{id}` under the server that it belongs to")
        } else {
            "indent `command` and `extensionToLanguage` under it".into()
        };
        problems.push(wrong_type(node, &owner, "a map").at(origin).fix(fix));
        return None;
    }
    if keys.contains(&id.as_str()) && node.get("command").is_none() {
        let problem = Problem::error(format!("`{id}` stands where a server's id should")).at(origin);
        problems.push(problem.fix(format!("indent `{id}` under the server that it belongs to")));
        return None;
    }
    let earlier = problems.len();
    problems.extend(leftover_masks(node));
    let mut fields = Fields::new(node, &keys, &["command", "extensionToLanguage"], problems);
    let command = fields.require("command", &owner, origin, "NAME").and_then(|node| command(node, &mut fields));
    let languages = fields.require("extensionToLanguage", &owner, origin, MAPPING_EXAMPLE);
    let mapping = languages.and_then(|languages| mapping(entry, languages, &mut fields));

    let defaults = Settings::new(command.clone().unwrap_or_default());
    let settings = Settings {
        args: args(&mut fields),
        env: env(&mut fields),
        initialization_options: node.get("initializationOptions").map(Node::to_json).unwrap_or_default(),
        configuration: node.get("configuration").map(Node::to_json).unwrap_or_default(),
        max_message_bytes: fields.count("maxMessageBytes").unwrap_or(defaults.max_message_bytes),
        max_stderr_bytes: fields.count("maxStderrBytes").unwrap_or(defaults.max_stderr_bytes),
        max_document_bytes: fields.count("maxDocumentBytes").unwrap_or(defaults.max_document_bytes),
        shutdown_timeout: fields.milliseconds("shutdownTimeoutMs", 1).unwrap_or(defaults.shutdown_timeout),
        kill_grace: fields.milliseconds("killGraceMs", 1).unwrap_or(defaults.kill_grace),
        linger: fields.milliseconds("lingerMs", 0).unwrap_or(defaults.linger),
        ..defaults
    };
    let (mapping, has_errors) = (command.and(mapping)?, problems[earlier..].iter().any(Problem::is_error));
    Some(ServerDefinition { mapping, settings, origins: origins(entry, list), has_errors })
}

fn origins(entry: &Entry, list: &Origin) -> Origins {
    let entries_of = |key| entry.node.get(key).map_or(&[][..], Node::entries).iter();
    let field = |&(key, field)| Some((field, entry.node.get(key)?.origin.clone()));
    let extension = |entry: &Entry| Some((Extension::parse(&entry.key).ok()?, entry.key_origin.clone()));
    let variables = entries_of("env").filter(|entry| !matches!(entry.node.value, Value::Null));
    Origins {
        entry: entry.key_origin.clone(),
        list: list.clone(),
        fields: FIELDS.iter().filter_map(field).collect(),
        // Reversed, so that the first spelling of an extension is the one that stays.
        extensions: entries_of("extensionToLanguage").rev().filter_map(extension).collect(),
        variables: variables.map(|entry| (entry.key.clone(), entry.key_origin.clone())).collect(),
    }
}

/// A warning for each value in `node` that was copied from where it had been masked.
fn leftover_masks(node: &Node) -> Vec<Problem> {
    match &node.value {
        Value::String(text) if text.contains(MASK) => {
            let problem = Problem::warning(format!("this value holds the mask {MASK}, which is sent as it stands"));
            vec![problem.at(&node.origin).fix("put back the secret that --dump-config left out")]
        }
        Value::List(items) => items.iter().flat_map(leftover_masks).collect(),
        _ => node.entries().iter().flat_map(|entry| leftover_masks(&entry.node)).collect(),
    }
}

/// A name, or an absolute path. A relative path starts at the config's folder, never at the workspace, whose files
/// the config's author may not have meant to run.
fn command(node: &Node, fields: &mut Fields<'_, '_>) -> Option<String> {
    if node.as_str().is_none_or(|text| text.trim().is_empty()) {
        let fix = "write only the program here, and its arguments as a list under `args`";
        fields.problems.push(wrong_type(node, "`command`", "a program's name or path").fix(fix));
        return None;
    }
    let written = fields.word(node, "`command`")?;
    let mut command = match expand(&written, |name| std::env::var(name).ok()) {
        Ok(command) => command,
        Err(name) => {
            let problem = Problem::error(format!("`command` uses ${name}, which is not set")).at(&node.origin);
            fields.problems.push(problem.fix("set the variable, or write the program's absolute path"));
            return None;
        }
    };
    let mut refusal = (command != written).then_some("DSH expands no ~ or $VAR in `command`");
    if command.split_whitespace().next().is_some_and(|program| program.contains('/') && !program.starts_with('/')) {
        command = node.origin.file().folder().join(command.trim_start_matches("./")).display().to_string();
        refusal = refusal.or(Some("DSH refuses a relative path in `command`"));
    }
    let problem = |refusal| {
        Problem::new(Severity::Dsh, refusal).at(&node.origin).fix(format!("write {}", mask::mask_value(&command)))
    };
    fields.problems.extend(refusal.map(problem));
    Some(command)
}

/// Expands a first `~/`, `$NAME` and `${NAME}`. The error is a name that is not set.
fn expand(text: &str, variable: impl Fn(&str) -> Option<String>) -> Result<String, String> {
    let text = text.strip_prefix("~/").map_or_else(|| text.to_owned(), |rest| format!("$HOME/{rest}"));
    let mut parts = text.split('$');
    let mut expanded = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let bare = || part.split_at(part.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(part.len()));
        let (name, rest) = part.strip_prefix('{').and_then(|part| part.split_once('}')).unwrap_or_else(bare);
        expanded += &if name.is_empty() { "$".into() } else { variable(name).ok_or(name)? };
        expanded += rest;
    }
    Ok(expanded)
}

fn args(fields: &mut Fields<'_, '_>) -> Vec<String> {
    let Some(node) = fields.node.get("args") else { return Vec::new() };
    let Value::List(items) = &node.value else {
        let fix = "write a list with one item for each argument, such as `args: ['--stdio']`";
        fields.problems.push(wrong_type(node, "`args`", "a list").fix(fix));
        return Vec::new();
    };
    items.iter().filter_map(|item| fields.word(item, "an argument")).collect()
}

fn env(fields: &mut Fields<'_, '_>) -> BTreeMap<String, String> {
    let Some(node) = fields.node.get("env") else { return BTreeMap::new() };
    let fix = "write names and values, such as `env: {RUST_LOG: info}`";
    if !matches!(node.value, Value::Map(_)) {
        fields.problems.push(wrong_type(node, "`env`", "a map").fix(fix));
    }
    let variable = |entry: &Entry| {
        if entry.key.is_empty() || entry.key.contains(['=', '\0']) {
            let problem = Problem::error("a variable's name cannot be empty or hold `=`");
            fields.problems.push(problem.at(&entry.key_origin).fix(fix));
        }
        // An expression for a variable that is not set gives nothing.
        let value = Some(&entry.node).filter(|node| !matches!(node.value, Value::Null))?;
        Some((entry.key.clone(), fields.word(value, "a variable's value")?))
    };
    node.entries().iter().filter_map(variable).collect()
}

fn mapping(server: &Entry, languages: &Node, fields: &mut Fields<'_, '_>) -> Option<Mapping> {
    let invalid = |message: String, at: &Origin| Problem::error(message).code(Code::InvalidProvider).at(at);
    let example = format!("map each extension to its language id, such as `{MAPPING_EXAMPLE}`");
    if !matches!(languages.value, Value::Map(_)) {
        fields.problems.push(wrong_type(languages, "`extensionToLanguage`", "a map").fix(example));
        return None;
    }
    let id = ProviderId::new(server.key.as_str());
    if id.is_builtin() {
        let message = format!("the id \"{id}\" belongs to symwalk's own provider");
        fields.problems.push(invalid(message, &server.key_origin).fix("give this server another id"));
    }
    let mut pairs = Vec::new();
    for Entry { key, key_origin, node } in languages.entries() {
        let several = Vec::from_iter(key.split([',', ';', '|', ' ']).filter(|part| !part.is_empty()));
        let unspaced = key.split_once(':').filter(|_| matches!(node.value, Value::Null));
        let problem = match (Extension::parse(key), node.as_str()) {
            _ if let Some((extension, language)) = unspaced => {
                invalid(format!("{key:?} is read as one key, as no space follows its colon"), key_origin)
                    .fix(format!("write '{extension}': {language}"))
            }
            (_, language) if several.len() > 1 => {
                let pair =
                    |part: &&str| format!("'.{}': {}", part.trim_start_matches(['*', '.']), language.unwrap_or("ID"));
                let fix =
                    format!("give each a key of its own: {{{}}}", Vec::from_iter(several.iter().map(pair)).join(", "));
                invalid(format!("{key:?} names several extensions"), key_origin).fix(fix)
            }
            (Err(_), _) => {
                let last = key.rsplit(['.', '/', '\\', ' ']).next().filter(|last| !last.is_empty()).unwrap_or("py");
                let fix = format!("only what follows a file's last dot counts, one to a key: write '.{last}'");
                invalid(format!("{key:?} is not a final extension"), key_origin).fix(fix)
            }
            (Ok(_), Some(language)) if language.starts_with('.') => {
                invalid(format!("{key:?} and {language:?} are the wrong way round"), key_origin)
                    .fix(format!("write '{language}': {key}"))
            }
            (Ok(_), Some(language)) if language.trim() != language => {
                invalid(format!("the language id {language:?} has spaces around it"), &node.origin).fix("remove them")
            }
            (Ok(_), Some(_)) => {
                pairs.extend(fields.word(node, "a language id").map(|language| (key, language)));
                continue;
            }
            (Ok(_), None) => wrong_type(node, "a language id", "a string").at(key_origin).fix(&example),
        };
        fields.problems.push(problem);
    }
    if pairs.is_empty() && !languages.entries().is_empty() {
        return None;
    }
    let refuse = |error: crate::seam::Error| invalid(error.message(), &languages.origin).fix(example);
    Mapping::new(id, pairs).map_err(|error| fields.problems.push(refuse(error))).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_expands_home_and_variables() {
        let expand = |text| expand(text, |name| (name != "UNSET").then(|| format!("<{name}>")));
        assert_eq!(expand("~/a/$B_1/${C}d/$/~").unwrap(), "<HOME>/a/<B_1>/<C>d/$/~");
        assert_eq!(expand("$UNSET/x").unwrap_err(), "UNSET");
    }
}
