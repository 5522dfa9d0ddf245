//! The Servers screen's keys.

use std::collections::HashMap;

use ratatui::layout::{Position, Rect};
use symwalk::seam::ProviderId;

use super::report::Report;
use crate::explorer::context::Context;
use crate::explorer::keymap::{Action, Scope};
use crate::explorer::paint::{Canvas, Role};
use crate::explorer::place::Target;
use crate::explorer::screens::page::Page;
use crate::explorer::screens::screen::{Acted, Footer, Gesture, Screen};
use crate::explorer::work::{Job, Mending};

pub struct ServersScreen {
    page: Page,
    selected: usize,
    shows_bodies: bool,
    /// Where the reader is.
    here: Option<Target>,
    is_on_a_name: bool,
    checks: HashMap<ProviderId, (String, Job<String>)>,
}

impl ServersScreen {
    pub fn new(here: Option<Target>, is_on_a_name: bool, cx: &Context) -> Self {
        let routed = here.as_ref().and_then(|here| cx.provider_for(&here.path));
        let selected = cx.servers.setup().providers.iter().position(|provider| Some(provider) == routed).unwrap_or(0);
        let page = Page::new("Servers", Action::Servers);
        Self { page, selected, shows_bodies: false, here, is_on_a_name, checks: HashMap::new() }
    }

    fn check(&mut self, id: ProviderId, cx: &Context) {
        let is_its = |here: &&Target| {
            here.path.starts_with(cx.root()) && cx.provider_for(&here.path).is_some_and(|it| it.id == id)
        };
        let place = self.here.as_ref().filter(is_its).filter(|_| self.is_on_a_name);
        let (checked, place) = (id.clone(), place.map(|here| (here.path.to_path_buf(), here.at.into())));
        let job = cx.jobs.spawn(async move |work| work.outlet.send(work.world.check(&checked, place).await));
        self.checks.insert(id, ("Checking…".into(), job));
    }
}

impl Screen for ServersScreen {
    fn scope(&self) -> Scope {
        Scope::Servers
    }

    fn act(&mut self, action: Action, cx: &mut Context) -> Acted {
        let providers = &cx.servers.setup().providers;
        let (total, id) = (providers.len().max(1), providers.get(self.selected).map(|provider| provider.id.clone()));
        match (action, id) {
            (Action::Open, _) => {
                self.shows_bodies = !self.shows_bodies;
                return Acted::Done;
            }
            (Action::NextPane | Action::Right, _) => self.selected = (self.selected + 1) % total,
            (Action::PreviousPane | Action::Left, _) => self.selected = (self.selected + total - 1) % total,
            (Action::CheckServer, Some(id)) => self.check(id, cx),
            (Action::RestartServer, Some(id)) => {
                cx.notify(Role::Text, format!("Restarting {id}."));
                cx.jobs.world().mend(Mending::Restart(id));
            }
            (Action::CheckServer | Action::RestartServer, None) => {}
            _ => return self.page.act(action),
        }
        self.page.text().scroll_to_top();
        Acted::Done
    }

    fn settle(&mut self, body: Rect, cx: &mut Context) {
        for (report, job) in self.checks.values_mut() {
            job.take().into_iter().for_each(|done| *report = done);
        }
        let provider = cx.servers.setup().providers.get(self.selected);
        let check = provider.and_then(|provider| self.checks.get(&provider.id)).map_or("", |(report, _)| report);
        let open = self.here.as_ref().map(|here| &*here.path);
        let report = Report { selected: self.selected, shows_bodies: self.shows_bodies, check, open, cx };
        self.page.settle(report.lines(Page::cells(body).into()), body);
    }

    fn point(&mut self, gesture: Gesture, _: Position, _: &mut Context) {
        self.page.point(gesture);
    }

    fn draw(&self, _: &Context, canvas: &mut Canvas) {
        self.page.draw(canvas);
    }

    fn footer(&self, _: u16, cx: &Context) -> Footer<'_> {
        Footer::OnlyKeys(cx.hints(&[
            (Action::Cancel, "close"),
            (Action::NextPane, "next"),
            (Action::CheckServer, "check"),
            (Action::RestartServer, "restart"),
            (Action::Open, "bodies"),
            (Action::Down, "scroll"),
        ]))
    }
}
