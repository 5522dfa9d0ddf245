//! A replay's two lists: the steps, and one step's results.

use std::collections::HashMap;

use ratatui::layout::Rect;
use symwalk::log::{Action as Did, Hit};

use super::facts::start_of;
use super::player::Player;
use super::scene::{Scene, short};
use crate::explorer::paint::geometry::{centred, inside};
use crate::explorer::paint::{Role, glyph, span};
use crate::explorer::panes::list::{ListPane, Look, Row, RowId, Site};

/// The name that each step asked about, where that has been looked up.
pub type Symbols = HashMap<usize, Option<String>>;

pub fn steps(player: &Player, symbols: &Symbols, pane: Rect) -> ListPane {
    let steps = &player.log().steps;
    let (shown, digits) = (centred(player.index(), steps.len(), pane), steps.len().to_string().len());
    let row = |index: usize| {
        let step = &steps[index];
        let about = match &step.action {
            Did::Lsp(call) => symbols
                .get(&index)
                .cloned()
                .flatten()
                .unwrap_or_else(|| format!("{}:{}", call.file_path.display(), call.cursor())),
            Did::Stop(_) => start_of(step.symbol.as_deref().unwrap_or_default()).into(),
            Did::Read { path, .. } => short(step, path),
            Did::Invalid { arguments: text } | Did::Grep { pattern: text, .. } => start_of(text).into(),
        };
        let role = match (index == player.index(), step.is_lesser()) {
            (true, _) => Role::Title,
            (false, true) => Role::Dim,
            (false, false) => Role::Text,
        };
        let text = format!("{:digits$} {:15} {:22} ", index + 1, step.action.noun(), glyph::keep_end(&about, 22));
        Row::new(
            RowId::of(index),
            Look::Words(vec![
                span(text, role),
                span(
                    step.words.as_deref().filter(|_| step.is_a_stop()).map_or_else(|| player.outcome(step), Into::into),
                    Role::Dim,
                ),
            ]),
        )
    };
    ListPane::passive(shown.clone().map(row), player.index().checked_sub(shown.start), inside(pane))
}

/// `path:line`, in at most `cells`.
pub fn place(scene: &Scene, hit: &Hit, cells: usize) -> String {
    glyph::keep_end(&format!("{}:{}", short(&scene.step, &hit.path), hit.cursor.line), cells)
}

/// `followed` is the result that the agent went on from.
pub fn results(scene: &Scene, followed: Option<usize>, pane: Rect) -> ListPane {
    let hits = scene.step.hits();
    let shown = centred(scene.hit, hits.len(), pane);
    let widths =
        hits[shown.clone()].iter().map(|hit| glyph::width(&place(scene, hit, usize::from(pane.width) * 3 / 8)));
    let pad = widths.max().unwrap_or(0);
    let row = |index: usize| {
        let (hit, at) = (&hits[index], hits[index].cursor.into());
        let site = scene.sheet(hit).map(|sheet| Site {
            label: hit.path.as_str().into(),
            path: Some(sheet.path.clone()),
            range: sheet.marked(at),
            excerpt: Some(sheet.excerpt(at)),
        });
        let words = Look::Words(vec![span(format!("{:pad$}  ", place(scene, hit, pad)), Role::Dim)]);
        Row {
            site,
            tag: (followed == Some(index)).then(|| span("next step", Role::Good)),
            ..Row::new(RowId::of(index), words)
        }
    };
    ListPane::passive(shown.clone().map(row), scene.hit.checked_sub(shown.start), inside(pane))
}
