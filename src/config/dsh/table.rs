//! From LSP rows to servers and limits.

use std::collections::HashMap;
use std::path::Path;

use super::compose::{Content, Draft};
use super::{Package, read_servers, script};
use crate::config::fields::{Fields, wrong_type};
use crate::config::node::{Node, Value};
use crate::config::{Origin, Problem, ServerDefinition, mask};
use crate::seam::Code;
use crate::tool::Limits;

const MAX_SERVERS: usize = 200;
/// Of more problems than this, the worst are kept.
const MAX_PROBLEMS: usize = 100;

/// What one config comes to.
#[derive(Debug, Clone, Default)]
pub struct Table {
    /// Those of the shared registry first, then those of each isolated group.
    pub servers: Vec<ServerDefinition>,
    /// From the tool's row, and where that stands.
    pub limits: Option<(Limits, Origin)>,
    /// The enabled LSP rows.
    pub rows: Vec<(Package, Origin)>,
    pub problems: Vec<Problem>,
}

impl Draft {
    /// Runs `!!js`, so the config must be trusted. `root` is what `process.cwd()` gives.
    pub fn evaluate(mut self, root: &Path) -> Table {
        script::evaluate(&mut self.rows, root, &mut self.problems);
        self.into_table()
    }

    /// What can be told without running anything: an expression stands for itself, and disables nothing.
    pub fn preview(mut self) -> Table {
        for row in &mut self.rows {
            row.context.conditions.clear();
            for (node, _) in script::scripts(row) {
                node.value = Value::String("!!js".into());
            }
        }
        self.into_table()
    }

    /// Each `!!js` that would be run: where it stands, and its code with secrets masked.
    pub fn scripts(&self) -> Vec<(Origin, String)> {
        let nodes = self.rows.iter().flat_map(|row| {
            let config = if let Content::Lsp(_, node) = &row.content { node.get("config") } else { None };
            row.context.conditions.iter().chain(config)
        });
        nodes.flat_map(|node| mask::masked_scripts(node, false)).collect()
    }

    fn into_table(mut self) -> Table {
        let mut table = Table { problems: self.problems, ..Table::default() };
        self.rows.retain(|row| !row.context.conditions.iter().any(Node::is_truthy));
        self.rows.sort_by_key(|row| row.context.registry);
        for rows in self.rows.chunk_by_mut(|a, b| a.context.registry == b.context.registry) {
            let first = table.servers.len();
            for row in rows {
                let unevaluated = !script::scripts(row).is_empty();
                match &row.content {
                    Content::Problems(problems) => table.problems.extend_from_slice(problems),
                    Content::Lsp(package, node) => {
                        table.rows.push((*package, node.origin.clone()));
                        // An expression that failed has been reported, and the row's types would only repeat it.
                        if !unevaluated {
                            table.read_row(*package, node);
                        }
                    }
                }
            }
            table.problems.extend(conflicts(&table.servers[first..]));
        }
        if table.servers.len() > MAX_SERVERS {
            table.servers.clear();
            table.problems = vec![Problem::error(format!("the config has more than {MAX_SERVERS} servers"))];
        }
        table.problems.dedup();
        table.problems.sort_by_key(|problem| problem.severity);
        table.problems.truncate(MAX_PROBLEMS);
        table
    }
}

impl Table {
    fn read_row(&mut self, package: Package, row: &Node) {
        let example = "{servers: {ID: {command: ...}}}";
        let Some(config) = row.get("config") else {
            match package {
                Package::Stdio => self.problems.push(
                    Problem::error("this row has no `config`")
                        .at(&row.origin)
                        .fix(format!("add `config: {example}`, or indent `servers` under `config`")),
                ),
                Package::Tool => _ = self.limits.get_or_insert((Limits::default(), row.origin.clone())),
                _ => {}
            }
            return;
        };
        if !matches!(config.value, Value::Map(_)) {
            return self.problems.push(wrong_type(config, "`config`", "a map").fix("remove the dash before its keys"));
        }
        if let Some(misplaced) = config.entry("servers").filter(|_| package != Package::Stdio) {
            let problem = Problem::error(format!("{} takes no servers", package.name())).at(&misplaced.key_origin);
            return self.problems.push(problem.fix(format!("move them to a row named '{}'", Package::Stdio.name())));
        }
        match package {
            Package::Stdio => {
                let at = row.entry("config").map_or(&row.origin, |entry| &entry.key_origin);
                let mut fields = Fields::new(config, &["servers"], &["servers"], &mut self.problems);
                if let Some(servers) = fields.require("servers", "`config`", at, "{ID: {command: ...}}") {
                    self.servers.extend(read_servers(servers, &mut self.problems));
                }
            }
            Package::Tool => {
                let limits = limits(config, &mut self.problems);
                match &self.limits {
                    None => self.limits = Some((limits, row.origin.clone())),
                    Some((used, _)) if *used == limits => {}
                    Some((_, first)) => self.problems.push(
                        Problem::warning("these limits are not used: an earlier row sets the tool's")
                            .at(&row.origin)
                            .related(first, "this one")
                            .fix("keep one row for the tool"),
                    ),
                }
            }
            _ => {}
        }
    }
}

fn limits(config: &Node, problems: &mut Vec<Problem>) -> Limits {
    let mut fields = Fields::new(config, &["maxLocations", "maxResultChars", "timeoutMs"], &[], problems);
    let defaults = Limits::default();
    Limits {
        max_locations: fields.count("maxLocations").map_or(defaults.max_locations, |count| count as usize),
        max_result_chars: fields.count("maxResultChars").map_or(defaults.max_result_chars, |count| count as usize),
        timeout: fields.milliseconds("timeoutMs", 1).unwrap_or(defaults.timeout),
    }
}

/// What the registry would refuse among servers that share it, all at once and with lines.
fn conflicts(servers: &[ServerDefinition]) -> Vec<Problem> {
    let (mut ids, mut owners, mut problems) = (HashMap::new(), HashMap::new(), Vec::new());
    for server in servers {
        let id = server.id();
        if let Some(first) = ids.insert(id, server) {
            let problem = Problem::error(format!("two servers have the id \"{id}\"")).code(Code::Conflict);
            problems.push(
                problem
                    .at(&server.origins.entry)
                    .related(&first.origins.entry, "the first")
                    .fix("rename or remove one"),
            );
            continue;
        }
        for (extension, _) in server.mapping.languages() {
            let first = *owners.entry(extension).or_insert(server);
            if first.id() != id {
                problems.push(
                    Problem::error(format!("\"{}\" and \"{id}\" both take {extension}", first.id()))
                        .code(Code::Conflict)
                        .at(server.origins.of_extension(extension))
                        .related(first.origins.of_extension(extension), format!("\"{}\" takes it here", first.id()))
                        .fix(format!("an extension has one server: remove {extension} from one of them")),
                );
            }
        }
    }
    problems
}
