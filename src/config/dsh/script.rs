//! `!!js`: every expression of a config goes to one `node` process.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::compose::{Content, Row};
use crate::config::node::{Node, Value};
use crate::config::{Problem, mask};
use crate::os::environment::dsh_home;
use crate::os::group::{self, ProcessGroup};
use crate::seam::Uri;

const TIME_LIMIT: Duration = Duration::from_secs(5);
const MAX_OUTPUT_BYTES: u64 = 16_000_000;
/// Tells our lines from whatever an expression prints.
const MARK: &str = "symwalk:";

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Job {
    row: usize,
    code: String,
    base_url: String,
    /// It is the value of `disabled`.
    condition: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Outcome {
    Value(serde_json::Value),
    Error(String),
    /// Its row is disabled.
    Skipped,
}

/// A row's unevaluated expressions, conditions first, each with whether it is one.
pub(super) fn scripts(row: &mut Row) -> Vec<(&mut Node, bool)> {
    let config = match &mut row.content {
        Content::Lsp(_, node) => node.get_mut("config").map(Node::scripts),
        Content::Problems(_) => None,
    };
    let conditions = row.context.conditions.iter_mut().flat_map(Node::scripts).map(|node| (node, true));
    conditions.chain(config.into_iter().flatten().map(|node| (node, false))).collect()
}

/// Replaces each expression by its value; one that has none stays. `folder` is what `process.cwd()` gives.
pub(super) fn evaluate(rows: &mut [Row], folder: &Path, problems: &mut Vec<Problem>) {
    let (mut jobs, mut nodes) = (Vec::new(), Vec::new());
    for (index, row) in rows.iter_mut().enumerate() {
        let base_url = format!("{}/", Uri::from_path(&row.context.base).as_str().trim_end_matches('/'));
        for (node, condition) in scripts(row) {
            let Value::Script(code) = &node.value else { continue };
            mask::note_variables(code);
            jobs.push(Job { row: index, code: code.clone(), base_url: base_url.clone(), condition });
            nodes.push(node);
        }
    }
    let Some(first) = nodes.first() else { return };
    let (outcomes, ending) = match run(&jobs, folder) {
        Ok(ran) => ran,
        Err(error) => {
            let problem = Problem::error(format!("!!js needs Node.js, and `node` {error}")).at(&first.origin);
            return problems.push(problem.fix("install Node.js, or write the value out"));
        }
    };
    let mut outcomes = outcomes.into_iter();
    for node in nodes {
        match outcomes.next() {
            Some(Outcome::Value(value)) => *node = Node::from_json(value, &node.origin),
            Some(Outcome::Skipped) => {}
            Some(Outcome::Error(error)) => {
                let problem = Problem::error(format!("this expression failed: {error}")).at(&node.origin);
                problems.push(problem.fix("outside DSH it can use process, baseUrl and dshHomePath, but not ctx"));
            }
            None => {
                let problem = Problem::error(format!("this expression gave no value: {ending}")).at(&node.origin);
                return problems.push(problem.fix("write one that returns at once, or write the value out"));
            }
        }
    }
}

#[derive(Debug, thiserror::Error)]
enum RunError {
    #[error("is not on PATH")]
    Missing,
    #[error("could not be run: {0}")]
    Io(#[from] io::Error),
}

/// The outcomes that Node gave, and how it ended.
fn run(jobs: &[Job], folder: &Path) -> Result<(Vec<Outcome>, String), RunError> {
    let path = absolute_entries(&std::env::var_os("PATH").unwrap_or_default());
    let node = which::which_in("node", Some(&path), "/").map_err(|_| RunError::Missing)?;

    // Files, not pipes: they cannot fill up, and a child that an expression leaves behind cannot hold them open on us.
    let [mut input, output, errors] = [tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?];
    let home = dsh_home().unwrap_or_default();
    let request = serde_json::json!({"folder": folder.to_string_lossy(), "home": home.to_string_lossy(), "mark": MARK, "jobs": jobs});
    input.write_all(request.to_string().as_bytes())?;
    input.rewind()?;
    let mut child = group::leader(node)
        .args(["--input-type=module", "--eval", include_str!("script.js")])
        .env("PATH", path)
        // A version manager's shim reads the folder that it starts in.
        .current_dir("/")
        .stdin(input)
        .stdout(output.try_clone()?)
        .stderr(errors.try_clone()?)
        .spawn()?;

    let deadline = Instant::now() + TIME_LIMIT;
    while child.try_wait()?.is_none() && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(1));
    }
    let ending = match child.try_wait()? {
        Some(status) => {
            format!("node ended with {status} {}", contents(errors)?.trim().lines().next().unwrap_or_default())
        }
        None => {
            ProcessGroup(child.id()).kill();
            child.wait()?;
            format!("it was still running after {} s", TIME_LIMIT.as_secs())
        }
    };
    let output = contents(output)?;
    let lines = output.lines().filter_map(|line| line.strip_prefix(MARK));
    Ok((lines.map_while(|line| serde_json::from_str(line).ok()).collect(), ending.trim_end().into()))
}

/// A PATH without the entries that find programs in whichever folder is current. An empty PATH is such an entry.
pub fn absolute_entries(path: &OsStr) -> OsString {
    let absolute = std::env::join_paths(std::env::split_paths(path).filter(|entry| entry.is_absolute()));
    absolute.ok().filter(|path| !path.is_empty()).unwrap_or_else(|| "/usr/bin:/bin".into())
}

fn contents(mut file: File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(MAX_OUTPUT_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
