//! The widest layout's left column: the trail, and the outline of the file on screen.

use ratatui::layout::{Position, Rect};
use symwalk::seam;

use super::navigator::Navigator;
use super::trail::NodeId;
use crate::explorer::context::Context;
use crate::explorer::paint::geometry::{centred, inside};
use crate::explorer::paint::{Canvas, Role, span};
use crate::explorer::panes::list::{ListPane, Look, Row, RowId};
use crate::explorer::store::{depth, full_name, symbol_above};

#[derive(Clone)]
pub enum Clicked {
    Stop(NodeId),
    Symbol(String, seam::Position),
}

#[derive(Default)]
pub struct Side(Vec<Part>);

struct Part {
    title: &'static str,
    area: Rect,
    list: ListPane,
    /// What each row on screen stands for.
    goals: Vec<Clicked>,
}

struct Entry {
    lead: String,
    name: String,
    is_current: bool,
    goal: Clicked,
}

impl Part {
    fn new(title: &'static str, area: Rect, entries: Vec<Entry>) -> Self {
        let row = |(index, entry): (usize, &Entry)| {
            let name = span(&entry.name, if entry.is_current { Role::Title } else { Role::Dim });
            Row::new(RowId::of(index), Look::Words(vec![span(&entry.lead, Role::Border), name]))
        };
        let current = entries.iter().position(|entry| entry.is_current);
        let list = ListPane::passive(entries.iter().enumerate().map(row), current, inside(area));
        Self { title, area, list, goals: entries.into_iter().map(|entry| entry.goal).collect() }
    }
}

impl Side {
    pub fn new(navigator: &Navigator, trail: Rect, outline: Rect, cx: &Context) -> Self {
        if trail.is_empty() {
            return Self::default();
        }
        let symbols = symbols(navigator, outline, cx).unwrap_or_default();
        Self(vec![Part::new("Trail", trail, stops(navigator, trail, cx)), Part::new("Outline", outline, symbols)])
    }

    pub fn clicked(&self, at: Position) -> Option<Clicked> {
        self.0.iter().find_map(|part| part.goals.get(part.list.row_at(at)?).cloned())
    }

    pub fn draw(&self, cx: &Context, canvas: &mut Canvas) {
        for part in &self.0 {
            canvas.title(part.area, &[span(part.title, Role::Title)], &[]);
            part.list.draw(false, cx, canvas);
        }
    }
}

fn stops(navigator: &Navigator, area: Rect, cx: &Context) -> Vec<Entry> {
    let (mut stops, current) = (navigator.trail().tree(), navigator.trail().current_id());
    let shown = centred(stops.iter().position(|(stop, _)| Some(*stop) == current).unwrap_or(0), stops.len(), area);
    let entry = |(stop, lead)| Entry {
        lead,
        name: navigator.stop_name(stop, cx),
        is_current: Some(stop) == current,
        goal: Clicked::Stop(stop),
    };
    stops.drain(shown).map(entry).collect()
}

fn symbols(navigator: &Navigator, area: Rect, cx: &Context) -> Option<Vec<Entry>> {
    let view = navigator.source().shown()?;
    let outline = cx.outlines.get(view.path())?;
    let here = outline.enclosing(view.at()).pop();
    let entry = |index: usize| {
        let symbol = &outline.symbols[index];
        let goal = Clicked::Symbol(symbol.name.clone(), symbol.name_range.start);
        Entry {
            lead: "  ".repeat(depth(outline, index)),
            name: full_name(symbol),
            is_current: here == Some(symbol),
            goal,
        }
    };
    Some(centred(symbol_above(outline, view.at().line), outline.symbols.len(), area).map(entry).collect())
}
