//! One configured server: a queue for each root that it is asked about.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use async_trait::async_trait;
use parking_lot::Mutex;
use tokio::sync::{mpsc, oneshot, watch};

use super::Settings;
use super::includers::ChangedHeaders;
use super::worker::{Job, Order, Worker};
use crate::language::routing_extension;
use crate::seam::{
    Cancel, CancelReason, Code, Error, Events, Extension, Mapping, Provider, ProviderId, Reply, Request,
    ServerEventKind, ServerState,
};
use crate::workspace::{Reach, canonical_root};

/// Dropping it ends its servers too, but only [`StdioProvider::shutdown`] waits for that.
pub struct StdioProvider {
    id: ProviderId,
    languages: BTreeMap<Extension, Arc<str>>,
    settings: Settings,
    reach: Reach,
    events: Events,
    orders: watch::Sender<Order>,
    queues: Mutex<HashMap<PathBuf, Queue>>,
}

#[derive(Clone)]
struct Queue {
    context: Arc<Context>,
    jobs: mpsc::UnboundedSender<Job>,
    obeyed: watch::Receiver<Order>,
}

impl StdioProvider {
    /// Starts nothing: the first query in a root does.
    pub fn new(id: ProviderId, mapping: &Mapping, settings: Settings, reach: Reach, events: Events) -> Arc<Self> {
        let languages = mapping.languages().map(|(extension, language)| (extension.clone(), language.into())).collect();
        let orders = watch::Sender::new(Order::Run(0));
        Arc::new(Self { id, languages, settings, reach, events, orders, queues: Mutex::default() })
    }

    /// Ends its processes for good, in bounded time. Waiting and later queries are `LSP_DISPOSED`.
    pub async fn shutdown(&self) {
        self.order(|_| Order::Stop).await;
    }

    /// Ends its processes and forgets their failures. The next query starts a new one.
    pub async fn restart(&self) {
        self.order(|order| if let Order::Run(number) = order { Order::Run(number + 1) } else { order }).await;
    }

    async fn order(&self, next: impl FnOnce(Order) -> Order) {
        self.orders.send_modify(|order| *order = next(*order));
        let queues: Vec<_> = self.queues.lock().values().map(|queue| queue.obeyed.clone()).collect();
        for mut obeyed in queues {
            // A worker that is gone has obeyed.
            obeyed.wait_for(|obeyed| *obeyed == *self.orders.borrow()).await.ok();
        }
    }

    fn queue(&self, root: PathBuf) -> Queue {
        let mut queues = self.queues.lock();
        // A worker ends with the runtime that it was started on.
        if let Some(queue) = queues.get(&root).filter(|queue| !queue.jobs.is_closed()) {
            return queue.clone();
        }
        let context = Arc::new(Context {
            id: self.id.clone(),
            root: root.as_path().into(),
            languages: self.languages.clone(),
            settings: self.settings.clone(),
            reach: self.reach,
            events: self.events.clone(),
            changed_headers: Mutex::default(),
            state: Mutex::new(ServerState::Stopped),
        });
        let (jobs, inbox) = mpsc::unbounded_channel();
        let (report, obeyed) = watch::channel(*self.orders.borrow());
        tokio::spawn(Worker::new(context.clone()).run(inbox, self.orders.subscribe(), report));
        queues.entry(root).insert_entry(Queue { context, jobs, obeyed }).get().clone()
    }
}

#[async_trait]
impl Provider for StdioProvider {
    async fn query(&self, request: &Request, language_id: &str, cancel: &Cancel) -> Result<Reply, Error> {
        let Queue { context, jobs, .. } = self.queue(canonical_root(&request.workspace_root)?);
        let claimed = Arc::new(AtomicBool::new(false));
        let (reply, mut outcome) = oneshot::channel();
        let (request, language_id) = (request.clone(), language_id.to_owned());
        jobs.send(Job { request, language_id, cancel: cancel.clone(), claimed: claimed.clone(), reply }).ok();
        let outcome = match cancel.run(&mut outcome).await {
            Ok(outcome) => outcome,
            // Its turn has come: the worker sees the same cancellation, and knows more.
            Err(_) if claimed.swap(true, Ordering::SeqCst) => outcome.await,
            Err(reason) => return Err(context.interrupted(reason)),
        };
        outcome.unwrap_or_else(|_| Err(context.disposed()))
    }
}

/// What the processes of one server in one root have in common.
pub struct Context {
    pub id: ProviderId,
    /// Canonical.
    pub root: Arc<Path>,
    pub languages: BTreeMap<Extension, Arc<str>>,
    pub settings: Settings,
    pub reach: Reach,
    /// It outlives a process, as the index that a C server stores does.
    pub changed_headers: Mutex<ChangedHeaders>,
    events: Events,
    state: Mutex<ServerState>,
}

impl Context {
    /// The language id of a file that this server takes.
    pub fn language(&self, file: &Path) -> Option<&str> {
        self.languages.get(&routing_extension(file)?).map(|language| &**language)
    }

    pub fn publish(&self, kind: impl FnOnce() -> ServerEventKind) {
        self.events.publish(&self.id, &self.root, kind);
    }

    pub fn state(&self) -> ServerState {
        self.state.lock().clone()
    }

    pub fn set_state(&self, state: ServerState) {
        let mut current = self.state.lock();
        if *current != state {
            *current = state.clone();
            self.publish(|| ServerEventKind::State(state));
        }
    }

    /// A deadline that passes while the server loads is "not ready", which no caller can take for an empty answer.
    pub fn interrupted(&self, reason: CancelReason) -> Error {
        match (reason, self.state()) {
            (CancelReason::TimedOut(limit), state @ (ServerState::Starting | ServerState::Loading(_))) => {
                let what = format!(
                    "is not ready after {} ms ({state}); ask again, or raise the tool's timeoutMs",
                    limit.as_millis()
                );
                Error::of_server(Code::NotReady, &self.id, what)
            }
            _ => reason.into(),
        }
    }

    pub fn disposed(&self) -> Error {
        Error::of_server(Code::Disposed, &self.id, "was stopped before it answered")
    }
}
