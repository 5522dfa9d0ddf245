//! The replay screen: what was asked, what came back, and where the agent went next.

use std::ops::Range;
use std::path::Path;

use ratatui::layout::Rect;
use symwalk::log::{Action as Did, Hit, Step};
use symwalk::seam::Position;
use symwalk::workspace::shorten_home;

use super::scene::Scene;
use super::update::{SPEEDS, USUAL_SPEED};
use super::{Again, Mode, Replay};
use crate::explorer::draw::{self, Canvas, numbered};
use crate::explorer::glyph::{self, Column};
use crate::explorer::keymap::Action;
use crate::explorer::layout::{centred, inside, padded, rows, split_bottom, split_top};
use crate::explorer::model::State;
use crate::explorer::rich::{self, Line, count, span};
use crate::explorer::theme::Role;

const LABEL: usize = 7;

/// The panes keep their places from step to step, so that an audience keeps its own.
pub struct Panes {
    facts: Rect,
    asked: Rect,
    pub result: Rect,
    pub steps: Rect,
}

impl Panes {
    pub fn of(replay: &Replay, body: Rect) -> Self {
        let (facts, rest) =
            split_top(body, 2 + u16::from(replay.log.task.is_some()) + replay.word_rows(padded(body).width.into()));
        let (rest, steps) = split_bottom(
            rest,
            (body.height.saturating_sub(8) / 3).max(4).min(if replay.following {
                u16::MAX
            } else {
                rows(replay.log.steps.len() + 1)
            }),
        );
        let (asked, result) = split_top(rest, (rest.height / 3).max(4));
        Self { facts, asked, result, steps }
    }
}

impl Replay {
    /// Rows for the agent's words: what the longest of them needs, up to two.
    fn word_rows(&self, cells: usize) -> u16 {
        let longest = self.log.steps.iter().filter_map(|step| Some(step.words.as_ref()?.len())).max();
        longest.map_or(0, |longest| if LABEL + longest < cells { 1 } else { 2 })
    }

    /// The steps that their pane lists: the current one, with the next below it.
    pub(super) fn listed(&self, pane: Rect) -> Range<usize> {
        centred(self.index, self.log.steps.len(), pane)
    }

    pub fn draw_header(&self, row: Rect, canvas: &mut Canvas) {
        let total = self.log.steps.len();
        let (badge, mode) = match self.mode {
            Mode::Live => ("LIVE", "following"),
            Mode::Playing => ("REPLAY", "playing"),
            Mode::Paused if self.index + 1 == total && self.complete && !self.following => ("REPLAY", "end"),
            Mode::Paused => ("REPLAY", "paused"),
        };
        let new = if self.following && self.mode == Mode::Paused { total.saturating_sub(self.seen) } else { 0 };
        let parts = [
            Some(span(badge, if self.mode == Mode::Live { Role::Error } else { Role::Focus })),
            (total > 0).then(|| {
                span(format!("step {}/{total}{}", self.index + 1, if self.complete { "" } else { "+" }), Role::Title)
            }),
            Some(span(mode, Role::Text)),
            (self.speed != USUAL_SPEED).then(|| span(format!("{}×", SPEEDS[self.speed]), Role::Text)),
            (new > 0).then(|| span(format!("{new} new"), Role::Warning)),
            (self.log.skipped_lines > 0)
                .then(|| span(format!("{} skipped", count(self.log.skipped_lines, "bad line")), Role::Warning)),
            self.log.scripted.then(|| span("a scripted tour", Role::Dim)),
        ];
        let seconds =
            self.step().and_then(|step| step.elapsed).filter(|_| !self.log.scripted).map(|elapsed| elapsed.as_secs());
        let clock =
            Vec::from_iter(seconds.map(|seconds| span(format!("+{:02}:{:02}", seconds / 60, seconds % 60), Role::Dim)));
        canvas.tinted(row, Some(Role::Bar), |canvas| {
            let row = canvas.right(padded(row), &clock);
            canvas.spans(row, &rich::joined(parts.into_iter().flatten(), "  "));
        });
    }

    pub fn hints(&self, state: &State) -> Line {
        let keys = [
            (Action::Play, if self.mode == Mode::Paused { "play" } else { "pause" }),
            (Action::NextStep, "next"),
            (Action::PreviousStep, "back"),
            (Action::AskAgain, "ask again"),
            (Action::Cancel, if self.again.is_some() { "close" } else { "explore" }),
            (Action::Rejoin, "follow"),
            (Action::Down, "results"),
            (Action::AgentText, "exact text"),
            (Action::Quit, "quit"),
        ];
        draw::hints(state, &keys)
    }

    pub fn draw(&self, state: &State, body: Rect, canvas: &mut Canvas) {
        let Some(scene) = self.scene.as_ref().filter(|_| self.step().is_some()) else {
            let waiting = if self.following { "Waiting for the agent's first call." } else { "Reading the log." };
            canvas.lines(
                padded(body),
                &rich::paragraphs(self.problem.as_deref().unwrap_or(waiting), Role::Text, body.width.into()),
            );
            return;
        };
        let panes = Panes::of(self, body);
        canvas.lines(padded(panes.facts), &self.facts(&scene.step, padded(panes.facts).width.into()));
        match scene.step.place() {
            Some(place) => {
                let title = if scene.step.is_lesser() { "read here" } else { "asked here" };
                let on_disk = scene.readable(&place).filter(|sheet| sheet.known.is_none() && !sheet.differs);
                let enclosing = on_disk.map(|sheet| state.outlines.qualified_name(&sheet.path, place.cursor.into()));
                let name = enclosing.filter(|name| !name.is_empty()).unwrap_or_else(|| short(&scene.step, &place.path));
                source(
                    scene,
                    &place,
                    &[span(title, Role::Title), span(" · ", Role::Dim), span(name, Role::Function)],
                    panes.asked,
                    2,
                    canvas,
                );
            }
            None => canvas.title(panes.asked, &[span("not asked from a place in the source", Role::Dim)], &[]),
        }
        self.draw_result(state, scene, panes.result, canvas);
        self.draw_steps(panes.steps, canvas);
    }

    fn facts(&self, step: &Step, cells: usize) -> Vec<Line> {
        let fact = |label: &str, spans: Line, most: usize| {
            let mut lines = rich::wrap(
                &[vec![span(format!("{label:LABEL$}"), Role::Dim)], spans].concat(),
                cells.saturating_sub(1),
                LABEL,
            );
            if lines.len() > most {
                lines[most - 1].push(span("…", Role::Dim));
            }
            lines.resize(most, Line::new());
            lines
        };
        let prose = |text: &Option<std::sync::Arc<str>>| {
            text.as_deref().unwrap_or_default().replace("**", "").split_whitespace().collect::<Vec<_>>().join(" ")
        };
        let mut lines = Vec::new();
        if self.log.task.is_some() {
            lines.extend(fact("Task", vec![span(prose(&step.task), Role::Text)], 1));
        }
        if let rows @ 1.. = self.word_rows(cells) {
            lines.extend(fact(
                if step.words.is_some() { "Said" } else { "" },
                vec![span(prose(&step.words), Role::Emphasis)],
                rows.into(),
            ));
        }
        let mut asked = vec![span(step.action.noun(), Role::Title)];
        match (&step.action, self.symbols.get(&self.index).cloned().flatten()) {
            (Did::Lsp(_), Some(symbol)) => asked.extend([span(" of ", Role::Text), span(symbol, Role::Code)]),
            (Did::Invalid { arguments: text } | Did::Grep { pattern: text, .. }, _) => {
                asked.push(span(format!(" {text}"), Role::Code))
            }
            (Did::Lsp(_) | Did::Read { .. }, _) => {}
        }
        if let Some(place) = step.place() {
            let place = format!("{}:{}", short(step, &place.path), place.cursor);
            let room = cells.saturating_sub(LABEL + rich::width(&asked) + 5);
            asked.extend([span(" at ", Role::Text), span(glyph::keep_end(&place, room), Role::Path)]);
        }
        lines.extend(fact("Asked", asked, 1));

        let failed = step.received.as_ref().is_some_and(|got| got.is_error);
        let mut got = vec![span(self.outcome(step), if failed { Role::Error } else { Role::Title })];
        if let Some(received) = &step.received {
            got.extend(
                received
                    .provider
                    .as_deref()
                    .map(|id| span(if id == "builtin" { " by name".into() } else { format!(" from {id}") }, Role::Dim)),
            );
            got.extend(received.notes.first().map(|note| span(format!(" · {note}"), Role::Warning)));
        }
        lines.extend(fact("Got", got, 1));
        lines
    }

    fn outcome(&self, step: &Step) -> String {
        if step.received.is_none() && self.following { "no answer yet".into() } else { step.outcome() }
    }

    /// The result where it is shown as text: a comparison, a hover, a failure.
    pub(super) fn text(&self, cells: usize) -> Vec<Line> {
        let Some(scene) = &self.scene else { return Vec::new() };
        match (&self.again, &self.hover, &scene.step.received) {
            (Some(Again::Waiting), ..) => vec![vec![span("Waiting for the server.", Role::Warning)]],
            (Some(Again::Refused(error)), ..) => rich::paragraphs(&error.to_string(), Role::Warning, cells),
            (Some(Again::Compared(difference, _)), ..) => {
                let mut lines = rich::paragraphs(
                    &difference.summary,
                    if difference.same { Role::Good } else { Role::Warning },
                    cells,
                );
                let row = |sign, hit: &Hit, role| {
                    vec![span(format!("{sign} {}:{}", short(&scene.step, &hit.path), hit.cursor), role)]
                };
                lines.extend(difference.removed.iter().map(|hit| row('-', hit, Role::Error)));
                lines.extend(difference.added.iter().map(|hit| row('+', hit, Role::Good)));
                lines
            }
            (None, Some(hover), _) => hover.lines.clone(),
            (None, None, Some(received)) if received.locations.is_empty() => {
                rich::paragraphs(&received.text, Role::Text, cells)
            }
            (None, None, _) => Vec::new(),
        }
    }

    fn draw_result(&self, state: &State, scene: &Scene, pane: Rect, canvas: &mut Canvas) {
        let hits = scene.step.hits();
        let Some(hit) = hits.get(scene.hit).filter(|_| self.again.is_none()) else {
            let (area, title) =
                (padded(inside(pane)), if self.again.is_some() { "asked again today" } else { "result" });
            let lines = self.text(area.width.into());
            let provider = match &self.again {
                Some(Again::Compared(_, Some(id))) if id.is_builtin() => {
                    Some(span("by name, with no server", Role::Warning))
                }
                Some(Again::Compared(_, id)) => id.as_ref().map(|id| span(id.as_str(), Role::Dim)),
                Some(Again::Waiting | Again::Refused(_)) | None => None,
            };
            let right =
                rich::joined(draw::extent(self.top, area.height, lines.len()).into_iter().chain(provider), " · ");
            canvas.title(pane, &[span(title, Role::Title)], &right);
            return canvas.lines(area, lines.iter().skip(self.top));
        };
        let place = |hit: &Hit, cells| {
            glyph::keep_end(&format!("{}:{}", short(&scene.step, &hit.path), hit.cursor.line), cells)
        };
        let number = if hits.len() > 1 { format!("result {}/{}", scene.hit + 1, hits.len()) } else { "result".into() };
        let title = [
            span(number, Role::Title),
            span(" · ", Role::Dim),
            span(place(hit, usize::from(pane.width) / 2), Role::Path),
        ];
        if hits.len() == 1 {
            return source(scene, hit, &title, pane, 4, canvas);
        }

        // Several results are listed, as the agent got them, and the chosen one is opened if there is room.
        let wanted = rows(hits.len() + 1).min((pane.height / 2).max(9));
        let (list, rest) = split_top(pane, if pane.height >= wanted + 4 { wanted } else { pane.height });
        source(scene, hit, &title, rest, 3, canvas);
        let height = usize::from(inside(list).height);
        let first = centred(scene.hit, hits.len(), list).start;
        let stale =
            hits.iter().skip(first).take(height).any(|hit| scene.readable(hit).is_some_and(|sheet| sheet.differs));
        let right = if stale {
            vec![span("files have changed since", Role::Warning)]
        } else {
            draw::extent(first, rows(height), hits.len())
        };
        canvas.title(list, &[span("results", Role::Title)], &right);
        let pad = hits
            .iter()
            .skip(first)
            .take(height)
            .map(|hit| glyph::width(&place(hit, usize::from(pane.width) * 3 / 8)))
            .max()
            .unwrap_or(0);
        for (row, (index, hit)) in inside(list).rows().zip(hits.iter().enumerate().skip(first)) {
            canvas.tinted(row, (index == scene.hit).then_some(Role::CursorLine), |canvas| {
                let row = canvas.text(row, if index == scene.hit { "▸ " } else { "  " }, Role::Focus);
                let next = self.log.followed_hit(self.index) == Some(index);
                let row = canvas.right(row, &Vec::from_iter(next.then(|| span(" next step ", Role::Good))));
                let row = canvas.text(row, &format!("{:pad$}  ", place(hit, pad)), Role::Dim);
                if let Some(sheet) = scene.readable(hit) {
                    let (snippet, mark) = sheet.excerpt(hit.cursor.into());
                    draw::excerpt(state, &snippet, mark, row, canvas);
                }
            });
        }
    }

    fn draw_steps(&self, pane: Rect, canvas: &mut Canvas) {
        let problem =
            Vec::from_iter(self.problem.as_deref().map(|problem| span(format!("{problem:.60}"), Role::Error)));
        canvas.title(pane, &[span("steps", Role::Title)], &problem);
        let digits = self.log.steps.len().to_string().len();
        for (row, index) in inside(pane).rows().zip(self.listed(pane)) {
            let (step, current) = (&self.log.steps[index], index == self.index);
            let about = match &step.action {
                Did::Lsp(call) => self
                    .symbols
                    .get(&index)
                    .cloned()
                    .flatten()
                    .unwrap_or_else(|| format!("{}:{}", call.file_path.display(), call.cursor())),
                Did::Read { path, .. } => short(step, path),
                Did::Invalid { arguments: text } | Did::Grep { pattern: text, .. } => text.clone(),
            };
            let role = if current {
                Role::Title
            } else if step.is_lesser() {
                Role::Dim
            } else {
                Role::Text
            };
            canvas.tinted(row, current.then_some(Role::CursorLine), |canvas| {
                let row = canvas.text(row, if current { "▸ " } else { "  " }, Role::Focus);
                let text =
                    format!("{:digits$} {:15} {:22} ", index + 1, step.action.noun(), glyph::keep_end(&about, 22));
                let row = canvas.text(row, &text, role);
                canvas.text(row, &self.outcome(step), Role::Dim);
            });
        }
    }
}

fn short(step: &Step, path: &str) -> String {
    if path.starts_with('/') { shorten_home(&step.relative(Path::new(path))) } else { path.into() }
}

/// A titled window onto a place, which stands `1/part` of the way down.
fn source(scene: &Scene, place: &Hit, title: &[rich::Span], pane: Rect, part: u16, canvas: &mut Canvas) {
    let (area, at) = (inside(pane), Position::from(place.cursor));
    let sheet = match scene.sheet(place) {
        Some(Ok(sheet)) => sheet,
        failure => {
            canvas.title(pane, title, &[]);
            let why = failure.and_then(|failure| failure.as_ref().err()).map_or_else(String::new, ToString::to_string);
            let text = format!(
                "{} {why}, and the log holds none of it. --root names the project's folder here.",
                short(&scene.step, &place.path)
            );
            return canvas.lines(padded(area), &rich::paragraphs(&text, Role::Warning, padded(area).width.into()));
        }
    };
    let badge = match &sheet.known {
        _ if !sheet.has_line(at.line) => Some(span("this line is not known", Role::Warning)),
        Some(_) if sheet.differs => Some(span("changed since: from the log", Role::Warning)),
        Some(_) => Some(span("from the log", Role::Dim)),
        None => sheet.differs.then(|| span("changed since: today's text", Role::Warning)),
    };
    canvas.title(pane, title, &Vec::from_iter(badge));

    let (text, mark) = (&*sheet.document.text, sheet.mark(at));
    let end = glyph::width(&text.line(at.line)[..mark.end]);
    let left = Column(if end + 12 > area.width.into() { end.saturating_sub(usize::from(area.width) / 2) } else { 0 });
    let last_top = if sheet.known.is_none() { text.line_count().saturating_sub(area.height.into()) } else { u32::MAX };
    let lines = at.line.saturating_sub((area.height / part).into()).min(last_top)..text.line_count();
    for (row, line) in area.rows().zip(lines.take(area.height.into()).filter(|&line| sheet.has_line(line))) {
        let current = line == at.line;
        let marks = Vec::from_iter(
            (current && !matches!(scene.step.action, Did::Read { .. })).then(|| (mark.clone(), Role::Hit)),
        );
        canvas.tinted(row, current.then_some(Role::CursorLine), |canvas| {
            let row = numbered(canvas, row, text, line, current);
            canvas.code(row, text.line(line), left, sheet.document.runs(line), &marks);
        });
    }
}
