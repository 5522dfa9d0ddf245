//! An answer as it grows, and its final form.

use std::path::Path;

use indexmap::IndexMap;

use super::places::{Places, Spot};
use crate::seam::{Answer, Cause, Code, Error, FilePlaces, Note, QueryResult, Uri};

/// A note names this many files, and this many places in each.
const NAMED_FILES: usize = 40;
const NAMED_IN_A_FILE: usize = 5;
/// Causes beyond this many share the last note.
const MAX_NOTES: usize = 12;

/// What is known before an answer is complete.
#[derive(Debug, Clone)]
pub enum Interim {
    /// The locations that are confirmed so far.
    Answer(Answer),
    Checked {
        done: usize,
        total: usize,
    },
}

pub type Listener<'a> = &'a (dyn Fn(Interim) + Sync);

pub struct Outcome<'a> {
    pub confirmed: Places,
    unconfirmed: IndexMap<Spot, Cause>,
    /// The server's own, less its locations.
    answer: Answer,
    root: &'a Path,
    listener: Option<Listener<'a>>,
    has_grown: bool,
    doubts_left: usize,
}

impl<'a> Outcome<'a> {
    pub fn new(mut answer: Answer, root: &'a Path, listener: Option<Listener<'a>>) -> Self {
        let confirmed = Places::of(answer.result.locations());
        answer.result = listed(root, &Places::default());
        // The root's own uses are about to be found.
        answer.notes.retain(|note| *note != Note::AskedFromOutside);
        let mut outcome =
            Self { confirmed, unconfirmed: IndexMap::new(), answer, root, listener, has_grown: true, doubts_left: 0 };
        outcome.publish();
        outcome
    }

    pub fn confirm(&mut self, spot: &Spot) {
        self.has_grown |= self.confirmed.add(spot);
    }

    pub fn join(&mut self, places: &Places) {
        self.has_grown |= self.confirmed.join(places);
    }

    pub fn leave(&mut self, spot: &Spot, cause: Cause) {
        self.unconfirmed.insert(spot.clone(), cause);
    }

    /// Why one of `places` is unconfirmed, if one is.
    pub fn cause_among(&self, places: &Places) -> Option<Cause> {
        places.spots().find_map(|spot| self.unconfirmed.get(&spot).cloned())
    }

    pub fn report(&mut self, done: usize, total: usize) {
        self.doubts_left = total - done;
        self.publish();
        self.listener.iter().for_each(|listener| listener(Interim::Checked { done, total }));
    }

    fn publish(&mut self) {
        if let Some(listener) =
            self.listener.filter(|_| std::mem::take(&mut self.has_grown) && !self.confirmed.is_empty())
        {
            listener(Interim::Answer(Answer { result: listed(self.root, &self.confirmed), ..self.answer.clone() }));
        }
    }

    /// A time limit that passes now is no silent server: the answer is on its way.
    pub fn interrupted(&self, error: Error) -> Error {
        if error.code != Code::Timeout {
            return error;
        }
        let left = self.doubts_left;
        let what = format!(
            "has answered, but {left} other occurrences of the name were still to be checked at the time limit; ask again"
        );
        Error::of_server(Code::NotReady, &self.answer.provider, what)
    }

    pub fn finish(self, notes: &[Note]) -> Answer {
        let Self { confirmed, mut unconfirmed, mut answer, root, .. } = self;
        unconfirmed.retain(|spot, _| !confirmed.has(spot));
        unconfirmed.sort_keys();
        answer.result = listed(root, &confirmed);
        answer.notes.extend_from_slice(notes);
        with_unconfirmed(answer, unconfirmed.into_iter().collect(), root)
    }
}

fn listed(root: &Path, places: &Places) -> QueryResult {
    QueryResult::Locations { resolved_workspace_uri: Uri::from_path(root), locations: places.locations(root) }
}

/// Adds matches by name to an answer, with a note for each cause.
pub fn with_unconfirmed(mut answer: Answer, unconfirmed: Vec<(Spot, Cause)>, root: &Path) -> Answer {
    answer.unconfirmed = unconfirmed.iter().map(|(spot, _)| spot.location()).collect();
    let mut by_cause = IndexMap::<Cause, Vec<Spot>>::new();
    for (spot, cause) in unconfirmed {
        let has_room = by_cause.len() < MAX_NOTES || by_cause.contains_key(&cause) || cause == Cause::Unchecked;
        by_cause.entry(if has_room { cause } else { Cause::NoAnswer }).or_default().push(spot);
    }
    let note = |(cause, spots): (Cause, Vec<Spot>)| {
        let places = |spots: &[Spot]| -> FilePlaces {
            let file = spots[0].file.strip_prefix(root).unwrap_or(&spots[0].file);
            (file.into(), spots.iter().take(NAMED_IN_A_FILE).map(|spot| spot.range.start).collect())
        };
        let named = spots.chunk_by(|a, b| a.file == b.file).take(NAMED_FILES).map(places).collect();
        Note::Unconfirmed { cause, count: spots.len(), named }
    };
    answer.notes.splice(..0, by_cause.into_iter().map(note));
    answer
}
