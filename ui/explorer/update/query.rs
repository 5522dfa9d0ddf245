//! Asking about the subject, and what happens when an answer comes.

use symwalk::host::ProviderInfo;
use symwalk::seam::{Code, Error, Operation, ServerEvent, ServerEventKind, ServerState};

use crate::explorer::event::{Asker, Effect, Ticket};
use crate::explorer::keymap::Action;
use crate::explorer::model::{
    AskingTrust, Focus, Found, Origin, Question, Setup, Slot, State, Status, Subject, SubjectId,
};
use crate::explorer::theme::Role;

impl State {
    pub(super) fn ask(&mut self, operation: Operation) {
        // In a result pane the answer at hand will do. From the source, a key always asks afresh.
        let reuse = self.focus == Focus::Results;
        let Some(subject) = self.choose_subject() else { return };
        self.reading.shown = Some((subject, operation));
        self.question = Some(Question { subject, operation });
        if !self.slot().is_some_and(|slot| slot.is_waiting() || (reuse && slot.answer().is_some() && !slot.stale)) {
            self.request(subject, operation, Asker::User);
        }
        self.deliver();
    }

    pub(super) fn hover(&mut self) {
        let shown = self.reading.shown.filter(|_| self.slot().is_some_and(|slot| slot.hover.is_some()));
        if shown.is_some() && self.focus == Focus::Source && shown.map(|(id, _)| id) == self.subject_at_cursor() {
            self.focus = Focus::Results;
        } else {
            self.ask(Operation::Hover);
        }
    }

    pub(super) fn ask_all(&mut self) {
        let Some(subject) = self.choose_subject() else { return };
        for operation in
            [Operation::Hover, Operation::GoToDefinition, Operation::FindReferences, Operation::GoToImplementation]
        {
            self.request(subject, operation, Asker::User);
        }
        self.reading.shown = Some((subject, Operation::FindReferences));
        self.question = Some(Question { subject, operation: Operation::FindReferences });
    }

    pub(super) fn ask_again(&mut self) {
        let Some((id, tab)) = self.reading.shown else { return self.nothing_asked() };
        // The user may have just mended or installed the server.
        let provider = self.subject_provider();
        match provider.map(|provider| &provider.id).filter(|id| !id.is_builtin()) {
            Some(server)
                if matches!(self.servers.state(server), Some(ServerState::Failed(_)))
                    && self.slot().is_some_and(Slot::has_failed) =>
            {
                return self.effects.push(Effect::Restart(server.clone()));
            }
            Some(_) => {}
            None => self.effects.push(Effect::ReloadConfig),
        }
        self.request(id, tab, Asker::User);
        self.request_where(|operation, slot| operation != tab && !matches!(slot.status, Status::Unasked));
    }

    pub(super) fn nothing_asked(&mut self) {
        let [definition, references] = [Action::Open, Action::References].map(|action| self.keymap.hint(action));
        self.notify(
            Role::Dim,
            format!("Nothing is asked yet: {definition} finds a definition, {references} references."),
        );
    }

    /// Asks the shown subject's questions that fit, on the explorer's own account.
    pub(super) fn request_where(&mut self, wanted: impl Fn(Operation, &Slot) -> bool) {
        let Some(((id, _), subject)) = self.reading.shown.zip(self.subject()) else { return };
        // Quick ones first: they share one queue.
        let order =
            [Operation::GoToDefinition, Operation::Hover, Operation::FindReferences, Operation::GoToImplementation];
        for operation in Vec::from_iter(order.into_iter().filter(|&operation| wanted(operation, &subject[operation]))) {
            self.request(id, operation, Asker::Explorer);
        }
    }

    fn request(&mut self, id: SubjectId, operation: Operation, asker: Asker) {
        // References are tagged and ordered by the definition, so it is asked first and they need not be reshuffled.
        let untagged = |subject: &Subject| matches!(subject[Operation::GoToDefinition].status, Status::Unasked);
        if operation == Operation::FindReferences && self.subjects.get(&id).is_some_and(untagged) {
            self.request(id, Operation::GoToDefinition, Asker::Explorer);
        }
        let ticket = self.ticket();
        let Some(subject) = self.subjects.get_mut(&id) else { return };
        let call = subject.call(operation, &self.root);
        let slot = &mut subject[operation];
        (slot.status, slot.stale) = (Status::Waiting { since: self.now }, false);
        self.effects.extend(slot.ticket.replace(ticket).map(Effect::Cancel));
        self.effects.push(Effect::Ask { ticket, call, asker });
    }

    fn subject_at_cursor(&self) -> Option<SubjectId> {
        let view = self.view()?;
        let (place, text) = (view.target(), &self.documents.get(&view.path)?.text);
        self.subjects.iter().filter(|(_, subject)| subject.is_at(&place, text)).map(|(id, _)| *id).max()
    }

    /// In a result pane, its subject; in the source, the name at the cursor. The newest query wins.
    fn choose_subject(&mut self) -> Option<SubjectId> {
        let shown = self.reading.shown.filter(|_| self.focus == Focus::Results).map(|(id, _)| id);
        let id = shown.or_else(|| self.subject_at_cursor()).or_else(|| self.new_subject())?;
        let readings = self.trail.nodes_mut().map(|node| node.reading).chain([self.reading]);
        let kept: Vec<_> =
            readings.flat_map(|reading| [reading.shown, reading.list]).flatten().map(|(id, _)| id).collect();
        self.subjects.retain(|other, subject| {
            for slot in subject.slots_mut().filter(|_| *other != id) {
                self.effects.extend(slot.ticket.take().map(Effect::Cancel));
                if slot.is_waiting() {
                    slot.status = Status::Unasked;
                }
            }
            *other == id || kept.contains(other)
        });
        Some(id)
    }

    fn new_subject(&mut self) -> Option<SubjectId> {
        let (view, document) = self.own_view()?;
        let subject = Subject::new(view.target(), document);
        let id = self.ticket();
        self.subjects.insert(id, subject);
        Some(id)
    }

    /// False if nothing was waiting.
    pub(super) fn cancel_waiting(&mut self) -> bool {
        let slots = self.subjects.values_mut().flat_map(Subject::slots_mut).filter(|slot| slot.is_waiting());
        let cancel = |slot: &mut Slot| {
            slot.status = Status::Cancelled;
            self.effects.extend(slot.ticket.take().map(Effect::Cancel));
        };
        slots.map(cancel).count() > 0
    }

    fn asked_with(&mut self, ticket: Ticket) -> Option<(Operation, &mut Subject)> {
        let asked =
            |subject: &Subject| Operation::ALL.into_iter().find(|&operation| subject[operation].ticket == Some(ticket));
        self.subjects.values_mut().find_map(|subject| Some((asked(subject)?, subject)))
    }

    pub(super) fn checking(&mut self, ticket: Ticket, found: Option<Found>, left: usize) {
        let Some((operation, subject)) = self.asked_with(ticket) else { return };
        subject.grow(operation, found, left);
        self.deliver();
    }

    pub(super) fn answered(&mut self, ticket: Ticket, origin: Origin, outcome: Result<Found, Error>) {
        let Some((operation, subject)) = self.asked_with(ticket) else { return };
        subject.receive(operation, origin, outcome);
        if subject[operation].answer().is_some_and(|answer| answer.provider.is_builtin()) {
            self.first_by_name = self.first_by_name.or(self.reading.shown.map(|(id, _)| id));
        }
        self.deliver();
    }

    pub(super) fn has_stand_in(&self, question: Question) -> bool {
        self.subjects.get(&question.subject).is_some_and(|subject| subject[question.operation].list.stands_in())
    }

    /// Takes the user to the answer that they are still waiting for, if it is in.
    fn deliver(&mut self) {
        let Some(Question { subject, operation }) = self.question else { return };
        let Some(subject) = self.subjects.get(&subject) else { return };
        let slot = &subject[operation];
        let total = slot.list.counts.total;
        let only = slot.list.hits().next().filter(|_| total == 1).and_then(|(group, hit)| group.target(hit));
        let to_come = matches!(&slot.status, Status::Failed(error)
            if error.code == Code::NotReady || (error.code == Code::Untrusted && self.asks_for_trust()));
        match (operation, only) {
            (Operation::Hover, _) => self.question = None,
            // The server's own answer is still to come, and may be a jump.
            (Operation::GoToDefinition, _) if slot.is_waiting() => {}
            (Operation::GoToDefinition, _) if subject.is_declaration() => self.ask(Operation::FindReferences),
            (Operation::GoToDefinition, Some(target)) if !to_come => {
                let name = subject.name.clone();
                self.slot_mut().into_iter().for_each(|slot| slot.list.mark_seen());
                self.go(target, name, None);
            }
            (Operation::GoToDefinition | Operation::FindReferences | Operation::GoToImplementation, _) => {
                if slot.has_list() {
                    self.focus_results();
                }
            }
        }
    }

    pub(super) fn focus_results(&mut self) {
        (self.focus, self.question) = (Focus::Results, None);
    }

    pub(super) fn servers_spoke(&mut self, events: Vec<ServerEvent>) {
        let ready = events.iter().any(|event| matches!(event.kind, ServerEventKind::State(ServerState::Ready)));
        events.into_iter().for_each(|event| self.servers.record(event));
        if ready {
            self.request_where(|_, slot| matches!(&slot.status, Status::Failed(error) if error.code == Code::NotReady));
        }
    }

    pub(super) fn set_up(&mut self, setup: Setup) {
        let trusted = self.setup.trust_question.is_some() && setup.trust_question.is_none();
        let changed = setup.providers != self.setup.providers;
        if !trusted
            && setup.error.is_none()
            && setup.trust_question.is_none()
            && (changed || self.setup.error.is_some())
        {
            self.notify(Role::Good, "The config was reloaded.");
        }
        if setup.trust_question != self.setup.trust_question && self.watching().is_none() {
            self.asking_trust = AskingTrust::WhenNeeded;
        }
        self.setup = setup;
        if trusted || changed {
            // A question on its way may have taken the old route.
            self.request_where(|_, slot| slot.is_waiting());
            self.try_again();
            self.replay_trusted();
        }
    }

    pub(super) fn rerouted(&mut self, providers: Vec<ProviderInfo>) {
        self.setup.providers = providers;
        self.try_again();
    }

    fn try_again(&mut self) {
        self.servers.cool();
        self.first_by_name = None;
        let provider = self.subject_provider();
        let routed = provider.map(|provider| provider.id.clone());
        self.request_where(|_, slot| {
            slot.has_failed() || slot.answer().is_some_and(|answer| Some(&answer.provider) != routed.as_ref())
        });
    }
}
