//! The colours that have arrived, and those that the screen still needs.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use indexmap::IndexMap;

use super::document::Document;
use crate::explorer::highlight::{Coloured, Revision, Task};
use crate::explorer::paint::{Role, Run, Runs, Snippet, role_at};
use crate::explorer::place::Spot;
use crate::explorer::work::{Job, Jobs, Work};

const KEPT_DOCUMENTS: usize = 32;
/// Colours are kept this many lines either side of the last painted one.
const KEPT_LINES: u32 = 4000;
const KEPT_SNIPPETS: usize = 4000;

/// The lines of one document that have their colours.
#[derive(Clone, Default)]
pub struct Painted(BTreeMap<u32, Runs>);

impl Painted {
    pub fn runs(&self, line: u32) -> &[Run] {
        self.0.get(&line).map_or(&[], |runs| runs)
    }

    /// Whether a spot is in a comment or a string, as far as colours have arrived.
    pub fn is_prose(&self, spot: Spot) -> bool {
        matches!(role_at(self.runs(spot.line), spot.byte), Role::Comment | Role::String)
    }

    /// Whether a word that starts at a spot is worth asking about.
    pub fn is_a_name(&self, spot: Spot) -> bool {
        !self.is_prose(spot) && role_at(self.runs(spot.line), spot.byte) != Role::Keyword
    }
}

pub struct Colours {
    documents: IndexMap<Revision, Painted>,
    unpainted: Painted,
    snippets: HashMap<Snippet, Vec<Runs>>,
    wanted: Wanted,
    /// What the highlighter was last given.
    asked: Vec<Task>,
    arrivals: Job<Coloured>,
    work: Work<Coloured>,
}

/// Most urgent first.
#[derive(Default)]
struct Wanted {
    shown: Vec<Task>,
    snippets: Vec<Snippet>,
    nearby: Vec<Task>,
}

impl Colours {
    pub fn new(jobs: &Jobs) -> Self {
        let (arrivals, work) = jobs.channel();
        let (documents, unpainted, snippets, wanted, asked) = Default::default();
        Self { documents, unpainted, snippets, wanted, asked, arrivals, work }
    }

    pub fn of(&self, document: &Document) -> &Painted {
        self.documents.get(&document.revision()).unwrap_or(&self.unpainted)
    }

    /// The runs of each of its lines, once they have arrived.
    pub fn of_snippet(&self, snippet: &Snippet) -> Option<&[Runs]> {
        self.snippets.get(snippet).map(Vec::as_slice)
    }

    pub fn of_one_line(&self, snippet: &Snippet) -> &[Run] {
        self.of_snippet(snippet).and_then(<[Runs]>::first).map_or(&[], |runs| runs)
    }

    /// Asks for the lines on screen, and after them for the pages either side.
    pub fn want_lines(&mut self, document: &Document, lines: Range<u32>) {
        let page = 2 * lines.len() as u32;
        let around = [lines.end..lines.end.saturating_add(2 * page), lines.start.saturating_sub(page)..lines.start];
        let (shown, around) = (self.missing(document, lines), around.map(|lines| self.missing(document, lines)));
        self.wanted.shown.extend(shown);
        self.wanted.nearby.extend(around.into_iter().flatten());
    }

    pub fn want_snippet(&mut self, snippet: &Snippet) {
        self.wanted.snippets.extend((!self.snippets.contains_key(snippet)).then(|| snippet.clone()));
    }

    fn missing(&self, document: &Document, lines: Range<u32>) -> Option<Task> {
        let painted = self.of(document);
        let mut missing =
            (lines.start..lines.end.min(document.line_count())).filter(|line| !painted.0.contains_key(line));
        let first = missing.next()?;
        let (lines, language) = (first..missing.next_back().unwrap_or(first) + 1, document.language().clone());
        Some(Task::Lines { revision: document.revision(), language, text: document.text().clone(), lines })
    }

    /// Takes in what has arrived, and forgets what was wanted.
    pub fn poll(&mut self) {
        self.wanted = Wanted::default();
        while let Some(coloured) = self.arrivals.take() {
            match coloured {
                Coloured::Lines { revision, first, lines } => {
                    let Painted(mut painted) = self.documents.shift_remove(&revision).unwrap_or_default();
                    painted.extend((first..).zip(lines));
                    if painted.len() > 3 * KEPT_LINES as usize {
                        painted.retain(|line, _| line.abs_diff(first) < KEPT_LINES);
                    }
                    self.documents.insert(revision, Painted(painted));
                    self.documents.drain(..self.documents.len().saturating_sub(KEPT_DOCUMENTS));
                }
                Coloured::Snippets(snippets) => {
                    if self.snippets.len() > KEPT_SNIPPETS {
                        self.snippets.clear();
                        self.asked.clear();
                    }
                    self.snippets.extend(snippets);
                }
            }
        }
    }

    /// Passes on what is wanted. It comes after a frame is out, so that colouring does not compete with drawing.
    pub fn submit(&mut self) {
        let Wanted { mut shown, snippets, nearby } = std::mem::take(&mut self.wanted);
        shown.extend((!snippets.is_empty()).then_some(Task::Snippets(snippets)).into_iter().chain(nearby));
        if shown.is_empty() {
            self.asked.clear();
        } else if !shown.iter().all(|task| self.asked.iter().any(|asked| asked.covers(task))) {
            self.asked.clone_from(&shown);
            let outlet = self.work.outlet.clone();
            self.work.world.colour(shown, Box::new(move |coloured| outlet.send(coloured)));
        }
    }
}
