//! The queue of one server in one project, and the life of its processes.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use tokio::sync::{mpsc, oneshot, watch};
use tokio::task::{JoinSet, spawn_blocking};
use tokio::time::{Instant, sleep_until};

use super::context::Context;
use super::dependencies::Dependencies;
use super::freshness::{Churn, Remedy};
use super::question::Question;
use super::results;
use super::server::{Server, Update};
use crate::language::{Language, Roots};
use crate::project::Manifests;
use crate::seam::{Cancel, CancelReason, Code, Detail, Error, Reply, Request, ServerEventKind, ServerState};
use crate::workspace::{Source, Watcher, read_source};

/// After this many failed processes with no answer between them, none is started for `COOL_DOWN`.
const MAX_FAILURES: u32 = 5;
const COOL_DOWN: Duration = Duration::from_secs(60);

/// A healthy server may need this long to answer `initialize`.
const SLOW_START: Duration = Duration::from_secs(2);

pub struct Job {
    pub request: Request,
    pub language_id: String,
    pub cancel: Cancel,
    /// Set by whoever comes first: the worker, who then answers, or the caller, who has stopped waiting.
    pub claimed: Arc<AtomicBool>,
    pub reply: oneshot::Sender<Result<Reply, Error>>,
}

/// What the provider wants of its workers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Order {
    /// A new number asks for a new process.
    Run(u64),
    Stop,
}

pub struct Worker {
    context: Arc<Context>,
    server: Option<Server>,
    watcher: Option<Arc<Watcher>>,
    dependencies: Arc<Dependencies>,
    /// How many [`Hold`](super::hold::Hold)s are alive.
    holds: watch::Receiver<usize>,
    churn: Churn,
    failures: u32,
    last_failure: Option<(Instant, Error)>,
    /// Processes on their way out. No query waits for them.
    leaving: JoinSet<()>,
}

impl Worker {
    pub fn new(context: Arc<Context>, dependencies: Arc<Dependencies>, holds: watch::Receiver<usize>) -> Self {
        let (churn, leaving) = Default::default();
        Self {
            context,
            server: None,
            watcher: None,
            dependencies,
            holds,
            churn,
            failures: 0,
            last_failure: None,
            leaving,
        }
    }

    /// Serves until it is stopped or the provider is gone. It sets `obeyed` once an order is carried out.
    pub async fn run(
        mut self,
        mut jobs: mpsc::UnboundedReceiver<Job>,
        mut orders: watch::Receiver<Order>,
        obeyed: watch::Sender<Order>,
    ) {
        let mut close_at = Instant::now();
        loop {
            let order = *orders.borrow_and_update();
            if order != *obeyed.borrow() {
                self.end_processes().await;
                obeyed.send_replace(order);
            }
            if order == Order::Stop {
                return;
            }
            let is_open = self.server.as_ref().is_some_and(Server::has_open_document);
            let is_held = *self.holds.borrow_and_update() > 0;
            tokio::select! {
                biased;
                Ok(()) = orders.changed() => {}
                job = jobs.recv() => match job {
                    Some(job) => {
                        self.serve(job, orders.clone(), &jobs).await;
                        close_at = Instant::now() + self.context.settings.linger;
                    }
                    None => return self.end_processes().await,
                },
                () = sleep_until(close_at), if is_open && !is_held => self.server.iter_mut().for_each(Server::close),
                Ok(()) = self.holds.changed(), if is_open => {}
                Some(_) = self.leaving.join_next() => {}
            }
        }
    }

    async fn serve(&mut self, mut job: Job, mut orders: watch::Receiver<Order>, queue: &mpsc::UnboundedReceiver<Job>) {
        if job.claimed.swap(true, Ordering::SeqCst) {
            return;
        }
        let began = Instant::now();
        self.context.publish(|| ServerEventKind::QueryBegan(job.request.clone()));
        let finished = tokio::select! {
            biased;
            reason = job.cancel.cancelled() => Err(Some(reason)),
            () = job.reply.closed() => Err(Some(CancelReason::GivenUp)),
            Ok(()) = orders.changed() => Err(None),
            outcome = self.answer(&job.request, &job.language_id) => Ok(outcome),
        };
        let outcome = finished.unwrap_or_else(|reason| Err(self.interrupted(reason)));
        let may_be_asked_again =
            !self.context.settings.linger.is_zero() || !queue.is_empty() || *self.holds.borrow() > 0;
        let keep_open = outcome.is_ok() && may_be_asked_again;
        if !keep_open {
            self.server.iter_mut().for_each(Server::close);
        }
        let ended = || ServerEventKind::QueryEnded { elapsed: began.elapsed(), error: outcome.as_ref().err().cloned() };
        self.context.publish(ended);
        job.reply.send(outcome).ok();
    }

    /// The error for a query that was cut short: by its caller, or with no reason by an order.
    fn interrupted(&self, reason: Option<CancelReason>) -> Error {
        let Some(reason) = reason else { return self.context.disposed() };
        let error = self.context.interrupted(reason);
        let Some(server) = &self.server else { return error };
        match (error.code, self.context.state()) {
            (Code::Cancelled, _) => server.set_awaited(false),
            (Code::Timeout, _) => server.end_if_silent(),
            (_, ServerState::Starting) => {
                let short = matches!(reason, CancelReason::TimedOut(limit) if limit < SLOW_START);
                let first = if short { "allow it more time, and if that does not help, " } else { "" };
                let what = format!(
                    "has not answered `initialize`; {first}check that its args make it use standard input and \
                     output, often with --stdio"
                );
                return server.connection.failure(error.code, &what, None);
            }
            _ => {}
        }
        error
    }

    async fn answer(&mut self, request: &Request, language_id: &str) -> Result<Reply, Error> {
        let (source, manifests) = self.read(request).await?;
        let question =
            Question { operation: request.operation, position: request.position, source: &source, language_id };
        let places: Vec<_> = [&source.path].into_iter().chain(&manifests.places).cloned().collect();
        let outcome = match self.attempt(&question, &places).await {
            Err(error) if self.take_failure() && error.code != Code::StartFailed => {
                self.attempt(&question, &places).await.inspect_err(|_| _ = self.take_failure())
            }
            outcome => outcome,
        };
        let missing = manifests.missing.filter(|_| !self.has_database_for(&source));
        let mut reply = outcome.map_err(|mut error| {
            if let Some(server) = self.server.as_ref().filter(|_| error.code == Code::ServerError) {
                let notes = server.notes(true, u64::MAX).into_iter();
                let notes = notes.chain(missing.clone());
                error.details.extend(notes.map(Detail::Note));
            }
            error
        })?;
        self.failures = 0;
        reply.notes.extend(source.decoding_note());
        reply.notes.extend(results::shortfall(&self.context, &question, &reply.result, missing));
        Ok(reply)
    }

    /// A compile database need not lie above the sources, where manifests are looked for.
    fn has_database_for(&self, source: &Source) -> bool {
        self.server.as_ref().is_some_and(|server| server.has_database)
            && Language::of(&source.path).is_some_and(|language| language.projects.roots == Roots::CompileDatabase)
    }

    async fn read(&self, request: &Request) -> Result<(Arc<Source>, Manifests), Error> {
        let (request, context, dependencies) = (request.clone(), self.context.clone(), self.dependencies.clone());
        let read = spawn_blocking(move || {
            let Context { workspace, settings, project, .. } = &*context;
            let was_named = |file: &_| dependencies.project_of(file, workspace).is_some();
            let source = read_source(&request, workspace, settings.max_document_bytes, was_named)?;
            let manifests = Manifests::of(&source.path, project);
            Ok((Arc::new(source), manifests))
        });
        read.await.map_err(|_| self.context.disposed())?
    }

    /// Asks one process. `places` are the files, ignored or not, that the question depends on.
    async fn attempt(&mut self, question: &Question<'_>, places: &[PathBuf]) -> Result<Reply, Error> {
        self.take_failure();
        let stderr_mark =
            self.server.as_ref().map(|server| (server.connection.pid, server.connection.stderr.lock().total));
        if let Some(server) = &mut self.server {
            server.freshness.follow(places.iter().cloned());
        }
        self.catch_up(question).await;
        if self.server.is_none() && !self.context.changed_headers.lock().is_empty() {
            // A new process may trust an index that was stored before those headers changed.
            self.running(places)?.connection.until(|status| status.abilities.clone()).await?;
            self.catch_up(question).await;
        }
        let mut checked = false;
        loop {
            let context = self.context.clone();
            let (payload, unit) = self.running(places)?.ask(question).await?;
            let (result, named) = results::convert(&context, question, payload, unit).await?;
            self.dependencies.add(&named, &context.project);
            let server = self.running(places)?;
            // An unwatched file that is named for the first time may have changed since the server read it.
            if server.freshness.follow(named) && !std::mem::replace(&mut checked, true) && self.catch_up(question).await
            {
                continue;
            }
            let server = self.running(places)?;
            let mark = stderr_mark.filter(|(pid, _)| *pid == server.connection.pid).map_or(0, |(_, mark)| mark);
            return Ok(Reply { notes: server.notes(result.is_empty(), mark), result });
        }
    }

    /// Brings the running server, if any, up to date with the disk. Returns whether anything had changed.
    async fn catch_up(&mut self, question: &Question<'_>) -> bool {
        let Some(server) = &mut self.server else { return false };
        let mut update = server.catch_up(question, &mut self.churn).await;
        if let Some(word) = question.word().filter(|_| question.is_search() && update != Update::NeedsRestart)
            && let Remedy::Restart = server.freshness.suspect_includers(word).await
        {
            update = Update::NeedsRestart;
        }
        if update == Update::NeedsRestart {
            let shares_index = server.has_stored_index;
            self.retire();
            // Until it is gone, the old process may still write shards that the new one would trust.
            while shares_index && self.leaving.join_next().await.is_some() {}
        }
        update != Update::Unchanged
    }

    fn running(&mut self, places: &[PathBuf]) -> Result<&mut Server, Error> {
        let server = match self.server.take() {
            Some(server) => server,
            None => {
                self.start(places).inspect_err(|error| self.context.set_state(ServerState::Failed(error.clone())))?
            }
        };
        Ok(self.server.insert(server))
    }

    fn start(&mut self, places: &[PathBuf]) -> Result<Server, Error> {
        if let Some((at, last)) = &self.last_failure
            && let Some(rest) = COOL_DOWN.checked_sub(at.elapsed()).filter(|_| self.failures >= MAX_FAILURES)
        {
            let (count, seconds) = (self.failures, rest.as_secs() + 1);
            let what = format!("failed {count} times in a row, so it is not started again for {seconds} s");
            return Err(Error::of_server(last.code, &self.context.id, what).with([Detail::Last(last.clone().into())]));
        }
        let watcher = self.watcher.get_or_insert_with(|| Watcher::for_root(self.context.project.checkout()));
        Server::start(&self.context, watcher, places)
    }

    /// Lets go of a server that has ended by itself, and says whether there was one.
    fn take_failure(&mut self) -> bool {
        let Some(error) = self.server.as_ref().and_then(|server| server.connection.status().ended.clone()) else {
            return false;
        };
        (self.failures, self.last_failure) = (self.failures + 1, Some((Instant::now(), error)));
        self.dismiss();
        true
    }

    fn retire(&mut self) {
        if let Some(server) = &mut self.server {
            server.close();
            server.connection.update(|status| status.retired = true);
        }
        self.dismiss();
    }

    fn dismiss(&mut self) {
        if let Some(Server { connection, .. }) = self.server.take() {
            self.leaving.spawn(async move { connection.shut_down().await });
        }
    }

    async fn end_processes(&mut self) {
        self.retire();
        self.context.set_state(ServerState::Stopped);
        (self.failures, self.last_failure, self.watcher) = (0, None, None);
        while self.leaving.join_next().await.is_some() {}
    }
}
