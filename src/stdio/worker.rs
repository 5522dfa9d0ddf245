//! The queue of one server in one root, and the life of its processes.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::{mpsc, oneshot, watch};
use tokio::task::{JoinSet, spawn_blocking};
use tokio::time::{Instant, sleep_until};

use super::project::Project;
use super::provider::Context;
use super::results;
use super::server::{Question, Server};
use crate::seam::{Cancel, CancelReason, Code, Detail, Error, Reply, Request, ServerEventKind, ServerState};
use crate::workspace::{Reach, Source, Watcher, read_source};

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
    /// The files outside the root that answers have pointed to.
    dependencies: Arc<Mutex<HashSet<PathBuf>>>,
    failures: u32,
    last_failure: Option<(Instant, Error)>,
    /// Processes on their way out. No query waits for them.
    leaving: JoinSet<()>,
}

impl Worker {
    pub fn new(context: Arc<Context>) -> Self {
        let (dependencies, leaving) = Default::default();
        Self { context, server: None, watcher: None, dependencies, failures: 0, last_failure: None, leaving }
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
            let lingering = self.server.as_ref().is_some_and(Server::has_open_document);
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
                () = sleep_until(close_at), if lingering => self.server.iter_mut().for_each(Server::close),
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
        let keep_open = outcome.is_ok() && !(self.context.settings.linger.is_zero() && queue.is_empty());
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
                let first = if short { "raise the tool's timeoutMs, and if that does not help, " } else { "" };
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
        let (source, project) = self.read(request).await?;
        let question =
            Question { operation: request.operation, position: request.position, source: &source, language_id };
        let manifests = project.iter().flat_map(|project| &project.places);
        let places: Vec<_> = [&source.path].into_iter().chain(manifests).cloned().collect();
        let outcome = match self.attempt(&question, &places).await {
            Err(error) if self.take_failure() && error.code != Code::StartFailed => {
                self.attempt(&question, &places).await.inspect_err(|_| _ = self.take_failure())
            }
            outcome => outcome,
        };
        let mut reply = outcome.map_err(|mut error| {
            if let Some(server) = self.server.as_ref().filter(|_| error.code == Code::ServerError) {
                let notes = server.notes(true, u64::MAX).into_iter();
                let notes = notes.chain(project.as_ref().and_then(|project| project.note(&self.context.root)));
                error.details.extend(notes.map(Detail::Note));
            }
            error
        })?;
        self.failures = 0;
        reply.notes.extend(source.decoding_note());
        reply.notes.extend(results::shortfall(&self.context.root, &question, &reply.result, project.as_ref()));
        Ok(reply)
    }

    async fn read(&self, request: &Request) -> Result<(Arc<Source>, Option<Project>), Error> {
        let (request, context, dependencies) = (request.clone(), self.context.clone(), self.dependencies.clone());
        let read = spawn_blocking(move || {
            let Context { root, settings, .. } = &*context;
            let source =
                read_source(&request, root, settings.max_document_bytes, |file| dependencies.lock().contains(file))?;
            let project = source.path.starts_with(root).then(|| Project::of(&source.path, root, &settings.args));
            Ok((Arc::new(source), project.flatten()))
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
        self.catch_up().await;
        let mut checked = false;
        loop {
            let context = self.context.clone();
            let (payload, unit) = self.running(places)?.ask(question).await?;
            let (result, named) = results::convert(&context, question, payload, unit).await?;
            if context.reach == Reach::Dependencies {
                self.dependencies.lock().extend(named.iter().filter(|file| !file.starts_with(&context.root)).cloned());
            }
            let server = self.running(places)?;
            // An ignored file that is named for the first time may have changed since the server read it.
            if server.freshness.follow(named) && !std::mem::replace(&mut checked, true) && self.catch_up().await {
                continue;
            }
            let server = self.running(places)?;
            let mark = stderr_mark.filter(|(pid, _)| *pid == server.connection.pid).map_or(0, |(_, mark)| mark);
            return Ok(Reply { notes: server.notes(result.is_empty(), mark), result });
        }
    }

    /// Brings the running server, if any, up to date with the disk. Returns whether anything had changed.
    async fn catch_up(&mut self) -> bool {
        let (Some(server), Some(watcher)) = (&mut self.server, self.watcher.clone()) else { return false };
        spawn_blocking(move || watcher.catch_up()).await.ok();
        server.tell_changes().unwrap_or_else(|| {
            self.retire();
            true
        })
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
        let watcher = self.watcher.get_or_insert_with(|| Watcher::for_root(&self.context.root));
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
