//! Following patches, groups and includes to the LSP rows. Nothing is run here.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::patch::{self, Base};
use super::{Package, profile};
use crate::config::fields::{Fields, wrong_type};
use crate::config::node::{Node, Value};
use crate::config::origin::{MAX_FILE_BYTES, display_name};
use crate::config::yaml::Budget;
use crate::config::{Problem, Severity, SourceFile, yaml};
use crate::seam::Uri;
use crate::text::{self, ReadError, Text};

/// Includes that name one another many times over would otherwise multiply without a cycle.
const MAX_READS: usize = 100;
/// Over all files. DSH's largest profiles have a few hundred rows and patches.
const MAX_ROWS: usize = 2_000;

const ROW_KEYS: [&str; 8] = ["id", "name", "config", "disabled", "group", "isolate", "inject", "intercept"];

/// What patches are applied to.
#[derive(Debug, Clone)]
pub enum Input {
    File(PathBuf),
    Stdin,
    Profile(String),
    Embedded(Arc<SourceFile>),
    Empty,
}

/// What a row inherits from those around it.
#[derive(Debug, Clone, Default)]
pub(super) struct Context {
    /// The `!!js` values of `disabled`, outermost first.
    pub conditions: Vec<Node>,
    /// Which registry it joins: 0, or that of the nearest isolating group.
    pub registry: usize,
    /// The folder of `baseUrl`.
    pub base: PathBuf,
}

#[derive(Debug, Clone)]
pub(super) enum Content {
    Lsp(Package, Node),
    /// Found under a row that an expression may yet disable.
    Problems(Vec<Problem>),
}

#[derive(Debug, Clone)]
pub(super) struct Row {
    pub content: Content,
    pub context: Context,
}

/// A config's LSP rows, with `!!js` still unevaluated.
#[derive(Debug, Clone, Default)]
pub struct Draft {
    pub(super) rows: Vec<Row>,
    /// Every file that was read, once each.
    pub files: Vec<Arc<SourceFile>>,
    /// Every file that was looked for.
    pub paths: Vec<PathBuf>,
    /// A file was left unread because `may_read` refused it.
    pub withheld: bool,
    pub problems: Vec<Problem>,
}

impl Draft {
    /// `may_read` is asked with each file's canonical path.
    pub fn compose(input: &Input, patches: &[PathBuf], may_read: &dyn Fn(&Path) -> bool) -> Self {
        let mut composer = Composer {
            draft: Self::default(),
            may_read,
            open: Vec::new(),
            reads: 0,
            rows_left: MAX_ROWS,
            budget: Budget::default(),
            registries: Vec::new(),
        };
        composer.top_level(input, patches);
        composer.draft
    }

    /// Whether it has LSP rows, or may have in a file that was not read.
    pub fn has_rows(&self) -> bool {
        self.withheld || self.rows.iter().any(|row| matches!(row.content, Content::Lsp(..)))
    }
}

struct Composer<'a> {
    draft: Draft,
    may_read: &'a dyn Fn(&Path) -> bool,
    /// The canonical paths of the includes that lead to here.
    open: Vec<PathBuf>,
    reads: usize,
    rows_left: usize,
    budget: Budget,
    /// The label of each isolated registry. Groups that give the same one share it.
    registries: Vec<Option<String>>,
}

impl Composer<'_> {
    fn top_level(&mut self, input: &Input, patches: &[PathBuf]) {
        let (mut base, mut files) = (Base::Partial, Vec::new());
        let (file, mut folder) = match input {
            Input::File(path) => {
                self.open.extend(path.canonicalize());
                (self.read(path, None), None)
            }
            Input::Stdin => (self.stdin(), None),
            Input::Embedded(file) => (Some(file.clone()), None),
            Input::Empty => (None, None),
            Input::Profile(name) => {
                let Some(profile) = profile::find(name, &mut self.draft.problems) else { return };
                self.draft.paths.extend(profile.user_patches.clone());
                files = profile.bundle_patches;
                files.extend(profile.user_patches.into_iter().filter(|path| path.exists()));
                (None, Some(profile.folder))
            }
        };
        let mut rows = Vec::new();
        if let Some(file) = file {
            folder = Some(file.folder());
            let listed = self.list(&file);
            if listed.iter().any(patch::is_patch) {
                patch::apply(&mut rows, listed, base, &mut self.draft.problems);
            } else {
                self.draft.problems.extend(patch::bare_rows(&file, &listed));
                (rows, base) = (listed, Base::Whole);
            }
        }
        let is_on_top = base == Base::Partial && !matches!(input, Input::Empty);
        let named = patches.iter().map(|path| (path, if is_on_top { Base::PartialButNamed } else { base }));
        for (path, base) in files.iter().map(|path| (path, base)).chain(named) {
            let Some(file) = self.read(path, None) else { continue };
            folder.get_or_insert_with(|| file.folder());
            let patches = self.list(&file);
            patch::apply(&mut rows, patches, base, &mut self.draft.problems);
        }
        self.rows(&rows, &Context { base: folder.unwrap_or_default(), ..Context::default() });
    }

    fn report(&mut self, problem: Problem) {
        self.draft.problems.push(problem);
    }

    /// Standard input can be read only once, and a reload must see the same text.
    fn stdin(&mut self) -> Option<Arc<SourceFile>> {
        static TEXT: OnceLock<Result<Text, String>> = OnceLock::new();
        let read = || {
            let mut bytes = Vec::new();
            let size = std::io::stdin().take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64;
            if size > MAX_FILE_BYTES {
                return Err(ReadError::TooLarge { size, limit: MAX_FILE_BYTES });
            }
            Text::decode(bytes).ok_or(ReadError::Binary)
        };
        match TEXT.get_or_init(|| read().map_err(|error| error.to_string())) {
            Ok(text) => Some(Arc::new(SourceFile { name: "<stdin>".into(), path: None, text: text.clone() })),
            Err(why) => {
                self.report(Problem::error(format!("the config on standard input {why}")));
                None
            }
        }
    }

    fn read(&mut self, path: &Path, named_by: Option<&Node>) -> Option<Arc<SourceFile>> {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        if path.canonicalize().is_ok_and(|canonical| !(self.may_read)(&canonical)) {
            self.draft.withheld = true;
            return None;
        }
        if let Some(file) = self.draft.files.iter().find(|file| file.path.as_ref() == Some(&path)) {
            return Some(file.clone());
        }
        self.draft.paths.push(path.clone());
        match text::read(&path, MAX_FILE_BYTES) {
            Ok(text) => {
                self.draft.files.push(SourceFile::on_disk(path, text));
                self.draft.files.last().cloned()
            }
            Err(error) => {
                let problem = Problem::error(format!("the config {} {error}", display_name(&path)));
                self.report(match (named_by, error) {
                    (Some(node), _) => {
                        problem.at(&node.origin).fix("give a file's path, relative to the including file")
                    }
                    (None, ReadError::NotRegular) => problem.fix("pipe it into `--config -`"),
                    (None, _) => problem,
                });
                None
            }
        }
    }

    /// The items of the one list that a file is.
    fn list(&mut self, file: &Arc<SourceFile>) -> Vec<Node> {
        let Some(node) = yaml::parse_within(file, &self.budget, &mut self.draft.problems) else { return Vec::new() };
        match node.value {
            Value::List(items) => return self.counted(items),
            Value::Null => {}
            _ => {
                let name = Package::Stdio.name();
                let fix =
                    format!("start each row with a dash: `- name: '{name}'`, with `config:` and `servers:` below");
                self.report(wrong_type(&node, "a config", "a list of rows").fix(fix));
            }
        }
        Vec::new()
    }

    fn rows(&mut self, rows: &[Node], context: &Context) {
        for row in rows {
            if !matches!(row.value, Value::Map(_)) {
                self.report(
                    wrong_type(row, "a row", "a map").fix("write `- name: PACKAGE`, with a space after the colon"),
                );
                continue;
            }
            let Some(package) = row.text("name").and_then(Package::named) else {
                self.draft.problems.extend(near_miss(row));
                continue;
            };
            let Some(inner) = self.enter(row, context) else { continue };
            let earlier = self.draft.problems.len();
            Fields::new(row, &ROW_KEYS, &[], &mut self.draft.problems);
            match package {
                Package::Group => self.children(row.get("config"), &inner),
                Package::AgentPreset => {
                    self.children(row.get("config").and_then(|config| config.get("plugins")), &inner)
                }
                Package::Include => self.include(row, &inner),
                Package::Registry | Package::Stdio | Package::Tool => {
                    self.keep(Content::Lsp(package, row.clone()), &inner)
                }
            }
            if inner.conditions.len() > context.conditions.len() && self.draft.problems.len() > earlier {
                let problems = self.draft.problems.split_off(earlier);
                self.keep(Content::Problems(problems), &inner);
            }
        }
    }

    fn keep(&mut self, content: Content, context: &Context) {
        self.draft.rows.push(Row { content, context: context.clone() });
    }

    /// The rows or patches themselves, or none once there have been too many.
    fn counted(&mut self, rows: Vec<Node>) -> Vec<Node> {
        let left = self.rows_left.checked_sub(rows.iter().map(count_rows).sum());
        let refusal = Problem::error(format!("the config has more than {MAX_ROWS} rows and patches"));
        if left.is_none() && !self.draft.problems.contains(&refusal) {
            self.report(refusal);
        }
        self.rows_left = left.unwrap_or_default();
        left.map(|_| rows).unwrap_or_default()
    }

    /// The context of what `row` holds, unless it is disabled.
    fn enter(&mut self, row: &Node, outer: &Context) -> Option<Context> {
        let mut context = outer.clone();
        match row.get("disabled") {
            Some(script @ Node { value: Value::Script(_), .. }) => context.conditions.push(script.clone()),
            Some(disabled) if disabled.is_truthy() => {
                if let Some(word) = disabled.as_str() {
                    let problem = Problem::warning(format!("\"{word}\" is a string, and any string disables the row"));
                    self.report(problem.at(&disabled.origin).fix("write true or false, with no quotes"));
                }
                return None;
            }
            _ => {}
        }
        if let Some(isolate) = row.get("isolate").and_then(|isolate| isolate.get("lsp")).filter(|it| it.is_truthy()) {
            let label = isolate.as_str().map(str::to_owned);
            let shared = self.registries.iter().position(|other| label.is_some() && *other == label);
            context.registry = 1 + shared.unwrap_or(self.registries.len());
            self.registries.extend(shared.is_none().then_some(label));
        }
        Some(context)
    }

    fn children(&mut self, children: Option<&Node>, context: &Context) {
        match children {
            Some(Node { value: Value::List(rows), .. }) => self.rows(rows, context),
            Some(other) => self.report(wrong_type(other, "a group's rows", "a list").fix("start each row with `- `")),
            None => {}
        }
    }

    fn include(&mut self, row: &Node, context: &Context) {
        let fix = "write `config: {path: FILE}`; DSH evaluates no !!js there";
        let Some((config, node)) = row.get("config").and_then(|config| Some((config, config.get("path")?))) else {
            return self.report(Problem::error("this include has no `config.path`").at(&row.origin).fix(fix));
        };
        let Some(written) = node.as_str() else {
            return self.report(wrong_type(node, "an include's path", "a string").fix(fix));
        };
        let relative = || node.origin.file().folder().join(written.trim_start_matches("./"));
        let path = Uri::new(written).to_path().unwrap_or_else(relative);
        let canonical = path.canonicalize().unwrap_or_else(|_| path.clone());
        self.reads += 1;
        if self.open.contains(&canonical) {
            let problem = Problem::error(format!("{} includes itself", display_name(&canonical))).at(&node.origin);
            return self.report(problem.fix("remove this include to break the cycle"));
        } else if self.reads > MAX_READS {
            if self.reads == MAX_READS + 1 {
                let problem =
                    Problem::error(format!("the config includes more than {MAX_READS} files")).at(&node.origin);
                self.report(problem.fix("include each file once"));
            }
            return;
        }
        if !matches!(path.extension().and_then(|extension| extension.to_str()), Some("yml" | "yaml" | "json")) {
            let problem = Problem::new(Severity::Dsh, "DSH includes only .yml, .yaml and .json files");
            self.report(problem.at(&node.origin).fix("rename the file"));
        }
        let mut rows = match config.get("initial").map(|initial| &initial.value) {
            // DSH writes these to the file when it is missing.
            Some(Value::List(initial)) if !path.exists() => {
                self.draft.paths.push(path.clone());
                initial.clone()
            }
            _ => self.read(&path, Some(node)).map(|file| self.list(&file)).unwrap_or_default(),
        };
        match config.get("patches") {
            Some(Node { value: Value::List(patches), .. }) => {
                let patches = self.counted(patches.clone());
                patch::apply(&mut rows, patches, Base::Whole, &mut self.draft.problems);
            }
            Some(other) => self.report(wrong_type(other, "`patches`", "a list").fix("start each patch with `- `")),
            None => {}
        }
        self.open.push(canonical);
        self.rows(&rows, &Context { base: path.parent().unwrap_or(&path).to_owned(), ..context.clone() });
        self.open.pop();
    }
}

/// A row or patch with all that it holds.
fn count_rows(row: &Node) -> usize {
    let config = row.get("config");
    let lists = [row.get("insert"), config, config.and_then(|it| it.get("plugins").or(it.get("initial")))];
    let count = |list: &Node| if let Value::List(rows) = &list.value { rows.iter().map(count_rows).sum() } else { 0 };
    1 + lists.into_iter().flatten().map(count).sum::<usize>()
}

/// A row that names no package of ours, but looks as if it meant to.
fn near_miss(row: &Node) -> Option<Problem> {
    let servers = row.get("config").unwrap_or(row).get("servers");
    let has_servers = servers
        .is_some_and(|servers| servers.entries().iter().any(|entry| entry.node.get("extensionToLanguage").is_some()));
    if patch::is_patch(row) {
        let problem = Problem::warning("`insert` does nothing here: this list holds rows, not patches").at(&row.origin);
        return Some(problem.fix("put the rows in the list itself, or the patch under the include's `patches`"));
    }
    let meant = if has_servers { Package::Stdio } else { Package::meant_by(row.text("name")?)? };
    let problem = match row.get("name") {
        Some(name) => {
            Problem::warning(format!("{} is no LSP package, so this row is ignored", name.to_json())).at(&name.origin)
        }
        None => Problem::warning("this row has servers but no `name`, so it is ignored").at(&row.origin),
    };
    let or_patch = if row.get("name").is_none() && row.get("id").is_some() {
        "; if it is a patch, pass it with --patch"
    } else {
        ""
    };
    Some(problem.fix(format!("write `name: '{}'`{or_patch}", meant.name())))
}
