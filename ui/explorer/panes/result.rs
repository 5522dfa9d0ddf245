//! One question about a symbol: how it stands, and its answer as a list or a text under a message.

use std::path::Path;

use ratatui::layout::Rect;
use symwalk::seam::{Code, Error};
use tokio::time::Instant;

use super::list::{ListPane, Site};
use super::text::TextPane;
use super::update::{Content, Reply, Update};
use crate::explorer::context::Context;
use crate::explorer::keymap::Action;
use crate::explorer::paint::geometry::{inside, padded, rows, split_bottom, split_top};
use crate::explorer::paint::{Canvas, Line, Role, Span, rich, span};
use crate::explorer::work::{Job, Jobs};

/// Cells of a title row that are frame and not text.
pub const FRAME: usize = 6;

#[derive(Default)]
pub enum Status {
    #[default]
    Unasked,
    Waiting {
        since: Instant,
    },
    /// The server's answer is on show, and this many other occurrences are still to be checked.
    Checking {
        left: usize,
    },
    Cancelled,
    Failed(Error),
    Answered(Reply),
}

/// Who gave what a pane holds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
enum Holding {
    #[default]
    Nothing,
    StandIn,
    Answer,
}

#[derive(Default)]
pub struct ResultPane {
    status: Status,
    job: Option<Job<Update>>,
    holding: Holding,
    list: ListPane,
    text: TextPane,
    /// The confirmed hits in the list's order, if they are few.
    first_sites: Vec<Site>,
    /// Files have changed since it was asked.
    is_stale: bool,
    /// With its title row.
    area: Rect,
}

/// No symbol is declared in more places.
const FIRST_SITES: usize = 200;

impl ResultPane {
    pub fn status(&self) -> &Status {
        &self.status
    }

    pub fn list(&self) -> &ListPane {
        &self.list
    }

    pub fn list_mut(&mut self) -> &mut ListPane {
        &mut self.list
    }

    pub fn first_sites(&self) -> &[Site] {
        &self.first_sites
    }

    pub fn is_asked(&self) -> bool {
        !matches!(self.status, Status::Unasked)
    }

    pub fn is_waiting(&self) -> bool {
        matches!(self.status, Status::Waiting { .. } | Status::Checking { .. })
    }

    pub fn failure(&self) -> Option<Code> {
        if let Status::Failed(error) = &self.status { Some(error.code) } else { None }
    }

    pub fn reply(&self) -> Option<&Reply> {
        if let Status::Answered(reply) = &self.status { Some(reply) } else { None }
    }

    pub fn is_stale(&self) -> bool {
        self.is_stale
    }

    pub fn has_list(&self) -> bool {
        !self.list.is_empty()
    }

    pub fn has_text(&self) -> bool {
        self.text.prose().is_some()
    }

    pub fn has_stand_in(&self) -> bool {
        self.holding == Holding::StandIn && (self.has_list() || self.has_text())
    }

    pub fn is_by_name(&self) -> bool {
        self.has_stand_in() || self.reply().is_some_and(|reply| reply.provider.is_builtin())
    }

    /// The rows that would show all of it.
    pub fn height(&self) -> usize {
        self.text.height() + self.list.counts().rows
    }

    pub fn text_height(&self) -> usize {
        self.text.height()
    }

    /// What it holds stays until the job has something newer.
    pub fn ask(&mut self, job: Job<Update>, now: Instant) {
        (self.job, self.status, self.is_stale) = (Some(job), Status::Waiting { since: now }, false);
        self.list.forget_fills();
    }

    /// Drops the job. A pane that was waiting takes `status`, and gives true.
    pub fn give_up(&mut self, status: Status) -> bool {
        let was_waiting = self.is_waiting();
        if was_waiting {
            (self.job, self.status) = (None, status);
        }
        was_waiting
    }

    pub fn outdate(&mut self, has_changed: impl Fn(&Path) -> bool, is_related: bool) {
        self.is_stale |= self.is_asked() && (self.list.outdate(has_changed) || is_related);
    }

    /// Takes in what its jobs have sent. Gives whether the answer has changed.
    pub fn poll(&mut self, jobs: &Jobs) -> bool {
        let mut has_changed = false;
        while let Some(update) = self.job.as_mut().and_then(Job::take) {
            has_changed = true;
            match update {
                Update::StandIn(_) if self.holding == Holding::Answer => {}
                Update::StandIn(content) => self.hold(content, Holding::StandIn),
                Update::Partial { content, left } => {
                    content.into_iter().for_each(|content| self.hold(content, Holding::Answer));
                    self.status = Status::Checking { left };
                }
                Update::Answered(content, reply) => {
                    self.hold(content, Holding::Answer);
                    self.status = Status::Answered(reply);
                }
                Update::Refined(_) if self.is_stale => {}
                Update::Refined(content) => self.hold(content, Holding::Answer),
                Update::Failed(error) => {
                    // An earlier answer must not pass for a new one.
                    if self.holding == Holding::Answer {
                        (self.list, self.text, self.first_sites, self.holding) = Default::default();
                    }
                    self.status = Status::Failed(error);
                }
            }
        }
        self.list.poll(jobs);
        has_changed
    }

    fn hold(&mut self, content: Content, holding: Holding) {
        self.holding = holding;
        match content {
            Content::Text(prose) => self.text.set_prose(prose),
            Content::Rows(rows) => {
                let hits = rows.iter().filter(|row| !row.is_unconfirmed).flat_map(|row| row.children.known());
                self.first_sites = hits.filter_map(|row| row.site.clone()).take(FIRST_SITES).collect();
                self.list.set_rows(rows);
            }
        }
    }

    /// False for an action that is not this pane's.
    pub fn act(&mut self, action: Action) -> bool {
        let folds = matches!(action, Action::Left | Action::Right | Action::Fold | Action::FoldAll);
        if self.has_list() { self.list.act(action) } else { self.text.act(action) || folds }
    }

    /// One notch of the wheel moves a list by a row, and a text by `lines`.
    pub fn wheel(&mut self, lines: i64) {
        if self.has_list() { self.list.move_by(lines.signum()) } else { self.text.scroll(lines) }
    }

    pub fn copy(&self, cx: &mut Context) {
        if self.has_list() {
            cx.copy(&self.list.export(), &rich::count(self.list.hit_count(), "hit"));
        } else {
            cx.copy(&self.text.to_copy(), "the text");
        }
    }

    /// Sets what stands above the answer, and wraps the text. Its height is known after this.
    pub fn word(&mut self, message: Vec<Line>, width: u16, cx: &mut Context) {
        self.text.set_lines(message);
        self.text.wrap(width, &mut cx.colours);
    }

    /// Notes leave the list half of the pane; a failure, only a few rows.
    fn split(&self) -> (Rect, Rect) {
        let area = inside(self.area);
        if !self.has_list() {
            return split_top(area, area.height);
        }
        let kept =
            rows(self.list.counts().rows).min(if self.failure().is_some() { 3 } else { area.height.div_ceil(2) });
        split_top(area, rows(self.text.height()).min(area.height.saturating_sub(kept).max(1)))
    }

    pub fn settle(&mut self, area: Rect, cx: &mut Context) {
        self.area = area;
        let (text, list) = self.split();
        if self.has_list() {
            self.text.scroll_to_top();
        }
        self.text.place(padded(text));
        self.list.settle(list, cx);
    }

    /// Who gave what it holds.
    pub fn source(&self) -> Line {
        let server = || self.reply().map(|reply| span(reply.provider.as_str(), Role::Dim));
        Vec::from_iter(self.is_by_name().then(|| span("by name", Role::Warning)).or_else(server))
    }

    pub fn draw(&self, title: &[Span], has_focus: bool, cx: &Context, canvas: &mut Canvas) {
        let extent = if self.has_list() { Line::new() } else { self.text.extent() };
        let right = rich::joined(extent.into_iter().chain(self.source()), " · ");
        let fits = rich::width(title) + rich::width(&right) + FRAME <= usize::from(self.area.width);
        canvas.title(self.area, title, &if fits { right } else { self.source() });
        self.text.draw(canvas);
        let text = self.split().0;
        if self.has_list() && !text.is_empty() && self.text.height() > usize::from(text.height) {
            let keys = [Action::NextPane, Action::Zoom].map(|action| cx.keymap.hint(action));
            let more = [span(format!(" … {} shows all", keys[usize::from(has_focus)..].join(" ")), Role::Key)];
            let last = split_bottom(text, 1).1;
            canvas.clear(
                Rect { x: last.right().saturating_sub(rows(rich::width(&more))).max(last.x), ..last }
                    .intersection(last),
            );
            canvas.right(last, &more);
        }
        if self.has_list() {
            self.list.draw(has_focus, cx, canvas);
        }
    }
}
