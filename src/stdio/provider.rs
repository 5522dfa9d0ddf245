//! One configured server: a queue for each project that it is asked about.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use async_trait::async_trait;
use indexmap::IndexMap;
use parking_lot::Mutex;
use tokio::sync::{mpsc, oneshot, watch};

use super::context::{Context, Entry};
use super::dependencies::Dependencies;
use super::hold::Hold;
use super::quirks::is_unresolved;
use super::settings::Settings;
use super::worker::{Job, Order, Worker};
use crate::project::Project;
use crate::seam::{Cancel, Error, Events, Mapping, Provider, ProviderId, Reply, Request};
use crate::workspace::{Reach, canonical_root};

/// Past this many projects, the idle one that was used longest ago loses its process.
const MAX_PROJECTS: usize = 4;

/// Dropping it ends its servers too, but only [`StdioProvider::shutdown`] waits for that.
pub struct StdioProvider {
    entry: Entry,
    dependencies: Arc<Dependencies>,
    orders: watch::Sender<Order>,
    holds: watch::Sender<usize>,
    /// The most recently used is last. Each query in flight has a handle, and the worker ends with the last handle.
    queues: Mutex<IndexMap<Project, Arc<Queue>>>,
    /// The order that each worker has carried out, those that are on their way out included.
    obeyed: Mutex<Vec<watch::Receiver<Order>>>,
}

struct Queue {
    context: Arc<Context>,
    jobs: mpsc::UnboundedSender<Job>,
}

impl StdioProvider {
    /// Starts nothing: the first query in a project does.
    pub fn new(id: ProviderId, mapping: &Mapping, settings: Settings, reach: Reach, events: Events) -> Arc<Self> {
        let languages = mapping.languages().map(|(extension, language)| (extension.clone(), language.into())).collect();
        Arc::new(Self {
            entry: Entry { id, languages, settings, events },
            dependencies: Arc::new(Dependencies::new(reach)),
            orders: watch::Sender::new(Order::Run(0)),
            holds: watch::Sender::new(0),
            queues: Mutex::default(),
            obeyed: Mutex::default(),
        })
    }

    /// Ends its processes for good, in bounded time. Waiting and later queries are `LSP_DISPOSED`.
    pub async fn shutdown(&self) {
        self.order(|_| Order::Stop).await;
    }

    /// Ends its processes and forgets their failures. The next query starts a new one.
    pub async fn restart(&self) {
        self.order(|order| if let Order::Run(number) = order { Order::Run(number + 1) } else { order }).await;
    }

    /// Spares the server from reading a file again for each of many questions about it.
    pub fn hold(&self) -> Hold {
        Hold::new(&self.holds)
    }

    async fn order(&self, next: impl FnOnce(Order) -> Order) {
        self.orders.send_modify(|order| *order = next(*order));
        let workers = self.obeyed.lock().clone();
        for mut obeyed in workers {
            // A worker that is gone has obeyed.
            obeyed.wait_for(|obeyed| *obeyed == *self.orders.borrow()).await.ok();
        }
    }

    fn queue(&self, project: Project) -> Arc<Queue> {
        let mut queues = self.queues.lock();
        // A worker ends with the runtime that it was started on.
        let running = queues.shift_remove(&project).filter(|queue| !queue.jobs.is_closed());
        let queue = running.unwrap_or_else(|| self.start_worker(project.clone()));
        queues.insert(project, queue.clone());
        queue
    }

    fn start_worker(&self, project: Project) -> Arc<Queue> {
        let context = Arc::new(Context::new(&self.entry, project));
        let (jobs, inbox) = mpsc::unbounded_channel();
        let (report, obeyed) = watch::channel(*self.orders.borrow());
        let worker = Worker::new(context.clone(), self.dependencies.clone(), self.holds.subscribe());
        tokio::spawn(worker.run(inbox, self.orders.subscribe(), report));
        let mut workers = self.obeyed.lock();
        workers.retain(|obeyed| obeyed.has_changed().is_ok());
        workers.push(obeyed);
        Arc::new(Queue { context, jobs })
    }

    fn end_surplus_workers(&self) {
        let mut queues = self.queues.lock();
        let mut surplus = queues.len().saturating_sub(MAX_PROJECTS);
        queues.retain(|_, queue| {
            let ends = surplus > 0 && Arc::strong_count(queue) == 1;
            surplus -= usize::from(ends);
            !ends
        });
    }

    async fn ask(
        &self,
        project: Project,
        request: &Request,
        language_id: &str,
        cancel: &Cancel,
    ) -> Result<Reply, Error> {
        let queue = self.queue(project);
        self.end_surplus_workers();
        let outcome = queue.ask(request, language_id, cancel).await;
        drop(queue);
        self.end_surplus_workers();
        outcome
    }

    fn project_of(&self, file: &Path, workspace: &Path) -> Project {
        self.dependencies.project_of(file, workspace).unwrap_or_else(|| Project::of(file, workspace))
    }
}

impl Queue {
    async fn ask(&self, request: &Request, language_id: &str, cancel: &Cancel) -> Result<Reply, Error> {
        let claimed = Arc::new(AtomicBool::new(false));
        let (reply, mut outcome) = oneshot::channel();
        let (request, language_id) = (request.clone(), language_id.to_owned());
        self.jobs.send(Job { request, language_id, cancel: cancel.clone(), claimed: claimed.clone(), reply }).ok();
        let waited = tokio::select! {
            biased;
            waited = cancel.run(&mut outcome) => waited,
            never = self.context.pulse.report_to(cancel) => match never {},
        };
        let outcome = match waited {
            Ok(outcome) => outcome,
            // Its turn has come: the worker sees the same cancellation, and knows more.
            Err(_) if claimed.swap(true, Ordering::SeqCst) => outcome.await,
            Err(reason) => return Err(self.context.interrupted(reason)),
        };
        outcome.unwrap_or_else(|_| Err(self.context.disposed()))
    }
}

#[async_trait]
impl Provider for StdioProvider {
    async fn query(&self, request: &Request, language_id: &str, cancel: &Cancel) -> Result<Reply, Error> {
        let workspace = canonical_root(&request.workspace_root)?;
        // The worker words the refusal of a file that cannot be found.
        let file = workspace.join(&request.file_path).canonicalize().unwrap_or_default();
        let project = self.project_of(&file, &workspace);
        let reply = self.ask(project.clone(), request, language_id, cancel).await?;
        let Some(outer) = is_unresolved(&reply.result).then(|| project.around(&file)).flatten() else {
            return Ok(reply);
        };
        match self.ask(outer, request, language_id, cancel).await {
            Ok(better) if !is_unresolved(&better.result) => Ok(better),
            Err(error) if cancel.reason().is_some() => Err(error),
            _ => Ok(reply),
        }
    }
}
