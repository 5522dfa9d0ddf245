//! Choosing one of many by typing part of it.

use std::cmp::Reverse;
use std::num::NonZero;
use std::ops::Range;
use std::path::PathBuf;

use nucleo_matcher::pattern::{CaseMatching, Normalization, Pattern};
use nucleo_matcher::{Config, Matcher, Utf32Str};
use symwalk::tool::Place;
use tui_input::Input;

use super::{NodeId, Scroll, Target};
use crate::explorer::event::{Gathering, Ticket};

/// Below this, threads cost more than they save.
const PARALLEL_FROM: usize = 5000;
/// How many of the best paths are ranked again by their file names.
const RERANKED: usize = 500;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PickerKind {
    Files,
    Outline,
    Symbols,
    /// Its items are the matches of what is typed, so they are not matched again.
    Text,
    Trail,
    Logs,
}

#[derive(Debug, Clone)]
pub enum Goal {
    Place(Target),
    Stop(NodeId),
    Log(PathBuf),
}

#[derive(Debug, Clone)]
pub struct Item {
    /// Before the name: an indent, a kind, or a place.
    pub lead: Box<str>,
    /// What typing matches.
    pub name: Box<str>,
    /// At the right edge.
    pub detail: Box<str>,
    /// The bytes of the name to show as found, in a text search.
    pub mark: Range<u16>,
    pub goal: Goal,
}

impl Item {
    pub fn new(name: impl Into<Box<str>>, goal: Goal) -> Self {
        Self { lead: Box::default(), name: name.into(), detail: Box::default(), mark: 0..0, goal }
    }
}

/// Sorts best first: by score, then by length, then as given.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    score: Reverse<u16>,
    length: u16,
    index: u32,
}

pub struct Picker {
    pub kind: PickerKind,
    pub input: Input,
    pub scroll: Scroll,
    pub ticket: Ticket,
    pub progress: Gathering,
    /// Enter was pressed before the items were in.
    pub accepted: bool,
    items: Vec<Item>,
    ranks: Vec<Rank>,
    query: String,
}

impl Picker {
    pub fn new(kind: PickerKind, ticket: Ticket) -> Self {
        let (input, scroll, items, ranks, query) = Default::default();
        Self { kind, input, scroll, ticket, progress: Gathering::More, accepted: false, items, ranks, query }
    }

    pub fn total(&self) -> usize {
        self.items.len()
    }

    pub fn matched(&self) -> usize {
        self.ranks.len()
    }

    pub fn item(&self, row: usize) -> Option<&Item> {
        self.items.get(self.ranks.get(row)?.index as usize)
    }

    /// The selected item's goal, at the `:line:col` that was typed after a file's name.
    pub fn goal(&self) -> Option<Goal> {
        let mut goal = self.item(self.scroll.selected)?.goal.clone();
        if let (Goal::Place(target), Some(cursor)) = (&mut goal, self.place().and_then(|place| place.cursor())) {
            target.at = cursor.into();
        }
        Some(goal)
    }

    pub fn place(&self) -> Option<Place> {
        self.input.value().trim().parse().ok().filter(|_| self.kind == PickerKind::Files)
    }

    pub fn restart(&mut self, ticket: Ticket) {
        *self = Self { input: std::mem::take(&mut self.input), ..Self::new(self.kind, ticket) };
    }

    pub fn extend(&mut self, items: Vec<Item>, progress: Gathering) {
        let chosen = self.ranks.get(self.scroll.selected).filter(|_| self.scroll.selected > 0).map(|rank| rank.index);
        let first = self.items.len() as u32;
        self.items.extend(items);
        self.progress = progress;
        let fresh = self.rank(&Vec::from_iter(first..self.items.len() as u32));
        self.ranks.extend(fresh);
        self.sort();
        self.scroll.selected = self.ranks.iter().position(|rank| Some(rank.index) == chosen).unwrap_or(0);
    }

    /// Matches again after the input has changed.
    pub fn refilter(&mut self) {
        let typed = self.place().map_or_else(|| self.input.value().into(), |place| place.path.display().to_string());
        let typed = typed.strip_prefix("./").unwrap_or(&typed).to_owned();
        if typed == self.query {
            return;
        }
        // A longer query can only lose matches, unless it has one of the matcher's operators.
        let narrows = typed.starts_with(&self.query) && !typed.contains(['!', '$', '\\']);
        let mut candidates: Vec<u32> = if narrows {
            self.ranks.iter().map(|rank| rank.index).collect()
        } else {
            (0..self.items.len() as u32).collect()
        };
        candidates.sort_unstable();
        self.query = typed;
        self.ranks = self.rank(&candidates);
        self.sort();
        self.scroll = Scroll::default();
    }

    /// The bytes of a row's name that the query matched.
    pub fn marks(&self, rows: Range<usize>) -> Vec<Vec<Range<usize>>> {
        let (pattern, mut matcher) = (self.pattern(), self.matcher());
        let marks = |item: &Item| {
            let (mut indices, mut buffer) = (Vec::new(), Vec::new());
            pattern.indices(Utf32Str::new(&item.name, &mut buffer), &mut matcher, &mut indices);
            let glyphs = (0..).zip(crate::explorer::glyph::glyphs(&item.name));
            let matched = glyphs.filter(|(index, _)| indices.contains(index)).map(|(_, glyph)| glyph.bytes);
            matched.chain(std::iter::once(item.mark.start.into()..item.mark.end.into())).collect()
        };
        rows.filter_map(|row| self.item(row)).map(marks).collect()
    }

    fn pattern(&self) -> Pattern {
        let query = if self.kind == PickerKind::Text { "" } else { &self.query };
        Pattern::parse(query, CaseMatching::Smart, Normalization::Smart)
    }

    fn matcher(&self) -> Matcher {
        Matcher::new(if self.kind == PickerKind::Files { Config::DEFAULT.match_paths() } else { Config::DEFAULT })
    }

    fn rank(&self, candidates: &[u32]) -> Vec<Rank> {
        let pattern = self.pattern();
        if pattern.atoms.is_empty() {
            return candidates.iter().map(|&index| Rank { score: Reverse(0), length: 0, index }).collect();
        }
        let rank_all = |candidates: &[u32]| -> Vec<Rank> {
            let (mut matcher, mut buffer) = (self.matcher(), Vec::new());
            let rank = |&index: &u32| {
                let name = &self.items[index as usize].name;
                let score = pattern.score(Utf32Str::new(name, &mut buffer), &mut matcher)?;
                Some(Rank { score: Reverse(score as u16), length: name.len() as u16, index })
            };
            candidates.iter().filter_map(rank).collect()
        };
        // Threads of its own, because a shared pool may be busy parsing, and a key must not wait for that.
        let threads = std::thread::available_parallelism().map_or(1, NonZero::get);
        let mut shares = candidates.chunks(candidates.len().div_ceil(threads).max(PARALLEL_FROM));
        std::thread::scope(|scope| {
            let own = shares.next().unwrap_or_default();
            let others: Vec<_> = shares.map(|share| scope.spawn(|| rank_all(share))).collect();
            rank_all(own)
                .into_iter()
                .chain(others.into_iter().flat_map(|other| other.join().unwrap_or_default()))
                .collect()
        })
    }

    fn sort(&mut self) {
        self.ranks.sort_unstable_by_key(|rank| {
            u64::from(!rank.score.0) << 48 | u64::from(rank.length) << 32 | u64::from(rank.index)
        });
        let (pattern, mut matcher, mut buffer) = (self.pattern(), self.matcher(), Vec::new());
        if self.kind == PickerKind::Files && !pattern.atoms.is_empty() {
            let best = self.ranks.len().min(RERANKED);
            self.ranks[..best].sort_by_cached_key(|rank| {
                let name = self.items[rank.index as usize].name.rsplit('/').next().unwrap_or_default();
                let own = pattern.score(Utf32Str::new(name, &mut buffer), &mut matcher).unwrap_or(0);
                Reverse(u32::from(rank.score.0) + own)
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use symwalk::seam::Position;

    use super::*;

    fn typed(picker: &mut Picker, text: &str) -> Vec<String> {
        picker.input = Input::new(text.into());
        picker.refilter();
        (0..picker.matched().min(3)).map(|row| picker.item(row).unwrap().name.to_string()).collect()
    }

    #[test]
    fn a_files_name_counts_for_more_than_its_folder_and_takes_a_position() {
        let mut picker = Picker::new(PickerKind::Files, Ticket(0));
        let filler = (0..12_000).map(|n| format!("lib/m{n}.c"));
        let file = |name: String| {
            let target = Target { path: Path::new(&name).into(), at: Position::default() };
            Item::new(name, Goal::Place(target))
        };
        picker
            .extend(filler.chain(["app/x.py".into(), "src/flask/app.py".into()]).map(file).collect(), Gathering::Done);
        assert_eq!(typed(&mut picker, "app"), ["src/flask/app.py", "app/x.py"]);
        assert_eq!(typed(&mut picker, "app !"), ["src/flask/app.py", "app/x.py"]);
        assert_eq!(typed(&mut picker, "app !fl"), ["app/x.py"]);
        assert_eq!(typed(&mut picker, "m11999:12:5"), ["lib/m11999.c"]);
        assert!(matches!(picker.goal(), Some(Goal::Place(target)) if target.at == Position::new(11, 4)));
    }
}
