//! Patches, applied to a list of rows as DSH applies them.

use super::Package;
use crate::config::fields::wrong_type;
use crate::config::node::{Entry, Node, Value};
use crate::config::{Problem, Severity, SourceFile, nearest};

/// What an id that matches no row means.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Base {
    Whole,
    /// DSH's own rows are not here, and the patch may well be for one of them.
    Partial,
    /// The same, but the user named this patch for this run, and would take silence for its effect.
    PartialButNamed,
}

pub(super) fn is_patch(row: &Node) -> bool {
    row.entry("insert").is_some()
}

/// A file that is named like a patch file, and holds rows. They work here, as nothing else says which kind it is.
pub(super) fn bare_rows(file: &SourceFile, rows: &[Node]) -> Option<Problem> {
    let named_as_patch = file.path.as_ref()?.file_name()?.to_str()?.contains("patch");
    let row = rows.iter().find(|row| named_as_patch && row.get("name").is_some() && concerns_lsp(row))?;
    let problem = Problem::new(Severity::Dsh, "in a patch file DSH skips rows that are not under `insert`");
    Some(problem.at(&row.origin).fix("put `- insert:` first, and indent the rows under it"))
}

pub(super) fn apply(rows: &mut Vec<Node>, patches: Vec<Node>, base: Base, problems: &mut Vec<Problem>) {
    for patch in patches {
        if let Err(problem) = apply_one(rows, &patch, base) {
            problems.extend(problem.map(|problem| *problem));
        }
    }
}

/// A patch that is skipped gives its problem, unless it is none of our business.
fn apply_one(rows: &mut Vec<Node>, patch: &Node, base: Base) -> Result<(), Option<Box<Problem>>> {
    let skip = |why: String, at: &Node, fix: &str| {
        Some(Box::new(Problem::warning(format!("this patch is skipped: {why}")).at(&at.origin).fix(fix)))
    };
    let under_insert = "to add a row, put it under `- insert:`";
    if !matches!(patch.value, Value::Map(_)) {
        return Err(Some(wrong_type(patch, "a patch", "a map").fix(under_insert).into()));
    }
    let inserted = match patch.get("insert") {
        Some(Node { value: Value::List(inserted), .. }) => Some(inserted.iter().cloned()),
        Some(other) => {
            return Err(Some(wrong_type(other, "`insert`", "a list of rows").fix("start each row with `- `").into()));
        }
        None => None,
    };
    let Some(id) = patch.get("id") else {
        rows.extend(inserted.ok_or_else(|| skip("it has no `id`".into(), patch, under_insert))?);
        return Ok(());
    };
    let name = id.to_json();
    let mut ids = Vec::new();
    let Some(target) = find(rows, &name, &mut ids) else {
        let near = id.as_str().and_then(|id| nearest(id, ids.iter().map(String::as_str)));
        let is_slip = near.zip(id.as_str()).is_some_and(|(near, id)| strsim::osa_distance(near, id) == 1);
        if base != Base::Whole && !is_slip && !concerns_lsp(patch) {
            let fix = "correct the id, unless it is that of one of DSH's own rows, which symwalk does not read";
            return Err(skip(format!("no row has the id {name}"), id, fix).filter(|_| base == Base::PartialButNamed));
        }
        let fix = near.map_or_else(|| under_insert.into(), |near| format!("write `id: {near}`; or, {under_insert}"));
        return Err(skip(format!("no row has the id {name}"), id, &fix));
    };
    if let Some(inserted) = inserted {
        if !is_group(target) {
            return Err(skip(format!("the row {name} is not a group"), id, "remove `id` to insert at the top level"));
        }
        let mut children = match target.get_mut("config").map(|config| &mut config.value) {
            Some(Value::List(children)) => std::mem::take(children),
            _ => Vec::new(),
        };
        children.extend(inserted);
        let node = Node { value: Value::List(children), origin: patch.origin.clone(), spelling: None };
        target.set(Entry { key: "config".into(), key_origin: patch.origin.clone(), node });
    } else if let Some(guard) = patch.get("name").filter(|guard| guard.as_str() != target.text("name")) {
        let why = format!("the row {name} is {}", target.text("name").unwrap_or("unnamed"));
        return Err(skip(why, guard, "in a patch `name` is only a guard: make it match, or remove it"));
    } else {
        let overrides = patch.entries().iter().filter(|entry| !matches!(entry.key.as_str(), "id" | "name" | "insert"));
        overrides.for_each(|entry| target.set(entry.clone()));
    }
    Ok(())
}

fn is_group(row: &Node) -> bool {
    row.get("group").is_some_and(Node::is_truthy)
}

fn concerns_lsp(node: &Node) -> bool {
    let named = node.text("name").and_then(Package::named).is_some_and(|package| Package::LSP.contains(&package));
    let inserted = match node.get("insert").or(node.get("config")).map(|rows| &rows.value) {
        Some(Value::List(rows)) => rows.iter().any(concerns_lsp),
        _ => false,
    };
    named
        || inserted
        || node.text("id").is_some_and(|id| id.contains("lsp"))
        || node.get("config").is_some_and(|config| config.get("servers").is_some())
}

/// The last row of that id, inside groups too. `seen` gets the ids that were passed.
fn find<'a>(rows: &'a mut [Node], id: &serde_json::Value, seen: &mut Vec<String>) -> Option<&'a mut Node> {
    rows.iter_mut().rev().find_map(|row| {
        if row.get("id").is_some_and(|own| own.to_json() == *id) {
            return Some(row);
        }
        seen.extend(row.text("id").map(str::to_owned));
        let group = is_group(row);
        match &mut row.get_mut("config")?.value {
            Value::List(children) if group => find(children, id, seen),
            _ => None,
        }
    })
}
