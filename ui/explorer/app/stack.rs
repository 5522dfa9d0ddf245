//! The screens, and which of them is in front.

use std::sync::Arc;

use ratatui::layout::{Position, Size};
use symwalk::log::Reader;
use symwalk::navigate::Listing;
use symwalk::syntax::Item;
use tokio::time::Instant;

use crate::explorer::context::Context;
use crate::explorer::keymap::{Key, Keymap};
use crate::explorer::panes::picker::Picker;
use crate::explorer::place::Target;
use crate::explorer::saved::Kept;
use crate::explorer::screens::read::ReadScreen;
use crate::explorer::screens::replay::{Mode, ReplayScreen};
use crate::explorer::screens::{AgentText, Help, Screen, ServersScreen};
use crate::explorer::store::Document;
use crate::explorer::work::{Job, Jobs, News, Setup, World};

/// What is on screen first.
pub enum Opening {
    File(Target, Document),
    /// The declarations that a name may mean.
    Matches(Vec<Item>),
    /// The places of a text that was piped in.
    Listing(Listing),
    Trail(Kept),
    Home,
    Logs,
    Replay(Box<Reader>, Mode),
}

/// A screen that covers the others until it is closed.
pub enum Cover {
    Help(Help),
    AgentText(AgentText),
    Servers(ServersScreen),
}

pub struct App {
    pub(super) cx: Context,
    pub(super) screens: Screens,
    pub(super) news: Job<News>,
    pub(super) size: Size,
    /// The start of a sequence of keys.
    pub(super) pressed: Vec<Key>,
    pub(super) has_mouse: bool,
    pub(super) last_click: Option<(Instant, Position)>,
}

pub struct Screens {
    pub read: ReadScreen,
    pub replay: Option<ReplayScreen>,
    /// The reader has left the replay for the reading screen.
    pub is_on_detour: bool,
    pub cover: Option<Cover>,
}

impl App {
    pub fn new(world: Arc<dyn World>, setup: Setup, keymap: Keymap, has_mouse: bool, opening: Opening) -> Self {
        let mut cx = Context::new(Jobs::new(world), keymap, setup);
        let news = cx.jobs.spawn(async |work| work.world.listen(Box::new(move |news| work.outlet.send(news))));
        let (mut read, mut replay) = (ReadScreen::default(), None);
        match opening {
            Opening::File(target, document) => {
                cx.files.insert(target.path.clone(), document.into(), &cx.jobs);
                read.visit(target, &cx);
            }
            Opening::Matches(items) => read.pick(Picker::matches(&items, &cx)),
            Opening::Listing(listing) => read.list(listing, &cx),
            Opening::Trail(kept) => read.restore(&kept, &mut cx),
            Opening::Home => read.pick(Picker::home(&cx.jobs)),
            Opening::Logs => read.pick(Picker::logs(&cx.jobs)),
            Opening::Replay(reader, mode) => {
                (read, replay) = (ReadScreen::for_detours(), Some(ReplayScreen::new(*reader, mode, &mut cx)))
            }
        }
        read.touch(&cx);
        let screens = Screens { read, replay, is_on_detour: false, cover: None };
        Self { cx, screens, news, size: Size::ZERO, pressed: Vec::new(), has_mouse, last_click: None }
    }

    pub fn context(&mut self) -> &mut Context {
        &mut self.cx
    }

    #[cfg(test)]
    pub fn reading(&self) -> &ReadScreen {
        &self.screens.read
    }

    /// Saves what is not saved yet. It blocks.
    pub fn finish(mut self) -> std::io::Result<()> {
        self.screens.read.finish(&self.cx)
    }

    pub fn resize(&mut self, size: Size) {
        self.size = size;
    }

    /// Whether the next key would act on a state that a running job is about to replace.
    pub fn is_behind(&self) -> bool {
        self.screens.watched().map_or_else(|| self.screens.read.is_behind(&self.cx), ReplayScreen::is_staging)
    }

    /// Whether a frame drawn now would lack the text that is about to be read.
    pub fn lacks_its_text(&self) -> bool {
        self.screens.watched().map_or_else(|| self.screens.read.lacks_its_text(&self.cx), ReplayScreen::is_staging)
    }
}

impl Screens {
    /// The replay, unless it has been left.
    pub fn watched(&self) -> Option<&ReplayScreen> {
        self.replay.as_ref().filter(|_| !self.is_on_detour)
    }

    pub fn watched_mut(&mut self) -> Option<&mut ReplayScreen> {
        self.replay.as_mut().filter(|_| !self.is_on_detour)
    }

    pub fn front(&self) -> &dyn Screen {
        match (&self.cover, self.watched()) {
            (Some(Cover::Help(screen)), _) => screen,
            (Some(Cover::AgentText(screen)), _) => screen,
            (Some(Cover::Servers(screen)), _) => screen,
            (None, Some(screen)) => screen,
            (None, None) => &self.read,
        }
    }

    pub fn front_mut(&mut self) -> &mut dyn Screen {
        match (&mut self.cover, self.replay.as_mut().filter(|_| !self.is_on_detour)) {
            (Some(Cover::Help(screen)), _) => screen,
            (Some(Cover::AgentText(screen)), _) => screen,
            (Some(Cover::Servers(screen)), _) => screen,
            (None, Some(screen)) => screen,
            (None, None) => &mut self.read,
        }
    }
}
