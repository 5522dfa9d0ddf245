//! Which configs count for a root, and whether their servers may start.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::trust::{self, Grant};
use super::{HostError, Options, Purpose, config_dir, presets, programs};
use crate::config::{self, Draft, Input, Origin, Package, Problem, ServerDefinition, Severity, SourceFile, Table};
use crate::seam::{Mapping, ProviderId};
use crate::stdio::resolve_command;
use crate::text::{self, Text};
use crate::tool::Limits;

const FILE_NAME: &str = "cordis.yml";

/// Where a server comes from. An earlier layer takes an extension before a later one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layer {
    /// By `--config`, `--profile` or `--patch`.
    Named,
    Workspace,
    User,
    Preset,
}

#[derive(Debug, Clone, Default)]
pub(super) enum Standing {
    /// Servers may start.
    #[default]
    Trusted,
    /// The workspace has no config of its own, but servers would run its code.
    Unknown,
    Pending(Arc<Pending>),
}

/// A workspace's config that has been read but not run.
#[derive(Debug)]
pub(super) struct Pending {
    pub draft: Draft,
    /// An earlier text of it, or the root without it, was trusted.
    pub edited: bool,
}

/// Every file that a reading looked for, with what it held. They are small, and unlike a time, text cannot hide an edit.
#[derive(Debug, Clone, Default)]
pub(super) struct Sources(IndexMap<PathBuf, Option<Text>>);

impl Sources {
    pub fn paths(&self) -> Vec<PathBuf> {
        self.0.keys().cloned().collect()
    }

    pub fn have_changed(&self) -> bool {
        self.0.iter().any(|(path, text)| Self::read(path) != *text)
    }

    fn read(path: &Path) -> Option<Text> {
        text::read(path, config::MAX_FILE_BYTES).ok()
    }

    /// To be called before the file is used, so that a change in between counts as a later one.
    fn add(&mut self, path: PathBuf) {
        self.0.entry(path).or_insert_with_key(|path| Self::read(path));
    }

    fn add_draft(&mut self, draft: &Draft) {
        for path in &draft.paths {
            let file = draft.files.iter().find(|file| file.path.as_ref() == Some(path));
            self.0.entry(path.clone()).or_insert(file.map(|file| file.text.clone()));
        }
    }
}

/// One reading of all the config that counts.
#[derive(Debug, Default)]
pub struct Setup {
    /// Best first, with distinct ids. Of the presets, only those that are installed.
    pub(super) candidates: Vec<(Layer, ServerDefinition)>,
    pub(super) limits: Option<(Limits, Origin)>,
    pub(super) standing: Standing,
    pub(super) sources: Sources,
    /// The user has said that the workspace's code may run.
    granted: bool,
    /// Flags named the config, so there are no presets and nothing is answered by name.
    pub exact: bool,
    /// The names of the files in force.
    pub files: Vec<String>,
    /// The LSP rows of each config that has any.
    pub rows: Vec<Vec<(Package, Origin)>>,
    /// Files that were found and not used, each with why.
    pub passed_over: Vec<String>,
    pub problems: Vec<Problem>,
}

impl Setup {
    pub(super) fn of_one(layer: Layer, server: &ServerDefinition, may_start: bool) -> Self {
        let standing = if may_start { Standing::Trusted } else { Standing::Unknown };
        Self { candidates: vec![(layer, server.clone())], standing, exact: true, ..Self::default() }
    }

    /// `program_folders` are where the workspace keeps programs of its own.
    pub(super) fn read(options: &Options, root: &Path, purpose: Purpose, program_folders: &[PathBuf]) -> Self {
        let mut setup = Self::default();
        if options.named_config().is_none() {
            [root.join(FILE_NAME)].into_iter().chain(trust::path(root)).for_each(|path| setup.sources.add(path));
        }
        let grant = Grant::load(root);
        setup.granted = options.trust || grant.is_some();
        if let Some(input) = options.named_config() {
            setup.exact = true;
            setup.evaluate(Layer::Named, Draft::compose(&input, &options.patches, &|_| true), root);
            return setup;
        }
        setup.read_workspace(options, root, purpose, grant);
        if let Some(path) = user_file() {
            setup.sources.add(path.clone());
            if path.exists() {
                setup.evaluate(Layer::User, Draft::compose(&Input::File(path), &[], &|_| true), root);
            }
        }
        for (_, ServerDefinition { settings, .. }) in &mut setup.candidates {
            if resolve_command(settings, root).is_none()
                && let Some(own) = programs::find(&settings.command, program_folders)
            {
                settings.command = own;
            }
        }
        for mut server in presets::servers().iter().cloned() {
            setup.confine_path(&mut server);
            let command = server.settings.command.clone();
            let mut names = programs::find(&command, program_folders).into_iter().chain(presets::names_of(&command));
            let is_installed = |name| {
                server.settings.command = name;
                resolve_command(&server.settings, root).is_some_and(|program| presets::is_a_server(&command, &program))
            };
            if names.any(is_installed) {
                setup.add_server(Layer::Preset, server);
            }
        }
        setup
    }

    fn read_workspace(&mut self, options: &Options, root: &Path, purpose: Purpose, grant: Option<Grant>) {
        // Until it is trusted, a config does not get to make us open files elsewhere.
        let may_read = |path: &Path| {
            options.trust || path.starts_with(root) || grant.as_ref().is_some_and(|grant| grant.names(path))
        };
        let draft = workspace_draft(root, &may_read);
        self.sources.add_draft(&draft);

        if draft.has_rows() {
            if options.trust || (!draft.withheld && grant.as_ref().is_some_and(|grant| grant.covers(&draft.files))) {
                self.evaluate(Layer::Workspace, draft, root);
            } else {
                for server in draft.clone().preview().servers {
                    self.add_server(Layer::Workspace, server);
                }
                self.standing = Standing::Pending(Arc::new(Pending { draft, edited: grant.is_some() }));
            }
            return;
        }
        if !self.granted {
            self.standing = Standing::Unknown;
        }
        let Some(file) = draft.files.first() else { return };
        let was_in_use = grant.is_some_and(|grant| grant.had_config());
        let speaks_of_lsp = |file: &Arc<SourceFile>| {
            ["lsp", "extensionToLanguage"].iter().any(|word| file.text.as_str().contains(word))
        };
        self.passed_over.push(format!("{} has no LSP rows", file.name));
        // Any other `cordis.yml` is some other program's business, valid or not.
        if was_in_use || draft.files.iter().any(speaks_of_lsp) {
            // A stranger's broken file must not keep a reader out of the project.
            let is_fatal = was_in_use || options.trust || purpose == Purpose::Command;
            let worst = if is_fatal { Severity::Error } else { Severity::Warning };
            self.problems
                .extend(draft.problems.into_iter().map(|it| Problem { severity: it.severity.max(worst), ..it }));
        }
    }

    fn evaluate(&mut self, layer: Layer, draft: Draft, root: &Path) {
        self.sources.add_draft(&draft);
        self.files.extend(draft.files.iter().map(|file| file.name.clone()));
        let Table { servers, limits, rows, problems } = draft.evaluate(root);
        self.limits = self.limits.take().or(limits);
        self.rows.extend(Some(rows).filter(|rows| !rows.is_empty()));
        self.problems.extend(problems);
        for mut server in servers {
            if layer == Layer::User || !server.settings.env.contains_key("PATH") {
                self.confine_path(&mut server);
            }
            self.add_server(layer, server);
        }
    }

    /// A server runs in the root, where a relative entry of PATH would find the workspace's own programs.
    fn confine_path(&self, server: &mut ServerDefinition) {
        let env = &mut server.settings.env;
        let path = env.get("PATH").map(OsString::from).or_else(|| std::env::var_os("PATH"));
        if let Some(path) = path.filter(|path| !self.granted && *path != config::absolute_entries(path)) {
            env.insert("PATH".into(), config::absolute_entries(&path).to_string_lossy().into());
        }
    }

    /// An id that is taken gets a number, as the server may still have extensions that the other lacks.
    fn add_server(&mut self, layer: Layer, mut server: ServerDefinition) {
        let numbered = (2..).map(|number| ProviderId::new(format!("{}-{number}", server.id())));
        let mut ids = std::iter::once(server.id().clone()).chain(numbered);
        let free = ids.find(|id| self.candidates.iter().all(|(_, other)| other.id() != id));
        let languages = server.mapping.languages().map(|(extension, language)| (extension.as_str(), language));
        if let Some(Ok(mapping)) = free.map(|id| Mapping::new(id, languages)) {
            server.mapping = mapping;
            self.candidates.push((layer, server));
        }
    }

    pub fn refuse_errors(&self) -> Result<(), HostError> {
        if !self.problems.iter().any(Problem::is_error) {
            return Ok(());
        }
        // A misspelt key, which is only a warning, is often the cause of an error.
        let mut problems = self.problems.clone();
        problems.retain(|problem| problem.severity != Severity::Dsh);
        problems.sort_by(Problem::order);
        Err(HostError::Config(problems))
    }
}

fn user_file() -> Option<PathBuf> {
    Some(config_dir()?.join(FILE_NAME))
}

/// The root's own config. It is empty if there is none, or if it is the embedded one or the user's.
pub(super) fn workspace_draft(root: &Path, may_read: &dyn Fn(&Path) -> bool) -> Draft {
    let path = root.join(FILE_NAME);
    if !path.exists() || config_dir().and_then(|folder| folder.canonicalize().ok()).is_some_and(|own| own == root) {
        return Draft::default();
    }
    let draft = Draft::compose(&Input::File(path), &[], may_read);
    if draft.files.first().is_some_and(|file| presets::is_embedded(&file.text)) { Draft::default() } else { draft }
}

/// What a config would run, a line for each server and each expression.
pub(super) fn programs(draft: &Draft) -> Vec<String> {
    let server = |server: ServerDefinition| {
        let env = config::masked_env(&server.settings).into_iter().map(|variable| variable + " ");
        format!("{}: {}{}", server.origins.entry, String::from_iter(env), config::command_line(&server.settings))
    };
    let script = |(origin, code): (Origin, String)| format!("{origin}: !!js {code}");
    let mut lines =
        draft.clone().preview().servers.into_iter().map(server).chain(draft.scripts().into_iter().map(script));
    let mut shown = Vec::from_iter(lines.by_ref().take(100));
    shown.extend(lines.next().map(|_| "and more".into()));
    shown
}

impl Pending {
    /// What it would run, in a few words.
    pub fn summary(&self) -> String {
        let servers = self.draft.clone().preview().servers;
        let program =
            |server: &ServerDefinition| Some(Path::new(&server.settings.command).file_name()?.display().to_string());
        let mut runs = IndexSet::new();
        runs.extend(self.draft.scripts().first().map(|_| "JavaScript".to_owned()));
        runs.extend(servers.iter().filter_map(program).filter(|program| program != "!!js"));
        let mut runs = Vec::from_iter(runs);
        if runs.len() > 3 {
            let more = runs.drain(2..).count();
            runs.push(format!("{more} more"));
        }
        let what = match (runs.is_empty(), self.draft.withheld) {
            (true, true) => "includes a file outside the root".into(),
            (false, true) => format!("includes an outside file and runs {}", runs.join(", ")),
            (false, false) => format!("runs {}", runs.join(", ")),
            (true, false) => "sets up language servers".into(),
        };
        format!("Its {}{FILE_NAME} {what}", if self.edited { "edited " } else { "" })
    }
}
