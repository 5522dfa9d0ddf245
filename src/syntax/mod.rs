//! The provider that answers by name, and outlines, from syntax trees.
//!
//! It must never know a server, a config or a screen. It starts no program and keeps no tree.

mod cache;
mod kind;
mod language;
mod outline;
mod positions;
mod rules;
mod selector;
mod tree;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;

use self::cache::Cache;
pub use self::kind::Kind;
use self::language::Language;
pub use self::language::languages;
pub use self::outline::{Outline, Symbol};
use crate::seam::{Cancel, Error, Hover, Location, Operation, Provider, QueryResult, Reply, Request, Uri};
use crate::text::{self, Text};
use crate::workspace::{self, Reach};

/// Larger files are parsed whole only on request: a tree takes about twenty times the memory of its text.
pub const CHEAP_BYTES: u64 = 1_000_000;
/// Larger files are never parsed.
pub const MAX_BYTES: u64 = 32_000_000;
/// The memory of each cache.
const CACHE_BYTES: usize = 8_000_000;

/// How much an outline is worth.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// Nobody asked for it: up to [`CHEAP_BYTES`].
    Cheap,
    /// Up to [`MAX_BYTES`].
    Requested,
}

impl Effort {
    /// The most bytes, and the most time: a grammar can be very slow on text that is not its language.
    fn limits(self) -> (u64, Duration) {
        match self {
            Self::Cheap => (CHEAP_BYTES, Duration::from_secs(10)),
            Self::Requested => (MAX_BYTES, Duration::from_secs(60)),
        }
    }
}

pub struct Syntax {
    reach: Reach,
    outlines: Cache<Outline>,
}

impl Syntax {
    /// Free: grammars and rules load on first use.
    pub fn new(reach: Reach) -> Arc<Self> {
        Arc::new(Self { reach, outlines: Cache::new(CACHE_BYTES, Outline::weight) })
    }

    /// Blocks. `None` for a language that has no grammar here, or a text that is beyond `effort`.
    pub fn outline(&self, path: &Path, text: &Text, effort: Effort) -> Option<Arc<Outline>> {
        self.outline_until(Language::of(path)?, text, effort, &Cancel::default())
    }

    /// Blocks, and gives `sink` the outline of each project file within [`CHEAP_BYTES`], from several threads.
    pub fn project_symbols(&self, root: &Path, cancel: &Cancel, sink: &(dyn Fn(&Path, &Outline) + Sync)) {
        workspace::files(root, |path| {
            if let Some(language) = Language::of(&path)
                && let Ok(text) = text::read(&path, CHEAP_BYTES)
                && let Some(outline) = self.outline_until(language, &text, Effort::Cheap, cancel)
            {
                sink(&path, &outline);
            }
            cancel.reason().is_none()
        });
    }

    fn outline_until(
        &self,
        language: &'static Language,
        text: &Text,
        effort: Effort,
        cancel: &Cancel,
    ) -> Option<Arc<Outline>> {
        let (bytes, time) = effort.limits();
        if text.as_str().len() as u64 > bytes {
            return None;
        }
        self.outlines.get_or((language.id, text.as_str()), || Outline::of(language, text, &cancel.with_timeout(time)))
    }
}

#[async_trait]
impl Provider for Syntax {
    async fn query(&self, request: &Request, _: &str, cancel: &Cancel) -> Result<Reply, Error> {
        let root = workspace::canonical_root(&request.workspace_root)?;
        let source = workspace::read_source(request, &root, MAX_BYTES, |_| self.reach == Reach::Dependencies)?;
        let line = source.text.line(request.position.line);
        let name =
            text::identifier_at(line, text::offset_in_line(line, request.position.character)).map(|at| &line[at]);
        let found = parking_lot::Mutex::new(Vec::new());
        self.project_symbols(&root, cancel, &|path, outline| {
            let named = outline.symbols.iter().filter(|symbol| Some(symbol.name.as_str()) == name);
            found.lock().extend(named.map(|symbol| Location { uri: Uri::from_path(path), range: symbol.name_range }));
        });
        let locations = found.into_inner();
        let result = match request.operation {
            Operation::GoToDefinition | Operation::FindReferences | Operation::GoToImplementation => {
                QueryResult::Locations { resolved_workspace_uri: Uri::from_path(&root), locations }
            }
            Operation::Hover => {
                QueryResult::Hover { hover: name.map(|name| Hover { contents: name.into(), range: None }) }
            }
        };
        Ok(Reply { result, notes: Vec::new() })
    }
}
