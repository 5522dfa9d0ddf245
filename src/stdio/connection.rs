//! The wire to one process: its reader, writer and supervisor, from the handshake to the sweep.
//!
//! Sending never waits, so a server that stops reading can hold up nobody.

use std::borrow::Cow;
use std::collections::HashMap;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use futures_util::StreamExt;
use lsp_types::notification::{self, Notification};
use lsp_types::request::{self, Request};
use parking_lot::Mutex;
use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout};
use tokio::sync::{mpsc, oneshot, watch};
use tokio::task::JoinSet;
use tokio::time::timeout;
use tokio_util::codec::FramedRead;

use super::context::Context;
use super::framing::{self, Frame, Framer};
use super::incoming::{self, Located, Message, Refusal};
use super::launch::Launch;
use super::outgoing::{RpcAnswer, RpcCall};
use super::process::{Pipes, Process};
use super::protocol::{self, Abilities, Payload};
use super::remarks::{Tail, sentence};
use super::settings::resolve_command;
use super::status::Status;
use crate::os::activity::ActivitySample;
use crate::seam::{Code, Detail, Direction, Error, ServerEventKind};

/// How much of a message an event quotes.
const QUOTED_BYTES: usize = 2000;
/// Unread output past this, on top of the largest documents, means that the server has stopped reading.
const MAX_BACKLOG_BYTES: u64 = 16 << 20;
/// How long a dying server gets to deliver its exit status and last words.
const LAST_WORDS: Duration = Duration::from_millis(500);
const HURRIED_SHUTDOWN: Duration = Duration::from_millis(20);
/// A pipe's capacity.
const READ_BYTES: usize = 64 * 1024;

/// A reply, with the server's state at that point of the stream.
pub struct Response {
    pub result: Result<Payload, Refusal>,
    pub busy: bool,
    pub begun: u64,
}

/// Why a connection is ending.
enum Ending {
    /// A pipe closed, or we asked it to exit: the process should follow within the time given.
    Closed(Duration),
    /// Reads on from the server's name.
    Fault(Code, String),
}

pub struct Connection {
    pub context: Arc<Context>,
    pub pid: u32,
    program: PathBuf,
    status: watch::Sender<Status>,
    outbox: mpsc::UnboundedSender<Vec<u8>>,
    backlog: AtomicU64,
    next_id: AtomicU64,
    pending: Mutex<HashMap<u64, oneshot::Sender<Response>>>,
    ending: mpsc::Sender<Ending>,
    pub stderr: Mutex<Tail>,
    stray: Mutex<Tail>,
}

impl Connection {
    /// Starts the process. It is not spoken to before [`Connection::initialise`].
    pub fn open(context: &Arc<Context>, launch: &Launch) -> Result<Arc<Self>, Error> {
        let (settings, root) = (&context.settings, &context.workspace);
        let refuse = |why: String| {
            let details = [Detail::Command(settings.command.clone()), Detail::Root(root.display().to_string())];
            Error::of_server(Code::StartFailed, &context.id, why).with(details)
        };
        let program = resolve_command(settings, root).ok_or_else(|| {
            let place = if settings.command.contains('/') { "is no executable file" } else { "is not on PATH" };
            refuse(format!("was not found: {} {place}; install it, or correct `command`", settings.command))
        })?;
        let (process, pipes) =
            Process::spawn(&program, launch, root).map_err(|error| refuse(format!("could not be run: {error}")))?;
        let (outbox, outgoing) = mpsc::unbounded_channel();
        let (ending, endings) = mpsc::channel(1);
        let connection = Arc::new(Self {
            context: context.clone(),
            pid: process.id(),
            program,
            status: watch::Sender::new(Status { awaited: true, ..Status::default() }),
            outbox,
            backlog: AtomicU64::new(0),
            next_id: AtomicU64::new(1),
            pending: Mutex::default(),
            ending,
            stderr: Mutex::new(Tail::new(settings.max_stderr_bytes)),
            stray: Mutex::new(Tail::new(settings.max_stderr_bytes)),
        });
        context.pulse.follow(connection.pid);
        context.publish(|| ServerEventKind::Found(launch.found.clone()));
        context.publish(|| ServerEventKind::Spawned { command: connection.program.clone(), pid: connection.pid });
        context.set_state(connection.status().state());
        tokio::spawn(connection.clone().supervise(process, pipes, outgoing, endings));
        Ok(connection)
    }

    pub async fn initialise(&self) {
        let Context { root, settings, .. } = &*self.context;
        let Ok(response) = self.request(request::Initialize::METHOD, |_| protocol::initialize(root, settings)).await
        else {
            return;
        };
        let abilities = match response.result {
            Ok(Payload::Json(json)) => Abilities::read(&serde_json::from_str(&json).unwrap_or_default()),
            Ok(Payload::Locations(_)) => Abilities::read(&Value::Null),
            Err(refusal) => {
                return self.fail(Code::StartFailed, format!("refused to initialise: {}", sentence(&refusal.message)));
            }
        };
        if let Some(encoding) = &abilities.foreign_encoding {
            let why = format!("counts columns in {}, and only utf-16 was offered", sentence(encoding));
            return self.fail(Code::StartFailed, why);
        }
        let startup_cpu = ActivitySample::of(self.pid).unwrap_or_default().cpu;
        self.notify(notification::Initialized::METHOD, json!({}));
        if !settings.configuration.is_null() {
            // Some servers never ask for their settings.
            self.notify(notification::DidChangeConfiguration::METHOD, json!({"settings": settings.configuration}));
        }
        self.context.publish(|| ServerEventKind::Initialised(abilities.info.clone()));
        self.update(|status| (status.abilities, status.startup_cpu) = (Some(Arc::new(abilities)), startup_cpu));
    }

    /// Do not hold it across an await or an update.
    pub fn status(&self) -> watch::Ref<'_, Status> {
        self.status.borrow()
    }

    pub fn update<T: Default>(&self, change: impl FnOnce(&mut Status) -> T) -> T {
        let mut result = T::default();
        self.status.send_modify(|status| {
            let before = status.state();
            result = change(status);
            let after = status.state();
            if after != before {
                self.context.set_state(after);
            }
        });
        result
    }

    /// Waits until `read` finds something in the status, or the server has ended.
    pub async fn until<T>(&self, mut read: impl FnMut(&Status) -> Option<T>) -> Result<T, Error> {
        let mut changes = self.status.subscribe();
        loop {
            let found = {
                let status = changes.borrow_and_update();
                status.ended.clone().map(Err).or_else(|| read(&status).map(Ok))
            };
            if let Some(found) = found {
                return found;
            }
            changes.changed().await.ok();
        }
    }

    pub fn notify(&self, method: &str, params: impl Serialize) {
        self.send(method, &RpcCall::new(None, method, params));
    }

    /// `params` is given the request's id. Dropping the future cancels the request.
    pub async fn request(&self, method: &str, params: impl FnOnce(u64) -> Value) -> Result<Response, Error> {
        struct Cancellation<'a>(&'a Connection, u64);
        impl Drop for Cancellation<'_> {
            fn drop(&mut self) {
                if self.0.pending.lock().remove(&self.1).is_some() {
                    self.0.notify(notification::Cancel::METHOD, json!({"id": self.1}));
                }
            }
        }

        let id = self.next_id.fetch_add(1, Relaxed);
        let (sender, response) = oneshot::channel();
        self.pending.lock().insert(id, sender);
        let _cancellation = Cancellation(self, id);
        self.send(method, &RpcCall::new(Some(id), method, params(id)));
        tokio::select! {
            biased;
            Ok(response) = response => Ok(response),
            ended = self.until(|_| None) => ended,
        }
    }

    /// Ends the process for a fault. `why` reads on from the server's name.
    pub fn fail(&self, code: Code, why: String) {
        self.ending.try_send(Ending::Fault(code, why)).ok();
    }

    /// Asks the server to exit, and returns once its processes are gone.
    pub async fn shut_down(&self) {
        let settings = &self.context.settings;
        let quirks = self.status().abilities.as_ref().map(|abilities| abilities.quirks);
        let hurry = quirks.is_some_and(|quirks| quirks.slow_to_shut_down);
        let limit = settings.shutdown_timeout.min(if hurry { HURRIED_SHUTDOWN } else { Duration::MAX });
        let asked = timeout(limit, self.request(request::Shutdown::METHOD, |_| Value::Null));
        let agreed = quirks.is_some() && matches!(asked.await, Ok(Ok(_)));
        if agreed {
            self.notify(notification::Exit::METHOD, Value::Null);
            // An empty frame closes its input, which is what some servers wait for.
            self.outbox.send(Vec::new()).ok();
        }
        self.ending.try_send(Ending::Closed(if agreed { settings.kill_grace } else { Duration::ZERO })).ok();
        self.status.subscribe().wait_for(|status| status.swept).await.ok();
    }

    /// A failure of this process, with the facts that help to mend it. `what` reads on from the server's name.
    pub fn failure(&self, code: Code, what: &str, exit: Option<std::process::ExitStatus>) -> Error {
        let written = |tail: &Mutex<Tail>| Some(tail.lock().since(0)).filter(|text| !text.is_empty());
        Error::of_server(code, &self.context.id, what)
            .with([Detail::Command(self.program.display().to_string())])
            .with([Detail::Root(self.context.root.display().to_string())])
            .with(exit.map(|exit| Detail::Exit(exit.to_string())))
            .with(written(&self.stray).map(Detail::Stdout))
            .with(written(&self.stderr).map(Detail::Stderr))
    }

    fn send(&self, summary: &str, message: &impl Serialize) {
        let Ok(body) = serde_json::to_vec(message) else { return };
        self.publish_wire(Direction::Sent, summary, &body);
        let frame = framing::frame(&body);
        let limit = self.context.settings.max_document_bytes.saturating_mul(8).saturating_add(MAX_BACKLOG_BYTES);
        if self.backlog.fetch_add(frame.len() as u64, Relaxed) > limit {
            return self.fail(Code::ServerFailed, "has stopped reading its input".into());
        }
        self.outbox.send(frame).ok();
    }

    fn publish_wire(&self, direction: Direction, summary: &str, body: &[u8]) {
        self.context.publish(|| ServerEventKind::Wire {
            direction,
            summary: sentence(summary),
            bytes: body.len(),
            body: quote(body),
        });
    }

    async fn supervise(
        self: Arc<Self>,
        mut process: Process,
        Pipes { stdin, stdout, stderr }: Pipes,
        outgoing: mpsc::UnboundedReceiver<Vec<u8>>,
        mut endings: mpsc::Receiver<Ending>,
    ) {
        let writer = tokio::spawn(self.clone().write(stdin, outgoing));
        let mut readers = JoinSet::new();
        readers.spawn(self.clone().read(stdout));
        readers.spawn(self.clone().read_stderr(stderr));
        let (ending, exit) = tokio::select! {
            biased;
            ending = endings.recv() => match ending {
                Some(Ending::Closed(wait)) => (None, timeout(wait, process.exited()).await.ok().flatten()),
                fault => (fault, None),
            },
            exit = process.exited() => (None, exit),
        };
        process.terminate();
        timeout(LAST_WORDS, async { while readers.join_next().await.is_some() {} }).await.ok();
        let started = self.status().abilities.is_some();
        let (code, what) = match ending.or_else(|| endings.try_recv().ok()) {
            Some(Ending::Fault(code, why)) => (code, why),
            _ if !started => (Code::StartFailed, "ended before it initialised; check its command and args".into()),
            _ if exit.is_some() => (Code::ServerFailed, "exited".into()),
            _ => (Code::ServerFailed, "closed its input or output".into()),
        };
        let error = self.failure(code, &what, exit);
        self.update(|status| status.ended = Some(error));
        process.sweep(self.context.settings.kill_grace).await;
        writer.abort();
        self.update(|status| status.swept = true);
    }

    async fn write(self: Arc<Self>, mut stdin: ChildStdin, mut outgoing: mpsc::UnboundedReceiver<Vec<u8>>) {
        while let Some(frame) = outgoing.recv().await.filter(|frame| !frame.is_empty()) {
            if stdin.write_all(&frame).await.is_err() {
                self.ending.try_send(Ending::Closed(LAST_WORDS)).ok();
                break;
            }
            self.backlog.fetch_sub(frame.len() as u64, Relaxed);
        }
    }

    /// Events carry at most `maxStderrBytes` a second, so that a flood cannot swamp a front end.
    async fn read_stderr(self: Arc<Self>, mut stderr: ChildStderr) {
        let mut buffer = vec![0; READ_BYTES];
        let (mut second, mut published) = (std::time::Instant::now(), 0);
        while let Ok(count @ 1..) = stderr.read(&mut buffer).await {
            self.stderr.lock().push(&buffer[..count]);
            if second.elapsed() > Duration::from_secs(1) {
                (second, published) = (std::time::Instant::now(), 0);
            }
            if published < self.context.settings.max_stderr_bytes {
                published += count as u64;
                self.context.publish(|| ServerEventKind::Stderr(String::from_utf8_lossy(&buffer[..count]).into()));
            }
        }
    }

    async fn read(self: Arc<Self>, stdout: ChildStdout) {
        let framer = Framer::new(self.context.settings.max_message_bytes);
        let mut frames = FramedRead::with_capacity(stdout, framer, READ_BYTES);
        while let Some(frame) = frames.next().await {
            let fault = match frame {
                Ok(Frame::Message(body)) => self.receive(&body).err(),
                Ok(Frame::Stray(text)) => {
                    self.stray.lock().push(&text);
                    self.context.publish(|| ServerEventKind::Stray(quote(&text)));
                    None
                }
                Err(error) => Some(error.to_string()),
            };
            if let Some(why) = fault {
                return self.fail(Code::MalformedResponse, why);
            }
            // One read may hold thousands of frames.
            tokio::task::coop::consume_budget().await;
        }
        self.ending.try_send(Ending::Closed(LAST_WORDS)).ok();
    }

    fn receive(&self, body: &[u8]) -> Result<(), String> {
        // The strict check is several times quicker than the lossy one.
        let text = str::from_utf8(body).map_or_else(|_| String::from_utf8_lossy(body), Cow::Borrowed);
        if let Ok(Located { id, result, .. }) = serde_json::from_str(&text) {
            self.deliver(Some(id), body, Ok(Payload::Locations(result.0)));
            return Ok(());
        }
        let Message { id, method, params, result, error } = serde_json::from_str(&text)
            .map_err(|error| format!("sent a body that is no JSON message ({error}): {}", sentence(&text)))?;
        let Some(method) = method else {
            let json = || Ok(Payload::Json(result.map_or("null", RawValue::get).into()));
            self.deliver(id, body, error.map_or_else(json, Err));
            return Ok(());
        };
        self.publish_wire(Direction::Received, &method, body);
        self.update(|status| {
            status.heard += 1;
            incoming::observe(&method, params, status);
            self.context.pulse.set_announcements(status.work.announcements);
        });
        if let Some(id) = id {
            let outcome = incoming::answer(&method, params, &self.context.settings, &self.context.root);
            self.send("reply", &RpcAnswer::new(id, outcome));
        }
        Ok(())
    }

    /// The reply to a cancelled request has nobody waiting, and is dropped.
    fn deliver(&self, id: Option<&RawValue>, body: &[u8], result: Result<Payload, Refusal>) {
        self.publish_wire(Direction::Received, "reply", body);
        let (busy, begun) = self.update(|status| {
            status.heard += 1;
            (status.work.is_busy(), status.work.begun)
        });
        let id = id.and_then(|id| id.get().trim_matches('"').parse().ok());
        if let Some(waiting) = id.and_then(|id| self.pending.lock().remove(&id)) {
            waiting.send(Response { result, busy, begun }).ok();
        }
    }
}

fn quote(bytes: &[u8]) -> String {
    String::from_utf8_lossy(&bytes[..bytes.len().min(QUOTED_BYTES)]).into()
}
