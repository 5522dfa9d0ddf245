//! The source that one step is shown on. It is read by a job.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use symwalk::log::{Action, Hit, Log, Provenance, Step};
use symwalk::seam::Position;
use symwalk::text::ReadError;
use symwalk::workspace::shorten_home;

use crate::explorer::paint::{Role, Span, span};
use crate::explorer::panes::source::Stage;
use crate::explorer::place::{Spot, Target};
use crate::explorer::store::{Anchor, Document, Excerpt};
use crate::explorer::work::World;

/// How many results either side of the chosen one have their files read.
const NEAR: usize = 12;

pub struct Sheet {
    pub path: Arc<Path>,
    pub document: Arc<Document>,
    /// The lines that the log holds, if it is those and not the disk that are shown.
    pub known: Option<Vec<u32>>,
    /// The file is here, but is no longer what the agent had.
    pub differs: bool,
}

impl Sheet {
    /// The bytes of the name at a position, or of its one character. In a text that the agent did not have, none.
    fn mark(&self, at: Position) -> Range<usize> {
        if self.differs && self.known.is_none() {
            return 0..0;
        }
        let spot = self.document.spot(at);
        self.document.word_at(spot).unwrap_or(spot.byte..self.document.line(at.line).ceil_char_boundary(spot.byte + 1))
    }

    pub fn marked(&self, at: Position) -> symwalk::seam::Range {
        let mark = self.mark(at);
        let [start, end] = [mark.start, mark.end].map(|byte| self.document.position(Spot { line: at.line, byte }));
        symwalk::seam::Range { start, end }
    }

    pub fn excerpt(&self, at: Position) -> Excerpt {
        self.document.excerpt(at.line, self.mark(at))
    }

    /// What must be said of the text around a line.
    pub fn badge(&self, line: u32) -> Option<Span> {
        let has_line =
            self.known.as_ref().map_or(line < self.document.line_count(), |known| known.binary_search(&line).is_ok());
        match &self.known {
            _ if !has_line => Some(span("this line is not known", Role::Warning)),
            Some(_) if self.differs => Some(span("changed since: from the log", Role::Warning)),
            Some(_) => Some(span("from the log", Role::Dim)),
            None => self.differs.then(|| span("changed since: today's text", Role::Warning)),
        }
    }
}

pub struct Scene {
    pub index: usize,
    /// As the log has it.
    pub logged: Arc<Step>,
    /// The same, with a stop moved to where its text is here.
    pub step: Arc<Step>,
    /// The result on show.
    pub hit: usize,
    sheets: HashMap<String, Result<Sheet, ReadError>>,
}

impl Scene {
    pub fn read(log: &Log, index: usize, hit: usize, world: &dyn World) -> Self {
        let step = log.steps[index].clone();
        let (asked, hits) = (step.place(), step.hits());
        let near = &hits[hit.saturating_sub(NEAR).min(hits.len())..(hit + NEAR + 1).min(hits.len())];
        let mut sheets = HashMap::new();
        for Hit { path: name, .. } in asked.iter().chain(near) {
            sheets.entry(name.clone()).or_insert_with(|| {
                let shown = log.source(&step, Path::new(name), world.root())?;
                let known = match &shown.provenance {
                    Provenance::Disk | Provenance::Changed => None,
                    Provenance::Log { excerpt, .. } => Some(excerpt.lines.keys().map(|line| line.get() - 1).collect()),
                };
                let (differs, document) = (shown.differs(), Document::new(&shown.path, shown.text).into());
                Ok(Sheet { path: shown.path.into(), document, known, differs })
            });
        }
        let mut scene = Self { index, logged: step.clone(), step, hit, sheets };
        scene.follow_stop(world);
        scene
    }

    /// A tour is read in other checkouts, where the text of a stop may only have moved.
    fn follow_stop(&mut self, world: &dyn World) -> Option<()> {
        let mut place = self.step.place().filter(|_| self.step.is_a_stop())?;
        let (logged, at) =
            (self.sheet(&place).filter(|sheet| sheet.known.is_some() && sheet.differs)?, Position::from(place.cursor));
        let here = Document::new(&logged.path, world.read(&logged.path).ok()?);
        let line = Anchor::at(&logged.document, at.line)
            .find(&here)
            .filter(|line| here.line(*line).trim() == logged.document.line(at.line).trim())?;
        let sheet = Sheet { path: logged.path.clone(), document: here.into(), known: None, differs: false };
        self.sheets.insert(place.path.clone(), Ok(sheet));
        place.cursor = Position { line, ..at }.into();
        self.step = Arc::new(Step { action: Action::Stop(place), ..Step::clone(&self.step) });
        Some(())
    }

    pub fn sheet(&self, hit: &Hit) -> Option<&Sheet> {
        self.sheets.get(&hit.path)?.as_ref().ok()
    }

    pub fn shown_hit(&self) -> Option<&Hit> {
        self.step.hits().get(self.hit)
    }

    /// What a source pane needs to show a place.
    pub fn stage(&self, hit: &Hit) -> (Target, Stage) {
        let (at, name) = (hit.cursor.into(), short(&self.step, &hit.path));
        let why = self
            .sheets
            .get(&hit.path)
            .and_then(|sheet| sheet.as_ref().err())
            .map(ToString::to_string)
            .unwrap_or_default();
        let missing = || format!("{name} {why}, and the log holds none of it. --root names the project's folder here.");
        let sheet = self.sheet(hit);
        let path = sheet.map_or_else(|| Path::new(&hit.path).into(), |sheet| sheet.path.clone());
        let document = sheet.map(|sheet| sheet.document.clone()).ok_or_else(missing);
        (Target { path, at }, Stage { document, known: sheet.and_then(|sheet| sheet.known.clone()) })
    }
}

/// A path of a step, as briefly as it can be told.
pub fn short(step: &Step, path: &str) -> String {
    if path.starts_with('/') { shorten_home(&step.relative(Path::new(path))) } else { path.into() }
}
