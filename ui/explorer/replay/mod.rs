//! Playing an agent's log on the source.

mod command;
mod draw;
mod scene;
mod services;
mod update;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

use symwalk::log::{Difference, Log, Reader, Step};
use symwalk::seam::{Error, ProviderId};

pub use self::command::{DemoArgs, ReplayArgs, demo, replay};
use self::scene::Scene;
pub use self::services::ReplayServices;
use super::model::{Document, HoverText};

pub enum ReplayEffect {
    Read {
        reader: Box<Reader>,
        follow: bool,
    },
    Follow,
    /// Done at once, like loading a file. `unnamed` are steps whose symbols are wanted.
    Stage {
        log: Arc<Log>,
        index: usize,
        hit: usize,
        unnamed: Vec<usize>,
    },
    AskAgain {
        log: Arc<Log>,
        index: usize,
    },
}

pub enum ReplayEvent {
    Grew { log: Log, complete: bool },
    Broke(String),
    Staged { scene: Scene, symbols: Vec<(usize, Option<String>)> },
    Answered { index: usize, again: Again },
}

/// Today's answer to the current step's question.
pub enum Again {
    Waiting,
    /// With who answered, unless it failed.
    Compared(Difference, Option<ProviderId>),
    Refused(Error),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Mode {
    Paused,
    Playing,
    /// Keeping up with a log that grows.
    Live,
}

pub struct Replay {
    /// The reader has left for the ordinary explorer.
    pub detour: bool,
    log: Arc<Log>,
    /// Whether all that the file held has been read.
    complete: bool,
    /// Whether the file is being watched for more.
    following: bool,
    /// Why reading stopped.
    problem: Option<String>,
    index: usize,
    /// How many steps there were when following was paused.
    seen: usize,
    mode: Mode,
    /// An index into the speeds.
    speed: usize,
    /// When the current step came on screen.
    since: Instant,
    /// The result that the user chose, else the one that the agent went on from.
    hit: Option<usize>,
    /// The first line shown of a result that is text.
    top: usize,
    scene: Option<Scene>,
    hover: Option<HoverText>,
    symbols: HashMap<usize, Option<String>>,
    again: Option<Again>,
}

impl Replay {
    pub fn step(&self) -> Option<&Arc<Step>> {
        self.log.steps.get(self.index)
    }

    fn hit(&self) -> usize {
        self.hit.or_else(|| self.log.followed_hit(self.index)).unwrap_or(0)
    }

    pub fn documents_mut(&mut self) -> impl Iterator<Item = &mut Document> {
        self.scene.iter_mut().flat_map(Scene::documents_mut)
    }
}
