//! One process's side of a query: bring it up to date, open the file, wait until it has settled, ask.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use lsp_types::notification::{DidChangeWatchedFiles, DidCloseTextDocument, DidOpenTextDocument, Notification};
use tokio::task::spawn_blocking;
use tokio::time::{sleep, timeout};

use super::columns::ServerColumns;
use super::connection::{Connection, Response};
use super::context::Context;
use super::final_definition::is_final;
use super::freshness::{Churn, Freshness, Remedy};
use super::launch::Launch;
use super::protocol::{self, Abilities, Payload};
use super::question::Question;
use super::readiness::{self, Loaded};
use super::remarks::{Stderr, sentence};
use crate::seam::{Code, Detail, Error, Note, Operation, Position, Uri};
use crate::text::{self, Text};
use crate::workspace::{Source, Watcher};

/// The pauses before asking again double from the first to the second.
const RETRY: (Duration, Duration) = (Duration::from_millis(5), Duration::from_millis(320));

/// A server that is busy at each of this many equal replies, and at rest before each, is busy with our request.
const MAX_REPEATS: u32 = 4;

/// What it took to bring a server up to date.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Update {
    Unchanged,
    Told,
    NeedsRestart,
}

pub struct Server {
    pub connection: Arc<Connection>,
    pub freshness: Freshness,
    /// At most one document is open, so opens and closes alternate.
    open: Option<Arc<Source>>,
    /// How it showed that it has loaded. A cancelled query leaves the wait to the next.
    loaded: Option<Loaded>,
    first_answer: Option<SystemTime>,
    pub has_database: bool,
    /// Whether its stored index is put right each time that a process starts.
    pub has_stored_index: bool,
    /// Where its stderr stood at the last request.
    request_mark: u64,
    /// Whether its last request is unanswered.
    asking: bool,
}

impl Server {
    /// `places` are files to follow from the start. The handshake goes on even if the query that began it does not.
    pub fn start(context: &Arc<Context>, watcher: &Arc<Watcher>, places: &[PathBuf]) -> Result<Self, Error> {
        let launch = Launch::plan(context);
        let connection = Connection::open(context, &launch)?;
        let freshness = Freshness::new(context.clone(), watcher.clone(), places);
        let (has_database, has_stored_index) = (launch.setup.has_database(), launch.index.is_some());
        let (disk, places, greeted) = (freshness.disk.clone(), places.to_owned(), connection.clone());
        tokio::spawn(async move {
            spawn_blocking(move || disk.prepare(launch, &places)).await.ok();
            greeted.initialise().await;
        });
        Ok(Self {
            connection,
            freshness,
            open: None,
            loaded: None,
            first_answer: None,
            has_database,
            has_stored_index,
            request_mark: 0,
            asking: false,
        })
    }

    /// Passes on every change that was made before this call and may bear on `question`.
    pub async fn catch_up(&mut self, question: &Question<'_>, churn: &mut Churn) -> Update {
        let (disk, asked, first_answer) = (self.freshness.disk.clone(), question.source.clone(), self.first_answer);
        spawn_blocking(move || disk.look(&asked.path, first_answer)).await.ok();
        let abilities = self.connection.status().abilities.clone();
        let quirks = abilities.as_ref().map(|abilities| abilities.quirks).unwrap_or_default();
        match self.freshness.review(quirks, churn) {
            Remedy::None => Update::Unchanged,
            Remedy::Restart => Update::NeedsRestart,
            Remedy::Tell(changes) => {
                self.close();
                // Before the handshake it has read nothing, and must be told nothing.
                if abilities.is_some() {
                    let changes = changes.iter().map(|change| (change.path.as_path(), change.kind));
                    self.connection.notify(DidChangeWatchedFiles::METHOD, protocol::did_change_files(changes));
                }
                Update::Told
            }
        }
    }

    /// The settled result. The document is left open: see [`Server::close`].
    pub async fn ask(&mut self, question: &Question<'_>) -> Result<(Payload, ServerColumns), Error> {
        self.asking = false;
        let abilities = self.connection.until(|status| status.abilities.clone()).await?;
        self.require(&abilities, question.operation).inspect_err(|_| self.set_awaited(false))?;
        let unit = abilities.quirks.columns;
        let position = unit.to_server(question.position, &question.source.text);
        let result = match self.ask_without_index(question, position, &abilities).await? {
            Some(payload) => Ok(payload),
            None => {
                if self.loaded.is_none() {
                    self.open(question.source, question.language_id);
                    self.set_awaited(true);
                    self.loaded = Some(readiness::loaded(&self.connection, &abilities).await?);
                }
                self.show_stale_files(&question.source.path, &abilities).await?;
                self.open(question.source, question.language_id);
                self.settled(question.operation, &question.source.path, position).await
            }
        };
        self.freshness.asked_from(question.source);
        self.first_answer.get_or_insert_with(SystemTime::now);
        Ok((result?, unit))
    }

    /// An answer that the open file alone decides, from a server that may still be indexing the others.
    async fn ask_without_index(
        &mut self,
        question: &Question<'_>,
        position: Position,
        abilities: &Abilities,
    ) -> Result<Option<Payload>, Error> {
        let may_be_indexing = self.loaded.is_none() || self.connection.status().work.is_busy();
        if !abilities.quirks.indexes_in_background || !may_be_indexing || question.is_search() {
            return Ok(None);
        }
        self.open(question.source, question.language_id);
        let Ok(payload) = self.request(question.operation, &question.source.path, position).await?.result else {
            return Ok(None);
        };
        let size_limit = self.connection.context.settings.max_document_bytes;
        let stands = match &payload {
            _ if question.operation == Operation::Hover => true,
            Payload::Locations(found) => found.first().is_some_and(|first| is_final(question, first, size_limit)),
            Payload::Json(_) => false,
        };
        if stands {
            self.set_awaited(false);
        }
        Ok(stands.then_some(payload))
    }

    fn require(&self, abilities: &Abilities, operation: Operation) -> Result<(), Error> {
        let offered = &abilities.info.operations;
        let lack = if !offered.contains(&operation) {
            let offered = offered.iter().map(|operation| operation.noun()).collect::<Vec<_>>().join(", ");
            format!(
                "offers no {}; it offers {}",
                operation.noun(),
                if offered.is_empty() { "nothing" } else { &offered }
            )
        } else if !abilities.opens_documents {
            "does not accept opened documents, which every query needs".into()
        } else {
            return Ok(());
        };
        Err(Error::of_server(Code::UnsupportedOperation, &self.connection.context.id, lack))
    }

    /// Opens each stale source and asks one question of it, which is what makes many servers read it.
    async fn show_stale_files(&mut self, asked: &Path, abilities: &Abilities) -> Result<(), Error> {
        let cheap =
            [Operation::Hover, Operation::GoToDefinition, Operation::GoToImplementation, Operation::FindReferences];
        let Some(operation) = cheap.into_iter().find(|operation| abilities.info.operations.contains(operation)) else {
            return Ok(());
        };
        let context = self.connection.context.clone();
        while let Some(path) = self.freshness.next_stale(asked) {
            let text = match text::read(&path, context.settings.max_document_bytes) {
                Err(text::ReadError::Missing) => Some(Text::new("")),
                read => read.ok(),
            };
            if let Some((text, language)) = text.zip(context.language(&path)) {
                self.open(&Arc::new(Source { path: path.clone(), text }), language);
                self.request(operation, &path, Position::default()).await?;
                self.close();
                self.connection.update(|status| status.remarks.forget_logged());
            }
            self.freshness.shown(&path);
        }
        Ok(())
    }

    /// Asks until an answer comes while the server is at rest, and no work began meanwhile that changed it.
    async fn settled(&mut self, operation: Operation, file: &Path, position: Position) -> Result<Payload, Error> {
        let (mut last, mut repeats, mut pause) = (None, 0, RETRY.0);
        loop {
            readiness::at_rest(&self.connection).await?;
            if pause == RETRY.0 {
                self.set_awaited(false);
            }
            let begun_before = self.connection.status().work.begun;
            let Response { result, busy, begun } = self.request(operation, file, position).await?;
            let undisturbed = !busy && begun == begun_before;
            let outcome = match result {
                Err(refusal) if refusal.means_ask_again() => {
                    self.set_awaited(true);
                    sleep(pause).await;
                    pause = (pause * 2).min(RETRY.1);
                    continue;
                }
                Err(refusal) => Err(self.refused(operation, refusal.code, &refusal.message)),
                Ok(payload) => Ok(payload),
            };
            repeats = if last.as_ref() == Some(&outcome) { repeats + 1 } else { 0 };
            let enough_repeats = if busy { MAX_REPEATS } else { 1 };
            if undisturbed || repeats >= enough_repeats {
                self.connection.update(|status| {
                    status.awaited = false;
                    status.diagnostics.answered();
                });
                return outcome;
            }
            last = Some(outcome);
        }
    }

    async fn request(&mut self, operation: Operation, file: &Path, position: Position) -> Result<Response, Error> {
        let uri = Uri::from_path(file);
        let params = |id| protocol::question(operation, &uri, position, id);
        self.asking = true;
        self.request_mark = self.connection.stderr.lock().total;
        let response = self.connection.request(protocol::method(operation), params).await;
        self.asking = false;
        response
    }

    fn refused(&self, operation: Operation, code: i64, message: &str) -> Error {
        let what = format!("answered {} with error {code}", protocol::method(operation));
        Error::of_server(Code::ServerError, &self.connection.context.id, what).with([Detail::Reply(sentence(message))])
    }

    pub fn set_awaited(&self, awaited: bool) {
        self.connection.update(|status| status.awaited = awaited);
    }

    /// What the server has to say about an answer. `stderr_mark` is where its stderr stood when the query began.
    pub fn notes(&self, empty: bool, stderr_mark: u64) -> Vec<Note> {
        let id = &self.connection.context.id;
        let since = |mark| if empty { self.connection.stderr.lock().since(mark) } else { String::new() };
        let stderr = Stderr { during_query: since(stderr_mark), during_request: since(self.request_mark) };
        let mut notes = self.connection.update(|status| status.remarks.notes(id, empty, &stderr));
        if self.loaded.is_some_and(Loaded::is_in_doubt) {
            notes.push(Note::MayNotHaveLoaded(id.clone()));
        }
        notes
    }

    /// After a time-out: a server that used to answer, and now says nothing at all, is ended.
    pub fn end_if_silent(&self) {
        let (connection, heard) = (self.connection.clone(), self.connection.status().heard);
        if self.first_answer.is_some() && self.asking {
            tokio::spawn(async move {
                let spoke = connection.until(|status| (status.heard != heard).then_some(()));
                if timeout(connection.context.settings.kill_grace, spoke).await.is_err() {
                    connection.fail(Code::ServerFailed, "has stopped answering".into());
                }
            });
        }
    }

    fn open(&mut self, source: &Arc<Source>, language_id: &str) {
        if self.open.as_ref().is_some_and(|open| open.path == source.path && open.text.as_str() == source.text.as_str())
        {
            return;
        }
        self.close();
        self.connection.update(|status| status.diagnostics.opened(&source.path));
        let uri = Uri::from_path(&source.path);
        self.connection
            .notify(DidOpenTextDocument::METHOD, protocol::did_open(&uri, language_id, source.text.as_str()));
        self.open = Some(source.clone());
    }

    pub fn has_open_document(&self) -> bool {
        self.open.is_some()
    }

    pub fn close(&mut self) {
        if let Some(source) = self.open.take() {
            self.connection.update(|status| status.diagnostics.closed());
            self.connection.notify(DidCloseTextDocument::METHOD, protocol::did_close(&Uri::from_path(&source.path)));
        }
    }
}
