//! What follows when files, servers or the config change.

use symwalk::seam::{ServerEventKind, ServerState};

use super::stack::App;
use crate::explorer::paint::Role;
use crate::explorer::store::{AskingTrust, Changed};
use crate::explorer::work::{Mending, News, Setup};

impl App {
    /// Takes in the news, and what the shared stores have been waiting for.
    pub(super) fn poll(&mut self) {
        while let Some(news) = self.news.take() {
            self.hear(news);
        }
        let cx = &mut self.cx;
        cx.colours.poll();
        cx.outlines.poll();
        for path in cx.files.poll() {
            cx.outlines.outdate(|other| other == &*path);
            cx.notify(Role::Dim, format!("{} changed on disk and was reloaded.", cx.short_path(&path)));
        }
    }

    fn hear(&mut self, news: News) {
        let (read, cx) = (&mut self.screens.read, &mut self.cx);
        match news {
            News::Fault(fault) => cx.notify(Role::Error, fault),
            News::SetUp(setup) => self.set_up(setup),
            News::Rerouted(providers) => {
                cx.servers.set_up(Setup { providers, ..cx.servers.setup().clone() });
                read.reroute(false, cx);
            }
            News::Servers(events) => {
                let is_ready =
                    events.iter().any(|event| matches!(event.kind, ServerEventKind::State(ServerState::Ready)));
                events.into_iter().for_each(|event| cx.servers.record(event));
                if is_ready {
                    read.retry_unready(cx);
                }
            }
            News::Changed(changes) => {
                let changed = Changed::of(&changes);
                cx.files.outdate(|path| changed.holds(path), &cx.jobs);
                // The outline of a file in use stays until its new text has been read.
                cx.outlines.outdate(|path| changed.holds(path) && cx.files.get(path).is_none());
                if cx.servers.setup().config_files.iter().any(|file| changed.holds(file)) {
                    cx.jobs.world().mend(Mending::ReloadConfig);
                }
                read.outdate(&changed, cx);
            }
        }
    }

    fn set_up(&mut self, new: Setup) {
        let (old, cx) = (self.cx.servers.setup().clone(), &mut self.cx);
        let is_trusted = old.trust_question.is_some() && new.trust_question.is_none();
        let is_rerouted = new.providers != old.providers;
        if !is_trusted && new.error.is_none() && new.trust_question.is_none() && (is_rerouted || old.error.is_some()) {
            cx.notify(Role::Good, "The config was reloaded.");
        }
        if new.trust_question != old.trust_question && self.screens.watched().is_none() {
            cx.servers.ask_trust(AskingTrust::WhenNeeded);
        }
        cx.servers.set_up(new);
        if is_trusted || is_rerouted {
            self.screens.read.reroute(true, cx);
            self.screens.watched_mut().into_iter().for_each(|replay| replay.retry_refused(cx));
        }
    }
}
