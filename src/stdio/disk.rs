//! The blocking half of freshness: looking at all that one process may have read.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use parking_lot::Mutex;

use super::context::Context;
use super::launch::{Launch, LaunchSetup};
use crate::language::Roots;
use crate::project::{BuildInputs, Packages};
use crate::workspace::{Change, Changes, IgnoredSources, Subscription, Watcher, changed_since};

/// What the watcher's subscribers are not told. It is kept until it is taken, so a cancelled query loses none of it.
#[derive(Default)]
pub struct Findings {
    /// Something that a server reads only when it starts has changed.
    pub needs_restart: bool,
    pub ignored: Vec<Changes>,
}

pub struct Disk {
    context: Arc<Context>,
    watcher: Arc<Watcher>,
    /// Set by [`Disk::prepare`].
    baseline: Mutex<Option<Baseline>>,
    findings: Mutex<Findings>,
}

struct Baseline {
    setup: LaunchSetup,
    packages: Packages,
    ignored: IgnoredSources,
    build_scripts: Option<BuildScripts>,
}

struct BuildScripts {
    subscription: Subscription,
    target: Option<PathBuf>,
    /// Found once the scripts have run, since Cargo records their inputs then.
    inputs: Option<BuildInputs>,
}

impl Disk {
    pub fn new(context: Arc<Context>, watcher: Arc<Watcher>) -> Self {
        Self { context, watcher, baseline: Mutex::default(), findings: Mutex::default() }
    }

    /// Puts every watch in place. It runs before the server learns its root, so nothing that the server reads can
    /// change unseen. `places` are files to follow, the one asked from first.
    pub fn prepare(&self, launch: Launch, places: &[PathBuf]) {
        let mut baseline = self.baseline.lock();
        places.iter().for_each(|place| self.watcher.include(place));
        self.watcher.catch_up();
        let context = self.context.clone();
        let mut ignored = IgnoredSources::new(self.watcher.clone(), move |file| context.is_source_or_header(file));
        ignored.take();
        if let Some(index) = &launch.index {
            self.context.changed_headers.lock().clear();
            index.refresh(&self.context, self.with_watched(&ignored));
        }
        let asked = places.first().map_or(&*self.context.root, PathBuf::as_path);
        let packages = Packages::new(launch.site_packages(&self.context), asked);
        let Launch { setup, target, cache, .. } = launch;
        let build_scripts = self.context.takes(Roots::CargoWorkspace).then(|| BuildScripts {
            subscription: self.watcher.subscribe(),
            target,
            inputs: None,
        });
        *baseline = Some(Baseline { setup, packages, ignored, build_scripts });
        if let Some(cache) = cache {
            std::thread::Builder::new().name("prune".into()).spawn(move || cache.prune_others()).ok();
        }
    }

    /// Takes in every change made before this call. `first_answer` is when the process first answered, if it has.
    pub fn look(&self, asked: &Path, first_answer: Option<SystemTime>) {
        let mut baseline = self.baseline.lock();
        self.watcher.catch_up();
        let Some(Baseline { setup, packages, ignored, build_scripts }) = &mut *baseline else { return };
        let needs_restart = LaunchSetup::find(&self.context) != *setup
            || packages.have_changed(asked)
            || build_scripts.as_mut().zip(first_answer).is_some_and(|(scripts, ran)| self.inputs_changed(scripts, ran));
        let ignored = ignored.take();
        let mut findings = self.findings.lock();
        findings.needs_restart |= needs_restart;
        findings.ignored.extend(ignored);
    }

    pub fn take_findings(&self) -> Findings {
        std::mem::take(&mut self.findings.lock())
    }

    /// The sources and headers of the checkout, ignored ones included.
    pub fn files(&self) -> Vec<PathBuf> {
        self.baseline.lock().as_ref().map(|baseline| self.with_watched(&baseline.ignored)).unwrap_or_default()
    }

    fn with_watched(&self, ignored: &IgnoredSources) -> Vec<PathBuf> {
        let mut files = self.watcher.files(|name| self.context.is_source_or_header(name));
        files.extend(ignored.files());
        files
    }

    fn inputs_changed(&self, scripts: &mut BuildScripts, ran: SystemTime) -> bool {
        let inputs = scripts.inputs.get_or_insert_with(|| {
            let inputs = BuildInputs::find(&self.watcher, &self.context.root, scripts.target.as_deref());
            self.watcher.include_since(inputs.files(), ran);
            self.watcher.catch_up();
            inputs
        });
        let Some(Changes::Files(changes)) = scripts.subscription.take() else { return false };
        // A file that a script names, and that changed while the scripts ran, may be its output.
        let is_later = |file: &Path| !file.exists() || changed_since(file, ran);
        changes.iter().any(|Change { path, .. }| inputs.is_script(path) || (inputs.holds(path) && is_later(path)))
    }
}
