//! What the source pane shows, and its keys.

use std::sync::Arc;

use ratatui::layout::{Position, Rect};
use regex::Regex;
use symwalk::seam::Range;
use symwalk::text::{self, Offset};
use symwalk::tool::Cursor;

use super::labels::Labels;
use super::lines::{Lines, pinned_snippet, visible_bytes};
use super::motion::{self, Moved};
use super::strips::{self, Strip};
use super::view::{View, gutter};
use crate::explorer::context::Context;
use crate::explorer::keymap::Action;
use crate::explorer::paint::geometry::{inside, padded, split_top};
use crate::explorer::paint::glyph::{self, Column};
use crate::explorer::paint::{Canvas, Line, Role, rich, span};
use crate::explorer::panes::pattern::whole_word;
use crate::explorer::panes::scroll::vertical;
use crate::explorer::place::{Direction, Spot, Target};
use crate::explorer::store::{Document, Need, Painted};
use crate::explorer::work::Job;

/// In a larger file, a motion that may cross all of it is a job.
const QUICK_BYTES: usize = 500_000;

#[derive(Default)]
pub struct SourcePane {
    /// Where the reader is.
    view: Option<View>,
    /// What is shown without going there, and the place that was asked for.
    preview: Option<(Target, View)>,
    /// Takes the place of the preview's file on disk.
    stage: Option<Stage>,
    search: Option<Regex>,
    shows_matches: bool,
    is_wrapped: bool,
    labels: Option<Labels>,
    motion: Option<Job<Moved>>,
    /// With its title row.
    area: Rect,
}

/// A text that is given to the pane, as a replay gives what an agent saw.
pub struct Stage {
    /// Or why there is none.
    pub document: Result<Arc<Document>, String>,
    /// If only some lines are real, those.
    pub known: Option<Vec<u32>>,
}

/// What a screen adds to the pane when it is drawn.
#[derive(Default)]
pub struct Dress<'a> {
    /// The left and right of the title row, in place of the file's name and its badges.
    pub title: Option<(Line, Line)>,
    pub hits: &'a [Range],
    pub has_focus: bool,
    pub has_cursor: bool,
    pub is_zoomed: bool,
}

impl SourcePane {
    pub fn view(&self) -> Option<&View> {
        self.view.as_ref()
    }

    /// A preview, else where the reader is.
    pub fn shown(&self) -> Option<&View> {
        self.preview.as_ref().map(|(_, view)| view).or(self.view())
    }

    pub fn previewed(&self) -> Option<&Target> {
        self.preview.as_ref().map(|(target, _)| target)
    }

    pub fn rows(&self) -> u16 {
        inside(self.area).height
    }

    /// The reader's own view with its text, once that has been read.
    pub fn own<'a>(&self, cx: &'a Context) -> Option<(&View, &'a Arc<Document>)> {
        Some((self.view()?, cx.files.get(self.view()?.path())?))
    }

    pub fn document<'a>(&'a self, cx: &'a Context) -> Option<&'a Arc<Document>> {
        match &self.stage {
            Some(stage) => stage.document.as_ref().ok(),
            None => cx.files.get(self.shown()?.path()),
        }
    }

    /// Whether the next key would act on a cursor that is not yet where it will be.
    pub fn is_behind(&self, cx: &Context) -> bool {
        self.motion.is_some() || self.view().is_some_and(|view| cx.files.is_unread(view.path()))
    }

    pub fn lacks_its_text(&self, cx: &Context) -> bool {
        self.stage.is_none() && self.shown().is_some_and(|view| cx.files.is_unread(view.path()))
    }

    pub fn open(&mut self, view: View) {
        (self.view, self.preview, self.motion) = (Some(view), None, None);
    }

    /// The view that going to `target` gives. The window stays if it shows the target in its first `rows`.
    pub fn view_of(&self, target: Target, rows: u16) -> View {
        let previewed = self.preview.as_ref().filter(|(previewed, _)| *previewed == target);
        previewed.map_or_else(|| View::new(target, self.view(), rows), |(_, view)| view.clone())
    }

    pub fn preview(&mut self, target: Option<Target>, area: Rect) {
        if target.as_ref() != self.previewed() {
            self.preview = target.map(|target| (target.clone(), View::new(target, self.shown(), inside(area).height)));
        }
    }

    /// Shows `target` in a given text, `1/part` of the way down the pane.
    pub fn stage(&mut self, target: Target, stage: Stage, area: Rect, part: u16) {
        let view = match &stage.document {
            Ok(document) => View::fixed(target.clone(), document, inside(area).as_size(), part, stage.known.is_none()),
            Err(_) => View::new(target.clone(), None, 0),
        };
        (self.preview, self.stage) = (Some((target, view)), Some(stage));
    }

    pub fn move_to(&mut self, spot: Spot, cx: &Context) {
        self.motion = None;
        if let Some((view, document)) =
            self.view.as_mut().and_then(|view| cx.files.get(view.path()).map(|it| (view, it)))
        {
            view.move_to(document, spot);
        }
    }

    /// Gives whether long lines are now wrapped.
    pub fn toggle_wrap(&mut self) -> bool {
        self.is_wrapped = !self.is_wrapped;
        self.is_wrapped
    }

    fn strips(&self, view: &View, document: &Document) -> Vec<Strip> {
        let cells = self.area.width.saturating_sub(gutter(document));
        let mut all = if self.is_wrapped {
            strips::wrapped(document, view, cells, self.rows())
        } else {
            strips::cut(document, view, self.rows())
        };
        let known = self.stage.as_ref().and_then(|stage| stage.known.as_deref());
        all.retain(|strip| known.is_none_or(|known| known.binary_search(&strip.line).is_ok()));
        all
    }

    pub fn act(&mut self, action: Action, cx: &mut Context) {
        let rows = self.rows();
        let Some((view, document)) =
            self.view.as_mut().and_then(|view| cx.files.get(view.path()).map(|it| (view, it.clone())))
        else {
            return;
        };
        let from = document.spot(view.at());
        self.motion = None;
        match (vertical(action, rows), action) {
            (Some(lines @ (1 | -1)), _) => view.move_by_lines(&document, lines),
            (Some(lines), _) => view.page(&document, lines, rows),
            (None, Action::Labels) => self.show_labels(cx),
            (None, Action::NextMatch) => self.find(1, Direction::Forward, cx),
            (None, Action::PreviousMatch) => self.find(0, Direction::Backward, cx),
            (None, Action::SearchWord) => {
                let Some(word) = motion::word_from(&document, from) else { return };
                view.move_to(&document, Spot { byte: word.start, ..from });
                self.search = whole_word(&document.line(from.line)[word]);
                self.find(1, Direction::Forward, cx);
            }
            (None, _) => match motion::within_line(action, &document, from) {
                Some(spot) => view.move_to(&document, spot),
                None => self.travel(
                    move |document, painted| Moved::to(motion::across_lines(action, document, painted, from)),
                    cx,
                ),
            },
        }
    }

    pub fn scroll(&mut self, lines: i64, cx: &Context) {
        let (rows, document) = (self.rows(), self.document(cx).cloned());
        if let Some((view, document)) = self.preview.as_mut().map(|(_, view)| view).or(self.view.as_mut()).zip(document)
        {
            view.scroll(&document, lines, rows);
        }
    }

    /// Sets what `n` looks for.
    pub fn set_search(&mut self, pattern: Option<Regex>) {
        self.search = pattern;
    }

    /// Goes to the next match from `skipped` bytes after the cursor.
    pub fn find(&mut self, skipped: usize, direction: Direction, cx: &mut Context) {
        self.shows_matches = true;
        let Some((pattern, (view, document))) = self.search.clone().zip(self.own(cx)) else { return };
        let from = Offset(document.offset(view.at()).0 + skipped);
        self.travel(move |document, _| motion::search(document, &pattern, from, direction), cx);
    }

    /// Returns whether any were shown.
    pub fn hide_matches(&mut self) -> bool {
        std::mem::take(&mut self.shows_matches)
    }

    fn travel(&mut self, seek: impl FnOnce(&Document, &Painted) -> Moved + Send + 'static, cx: &mut Context) {
        let Some((_, document)) = self.own(cx) else { return };
        if document.text().as_str().len() <= QUICK_BYTES {
            return self.arrive(seek(document, cx.colours.of(document)), cx);
        }
        let (document, painted) = (document.clone(), cx.colours.of(document).clone());
        self.motion = Some(cx.jobs.compute(move |_| seek(&document, &painted)));
    }

    fn arrive(&mut self, Moved { spot, notice }: Moved, cx: &mut Context) {
        spot.into_iter().for_each(|spot| self.move_to(spot, cx));
        notice.into_iter().for_each(|notice| cx.notify(notice.role, notice.text));
    }

    fn show_labels(&mut self, cx: &mut Context) {
        let Some((view, document)) = self.shown().zip(self.document(cx)) else { return };
        let (cells, painted) = (self.area.width.saturating_sub(gutter(document) + 1), cx.colours.of(document));
        let names = |Strip { line, left }| {
            let shown = visible_bytes(document, line, left, cells);
            let starts =
                text::identifiers(&document.line(line)[shown.clone()]).map(move |word| shown.start + word.start);
            let spots = starts.map(move |byte| Spot { line, byte }).filter(|spot| painted.is_a_name(*spot));
            let is_in_window = move |spot: &Spot| document.glyph_at(*spot).is_some_and(|glyph| glyph.column >= left);
            spots
                .filter(|spot| document.word_at(*spot).is_some_and(|word| word.start == spot.byte))
                .filter(is_in_window)
        };
        match Vec::from_iter(self.strips(view, document).into_iter().skip(self.pinned(cx).len()).flat_map(names)) {
            spots if spots.is_empty() => cx.notify(Role::Dim, "There are no names on screen."),
            spots => {
                self.labels = Some(Labels::new(spots, document.spot(view.at()), |spot| {
                    document
                        .word_at(spot)
                        .is_some_and(|word| document.line(spot.line)[word.end..].starts_with(['(', '!']))
                }))
            }
        }
    }

    pub fn has_labels(&self) -> bool {
        self.labels.is_some()
    }

    /// Takes a letter of a label, and gives its spot once it is complete. Anything else ends the labels.
    pub fn label_key(&mut self, letter: Option<char>) -> Option<Spot> {
        let (mut labels, letter) = self.labels.take().zip(letter)?;
        let spot = labels.narrow(letter);
        self.labels = Some(labels).filter(|labels| spot.is_none() && !labels.all().is_empty());
        spot
    }

    /// The spot under a cell of the screen.
    pub fn spot_at(&self, at: Position, cx: &Context) -> Option<Spot> {
        let (view, document) = self.shown().zip(self.document(cx)).filter(|_| inside(self.area).contains(at))?;
        let row = at.y - inside(self.area).y;
        let (strips, pinned) = (self.strips(view, document), self.pinned(cx).get(usize::from(row)).copied());
        let Strip { line, left } = pinned
            .map(|line| Strip { line, left: view.left() })
            .or(strips.get(usize::from(row)).or(strips.last()).copied())?;
        let column = Column(left.0 + usize::from((at.x - self.area.x).saturating_sub(gutter(document))));
        Some(Spot { line, byte: document.glyph_in(line, column).map_or(0, |glyph| glyph.bytes.start) })
    }

    /// The lines of the declarations that enclose the cursor and begin above the pane.
    fn pinned(&self, cx: &Context) -> Vec<u32> {
        let Some(view) = self.shown().filter(|_| self.stage.is_none() && !self.is_wrapped) else { return Vec::new() };
        let room = view.at().line.saturating_sub(view.top()).min((self.rows() / 8).min(2).into());
        let enclosing = cx.outlines.enclosing(view.path(), view.at());
        let mut lines: Vec<_> = enclosing.iter().map(|symbol| symbol.name_range.start.line).collect();
        lines.dedup();
        // A pinned line covers one at the top, which may be the next declaration.
        let above = (0..).zip(&lines).take_while(|&(covered, &line)| line < view.top() + covered.min(room)).count();
        lines.truncate(above);
        lines.split_off(above.saturating_sub(room as usize))
    }

    pub fn settle(&mut self, area: Rect, cx: &mut Context) {
        self.area = area;
        if let Some(moved) = Job::finish(&mut self.motion) {
            self.arrive(moved, cx);
        }
        let preview = self.preview.as_mut().filter(|_| self.stage.is_none()).map(|(_, view)| (view, Need::Preview));
        // Behind a preview the reader's own view follows its text, but keeps its window.
        let mut size = inside(area).as_size();
        for (view, need) in preview.into_iter().chain(self.view.as_mut().map(|view| (view, Need::Read))) {
            cx.files.want(view.path(), need, &cx.jobs);
            if let Some(document) = cx.files.get(view.path()) {
                view.fit(document, size);
                cx.outlines.want(view.path(), Some(document), &cx.jobs);
            }
            size.height = 0;
        }
        if let Some((view, document)) = self.shown().zip(self.document(cx).cloned()) {
            cx.colours.want_lines(&document, view.lines(self.rows()));
            self.pinned(cx).into_iter().for_each(|line| cx.colours.want_snippet(&pinned_snippet(&document, line)));
        }
    }

    pub fn draw(&self, dress: Dress, cx: &Context, canvas: &mut Canvas) {
        let body = inside(self.area);
        let Some(view) = self.shown() else {
            canvas.title(self.area, &[span("no file", Role::Dim)], &[]);
            let keys = [(Action::Files, "files"), (Action::Symbols, "symbols"), (Action::SearchProject, "text")];
            canvas.spans(padded(split_top(body, 1).1), &cx.hints(&keys));
            return;
        };
        let (left, right) = dress.title.clone().unwrap_or_else(|| self.title(view, &dress, cx));
        canvas.title(self.area, &left, &right);
        let Some(document) = self.document(cx) else {
            let (text, role) = match (&self.stage, cx.files.failure(view.path())) {
                (Some(Stage { document: Err(why), .. }), _) => (why.clone(), Role::Warning),
                (_, Some(error)) => (format!("{} {error}.", cx.short_path(view.path())), Role::Warning),
                (_, None) => ("Reading the file.".into(), Role::Dim),
            };
            return canvas.lines(padded(body), &rich::paragraphs(&text, role, padded(body).width.into()));
        };
        let lines = Lines {
            document,
            view,
            colours: &cx.colours,
            pinned: &self.pinned(cx),
            strips: &self.strips(view, document),
            is_wrapped: self.is_wrapped,
            hits: dress.hits,
            search: self.search.as_ref().filter(|_| self.shows_matches),
            labels: self.labels.as_ref(),
            has_cursor: dress.has_cursor && self.preview.is_none(),
        };
        lines.draw(body, canvas);
    }

    fn title(&self, view: &View, dress: &Dress, cx: &Context) -> (Line, Line) {
        let document = self.document(cx);
        let is_past_the_end =
            |target: &Target| document.is_some_and(|document| target.at.line >= document.line_count());
        let badges = [
            (document.is_some_and(|document| document.text().replaced()), "invalid UTF-8 replaced", Role::Warning),
            (self.previewed().is_some_and(is_past_the_end), "past the end", Role::Warning),
            (view.is_lost(), "this stop's text is gone", Role::Warning),
            (!view.path().starts_with(cx.root()), "outside root", Role::Warning),
            (self.preview.is_some(), "preview", Role::Dim),
            (dress.is_zoomed, "zoom", Role::Dim),
        ];
        let badges =
            rich::joined(badges.into_iter().filter(|badge| badge.0).map(|(_, text, role)| span(text, role)), " · ");
        let (position, enclosing) =
            (format!(" {}", Cursor::from(view.at())), cx.outlines.qualified_name(view.path(), view.at()));
        let room = usize::from(self.area.width).saturating_sub(rich::width(&badges) + position.len() + 7);
        let path = glyph::keep_end(
            &cx.short_path(view.path()),
            room.saturating_sub((glyph::width(&enclosing) + 3).min(room / 2)),
        );
        let enclosing = glyph::keep_end(&enclosing, room.saturating_sub(glyph::width(&path) + 3));
        let mut left =
            vec![span(path, if dress.has_focus { Role::Focus } else { Role::Title }), span(position, Role::Text)];
        if !enclosing.is_empty() {
            left.extend([span(" · ", Role::Dim), span(enclosing, Role::Function)]);
        }
        (left, badges)
    }
}
