//! Which items match what is typed, best first.

use std::cmp::Reverse;
use std::ops::Range;

use frizbee::{Config, Matcher, SortStrategy};

use super::item::{Goal, Item};

/// How many of the best paths are ranked again by their file names.
const RERANKED: usize = 500;
const THREADS: usize = 2;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Manner {
    Names,
    /// A match in a file's own name counts for more.
    Paths,
    /// A match in a symbol's own name counts for more than one in its type's.
    Symbols,
    /// Every item matches.
    Unranked,
}

#[derive(Debug, Clone, Copy)]
struct Rank {
    score: u16,
    length: u16,
    index: u32,
}

pub struct Ranking {
    manner: Manner,
    items: Vec<Item>,
    ranks: Vec<Rank>,
    query: String,
}

impl Ranking {
    pub fn new(manner: Manner) -> Self {
        Self { manner, items: Vec::new(), ranks: Vec::new(), query: String::new() }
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

    /// Gives the row to which the item of `row` has moved.
    pub fn extend(&mut self, items: Vec<Item>, row: Option<usize>) -> Option<usize> {
        let chosen = row.and_then(|row| self.ranks.get(row)).map(|rank| rank.index);
        let first = self.items.len() as u32;
        self.items.extend(items);

        let fresh = self.rank(&Vec::from_iter(first..self.items.len() as u32));
        self.ranks.extend(fresh);
        self.sort();
        chosen.and_then(|chosen| self.ranks.iter().position(|rank| rank.index == chosen))
    }

    /// Puts the items in the order of their places, whichever thread found them first.
    pub fn settle_order(&mut self) {
        let place = |item: &Item| {
            if let Goal::Place(target) = &item.goal { Some((target.path.clone(), target.at)) } else { None }
        };
        let mut items = std::mem::take(&mut self.items);
        items.sort_by(|a, b| {
            place(a)
                .zip(place(b))
                .map_or(std::cmp::Ordering::Equal, |(a, b)| (a.0.as_os_str(), a.1).cmp(&(b.0.as_os_str(), b.1)))
        });
        self.ranks.clear();
        self.extend(items, None);
    }

    /// Gives whether it is a new one.
    pub fn set_query(&mut self, typed: &str) -> bool {
        if typed == self.query {
            return false;
        }
        // A longer query can only lose matches, unless it has one of the matcher's operators.
        let narrows = typed.starts_with(&self.query) && !typed.contains(['!', '$', '\\']);
        let mut candidates: Vec<u32> = if narrows {
            self.ranks.iter().map(|rank| rank.index).collect()
        } else {
            (0..self.items.len() as u32).collect()
        };
        candidates.sort_unstable();
        self.query = typed.into();
        self.ranks = self.rank(&candidates);
        self.sort();
        true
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
        (self.manner != Manner::Unranked && !matcher.patterns().is_empty()).then_some(matcher)
    }

    fn rank(&self, candidates: &[u32]) -> Vec<Rank> {
        let Some(mut matcher) = self.matcher() else {
            return candidates.iter().map(|&index| Rank { score: 0, length: 0, index }).collect();
        };
        let names: Vec<&str> = candidates.iter().map(|&index| &*self.items[index as usize].name).collect();
        let rank = |found: frizbee::Match| {
            let at = found.index as usize;
            Rank {
                score: found.score,
                length: (names[at].len() as u16).min(u16::MAX >> 1)
                    | u16::from(self.items[candidates[at] as usize].is_minor) << 15,
                index: candidates[at],
            }
        };
        matcher.match_list_parallel(&names, THREADS).into_iter().map(rank).collect()
    }

    /// Best first: by score, then minor ones last, then by length, then as given.
    fn sort(&mut self) {
        let key = |rank: &Rank| u64::from(!rank.score) << 48 | u64::from(rank.length) << 32 | u64::from(rank.index);
        self.ranks.sort_unstable_by_key(key);
        if let Some(mut matcher) = self.matcher().filter(|_| matches!(self.manner, Manner::Paths | Manner::Symbols)) {
            let best = self.ranks.len().min(RERANKED);
            self.ranks[..best].sort_by_cached_key(|rank| {
                let name = self.items[rank.index as usize]
                    .name
                    .rsplit(if self.manner == Manner::Paths { '/' } else { '.' })
                    .next()
                    .unwrap_or_default();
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

    use crate::explorer::place::Target;

    fn typed(ranking: &mut Ranking, text: &str) -> Vec<String> {
        ranking.set_query(text);
        (0..ranking.matched().min(3)).map(|row| ranking.item(row).unwrap().name.to_string()).collect()
    }

    #[test]
    fn a_files_name_counts_for_more_than_its_folder() {
        let mut picker = Ranking::new(Manner::Paths);
        let filler = (0..12_000).map(|n| format!("lib/m{n}.c"));
        let file = |name: String| {
            let target = Target { path: Path::new(&name).into(), at: Position::default() };
            Item::new(name, Goal::Place(target))
        };
        picker.extend(
            filler.chain(["app/x.py", "src/flask/app.py", "données/c.py"].map(String::from)).map(file).collect(),
            None,
        );
        assert_eq!(typed(&mut picker, "app"), ["src/flask/app.py", "app/x.py"]);
        assert_eq!(typed(&mut picker, "app !"), ["src/flask/app.py", "app/x.py"]);
        assert_eq!(typed(&mut picker, "app !fl"), ["app/x.py"]);
        assert_eq!(typed(&mut picker, "éc"), ["données/c.py"]);
        assert!(picker.marks(0..1)[0].contains(&(9..10)), "marks count bytes");
        assert_eq!(typed(&mut picker, "m11999"), ["lib/m11999.c"]);
    }
}
