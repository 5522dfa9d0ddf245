//! Places in files, and sets of them that do not mind how a server spells a URI or how wide its ranges are.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use crate::seam::{Location, Position, Range, Uri};

#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Spot {
    /// Absolute.
    pub file: Arc<Path>,
    pub range: Range,
}

impl Spot {
    pub fn at(file: &Arc<Path>, position: Position) -> Self {
        Self { file: file.clone(), range: Range { start: position, end: position } }
    }

    pub fn location(&self) -> Location {
        Location { uri: Uri::from_path(&self.file), range: self.range }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Places {
    files: BTreeMap<Arc<Path>, (Uri, BTreeSet<Range>)>,
    /// Those whose URI names no file.
    others: Vec<Location>,
}

impl Places {
    pub fn of(locations: &[Location]) -> Self {
        let mut places = Self::default();
        for run in locations.chunk_by(|one, next| one.uri == next.uri) {
            match run[0].uri.to_path() {
                Some(file) => {
                    let (_, ranges) = places.files.entry(file.into()).or_insert((run[0].uri.clone(), BTreeSet::new()));
                    ranges.extend(run.iter().map(|location| location.range));
                }
                None => places.others.extend_from_slice(run),
            }
        }
        places
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.others.is_empty()
    }

    pub fn spots(&self) -> impl Iterator<Item = Spot> {
        let files = self.files.iter();
        files.flat_map(|(file, (_, ranges))| ranges.iter().map(|&range| Spot { file: file.clone(), range }))
    }

    /// Whether one of them marks the same name as `spot`.
    pub fn has(&self, spot: &Spot) -> bool {
        self.lookup(&spot.file)(spot.range)
    }

    /// [`Places::has`], for many ranges of one file.
    pub fn lookup(&self, file: &Path) -> impl Fn(Range) -> bool {
        let ranges = self.files.get(file).map(|(_, ranges)| ranges);
        move |sought| {
            let Some(ranges) = ranges else { return false };
            let beyond = Range { start: sought.start, end: Position::new(u32::MAX, u32::MAX) };
            // A range of several lines is a whole declaration, which does not stand for the names in its body.
            let covers = |outer: Range, inner: Range| {
                outer.start == inner.start || (outer.start.line == inner.start.line && outer.contains(inner.start))
            };
            ranges.range(..=beyond).next_back().is_some_and(|&own| covers(own, sought))
                || ranges.range(beyond..).next().is_some_and(|&own| covers(sought, own))
        }
    }

    pub fn meets(&self, other: &Self) -> bool {
        self.spots().any(|spot| other.has(&spot)) || self.others.iter().any(|own| other.others.contains(own))
    }

    pub fn lies_within(&self, other: &Self) -> bool {
        self.spots().all(|spot| other.has(&spot)) && self.others.iter().all(|own| other.others.contains(own))
    }

    /// Returns whether it was new.
    pub fn add(&mut self, spot: &Spot) -> bool {
        let entry = || (Uri::from_path(&spot.file), BTreeSet::new());
        !self.has(spot) && self.files.entry(spot.file.clone()).or_insert_with(entry).1.insert(spot.range)
    }

    /// Returns whether any was new.
    pub fn join(&mut self, other: &Self) -> bool {
        let new_others = Vec::from_iter(other.others.iter().filter(|it| !self.others.contains(it)).cloned());
        let added = other.spots().filter(|spot| self.add(spot)).count() + new_others.len();
        self.others.extend(new_others);
        added > 0
    }

    /// By path and position, those inside `root` first.
    pub fn locations(&self, root: &Path) -> Vec<Location> {
        let (inside, outside): (Vec<_>, Vec<_>) = self.files.iter().partition(|(file, _)| file.starts_with(root));
        let files = inside.into_iter().chain(outside).map(|(_, file)| file);
        let locations =
            files.flat_map(|(uri, ranges)| ranges.iter().map(|&range| Location { uri: uri.clone(), range }));
        locations.chain(self.others.iter().cloned()).collect()
    }
}
