//! A list of hits as the reader has arranged it: filtered, folded, and with a place in it.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use symwalk::seam::Position;
use symwalk::text::{visible, visible_line};
use symwalk::tool::Cursor;

use super::motion::{Direction, pattern};
use super::{Group, Hit, Origin, Scroll, Target};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Row {
    /// `shown` counts the hits that pass the filters.
    File {
        group: usize,
        shown: usize,
    },
    Hit {
        group: usize,
        hit: usize,
    },
    /// The fold over the matches by name that the server could not confirm.
    Unconfirmed {
        shown: usize,
    },
}

/// What identifies a row across a change of the list.
type Key = (Arc<str>, Option<Position>);

#[derive(Default)]
pub struct HitList {
    pub groups: Vec<Group>,
    pub rows: Vec<Row>,
    pub scroll: Scroll,
    pub filter: String,
    pub unconfirmed_folded: bool,
    /// Whether the reader has chosen a row.
    pub touched: bool,
    pub counts: Counts,
    /// Whether the routed provider has answered. Until then the by-name matches stand in.
    answered: bool,
    hide_tests: bool,
    /// The hits that pass the filters, folded or not, less those under a folded `Unconfirmed`.
    passing: Vec<(usize, usize)>,
}

/// Of the list proper, without what lies under `Unconfirmed`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Counts {
    pub total: usize,
    pub shown: usize,
    pub hidden_tests: usize,
    pub unconfirmed: usize,
    /// Rows with no filter or fold, so that a pane keeps its height while they change.
    pub rows: usize,
}

impl HitList {
    /// Puts in an answer, or what stands in for one, keeping the reader's place, folds and seen marks.
    pub fn replace(&mut self, origin: Origin, mut groups: Vec<Group>) {
        self.rearrange(|list| {
            let seen: HashSet<_> = list.keys(|_, hit| hit.seen).collect();
            let folded: HashSet<_> = list.groups.iter().filter(|g| g.folded).map(|g| g.label.clone()).collect();
            for group in &mut groups {
                group.folded = folded.contains(&group.label);
                for hit in group.hits.iter_mut().filter(|_| !seen.is_empty()) {
                    hit.seen = seen.contains(&(group.label.clone(), hit.range.start));
                }
            }
            list.groups = groups;
            list.groups.sort_by_key(|group| (group.origin, group.is_stub()));
            list.answered |= origin == Origin::Routed;
        });
    }

    /// Drops an earlier answer after a failure, so that it cannot pass for a new one.
    pub fn forget_answer(&mut self) {
        if self.answered {
            *self = Self { hide_tests: self.hide_tests, ..Self::default() };
        }
    }

    /// Tags the declarations, and orders by file with theirs first.
    pub fn sort_around(&mut self, declarations: &[Target]) {
        self.rearrange(|list| {
            for group in &mut list.groups {
                let own: Vec<_> = declarations.iter().filter(|d| Some(&d.path) == group.path.as_ref()).collect();
                group.hits.sort_by_key(|hit| hit.range.start);
                for hit in &mut group.hits {
                    hit.declaration = own.iter().any(|d| d.at == hit.range.start || hit.range.contains(d.at));
                }
            }
            list.groups.sort_by_cached_key(|group| {
                let declares = group.hits.iter().any(|hit| hit.declaration);
                (group.origin, group.is_stub(), !declares, group.is_outside(), group.label.clone())
            });
        });
    }

    pub fn set_filter(&mut self, filter: &str) {
        self.rearrange(|list| filter.clone_into(&mut list.filter));
    }

    pub fn set_hide_tests(&mut self, hide: bool) {
        if hide != self.hide_tests {
            self.rearrange(|list| list.hide_tests = hide);
        }
    }

    /// Folds or unfolds the selected file; with `None`, whichever it is not.
    pub fn fold(&mut self, folded: Option<bool>) {
        self.touched = true;
        match self.rows.get(self.scroll.selected).copied() {
            Some(Row::File { group, .. } | Row::Hit { group, .. }) => {
                self.rearrange(|list| list.groups[group].folded = folded.unwrap_or(!list.groups[group].folded));
            }
            Some(Row::Unconfirmed { .. }) => {
                self.unconfirmed_folded = folded.unwrap_or(!self.unconfirmed_folded);
                self.rebuild();
            }
            None => {}
        }
    }

    pub fn fold_all(&mut self) {
        let folded = self.groups.iter().any(|group| !group.folded);
        self.rearrange(|list| list.groups.iter_mut().for_each(|group| group.folded = folded));
    }

    /// Marks the hits of changed files. True if there were any.
    pub fn outdate(&mut self, changed: impl Fn(&Path) -> bool) -> bool {
        let groups = self.groups.iter_mut().filter(|group| group.path.as_deref().is_some_and(&changed));
        groups.flat_map(|group| &mut group.hits).map(|hit| hit.stale = true).count() > 0
    }

    /// The hits of the list proper, whatever the filters.
    pub fn hits(&self) -> impl Iterator<Item = (&Group, &Hit)> {
        let groups = self.groups.iter().filter(|group| !self.is_extra(group));
        groups.flat_map(|group| group.hits.iter().map(move |hit| (group, hit)))
    }

    pub fn is_extra(&self, group: &Group) -> bool {
        self.answered && group.origin == Origin::ByName
    }

    pub fn is_answered(&self) -> bool {
        self.answered
    }

    pub fn stands_in(&self) -> bool {
        !self.answered && !self.groups.is_empty()
    }

    /// How many of the hits that pass the filters have been seen, and how many those are.
    pub fn seen(&self) -> (usize, usize) {
        (self.passing.iter().filter(|&&(group, hit)| self.groups[group].hits[hit].seen).count(), self.passing.len())
    }

    /// The selected hit; on a folded file, its first.
    pub fn selected(&self) -> Option<(&Group, &Hit)> {
        let (group, hit) = self.passing[self.passing_index()?];
        Some((&self.groups[group], &self.groups[group].hits[hit]))
    }

    pub fn selected_row(&self) -> Option<Row> {
        self.rows.get(self.scroll.selected).copied()
    }

    pub fn mark_seen(&mut self) {
        if let Some(Row::Hit { group, hit }) = self.selected_row() {
            self.groups[group].hits[hit].seen = true;
        }
    }

    pub fn move_by(&mut self, rows: i64) {
        self.touched = true;
        self.scroll.move_by(rows, self.rows.len());
        if rows < 0 && self.scroll.selected > 0 && self.is_on_open_file() {
            self.scroll.selected -= 1;
        }
        self.leave_open_file();
    }

    /// Goes to the next hit, or the first of the next file, wrapping around and unfolding. Gives its number from one.
    pub fn step(&mut self, direction: Direction, by_file: bool) -> Option<usize> {
        let total = self.passing.len();
        let here = self.passing_index().unwrap_or(0);
        let stride = if direction == Direction::Forward { 1 } else { total.checked_sub(1)? };
        let starts_file = |&at: &usize| at == 0 || self.passing[at - 1].0 != self.passing[at].0;
        let next = (1..=total).map(|steps| (here + steps * stride) % total).find(|at| !by_file || starts_file(at))?;
        let (group, hit) = self.passing[next];
        if std::mem::take(&mut self.groups[group].folded) {
            self.rebuild();
        }
        self.scroll.selected = self.rows.iter().position(|row| *row == Row::Hit { group, hit })?;
        self.touched = true;
        Some(next + 1)
    }

    /// `path:line:col: text` for each hit that passes the filters.
    pub fn export(&self) -> String {
        let line = |&(group, hit): &(usize, usize)| {
            let (label, hit) = (&self.groups[group].label, &self.groups[group].hits[hit]);
            let mark = if self.is_extra(&self.groups[group]) { "[unconfirmed] " } else { "" };
            format!("{}:{}: {mark}{}\n", visible_line(label), Cursor::from(hit.range.start), visible(&hit.snippet.text))
        };
        self.passing.iter().map(line).collect()
    }

    fn passing_index(&self) -> Option<usize> {
        match self.selected_row()? {
            Row::File { group, .. } => Some(self.passing.partition_point(|at| at.0 < group)),
            Row::Hit { group, hit } => self.passing.binary_search(&(group, hit)).ok(),
            Row::Unconfirmed { .. } => None,
        }
    }

    fn keys(&self, keep: impl Fn(&Group, &Hit) -> bool) -> impl Iterator<Item = (Arc<str>, Position)> {
        let all = self.groups.iter().flat_map(|group| group.hits.iter().map(move |hit| (group, hit)));
        all.filter(move |(group, hit)| keep(group, hit)).map(|(group, hit)| (group.label.clone(), hit.range.start))
    }

    fn key(&self, row: Row) -> Option<Key> {
        match row {
            Row::File { group, .. } => Some((self.groups[group].label.clone(), None)),
            Row::Hit { group, hit } => {
                Some((self.groups[group].label.clone(), Some(self.groups[group].hits[hit].range.start)))
            }
            Row::Unconfirmed { .. } => None,
        }
    }

    /// Makes a change, then selects the same hit, or failing that its file, or the first row.
    fn rearrange(&mut self, change: impl FnOnce(&mut Self)) {
        let on_more = matches!(self.selected_row(), Some(Row::Unconfirmed { .. }));
        let key = self.selected_row().filter(|_| self.touched).and_then(|row| self.key(row));
        change(self);

        self.rebuild();
        let find = |key: &Key| self.rows.iter().position(|&row| self.key(row).as_ref() == Some(key));
        let same = key.and_then(|key| find(&key).or_else(|| find(&(key.0, None))));
        let more =
            || self.rows.iter().position(|row| on_more && self.touched && matches!(row, Row::Unconfirmed { .. }));
        let first = usize::from(self.counts.shown == 0 && self.rows.len() > 1 && self.answered);
        self.scroll.selected = same.or_else(more).unwrap_or(first);
        self.leave_open_file();
    }

    /// An open file's heading is never selected: stopping there would cost a key for each file.
    fn is_on_open_file(&self) -> bool {
        matches!(self.selected_row(), Some(Row::File { group, .. }) if !self.groups[group].folded)
    }

    fn leave_open_file(&mut self) {
        self.scroll.selected += usize::from(self.is_on_open_file());
    }

    fn rebuild(&mut self) {
        let term = |word: &str| match word.strip_prefix('!') {
            Some(excluded) => Some((pattern(excluded)?, false)),
            None => Some((pattern(word)?, true)),
        };
        let terms: Vec<_> = self.filter.split_whitespace().filter_map(term).collect();
        let (mut rows, mut passing, mut counts) = (Vec::new(), Vec::new(), Counts::default());
        let mut more: Option<(usize, usize)> = None;
        for (index, group) in self.groups.iter().enumerate() {
            let in_path: Vec<_> = terms.iter().map(|(pattern, _)| pattern.is_match(&group.label)).collect();
            let hidden = |hit: &Hit| self.hide_tests && hit.in_test;
            let passes = |hit: &Hit| {
                let mut terms = terms.iter().zip(&in_path);
                terms.all(|((pattern, wanted), in_path)| (*in_path || pattern.is_match(&hit.snippet.text)) == *wanted)
            };
            let shown: Vec<_> =
                (0..group.hits.len()).filter(|&at| !hidden(&group.hits[at]) && passes(&group.hits[at])).collect();
            if self.is_extra(group) {
                if !shown.is_empty() {
                    more.get_or_insert((rows.len(), 0)).1 += shown.len();
                }
                counts.unconfirmed += group.hits.len();
                if self.unconfirmed_folded {
                    continue;
                }
            } else {
                counts.total += group.hits.len();
                counts.shown += shown.len();
                counts.hidden_tests += group.hits.iter().filter(|hit| hidden(hit)).count();
            }
            counts.rows += group.hits.len() + 1;
            rows.extend((!shown.is_empty()).then_some(Row::File { group: index, shown: shown.len() }));
            rows.extend(shown.iter().filter(|_| !group.folded).map(|&hit| Row::Hit { group: index, hit }));
            passing.extend(shown.into_iter().map(|hit| (index, hit)));
        }
        if let Some((at, shown)) = more {
            rows.insert(at, Row::Unconfirmed { shown });
            counts.rows += 1;
        }
        (self.rows, self.passing, self.counts) = (rows, passing, counts);
    }
}
