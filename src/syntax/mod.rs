//! The provider that answers by name, and outlines, from syntax trees.
//!
//! It must never know a server, a config or a screen. It starts no program and keeps no tree.

mod ancestry;
mod answer;
mod binding;
mod cache;
mod effort;
mod excerpt;
mod extract;
mod grammar;
mod hover;
mod implementations;
mod kind;
mod lineage;
mod lookup;
mod mention;
mod modules;
mod occurrence;
mod outline;
mod project;
mod rank;
mod regions;
mod resolve;
mod rules;
mod selector;
mod site;
mod survey;
mod tree;
mod usage;
mod uses;

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use async_trait::async_trait;

use self::cache::Cache;
pub use self::effort::{CHEAP_BYTES, Effort, MAX_BYTES};
use self::grammar::Grammar;
pub use self::grammar::languages;
pub use self::implementations::{Evidence, Implementer};
pub use self::kind::{Kind, Usage};
use self::mention::Mention;
pub use self::occurrence::{Declared, Form, Occurrence};
pub use self::outline::{Outline, Symbol};
use self::project::ProjectFiles;
pub use self::survey::{Likelihood, Mentioned, Survey, Users};
pub use self::usage::{Item, Use};
use crate::seam::{Cancel, Code, Error, Note, Operation, Position, Provider, Reply, Request};
use crate::text::{self, Text};
use crate::workspace::{self, Reach};

/// The memory of each cache.
const CACHE_BYTES: usize = 8_000_000;

pub struct Syntax {
    reach: Reach,
    outlines: Cache<Outline>,
    mentions: Arc<Cache<Vec<Mention>>>,
}

impl Syntax {
    /// Free: grammars and rules load on first use.
    pub fn new(reach: Reach) -> Arc<Self> {
        let mentions = Arc::new(Cache::new(CACHE_BYTES, |all: &Vec<_>| mention::weight(all)));
        Arc::new(Self { reach, outlines: Cache::new(CACHE_BYTES, Outline::weight), mentions })
    }

    /// Blocks. `None` for a language that has no grammar here, or a text that is beyond `effort`.
    pub fn outline(&self, path: &Path, text: &Text, effort: Effort) -> Option<Arc<Outline>> {
        self.outline_until(Grammar::of(path)?, text, effort, &Cancel::default())
    }

    /// The places where a file writes `name` as code, in order. Blocks.
    pub fn occurrences(&self, path: &Path, text: &Text, name: &str, cancel: &Cancel) -> Vec<Occurrence> {
        let Some(grammar) = Grammar::of(path) else { return occurrence::unparsed(name, path, text) };
        let mentions = extract::cached(&self.mentions, name, text, grammar, cancel).unwrap_or_default();
        occurrence::parsed(name, text, grammar, &mentions)
    }

    /// What may implement the type or the method at a position, with the reason to think so. Blocks.
    pub fn implementers(&self, request: &Request, cancel: &Cancel) -> Vec<Implementer> {
        let find =
            |project: &ProjectFiles, at| answer::subject(project, at).map(|it| implementations::derived(project, &it));
        answer::in_project(request, self.reach, &self.mentions, cancel, find)
            .ok()
            .and_then(|(found, _)| found)
            .unwrap_or_default()
    }

    /// How the name at each position of a file is used, where there is one. Blocks.
    pub fn uses(&self, file: &Arc<Path>, text: &Text, positions: &[Position], cancel: &Cancel) -> Vec<Option<Use>> {
        uses::at(&self.mentions, file, text, positions, cancel)
    }

    /// Runs `work` on the files of `origin`'s language, and gives what limited it. Blocks.
    pub fn survey<T>(
        &self,
        root: &Path,
        origin: &Path,
        cancel: &Cancel,
        work: impl FnOnce(&Survey) -> T,
    ) -> Result<(T, Vec<Note>), Error> {
        let (operation, position) = (Operation::FindReferences, Position::default());
        let request = Request { operation, file_path: origin.into(), position, workspace_root: root.into() };
        answer::in_project(&request, self.reach, &self.mentions, cancel, |project, _| work(&Survey::new(project)))
    }

    /// What the wanted files of a root declare under these names, and what could not be searched. Blocks.
    pub fn declarations(
        &self,
        root: &Path,
        names: &[&str],
        is_wanted: &(dyn Fn(&Path) -> bool + Sync),
        cancel: &Cancel,
    ) -> (Vec<Item>, Vec<Note>) {
        lookup::declarations(&self.mentions, root, names, is_wanted, cancel)
    }

    /// The words of a root's sources that are wanted. Blocks.
    pub fn words(&self, root: &Path, is_wanted: &(dyn Fn(&str) -> bool + Sync), cancel: &Cancel) -> HashSet<String> {
        lookup::words(root, is_wanted, cancel)
    }

    /// Blocks, and gives `sink` the outline of each project file within [`MAX_BYTES`], from several threads.
    pub fn project_symbols(&self, root: &Path, cancel: &Cancel, sink: &(dyn Fn(&Path, &Outline) + Sync)) {
        workspace::files(root, |path| {
            if let Some(grammar) = Grammar::of(&path)
                && let Ok(text) = text::read(&path, MAX_BYTES)
                && let Some(outline) = self.outline_until(grammar, &text, Effort::Requested, cancel)
            {
                sink(&path, &outline);
            }
            cancel.reason().is_none()
        });
    }

    fn outline_until(
        &self,
        grammar: &'static Grammar,
        text: &Text,
        effort: Effort,
        cancel: &Cancel,
    ) -> Option<Arc<Outline>> {
        let (bytes, time) = effort.limits();
        if text.as_str().len() as u64 > bytes {
            return None;
        }
        self.outlines.get_or((grammar.id, text.as_str()), || Outline::of(grammar, text, &cancel.with_timeout(time)))
    }
}

#[async_trait]
impl Provider for Syntax {
    async fn query(&self, request: &Request, _: &str, cancel: &Cancel) -> Result<Reply, Error> {
        let (request, reach, cache, own) = (request.clone(), self.reach, self.mentions.clone(), cancel.stop_on_drop());
        let stop = own.clone();
        let work = tokio::task::spawn_blocking(move || answer::answer(&request, reach, &cache, &stop));
        let reply = cancel.run(work).await?;
        reply.map_err(|error| Error::new(Code::ServerFailed, format!("the search by name failed: {error}")))?
    }
}

/// Whether a file's language can be read by name.
pub fn has_grammar(path: &Path) -> bool {
    Grammar::of(path).is_some()
}

/// Whether a call in a file's language can name a parameter.
pub fn names_arguments(path: &Path) -> bool {
    Grammar::of(path).is_some_and(|grammar| grammar.rules().named_arguments)
}
