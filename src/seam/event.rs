//! What servers are doing, as a read-only stream of plain events.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::broadcast;

use super::{Error, Operation, ProviderId, Request};

/// A listener that falls this far behind loses the oldest events, so that it can never slow a server.
const BACKLOG: usize = 1024;

#[derive(Debug, Clone)]
pub struct ServerEvent {
    pub provider: ProviderId,
    /// The canonical workspace root.
    pub root: Arc<Path>,
    /// The root that the server was given, at or under `root`. With `provider`, it names one process.
    pub project: Arc<Path>,
    pub at: Instant,
    pub kind: ServerEventKind,
}

#[derive(Debug, Clone)]
pub enum ServerEventKind {
    /// What the process that is about to start is given. It comes before each `Spawned`.
    Found(Vec<Discovery>),
    Spawned {
        command: PathBuf,
        pid: u32,
    },
    Initialised(ServerInfo),
    State(ServerState),
    /// A piece of stderr, not always a whole line.
    Stderr(String),
    /// Text on stdout that was no protocol message.
    Stray(String),
    /// One protocol message: `summary` is its method or "reply", `body` the start of its JSON.
    Wire {
        direction: Direction,
        summary: String,
        bytes: usize,
        body: String,
    },
    /// A query's turn has come. The wire messages up to `QueryEnded` belong to it.
    QueryBegan(Request),
    QueryEnded {
        elapsed: Duration,
        error: Option<Error>,
    },
}

/// Something that was found or chosen for a server. It displays as its absolute path.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Discovery {
    ProjectRoot(PathBuf),
    PythonEnvironment(PathBuf),
    CompileDatabase(PathBuf),
    /// Where the server stores its index.
    Index(PathBuf),
    BuildOutput(PathBuf),
}

impl Discovery {
    pub fn label(&self) -> &'static str {
        match self {
            Self::ProjectRoot(_) => "project root",
            Self::PythonEnvironment(_) => "Python environment",
            Self::CompileDatabase(_) => "compile database",
            Self::Index(_) => "index",
            Self::BuildOutput(_) => "build output",
        }
    }

    pub fn path(&self) -> &Path {
        let (Self::ProjectRoot(path)
        | Self::PythonEnvironment(path)
        | Self::CompileDatabase(path)
        | Self::Index(path)
        | Self::BuildOutput(path)) = self;
        path
    }
}

impl fmt::Display for Discovery {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path().display().fmt(f)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Sent,
    Received,
}

/// What a server said of itself.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ServerInfo {
    pub name: Option<String>,
    pub version: Option<String>,
    pub operations: Vec<Operation>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ServerState {
    Starting,
    Loading(Progress),
    Ready,
    Failed(Error),
    Stopped,
}

/// Empty when the server reports none.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Progress {
    pub title: String,
    pub message: Option<String>,
    pub percent: Option<u32>,
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let percent = self.percent.map(|percent| format!("{percent}%"));
        let parts = [Some(self.title.as_str()), percent.as_deref(), self.message.as_deref()];
        f.write_str(&parts.into_iter().flatten().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" "))
    }
}

impl fmt::Display for ServerState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Starting => f.write_str("starting"),
            Self::Loading(progress) if *progress == Progress::default() => f.write_str("loading"),
            Self::Loading(progress) => write!(f, "loading: {progress}"),
            Self::Ready => f.write_str("ready"),
            Self::Failed(_) => f.write_str("failed"),
            Self::Stopped => f.write_str("stopped"),
        }
    }
}

/// Providers publish here; front ends subscribe. Clones share one stream.
#[derive(Debug, Clone)]
pub struct Events(broadcast::Sender<ServerEvent>);

impl Default for Events {
    fn default() -> Self {
        Self(broadcast::Sender::new(BACKLOG))
    }
}

impl Events {
    pub fn subscribe(&self) -> broadcast::Receiver<ServerEvent> {
        self.0.subscribe()
    }

    /// `kind` is only built while someone listens.
    pub fn publish(
        &self,
        provider: &ProviderId,
        root: &Arc<Path>,
        project: &Arc<Path>,
        kind: impl FnOnce() -> ServerEventKind,
    ) {
        if self.0.receiver_count() > 0 {
            let event = ServerEvent {
                provider: provider.clone(),
                root: root.clone(),
                project: project.clone(),
                at: Instant::now(),
                kind: kind(),
            };
            self.0.send(event).ok();
        }
    }
}
