//! The symbols that have been asked about: which is on show, and when each question is asked, repeated or dropped.

use std::collections::BTreeMap;
use std::time::Duration;

use ratatui::layout::Rect;
use symwalk::seam::{Code, ServerState};
use symwalk::tool;
use symwalk::workspace::outside_root;

use super::message::Message;
use super::subject::{PaneId, Reading, Subject, SubjectId};
use crate::explorer::context::Context;
use crate::explorer::lists::{DEFINITION, HOVER, KINDS, Kind, Leads, REFERENCES};
use crate::explorer::panes::{ResultPane, Status};
use crate::explorer::place::Target;
use crate::explorer::screens::agent_text::Told;
use crate::explorer::store::{Changed, Document, Need};
use crate::explorer::work::Mending;

#[derive(Default)]
pub struct Results {
    subjects: BTreeMap<SubjectId, Subject>,
    last_id: SubjectId,
    reading: Reading,
    /// The first subject that was answered by name since the routes last changed.
    first_by_name: Option<SubjectId>,
    hides_tests: bool,
}

impl Results {
    pub fn reading(&self) -> Reading {
        self.reading
    }

    pub fn restore(&mut self, reading: Reading) {
        self.reading = reading;
    }

    pub fn shown(&self) -> Option<PaneId> {
        self.reading.shown
    }

    pub fn show(&mut self, pane: Option<PaneId>) {
        self.reading.shown = pane;
    }

    pub fn subject(&self) -> Option<&Subject> {
        self.subjects.get(&self.shown()?.subject)
    }

    pub fn get(&self, id: SubjectId) -> Option<&Subject> {
        self.subjects.get(&id)
    }

    pub fn subject_mut(&mut self) -> Option<&mut Subject> {
        self.subjects.get_mut(&self.reading.shown?.subject)
    }

    /// The kind of the pane in front.
    pub fn tab(&self) -> Option<&'static Kind> {
        Some(self.shown()?.kind)
    }

    pub fn pane(&self) -> Option<&ResultPane> {
        Some(self.subject()?.pane(self.tab()?))
    }

    pub fn pane_mut(&mut self) -> Option<&mut ResultPane> {
        let tab = self.tab()?;
        Some(self.subject_mut()?.pane_mut(tab))
    }

    /// Gives whether they are now hidden.
    pub fn toggle_tests(&mut self) -> bool {
        self.hides_tests = !self.hides_tests;
        self.hides_tests
    }

    pub fn subject_at(&self, place: &Target, document: &Document) -> Option<SubjectId> {
        self.subjects.iter().rfind(|(_, subject)| subject.is_at(place, document)).map(|(id, _)| *id)
    }

    pub fn add(&mut self, subject: Subject) -> SubjectId {
        self.last_id.0 += 1;
        self.subjects.insert(self.last_id, subject);
        self.last_id
    }

    /// The newest question wins: those about other subjects are dropped, as are subjects that no reading holds.
    pub fn turn_to(&mut self, id: SubjectId, readings: impl Iterator<Item = Reading>) {
        let held = readings.chain([self.reading]).flat_map(|reading| [reading.shown, reading.list]);
        let held: Vec<_> = held.flatten().map(|pane| pane.subject).collect();
        self.subjects.retain(|other, _| *other == id || held.contains(other));
        let others = self.subjects.iter_mut().filter(|(other, _)| **other != id);
        others.flat_map(|(_, subject)| subject.panes_mut()).for_each(|pane| _ = pane.give_up(Status::Unasked));
    }

    /// Gives whether anything was waiting.
    pub fn cancel(&mut self) -> bool {
        let panes = self.subjects.values_mut().flat_map(Subject::panes_mut);
        panes.fold(false, |any, pane| pane.give_up(Status::Cancelled) | any)
    }

    /// Asks about the subject on show. `is_aside` is on the explorer's own account.
    pub fn ask(&mut self, kind: &Kind, is_aside: bool, cx: &Context) {
        let Some(subject) = self.subject_mut() else { return };
        // References are tagged and ordered by the definition, so that is asked first.
        if *kind == REFERENCES && !subject.pane(&DEFINITION).is_asked() {
            subject.ask(&DEFINITION, true, cx);
        }
        subject.ask(kind, is_aside, cx);
    }

    /// Asks those questions about the subject on show that fit, on the explorer's own account.
    pub fn ask_where(&mut self, is_wanted: impl Fn(&Kind, &ResultPane) -> bool, cx: &Context) {
        let Some(subject) = self.subject().filter(|subject| !subject.is_behind(cx)) else { return };
        let mut kinds: Vec<_> = KINDS.iter().filter(|kind| is_wanted(kind, subject.pane(kind))).collect();
        // Quick ones first: they share one queue.
        kinds.sort_by_key(|kind| (***kind != DEFINITION, ***kind != HOVER));
        kinds.into_iter().for_each(|kind| self.ask(kind, true, cx));
    }

    /// The user may have just mended or installed the server.
    pub fn ask_again(&mut self, cx: &Context) {
        let Some((subject, tab)) = self.subject().zip(self.tab()) else { return };
        let server = cx.provider_for(&subject.place().path).map(|provider| &provider.id).filter(|id| !id.is_builtin());
        match server {
            Some(server)
                if matches!(cx.servers.state(server), Some(ServerState::Failed(_)))
                    && subject.pane(tab).failure().is_some() =>
            {
                return cx.jobs.world().mend(Mending::Restart(server.clone()));
            }
            Some(_) => {}
            None => cx.jobs.world().mend(Mending::ReloadConfig),
        }
        if *tab != DEFINITION {
            self.ask_where(|kind, pane| *kind == DEFINITION && pane.is_asked(), cx);
        }
        self.ask(tab, false, cx);
        self.ask_where(|kind, pane| kind != tab && *kind != DEFINITION && pane.is_asked(), cx);
    }

    pub fn retry_unready(&mut self, cx: &Context) {
        self.ask_where(|_, pane| pane.failure() == Some(Code::NotReady), cx);
    }

    /// Repeats what failed or took another route. `also_waiting` if a question on its way may have done so.
    pub fn reroute(&mut self, also_waiting: bool, cx: &Context) {
        self.first_by_name = None;
        let routed = self.subject().and_then(|subject| cx.provider_for(&subject.place().path)).map(|it| &it.id);
        let took_another = |pane: &ResultPane| pane.reply().is_some_and(|reply| Some(&reply.provider) != routed);
        self.ask_where(
            |_, pane| (also_waiting && pane.is_waiting()) || pane.failure().is_some() || took_another(pane),
            cx,
        );
    }

    pub fn outdate(&mut self, changed: &Changed, cx: &Context) {
        for subject in self.subjects.values_mut() {
            // Any file that the same server reads may hold a new caller.
            let file = &subject.place().path;
            let is_related = !subject.is_a_listing()
                && (changed.holds(file) || cx.provider_for(file).is_some_and(|it| changed.has_any_of(&it.extensions)));
            subject.panes_mut().iter_mut().for_each(|pane| pane.outdate(|path| changed.holds(path), is_related));
        }
    }

    /// Takes in what has been answered. Gives whether anything has.
    pub fn poll(&mut self, cx: &mut Context) -> bool {
        if let Some(subject) = self.subject() {
            cx.files.want(&subject.place().path, Need::Read, &cx.jobs);
        }
        let mut has_news = false;
        for (id, subject) in &mut self.subjects {
            cx.files.get(&subject.place().path).into_iter().for_each(|document| subject.follow(document));
            has_news |= subject.poll(cx);
            let is_by_name = |pane: &ResultPane| pane.reply().is_some_and(|reply| reply.provider.is_builtin());
            let is_first = self.reading.shown.is_some_and(|shown| shown.subject == *id)
                && subject.panes_mut().iter().any(is_by_name);
            self.first_by_name = self.first_by_name.or(is_first.then_some(*id));
        }
        has_news
    }

    /// Words the panes for their width. Stacked panes would each say the same, so only the one in front says it.
    pub fn word(&mut self, cells: u16, is_zoomed: bool, cx: &mut Context) {
        let Some((shown, subject)) =
            self.shown().and_then(|shown| Some((shown, self.subjects.get_mut(&shown.subject)?)))
        else {
            return;
        };
        subject.panes_mut().iter_mut().for_each(|pane| pane.list_mut().hide_tests(self.hides_tests));
        let explains_routing = is_zoomed || self.first_by_name == Some(shown.subject);
        let mut message = Message { subject, kind: shown.kind, explains_routing, cx }.lines(cells.into());
        for &kind in KINDS {
            subject.pane_mut(kind).word(
                if kind == shown.kind { std::mem::take(&mut message) } else { Vec::new() },
                cells,
                cx,
            );
        }
        if shown.kind.leads != Leads::ToItsOnlyHit && subject.pane(shown.kind).has_list() {
            self.reading.list = Some(shown);
        }
        if subject.pane(shown.kind).is_waiting() {
            cx.wake_by(cx.now + Duration::from_secs(1));
        }
    }

    pub fn settle(&mut self, areas: &[(&'static Kind, Rect)], cx: &mut Context) {
        if let Some(subject) = self.subject_mut() {
            areas.iter().for_each(|&(kind, area)| subject.pane_mut(kind).settle(area, cx));
        }
    }

    /// What an agent would be told for the pane in front.
    pub fn told(&self, cx: &Context) -> Option<Told> {
        let (place, pane) = (self.subject().filter(|it| !it.is_a_listing())?.place(), self.pane()?);
        let call =
            self.tab()?.operation.map(|operation| Told::spell(&place.call(operation, cx.root()))).unwrap_or_default();
        let (text, notes) = match pane.status() {
            _ if !place.path.starts_with(cx.root()) => (
                tool::error_text(&outside_root(&place.path, &place.path, cx.root())),
                vec!["Only the explorer may ask from outside the root.".into()],
            ),
            Status::Answered(reply) => (reply.told.clone(), reply.notes.iter().map(ToString::to_string).collect()),
            Status::Failed(error) => (tool::error_text(error), Vec::new()),
            Status::Unasked | Status::Waiting { .. } | Status::Checking { .. } | Status::Cancelled => {
                (String::new(), vec!["There is no answer yet.".into()])
            }
        };
        Some(Told { call, text, notes })
    }
}
