//! Reading typed values out of nodes, with a problem for each that does not fit.

use std::time::Duration;

use super::node::{Entry, Node, Value};
use super::{Origin, Problem, Severity, nearest};

/// The longest delay that DSH's timers take.
const MAX_MILLISECONDS: u64 = i32::MAX as u64;

/// Keys that other tools use, and what to write here.
const FOREIGN: [(&[&str], &str); 6] = [
    (&["cmd", "bin", "binary", "executable", "path", "program"], "command"),
    (&["arguments", "argv", "flags"], "args"),
    (&["filetypes", "file-types", "fileTypes", "extensions", "languages", "language"], "extensionToLanguage"),
    (&["settings", "config"], "configuration"),
    (&["init_options", "initOptions", "initialization"], "initializationOptions"),
    (&["package", "plugin"], "name"),
];

pub(super) fn wrong_type(node: &Node, what: &str, expected: &str) -> Problem {
    Problem::error(format!("{what} must be {expected}, but this is {}", node.kind())).at(&node.origin)
}

/// For a null that nobody wrote.
fn undefined(node: &Node, what: &str) -> Option<Problem> {
    (matches!(node.value, Value::Null) && node.spelling.is_none()).then(|| {
        let problem = Problem::error(format!("the expression for {what} gave undefined or null")).at(&node.origin);
        problem.fix("set the variable that it reads, or give it a default: `process.env.NAME ?? 'value'`")
    })
}

/// The keys of one map.
pub(super) struct Fields<'a, 'p> {
    pub node: &'a Node,
    known: &'a [&'a str],
    pub problems: &'p mut Vec<Problem>,
}

impl<'a, 'p> Fields<'a, 'p> {
    /// Warns of each key that is not `known`, but for a misspelling of a `required` one, which [`Self::require`] reports.
    pub fn new(node: &'a Node, known: &'a [&'a str], required: &[&str], problems: &'p mut Vec<Problem>) -> Self {
        let fields = Self { node, known, problems };
        for entry in node.entries().iter().filter(|entry| !known.contains(&entry.key.as_str())) {
            let fix = match fields.meant_by(entry) {
                Some(key) if required.contains(&key) && node.get(key).is_none() => continue,
                Some(key) => format!("write `{key}`"),
                None if matches!(entry.key.as_str(), "enabled" | "disabled" | "disable") => {
                    "to switch servers off, put `disabled: true` on their row, beside `name`".into()
                }
                None => {
                    format!("remove it, or indent it under the key it belongs to; known here: {}", known.join(", "))
                }
            };
            let message = format!("`{}` is not a known key, and does nothing here or in DSH", entry.key);
            fields.problems.push(Problem::warning(message).at(&entry.key_origin).fix(fix));
        }
        fields
    }

    fn meant_by(&self, entry: &Entry) -> Option<&'a str> {
        let foreign =
            FOREIGN.iter().find(|(names, key)| names.contains(&entry.key.as_str()) && self.known.contains(key));
        let unknown = !self.known.contains(&entry.key.as_str());
        foreign.map(|(_, key)| *key).or_else(|| nearest(&entry.key, self.known.iter().copied())).filter(|_| unknown)
    }

    /// `owner` names the map, and `at` is where it starts.
    pub fn require(&mut self, key: &str, owner: &str, at: &Origin, example: &str) -> Option<&'a Node> {
        let found = self.node.get(key);
        if let Some(problem) = self.node.entry(key).and_then(|entry| undefined(&entry.node, &format!("`{key}`"))) {
            self.problems.push(problem);
        } else if found.is_none() {
            let problem = Problem::error(format!("{owner} has no `{key}`"));
            self.problems.push(match self.node.entries().iter().find(|entry| self.meant_by(entry) == Some(key)) {
                Some(slip) => problem
                    .at(&slip.key_origin)
                    .fix(format!("`{}` is not a known key: write `{key}: {example}`", slip.key)),
                None => {
                    let at = self.node.entry(key).map_or(at, |empty| &empty.key_origin);
                    problem.at(at).fix(format!("add `{key}: {example}`, indented under it"))
                }
            });
        }
        found
    }

    /// A whole number in `range`, if the key is there.
    fn whole(&mut self, key: &str, least: u64, most: u64) -> Option<u64> {
        let node = self.node.get(key)?;
        let fix = format!("write a whole number from {least}, with no quotes, separators or unit");
        let Value::Number(number) = &node.value else {
            self.problems.push(wrong_type(node, &format!("`{key}`"), "a number").fix(fix));
            return None;
        };
        let whole =
            number.as_f64().filter(|number| number.fract() == 0.0 && (least as f64..=most as f64).contains(number));
        if whole.is_none() {
            let message = format!("`{key}` must be a whole number from {least} to {most}, but this is {number}");
            self.problems.push(Problem::error(message).at(&node.origin).fix(fix));
        }
        whole.map(|whole| whole as u64)
    }

    pub fn count(&mut self, key: &str) -> Option<u64> {
        self.whole(key, 1, 1 << 53)
    }

    pub fn milliseconds(&mut self, key: &str, least: u64) -> Option<Duration> {
        self.whole(key, least, MAX_MILLISECONDS).map(Duration::from_millis)
    }

    /// A word of a command line or of the environment. A number or boolean counts as it was typed.
    pub fn word(&mut self, node: &Node, what: &str) -> Option<String> {
        let word = match &node.value {
            Value::String(text) => text.clone(),
            Value::Number(_) | Value::Bool(_) => {
                let typed = node.spelling.clone().unwrap_or_else(|| node.to_json().to_string());
                let problem = Problem::new(Severity::Dsh, format!("DSH refuses {} as {what}", node.kind()));
                self.problems.push(problem.at(&node.origin).fix("put it in quotes"));
                typed
            }
            _ => {
                let mistyped = || wrong_type(node, what, "a string").fix("put it in quotes");
                self.problems.push(undefined(node, what).unwrap_or_else(mistyped));
                return None;
            }
        };
        if word.starts_with(['‘', '’', '“', '”', '–', '—']) || word.contains('\0') {
            let problem = Problem::error(format!("{what} holds a typographic quote or dash, or NUL")).at(&node.origin);
            self.problems.push(problem.fix("retype it with plain ' and -"));
        }
        Some(word)
    }
}
