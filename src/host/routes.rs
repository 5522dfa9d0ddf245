//! Who takes which extension. It is settled here, so the registry sees no conflict.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use async_trait::async_trait;
use tokio::task::JoinHandle;

use super::Purpose;
use super::setup::{Layer, Setup, Standing};
use crate::config::ServerDefinition;
use crate::seam::{
    Cancel, Code, Error, Events, Extension, Mapping, Provider, ProviderId, Registration, Registry, Reply, Request,
};
use crate::stdio::StdioProvider;
use crate::syntax::{self, Syntax};

/// A server and its place among the routes.
#[derive(Clone)]
pub struct Slot {
    pub layer: Layer,
    pub server: ServerDefinition,
    /// The extensions that no better server takes.
    pub routed: Option<Mapping>,
    /// Why this preset yielded to the next choice.
    pub failure: Option<Error>,
    /// None while the workspace is not trusted.
    pub(super) running: Option<Arc<StdioProvider>>,
}

impl Slot {
    /// The server's provider, or one that refuses while the workspace is not trusted.
    pub fn provider(&self) -> Arc<dyn Provider> {
        match &self.running {
            Some(provider) => provider.clone(),
            None => Arc::new(Untrusted),
        }
    }

    pub fn may_start(&self) -> bool {
        self.running.is_some()
    }

    pub fn source(&self) -> String {
        if self.layer == Layer::Preset { "preset".into() } else { self.server.origins.entry.to_string() }
    }

    pub(super) fn declares(&self, extension: &Extension) -> bool {
        self.server.mapping.languages().any(|(own, _)| own == extension)
    }
}

/// Stands in the registry for a server that may not start, so that no caller can start it by mistake.
struct Untrusted;

#[async_trait]
impl Provider for Untrusted {
    async fn query(&self, request: &Request, _: &str, _: &Cancel) -> Result<Reply, Error> {
        let root = request.workspace_root.display();
        let message =
            format!("language servers run a project's code, and {root} is not trusted; run `symwalk trust` there");
        Err(Error::new(Code::Untrusted, message))
    }
}

pub(super) struct Routes {
    pub setup: Arc<Setup>,
    /// Whether the config that was last read is trusted. An earlier config may still be the one in force.
    pub latest_standing: Standing,
    /// Why the latest reading is not in force, though it is trusted.
    pub refused: Option<String>,
    pub slots: Vec<Slot>,
    pub builtin: Option<Mapping>,
    failures: HashMap<ProviderId, Error>,
    registration: Registration,
    /// Servers that have left the config and are being shut down.
    ending: Vec<JoinHandle<()>>,
    may_start: bool,
    purpose: Purpose,
    events: Events,
    syntax: Arc<Syntax>,
}

impl Routes {
    pub fn new(
        setup: Setup,
        registry: &Registry,
        purpose: Purpose,
        events: Events,
        syntax: Arc<Syntax>,
    ) -> Result<Self, Error> {
        let mut routes = Self {
            latest_standing: setup.standing.clone(),
            may_start: matches!(setup.standing, Standing::Trusted),
            setup: Arc::new(setup),
            refused: None,
            slots: Vec::new(),
            builtin: None,
            failures: HashMap::new(),
            registration: registry.registration(),
            ending: Vec::new(),
            purpose,
            events,
            syntax,
        };
        routes.settle()?;
        Ok(routes)
    }

    pub fn adopt(&mut self, setup: Setup) -> Result<(), Error> {
        (self.latest_standing, self.refused) = (setup.standing.clone(), None);
        if self.runs_on_while_asking() {
            return Ok(());
        }
        self.may_start = matches!(setup.standing, Standing::Trusted);
        let same =
            |id: &ProviderId| setup.candidates.iter().any(|(layer, it)| *layer == Layer::Preset && it.id() == id);
        self.failures.retain(|id, _| same(id));
        self.setup = Arc::new(setup);
        self.settle()
    }

    /// Keeps the last good config in place of a reading with errors. Trust that has ended still ends its servers.
    pub fn refuse(&mut self, standing: Standing, fault: String) -> Result<(), Error> {
        let trusted = matches!(standing, Standing::Trusted);
        // Trust that was just given must not be asked for again.
        (self.latest_standing, self.refused) = (standing, trusted.then_some(fault));
        if trusted || self.runs_on_while_asking() {
            return Ok(());
        }
        self.may_start = false;
        self.settle()
    }

    pub fn is_edited(&self) -> bool {
        matches!(&self.latest_standing, Standing::Pending(pending) if pending.edited)
    }

    /// A person sees the question about an edit, and meanwhile keeps the servers that were trusted.
    fn runs_on_while_asking(&self) -> bool {
        self.may_start && self.is_edited() && self.purpose.has_screen()
    }

    /// Hands a preset's extensions to the next choices. False, with nothing changed, if none would take `extension`.
    pub fn give_way(&mut self, id: &ProviderId, failure: &Error, extension: &Extension) -> bool {
        let takes = |(_, server): &(Layer, ServerDefinition)| {
            server.id() != id
                && !self.failures.contains_key(server.id())
                && server.mapping.languages().any(|(own, _)| own == extension)
        };
        let is_preset = self.slots.iter().any(|slot| slot.server.id() == id && slot.layer == Layer::Preset);
        let by_name = syntax::languages().any(|(own, _)| own == extension.as_str());
        if !is_preset || !(by_name || self.setup.candidates.iter().any(takes)) {
            return false;
        }
        self.failures.insert(id.clone(), failure.clone());
        self.settle().is_ok()
    }

    /// Gives a preset that failed its extensions back.
    pub fn forgive(&mut self, id: &ProviderId) -> Option<Arc<StdioProvider>> {
        if self.failures.remove(id).is_some() {
            self.settle().ok()?;
        }
        self.slots.iter().find(|slot| slot.server.id() == id)?.running.clone()
    }

    pub fn everything_running(&mut self) -> (Vec<Arc<StdioProvider>>, Vec<JoinHandle<()>>) {
        (self.slots.iter().filter_map(|slot| slot.running.clone()).collect(), std::mem::take(&mut self.ending))
    }

    /// Gives each extension to its first candidate, and swaps the registry's providers in one step.
    fn settle(&mut self) -> Result<(), Error> {
        let mut taken = BTreeSet::new();
        let mut slots = Vec::new();
        for (layer, server) in &self.setup.candidates {
            let failure = self.failures.get(server.id()).cloned();
            let own = server.mapping.languages().map(|(extension, language)| (extension.as_str(), language));
            let free = own.filter(|(extension, _)| failure.is_none() && taken.insert(*extension));
            // A mapping with no extension is refused.
            let routed = Mapping::new(server.id().clone(), free).ok();
            if routed.is_some() || failure.is_some() || *layer != Layer::Preset {
                let running = self.may_start.then(|| self.provider_for(server));
                slots.push(Slot { layer: *layer, server: server.clone(), routed, failure, running });
            }
        }
        let left = syntax::languages().filter(|(extension, _)| !self.setup.exact && !taken.contains(extension));
        let builtin = Mapping::new(ProviderId::builtin(), left).ok();

        let servers = slots.iter().filter_map(|slot| Some((slot.routed.clone()?, slot.provider())));
        let by_name = builtin.clone().map(|mapping| (mapping, self.syntax.clone() as Arc<dyn Provider>));
        self.registration.replace(servers.chain(by_name))?;
        self.builtin = builtin;
        for old in std::mem::replace(&mut self.slots, slots).into_iter().filter_map(|slot| slot.running) {
            let kept = self.slots.iter().flat_map(|slot| &slot.running).any(|provider| Arc::ptr_eq(provider, &old));
            // With no runtime, no server can have started.
            if let (false, Ok(runtime)) = (kept, tokio::runtime::Handle::try_current()) {
                self.ending.retain(|task| !task.is_finished());
                self.ending.push(runtime.spawn(async move { old.shutdown().await }));
            }
        }
        Ok(())
    }

    /// The provider that already serves exactly this entry, or a new one.
    fn provider_for(&self, server: &ServerDefinition) -> Arc<StdioProvider> {
        let same = |slot: &&Slot| slot.server.mapping == server.mapping && slot.server.settings == server.settings;
        self.slots.iter().find(same).and_then(|slot| slot.running.clone()).unwrap_or_else(|| {
            let (id, settings) = (server.id().clone(), server.settings.clone());
            StdioProvider::new(id, &server.mapping, settings, self.purpose.reach(), self.events.clone())
        })
    }
}
