//! From a server's own answer to the complete one, for each operation.

use std::sync::Arc;

use super::implementations::{self, Candidate};
use super::inquiry::{Inquiry, Servers};
use super::outcome::{Listener, Outcome, with_unconfirmed};
use super::places::{Places, Spot};
use super::references;
use super::search::{Doubt, Search, Subject, switch_at};
use crate::seam::{
    Answer, Cancel, Cause, Code, Error, Extension, Note, Operation, Provider, QueryResult, Request, Uri,
};
use crate::syntax::{Form, Implementer, Syntax};

pub struct Completion<'a> {
    /// Its root is canonical.
    pub request: &'a Request,
    /// The extensions of the server that is asked.
    pub taken: Vec<Extension>,
    pub syntax: &'a Arc<Syntax>,
    pub servers: &'a dyn Servers,
    pub listener: Option<Listener<'a>>,
    pub cancel: &'a Cancel,
}

impl Completion<'_> {
    /// `own` gives the server's own answer. The root is searched while it works.
    pub async fn run(self, own: impl Future<Output = Result<Answer, Error>>) -> Result<Answer, Error> {
        match self.request.operation {
            Operation::Hover => own.await,
            Operation::GoToDefinition => self.definition(self.excusing(own.await).await?).await,
            Operation::FindReferences | Operation::GoToImplementation => {
                let (request, taken) = (self.request.clone(), self.taken.clone());
                let search = self.blocking(move |syntax, cancel| {
                    Some(Search::run(Subject::read(&request, syntax, cancel)?, &request.workspace_root, &taken, cancel))
                });
                let outcome =
                    Outcome::new(self.excusing(own.await).await?, &self.request.workspace_root, self.listener);
                match search.await? {
                    Some(search) => self.check(search.into(), outcome).await,
                    None => Ok(outcome.finish(&[])),
                }
            }
        }
    }

    async fn check(&self, search: Arc<Search>, outcome: Outcome<'_>) -> Result<Answer, Error> {
        let is_references = self.request.operation == Operation::FindReferences;
        let listed = if is_references { outcome.confirmed.clone() } else { Places::default() };
        let searched = search.clone();
        let doubts = self.blocking(move |syntax, cancel| searched.doubts(&listed, syntax, cancel)).await?;
        let candidates = if is_references { Vec::new() } else { self.candidates(&search, &outcome.confirmed).await? };

        let own_group = search.group_of(&search.subject.spot.file);
        let is_settled = candidates.is_empty() && doubts.iter().all(|doubt| !is_references && doubt.group == own_group);
        let mut inquiry = Inquiry::new(search.clone(), outcome, self.syntax.clone(), self.servers, self.cancel);
        if !is_settled {
            inquiry.outcome.report(0, doubts.len());
            inquiry.find_target().await.map_err(|error| inquiry.outcome.interrupted(error))?;
            match is_references {
                true => references::check(&mut inquiry, doubts).await?,
                false => implementations::check(&mut inquiry, &doubts, &candidates).await?,
            }
        }
        Ok(inquiry.outcome.finish(&search.notes))
    }

    async fn candidates(&self, search: &Arc<Search>, listed: &Places) -> Result<Vec<Candidate>, Error> {
        let (request, search, listed) = (self.request.clone(), search.clone(), listed.clone());
        self.blocking(move |syntax, cancel| {
            let candidate = |Implementer { location, evidence }| {
                let spot = Spot { file: location.uri.to_path()?.into(), range: location.range };
                let is_in_doubt =
                    !listed.has(&spot) && spot != search.subject.spot && spot.file.starts_with(&search.top);
                let (group, switch) = is_in_doubt.then(|| (search.group_of(&spot.file), switch_at(&spot)))?;
                Some(Candidate {
                    doubt: Doubt { spot, form: Form::Bare, group, switch, is_past_the_bound: false },
                    evidence,
                })
            };
            syntax.implementers(&request, cancel).into_iter().filter_map(candidate).collect()
        })
        .await
    }

    /// A server's error about code that is switched off, or about a header that is no whole file, is an empty answer.
    /// The matches by name then stand in.
    async fn excusing(&self, own: Result<Answer, Error>) -> Result<Answer, Error> {
        let Err(error @ Error { code: Code::ServerError, server: Some(provider), .. }) = &own else { return own };
        let is_hidden = |(subject, switch): (Subject, Option<Cause>)| {
            switch.is_some() || subject.language.is_some_and(|language| language.is_header(&subject.spot.file))
        };
        if !self.subject().await?.is_some_and(is_hidden) {
            return Err(error.clone());
        }
        let resolved_workspace_uri = Uri::from_path(&self.request.workspace_root);
        let result = QueryResult::Locations { resolved_workspace_uri, locations: Vec::new() };
        let notes = vec![Note::ServerReports { server: provider.clone(), text: error.cause() }];
        Ok(Answer { provider: provider.clone(), result, unconfirmed: Vec::new(), notes })
    }

    /// Where the server has no definition, or gives a use as its own, adds the matches by name.
    async fn definition(&self, mut answer: Answer) -> Result<Answer, Error> {
        let Request { workspace_root: root, file_path, position, .. } = self.request;
        let asked = Spot::at(&root.join(file_path).into(), *position);
        let is_the_asked_place = |found| Places::of(std::slice::from_ref(found)).has(&asked);
        if !answer.result.locations().iter().all(is_the_asked_place) {
            return Ok(answer);
        }
        let Some((subject, switch)) = self.subject().await? else { return Ok(answer) };
        let by_name = match self.syntax.query(self.request, "", self.cancel).await {
            Ok(reply) => reply.result,
            Err(error) => return if self.cancel.reason().is_some() { Err(error) } else { Ok(answer) },
        };
        let spots =
            by_name.locations().iter().filter_map(|it| Some(Spot { file: it.uri.to_path()?.into(), range: it.range }));
        let is_a_use = matches!(subject.form, Form::Bare | Form::Free { .. } | Form::Import);
        let spots =
            Vec::from_iter(spots.filter(|spot| *spot != subject.spot && (is_a_use || answer.result.is_empty())));
        if let (QueryResult::Locations { locations, .. }, false) = (&mut answer.result, spots.is_empty()) {
            locations.clear();
        }
        let cause = switch.unwrap_or(match subject.form {
            Form::Import | Form::Free { is_imported: true } => Cause::UnresolvedImport,
            Form::Member { receiver: Some(_) } => Cause::UnknownReceiver,
            _ => Cause::NoSubject,
        });
        Ok(with_unconfirmed(answer, spots.into_iter().map(|spot| (spot, cause.clone())).collect(), root))
    }

    /// The name that is asked about, and what may hide it from the server.
    async fn subject(&self) -> Result<Option<(Subject, Option<Cause>)>, Error> {
        let request = self.request.clone();
        self.blocking(move |syntax, cancel| {
            Subject::read(&request, syntax, cancel).map(|subject| (subject.clone(), switch_at(&subject.spot)))
        })
        .await
    }

    /// Starts `work` at once. It is told to stop when the future is dropped, and work that was cut short is an error.
    fn blocking<T: Send + 'static, W: FnOnce(&Syntax, &Cancel) -> T + Send + 'static>(
        &self,
        work: W,
    ) -> impl Future<Output = Result<T, Error>> + use<T, W> {
        let (syntax, stop) = (self.syntax.clone(), self.cancel.stop_on_drop());
        let cancel = stop.clone();
        let task = tokio::task::spawn_blocking(move || work(&syntax, &cancel));
        async move {
            let done = stop.run(task).await?;
            stop.reason().map_or(Ok(()), Err)?;
            done.map_err(|error| Error::new(Code::ServerFailed, format!("the search by name failed: {error}")))
        }
    }
}
