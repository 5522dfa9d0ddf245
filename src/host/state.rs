//! What a host knows: the config in force, the providers, and what waits for trust.

use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, OnceLock};

use std::time::Duration;

use parking_lot::Mutex;

use super::error::HostError;
use super::options::{Options, Purpose, Wait};
use super::routes::{Routes, Slot};
use super::setup::{self, Setup, Sources, Standing};
use super::unfinished::Unfinished;
use super::{programs, trust};
use crate::config::{self, Severity};
use crate::log::{RecordError, Recorder};
use crate::seam::{Events, Extension, Mapping, ProviderId, Registration, Registry};
use crate::syntax::{self, Syntax};
use crate::tool::Limits;

/// A provider as the user should see it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ProviderInfo {
    pub id: ProviderId,
    /// Those routed to it: none for a preset that did not start.
    pub extensions: Vec<Extension>,
    /// Masked. Empty for `builtin`.
    pub command_line: String,
    /// `cordis.yml:7`, `preset` or `built in`.
    pub source: String,
}

pub struct Host {
    pub(super) options: Options,
    pub(super) root: PathBuf,
    pub(super) purpose: Purpose,
    events: Events,
    pub(super) syntax: Arc<Syntax>,
    pub(super) registry: Registry,
    /// Holds only `builtin`, under any config.
    pub(super) by_name: Registry,
    _by_name_registration: Registration,
    pub(super) routes: Mutex<Routes>,
    /// Held while a config is read, so that an older reading cannot replace a newer one.
    reloading: Mutex<()>,
    /// What the latest reading looked for, even if it failed.
    pub(super) sources: Mutex<Sources>,
    /// Where the root, and the nested projects that were asked from, keep their own programs.
    program_folders: Mutex<Vec<PathBuf>>,
    pub(super) recorder: OnceLock<Arc<Recorder>>,
    pub(super) recording_failure: Mutex<Option<RecordError>>,
    pub(super) unfinished: Unfinished,
}

impl Host {
    /// Reads the config. It starts no server, and refuses a config with errors.
    pub fn open(options: Options, root: PathBuf, purpose: Purpose) -> Result<Arc<Self>, HostError> {
        let host = Self::open_despite_errors(options, root, purpose)?;
        host.setup().refuse_errors()?;
        Ok(host)
    }

    /// Goes on with the valid servers of a config that has errors, so that all can be reported at once.
    pub fn open_despite_errors(options: Options, root: PathBuf, purpose: Purpose) -> Result<Arc<Self>, HostError> {
        if purpose == Purpose::Agent && options.reads_stdin() {
            return Err(HostError::StdinTaken);
        }
        let program_folders = Vec::from_iter(programs::folders_in(&root));
        let setup = Setup::read(&options, &root, purpose, &program_folders);
        Self::with_setup(options, root, purpose, setup, program_folders)
    }

    /// A host for another root, whose one server is that of `slot` with its own process.
    pub fn for_one(slot: &Slot, root: PathBuf, limit: Duration) -> Result<Arc<Self>, HostError> {
        let options = Options { wait: Wait::AtMost(limit), ..Options::default() };
        Self::with_setup(
            options,
            root,
            Purpose::Replay,
            Setup::of_one(slot.layer, &slot.server, slot.may_start()),
            Vec::new(),
        )
    }

    fn with_setup(
        options: Options,
        root: PathBuf,
        purpose: Purpose,
        setup: Setup,
        program_folders: Vec<PathBuf>,
    ) -> Result<Arc<Self>, HostError> {
        let (events, syntax) = (Events::default(), Syntax::new(purpose.reach()));
        let (registry, by_name) = (Registry::default(), Registry::default());
        let builtin = Mapping::new(ProviderId::builtin(), syntax::languages())?;
        let sources = Mutex::new(setup.sources.clone());
        let routes = Routes::new(setup, &registry, purpose, events.clone(), syntax.clone())?;
        Ok(Arc::new(Self {
            _by_name_registration: by_name.register(builtin, syntax.clone())?,
            routes: Mutex::new(routes),
            reloading: Mutex::default(),
            program_folders: Mutex::new(program_folders),
            recorder: OnceLock::new(),
            recording_failure: Mutex::default(),
            unfinished: Unfinished::default(),
            options,
            root,
            purpose,
            events,
            syntax,
            registry,
            by_name,
            sources,
        }))
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// From now on, appends each question and its answer to a recording.
    pub fn record_to(&self, file: &Path) -> Result<(), RecordError> {
        self.recorder.set(Recorder::open(file, &self.root)?.quoting(&self.registry).into()).ok();
        Ok(())
    }

    /// Why a question could not be recorded, once.
    pub fn take_recording_failure(&self) -> Option<RecordError> {
        self.recording_failure.lock().take()
    }

    pub fn syntax(&self) -> &Arc<Syntax> {
        &self.syntax
    }

    pub fn events(&self) -> &Events {
        &self.events
    }

    pub fn limits(&self) -> Limits {
        self.setup().limits.as_ref().map(|(limits, _)| *limits).unwrap_or_default()
    }

    /// The config in force.
    pub fn setup(&self) -> Arc<Setup> {
        self.routes.lock().setup.clone()
    }

    /// Every configured server, and the presets that take an extension or took one until they failed to start.
    pub fn slots(&self) -> Vec<Slot> {
        self.routes.lock().slots.clone()
    }

    pub fn slot(&self, id: &ProviderId) -> Option<Slot> {
        self.routes.lock().slots.iter().find(|slot| slot.server.id() == id).cloned()
    }

    /// Looks for servers in the projects around a file. Returns whether there was anywhere new to look.
    pub(super) fn finds_programs_near(&self, file: &Path) -> bool {
        let projects = file.ancestors().skip(1).take_while(|folder| folder.starts_with(&self.root));
        let projects = projects.filter(|folder| !folder.components().any(|part| part == Component::ParentDir));
        let mut found = Vec::from_iter(projects.filter(|_| !self.setup().exact).flat_map(programs::folders_in));
        let mut known = self.program_folders.lock();
        found.retain(|folder| !known.contains(folder));
        known.extend_from_slice(&found);
        drop(known);
        !found.is_empty() && self.reload().is_ok()
    }

    pub fn providers(&self) -> Vec<ProviderInfo> {
        let extensions =
            |mapping: &Option<Mapping>| mapping.iter().flat_map(Mapping::languages).map(|(it, _)| it.clone()).collect();
        let builtin = self.routes.lock().builtin.clone();
        let servers = self.slots().into_iter().map(|slot| ProviderInfo {
            id: slot.server.id().clone(),
            extensions: extensions(&slot.routed),
            command_line: config::command_line(&slot.server.settings),
            source: slot.source(),
        });
        let builtin = builtin.is_some().then(|| ProviderInfo {
            id: ProviderId::builtin(),
            extensions: extensions(&builtin),
            command_line: String::new(),
            source: "built in".into(),
        });
        servers.chain(builtin).collect()
    }

    /// The effective config as YAML that loads again.
    pub fn dump(&self) -> String {
        let (setup, slots) = (self.setup(), self.slots());
        let routed =
            slots.iter().filter_map(|slot| Some((slot.routed.as_ref()?, &slot.server.settings, slot.source())));
        let limits_source = setup.limits.as_ref().map_or_else(|| "defaults".into(), |(_, origin)| origin.to_string());
        let mut text = config::dump(routed, (self.limits(), &limits_source));
        for provider in self.providers() {
            let extensions = Vec::from_iter(provider.extensions.iter().map(Extension::as_str)).join(" ");
            let comment = match provider {
                ProviderInfo { id, .. } if id.is_builtin() => format!("Answered by name, with no server: {extensions}"),
                ProviderInfo { id, source, .. } if extensions.is_empty() => {
                    format!("Left out, as servers above take its extensions: {id} from {source}")
                }
                _ => continue,
            };
            text += &format!("# {}\n", crate::text::visible_line(&comment));
        }
        text
    }

    /// One line each.
    pub fn warnings(&self) -> Vec<String> {
        let setup = self.setup();
        let warnings = setup.problems.iter().filter(|problem| problem.severity == Severity::Warning);
        warnings.take(20).map(config::Problem::one_line).collect()
    }

    /// One short line, while something waits for the user's trust.
    pub fn trust_question(&self) -> Option<String> {
        let routes = self.routes.lock();
        let runs = |what: &str| format!("Trust this workspace? {what}.");
        match &routes.latest_standing {
            Standing::Trusted => None,
            Standing::Unknown => routes.slots.first().map(|_| runs("Language servers may run its code")),
            Standing::Pending(pending) => Some(runs(&pending.summary())),
        }
    }

    /// Whether the workspace's own config waits for trust.
    pub fn has_pending_config(&self) -> bool {
        matches!(self.routes.lock().latest_standing, Standing::Pending(_))
    }

    /// What trust would let run, or has: one line for each server and each expression of the workspace's config.
    pub fn workspace_programs(&self) -> Vec<String> {
        match &self.routes.lock().latest_standing {
            Standing::Pending(pending) => setup::programs(&pending.draft),
            Standing::Unknown => Vec::new(),
            Standing::Trusted => setup::programs(&setup::workspace_draft(&self.root, &|_| true)),
        }
    }

    /// Stores trust in what the user was asked about, and reloads.
    pub fn grant_trust(&self) -> Result<(), HostError> {
        let shown = self.routes.lock().latest_standing.clone();
        let draft = setup::workspace_draft(&self.root, &|_| true);
        let files = if draft.has_rows() { draft.files.as_slice() } else { &[] };
        let unchanged = match &shown {
            // The question said that there was more, outside the root.
            Standing::Pending(pending) if pending.draft.withheld => {
                pending.draft.files.iter().all(|seen| draft.files.contains(seen))
            }
            Standing::Pending(pending) => pending.draft.files == draft.files,
            Standing::Unknown => files.is_empty(),
            Standing::Trusted => true,
        };
        if unchanged {
            trust::grant(&self.root, files)?;
        }
        self.reload()?;
        if unchanged { Ok(()) } else { Err(HostError::ChangedSinceAsked) }
    }

    /// The files whose change calls for [`Host::reload`]. Some may not exist yet.
    pub fn config_files(&self) -> Vec<PathBuf> {
        self.sources.lock().paths()
    }

    /// Reads the config again and swaps providers in one step. Unchanged servers keep running; after an error the
    /// last good config stays in force, as it does on a screen until an edit is trusted. Without trust, servers end.
    pub fn reload(&self) -> Result<(), HostError> {
        let _alone = self.reloading.lock();
        let program_folders = self.program_folders.lock().clone();
        let setup = Setup::read(&self.options, &self.root, self.purpose, &program_folders);
        let mut routes = self.routes.lock();
        self.sources.lock().clone_from(&setup.sources);
        if let Err(error) = setup.refuse_errors() {
            routes.refuse(setup.standing, error.one_line())?;
            return Err(error);
        }
        Ok(routes.adopt(setup)?)
    }

    /// Ends a server's processes and forgets its failures. The next query starts it again.
    pub async fn restart(&self, id: &ProviderId) {
        let provider = self.routes.lock().forgive(id);
        if let Some(provider) = provider {
            provider.restart().await;
        }
    }

    pub async fn shutdown(&self) {
        let (providers, ending) = self.routes.lock().everything_running();
        let own = futures_util::future::join_all(providers.iter().map(|provider| provider.shutdown()));
        tokio::join!(own, futures_util::future::join_all(ending));
    }
}
