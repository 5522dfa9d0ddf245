//! The disk and the host, as the explorer sees them. Tests put a world of their own in their place.

use std::io;
use std::path::{Path, PathBuf};

use async_trait::async_trait;
use symwalk::host::ProviderInfo;
use symwalk::navigate::Asker;
use symwalk::seam::{ProviderId, ServerEvent};
use symwalk::text::{ReadError, Text};
use symwalk::tool::{Cursor, Limits};
use symwalk::workspace::Changes;

use crate::explorer::highlight::{Coloured, Task};
use crate::explorer::saved::TrailFolder;

/// The host as it stood after its last load.
#[derive(Clone, Default)]
pub struct Setup {
    pub providers: Vec<ProviderInfo>,
    pub limits: Limits,
    pub trust_question: Option<String>,
    /// Whether the question is about a config of the workspace.
    pub has_own_config: bool,
    pub config_files: Vec<PathBuf>,
    pub warnings: Vec<String>,
    /// Why the last edit of the config was not taken: in a line, and in full.
    pub error: Option<(String, String)>,
}

/// What happens without being asked for.
pub enum News {
    Changed(Changes),
    Servers(Vec<ServerEvent>),
    SetUp(Setup),
    /// The same config has new routes, or a server was restarted.
    Rerouted(Vec<ProviderInfo>),
    Fault(String),
}

/// A change to the host. Its outcome arrives as [`News`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Mending {
    Trust,
    ReloadConfig,
    Restart(ProviderId),
}

/// Only `root`, `syntax`, `listen`, `mend`, `trails` and `colour` return at once. The others belong in jobs.
#[async_trait]
pub trait World: Asker {
    /// From now on, passes on what servers do and what changes on disk.
    fn listen(&self, tell: Box<dyn Fn(News) + Send + Sync>);

    fn mend(&self, mending: Mending);

    /// Replaces the colouring that is still to do.
    fn colour(&self, tasks: Vec<Task>, deliver: Box<dyn Fn(Coloured) + Send + Sync>);

    /// Where this root's trails are saved, if they are.
    fn trails(&self) -> Option<&TrailFolder>;

    /// Whether any provider could read a file.
    fn is_source(&self, file: &Path) -> bool;

    fn read(&self, file: &Path) -> Result<Text, ReadError>;

    /// Reports changes of this file too, though it is ignored or outside the root.
    fn follow(&self, file: &Path);

    /// The file that a typed path means.
    fn resolve(&self, typed: &Path) -> Result<PathBuf, ReadError>;

    /// Visits each project file, from several threads, until `visit` returns false.
    fn files(&self, visit: &(dyn Fn(PathBuf) -> bool + Sync));

    /// Fails with `AlreadyExists` rather than replace a file unasked.
    fn export(&self, file: &Path, text: &str, overwrite: bool) -> io::Result<()>;

    /// Checks one server with real queries, and gives the report.
    async fn check(&self, id: &ProviderId, place: Option<(PathBuf, Cursor)>) -> String;
}
