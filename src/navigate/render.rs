//! A tree of calls as indented text, as JSON and as a Mermaid graph.

use std::collections::HashSet;
use std::fmt::Write;
use std::path::Path;

use indexmap::IndexSet;
use serde_json::{Value, json};

use super::hop::{CallSite, Direction, Edge};
use super::tree::{Cut, Node, Tree};
use crate::syntax::{Item, Kind};
use crate::text::visible_line;
use crate::tool::Cursor;

const DEEPER: &str = " …";
/// Of a function's further sites, the text gives the lines of this many.
const FURTHER_SITES: usize = 8;

fn relative(file: &Path, root: &Path) -> String {
    file.strip_prefix(root).unwrap_or(file).to_string_lossy().into()
}

impl Edge {
    /// What must be said of it beside its name. `is_by_name` if nothing in its tree is confirmed.
    pub fn labels(&self, direction: Direction, is_by_name: bool) -> Vec<String> {
        let is_indirect =
            direction == Direction::Callees && !self.sites.is_empty() && self.item.kind.is_some_and(Kind::is_data);
        let labels = [
            self.via().map(|via| format!("through {via}")),
            (!self.sites.is_empty() && self.is_value()).then(|| "as a value".into()),
            is_indirect.then(|| "holds a function".into()),
            (!is_by_name && !self.sites.is_empty() && !self.is_confirmed()).then(|| "unconfirmed".into()),
        ];
        labels.into_iter().flatten().collect()
    }
}

impl Cut {
    pub fn label(self) -> &'static str {
        match self {
            Self::Recursion => "recursive",
            Self::Repeat => "repeat",
            Self::Depth => "depth limit",
            Self::Size => "size limit",
        }
    }
}

impl Tree {
    /// The root's node, with `provider` and `notes` beside its own fields.
    pub fn to_json(&self, root: &Path) -> Value {
        let mut value = node_json(&self.root, root);
        value["confirmed"] = json!(!self.provider.is_builtin());
        value["provider"] = json!(self.provider);
        value["notes"] = json!(Vec::from_iter(self.notes.iter().map(ToString::to_string)));
        value
    }
}

fn node_json(Node { edge, cut, children }: &Node, root: &Path) -> Value {
    let site = |site: &CallSite| {
        let Cursor { line, character } = site.range.start.into();
        let (path, kind) = (relative(&site.file, root), if site.is_value { "value" } else { "call" });
        json!({"path": path, "line": line, "character": character, "kind": kind, "confirmed": site.is_confirmed, "via": site.via})
    };
    let Cursor { line, character } = edge.item.range.start.into();
    json!({
        "name": edge.item.qualified_name(),
        "path": relative(&edge.item.file, root),
        "line": line,
        "character": character,
        "test": edge.is_test,
        "outside": edge.is_outside,
        "confirmed": edge.is_confirmed(),
        "cut": cut,
        "sites": Vec::from_iter(edge.sites.iter().map(site)),
        "children": Vec::from_iter(children.iter().map(|child| node_json(child, root))),
    })
}

/// One line for each function, with the place of its first call.
pub fn indented(tree: &Tree, root: &Path) -> String {
    let mut lines = Vec::new();
    write_node(&tree.root, tree, root, 0, &mut lines);
    if tree.root.children.is_empty() {
        let lacking = tree
            .from
            .as_ref()
            .map_or(tree.direction.noun().into(), |from| format!("path from {}", from.qualified_name()));
        lines.push(visible_line(&format!("  no {lacking}")).into());
    }
    if lines.iter().any(|line| line.ends_with(DEEPER)) {
        lines.push(format!("{} marks where the tree stops at its depth.", DEEPER.trim()));
    }
    lines.join("\n")
}

fn write_node(Node { edge, cut, children }: &Node, tree: &Tree, root: &Path, depth: usize, lines: &mut Vec<String>) {
    let (file, at) = edge.sites.first().map_or((&edge.item.file, edge.item.range), |site| (&site.file, site.range));
    let mut labels = edge.labels(tree.direction, tree.provider.is_builtin());
    let mut further = Vec::from_iter(
        edge.sites.iter().skip(1).take(FURTHER_SITES).map(|site| Cursor::from(site.range.start).line.to_string()),
    );
    further.extend(edge.sites.len().checked_sub(FURTHER_SITES + 2).map(|more| format!("and {} more", more + 1)));
    labels.splice(..0, (!further.is_empty()).then(|| format!("also on {}", further.join(" "))));
    labels.extend(
        edge.is_test
            .then_some("test")
            .into_iter()
            .chain(cut.filter(|cut| *cut != Cut::Depth).map(Cut::label))
            .map(String::from),
    );
    let labels = if labels.is_empty() { String::new() } else { format!("  ({})", labels.join(", ")) };
    let labels = labels + if *cut == Some(Cut::Depth) { DEEPER } else { "" };
    let (indent, name) = ("  ".repeat(depth), edge.item.qualified_name());
    lines.push(
        visible_line(&format!("{indent}{name}  {}:{}{labels}", relative(file, root), Cursor::from(at.start))).into(),
    );
    let (outside, inside): (Vec<_>, Vec<_>) =
        children.iter().partition(|it| it.edge.is_outside && tree.direction == Direction::Callees);
    inside.into_iter().for_each(|child| write_node(child, tree, root, depth + 1, lines));
    if !outside.is_empty() {
        let names: IndexSet<_> = outside.iter().map(|child| child.edge.item.name.as_str()).collect();
        lines
            .push(visible_line(&format!("{indent}  outside the project: {}", Vec::from_iter(names).join(", "))).into());
    }
}

/// Arrows lead from callers to callees. One that is no direct, confirmed call is dotted and says why.
pub fn mermaid(tree: &Tree) -> String {
    let mut graph =
        Mermaid { tree, items: IndexSet::new(), opened: HashSet::new(), cut: HashSet::new(), arrows: IndexSet::new() };
    graph.add(&tree.root);
    let mut text = String::from("flowchart LR");
    for (index, item) in graph.items.iter().enumerate() {
        let more = if graph.cut.contains(&index) && !graph.opened.contains(&index) { " …" } else { "" };
        write!(text, "\n  n{index}[\"{}{more}\"]", escaped(&title(item))).ok();
    }
    graph.arrows.iter().fold(text, |text, arrow| text + "\n  " + arrow)
}

struct Mermaid<'a> {
    tree: &'a Tree,
    items: IndexSet<&'a Item>,
    opened: HashSet<usize>,
    cut: HashSet<usize>,
    arrows: IndexSet<String>,
}

impl<'a> Mermaid<'a> {
    fn add(&mut self, node: &'a Node) -> usize {
        let own = self.items.insert_full(&node.edge.item).0;
        match node.cut {
            Some(Cut::Depth | Cut::Size) => _ = self.cut.insert(own),
            Some(Cut::Recursion | Cut::Repeat) => {}
            None => _ = self.opened.insert(own),
        }
        for child in &node.children {
            let other = self.add(child);
            let (from, to) = if self.tree.direction == Direction::Callers { (other, own) } else { (own, other) };
            self.arrows.insert(match child.edge.labels(self.tree.direction, self.tree.provider.is_builtin()) {
                labels if labels.is_empty() => format!("n{from} --> n{to}"),
                labels => format!("n{from} -.->|\"{}\"| n{to}", escaped(&labels.join(", "))),
            });
        }
        own
    }
}

fn title(item: &Item) -> String {
    if item.is_top_level() {
        item.file.file_name().unwrap_or_default().to_string_lossy().into()
    } else {
        item.qualified_name()
    }
}

/// Mermaid reads a label as Markdown and HTML, so all but plain characters are written as codes.
fn escaped(text: &str) -> String {
    let is_inside_a_word = |at: usize| {
        [text[..at].chars().next_back(), text[at + 1..].chars().next()]
            .iter()
            .all(|c| c.is_some_and(char::is_alphanumeric))
    };
    let each = |(at, c): (usize, char)| match c {
        _ if c.is_alphanumeric() || matches!(c, ' ' | '.' | ',' | '-') || (c == '_' && is_inside_a_word(at)) => {
            c.to_string()
        }
        _ => format!("#{};", u32::from(c)),
    };
    text.char_indices().map(each).collect()
}
