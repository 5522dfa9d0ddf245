//! What the user chose on the command line, and the user's folders.

use std::path::{Path, PathBuf};

use std::time::Duration;

use etcetera::BaseStrategy;

use super::HostError;
use crate::config::Input;
use crate::workspace::{self, Reach};

#[derive(Debug, Clone, Default)]
pub struct Options {
    /// `-` is standard input.
    pub config: Option<PathBuf>,
    pub profile: Option<String>,
    pub patches: Vec<PathBuf>,
    pub root: Option<PathBuf>,
    /// Trust the workspace for this run.
    pub trust: bool,
    pub wait: Wait,
}

/// How long to wait for an answer.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Wait {
    /// For the tool's `timeoutMs`.
    #[default]
    AsConfigured,
    /// Until a server has made no progress for that long.
    WhileProgressing,
    AtMost(Duration),
}

impl Options {
    /// The canonical root for a file or folder as typed, with its links unresolved, or for the current folder.
    pub fn root_for(&self, target: Option<&Path>) -> Result<PathBuf, HostError> {
        if let Some(root) = &self.root {
            return Ok(workspace::canonical_root(root)?);
        }
        let existing = |path: &Path| {
            let absolute = path.metadata().and_then(|_| std::path::absolute(path));
            absolute.map_err(|error| HostError::Target { path: path.into(), why: error.into() })
        };
        let target = target.map(existing).transpose()?;
        Ok(workspace::choose_root(target.as_deref(), &workspace::canonical_root(Path::new("."))?))
    }

    pub fn reads_stdin(&self) -> bool {
        matches!(self.named_config(), Some(Input::Stdin))
    }

    /// The config that the flags name, which is then the only one.
    pub(super) fn named_config(&self) -> Option<Input> {
        match (&self.config, &self.profile) {
            (Some(path), _) if path.as_os_str() == "-" => Some(Input::Stdin),
            (Some(path), _) => Some(Input::File(path.clone())),
            (None, Some(name)) => Some(Input::Profile(name.clone())),
            (None, None) => (!self.patches.is_empty()).then_some(Input::Empty),
        }
    }
}

/// Who asks. It decides what happens without trust, and which files may be asked from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// `query` or `check`.
    Command,
    Explorer,
    Agent,
    Replay,
}

impl Purpose {
    /// A screen watches the config's files itself, and shows what is wrong with them.
    pub(super) fn has_screen(self) -> bool {
        matches!(self, Self::Explorer | Self::Replay)
    }

    pub(super) fn reach(self) -> Reach {
        match self {
            Self::Command | Self::Agent => Reach::Root,
            Self::Explorer | Self::Replay => Reach::Dependencies,
        }
    }
}

/// `symwalk` in the user's config folder.
pub fn config_dir() -> Option<PathBuf> {
    own_folder(etcetera::choose_base_strategy().ok()?.config_dir())
}

/// `symwalk` in the folder for what programs keep between runs.
pub fn state_dir() -> Option<PathBuf> {
    let folders = etcetera::choose_base_strategy().ok()?;
    own_folder(folders.state_dir().unwrap_or_else(|| folders.data_dir()))
}

/// Under a relative HOME, a workspace could pass its own files off as the user's.
fn own_folder(base: PathBuf) -> Option<PathBuf> {
    base.is_absolute().then(|| base.join("symwalk"))
}
