//! Who answers a question's many queries: a server, or the syntax trees alone.

use std::any::Any;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use async_trait::async_trait;
use rayon::prelude::*;

use crate::host::{Asking, Host, Mode};

use crate::seam::{Answer, Cancel, Code, Error, Location, Note, Operation, Position, ProviderId};
use crate::syntax::{self, Effort, Item, Kind, Survey, Syntax, Use};
use crate::text::{self, Text};
use crate::tool::Call;

/// What puts queries to providers.
#[async_trait]
pub trait Asker: Send + Sync {
    fn root(&self) -> &Path;

    fn syntax(&self) -> &Arc<Syntax>;

    /// While the result lives, a server keeps the document of one query open for the next.
    fn hold(&self) -> Box<dyn Any + Send + Sync>;

    async fn ask(&self, call: &Call, asking: Asking<'_>) -> Result<Answer, Error>;
}

#[async_trait]
impl Asker for Host {
    fn root(&self) -> &Path {
        Host::root(self)
    }

    fn syntax(&self) -> &Arc<Syntax> {
        Host::syntax(self)
    }

    fn hold(&self) -> Box<dyn Any + Send + Sync> {
        Box::new(Host::hold(self))
    }

    async fn ask(&self, call: &Call, asking: Asking<'_>) -> Result<Answer, Error> {
        Host::ask(self, call, asking).await
    }
}

#[derive(Clone)]
pub struct Walker<'a> {
    pub(super) asker: &'a dyn Asker,
    /// Builtin until a server has answered.
    pub(super) provider: ProviderId,
    pub(super) mode: Mode,
    pub(super) cancel: Cancel,
    /// Once this fires, servers are asked no more, and the rest is found by name.
    pub(super) server_time: Cancel,
    /// What holds for every answer.
    pub(super) notes: Vec<Note>,
}

pub(super) fn read(file: &Path) -> Option<Text> {
    text::read(file, Text::MAX_BYTES).ok()
}

/// Installed packages are not, though they may lie under the root.
pub(super) fn is_in_project(file: &Path, root: &Path) -> bool {
    file.starts_with(root)
        && !file.ancestors().skip(1).take_while(|folder| *folder != root).any(crate::workspace::is_foreign)
}

impl<'a> Walker<'a> {
    /// `mode` is [`Mode::Complete`] or [`Mode::ByName`].
    pub fn new(asker: &'a dyn Asker, mode: Mode, cancel: &Cancel) -> Self {
        Self {
            asker,
            provider: ProviderId::builtin(),
            mode,
            cancel: cancel.clone(),
            server_time: cancel.clone(),
            notes: Vec::new(),
        }
    }

    /// One that goes on from what `provider` answered earlier.
    pub fn resume(asker: &'a dyn Asker, provider: ProviderId, cancel: &Cancel) -> Self {
        let mode = if provider.is_builtin() { Mode::ByName } else { Mode::Complete };
        Self { provider, ..Self::new(asker, mode, cancel) }
    }

    pub fn with_server_time(self, limit: std::time::Duration) -> Self {
        Self { server_time: self.cancel.with_timeout(limit), ..self }
    }

    pub(super) async fn ask(
        &self,
        operation: Operation,
        file: &Path,
        at: Position,
        mode: Mode,
    ) -> Result<Answer, Error> {
        let call = Call::new(operation, file.strip_prefix(self.asker.root()).unwrap_or(file), at.into());
        let cancel =
            if self.provider.is_builtin() && self.mode == Mode::ByName { &self.cancel } else { &self.server_time };
        self.asker.ask(&call, Asking { cancel: cancel.clone(), ..Asking::aside(mode) }).await
    }

    /// The first question, which also shows who answers for the file.
    pub(super) async fn define(&mut self, file: &Path, at: Position) -> Result<Answer, Error> {
        let answer = self.ask(Operation::GoToDefinition, file, at, self.mode.clone()).await?;
        self.provider = answer.provider.clone();
        self.notes =
            answer.notes.iter().filter(|note| **note == Note::ByName || note.is_about_routing()).cloned().collect();
        Ok(answer)
    }

    pub(super) async fn blocking<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Syntax, &Path, &Cancel) -> T + Send + 'static,
    ) -> Result<T, Error> {
        let (syntax, root, stop) =
            (self.asker.syntax().clone(), self.asker.root().to_owned(), self.cancel.stop_on_drop());
        let cancel = stop.clone();
        let done = stop.run(tokio::task::spawn_blocking(move || work(&syntax, &root, &cancel))).await?;
        stop.reason().map_or(Ok(()), Err)?;
        done.map_err(|error| Error::new(Code::ServerFailed, format!("the search by name failed: {error}")))
    }

    pub(super) async fn survey<T: Send + 'static>(
        &self,
        origin: &Arc<Path>,
        work: impl FnOnce(&Survey) -> T + Send + 'static,
    ) -> Result<(T, Vec<Note>), Error> {
        let origin = origin.clone();
        self.blocking(move |syntax, root, cancel| syntax.survey(root, &origin, cancel, work)).await?
    }

    /// Like [`Walker::survey`], for what a language with no grammar does without.
    pub(super) async fn survey_if_known<T: Default + Send + 'static>(
        &self,
        origin: &Arc<Path>,
        work: impl FnOnce(&Survey) -> T + Send + 'static,
    ) -> Result<T, Error> {
        match self.survey(origin, work).await {
            Err(error) if matches!(error.code, Code::Unavailable | Code::SourceRefused) => Ok(T::default()),
            outcome => outcome.map(|(found, _)| found),
        }
    }

    /// How the names at these locations are used. Each file is read once.
    pub(super) async fn uses(&self, locations: &[Location]) -> Result<Vec<Use>, Error> {
        let mut by_file: BTreeMap<Arc<Path>, Vec<Position>> = BTreeMap::new();
        for (file, location) in locations.iter().filter_map(|it| Some((it.uri.to_path()?, it))) {
            by_file.entry(file.into()).or_default().push(location.range.start);
        }
        self.blocking(move |syntax, _, cancel| {
            let in_file = |(file, positions): (&Arc<Path>, &Vec<Position>)| {
                Some(syntax.uses(file, &read(file)?, positions, cancel))
            };
            by_file.par_iter().filter_map(in_file).flatten_iter().flatten_iter().collect()
        })
        .await
    }

    /// What a tree starts from: the thing that the name at a position means, or for a local the function around it.
    pub async fn start(&mut self, file: &Arc<Path>, at: Position) -> Result<Item, Error> {
        let answer = self.define(file, at).await?;
        let defined = answer.result.locations().iter().chain(&answer.unconfirmed);
        let defined: Vec<_> =
            defined.filter_map(|it| Some((Arc::<Path>::from(it.uri.to_path()?), it.range.start))).collect();
        let asked = file.clone();
        let found = self.blocking(move |syntax, root, cancel| {
            let text = read(&asked)?;
            let here = syntax.uses(&asked, &text, &[at], cancel).pop().flatten();
            let is_declared_here = here.as_ref().is_some_and(|here| here.declares.is_some());
            let (file, position) =
                defined.first().filter(|_| !is_declared_here).cloned().unwrap_or((asked.clone(), at));
            let meant =
                syntax.survey(root, &asked, cancel, |survey| survey.declared(&file, position)).ok().and_then(|it| it.0);
            let around = || {
                let outline = syntax.outline(&asked, &text, Effort::Requested)?;
                let function =
                    outline.enclosing(at).into_iter().rfind(|symbol| symbol.kind.is_function())?.name_range.start;
                syntax.uses(&asked, &text, &[function], cancel).pop()??.declares
            };
            let is_named = |item: &Item| !matches!(item.kind, Some(Kind::Parameter | Kind::Generic | Kind::Import));
            let is_local = |item: &Item| {
                item.kind == Some(Kind::Variable) && item.file == asked && {
                    let own = syntax.uses(&asked, &text, &[item.range.start], cancel).pop().flatten();
                    own.is_some_and(|own| own.within.kind.is_some_and(Kind::is_function))
                }
            };
            // What no grammar can tell the kind of is asked about where it stands.
            let unread = || {
                let range = here.as_ref().filter(|_| !defined.is_empty() || !syntax::has_grammar(&asked))?.range;
                Some(Item {
                    name: text.slice(range).into(),
                    owner: None,
                    is_member: false,
                    kind: None,
                    file: asked.clone(),
                    range,
                })
            };
            match meant {
                Some(item) if is_named(&item) && !is_local(&item) => Some(item),
                Some(_) => around(),
                None => unread().or_else(|| {
                    around().filter(|_| here.as_ref().is_none_or(|here| here.usage != syntax::Usage::Call))
                }),
            }
        });
        let message = format!("no function is named or declared around {}", crate::tool::Cursor::from(at));
        found.await?.ok_or_else(|| Error::new(Code::InvalidPosition, message))
    }
}
