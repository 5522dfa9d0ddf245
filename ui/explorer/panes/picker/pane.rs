//! A picker's keys and looks.

use std::sync::Arc;

use crossterm::event::{KeyCode, KeyEvent};
use ratatui::layout::{Position, Rect};
use regex::Regex;
use symwalk::language::is_test_path;
use symwalk::syntax;
use symwalk::tool::Place;

use super::gather::{self, Gather};
use super::home;
use super::item::{Batch, Gathering, Goal, Item};
use super::ranking::{Manner, Ranking};
use crate::explorer::context::Context;
use crate::explorer::keymap::Key;
use crate::explorer::paint::geometry::{inside, padded, split_top};
use crate::explorer::paint::glyph::{self, Column};
use crate::explorer::paint::{Canvas, Role, rich, span};
use crate::explorer::panes::field::Field;
use crate::explorer::panes::pattern::{pattern, regex};
use crate::explorer::panes::scroll::Scroll;
use crate::explorer::place::Target;
use crate::explorer::store::Document;
use crate::explorer::work::{Job, Jobs};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    Files,
    Outline,
    Symbols,
    /// Its items are the matches of what is typed.
    Text,
    Trail,
    Logs,
    /// The declarations that a typed name may mean.
    Matches,
}

/// How a picker ends.
pub enum Choice {
    /// With the item's name.
    Goal(Goal, String),
    /// An ignored or outside file is not listed, but can be named.
    Typed(String),
    None,
}

pub struct Picker {
    topic: Topic,
    field: Field,
    /// The rows before the matches while nothing is typed, and the job that finds them.
    home: (Vec<Item>, Option<Job<Batch>>),
    /// The text is searched for only as a regular expression.
    is_regex: bool,
    ranking: Ranking,
    scroll: Scroll,
    job: Option<Job<Batch>>,
    progress: Gathering,
    /// Enter was pressed before the items were in.
    is_accepted: bool,
    area: Rect,
}

impl Picker {
    fn new(topic: Topic, job: Option<Job<Batch>>) -> Self {
        let manner = match topic {
            Topic::Files => Manner::Paths,
            Topic::Text => Manner::Unranked,
            Topic::Symbols => Manner::Symbols,
            Topic::Outline | Topic::Trail | Topic::Logs | Topic::Matches => Manner::Names,
        };
        let progress = if job.is_some() { Gathering::More } else { Gathering::Done };
        let (field, home, is_regex, scroll, is_accepted, area) = Default::default();
        Self { topic, field, home, is_regex, ranking: Ranking::new(manner), scroll, job, progress, is_accepted, area }
    }

    pub fn files(jobs: &Jobs) -> Self {
        Self::new(Topic::Files, Some(gather::start(Gather::Files, jobs)))
    }

    /// The files, under an overview of the project.
    pub fn home(jobs: &Jobs) -> Self {
        Self { home: (Vec::new(), Some(home::start(jobs))), ..Self::files(jobs) }
    }

    pub fn symbols(jobs: &Jobs) -> Self {
        Self::new(Topic::Symbols, Some(gather::start(Gather::Symbols, jobs)))
    }

    pub fn logs(jobs: &Jobs) -> Self {
        Self::new(Topic::Logs, Some(gather::start(Gather::Logs, jobs)))
    }

    pub fn text() -> Self {
        Self::new(Topic::Text, None)
    }

    pub fn outline(here: Target, document: Arc<Document>, jobs: &Jobs) -> Self {
        Self::new(Topic::Outline, Some(gather::outline(here, document, jobs)))
    }

    pub fn trail(items: Vec<Item>, start: Option<usize>) -> Self {
        let mut picker = Self::new(Topic::Trail, None);
        picker.extend(Batch { items, progress: Gathering::Done, start });
        picker
    }

    pub fn matches(declared: &[syntax::Item], cx: &Context) -> Self {
        let item = |item: &syntax::Item| Item {
            lead: format!("{:7} ", item.kind.map(|kind| kind.to_string()).unwrap_or_default()).into(),
            ..Item::new(
                format!("{}  {}:{}", item.qualified_name(), cx.short_path(&item.file), item.range.start.line + 1),
                Goal::Place(Target::of(item)),
            )
        };
        // Code comes before its tests, functions and types before data, and code near the root before what is deep in it.
        let mut declared = Vec::from_iter(declared);
        declared.sort_by_cached_key(|item| {
            (
                is_test_path(item.file.strip_prefix(cx.root()).unwrap_or(&item.file)),
                item.kind.is_some_and(syntax::Kind::is_data),
                item.file.components().count(),
            )
        });
        let mut picker = Self::new(Topic::Matches, None);
        picker.extend(Batch {
            items: declared.into_iter().map(item).collect(),
            progress: Gathering::Done,
            start: None,
        });
        picker
    }

    pub fn topic(&self) -> Topic {
        self.topic
    }

    pub fn typed(&self) -> &str {
        self.field.text()
    }

    /// What a text search has found its lines by.
    pub fn pattern(&self) -> Option<Regex> {
        if self.is_regex || self.progress == Gathering::AsRegex { regex(self.typed()) } else { pattern(self.typed()) }
    }

    fn home_rows(&self) -> &[Item] {
        if self.typed().is_empty() { &self.home.0 } else { &[] }
    }

    /// Files wait for the overview, so that they are not pushed down as it comes.
    fn row_count(&self) -> usize {
        self.home_rows().len()
            + if self.typed().is_empty() && self.home.1.is_some() { 0 } else { self.ranking.matched() }
    }

    fn item(&self, row: usize) -> Option<&Item> {
        self.home_rows()
            .get(row)
            .or_else(|| self.ranking.item(row - self.home_rows().len()).filter(|_| row < self.row_count()))
    }

    pub fn is_accepted(&self) -> bool {
        self.is_accepted
    }

    /// The selected item's goal, at the `:line:col` that was typed after a file's name.
    pub fn goal(&self) -> Option<Goal> {
        let mut goal = self.item(self.scroll.selected)?.goal.clone();
        if let (Goal::Place(target), Some(cursor)) = (&mut goal, self.place().and_then(|place| place.cursor())) {
            target.at = cursor.into();
        }
        Some(goal)
    }

    fn place(&self) -> Option<Place> {
        self.typed().trim().parse().ok().filter(|_| self.topic == Topic::Files && !self.typed().is_empty())
    }

    fn choice(&mut self) -> Option<Choice> {
        if let Some(Goal::Folder(folder)) = self.goal() {
            self.field.paste(&format!("^{folder}"));
            self.refilter();
            return None;
        }
        let chosen = self.goal().zip(self.item(self.scroll.selected));
        chosen
            .map(|(goal, item)| Choice::Goal(goal, item.name.to_string()))
            .or_else(|| self.place().map(|_| Choice::Typed(self.typed().trim().into())))
    }

    pub fn press(&mut self, event: KeyEvent, jobs: &Jobs) -> Option<Choice> {
        let (page, Key { code, control, .. }) = (i64::from(self.area.height.saturating_sub(3).max(1)), event.into());
        match (code, control) {
            (KeyCode::Esc, _) => return Some(Choice::None),
            // What was typed ahead of the items means the best of them all, not the best so far.
            (KeyCode::Enter, _) if self.is_waiting() && self.scroll.selected == 0 => self.is_accepted = true,
            (KeyCode::Enter, _) => return self.choice(),
            (KeyCode::Down | KeyCode::Tab, _) | (KeyCode::Char('n' | 'j'), true) => self.move_by(1),
            (KeyCode::Up | KeyCode::BackTab, _) | (KeyCode::Char('p' | 'k'), true) => self.move_by(-1),
            (KeyCode::Char('r'), true) if self.topic == Topic::Text => {
                self.is_regex = !self.is_regex;
                self.search(jobs);
            }
            (KeyCode::PageDown, _) => self.move_by(page),
            (KeyCode::PageUp, _) => self.move_by(-page),
            _ if self.field.press(event) => self.search(jobs),
            _ => {}
        }
        None
    }

    pub fn paste(&mut self, text: &str, jobs: &Jobs) {
        if self.field.paste(text) {
            self.search(jobs);
        }
    }

    pub fn move_by(&mut self, rows: i64) {
        self.scroll.move_by(rows, self.row_count());
    }

    pub fn click(&mut self, at: Position, is_double: bool) -> Option<Choice> {
        let area = self.rows();
        let row = area.contains(at).then(|| self.scroll.top + usize::from(at.y - area.y));
        self.scroll.selected = row.filter(|row| *row < self.row_count())?;
        is_double.then(|| self.choice())?
    }

    fn search(&mut self, jobs: &Jobs) {
        self.is_accepted = false;
        if self.topic == Topic::Text {
            let (literal, regex) = (pattern(self.typed()), regex(self.typed()));
            let what = if self.is_regex {
                regex.or(literal).map(|it| Gather::Text(it, None))
            } else {
                literal.map(|it| Gather::Text(it, regex))
            };
            *self = Self {
                field: std::mem::take(&mut self.field),
                is_regex: self.is_regex,
                ..Self::new(Topic::Text, what.map(|what| gather::start(what, jobs)))
            };
        } else {
            self.refilter();
        }
    }

    fn refilter(&mut self) {
        let typed = self.place().map_or_else(|| self.typed().into(), |place| place.path.display().to_string());
        let typed = if self.topic == Topic::Symbols { typed.replace("::", ".") } else { typed };
        if self.ranking.set_query(typed.strip_prefix("./").unwrap_or(&typed)) {
            self.scroll = Scroll::default();
        }
    }

    /// Whether the first row may yet change.
    fn is_waiting(&self) -> bool {
        self.home_rows().is_empty()
            && (self.progress == Gathering::More || (self.typed().is_empty() && self.home.1.is_some()))
    }

    fn extend(&mut self, Batch { items, progress, start }: Batch) {
        let (above, selected) = (self.home_rows().len(), self.scroll.selected);
        let kept = self.ranking.extend(items, selected.checked_sub(above).filter(|_| selected > 0));
        let kept = kept.map(|row| row + above).or((selected < above).then_some(selected));
        if self.topic == Topic::Symbols && progress != Gathering::More && selected == 0 {
            self.ranking.settle_order();
        }
        (self.progress, self.scroll.selected) =
            (progress, start.filter(|_| self.typed().is_empty()).or(kept).unwrap_or(0));
    }

    /// Takes in the items that have been found. Gives a choice if that ends the picker.
    pub fn poll(&mut self, cx: &mut Context) -> Option<Choice> {
        while let Some(batch) = self.job.as_mut().and_then(Job::take) {
            self.extend(batch);
        }
        while let Some(Batch { items, progress, .. }) = self.home.1.as_mut().and_then(Job::take) {
            self.home.0.extend(items);
            self.home.1.take_if(|_| progress == Gathering::Done);
        }
        match self.progress {
            Gathering::Refused(why) => {
                cx.notify(Role::Warning, why);
                Some(Choice::None)
            }
            _ if self.is_waiting() => None,
            Gathering::More | Gathering::Done | Gathering::AsRegex | Gathering::Cut(_) => {
                std::mem::take(&mut self.is_accepted).then(|| self.choice()).flatten()
            }
        }
    }

    fn rows(&self) -> Rect {
        split_top(self.area, 2).1
    }

    pub fn settle(&mut self, area: Rect) {
        self.area = area;
        self.scroll.fit(self.row_count(), self.rows().height);
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        let (title, nothing) = match self.topic {
            Topic::Files if !self.home_rows().is_empty() => ("Start here, or type to find a file", ""),
            Topic::Files => ("Files", "No file matches. Enter opens an ignored or outside file by its path."),
            Topic::Outline => ("Outline", "No symbol matches."),
            Topic::Symbols => ("Symbols in the project", "No symbol matches."),
            Topic::Text if self.typed().is_empty() => (
                "Text in the project",
                "Type the text to find. It is tried as a regex if no line holds it, or after C-r.",
            ),
            Topic::Text => ("Text in the project", "No file holds this text."),
            Topic::Matches => ("Which one?", "No symbol matches."),
            Topic::Trail => ("Trail", "No stop matches."),
            Topic::Logs => ("Agent logs of this workspace", "No log matches."),
        };
        let (matched, total) = (self.ranking.matched(), self.ranking.total());
        let count = span(if matched == total { total.to_string() } else { format!("{matched}/{total}") }, Role::Dim);
        let progress = match self.progress {
            Gathering::More => Some(span("searching…", Role::Warning)),
            Gathering::Cut(why) | Gathering::Refused(why) => Some(span(why, Role::Warning)),
            Gathering::AsRegex => Some(span("as a regex", Role::Key)),
            Gathering::Done => self.is_regex.then(|| span("as a regex", Role::Key)),
        };
        canvas.title(self.area, &[span(title, Role::Focus)], &rich::joined(progress.into_iter().chain([count]), " · "));
        self.field.draw(split_top(inside(self.area), 1).0, "› ", canvas);
        if self.row_count() == 0 && self.home.1.is_none() && self.progress != Gathering::More {
            canvas.text(padded(self.rows()), nothing, Role::Dim);
        }
        let visible = self.scroll.visible(self.row_count(), self.rows().height);
        let marks = if self.typed().is_empty() { Vec::new() } else { self.ranking.marks(visible.clone()) };
        for ((row, index), marks) in
            self.rows().rows().zip(visible).zip(marks.into_iter().chain(std::iter::repeat(Vec::new())))
        {
            let Some(item) = self.item(index) else { continue };
            let lead = match index.checked_sub(self.home_rows().len()).filter(|_| !self.home_rows().is_empty()) {
                Some(file) => format!("{:9}", if file == 0 { "files" } else { "" }),
                None => item.lead.to_string(),
            };
            let is_selected = index == self.scroll.selected;
            canvas.tinted(row, is_selected.then_some(Role::Selection), |canvas| {
                let row = canvas.text(row, if is_selected { "▸ " } else { "  " }, Role::Focus);
                // The name is shown whole before its detail is.
                let spare = usize::from(row.width).saturating_sub(glyph::width(&lead) + glyph::width(&item.name) + 3);
                let (half, for_detail) = (usize::from(row.width / 2), spare.max(usize::from(row.width / 4)));
                let row =
                    canvas.right(row, &[span(format!(" {} ", glyph::keep_end(&item.detail, for_detail)), Role::Dim)]);
                let mut row = canvas.text(row, &glyph::keep_end(&lead, half), Role::Dim);
                // A path matters at its end, and found text where it was found.
                let keep = if self.topic == Topic::Files { item.name.len() } else { item.mark.end.into() };
                let excess = (glyph::width(&item.name[..keep]) + 1).saturating_sub(row.width.into());
                if excess > 1 {
                    row = canvas.text(row, "…", Role::Dim);
                }
                let marks: Vec<_> = marks.into_iter().map(|bytes| (bytes, Role::Hit)).collect();
                canvas.code(row, &item.name, Column(if excess > 1 { excess } else { 0 }), &[], &marks);
            });
        }
    }
}
