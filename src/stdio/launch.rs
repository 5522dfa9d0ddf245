//! What a process is started with, so that it finds its project and writes nothing into it.

use std::collections::BTreeMap;
use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use super::context::Context;
use super::settings::Settings;
use super::stored_index::StoredIndex;
use crate::language::Roots;
use crate::project::{Database, ProjectCache, site_packages};
use crate::seam::Discovery;
use crate::workspace::Stamp;

const DATABASE_FLAG: &str = "compile-commands-dir";
const VIRTUAL_ENV: &str = "VIRTUAL_ENV";
const LOCK_FILE: &str = "Cargo.lock";

/// What the disk decides about a launch. A process whose setup has changed is replaced.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LaunchSetup {
    environment: Option<PathBuf>,
    database: Option<Database>,
    database_stamp: Option<Stamp>,
}

impl LaunchSetup {
    pub fn find(context: &Context) -> Self {
        let project = &context.project;
        let environment = context.takes(Roots::PythonProject).then(|| project.python_environment()).flatten();
        let database = context.takes(Roots::CompileDatabase).then(|| database(context)).flatten();
        Self { environment, database_stamp: database.as_ref().and_then(|it| Stamp::of(it.file())), database }
    }

    pub fn has_database(&self) -> bool {
        self.database.is_some()
    }
}

/// A folder that the server's entry names comes before what can be found.
fn database(context: &Context) -> Option<Database> {
    let Context { settings, project, .. } = context;
    let (_, flagged) = split_database_flag(&settings.args);
    let named = flagged.or(settings.initialization_options["compilationDatabasePath"].as_str());
    let bases = [project.checkout(), &project.workspace];
    let named = named.and_then(|folder| bases.iter().find_map(|base| Database::at(&base.join(folder))));
    named.or_else(|| project.compile_database())
}

/// The other arguments, and the flag's folder.
fn split_database_flag(args: &[String]) -> (Vec<&str>, Option<&str>) {
    let (mut others, mut folder) = (Vec::new(), None);
    let mut args = args.iter().map(String::as_str);
    while let Some(arg) = args.next() {
        match arg.trim_start_matches('-').strip_prefix(DATABASE_FLAG) {
            Some("") => folder = args.next(),
            Some(rest) if rest.starts_with('=') => folder = Some(&rest[1..]),
            _ => others.push(arg),
        }
    }
    (others, folder)
}

pub struct Launch {
    pub args: Vec<OsString>,
    /// The whole environment.
    pub env: BTreeMap<OsString, OsString>,
    pub found: Vec<Discovery>,
    pub setup: LaunchSetup,
    pub cache: Option<ProjectCache>,
    pub index: Option<StoredIndex>,
    /// Cargo's output folder.
    pub target: Option<PathBuf>,
}

impl Launch {
    pub fn plan(context: &Context) -> Self {
        let settings = &context.settings;
        let mut launch = Self {
            args: settings.args.iter().map(OsString::from).collect(),
            env: settings.environment().collect(),
            found: vec![Discovery::ProjectRoot(context.project.root.clone())],
            setup: LaunchSetup::find(context),
            cache: None,
            index: None,
            target: None,
        };
        if context.takes(Roots::PythonProject) {
            launch.activate_python(settings);
        }
        launch.found.extend(launch.setup.database.iter().map(|it| Discovery::CompileDatabase(it.file().into())));
        if runs(settings, "clangd") {
            launch.move_index(context);
        }
        if context.takes(Roots::CargoWorkspace) {
            launch.move_cargo_output(context);
        }
        launch
    }

    /// The folders of packages that the server's Python can import from.
    pub fn site_packages(&self, context: &Context) -> Vec<PathBuf> {
        if !context.takes(Roots::PythonProject) {
            return Vec::new();
        }
        let find = |name| which::which_in(name, self.variable("PATH"), &context.workspace).ok();
        let python = find("python3").or_else(|| find("python"));
        let prefix = python.and_then(|python| Some(python.parent()?.parent()?.to_owned()));
        let user = self.variable("HOME").map(|home| Path::new(home).join(".local"));
        let prefixes = [self.variable(VIRTUAL_ENV).map(PathBuf::from), prefix, user];
        prefixes.iter().flatten().flat_map(|prefix| site_packages(prefix)).collect()
    }

    fn variable(&self, name: &str) -> Option<&OsStr> {
        self.env.get(OsStr::new(name)).map(OsString::as_os_str).filter(|value| !value.is_empty())
    }

    fn set_default(&mut self, name: &str, value: impl Into<OsString>) {
        self.env.entry(name.into()).or_insert_with(|| value.into());
    }

    fn open_cache(&mut self, settings: &Settings, project: &Path) -> Option<ProjectCache> {
        self.cache = ProjectCache::open(settings.cache.as_ref()?, project).ok();
        self.cache.clone()
    }

    /// As the environment's `activate` script would, unless the user or the entry has chosen one.
    fn activate_python(&mut self, settings: &Settings) {
        self.set_default("PYTHONDONTWRITEBYTECODE", "1");
        let chosen = self.variable(VIRTUAL_ENV).map(PathBuf::from);

        let Some(environment) = chosen.or_else(|| self.setup.environment.clone()) else { return };
        if !settings.env.contains_key("PATH") {
            let rest = self.variable("PATH").into_iter().flat_map(env::split_paths);
            let path = env::join_paths([environment.join("bin")].into_iter().chain(rest));
            self.env.extend(path.map(|path| ("PATH".into(), path)));
        }
        self.env.insert(VIRTUAL_ENV.into(), environment.clone().into());
        self.found.push(Discovery::PythonEnvironment(environment));
    }

    /// clangd stores its index beside the database, so it is given a copy in the cache.
    fn move_index(&mut self, context: &Context) {
        let original = match &self.setup.database {
            Some(Database::Commands(file)) => Some(file.clone()),
            // Left to itself, clangd would go up to the main checkout's database.
            None if context.project.is_in_worktree() => None,
            Some(Database::Flags(_) | Database::ByPath(_)) | None => return,
        };
        let Some(cache) = self.open_cache(&context.settings, &context.root) else {
            // It must still find the database.
            return original.iter().filter_map(|file| file.parent()).for_each(|it| self.name_database(context, it));
        };
        self.name_database(context, cache.folder());
        let index = StoredIndex::new(cache, original);
        self.found.push(Discovery::Index(index.folder()));
        self.index = Some(index);
    }

    fn name_database(&mut self, context: &Context, folder: &Path) {
        let mut flag = OsString::from(format!("--{DATABASE_FLAG}="));
        flag.push(folder);
        let (others, _) = split_database_flag(&context.settings.args);
        self.args = others.into_iter().map(OsString::from).chain([flag]).collect();
    }

    /// Cargo gets a copy of the lock file, and an output folder in the cache unless the project has one.
    fn move_cargo_output(&mut self, context: &Context) -> Option<()> {
        // With no manifest at its root, rust-analyzer still builds the crates one folder down.
        let rootless = || runs(&context.settings, "rust-analyzer").then(|| context.project.root.clone());
        let top = context.project.cargo_workspace().or_else(rootless)?;
        let cache = self.open_cache(&context.settings, &top)?;
        let chosen = self.variable("CARGO_TARGET_DIR").or(self.variable("CARGO_BUILD_TARGET_DIR"));
        let existing = chosen.map(|folder| top.join(folder)).or(Some(top.join("target")).filter(|it| it.is_dir()));
        let target = existing.unwrap_or_else(|| {
            let own = cache.folder().join("target");
            self.env.insert("CARGO_TARGET_DIR".into(), own.clone().into());
            own
        });
        self.found.push(Discovery::BuildOutput(target.clone()));
        self.target = Some(target);

        if let Ok(locked) = std::fs::read(top.join(LOCK_FILE)) {
            cache.write(LOCK_FILE, &locked).ok()?;
        }
        self.set_default("CARGO_RESOLVER_LOCKFILE_PATH", cache.folder().join(LOCK_FILE));
        // Cargo 1.95 has that setting only as an unstable one. RUSTC_BOOTSTRAP would unlock it too, but build scripts
        // read that, and the user's next build would start afresh.
        self.set_default("CARGO_UNSTABLE_LOCKFILE_PATH", "true");
        self.set_default("__CARGO_TEST_CHANNEL_OVERRIDE_DO_NOT_USE_THIS", "nightly");
        Some(())
    }
}

/// Whether the command is `program`, perhaps with a version after its name.
fn runs(settings: &Settings, program: &str) -> bool {
    Path::new(&settings.command).file_name().is_some_and(|name| name.to_string_lossy().starts_with(program))
}
