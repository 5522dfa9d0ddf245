//! Doing effects: everything that touches the disk, the host or a clock.

use std::collections::HashMap;
use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use symwalk::host::{Asking, Host, HostError, Mode};

use symwalk::os::memory;
use symwalk::seam::Cancel;
use symwalk::text::{self, ReadError, Text};
use symwalk::tool::Place;
use symwalk::workspace::Watcher;
use tokio::sync::broadcast::error::RecvError;
use tokio::sync::mpsc;

use super::{ask, gather};
use crate::explorer::event::{Effect, Event, TerminalEffect, Ticket};
use crate::explorer::highlight::{Highlighter, Task};
use crate::explorer::model::{Setup, Target};
use crate::explorer::replay::ReplayServices;
use crate::explorer::rich::count;
use crate::explorer::theme::Role;

/// The largest file that can be viewed.
const MAX_VIEW_BYTES: u64 = 256 << 20;
/// Server events and disk changes come in bursts, and each burst is drawn once.
const BURST: Duration = Duration::from_millis(30);
/// Older work than this many pieces ago has long been cancelled or done.
const KEPT_CANCELS: usize = 64;

#[derive(Clone)]
pub struct Outbox(pub(super) mpsc::UnboundedSender<Event>);

impl Outbox {
    /// After the loop has ended nobody needs to know.
    pub fn send(&self, event: Event) {
        self.0.send(event).ok();
    }

    pub fn is_closed(&self) -> bool {
        self.0.is_closed()
    }
}

pub struct Services {
    host: Arc<Host>,

    outbox: Outbox,
    highlighter: Highlighter,
    /// Held until the frame is out, so that colouring does not compete with it.
    to_colour: Option<Vec<Task>>,
    watcher: Option<Arc<Watcher>>,
    cancels: HashMap<Ticket, Cancel>,
    replay: ReplayServices,
}

pub fn load(path: &Path) -> Result<Text, ReadError> {
    text::read(path, MAX_VIEW_BYTES)
}

pub fn setup_of(host: &Host, error: Option<HostError>) -> Setup {
    let trust_question = host.trust_question();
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

impl Services {
    pub fn new(host: Arc<Host>, outbox: Outbox, highlighter: Highlighter) -> Self {
        let replay = ReplayServices::new(host.clone(), outbox.clone());
        Self { host, outbox, highlighter, to_colour: None, watcher: None, cancels: HashMap::new(), replay }
    }

    /// Starts passing on what servers do and what changes on disk.
    pub fn watch(&mut self, config_files: &[PathBuf]) {
        let watcher = self.watcher.insert(Watcher::for_root(self.host.root()));
        config_files.iter().for_each(|file| watcher.include(file));
        let (mut changes, outbox) = (watcher.subscribe(), self.outbox.clone());
        tokio::spawn(async move {
            loop {
                let first = changes.next().await;
                // An editor's save is several steps: looking after the first would show an empty file.
                tokio::time::sleep(BURST).await;
                [first].into_iter().chain(changes.take()).for_each(|changes| outbox.send(Event::Changed(changes)));
            }
        });

        let (mut events, outbox, host) = (self.host.events().subscribe(), self.outbox.clone(), self.host.clone());
        tokio::spawn(async move {
            let mut providers = host.providers();
            loop {
                let mut burst = match events.recv().await {
                    Ok(event) => vec![event],
                    Err(RecvError::Lagged(_)) => continue,
                    Err(RecvError::Closed) => return,
                };
                tokio::time::sleep(BURST).await;
                burst.extend(Vec::from_iter((0..events.len()).filter_map(|_| events.try_recv().ok())));
                outbox.send(Event::Servers(burst));
                // A preset that cannot start hands its extensions on.
                if std::mem::replace(&mut providers, host.providers()) != providers {
                    outbox.send(Event::Rerouted(providers.clone()));
                }
            }
        });
    }

    /// Gives the event that follows at once, if one does. What needs the terminal is handed back.
    pub fn perform(&mut self, effect: Effect) -> Result<Option<Event>, TerminalEffect> {
        let (host, outbox) = (self.host.clone(), self.outbox.clone());
        match effect {
            Effect::Terminal(effect) => return Err(effect),
            Effect::Load(path) => {
                self.watcher.iter().for_each(|watcher| watcher.include(&path));
                return Ok(Some(Event::Loaded { text: load(&path).map(Arc::new), path }));
            }
            Effect::Resolve(place) => return Ok(Some(resolve(&place, host.root()))),
            Effect::Export { path, text, overwrite } => return Ok(Some(export(&host, path, text, overwrite))),
            Effect::Replay(effect) => return Ok(self.replay.perform(effect).map(Event::Replay)),
            Effect::Colour(tasks) => self.to_colour = Some(tasks),
            Effect::Outline { path, ticket, text, effort } => {
                tokio::task::spawn_blocking(move || {
                    let text = text.or_else(|| load(&path).ok().map(Arc::new));
                    let outline = text.and_then(|text| host.syntax().outline(&path, &text, effort));
                    outbox.send(Event::Outlined { path, ticket, outline });
                    memory::release_freed();
                });
            }
            Effect::Ask { ticket, call, asker } => {
                let cancel = self.cancel_for(ticket);
                tokio::spawn(ask::Question { host, outbox, asker, ticket, call, cancel }.run());
            }
            Effect::Warm(call) => drop(tokio::spawn(async move { host.ask(&call, Asking::aside(Mode::Raw)).await })),
            Effect::Gather { ticket, what } => {
                let cancel = self.cancel_for(ticket);
                tokio::task::spawn_blocking(move || {
                    gather::run(&host, &what, ticket, &cancel, &outbox);
                    memory::release_freed();
                });
            }
            Effect::Cancel(ticket) => self.cancels.remove(&ticket).iter().for_each(Cancel::give_up),
            Effect::Check { id, place } => drop(tokio::spawn(async move {
                let report = symwalk::check::provider_report(&host, &id, place).await;
                outbox.send(Event::Checked { id, report });
            })),
            Effect::Restart(id) => drop(tokio::spawn(async move {
                host.restart(&id).await;
                outbox.send(Event::Rerouted(host.providers()));
            })),
            Effect::Trust => self.set_up(Host::grant_trust),
            Effect::ReloadConfig => self.set_up(Host::reload),
            Effect::WakeIn(delay) => drop(tokio::spawn(async move {
                tokio::time::sleep(delay).await;
                outbox.send(Event::Woke);
            })),
        }
        Ok(None)
    }

    pub fn frame_is_out(&mut self) {
        self.to_colour.take().into_iter().for_each(|tasks| self.highlighter.submit(tasks));
    }

    fn cancel_for(&mut self, ticket: Ticket) -> Cancel {
        if self.cancels.len() >= KEPT_CANCELS
            && let Some(oldest) = self.cancels.keys().min().copied()
        {
            self.cancels.remove(&oldest);
        }
        self.cancels.entry(ticket).or_default().clone()
    }

    fn set_up(&self, change: fn(&Host) -> Result<(), HostError>) {
        let (host, outbox, watcher) = (self.host.clone(), self.outbox.clone(), self.watcher.clone());
        tokio::task::spawn_blocking(move || {
            let error = change(&host).err();
            let setup = setup_of(&host, error);
            watcher.iter().for_each(|watcher| setup.config_files.iter().for_each(|file| watcher.include(file)));
            outbox.send(Event::SetUp(setup));
        });
    }
}

/// A typed path is looked for from the root, and then from the current folder.
fn resolve(place: &Place, root: &Path) -> Event {
    let in_home = place.path.strip_prefix("~").ok().and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    let path = in_home.as_ref().unwrap_or(&place.path);
    match root.join(path).canonicalize().or_else(|_| path.canonicalize()).map_err(ReadError::from) {
        Ok(path) if path.is_dir() => {
            Event::Notice(Role::Warning, format!("{} {}.", place.path.display(), ReadError::Folder))
        }
        Ok(path) => {
            Event::Resolved(Target { path: path.into(), at: place.cursor().map(Into::into).unwrap_or_default() })
        }
        Err(error) => Event::Notice(Role::Warning, format!("{} {error}.", place.path.display())),
    }
}

fn export(host: &Host, path: PathBuf, text: String, overwrite: bool) -> Event {
    let is_source = |file: PathBuf| host.is_source(&file);
    let written = if path.exists() && !path.is_file() {
        Err(std::io::Error::other("it is not a regular file"))
    } else if path.canonicalize().is_ok_and(is_source) {
        Err(std::io::Error::other("it is a source file"))
    } else {
        let file = if overwrite { File::create(&path) } else { File::create_new(&path) };
        file.and_then(|mut file| file.write_all(text.as_bytes()))
    };
    match written {
        Ok(()) => {
            Event::Notice(Role::Good, format!("Wrote {} to {}.", count(text.lines().count(), "hit"), path.display()))
        }
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Event::ExportExists { path, text },
        Err(error) => Event::Notice(Role::Error, format!("Cannot write {}: {error}.", path.display())),
    }
}
