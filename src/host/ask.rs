//! The one way to ask. It routes, waits, completes the answer, explains it and records it.

use std::path::Path;

use std::time::{Duration, Instant};

use super::complete::{Completion, Listener};
use super::further::FurtherQuestions;
use super::options::{Purpose, Wait};
use super::remedy::how_to_route;
use super::state::Host;
use crate::config::Package;
use crate::language::routing_extension;
use crate::log::RecordError;
use crate::seam::{Answer, Cancel, Code, Detail, Error, Extension, Note, ProviderId, Request, Route};
use crate::stdio::{Hold, StdioProvider};
use crate::tool::{Call, Limits};

/// MCP clients give up after a minute as a rule, and "ask again" must reach the agent before that.
const AGENT_LIMIT: Duration = Duration::from_secs(50);

/// Whose answer is wanted.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Mode {
    /// That of the file's provider. A server's is checked against the name's other occurrences.
    #[default]
    Complete,
    /// That of the file's provider, as it gave it.
    Raw,
    /// The builtin one, under any config. It starts nothing.
    ByName,
    /// This server's own, even where another takes the file. Its failures come as they are.
    Of(ProviderId),
}

/// How to ask.
#[derive(Clone, Default)]
pub struct Asking<'a> {
    pub mode: Mode,
    /// symwalk asks on its own account, so the question is not recorded.
    pub is_aside: bool,
    pub listener: Option<Listener<'a>>,
    pub cancel: Cancel,
}

impl Asking<'_> {
    pub fn aside(mode: Mode) -> Self {
        Self { mode, is_aside: true, ..Self::default() }
    }
}

impl Host {
    pub async fn ask(&self, call: &Call, asking: Asking<'_>) -> Result<Answer, Error> {
        let began = Instant::now();
        // Trust or the config may have changed since, and an agent or a script cannot restart its tools.
        if !self.purpose.has_screen() && self.sources.lock().have_changed() {
            self.reload().ok();
        }
        let cancel =
            self.overall_limit().map_or_else(|| asking.cancel.clone(), |limit| asking.cancel.with_timeout(limit));
        let request = call.request(&self.root);
        let outcome = match &asking.mode {
            Mode::Complete | Mode::Raw => self.routed(&request, &asking, &cancel).await,
            Mode::ByName => self.by_name(&request, &cancel, None).await,
            Mode::Of(id) => self.of_server(id, &request, &cancel).await,
        };
        // A person's earlier question is cancelled by the next, and was never seen.
        let is_unseen = self.purpose.has_screen() && asking.cancel.reason().is_some();
        match self.recorder.get().filter(|_| !asking.is_aside && !is_unseen).cloned() {
            None => outcome,
            Some(recorder) => {
                let (call, recorded, limits) = (call.clone(), outcome.clone(), self.limits());
                self.record(move || recorder.record(&call, &recorded, limits, began.elapsed())).await;
                outcome
            }
        }
    }

    /// Records arguments that were no call, as they were written.
    pub async fn record_invalid(&self, arguments: serde_json::Value, error: &Error) {
        if let Some(recorder) = self.recorder.get().cloned() {
            let error = error.clone();
            self.record(move || recorder.record_invalid(arguments, &error)).await;
        }
    }

    /// Before the reply, while the files are still as the asker was told. A full disk costs no answer.
    async fn record(&self, write: impl FnOnce() -> Result<(), RecordError> + Send + 'static) {
        if let Ok(Err(error)) = tokio::task::spawn_blocking(write).await {
            *self.recording_failure.lock() = Some(error);
        }
    }

    /// The time for a whole answer. With none, each question to a server has its own limit.
    fn overall_limit(&self) -> Option<Duration> {
        let configured = self.limits().timeout;
        match (self.options.wait, self.purpose) {
            (Wait::AtMost(limit), _) => Some(limit),
            (_, Purpose::Agent) if configured <= Limits::default().timeout => Some(configured.min(AGENT_LIMIT)),
            (_, Purpose::Agent) => Some(configured),
            _ => None,
        }
    }

    /// The limit on one question to a provider.
    pub(super) fn limit_one(&self, cancel: &Cancel) -> Cancel {
        match self.options.wait {
            Wait::AsConfigured => cancel.with_timeout(self.limits().timeout),
            Wait::WhileProgressing => cancel.with_patience(self.limits().timeout),
            Wait::AtMost(_) => cancel.clone(),
        }
    }

    /// A preset that cannot start gives way to the next choice, with a note.
    async fn routed(&self, request: &Request, asking: &Asking<'_>, cancel: &Cancel) -> Result<Answer, Error> {
        loop {
            let (route, extension) = self.route(&request.file_path)?;
            let outcome = match asking.mode {
                _ if route.id.is_builtin() => route.query(request, &self.patience_for_a_search(cancel)).await,
                Mode::Raw => route.query(request, &self.limit_one(cancel)).await,
                _ => self.completed(&route, request, asking.listener, cancel).await,
            };
            match outcome {
                Ok(answer) => return Ok(self.with_notes(answer, &extension)),
                Err(error) if error.code == Code::Untrusted => return self.untrusted(request, cancel, error).await,
                Err(error) => {
                    let slot = self.slot(&route.id);
                    if error.code != Code::StartFailed || !self.give_way(&route.id, &error, &extension) {
                        return Err(slot.map_or(error.clone(), |slot| self.explain(&slot, error)));
                    }
                }
            }
        }
    }

    /// A search by name is always at work, and reports nothing.
    fn patience_for_a_search(&self, cancel: &Cancel) -> Cancel {
        if self.options.wait == Wait::WhileProgressing { cancel.clone() } else { self.limit_one(cancel) }
    }

    /// While the result lives, each server keeps the document of one query open for the next.
    pub fn hold(&self) -> Vec<Hold> {
        self.slots().iter().filter_map(|slot| slot.running.as_deref()).map(StdioProvider::hold).collect()
    }

    async fn completed(
        &self,
        route: &Route,
        request: &Request,
        listener: Option<Listener<'_>>,
        cancel: &Cancel,
    ) -> Result<Answer, Error> {
        let slots = self.slots();
        let own = slots.iter().filter(|slot| *slot.server.id() == route.id).flat_map(|slot| &slot.routed);
        let taken = own.flat_map(|mapping| mapping.languages()).map(|(extension, _)| extension.clone()).collect();
        let _holds = self.hold();

        let further = FurtherQuestions::new(self, request, cancel).await;
        let completion = Completion { request, taken, syntax: &self.syntax, servers: &further, listener, cancel };
        let outcome = completion.run(further.ask_server(route, request)).await;
        further.finish();
        outcome
    }

    async fn by_name(&self, request: &Request, cancel: &Cancel, why: Option<Note>) -> Result<Answer, Error> {
        let route = routing_extension(&self.root.join(&request.file_path)).and_then(|it| self.by_name.route_for(&it));
        let unknown = || format!("{} is in no language that can be read by name", request.file_path.display());
        let route = route.ok_or_else(|| Error::new(Code::Unavailable, unknown()))?;
        let mut answer = route.query(request, &self.patience_for_a_search(cancel)).await?;
        answer.notes.splice(..0, std::iter::once(Note::ByName).chain(why));
        Ok(answer)
    }

    async fn of_server(&self, id: &ProviderId, request: &Request, cancel: &Cancel) -> Result<Answer, Error> {
        let extension = routing_extension(&self.root.join(&request.file_path));
        let route =
            self.slot(id).zip(extension).and_then(|(slot, it)| Route::to(&slot.server.mapping, &it, slot.provider()));
        let not_taken =
            || Error::of_server(Code::Unavailable, id, format!("does not take {}", request.file_path.display()));
        route.ok_or_else(not_taken)?.query(request, &self.limit_one(cancel)).await
    }

    /// Who takes a file, and the extension that it is routed by. The error says how to give it a route.
    pub(super) fn route(&self, file: &Path) -> Result<(Route, Extension), Error> {
        let path = self.root.join(file);
        let extension = routing_extension(&path).ok_or_else(|| {
            let why = "has no extension and no #! line of a known language, and servers are chosen by those";
            Error::new(Code::Unavailable, format!("{} {why}", file.display()))
        })?;
        let mut route = self.registry.route_for(&extension);
        if route.as_ref().is_none_or(|route| route.id.is_builtin()) && self.finds_programs_near(&path) {
            route = self.registry.route_for(&extension);
        }
        Ok((route.ok_or_else(|| self.unavailable(&extension))?, extension))
    }

    /// Who takes a file, which is relative to the root or absolute.
    pub fn provider_of(&self, file: &Path) -> Result<ProviderId, Error> {
        Ok(self.route(file)?.0.id)
    }

    /// Whether asking from a file would start a server that the user has yet to allow.
    pub fn needs_trust_for(&self, file: &Path) -> bool {
        self.provider_of(file).ok().and_then(|id| self.slot(&id)).is_some_and(|slot| !slot.may_start())
    }

    /// Whether any provider could read a file.
    pub fn is_source(&self, file: &Path) -> bool {
        let is_taken = |it: Extension| self.registry.route_for(&it).or(self.by_name.route_for(&it)).is_some();
        routing_extension(file).is_some_and(is_taken)
    }

    /// Hands the extensions of a preset that cannot start to the next choices, if one of them takes `extension`.
    pub fn give_way(&self, id: &ProviderId, failure: &Error, extension: &Extension) -> bool {
        self.routes.lock().give_way(id, failure, extension)
    }

    async fn untrusted(&self, request: &Request, cancel: &Cancel, why: Error) -> Result<Answer, Error> {
        if let Some(fault) = self.routes.lock().refused.clone() {
            return Err(Error::new(Code::InvalidProvider, fault));
        }
        match self.purpose {
            Purpose::Command => Err(self.refusal_of_trust()),
            Purpose::Explorer | Purpose::Replay => Err(why),
            Purpose::Agent => {
                let note = Note::Untrusted { root: self.root.clone(), config_edited: self.routes.lock().is_edited() };
                let answer = self.by_name(request, cancel, Some(note)).await;
                answer.map_err(|error| if error.code == Code::Unavailable { why } else { error })
            }
        }
    }

    /// What a command says in place of starting a server.
    pub fn refusal_of_trust(&self) -> Error {
        let root = self.root.display();
        let (why, first) = match self.has_pending_config() {
            true => (
                format!("the cordis.yml of {root} names programs to run, and is new or has been edited"),
                "read it, then ",
            ),
            false => (format!("language servers run a project's code, and {root} is not trusted"), ""),
        };
        let fix =
            format!("{first}run `symwalk trust` there, or add --trust for one run; `query --by-name` starts nothing");
        Error::new(Code::Untrusted, why).with([Detail::Fix(fix)])
    }

    fn with_notes(&self, mut answer: Answer, extension: &Extension) -> Answer {
        let routes = self.routes.lock();
        let failed = routes.slots.iter().filter(|slot| slot.declares(extension)).filter_map(|slot| {
            let why = slot.failure.as_ref()?.cause();
            Some(Note::GaveWay { failed: slot.server.id().clone(), answered: answer.provider.clone(), why })
        });
        let mut notes: Vec<_> = failed.collect();
        if answer.provider.is_builtin() {
            notes.insert(0, Note::ByName);
            notes.push(Note::ForExactAnswers(how_to_route(extension)));
        }
        notes.extend(routes.refused.clone().filter(|_| !self.purpose.has_screen()).map(Note::ConfigRefused));
        answer.notes.splice(..0, notes);
        answer
    }

    /// Says why an extension has no route, and how to give it one.
    fn unavailable(&self, extension: &Extension) -> Error {
        let setup = self.setup();
        let config = setup.files.first().map_or("the config", String::as_str);
        let message = if !setup.exact {
            format!("no server takes {extension} files; {}", how_to_route(extension))
        } else if setup.candidates.is_empty() {
            format!("{config} has no servers, so none takes {extension} files; add a '{}' row", Package::Stdio.name())
        } else {
            format!("no server of {config} takes {extension} files; add {extension} to one's extensionToLanguage")
        };
        Error::new(Code::Unavailable, message)
    }
}
