//! Why a host could not be opened or changed.

use std::io;
use std::path::PathBuf;

use crate::config::{Problem, Style, render_problems};
use crate::seam;

#[derive(Debug, thiserror::Error)]
pub enum HostError {
    /// Shown on several lines, the first of which starts with "error".
    #[error("{}", render_problems(.0, Style::Plain))]
    Config(Vec<Problem>),
    #[error("{} {why}", path.display())]
    Target { path: PathBuf, why: crate::text::ReadError },
    #[error("standard input cannot hold both the config and the calls; give --config a file")]
    StdinTaken,
    #[error("the workspace's config changed after you were asked; look at it and answer again")]
    ChangedSinceAsked,
    #[error("trust cannot be kept in {}: {error}; set XDG_STATE_HOME, or use --trust for one run", path.display())]
    Store { path: PathBuf, error: io::Error },
    #[error(transparent)]
    Seam(#[from] seam::Error),
}

impl HostError {
    /// The first fault alone, for a status line.
    pub fn one_line(&self) -> String {
        match self {
            Self::Config(problems) => problems.first().map(Problem::one_line).unwrap_or_default(),
            other => other.to_string(),
        }
    }
}
