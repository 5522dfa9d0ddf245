//! Where each pane of the replay screen is. They keep their places from step to step, so that an audience keeps its own.

use ratatui::layout::Rect;

use super::facts;
use super::player::Player;
use crate::explorer::paint::geometry::{padded, rows, split_bottom, split_top};

/// Panes include their title row.
#[derive(Default)]
pub struct Layout {
    pub body: Rect,
    pub facts: Rect,
    pub asked: Rect,
    /// Empty unless there are several results.
    pub results: Rect,
    pub result: Rect,
    pub steps: Rect,
}

impl Layout {
    /// Several results are listed, as the agent got them, and the chosen one is opened if there is room.
    pub fn new(body: Rect, player: &Player, hits: usize) -> Self {
        let log = player.log();
        let (facts, rest) =
            split_top(body, 2 + u16::from(log.task.is_some()) + facts::word_rows(log, padded(body).width.into()));
        let most_steps = if player.is_following() { u16::MAX } else { rows(log.steps.len() + 1) };
        let (rest, steps) = split_bottom(rest, (body.height.saturating_sub(8) / 3).max(4).min(most_steps));
        let (asked, rest) = split_top(
            rest,
            if player.step().is_some_and(|step| step.is_a_stop()) { rest.height } else { (rest.height / 3).max(4) },
        );
        let listed = match rows(hits + 1).min((rest.height / 2).max(9)) {
            _ if hits <= 1 => 0,
            wanted if rest.height >= wanted + 4 => wanted,
            _ => rest.height,
        };
        let (results, result) = split_top(rest, listed);
        Self { body, facts, asked, results, result, steps }
    }
}
