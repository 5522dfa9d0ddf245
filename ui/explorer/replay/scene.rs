//! The source that one step is shown on.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use symwalk::log::{Hit, Log, Provenance, Step};
use symwalk::seam::Position;
use symwalk::text::{self, ReadError};

use crate::explorer::highlight::{Revision, Snippet};
use crate::explorer::model::{Document, Spot, excerpt};

/// How many results either side of the chosen one have their files read.
const NEAR: usize = 12;

pub struct Sheet {
    pub path: Arc<Path>,
    pub document: Document,
    /// The lines that the log holds, if it is those and not the disk that are shown.
    pub known: Option<Vec<u32>>,
    /// The file is here, but is no longer what the agent had.
    pub differs: bool,
}

impl Sheet {
    pub fn has_line(&self, line: u32) -> bool {
        self.known.as_ref().map_or(line < self.document.text.line_count(), |known| known.binary_search(&line).is_ok())
    }

    /// Whether it is today's text, and the agent had another.
    pub fn is_other_text(&self) -> bool {
        self.differs && self.known.is_none()
    }

    /// The bytes of the name at a position, or of its one character.
    pub fn mark(&self, at: Position) -> Range<usize> {
        if self.is_other_text() {
            return 0..0;
        }
        let (line, byte) = (self.document.text.line(at.line), Spot::of(&self.document.text, at).byte);
        text::identifier_at(line, byte).unwrap_or(byte..line.ceil_char_boundary(byte + 1))
    }

    pub fn excerpt(&self, at: Position) -> (Snippet, Range<usize>) {
        let (text, mark) = excerpt(self.document.text.line(at.line), self.mark(at));
        (Snippet { language: self.document.language.clone(), text: text.into() }, mark)
    }
}

pub struct Scene {
    pub step: Arc<Step>,
    pub hit: usize,
    sheets: HashMap<String, Result<Sheet, ReadError>>,
}

impl Scene {
    pub fn read(log: &Log, step: Arc<Step>, hit: usize, root: &Path, last: &mut Revision) -> Self {
        let (asked, hits) = (step.place(), step.hits());
        let near = &hits[hit.saturating_sub(NEAR).min(hits.len())..(hit + NEAR + 1).min(hits.len())];
        let mut sheets = HashMap::new();
        for Hit { path: name, .. } in asked.iter().chain(near) {
            sheets.entry(name.clone()).or_insert_with(|| {
                let shown = log.source(&step, Path::new(name), root)?;
                let known = match &shown.provenance {
                    Provenance::Disk | Provenance::Changed => None,
                    Provenance::Log { excerpt, .. } => Some(excerpt.lines.keys().map(|line| line.get() - 1).collect()),
                };
                // Counted down, so that they never meet the explorer's own.
                last.0 -= 1;
                let (differs, document) = (shown.differs(), Document::new(&shown.path, Arc::new(shown.text), *last));
                Ok(Sheet { path: shown.path.into(), document, known, differs })
            });
        }
        Self { step, hit, sheets }
    }

    pub fn sheet(&self, hit: &Hit) -> Option<&Result<Sheet, ReadError>> {
        self.sheets.get(&hit.path)
    }

    pub fn readable(&self, hit: &Hit) -> Option<&Sheet> {
        self.sheet(hit)?.as_ref().ok()
    }

    pub fn documents_mut(&mut self) -> impl Iterator<Item = &mut Document> {
        self.sheets.values_mut().flatten().map(|sheet| &mut sheet.document)
    }
}
