//! The real world: this machine's disk, and the host with its servers.

use std::any::Any;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use async_trait::async_trait;
use parking_lot::Mutex;
use symwalk::host::{self, Asking, Host, HostError};
use symwalk::navigate::Asker;
use symwalk::os::replace;
use symwalk::seam::{Answer, Error, ProviderId};
use symwalk::syntax::Syntax;
use symwalk::text::{self, ReadError, Text};
use symwalk::tool::{Call, Cursor};
use symwalk::workspace::{self, Watcher};
use tokio::sync::broadcast::error::RecvError;
use tokio::time::Instant;

use crate::explorer::highlight::{Coloured, Highlighter, Task};
use crate::explorer::saved::TrailFolder;
use crate::explorer::work::{Mending, News, Setup, World};

/// The largest file that can be viewed.
const MAX_VIEW_BYTES: u64 = 256 << 20;
/// Server events and disk changes come in bursts, and each burst is drawn once.
const BURST: Duration = Duration::from_millis(30);
/// What the system does not watch is looked at this often, and for at most a twentieth of the time.
const POLL: (Duration, u32) = (Duration::from_millis(500), 20);

type Tell = Box<dyn Fn(News) + Send + Sync>;

pub struct Machine {
    shared: Arc<Shared>,
    highlighter: Mutex<Highlighter>,
    trails: Option<TrailFolder>,
}

struct Shared {
    host: Arc<Host>,
    /// Started after the first frame.
    watcher: OnceLock<Arc<Watcher>>,
    tell: OnceLock<Tell>,
}

pub fn load(path: &Path) -> Result<Text, ReadError> {
    text::read(path, MAX_VIEW_BYTES)
}

pub fn trails_of(root: &Path) -> Option<TrailFolder> {
    Some(TrailFolder::new(&host::state_dir()?, root))
}

impl Machine {
    pub fn new(host: Arc<Host>, highlighter: Highlighter) -> Self {
        Self {
            trails: trails_of(host.root()),
            shared: Arc::new(Shared { host, watcher: OnceLock::new(), tell: OnceLock::new() }),
            highlighter: highlighter.into(),
        }
    }

    pub fn setup(&self) -> Setup {
        self.shared.setup(None)
    }
}

impl Shared {
    fn tell(&self, news: News) {
        if let Some(tell) = self.tell.get() {
            tell(news);
        }
    }

    fn watcher(&self) -> &Arc<Watcher> {
        self.watcher.get_or_init(|| Watcher::for_root(self.host.root()))
    }

    fn setup(&self, error: Option<HostError>) -> Setup {
        let (host, trust_question) = (&self.host, self.host.trust_question());
        Setup {
            has_own_config: trust_question.is_some() && !host.workspace_programs().is_empty(),
            providers: host.providers(),
            limits: host.limits(),
            trust_question,
            config_files: host.config_files(),
            warnings: host.warnings(),
            error: error.map(|error| (error.one_line(), error.to_string())),
        }
    }

    fn follow_config(&self) {
        self.host.config_files().iter().for_each(|file| self.watcher().include(file));
    }

    async fn pass_on_changes(self: Arc<Self>) {
        let mut changes = self.watcher().subscribe();
        self.follow_config();
        let mut pause = Some(POLL.0);
        loop {
            tokio::select! {
                first = changes.next() => {
                    // An editor's save is several steps: looking after the first would show an empty file.
                    tokio::time::sleep(BURST).await;
                    [first].into_iter().chain(changes.take()).for_each(|changes| self.tell(News::Changed(changes)));
                    pause = pause.or(Some(POLL.0));
                }
                () = tokio::time::sleep(pause.unwrap_or_default()), if pause.is_some() => pause = self.poll().await,
            }
        }
    }

    /// Looks at what the system does not watch. If there is any, gives when to look again.
    async fn poll(&self) -> Option<Duration> {
        let (began, watcher) = (Instant::now(), self.watcher().clone());
        let has_unwatched = tokio::task::spawn_blocking(move || watcher.catch_up_if_unwatched()).await.ok()?;
        has_unwatched.then(|| POLL.0.max(began.elapsed() * POLL.1))
    }
}

#[async_trait]
impl Asker for Machine {
    fn root(&self) -> &Path {
        self.shared.host.root()
    }

    fn syntax(&self) -> &Arc<Syntax> {
        self.shared.host.syntax()
    }

    fn hold(&self) -> Box<dyn Any + Send + Sync> {
        Box::new(self.shared.host.hold())
    }

    async fn ask(&self, call: &Call, asking: Asking<'_>) -> Result<Answer, Error> {
        let (shared, providers) = (&self.shared, self.shared.host.providers());
        // Routing a file may find a server that only its own project has.
        shared.host.provider_of(&call.file_path).ok();
        if shared.host.providers() != providers {
            shared.tell(News::SetUp(shared.setup(None)));
        }
        let outcome = shared.host.ask(call, asking).await;
        shared.host.take_recording_failure().into_iter().for_each(|error| shared.tell(News::Fault(error.to_string())));
        outcome
    }
}

#[async_trait]
impl World for Machine {
    fn listen(&self, tell: Tell) {
        let (shared, mut events) = (self.shared.clone(), self.shared.host.events().subscribe());
        shared.tell.get_or_init(|| tell);
        tokio::spawn(shared.clone().pass_on_changes());

        tokio::spawn(async move {
            let mut providers = shared.host.providers();
            loop {
                let mut burst = match events.recv().await {
                    Ok(event) => vec![event],
                    Err(RecvError::Lagged(_)) => continue,
                    Err(RecvError::Closed) => return,
                };
                tokio::time::sleep(BURST).await;
                burst.extend(Vec::from_iter((0..events.len()).filter_map(|_| events.try_recv().ok())));
                shared.tell(News::Servers(burst));
                // A preset that cannot start hands its extensions on.
                if std::mem::replace(&mut providers, shared.host.providers()) != providers {
                    shared.tell(News::Rerouted(providers.clone()));
                }
            }
        });
    }

    fn mend(&self, mending: Mending) {
        let shared = self.shared.clone();
        let change = match mending {
            Mending::Trust => Host::grant_trust,
            Mending::ReloadConfig => Host::reload,
            Mending::Restart(id) => {
                tokio::spawn(async move {
                    shared.host.restart(&id).await;
                    shared.tell(News::Rerouted(shared.host.providers()));
                });
                return;
            }
        };
        tokio::task::spawn_blocking(move || {
            let setup = shared.setup(change(&shared.host).err());
            shared.follow_config();
            shared.tell(News::SetUp(setup));
        });
    }

    fn colour(&self, tasks: Vec<Task>, deliver: Box<dyn Fn(Coloured) + Send + Sync>) {
        self.highlighter.lock().submit(tasks, deliver);
    }

    fn trails(&self) -> Option<&TrailFolder> {
        self.trails.as_ref()
    }

    fn is_source(&self, file: &Path) -> bool {
        file.canonicalize().is_ok_and(|file| file.is_file() && self.shared.host.is_source(&file))
    }

    fn read(&self, file: &Path) -> Result<Text, ReadError> {
        load(file)
    }

    fn follow(&self, file: &Path) {
        self.shared.watcher().include(file);
    }

    /// A typed path is looked for from the root, and then from the current folder.
    fn resolve(&self, typed: &Path) -> Result<PathBuf, ReadError> {
        let in_home = typed.strip_prefix("~").ok().and_then(|rest| Some(std::env::home_dir()?.join(rest)));
        let typed = in_home.as_deref().unwrap_or(typed);
        let path = self.root().join(typed).canonicalize().or_else(|_| typed.canonicalize())?;
        if path.is_dir() { Err(ReadError::Folder) } else { Ok(path) }
    }

    fn files(&self, visit: &(dyn Fn(PathBuf) -> bool + Sync)) {
        workspace::files(self.root(), visit);
    }

    fn export(&self, file: &Path, text: &str, overwrite: bool) -> io::Result<()> {
        if self.is_source(file) {
            return Err(io::Error::other("it is a source file"));
        }
        replace::write(file, text, overwrite)
    }

    async fn check(&self, id: &ProviderId, place: Option<(PathBuf, Cursor)>) -> String {
        symwalk::check::provider_report(&self.shared.host, id, place).await
    }
}
