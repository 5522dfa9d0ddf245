//! A replay's clock: which step is on, and when the next is due.

use std::sync::Arc;
use std::time::Duration;

use ratatui::layout::Rect;
use symwalk::log::{Log, Reader, Step};
use tokio::time::Instant;

use super::feed::{Fed, Feed};
use crate::explorer::context::Context;
use crate::explorer::keymap::Action;
use crate::explorer::paint::geometry::padded;
use crate::explorer::paint::{Canvas, Role, count, rich, span};

const SPEEDS: [f32; 6] = [0.5, 1.0, 1.5, 2.0, 4.0, 8.0];
const USUAL_SPEED: usize = 1;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Paused,
    Playing,
    /// Keeping up with a log that grows.
    Live,
}

pub struct Player {
    feed: Feed,
    log: Arc<Log>,
    /// Whether all that the file held has been read.
    is_complete: bool,
    /// Whether the file is being watched for more.
    is_following: bool,
    /// Why reading stopped.
    problem: Option<String>,
    index: usize,
    /// How many steps there were when following was paused.
    seen: usize,
    mode: Mode,
    /// An index into the speeds.
    speed: usize,
    /// When the current step came on screen.
    since: Instant,
    has_turned: bool,
}

impl Player {
    pub fn new(reader: Reader, mode: Mode, cx: &Context) -> Self {
        let (log, is_following) = (Arc::new(reader.log().clone()), mode == Mode::Live);
        let (is_complete, problem, index, seen, has_turned) = Default::default();
        let feed = Feed::start(reader, is_following, &cx.jobs);
        Self {
            feed,
            log,
            is_complete,
            is_following,
            problem,
            index,
            seen,
            mode,
            speed: USUAL_SPEED,
            since: cx.now,
            has_turned,
        }
    }

    pub fn log(&self) -> &Arc<Log> {
        &self.log
    }

    pub fn index(&self) -> usize {
        self.index
    }

    pub fn step(&self) -> Option<&Arc<Step>> {
        self.log.steps.get(self.index)
    }

    pub fn is_following(&self) -> bool {
        self.is_following
    }

    pub fn is_paused(&self) -> bool {
        self.mode == Mode::Paused
    }

    pub fn problem(&self) -> Option<&str> {
        self.problem.as_deref()
    }

    pub fn outcome(&self, step: &Step) -> String {
        if step.received.is_none() && self.is_following { "no answer yet".into() } else { step.outcome() }
    }

    /// Whether a step has been turned to since this was last called.
    pub fn take_turn(&mut self) -> bool {
        std::mem::take(&mut self.has_turned)
    }

    fn last(&self) -> usize {
        self.log.steps.len().saturating_sub(1)
    }

    /// Takes in what has been read. Gives how many of the earlier steps are still the same.
    pub fn poll(&mut self, now: Instant) -> usize {
        let mut kept = usize::MAX;
        while let Some(fed) = self.feed.take() {
            match fed {
                Fed::Log { log, is_complete } => kept = kept.min(self.grow(log, is_complete, now)),
                Fed::Problem(problem) => self.problem = Some(problem),
            }
        }
        kept
    }

    fn grow(&mut self, log: Log, is_complete: bool, now: Instant) -> usize {
        let kept = self.log.steps.iter().zip(&log.steps).take_while(|(old, new)| old.action == new.action).count();
        // What was written before following began is history, not news.
        let is_catching_up = self.mode == Mode::Live && (!self.is_complete || self.log.steps.is_empty());
        if let Some(error) = log.require_calls().err().filter(|_| is_complete && !self.is_following) {
            self.problem = Some(format!("The log {error}"));
        }
        (self.log, self.is_complete) = (Arc::new(log), self.is_complete || is_complete);
        if is_catching_up || self.index > self.last() {
            self.show(self.last(), now);
        }
        kept
    }

    /// False for an action that is not the clock's.
    pub fn act(&mut self, action: Action, now: Instant) -> bool {
        match action {
            Action::Rejoin => {
                (self.mode, self.is_following) = (Mode::Live, true);
                self.show(self.last(), now);
                self.feed.follow();
            }
            Action::Play if self.is_paused() => {
                self.mode = Mode::Playing;
                self.show(if self.index < self.last() || self.is_following { self.index + 1 } else { 0 }, now);
            }
            Action::Play => self.pause(),
            Action::NextStep | Action::NextHit | Action::PageDown => self.turn_to(self.index + 1, now),
            Action::PreviousStep | Action::PreviousHit | Action::PageUp | Action::Back => {
                self.turn_to(self.index.saturating_sub(1), now)
            }
            Action::Top | Action::LineStart => self.turn_to(0, now),
            Action::Bottom | Action::LineEnd => self.turn_to(self.last(), now),
            Action::Faster => self.speed = (self.speed + 1).min(SPEEDS.len() - 1),
            Action::Slower => self.speed = self.speed.saturating_sub(1),
            _ => return false,
        }
        true
    }

    fn show(&mut self, index: usize, now: Instant) {
        (self.index, self.since, self.has_turned) = (index.min(self.last()), now, true);
    }

    pub fn turn_to(&mut self, index: usize, now: Instant) {
        self.pause();
        self.show(index, now);
    }

    /// Gives the current step its whole time again.
    pub fn linger(&mut self, now: Instant) {
        self.since = now;
    }

    pub fn pause(&mut self) {
        if std::mem::replace(&mut self.mode, Mode::Paused) != Mode::Paused {
            self.seen = self.log.steps.len();
        }
    }

    /// Goes on if it is time. Gives when it next will be.
    pub fn advance(&mut self, now: Instant) -> Option<Instant> {
        if !self.is_paused() && self.index < self.last() && now >= self.since + self.hold() {
            self.show(self.index + 1, now);
        }
        let is_at_end = self.index >= self.last();
        if is_at_end && self.mode == Mode::Playing && self.is_complete {
            self.mode = if self.is_following { Mode::Live } else { Mode::Paused };
        }
        (!self.is_paused() && !is_at_end).then(|| self.since + self.hold())
    }

    /// Long enough to read the step; when live, short enough to keep up.
    fn hold(&self) -> Duration {
        let behind = self.log.steps.len().saturating_sub(self.index + 1);
        let millis = match self.step() {
            _ if self.mode == Mode::Live => 1500 / behind.clamp(1, 10),
            Some(step) if !step.is_lesser() => 3000 + 30 * step.words.as_ref().map_or(0, |words| words.len().min(140)),
            _ => 1200,
        };
        Duration::from_millis(millis as u64).div_f32(SPEEDS[self.speed])
    }

    pub fn draw_header(&self, row: Rect, canvas: &mut Canvas) {
        let total = self.log.steps.len();
        let (badge, mode) = match self.mode {
            Mode::Live => ("LIVE", "following"),
            Mode::Playing => ("REPLAY", "playing"),
            Mode::Paused if self.index + 1 == total && self.is_complete && !self.is_following => ("REPLAY", "end"),
            Mode::Paused => ("REPLAY", "paused"),
        };
        let new = if self.is_following && self.mode == Mode::Paused { total.saturating_sub(self.seen) } else { 0 };
        let parts = [
            Some(span(badge, if self.mode == Mode::Live { Role::Error } else { Role::Focus })),
            (total > 0).then(|| {
                span(format!("step {}/{total}{}", self.index + 1, if self.is_complete { "" } else { "+" }), Role::Title)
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
}
