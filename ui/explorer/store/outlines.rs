//! The outlines of the files that are on screen.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use symwalk::os::memory;
use symwalk::seam::Position;
use symwalk::syntax::{Effort, Outline, Symbol};

use super::document::Document;
use crate::explorer::work::{Job, Jobs};

const KEPT: usize = 256;

/// `None` for a file that has no outline.
type Known = Option<Arc<Outline>>;

#[derive(Default)]
pub struct Outlines {
    known: HashMap<Arc<Path>, Known>,
    /// One at a time, so that scrolling through a long list leaves no queue of files that are off screen again.
    pending: Option<(Arc<Path>, Job<Known>)>,
}

impl Outlines {
    pub fn get(&self, path: &Path) -> Option<&Outline> {
        self.known.get(path)?.as_deref()
    }

    /// Panes call this each time that they settle, for their most important file first.
    pub fn want(&mut self, path: &Arc<Path>, document: Option<&Arc<Document>>, jobs: &Jobs) {
        if self.pending.is_some() || self.known.contains_key(path) {
            return;
        }
        let (file, text) = (path.clone(), document.map(|document| document.text().clone()));
        let job = jobs.blocking(move |work| {
            let text = text.or_else(|| work.world.read(&file).ok().map(Arc::new));
            work.outlet.send(text.and_then(|text| work.world.syntax().outline(&file, &text, Effort::Cheap)));
            memory::release_freed();
        });
        self.pending = Some((path.clone(), job));
    }

    pub fn poll(&mut self) {
        if let Some((path, outline)) = self.pending.as_mut().and_then(|(path, job)| Some((path.clone(), job.take()?))) {
            self.pending = None;
            self.insert(path, outline);
        }
    }

    fn insert(&mut self, path: Arc<Path>, outline: Known) {
        if self.known.len() >= KEPT {
            self.known.clear();
        }
        self.known.insert(path, outline);
    }

    pub fn outdate(&mut self, has_changed: impl Fn(&Path) -> bool) {
        self.known.retain(|path, _| !has_changed(path));
        self.pending.take_if(|(path, _)| has_changed(path));
    }

    /// The innermost two symbols around a position, as `Outer.inner`.
    pub fn qualified_name(&self, path: &Path, at: Position) -> String {
        let symbols = self.enclosing(path, at);
        let names: Vec<_> =
            symbols.iter().flat_map(|symbol| [symbol.owner.as_deref(), Some(&*symbol.name)]).flatten().collect();
        names[names.len().saturating_sub(2)..].join(".")
    }

    /// Outermost first.
    pub fn enclosing(&self, path: &Path, at: Position) -> Vec<&Symbol> {
        self.get(path).map(|outline| outline.enclosing(at)).unwrap_or_default()
    }
}

/// A method that is declared apart from its type, as in Go, goes by both names.
pub fn full_name(symbol: &Symbol) -> String {
    symbol.owner.as_ref().map_or_else(|| symbol.name.clone(), |owner| format!("{owner}.{}", symbol.name))
}

/// What tells a symbol from its namesakes: its parent's name, and a space.
pub fn parent_name(outline: &Outline, symbol: &Symbol) -> String {
    symbol.parent.map(|parent| format!("in {}  ", outline.symbols[parent].name)).unwrap_or_default()
}

/// How far a symbol is indented. No pane is wide enough to show more.
pub fn depth(outline: &Outline, index: usize) -> usize {
    const MOST: usize = 40;
    std::iter::successors(outline.symbols[index].parent, |&parent| outline.symbols[parent].parent).take(MOST).count()
}

/// The last symbol that starts on or above a line.
pub fn symbol_above(outline: &Outline, line: u32) -> usize {
    outline.symbols.partition_point(|symbol| symbol.range.start.line <= line).saturating_sub(1)
}
