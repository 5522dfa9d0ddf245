//! The replay screen's keys and panes: what was asked, what came back, and where the agent went next.

use std::sync::Arc;

use crossterm::event::KeyEvent;
use ratatui::layout::{Position, Rect};
use symwalk::log::{Action as Did, Hit, Reader};
use symwalk::seam::Operation;
use symwalk::workspace::shorten_home;

use super::again::Again;
use super::facts;
use super::layout::Layout;
use super::player::{Mode, Player};
use super::rows::{self, Symbols};
use super::scene::{Scene, short};
use crate::explorer::context::Context;
use crate::explorer::highlight::language_of;
use crate::explorer::keymap::{Action, Scope};
use crate::explorer::paint::geometry::{centred, inside, padded};
use crate::explorer::paint::{Canvas, Line, Role, rich, span};
use crate::explorer::panes::list::ListPane;
use crate::explorer::panes::source::{Dress, SourcePane};
use crate::explorer::panes::{Prompt, Prose, TextPane, Typed, extent};
use crate::explorer::place::Target;
use crate::explorer::screens::agent_text::Told;
use crate::explorer::screens::screen::{Acted, Footer, Gesture, Screen};
use crate::explorer::store::AskingTrust;
use crate::explorer::work::Job;

pub struct ReplayScreen {
    player: Player,
    /// The result that the user chose, else the one that the agent went on from.
    chosen: Option<usize>,
    /// It stays on screen until the next has been read.
    scene: Option<Scene>,
    staging: Option<Job<(Scene, Symbols)>>,
    symbols: Symbols,
    again: Option<Again>,
    prompt: Option<Prompt>,
    layout: Layout,
    asked: SourcePane,
    result: SourcePane,
    /// A result that is text.
    text: TextPane,
    comparison: TextPane,
    results: ListPane,
    steps: ListPane,
}

impl ReplayScreen {
    pub fn new(reader: Reader, mode: Mode, cx: &mut Context) -> Self {
        if let Some(root) = reader.log().root.as_deref().filter(|root| !reader.log().scripted && *root != cx.root()) {
            cx.notify(
                Role::Dim,
                format!("Files of {} are looked for in {}.", shorten_home(root), shorten_home(cx.root())),
            );
        }
        // A replay starts no server, so it has nothing to ask until the user does.
        cx.servers.ask_trust(AskingTrust::Later);
        let (chosen, scene, staging, symbols, again, prompt, layout) = Default::default();
        let (asked, result, text, comparison, results, steps) = Default::default();
        let player = Player::new(reader, mode, cx);
        Self {
            player,
            chosen,
            scene,
            staging,
            symbols,
            again,
            prompt,
            layout,
            asked,
            result,
            text,
            comparison,
            results,
            steps,
        }
    }

    pub fn is_staging(&self) -> bool {
        self.staging.is_some()
    }

    /// Comes back on screen, at the step that it was left at.
    pub fn resume(&mut self, cx: &mut Context) {
        self.player.linger(cx.now);
        cx.servers.ask_trust(AskingTrust::Later);
    }

    /// The stops of a detour: where the agent asked, and one hop on, the result on show.
    pub fn detour(&self, cx: &mut Context) -> Vec<Target> {
        let Some(scene) = &self.scene else { return Vec::new() };
        let stop = |hit: Hit| {
            let sheet = scene.sheet(&hit)?;
            if sheet.known.is_some() && !sheet.differs {
                cx.files.insert(sheet.path.clone(), sheet.document.clone(), &cx.jobs);
                cx.notify(Role::Warning, "This file is not here: only the log's lines of it are shown.");
            }
            Some(Target { path: sheet.path.clone(), at: hit.cursor.into() })
        };
        scene.step.place().into_iter().chain(scene.shown_hit().cloned()).filter_map(stop).collect()
    }

    pub fn told(&self) -> Option<Told> {
        let step = self.player.step()?;
        let (text, notes) = step.received.as_ref().map(|got| (got.text.clone(), got.notes.clone())).unwrap_or_default();
        Some(Told { call: step.call().map_or_else(|| step.action.noun().into(), Told::spell), text, notes })
    }

    /// Repeats a question that was refused for want of trust.
    pub fn retry_refused(&mut self, cx: &mut Context) {
        if matches!(self.again, Some(Again::Refused(_))) {
            self.ask_again(cx);
        }
    }

    pub fn draw_header(&self, row: Rect, canvas: &mut Canvas) {
        self.player.draw_header(row, canvas);
    }

    fn hit(&self) -> usize {
        self.chosen.or_else(|| self.player.log().followed_hit(self.player.index())).unwrap_or(0)
    }

    fn ask_again(&mut self, cx: &mut Context) {
        match self.player.step().and_then(|step| Again::ask(self.player.log().clone(), step.clone(), cx)) {
            Some(again) => self.again = Some(again),
            None => return cx.notify(Role::Dim, "Only a valid lsp call can be asked again."),
        }
        self.player.pause();
        self.comparison.scroll_to_top();
    }

    fn move_in_result(&mut self, by: i64) {
        self.player.pause();
        match self.player.step().map_or(0, |step| step.hits().len()) {
            _ if self.again.is_some() => self.comparison.scroll(by),
            0 => self.text.scroll(by),
            hits => self.chosen = Some(self.hit().saturating_add_signed(by as isize).min(hits - 1)),
        }
    }

    fn go_to_step(&mut self, typed: &str, cx: &mut Context) {
        let steps = self.player.log().steps.len();
        match typed.parse::<usize>() {
            Ok(number) if (1..=steps).contains(&number) => self.player.turn_to(number - 1, cx.now),
            _ if typed.is_empty() => {}
            _ => cx.notify(Role::Warning, format!("Steps go from 1 to {steps}.")),
        }
    }

    fn poll(&mut self, cx: &mut Context) {
        let kept = self.player.poll(cx.now);
        self.symbols.retain(|index, _| *index < kept);
        self.player.advance(cx.now).into_iter().for_each(|due| cx.wake_by(due));
        if self.player.take_turn() {
            (self.chosen, self.again) = (None, None);
            self.text.scroll_to_top();
        }
        if self.again.as_mut().is_some_and(Again::poll) && matches!(self.again, Some(Again::Refused(_))) {
            cx.servers.ask_trust(AskingTrust::Now);
        }
        if let Some((scene, symbols)) = Job::finish(&mut self.staging) {
            let hover = scene.step.call().filter(|call| call.operation == Operation::Hover);
            self.text.set_prose(scene.step.received.as_ref().filter(|got| got.locations.is_empty()).map(|got| {
                match hover {
                    Some(call) if !got.is_error => Prose::markdown(&got.text, &language_of(&call.file_path)),
                    _ => Prose::plain(&got.text, Role::Text),
                }
            }));
            self.symbols.extend(symbols);
            self.scene = Some(scene);
        }
    }

    /// Has the current step's files read, and the symbols of the listed steps looked up.
    fn stage(&mut self, cx: &Context) {
        let Some(step) = self.player.step().filter(|_| !self.is_staging()) else { return };
        let (log, index, hit) = (self.player.log().clone(), self.player.index(), self.hit());
        let unnamed: Vec<_> =
            centred(index, log.steps.len(), self.layout.steps).filter(|it| !self.symbols.contains_key(it)).collect();
        let is_on = |scene: &Scene| {
            (scene.index, scene.hit) == (index, hit) && (Arc::ptr_eq(&scene.logged, step) || scene.logged == *step)
        };
        if !unnamed.is_empty() || !self.scene.as_ref().is_some_and(is_on) {
            self.staging = Some(cx.jobs.compute(move |world| {
                let symbols = unnamed.into_iter().map(|index| (index, log.symbol(&log.steps[index], world.root())));
                (Scene::read(&log, index, hit, world), symbols.collect())
            }));
        }
    }

    fn draw_source(
        &self,
        pane: &SourcePane,
        (scene, place): (&Scene, &Hit),
        title: Line,
        cx: &Context,
        canvas: &mut Canvas,
    ) {
        let (sheet, at) = (scene.sheet(place), symwalk::seam::Position::from(place.cursor));
        let hit = sheet.filter(|_| !matches!(scene.step.action, Did::Read { .. })).map(|sheet| sheet.marked(at));
        let title = Some((title, Vec::from_iter(sheet.and_then(|sheet| sheet.badge(at.line)))));
        pane.draw(Dress { title, hits: hit.as_slice(), ..Dress::default() }, cx, canvas);
    }

    fn draw_asked(&self, scene: &Scene, cx: &Context, canvas: &mut Canvas) {
        let Some(place) = scene.step.place() else {
            return canvas.title(self.layout.asked, &[span("not asked from a place in the source", Role::Dim)], &[]);
        };
        let on_disk = scene.sheet(&place).filter(|sheet| sheet.known.is_none() && !sheet.differs);
        let enclosing = on_disk.map(|sheet| cx.outlines.qualified_name(&sheet.path, place.cursor.into()));
        let name = enclosing.filter(|name| !name.is_empty()).unwrap_or_else(|| short(&scene.step, &place.path));
        let verb = if scene.step.is_a_stop() {
            "stop"
        } else if scene.step.is_lesser() {
            "read here"
        } else {
            "asked here"
        };
        let title = vec![span(verb, Role::Title), span(" · ", Role::Dim), span(name, Role::Function)];
        self.draw_source(&self.asked, (scene, &place), title, cx, canvas);
    }

    fn draw_result(&self, scene: &Scene, cx: &Context, canvas: &mut Canvas) {
        let (hits, Layout { results, result, .. }) = (scene.step.hits(), &self.layout);
        let Some(hit) = scene.shown_hit().filter(|_| self.again.is_none()) else {
            let (title, text) =
                if self.again.is_some() { ("asked again today", &self.comparison) } else { ("result", &self.text) };
            let right = text.extent().into_iter().chain(self.again.as_ref().and_then(Again::provider));
            canvas.title(*result, &[span(title, Role::Title)], &rich::joined(right, " · "));
            return text.draw(canvas);
        };
        let number = if hits.len() > 1 { format!("result {}/{}", scene.hit + 1, hits.len()) } else { "result".into() };
        let place = span(rows::place(scene, hit, usize::from(result.width) / 2), Role::Path);
        self.draw_source(
            &self.result,
            (scene, hit),
            vec![span(number, Role::Title), span(" · ", Role::Dim), place],
            cx,
            canvas,
        );
        let shown = centred(scene.hit, hits.len(), *results);
        let right = match hits[shown.clone()].iter().any(|hit| scene.sheet(hit).is_some_and(|sheet| sheet.differs)) {
            true => vec![span("files have changed since", Role::Warning)],
            false => extent(shown.start, inside(*results).height, hits.len()),
        };
        canvas.title(*results, &[span("results", Role::Title)], &right);
        self.results.draw(false, cx, canvas);
    }
}

impl Screen for ReplayScreen {
    fn scope(&self) -> Scope {
        Scope::Replay
    }

    fn is_typing(&self) -> bool {
        self.prompt.is_some()
    }

    fn take_key(&mut self, event: KeyEvent, cx: &mut Context) -> bool {
        let Some(mut prompt) = self.prompt.take() else { return false };
        match prompt.press(event) {
            Typed::Submitted => self.go_to_step(prompt.text().trim(), cx),
            Typed::Cancelled => {}
            Typed::Edited | Typed::Moved(_) | Typed::Nothing => self.prompt = Some(prompt),
        }
        true
    }

    fn paste(&mut self, text: &str, _: &mut Context) {
        self.prompt.iter_mut().for_each(|prompt| _ = prompt.paste(text));
    }

    fn act(&mut self, action: Action, cx: &mut Context) -> Acted {
        match action {
            _ if self.player.act(action, cx.now) => {}
            Action::Down => self.move_in_result(1),
            Action::Up => self.move_in_result(-1),
            Action::GoTo => {
                self.player.pause();
                self.prompt = Some(Prompt::new("step: ", "", ""));
            }
            Action::AskAgain => self.ask_again(cx),
            Action::AgentText => {
                self.player.pause();
                return Acted::Passed;
            }
            Action::Cancel if self.again.take().is_some() => cx.servers.ask_trust(AskingTrust::Later),
            Action::Cancel | Action::Open => return Acted::Closed,
            _ => return Acted::Passed,
        }
        Acted::Done
    }

    fn point(&mut self, gesture: Gesture, _: Position, _: &mut Context) {
        if let Gesture::Wheel(lines) = gesture {
            self.move_in_result(lines.signum());
        }
    }

    fn settle(&mut self, body: Rect, cx: &mut Context) {
        self.poll(cx);
        let hits = self.scene.as_ref().filter(|_| self.again.is_none()).map_or(0, |scene| scene.step.hits().len());
        self.layout = Layout::new(body, &self.player, hits);
        self.stage(cx);
        self.steps = rows::steps(&self.player, &self.symbols, self.layout.steps);
        let Some(scene) = &self.scene else { return };
        let result = (&mut self.result, scene.shown_hit().cloned(), self.layout.result, if hits > 1 { 3 } else { 4 });
        for (pane, place, area, part) in [(&mut self.asked, scene.step.place(), self.layout.asked, 2), result] {
            if let Some((target, stage)) = place.map(|place| scene.stage(&place)) {
                pane.stage(target, stage, area, part);
                pane.settle(area, cx);
            }
        }
        if let Some(sheet) =
            scene.step.place().and_then(|place| scene.sheet(&place)).filter(|sheet| sheet.known.is_none())
        {
            cx.outlines.want(&sheet.path, Some(&sheet.document), &cx.jobs);
        }
        self.results = rows::results(scene, self.player.log().followed_hit(scene.index), self.layout.results);
        self.results.settle(inside(self.layout.results), cx);
        let area = padded(inside(self.layout.result));
        self.comparison.set_lines(
            self.again.as_ref().map(|again| again.lines(&scene.step, area.width.into())).unwrap_or_default(),
        );
        self.text.wrap(area.width, &mut cx.colours);
        [&mut self.text, &mut self.comparison].into_iter().for_each(|text| text.place(area));
    }

    fn draw(&self, cx: &Context, canvas: &mut Canvas) {
        let Some(scene) = self.scene.as_ref().filter(|_| self.player.step().is_some()) else {
            let waiting =
                if self.player.is_following() { "Waiting for the agent's first call." } else { "Reading the log." };
            let area = padded(self.layout.body);
            return canvas.lines(
                area,
                &rich::paragraphs(self.player.problem().unwrap_or(waiting), Role::Text, area.width.into()),
            );
        };
        let (area, symbol) = (padded(self.layout.facts), self.symbols.get(&scene.index).and_then(Option::as_deref));
        canvas.lines(area, &facts::lines(&self.player, &scene.step, symbol, area.width.into()));
        self.draw_asked(scene, cx, canvas);
        self.draw_result(scene, cx, canvas);
        let problem = self.player.problem().map(|problem| span(format!("{problem:.60}"), Role::Error));
        canvas.title(self.layout.steps, &[span("steps", Role::Title)], problem.as_slice());
        self.steps.draw(false, cx, canvas);
    }

    fn footer(&self, _: u16, cx: &Context) -> Footer<'_> {
        let keys = [
            (Action::Play, if self.player.is_paused() { "play" } else { "pause" }),
            (Action::NextStep, "next"),
            (Action::PreviousStep, "back"),
            (Action::AskAgain, "ask again"),
            (Action::Cancel, if self.again.is_some() { "close" } else { "explore" }),
            (Action::Rejoin, "follow"),
            (Action::Down, "results"),
            (Action::AgentText, "exact text"),
            (Action::Quit, "quit"),
        ];
        self.prompt.as_ref().map_or_else(|| Footer::Keys(cx.hints(&keys)), Footer::Prompt)
    }
}
