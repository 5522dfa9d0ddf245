//! The reader's place in a list, and what can be done there.

use std::collections::HashSet;
use std::ops::Range as Lines;
use std::path::Path;
use std::sync::Arc;

use ratatui::layout::{Position, Rect};
use symwalk::seam::Range;
use symwalk::syntax::Usage;
use symwalk::text::{visible, visible_line};
use symwalk::tool::Cursor;

use super::draw::{Drawing, Manner};
use super::row::{Children, Look, Row, RowId};
use super::seen;
use super::tree::{Counts, Filters, Tree};
use crate::explorer::context::Context;
use crate::explorer::keymap::Action;
use crate::explorer::paint::{Canvas, Line, Role, rich, span};
use crate::explorer::panes::scroll::{Scroll, vertical};
use crate::explorer::place::{Direction, Target};
use crate::explorer::store::SeenMark;
use crate::explorer::work::Jobs;

#[derive(Default)]
pub struct ListPane {
    tree: Tree,
    scroll: Scroll,
    /// Whether the reader has chosen a row.
    is_touched: bool,
    seen: HashSet<RowId>,
    /// What was seen on an earlier day, and has not come among the rows since.
    remembered: HashSet<SeenMark>,
    /// Of the hits that pass the filters.
    seen_count: usize,
    /// The files that have changed since the rows were made.
    stale: HashSet<Arc<Path>>,
    /// It only shows where its owner is.
    is_passive: bool,
    area: Rect,
}

/// What came of opening the selected row.
pub enum Opened {
    Place(Target),
    NoFile(Arc<str>),
    /// It was a heading, and has been folded or unfolded.
    Nothing,
}

impl ListPane {
    /// Rows that are only shown, with `current` marked.
    pub fn passive(rows: impl IntoIterator<Item = Row>, current: Option<usize>, area: Rect) -> Self {
        let mut tree = Tree::default();
        tree.set_roots(rows.into_iter().map(Arc::new).collect());
        let scroll = Scroll { selected: current.unwrap_or(0), top: 0 };
        Self { tree, scroll, is_touched: current.is_some(), is_passive: true, area, ..Self::default() }
    }

    /// Keeps the reader's place, folds and seen marks.
    pub fn set_rows(&mut self, rows: Vec<Arc<Row>>) {
        self.stale.clear();
        if !self.remembered.is_empty() {
            self.seen.extend(
                seen::marks(&rows).into_iter().filter(|(_, mark)| self.remembered.remove(mark)).map(|(id, _)| id),
            );
        }
        self.rearrange(|tree| tree.set_roots(rows));
    }

    pub fn remember(&mut self, seen: Vec<SeenMark>) {
        self.remembered = seen.into_iter().collect();
    }

    pub fn seen_marks(&self) -> Vec<SeenMark> {
        let marks = if self.seen.is_empty() { Vec::new() } else { seen::marks(self.tree.roots()) };
        marks
            .into_iter()
            .filter(|(id, _)| self.seen.contains(id))
            .map(|(_, mark)| mark)
            .chain(self.remembered.iter().cloned())
            .collect()
    }

    pub fn forget_fills(&mut self) {
        self.tree.forget_fills();
    }

    pub fn is_empty(&self) -> bool {
        self.tree.roots().is_empty()
    }

    pub fn counts(&self) -> Counts {
        self.tree.counts()
    }

    /// How many hits pass the filters.
    pub fn hit_count(&self) -> usize {
        self.tree.hits().len()
    }

    pub fn is_all_seen(&self) -> bool {
        self.seen_count == self.hit_count()
    }

    pub fn filter(&self) -> &str {
        &self.tree.filters().words
    }

    pub fn set_filter(&mut self, words: &str) {
        self.set_filters(Filters { words: words.into(), ..self.tree.filters().clone() });
    }

    pub fn hide_tests(&mut self, hides_tests: bool) {
        self.set_filters(Filters { hides_tests, ..self.tree.filters().clone() });
    }

    /// Shows only the next kind of use that the list has, and after the last all of them again.
    pub fn next_usage(&mut self) -> Option<Usage> {
        let (all, current) = (self.tree.usages(), self.tree.filters().usage);
        // Until the kinds are told, the first step is to writes, which is what most is asked for.
        let is_untold = current.is_none() && all.iter().all(|usage| *usage == Usage::Declaration);
        let usage =
            if is_untold { Some(Usage::Write) } else { all.iter().copied().find(|usage| Some(*usage) > current) };
        self.set_filters(Filters { usage, ..self.tree.filters().clone() });
        usage
    }

    pub fn usage(&self) -> Option<Usage> {
        self.tree.filters().usage
    }

    fn set_filters(&mut self, filters: Filters) {
        if filters != *self.tree.filters() {
            self.rearrange(|tree| tree.set_filters(filters));
        }
    }

    /// Marks the hits of changed files. Gives whether there were any.
    pub fn outdate(&mut self, has_changed: impl Fn(&Path) -> bool) -> bool {
        let changed: Vec<_> = self.tree.ranges().keys().filter(|path| has_changed(path)).cloned().collect();
        self.stale.extend(changed.iter().cloned());
        !changed.is_empty()
    }

    /// The hits that start in some lines of a file, whatever the filters. Those of a changed file would tint other text.
    pub fn ranges_in(&self, path: &Path, lines: Lines<u32>) -> &[Range] {
        let all = self.tree.ranges().get(path).filter(|_| !self.stale.contains(path)).map_or(&[][..], Vec::as_slice);
        let [from, to] = [lines.start, lines.end].map(|line| all.partition_point(|range| range.start.line < line));
        &all[from..to]
    }

    fn selected_entry(&self) -> Option<usize> {
        self.tree.lines().get(self.scroll.selected).copied()
    }

    fn selected_row(&self) -> Option<&Arc<Row>> {
        Some(&self.tree.entry(self.selected_entry()?).row)
    }

    /// The selected hit among all hits; on a folded file, its first.
    fn hit_number(&self) -> Option<usize> {
        let entry =
            self.selected_entry().filter(|&entry| !matches!(self.tree.entry(entry).row.look, Look::Unconfirmed))?;
        Some(self.tree.hits().partition_point(|&hit| hit < entry))
    }

    /// What the source pane should show for the selected row.
    pub fn previewed(&self) -> Option<Target> {
        self.tree.entry(*self.tree.hits().get(self.hit_number()?)?).row.target()
    }

    pub fn is_on_unseen_hit(&self) -> bool {
        self.selected_row().is_some_and(|row| row.site.is_some() && !self.seen.contains(&row.id))
    }

    pub fn mark_seen(&mut self) {
        if let Some(id) = self.selected_row().filter(|row| row.site.is_some()).map(|row| row.id) {
            self.seen_count += usize::from(self.seen.insert(id));
        }
    }

    pub fn open(&mut self) -> Opened {
        let Some((site, target)) = self.selected_row().and_then(|row| Some((row.site.clone()?, row.target()))) else {
            self.fold(None);
            return Opened::Nothing;
        };
        self.is_touched = true;
        self.mark_seen();
        target.map_or(Opened::NoFile(site.label), Opened::Place)
    }

    /// False for an action that is not a list's.
    pub fn act(&mut self, action: Action) -> bool {
        match (vertical(action, self.area.height), action) {
            (Some(rows), _) => self.move_by(rows),
            (None, Action::Left) => self.fold(Some(true)),
            (None, Action::Right) => self.fold(Some(false)),
            (None, Action::Fold) => self.fold(None),
            (None, Action::FoldAll) => self.fold_all(),
            (None, _) => return false,
        }
        true
    }

    pub fn move_by(&mut self, rows: i64) {
        self.is_touched = true;
        self.scroll.move_by(rows, self.tree.lines().len());
        if rows < 0 && self.scroll.selected > 0 && self.is_on_open_file() {
            self.scroll.selected -= 1;
        }
        self.leave_open_file();
    }

    /// Goes to the next hit, or the first of the next file, wrapping around and unfolding. Gives its number from one.
    pub fn step(&mut self, direction: Direction, by_file: bool) -> Option<usize> {
        let (hits, here) = (self.tree.hits(), self.hit_number().unwrap_or(0));
        let stride = if direction == Direction::Forward { 1 } else { hits.len().checked_sub(1)? };
        let file = |at: usize| {
            let entry = self.tree.entry(hits[at]);
            (entry.parent, entry.row.site.as_ref().map(|site| &site.label))
        };
        let starts_file = |&at: &usize| at == 0 || file(at - 1) != file(at);
        let next = (1..=hits.len())
            .map(|steps| (here + steps * stride) % hits.len())
            .find(|at| !by_file || starts_file(at))?;
        let entry = hits[next];
        if self.tree.lines().binary_search(&entry).is_err() {
            self.tree.set_folds(Vec::from_iter(self.tree.ancestry(entry).skip(1)), false);
        }
        (self.scroll.selected, self.is_touched) = (self.tree.lines().binary_search(&entry).ok()?, true);
        Some(next + 1)
    }

    /// The row at a cell of the screen, counted from the list's first.
    pub fn row_at(&self, at: Position) -> Option<usize> {
        let row = self.area.contains(at).then(|| self.scroll.top + usize::from(at.y - self.area.y));
        row.filter(|row| *row < self.tree.lines().len())
    }

    /// Selects the row at a cell, and folds or unfolds it if it is a heading. Gives whether it is a hit.
    pub fn click(&mut self, at: Position) -> bool {
        let Some(row) = self.row_at(at) else { return false };
        (self.scroll.selected, self.is_touched) = (row, true);
        let is_hit = self.selected_row().is_some_and(|row| row.site.is_some());
        if !is_hit {
            self.fold(None);
        }
        is_hit
    }

    /// `path:line:col: text` for each hit that passes the filters.
    pub fn export(&self) -> String {
        let line = |&index: &usize| {
            let entry = self.tree.entry(index);
            let site = entry.row.site.as_ref()?;
            let mark = if entry.row.is_unconfirmed { "[unconfirmed] " } else { "" };
            let words = match &entry.row.look {
                Look::Words(words) => {
                    let tag = entry.row.tag.as_ref().map(|tag| format!(" ({})", tag.text)).unwrap_or_default();
                    let words = format!(
                        "{}{}{tag}",
                        "  ".repeat(entry.depth),
                        words.iter().filter(|it| it.role != Role::Path).map(|it| it.text.trim()).collect::<String>()
                    );
                    if words.is_empty() { words } else { words + ": " }
                }
                Look::File { .. } | Look::Unconfirmed | Look::Code => String::new(),
            };
            let (label, at) = (visible_line(&site.label), Cursor::from(site.range.start));
            Some(format!("{label}:{at}: {mark}{}{}\n", visible_line(&words), visible(site.code())))
        };
        self.tree.hits().iter().filter_map(line).collect()
    }

    /// With `None`, does whichever it is not. A row with nothing to fold stands for its parent.
    fn fold(&mut self, folded: Option<bool>) {
        let Some(here) = self.selected_entry() else { return };
        let can_fold = |&entry: &usize| {
            let row = &self.tree.entry(entry).row;
            let goes_up = folded == Some(true) && self.tree.is_folded(row) && matches!(row.look, Look::Words(_));
            row.can_fold() && !goes_up
        };
        let Some(entry) = self.tree.ancestry(here).find(can_fold) else { return };
        let folded = folded.unwrap_or(!self.tree.is_folded(&self.tree.entry(entry).row));
        self.is_touched = true;
        self.rearrange(|tree| tree.set_folds([entry], folded));
    }

    fn fold_all(&mut self) {
        let is_group = |&entry: &usize| {
            let row = &self.tree.entry(entry).row;
            row.can_fold() && !matches!(row.look, Look::Unconfirmed)
        };
        let groups: Vec<_> = self.tree.lines().iter().copied().filter(is_group).collect();
        let row = |entry: &usize| &self.tree.entry(*entry).row;
        // A tree that grows has no end to unfold to, so it grows by one level.
        let can_grow = groups
            .iter()
            .any(|entry| self.tree.is_folded(row(entry)) && matches!(row(entry).children, Children::Lazy(_)));
        let folds = !can_grow && groups.iter().any(|entry| !self.tree.is_folded(row(entry)));
        self.rearrange(|tree| tree.set_folds(groups, folds));
    }

    /// Makes a change, then selects the same row, or failing that the nearest above it in the tree, or the first.
    fn rearrange(&mut self, change: impl FnOnce(&mut Tree)) {
        let chosen = self.selected_entry().filter(|_| self.is_touched);
        let ancestry = chosen.into_iter().flat_map(|entry| self.tree.ancestry(entry));
        let rows: Vec<_> = ancestry.map(|entry| self.tree.entry(entry).row.clone()).collect();
        change(&mut self.tree);
        let shown = |index: &usize| &self.tree.entry(*index).row;
        let position = |row: &Arc<Row>| self.tree.lines().iter().position(|index| shown(index).id == row.id);
        let is_a_stop = |index: &usize| shown(index).site.is_some() || matches!(shown(index).look, Look::File { .. });
        let first = self.tree.lines().iter().position(is_a_stop).unwrap_or(0);
        self.scroll.selected = rows.iter().find_map(position).unwrap_or(first);
        self.seen_count = self.tree.hits().iter().filter(|index| self.seen.contains(&shown(index).id)).count();
        self.leave_open_file();
    }

    /// An open file's heading is never selected: stopping there would cost a key for each file.
    fn is_on_open_file(&self) -> bool {
        self.selected_row().is_some_and(|row| matches!(row.look, Look::File { .. }) && !self.tree.is_folded(row))
    }

    fn leave_open_file(&mut self) {
        self.scroll.selected += usize::from(self.is_on_open_file());
    }

    /// Takes in the children that have been found.
    pub fn poll(&mut self, jobs: &Jobs) {
        if self.tree.poll(jobs) {
            self.rearrange(Tree::sift);
        }
    }

    pub fn settle(&mut self, area: Rect, cx: &mut Context) {
        self.area = area;
        if !self.is_passive {
            self.scroll.fit(self.tree.lines().len(), area.height);
        }
        for &entry in &self.tree.lines()[self.scroll.visible(self.tree.lines().len(), area.height)] {
            let row = &self.tree.entry(entry).row;
            let Some(site) = &row.site else { continue };
            site.excerpt.iter().for_each(|excerpt| cx.colours.want_snippet(&excerpt.snippet));
            if let Some(path) = site.path.as_ref().filter(|_| matches!(row.look, Look::Code)) {
                cx.outlines.want(path, cx.files.get(path), &cx.jobs);
            }
        }
    }

    pub fn draw(&self, has_focus: bool, cx: &Context, canvas: &mut Canvas) {
        let tint = if has_focus { Some(Role::Selection) } else { self.is_touched.then_some(Role::CursorLine) };
        let manner = if self.is_passive { Manner::Passive } else { Manner::Active { status: self.status() } };
        let Self { tree, scroll, seen, stale, .. } = self;
        Drawing { tree, scroll: *scroll, seen, stale, tint, manner, cx }.draw(self.area, canvas);
    }

    fn status(&self) -> Line {
        let hidden = self.counts().hidden_tests;
        let parts = [
            (!self.filter().is_empty()).then(|| span(format!("/{:.20}", self.filter()), Role::Key)),
            self.usage().map(|usage| span(format!("{usage}s only"), Role::Key)),
            (hidden > 0).then(|| span(format!("{hidden} hidden"), Role::Warning)),
            (self.hit_count() > 1).then(|| span(format!("seen {}/{}", self.seen_count, self.hit_count()), Role::Dim)),
        ];
        rich::joined(parts.into_iter().flatten(), " · ")
    }
}
