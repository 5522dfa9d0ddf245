//! The servers' call hierarchies, asked once through a bare client and kept.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use regex::Regex;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use symwalk::seam::{Range, Uri};

use crate::Result;
use crate::process::Piped;
use crate::sample::{Project, Sample};

/// Part of each file's name: raise it when the way of sampling or the stored form changes.
const VERSION: u32 = 1;
/// Identifiers drawn for each function wanted: few of them declare one.
const DRAWS: usize = 500;
/// A server has finished loading once it has been found at rest this many times.
const RESTS: usize = 20;
const PRESETS: &str = include_str!("../../cordis.yml");

#[derive(Serialize, Deserialize)]
pub struct Truth {
    pub server: String,
    pub cases: Vec<Case>,
}

#[derive(Serialize, Deserialize)]
pub struct Case {
    pub function: Sample,
    pub incoming: Vec<Site>,
    /// Only calls of what the project declares. `None` if the server refused the request.
    pub outgoing: Option<Vec<Site>>,
}

/// Paths are inside the root.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Site {
    pub file: PathBuf,
    pub range: Range,
    /// For an outgoing call, the name of what is called.
    pub callee: Option<(PathBuf, Range)>,
}

pub fn load_or_ask(project: &Project, seed: u64, count: usize, cache: &Path) -> Result<Truth> {
    let file = cache.join(format!("v{VERSION}-{}-{:x}-{seed}-{count}.json", project.name(), project.fingerprint()));
    if let Ok(stored) = fs::read(&file) {
        return Ok(serde_json::from_slice(&stored)?);
    }
    let functions = functions(project, seed, count)?;
    let mut client = Client::start(project, &functions.first().ok_or("the project has no functions")?.file)?;
    let mut cases = Vec::new();
    for function in functions {
        if cases.len() < count {
            cases.extend(client.case(function)?);
        }
    }
    let truth = Truth { server: client.name, cases };
    fs::create_dir_all(cache)?;
    fs::write(file, serde_json::to_vec(&truth)?)?;
    Ok(truth)
}

fn extension(file: &Path) -> &str {
    file.extension().and_then(|extension| extension.to_str()).unwrap_or_default()
}

/// The drawn identifiers that are written like the declaration of a function, so each function is as likely as another.
fn functions(project: &Project, seed: u64, count: usize) -> Result<Vec<Sample>> {
    let keyword = Regex::new(r"\b(?:fn|def|function\*?|func(?: \([^)]*\))?) (\w+)")?;
    let c = Regex::new(r"^(?:\w[\w *]*[ *])?(\w+) ?\([^;]*$")?;
    let typescript = Regex::new(r"^\s*(?:[a-z]+ )*(\w+)(?:(?:<.*>)?\(.*\{| = (?:async )?[(<].*=>.*)$")?;
    let mut drawn = project.sample(seed, count * DRAWS)?;
    drawn.retain(|Sample { file, position, word }| {
        let forms: &[&Regex] = match extension(file) {
            "c" | "h" => &[&c],
            "ts" => &[&keyword, &typescript],
            _ => &[&keyword],
        };
        let line = project.files[file].line(position.line);
        let mut names = forms.iter().filter_map(|form| form.captures(line)?.get(1));
        names.any(|name| name.as_str() == word && name.start() == position.character as usize)
    });
    Ok(drawn)
}

struct Client<'a> {
    project: &'a Project,
    name: String,
    preset: Value,
    piped: Piped,
    open: BTreeSet<PathBuf>,
}

impl<'a> Client<'a> {
    /// Starts symwalk's first choice of server for `file`, with the same settings, and waits until it has loaded.
    fn start(project: &'a Project, file: &Path) -> Result<Self> {
        let rows: Vec<Value> = serde_yaml::from_str(PRESETS)?;
        let mut servers = rows.iter().filter_map(|row| row["config"]["servers"].as_object()).flatten();
        let takes_it = |preset: &Value| preset["extensionToLanguage"][format!(".{}", extension(file))].is_string();
        let (name, preset) = servers.find(|(_, preset)| takes_it(preset)).ok_or("no preset takes the project")?;
        let mut command = Command::new(preset["command"].as_str().ok_or("the preset has no command")?);
        command.args(preset["args"].as_array().into_iter().flatten().filter_map(Value::as_str));
        command.current_dir(&project.root);
        let (mut piped, root) = (Piped::start(command)?, Uri::from_path(&project.root));
        let params = json!({
            "rootUri": root,
            "workspaceFolders": [{"uri": root, "name": project.name()}],
            "capabilities": {"textDocument": {"callHierarchy": {}}},
            "initializationOptions": preset["initializationOptions"],
        });
        piped.request("initialize", params)?;
        piped.notify(json!({"method": "initialized", "params": {}}))?;
        let mut client = Self { project, name: name.clone(), preset: preset.clone(), piped, open: BTreeSet::new() };
        client.open(file)?;
        (0..RESTS).for_each(|_| client.piped.tree().settle());
        Ok(client)
    }

    fn open(&mut self, file: &Path) -> Result<Uri> {
        let uri = Uri::from_path(&self.project.root.join(file));
        if self.open.insert(file.into()) {
            let language = &self.preset["extensionToLanguage"][format!(".{}", extension(file))];
            let text = self.project.files[file].as_str();
            let document = json!({"uri": uri, "languageId": language, "version": 1, "text": text});
            self.piped.notify(json!({"method": "textDocument/didOpen", "params": {"textDocument": document}}))?;
        }
        Ok(uri)
    }

    /// `None` unless the server finds a function declared there.
    fn case(&mut self, function: Sample) -> Result<Option<Case>> {
        let place = json!({"textDocument": {"uri": self.open(&function.file)?}, "position": function.position});
        let (items, _) = self.piped.request("textDocument/prepareCallHierarchy", place)?;
        // A function with overloads is several items.
        let items = items.as_array().cloned().unwrap_or_default();
        let mut names = items.iter().filter_map(|item| self.name_of(item));
        if !names.any(|(file, name)| file == function.file && name.start == function.position) {
            return Ok(None);
        }
        // TypeScript takes an overload's signature for a function that calls nothing.
        let text = &self.project.files[&function.file];
        let is_signature =
            |item: &Value| Range::deserialize(&item["range"]).is_ok_and(|it| text.slice(it).ends_with(';'));
        if extension(&function.file) == "ts" && items.iter().all(is_signature) {
            return Ok(None);
        }
        let (mut incoming, mut outgoing) = (Vec::new(), Vec::new());
        for item in items {
            incoming.push(self.piped.request("callHierarchy/incomingCalls", json!({"item": item}))?.0);
            outgoing.push(self.piped.request("callHierarchy/outgoingCalls", json!({"item": item}))?.0);
        }
        let incoming = sites(&incoming, |call| Some((self.name_of(&call["from"])?.0, None)));
        let has_outgoing = outgoing.iter().any(Value::is_array);
        let outgoing = sites(&outgoing, |call| Some((function.file.clone(), Some(self.name_of(&call["to"])?))));
        // Null means that nothing is called, except from a clangd before version 20, which lacks the request.
        let outgoing = (has_outgoing || self.name != "clangd").then_some(outgoing);
        Ok(Some(Case { function, incoming, outgoing }))
    }

    /// Where an item of the hierarchy is named, if that is in the project's sources.
    fn name_of(&self, item: &Value) -> Option<(PathBuf, Range)> {
        let path = Uri::deserialize(&item["uri"]).ok()?.to_path()?;
        let file = path.strip_prefix(&self.project.root).ok().filter(|file| self.project.files.contains_key(*file))?;
        Some((file.into(), Range::deserialize(&item["selectionRange"]).ok()?))
    }
}

/// `place` gives a call's file and callee, or nothing to leave the call out.
fn sites(answers: &[Value], place: impl Fn(&Value) -> Option<(PathBuf, Option<(PathBuf, Range)>)>) -> Vec<Site> {
    let mut sites = BTreeSet::new();
    for call in answers.iter().filter_map(Value::as_array).flatten() {
        let Some((file, callee)) = place(call) else { continue };
        let ranges = Vec::<Range>::deserialize(&call["fromRanges"]).unwrap_or_default();
        sites.extend(ranges.into_iter().map(|range| Site { file: file.clone(), range, callee: callee.clone() }));
    }
    sites.into_iter().collect()
}
