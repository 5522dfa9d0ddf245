//! The further questions that one answer takes, and what is learned of the symbol along the way.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use async_trait::async_trait;

use super::copies;
use super::outcome::Outcome;
use super::places::{Places, Spot};
use super::search::{Doubt, Group, Search, occurrence_at, switch_at};
use crate::seam::{Answer, Cancel, Cause, Code, Error, Extension, Operation};
use crate::syntax::{self, Declared, Form, Syntax};
use crate::text;

/// Checking stops after this many doubts that did not turn out to be the symbol. Those that did are not counted, as
/// a server that has loaded more would have listed them at once.
const MAX_OTHERS: usize = 2_000;

/// Whatever server takes a file.
#[async_trait]
pub trait Servers: Sync {
    /// `LSP_UNAVAILABLE` if none does.
    async fn ask(&self, operation: Operation, at: &Spot) -> Result<Answer, Error>;
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Judgement {
    Confirmed,
    Refuted,
    Unconfirmed(Cause),
}

/// Why a question about a doubt has no answer.
pub enum Halt {
    /// The doubt stays unconfirmed.
    Unanswered(Cause),
    /// The whole query ends.
    Cancelled(Error),
}

pub struct Inquiry<'a> {
    pub search: Arc<Search>,
    pub outcome: Outcome<'a>,
    /// Where the symbol is declared.
    pub target: Places,
    /// How it is declared, where a grammar tells.
    pub declared: Option<Declared>,
    syntax: Arc<Syntax>,
    servers: &'a dyn Servers,
    cancel: &'a Cancel,
    /// Where a server has failed, so that no further question waits for it.
    failed: HashMap<(Group, Option<Extension>), Cause>,
    forms: HashMap<Spot, Option<Form>>,
    switches: HashMap<Spot, Option<Cause>>,
    others: usize,
}

impl<'a> Inquiry<'a> {
    pub fn new(
        search: Arc<Search>,
        outcome: Outcome<'a>,
        syntax: Arc<Syntax>,
        servers: &'a dyn Servers,
        cancel: &'a Cancel,
    ) -> Self {
        let (target, failed, forms, switches) = Default::default();
        Self { search, outcome, target, declared: None, syntax, servers, cancel, failed, forms, switches, others: 0 }
    }

    pub fn has_headers(&self) -> bool {
        self.search.subject.language.is_some_and(|language| !language.headers.is_empty())
    }

    /// Learns where the symbol is declared. The target stays empty if the server knows nothing at the subject.
    pub async fn find_target(&mut self) -> Result<(), Error> {
        let subject = self.search.subject.clone();
        let defined = match self.ask(Operation::GoToDefinition, &subject.spot).await {
            Ok(defined) => defined,
            Err(Halt::Unanswered(_)) => Places::default(),
            Err(Halt::Cancelled(error)) => return Err(error),
        };
        if defined.is_empty() && self.outcome.confirmed.is_empty() {
            return Ok(());
        }
        if let Form::Declaration(declared) = subject.form {
            self.declared = Some(declared);
            self.target.add(&subject.spot);
            // From a method, some servers lead on to the one that it implements, which is another symbol.
            for other in defined.spots() {
                if self.has_headers() || self.outcome.confirmed.has(&other) {
                    self.target.add(&other);
                }
            }
        } else if defined.is_empty() {
            self.target.add(&subject.spot);
        } else {
            self.declared = self.declaration_among(&defined).await;
            self.target = defined;
        }
        Ok(())
    }

    pub async fn ask(&mut self, operation: Operation, at: &Spot) -> Result<Places, Halt> {
        let key = (self.search.group_of(&at.file), Extension::of(&at.file));
        if let Some(cause) = self.failed.get(&key) {
            return Err(Halt::Unanswered(cause.clone()));
        }
        let error = match self.servers.ask(operation, at).await {
            Ok(answer) => return Ok(Places::of(answer.result.locations())),
            Err(error) => error,
        };
        let cause = match error.code {
            _ if self.cancel.reason().is_some() => return Err(Halt::Cancelled(error)),
            Code::Cancelled | Code::Disposed | Code::Untrusted => return Err(Halt::Cancelled(error)),
            Code::UnsupportedOperation => return Ok(Places::default()),
            Code::Unavailable => Cause::NoServer(key.1),
            Code::ServerError => Cause::Refused(format!("the server says: {}", error.cause())),
            Code::SourceRefused | Code::InvalidPosition => Cause::Refused(error.headline()),
            _ => self.failed.entry(key).or_insert(Cause::Refused(error.headline())).clone(),
        };
        Err(Halt::Unanswered(cause))
    }

    /// How the name at a place is written.
    pub async fn form_at(&mut self, spot: &Spot) -> Option<Form> {
        if let Some(known) = self.forms.get(spot) {
            return known.clone();
        }
        let (at, syntax, cancel) = (spot.clone(), self.syntax.clone(), self.cancel.clone());
        let read = move || {
            let text = text::read(&at.file, syntax::MAX_BYTES).ok()?;
            Some(occurrence_at(&at.file, &text, at.range.start, &syntax, &cancel)?.1.form)
        };
        let form = tokio::task::spawn_blocking(read).await.ok().flatten();
        self.forms.insert(spot.clone(), form.clone());
        form
    }

    pub async fn declaration_among(&mut self, places: &Places) -> Option<Declared> {
        match self.form_at(&places.spots().next()?).await? {
            Form::Declaration(declared) => Some(declared),
            _ => None,
        }
    }

    /// Why a definition other than the target does not show that a doubt is something else.
    pub async fn flaw_of(&mut self, defined: &Places) -> Option<Cause> {
        let first = defined.spots().next()?;
        if self.search.holds(&first.file) && self.form_at(&first).await == Some(Form::Import) {
            return Some(Cause::UnresolvedImport);
        }
        let is_copy = self.target.spots().any(|target| copies::may_be_copy(&first.file, &target.file, &self.search));
        let owner = |declared: Option<Declared>| declared.and_then(|declared| declared.owner);
        (is_copy && owner(self.declaration_among(defined).await) == owner(self.declared.clone()))
            .then(|| Cause::LeadsToCopy(self.inside(&first)))
    }

    /// Where the target and another declaration stand in for each other by build, a use that is built with both is either.
    pub async fn twin_of(&mut self, defined: &Places, doubt: &Doubt) -> Option<Cause> {
        let (twin, target) = (defined.spots().next()?, self.target.spots().next()?);
        let is_beside = twin.file != target.file && twin.file.parent() == target.file.parent();
        let switch = is_beside.then(|| self.switch_at(&target).and_then(|_| self.switch_at(&twin)))??;
        let is_alike = self.declared.is_some() && self.declaration_among(defined).await == self.declared;
        (is_alike && doubt.switch != Some(switch)).then(|| Cause::LeadsToTwin(self.inside(&twin)))
    }

    fn switch_at(&mut self, spot: &Spot) -> Option<Cause> {
        self.switches.entry(spot.clone()).or_insert_with(|| switch_at(spot)).clone()
    }

    fn inside(&self, spot: &Spot) -> PathBuf {
        spot.file.strip_prefix(&self.search.top).unwrap_or(&spot.file).into()
    }

    /// Whether the work is used up.
    pub fn is_spent(&self) -> bool {
        self.others >= MAX_OTHERS
    }

    /// Enters what became of a doubt. A switch is the likelier cause than whatever the server said.
    pub fn conclude(&mut self, doubt: &Doubt, judged: Result<Judgement, Halt>) -> Result<(), Error> {
        let verdict = match judged {
            Ok(verdict) => verdict,
            Err(Halt::Unanswered(cause)) => Judgement::Unconfirmed(cause),
            Err(Halt::Cancelled(error)) => return Err(self.outcome.interrupted(error)),
        };
        self.others += usize::from(verdict != Judgement::Confirmed);
        match (verdict, &doubt.switch) {
            (Judgement::Confirmed, _) => self.outcome.confirm(&doubt.spot),
            (Judgement::Refuted, _) => {}
            (
                Judgement::Unconfirmed(
                    Cause::NoAnswer | Cause::UnknownReceiver | Cause::UnresolvedImport | Cause::Refused(_),
                ),
                Some(switch),
            ) => {
                self.outcome.leave(&doubt.spot, switch.clone());
            }
            // Most likely it is no code at all.
            (Judgement::Unconfirmed(_), _) if doubt.form == Form::Uncertain => {}
            (Judgement::Unconfirmed(cause), _) => self.outcome.leave(&doubt.spot, cause),
        }
        Ok(())
    }
}
