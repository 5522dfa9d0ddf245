//! A replay's keys, events and clock.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use symwalk::log::{Log, Reader};
use symwalk::seam::{Operation, Position};
use symwalk::workspace::shorten_home;

use super::draw::Panes;
use super::{Again, Mode, Replay, ReplayEffect, ReplayEvent};
use crate::explorer::event::Effect;
use crate::explorer::highlight::{Task, language_of};
use crate::explorer::keymap::Action;
use crate::explorer::layout::{Layout, inside, padded};
use crate::explorer::model::{AskingTrust, HoverText, PageKind, PromptKind, State, Target};
use crate::explorer::theme::Role;

pub const SPEEDS: [f32; 6] = [0.5, 1.0, 1.5, 2.0, 4.0, 8.0];
pub const USUAL_SPEED: usize = 1;

impl State {
    pub(super) fn begin_replay(&mut self, reader: Reader, mode: Mode) {
        let following = mode == Mode::Live;
        self.replay = Some(Replay {
            detour: false,
            log: Arc::new(reader.log().clone()),
            complete: false,
            following,
            problem: None,
            index: 0,
            seen: 0,
            mode,
            speed: USUAL_SPEED,
            since: self.now,
            hit: None,
            top: 0,
            scene: None,
            hover: None,
            symbols: HashMap::new(),
            again: None,
        });
        if let Some(root) = reader.log().root.as_deref().filter(|root| !reader.log().scripted && **root != *self.root) {
            let text = format!("Files of {} are looked for in {}.", shorten_home(root), shorten_home(&self.root));
            self.notify(Role::Dim, text);
        }
        // A replay starts no server, so it has nothing to ask until the user does.
        self.asking_trust = AskingTrust::Later;
        self.effects.push(Effect::Replay(ReplayEffect::Read { reader: Box::new(reader), follow: following }));
    }

    pub fn replay_event(&mut self, event: ReplayEvent) {
        let Some(replay) = &mut self.replay else { return };
        match event {
            ReplayEvent::Grew { log, complete } => replay.grow(log, complete, self.now),
            ReplayEvent::Broke(problem) => replay.problem = Some(problem),
            ReplayEvent::Staged { scene, symbols } => {
                let call = scene.step.call().filter(|call| call.operation == Operation::Hover);
                let received = scene.step.received.as_ref().filter(|received| !received.is_error);
                replay.hover =
                    call.zip(received).map(|(call, got)| HoverText::new(&got.text, &language_of(&call.file_path)));
                replay.scene = Some(scene);
                replay.symbols.extend(symbols);
            }
            ReplayEvent::Answered { index, again } if index == replay.index && replay.again.is_some() => {
                if matches!(again, Again::Refused(_)) {
                    self.asking_trust = AskingTrust::Now;
                }
                (replay.again, replay.top) = (Some(again), 0);
            }
            ReplayEvent::Answered { .. } => {}
        }
    }

    /// False if the action is not a replay's to handle.
    pub fn replay_action(&mut self, action: Action) -> bool {
        let now = self.now;
        let Some(replay) = self.replay.as_mut().filter(|replay| !replay.detour || action == Action::Rejoin) else {
            return false;
        };
        let last = replay.log.steps.len().saturating_sub(1);
        match action {
            Action::Rejoin if replay.detour => {
                (replay.detour, replay.since, self.question, self.asking_trust) =
                    (false, now, None, AskingTrust::Later);
            }
            Action::Rejoin => {
                (replay.mode, replay.following) = (Mode::Live, true);
                replay.show(last, now);
                self.effects.push(Effect::Replay(ReplayEffect::Follow));
            }
            Action::Play if replay.mode == Mode::Paused => {
                replay.mode = Mode::Playing;
                replay.show(
                    if replay.index < last {
                        replay.index + 1
                    } else if replay.following {
                        last
                    } else {
                        0
                    },
                    now,
                );
            }
            Action::Play => replay.pause(),
            Action::NextStep | Action::NextHit | Action::PageDown => replay.turn_to(replay.index + 1, now),
            Action::PreviousStep | Action::PreviousHit | Action::PageUp | Action::Back => {
                replay.turn_to(replay.index.saturating_sub(1), now)
            }
            Action::Top | Action::LineStart => replay.turn_to(0, now),
            Action::Bottom | Action::LineEnd => replay.turn_to(last, now),
            Action::Faster => replay.speed = (replay.speed + 1).min(SPEEDS.len() - 1),
            Action::Slower => replay.speed = replay.speed.saturating_sub(1),
            Action::Down | Action::Up => replay.move_in_result(if action == Action::Down { 1 } else { -1 }),
            Action::GoTo => {
                replay.pause();
                self.prompt(PromptKind::Step, "");
            }
            Action::AskAgain => self.ask_step_again(),
            Action::AgentText => {
                replay.pause();
                self.open_page(PageKind::AgentText);
            }
            Action::Cancel if replay.again.is_some() => (replay.again, self.asking_trust) = (None, AskingTrust::Later),
            Action::Cancel | Action::Open => self.detour(),
            Action::Help | Action::Servers | Action::Trust | Action::Mouse | Action::Suspend | Action::Quit => {
                return false;
            }
            _ => {}
        }
        true
    }

    pub fn go_to_step(&mut self, typed: &str) {
        let Some(replay) = &mut self.replay else { return };
        let steps = replay.log.steps.len();
        match typed.parse::<usize>() {
            Ok(number) if (1..=steps).contains(&number) => replay.turn_to(number - 1, self.now),
            _ => self.notify(Role::Warning, format!("Steps go from 1 to {steps}.")),
        }
    }

    /// Repeats a question that was refused for want of trust.
    pub fn replay_trusted(&mut self) {
        if self.watching().is_some_and(|replay| matches!(replay.again, Some(Again::Refused(_)))) {
            self.ask_step_again();
        }
    }

    fn ask_step_again(&mut self) {
        let Some(replay) = &mut self.replay else { return };
        if replay.step().and_then(|step| step.call()).is_none() {
            return self.notify(Role::Dim, "Only a valid lsp call can be asked again.");
        }
        replay.pause();
        replay.again = Some(Again::Waiting);
        self.effects.push(Effect::Replay(ReplayEffect::AskAgain { log: replay.log.clone(), index: replay.index }));
    }

    /// Leaves for the ordinary explorer: where the agent asked, and one hop on, the result on show.
    fn detour(&mut self) {
        let Some(replay) = &mut self.replay else { return };
        replay.detour = true;
        let Some(scene) = &replay.scene else { return };
        let places = scene.step.place().into_iter().chain(scene.step.hits().get(scene.hit).cloned());
        let stops = places.filter_map(|hit| {
            let sheet = scene.readable(&hit)?;
            // Where the file is not on this machine, the log's lines of it are all there is to read.
            let text = (sheet.known.is_some() && !sheet.differs).then(|| sheet.document.text.clone());
            Some((Target { path: sheet.path.clone(), at: hit.cursor.into() }, text))
        });
        for (target, text) in Vec::from_iter(stops) {
            if let Some(text) = text {
                self.loaded(target.path.clone(), Ok(text));
                self.notify(Role::Warning, "This file is not here: only the log's lines of it are shown.");
            }
            self.go(target, None, None);
        }
    }

    /// Advances when a step has had its time, stages it, and gives the colouring that it needs.
    pub fn settle_replay(&mut self) -> Vec<Task> {
        let (now, body, covered) = (self.now, Layout::of(self).body, self.overlay.is_some());
        let Some(replay) = &mut self.replay else { return Vec::new() };
        if let Some(due) = replay.advance(now).filter(|_| !covered) {
            self.wake_by(due);
        }
        let Some(replay) = &mut self.replay else { return Vec::new() };
        let Some(step) = replay.step() else { return Vec::new() };
        let (panes, hit) = (Panes::of(replay, body), replay.hit());
        let unnamed: Vec<_> = replay.listed(panes.steps).filter(|index| !replay.symbols.contains_key(index)).collect();
        if !unnamed.is_empty() || !replay.scene.as_ref().is_some_and(|scene| scene.step == *step && scene.hit == hit) {
            self.effects.push(Effect::Replay(ReplayEffect::Stage {
                log: replay.log.clone(),
                index: replay.index,
                hit,
                unnamed,
            }));
            return Vec::new();
        }
        let text = padded(inside(panes.result));
        replay.hover.iter_mut().for_each(|hover| hover.wrap(text.width, &self.snippets));
        replay.top = replay.top.min(replay.text(text.width.into()).len().saturating_sub(text.height.into()));

        let asked = replay.scene.as_ref().and_then(|scene| scene.readable(&scene.step.place()?));
        let on_disk = asked.filter(|sheet| sheet.known.is_none()).map(|sheet| sheet.path.clone());
        self.outline_first_of(on_disk);

        let Some((replay, scene)) = self.replay.as_ref().and_then(|replay| Some((replay, replay.scene.as_ref()?)))
        else {
            return Vec::new();
        };
        let around = |hit: symwalk::log::Hit| {
            let (line, rows) = (Position::from(hit.cursor).line, u32::from(body.height));
            scene.readable(&hit)?.document.uncoloured(line.saturating_sub(rows / 2)..line.saturating_add(rows))
        };
        let listed = scene.step.hits().iter().filter_map(|hit| Some(scene.readable(hit)?.excerpt(hit.cursor.into()).0));
        let snippets = listed.chain(replay.hover.iter().flat_map(HoverText::snippets).cloned()).collect();
        let ends = scene.step.place().into_iter().chain(scene.step.hits().get(hit).cloned());
        ends.filter_map(around).chain(self.snippet_task(snippets)).collect()
    }
}

impl Replay {
    fn grow(&mut self, log: Log, complete: bool, now: std::time::Instant) {
        let last = log.steps.len().saturating_sub(1);
        let kept = self.log.steps.iter().zip(&log.steps).take_while(|(old, new)| old.action == new.action).count();
        self.symbols.retain(|index, _| *index < kept);
        // What was written before following began is history, not news.
        let catching_up = self.mode == Mode::Live && (!self.complete || self.log.steps.is_empty());
        if complete && !self.following && log.require_calls().is_err() {
            self.problem = log.require_calls().err().map(|error| format!("The log {error}"));
        }
        (self.log, self.complete) = (Arc::new(log), self.complete || complete);
        if catching_up || self.index > last {
            self.show(last, now);
        }
    }

    fn show(&mut self, index: usize, now: std::time::Instant) {
        self.index = index.min(self.log.steps.len().saturating_sub(1));
        (self.since, self.hit, self.top, self.again) = (now, None, 0, None);
    }

    fn turn_to(&mut self, index: usize, now: std::time::Instant) {
        self.pause();
        self.show(index, now);
    }

    fn pause(&mut self) {
        if std::mem::replace(&mut self.mode, Mode::Paused) != Mode::Paused {
            self.seen = self.log.steps.len();
        }
    }

    fn move_in_result(&mut self, by: isize) {
        self.pause();
        match self.step().map_or(0, |step| step.hits().len()) {
            hits if hits > 0 && self.again.is_none() => {
                self.hit = Some(self.hit().saturating_add_signed(by).min(hits - 1))
            }
            _ => self.top = self.top.saturating_add_signed(by),
        }
    }

    /// Goes on if it is time. Gives when it next will be.
    fn advance(&mut self, now: std::time::Instant) -> Option<std::time::Instant> {
        if self.mode != Mode::Paused && self.index + 1 < self.log.steps.len() && now >= self.since + self.hold() {
            self.show(self.index + 1, now);
        }
        let at_end = self.index + 1 >= self.log.steps.len();
        if at_end && self.mode == Mode::Playing && self.complete {
            self.mode = if self.following { Mode::Live } else { Mode::Paused };
        }
        (self.mode != Mode::Paused && !at_end).then(|| self.since + self.hold())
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
}
