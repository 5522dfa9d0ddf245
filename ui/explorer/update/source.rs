//! Moving the cursor in the source pane.

use symwalk::text::{self, Offset};

use super::vertical;
use crate::explorer::glyph;
use crate::explorer::keymap::{Action, Key};
use crate::explorer::layout::{Layout, inside};
use crate::explorer::model::motion::{self, Direction};
use crate::explorer::model::{Document, Focus, Labels, Overlay, Spot, State, View, gutter};
use crate::explorer::theme::Role;

impl State {
    /// The reader's own view with its text, once that has loaded.
    pub(super) fn own_view(&mut self) -> Option<(&mut View, &Document)> {
        let view = &mut self.trail.current_mut()?.view;
        let document = self.documents.get(&view.path)?;
        Some((view, document))
    }

    pub(super) fn source_rows(&self) -> u16 {
        inside(Layout::of(self).source).height
    }

    pub(super) fn source_action(&mut self, action: Action) {
        match action {
            Action::Labels => return self.show_labels(),
            Action::NextMatch => return self.next_match(Direction::Forward),
            Action::PreviousMatch => return self.next_match(Direction::Backward),
            Action::SearchWord => return self.search_word(),
            _ => {}
        }
        let rows = self.source_rows();
        let Some((view, document)) = self.own_view() else { return };
        match vertical(action, rows) {
            Some(lines @ (1 | -1)) => view.move_by_lines(&document.text, lines),
            Some(lines) => view.page(&document.text, lines, rows),
            None => {
                if let Some(spot) = destination(action, document, Spot::of(&document.text, view.at)) {
                    view.move_to(&document.text, spot);
                }
            }
        }
    }

    fn search_word(&mut self) {
        let Some((view, document)) = self.own_view() else { return };
        let line = document.text.line(view.at.line);
        let from = Spot::of(&document.text, view.at).byte;
        let Some(word) = text::identifiers(line).find(|word| word.end > from) else { return };
        view.move_to(&document.text, Spot { line: view.at.line, byte: word.start });
        self.search = motion::whole_word(&line[word]);
        self.next_match(Direction::Forward);
    }

    fn next_match(&mut self, direction: Direction) {
        let Some((view, document)) = self.own_view() else { return };
        let from = document.text.offset(view.at).0 + usize::from(direction == Direction::Forward);
        self.find_from(Offset(from), direction);
    }

    pub(super) fn find_from(&mut self, from: Offset, direction: Direction) {
        self.show_matches = true;
        let Some(pattern) = self.search.clone() else { return };
        let Some((view, document)) = self.own_view() else { return };
        match motion::search(&document.text, &pattern, from, direction) {
            Some(found) => {
                let text = &document.text;
                view.move_to(text, Spot::of(text, text.position(found)));
                let counted =
                    motion::number_of(text, &pattern, found).map(|(number, of)| format!("match {number} of {of}"));
                self.notify(Role::Dim, counted.unwrap_or_else(|| "one of very many matches".into()));
            }
            None => self.notify(Role::Warning, "no match in this file"),
        }
    }

    fn show_labels(&mut self) {
        let pane = inside(Layout::of(self).source);
        let Some((view, document)) = self.shown_document() else { return };
        let cells = view.left.0..view.left.0 + usize::from(pane.width.saturating_sub(gutter(&document.text)));
        let visible = |line| {
            let names = document.names(line);
            let glyphs = glyph::glyphs(document.text.line(line)).take_while(|glyph| glyph.column.0 < cells.end);
            let starts = glyphs.filter(|glyph| glyph.column.0 >= cells.start).map(|glyph| glyph.bytes.start);
            starts.filter(move |byte| names.binary_search(byte).is_ok()).map(move |byte| Spot { line, byte })
        };
        let first = view.top + self.pinned().len() as u32;
        let spots: Vec<_> = (first..view.lines(pane.height).end).flat_map(visible).collect();
        if spots.is_empty() {
            self.notify(Role::Dim, "There are no names on screen.");
        } else {
            self.overlay = Some(Overlay::Labels(Labels::new(spots, Spot::of(&document.text, view.at))));
        }
    }

    pub(super) fn label_key(&mut self, key: Key) {
        let Some(Overlay::Labels(mut labels)) = self.overlay.take() else { return };
        match key.char().map(|letter| labels.narrow(letter)) {
            Some(Some(spot)) => self.place_cursor(spot),
            Some(None) if !labels.0.is_empty() => self.overlay = Some(Overlay::Labels(labels)),
            Some(None) | None => {}
        }
    }

    /// Puts the cursor on something in the source pane. If that is a preview, the reader goes there.
    pub(super) fn place_cursor(&mut self, spot: Spot) {
        if self.preview.is_some() {
            self.open_hit();
        }
        (self.focus, self.question) = (Focus::Source, None);
        if let Some((view, document)) = self.own_view() {
            view.move_to(&document.text, spot);
        }
    }

    /// The lines of the declarations that enclose the cursor and begin above the source pane.
    pub fn pinned(&self) -> Vec<u32> {
        let Some(view) = self.shown_view() else { return Vec::new() };
        let room = view.at.line.saturating_sub(view.top).min((self.source_rows() / 8).min(2).into());
        let enclosing = self.outlines.enclosing(&view.path, view.at);
        let mut lines: Vec<_> = enclosing.iter().map(|symbol| symbol.name_range.start.line).collect();
        lines.dedup();
        // A pinned line covers one at the top, which may be the next declaration.
        let above = (0..).zip(&lines).take_while(|&(covered, &line)| line < view.top + covered.min(room)).count();
        lines.truncate(above);
        lines.split_off(above.saturating_sub(room as usize))
    }
}

fn destination(action: Action, document: &Document, from: Spot) -> Option<Spot> {
    let (text, line) = (&*document.text, document.text.line(from.line));
    let on_line = |byte| Some(Spot { byte, ..from });
    let starts = |line| motion::words(text.line(line)).into_iter().map(|word| word.start).collect();
    let ends = |line| motion::words(text.line(line)).into_iter().map(|word| word.end).collect();
    match action {
        Action::Left => on_line(from.byte.checked_sub(1)?),
        Action::Right => on_line(glyph::at_byte(line, from.byte)?.bytes.end),
        Action::LineStart => on_line(0),
        Action::FirstNonBlank => on_line(line.len() - line.trim_start().len()),
        Action::LineEnd => on_line(line.len()),
        Action::NextWord => motion::seek(text, from, Direction::Forward, starts),
        Action::PreviousWord => motion::seek(text, from, Direction::Backward, starts),
        Action::WordEnd => motion::seek(text, from, Direction::Forward, ends),
        Action::NextIdentifier => motion::seek(text, from, Direction::Forward, |line| document.names(line)),
        Action::PreviousIdentifier => motion::seek(text, from, Direction::Backward, |line| document.names(line)),
        Action::MatchingBracket => motion::matching_bracket(document, from),
        _ => None,
    }
}
