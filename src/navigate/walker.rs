//! Who answers a question's many queries: a server, or the syntax trees alone.

use std::any::Any;
use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::Arc;

use async_trait::async_trait;
use rayon::prelude::*;

use super::hop::{Direction, Edge, Hop};
use crate::host::{Asking, Host, Mode};
use crate::language::{is_test_path, test_lines};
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

    pub fn provider(&self) -> &ProviderId {
        &self.provider
    }

    pub fn notes(&self) -> &[Note] {
        &self.notes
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

    /// The callers or the callees of each item.
    pub async fn hops(&self, direction: Direction, items: &[Item]) -> Result<Vec<Hop>, Error> {
        if self.provider.is_builtin() {
            return self.hops_by_name(direction, items).await;
        }
        let (_hold, mut hops) = (self.asker.hold(), Vec::new());
        for item in items {
            hops.push(match direction {
                Direction::Callers => self.callers(item).await?,
                Direction::Callees => self.callees(item).await?,
            });
        }
        self.finished(direction, hops).await
    }

    /// Like [`Walker::hops`]. Where the server fails, matches by name stand in, and a note says why.
    pub async fn hops_somehow(&self, direction: Direction, items: &[Item]) -> Result<Vec<Hop>, Error> {
        if self.provider.is_builtin() {
            return self.hops_by_name(direction, items).await;
        }
        let mut hops = Vec::new();
        for (index, item) in items.iter().enumerate() {
            let error = match self.hops(direction, std::slice::from_ref(item)).await {
                Ok(one) => {
                    hops.extend(one);
                    continue;
                }
                Err(error) if self.cancel.reason().is_some() => return Err(error),
                Err(error) => error,
            };
            let failed = &items[index..if self.server_time.reason().is_some() { items.len() } else { index + 1 }];
            let note = Note::ByNameInstead(error.headline());
            let stand_ins =
                self.hops_by_name(direction, failed).await.unwrap_or_else(|_| vec![Hop::default(); failed.len()]);
            hops.extend(
                stand_ins.into_iter().map(|hop| Hop { notes: [vec![note.clone()], hop.notes].concat(), ..hop }),
            );
            if hops.len() == items.len() {
                break;
            }
        }
        Ok(hops)
    }

    pub(super) async fn hops_by_name(&self, direction: Direction, items: &[Item]) -> Result<Vec<Hop>, Error> {
        let (Some(first), items) = (items.first(), items.to_vec()) else { return Ok(Vec::new()) };
        let each = move |survey: &Survey, item: &Item| match direction {
            Direction::Callers => super::callers::by_name(survey, item),
            Direction::Callees => super::callees::by_name(survey, item),
        };
        let (mut hops, mut notes) =
            self.survey(&first.file, move |survey| Vec::from_iter(items.iter().map(|item| each(survey, item)))).await?;
        // The others are about single steps of the search.
        notes.retain(|note| {
            matches!(note, Note::NotSearched { .. } | Note::TooWideToSearch { .. } | Note::SearchedFromOutside)
        });
        hops[0].notes.extend(notes);
        self.finished(direction, hops).await
    }

    /// Marks tests and what lies outside the root, and puts those last.
    async fn finished(&self, direction: Direction, mut hops: Vec<Hop>) -> Result<Vec<Hop>, Error> {
        self.blocking(move |_, root, _| {
            let mut tests = Tests::new(root);
            for hop in &mut hops {
                for edge in &mut hop.edges {
                    edge.is_outside = !is_in_project(&edge.item.file, root);
                    edge.is_test = !edge.is_outside && tests.hold(edge);
                }
                if direction == Direction::Callers {
                    hop.edges.sort_by(|a, b| {
                        (a.item.file.as_os_str(), a.item.range.start)
                            .cmp(&(b.item.file.as_os_str(), b.item.range.start))
                    });
                }
                hop.edges.sort_by_key(|edge| (edge.is_outside, edge.is_test));
            }
            hops
        })
        .await
    }
}

/// Tells test code from the rest.
pub(super) struct Tests<'a> {
    root: &'a Path,
    lines: HashMap<Arc<Path>, Vec<std::ops::Range<u32>>>,
}

impl<'a> Tests<'a> {
    pub fn new(root: &'a Path) -> Self {
        Self { root, lines: HashMap::new() }
    }

    pub fn hold(&mut self, Edge { item, sites, .. }: &Edge) -> bool {
        let line = sites.first().filter(|_| item.is_top_level()).map_or(item.range, |site| site.range).start.line;
        let inside = item.file.strip_prefix(self.root).unwrap_or(&item.file);
        let lines = || read(&item.file).map(|text| test_lines(inside, &text)).unwrap_or_default();
        is_test_path(inside)
            || self.lines.entry(item.file.clone()).or_insert_with(lines).iter().any(|it| it.contains(&line))
    }
}
