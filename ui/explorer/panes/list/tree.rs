//! A tree of rows as the reader has arranged it: filled, filtered and folded.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use regex::Regex;
use symwalk::seam::Range;
use symwalk::syntax::Usage;

use super::row::{Children, Fill, Look, Row, RowId};
use crate::explorer::paint::Span;
use crate::explorer::panes::pattern::pattern;
use crate::explorer::work::{Job, Jobs};

/// Hits, by what has become of them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Counts {
    /// Without the unconfirmed ones, as are `shown` and `hidden_tests`.
    pub total: usize,
    pub shown: usize,
    pub hidden_tests: usize,
    pub unconfirmed: usize,
    /// Rows with no filter or fold, so that a pane keeps its height while they change.
    pub rows: usize,
}

/// A row that passes the filters, or that leads to one.
pub struct Entry {
    pub row: Arc<Row>,
    pub parent: Option<usize>,
    pub depth: usize,
    /// The hits at or under it that pass the filters.
    pub hits: usize,
}

#[derive(Default)]
struct Filling {
    rows: Vec<Arc<Row>>,
    remark: Option<Span>,
    job: Option<Job<Fill>>,
}

#[derive(Default)]
pub struct Tree {
    roots: Vec<Arc<Row>>,
    fillings: HashMap<RowId, Filling>,
    /// The folds that the reader has set.
    folds: HashMap<RowId, bool>,
    filters: Filters,
    /// Of all the rows, whatever the filters.
    usages: BTreeSet<Usage>,
    counts: Counts,
    /// Parents come before their children.
    entries: Vec<Entry>,
    /// The entries that no fold hides.
    lines: Vec<usize>,
    /// The entries that are hits, folded or not, less those under a folded `Look::Unconfirmed`.
    hits: Vec<usize>,
    /// Every hit, whatever the filters, in order.
    ranges: HashMap<Arc<Path>, Vec<Range>>,
}

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Filters {
    /// Words that a row must hold, or with `!` must not.
    pub words: String,
    pub hides_tests: bool,
    pub usage: Option<Usage>,
}

/// A pattern, and whether a row must match it or must not.
type Term = (Regex, bool);

impl Tree {
    pub fn roots(&self) -> &[Arc<Row>] {
        &self.roots
    }

    pub fn counts(&self) -> Counts {
        self.counts
    }

    pub fn filters(&self) -> &Filters {
        &self.filters
    }

    pub fn usages(&self) -> &BTreeSet<Usage> {
        &self.usages
    }

    pub fn entry(&self, index: usize) -> &Entry {
        &self.entries[index]
    }

    pub fn lines(&self) -> &[usize] {
        &self.lines
    }

    pub fn hits(&self) -> &[usize] {
        &self.hits
    }

    pub fn ranges(&self) -> &HashMap<Arc<Path>, Vec<Range>> {
        &self.ranges
    }

    /// An entry, and then those above it.
    pub fn ancestry(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |&index| self.entries[index].parent)
    }

    pub fn is_folded(&self, row: &Row) -> bool {
        self.folds.get(&row.id).copied().unwrap_or(row.starts_folded || matches!(row.children, Children::Lazy(_)))
    }

    pub fn is_filling(&self, row: &Row) -> bool {
        self.fillings.get(&row.id).is_some_and(|filling| filling.job.is_some())
    }

    pub fn remark(&self, row: &Row) -> Option<&Span> {
        self.fillings.get(&row.id)?.remark.as_ref()
    }

    pub fn set_roots(&mut self, roots: Vec<Arc<Row>>) {
        self.roots = roots;
        self.sift();
    }

    /// Has lazy rows filled anew as they come into view.
    pub fn forget_fills(&mut self) {
        self.fillings.clear();
    }

    pub fn set_filters(&mut self, filters: Filters) {
        self.filters = filters;
        self.sift();
    }

    pub fn set_folds(&mut self, entries: impl IntoIterator<Item = usize>, is_folded: bool) {
        self.folds.extend(entries.into_iter().map(|index| (self.entries[index].row.id, is_folded)));
        self.refold();
    }

    /// Starts the jobs of the lazy rows that are open, and takes what they have found. Gives whether any has.
    pub fn poll(&mut self, jobs: &Jobs) -> bool {
        if self.folds.values().any(|is_folded| !is_folded) {
            for row in self.lines.iter().map(|&index| &self.entries[index].row) {
                if let (Children::Lazy(start), Some(false)) = (&row.children, self.folds.get(&row.id)) {
                    self.fillings
                        .entry(row.id)
                        .or_insert_with(|| Filling { job: Some(start(jobs)), ..Filling::default() });
                }
            }
        }
        let mut has_grown = false;
        for filling in self.fillings.values_mut() {
            while let Some(Fill { rows, remark, is_last }) = filling.job.as_mut().and_then(Job::take) {
                (filling.rows, filling.remark, has_grown) = (rows, remark, true);
                filling.job.take_if(|_| is_last);
            }
        }
        has_grown
    }

    /// Works out anew which rows pass the filters.
    pub fn sift(&mut self) {
        let term = |word: &str| match word.strip_prefix('!') {
            Some(excluded) => Some((pattern(excluded)?, false)),
            None => Some((pattern(word)?, true)),
        };
        let terms: Vec<Term> = self.filters.words.split_whitespace().filter_map(term).collect();
        (self.counts, self.entries, self.ranges, self.usages) = Default::default();
        for row in self.roots.clone() {
            self.visit(&row, None, false, &terms);
        }
        self.ranges.values_mut().for_each(|ranges| ranges.sort_by_key(|range| range.start));
        self.refold();
    }

    /// Gives how many hits at or under the row pass.
    fn visit(&mut self, row: &Arc<Row>, parent: Option<usize>, in_hidden_test: bool, terms: &[Term]) -> usize {
        let is_hidden_test = in_hidden_test || (self.filters.hides_tests && row.is_test);
        let passes = !is_hidden_test
            && self.filters.usage.is_none_or(|usage| row.usage == Some(usage))
            && terms.iter().all(|(pattern, wanted)| row.texts().any(|text| pattern.is_match(text)) == *wanted);
        self.count(row, passes, is_hidden_test);
        let (index, depth) = (self.entries.len(), parent.map_or(0, |parent| self.entries[parent].depth + 1));
        self.entries.push(Entry { row: row.clone(), parent, depth, hits: 0 });
        let filled = self.fillings.get(&row.id).map(|filling| filling.rows.clone()).unwrap_or_default();
        let children = if let Children::Known(rows) = &row.children { rows } else { &filled };
        let below: usize = children.iter().map(|child| self.visit(child, Some(index), is_hidden_test, terms)).sum();
        let hits = below + usize::from(row.site.is_some() && (passes || below > 0));
        self.entries[index].hits = hits;
        if hits == 0 && !(passes && !row.starts_folded && matches!(row.look, Look::Words(_))) {
            self.entries.truncate(index);
        }
        hits
    }

    fn count(&mut self, row: &Row, passes: bool, is_hidden_test: bool) {
        self.counts.rows += 1;
        self.usages.extend(row.usage);
        let Some(site) = &row.site else { return };
        if let Some(path) = &site.path {
            self.ranges.entry(path.clone()).or_default().push(site.range);
        }
        if row.is_unconfirmed {
            self.counts.unconfirmed += 1;
        } else {
            self.counts.total += 1;
            self.counts.shown += usize::from(passes);
            self.counts.hidden_tests += usize::from(is_hidden_test);
        }
    }

    fn refold(&mut self) {
        let (mut closed, mut set_aside) = (HashSet::new(), HashSet::new());
        (self.lines, self.hits) = Default::default();
        for (index, Entry { row, parent, .. }) in self.entries.iter().enumerate() {
            let [is_hidden, is_aside] =
                [&closed, &set_aside].map(|set: &HashSet<usize>| parent.is_some_and(|it| set.contains(&it)));
            self.lines.extend((!is_hidden).then_some(index));
            self.hits.extend((!is_aside && row.site.is_some()).then_some(index));
            if row.can_fold() {
                let is_folded = self.is_folded(row);
                closed.extend((is_hidden || is_folded).then_some(index));
                set_aside.extend((is_aside || (is_folded && matches!(row.look, Look::Unconfirmed))).then_some(index));
            }
        }
    }
}
