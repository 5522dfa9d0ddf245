//! Choosing one of many by typing part of it.

use std::cmp::Reverse;
use std::ops::Range;
use std::path::PathBuf;

use frizbee::{Config, Matcher, SortStrategy};
use symwalk::tool::Place;
use tui_input::Input;

use super::{NodeId, Scroll, Target};
use crate::explorer::event::{Gathering, Ticket};

/// How many of the best paths are ranked again by their file names.
const RERANKED: usize = 500;
const THREADS: usize = 2;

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

#[derive(Debug, Clone, Copy)]
struct Rank {
    score: u16,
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

    /// The bytes of each row's name that the query matched.
    pub fn marks(&self, rows: Range<usize>) -> Vec<Vec<Range<usize>>> {
        let mut matcher = self.matcher();
        let marks = |item: &Item| {
            let found = matcher.as_mut().and_then(|matcher| matcher.match_one_indices(&item.name, 0));
            let bytes = found.into_iter().flat_map(|found| found.indices).map(|at| at as usize..at as usize + 1);
            bytes.chain(std::iter::once(item.mark.start.into()..item.mark.end.into())).collect()
        };
        rows.filter_map(|row| self.item(row)).map(marks).collect()
    }

    /// `None` while everything matches.
    fn matcher(&self) -> Option<Matcher> {
        let matcher = Matcher::from_query(&self.query, &Config { sort: SortStrategy::IndexAsc, ..Config::default() });
        (self.kind != PickerKind::Text && !matcher.patterns().is_empty()).then_some(matcher)
    }

    fn rank(&self, candidates: &[u32]) -> Vec<Rank> {
        let Some(mut matcher) = self.matcher() else {
            return candidates.iter().map(|&index| Rank { score: 0, length: 0, index }).collect();
        };
        let names: Vec<&str> = candidates.iter().map(|&index| &*self.items[index as usize].name).collect();
        let rank = |found: frizbee::Match| {
            let at = found.index as usize;
            Rank { score: found.score, length: names[at].len() as u16, index: candidates[at] }
        };
        matcher.match_list_parallel(&names, THREADS).into_iter().map(rank).collect()
    }

    /// Best first: by score, then by length, then as given.
    fn sort(&mut self) {
        let key = |rank: &Rank| u64::from(!rank.score) << 48 | u64::from(rank.length) << 32 | u64::from(rank.index);
        self.ranks.sort_unstable_by_key(key);
        if let Some(mut matcher) = self.matcher().filter(|_| self.kind == PickerKind::Files) {
            let best = self.ranks.len().min(RERANKED);
            self.ranks[..best].sort_by_cached_key(|rank| {
                let name = self.items[rank.index as usize].name.rsplit('/').next().unwrap_or_default();
                let own = matcher.match_one(name, 0).map_or(0, |found| found.score);
                Reverse(u32::from(rank.score) + 2 * u32::from(own))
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
        picker.extend(
            filler.chain(["app/x.py", "src/flask/app.py", "données/c.py"].map(String::from)).map(file).collect(),
            Gathering::Done,
        );
        assert_eq!(typed(&mut picker, "app"), ["src/flask/app.py", "app/x.py"]);
        assert_eq!(typed(&mut picker, "app !"), ["src/flask/app.py", "app/x.py"]);
        assert_eq!(typed(&mut picker, "app !fl"), ["app/x.py"]);
        assert_eq!(typed(&mut picker, "éc"), ["données/c.py"]);
        assert!(picker.marks(0..1)[0].contains(&(9..10)), "marks count bytes");
        assert_eq!(typed(&mut picker, "m11999:12:5"), ["lib/m11999.c"]);
        assert!(matches!(picker.goal(), Some(Goal::Place(target)) if target.at == Position::new(11, 4)));
    }
}
