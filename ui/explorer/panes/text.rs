//! Lines that scroll: a message, then prose, then a closing remark. Hovers, help and reports are all shown by it.

use ratatui::layout::Rect;

use super::prose::Prose;
use super::scroll::vertical;
use crate::explorer::keymap::Action;
use crate::explorer::paint::{Canvas, Line, Role, rich, span};
use crate::explorer::store::Colours;

#[derive(Default)]
pub struct TextPane {
    above: Vec<Line>,
    prose: Option<Prose>,
    below: Vec<Line>,
    top: usize,
    area: Rect,
}

impl TextPane {
    /// Sets the lines above the prose. They are wrapped already.
    pub fn set_lines(&mut self, lines: Vec<Line>) {
        self.above = lines;
    }

    pub fn set_closing_lines(&mut self, lines: Vec<Line>) {
        self.below = lines;
    }

    pub fn set_prose(&mut self, prose: Option<Prose>) {
        self.prose = prose;
    }

    pub fn prose(&self) -> Option<&Prose> {
        self.prose.as_ref()
    }

    pub fn wrap(&mut self, width: u16, colours: &mut Colours) {
        self.prose.iter_mut().for_each(|prose| prose.wrap(width, colours));
    }

    pub fn height(&self) -> usize {
        self.above.len() + self.prose.as_ref().map_or(0, |prose| prose.lines().len()) + self.below.len()
    }

    /// The prose as it came, or else the lines.
    pub fn to_copy(&self) -> String {
        self.prose.as_ref().map_or_else(|| rich::plain(&self.above).join("\n"), |prose| prose.source().into())
    }

    /// False for an action that does not scroll.
    pub fn act(&mut self, action: Action) -> bool {
        vertical(action, self.area.height).map(|rows| self.scroll(rows)).is_some()
    }

    pub fn scroll(&mut self, rows: i64) {
        self.top = self.top.saturating_add_signed(rows as isize);
    }

    pub fn scroll_to_top(&mut self) {
        self.top = 0;
    }

    pub fn place(&mut self, area: Rect) {
        (self.area, self.top) = (area, self.top.min(self.height().saturating_sub(area.height.into())));
    }

    pub fn extent(&self) -> Line {
        extent(self.top, self.area.height, self.height())
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        let prose = self.prose.iter().flat_map(Prose::lines);
        canvas.lines(self.area, self.above.iter().chain(prose).chain(&self.below).skip(self.top));
    }
}

/// Which rows of more than fit are on screen.
pub fn extent(top: usize, height: u16, total: usize) -> Line {
    let last = (top + usize::from(height)).min(total);
    Vec::from_iter((total > usize::from(height)).then(|| span(format!("{}–{last} of {total}", top + 1), Role::Dim)))
}
