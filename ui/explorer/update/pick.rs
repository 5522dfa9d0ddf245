//! The pickers: files, outline, symbols, text and the trail.

use crossterm::event::{KeyCode, KeyEvent};
use symwalk::syntax::{Effort, Outline};

use crate::explorer::event::{Effect, Gather, Gathering, TerminalEffect, Ticket};
use crate::explorer::keymap::Key;
use crate::explorer::layout::Layout;
use crate::explorer::model::{Goal, Item, Overlay, Picker, PickerKind, State, Target, full_name, motion, parent_name};
use crate::explorer::theme::Role;

impl State {
    pub fn pick(&mut self, kind: PickerKind) {
        let ticket = self.ticket();
        let mut picker = Picker::new(kind, ticket);
        match kind {
            PickerKind::Files => self.effects.push(Effect::Gather { ticket, what: Gather::Files }),
            PickerKind::Symbols => self.effects.push(Effect::Gather { ticket, what: Gather::Symbols }),
            PickerKind::Logs => self.effects.push(Effect::Gather { ticket, what: Gather::Logs }),
            PickerKind::Text => picker.progress = Gathering::Done,
            PickerKind::Outline => {
                let Some(path) = self.view().map(|view| view.path.clone()) else { return };
                if self.outlines.get(&path).is_none() {
                    self.outline(path, Effort::Requested);
                }
            }
            PickerKind::Trail => {
                let stops = self.trail.tree();
                let here = stops.iter().position(|(stop, _)| Some(*stop) == self.trail.current_id());
                let item = |(stop, lead): (_, String)| Item {
                    lead: lead.into(),
                    detail: self.short_place(&self.trail.node(stop).view.target()).into(),
                    ..Item::new(self.stop_name(stop), Goal::Stop(stop))
                };
                picker.extend(stops.into_iter().map(item).collect(), Gathering::Done);
                picker.scroll.selected = here.unwrap_or(0);
            }
        }
        self.overlay = Some(Overlay::Picker(picker));
    }

    /// Fills an outline picker once the outline is known.
    pub(super) fn fill_outline(&mut self) {
        let Some((view, Overlay::Picker(picker))) =
            self.trail.current().map(|node| &node.view).zip(self.overlay.as_mut())
        else {
            return;
        };
        if picker.kind != PickerKind::Outline
            || picker.progress != Gathering::More
            || !self.outlines.is_known(&view.path)
        {
            return;
        }
        let Some(outline) = self.outlines.get(&view.path) else {
            self.overlay = None;
            return self.notify(Role::Warning, "There is no outline for this kind of file.");
        };
        let item = |(index, symbol): (usize, &symwalk::syntax::Symbol)| Item {
            lead: "  ".repeat(depth(outline, index)).into(),
            detail: format!(
                "{}{:9} {:4}",
                parent_name(outline, symbol),
                symbol.kind.to_string(),
                symbol.name_range.start.line + 1
            )
            .into(),
            ..Item::new(full_name(symbol), Goal::Place(Target { path: view.path.clone(), at: symbol.name_range.start }))
        };
        let (ticket, items) = (picker.ticket, outline.symbols.iter().enumerate().map(item).collect());
        let here = picker.input.value().is_empty().then(|| symbol_above(outline, view.at.line));
        self.gathered(ticket, items, Gathering::Done);
        if let (Some(here), Some(Overlay::Picker(picker))) = (here, &mut self.overlay) {
            picker.scroll.selected = here;
        }
    }

    pub(super) fn gathered(&mut self, ticket: Ticket, items: Vec<Item>, progress: Gathering) {
        if let Some(Overlay::Picker(picker)) = &mut self.overlay
            && picker.ticket == ticket
        {
            picker.extend(items, progress);
            if picker.accepted && progress != Gathering::More {
                self.accept();
            }
        }
    }

    pub(super) fn picker_key(&mut self, event: KeyEvent) {
        let page = i64::from(Layout::of(self).picker.height.saturating_sub(3).max(1));
        let Some(Overlay::Picker(picker)) = &mut self.overlay else { return };
        let Key { code, control, .. } = event.into();
        let rows = match (code, control) {
            (KeyCode::Esc, _) => return self.close_picker(),
            // What was typed ahead of the items means the best of them all, not the best so far.
            (KeyCode::Enter, _) if picker.progress == Gathering::More && picker.scroll.selected == 0 => {
                picker.accepted = true;
                return;
            }
            (KeyCode::Enter, _) => return self.accept(),
            (KeyCode::Down | KeyCode::Tab, _) | (KeyCode::Char('n' | 'j'), true) => 1,
            (KeyCode::Up | KeyCode::BackTab, _) | (KeyCode::Char('p' | 'k'), true) => -1,
            (KeyCode::PageDown, _) => page,
            (KeyCode::PageUp, _) => -page,
            _ => return self.type_key(event),
        };
        picker.scroll.move_by(rows, picker.matched());
    }

    pub(super) fn picker_typed(&mut self) {
        let ticket = self.ticket();
        let Some(Overlay::Picker(picker)) = &mut self.overlay else { return };
        picker.accepted = false;
        if picker.kind != PickerKind::Text {
            return picker.refilter();
        }
        self.effects.push(Effect::Cancel(picker.ticket));
        picker.restart(ticket);
        match motion::pattern(picker.input.value()) {
            Some(pattern) => self.effects.push(Effect::Gather { ticket, what: Gather::Text(pattern) }),
            None => picker.progress = Gathering::Done,
        }
    }

    fn close_picker(&mut self) {
        if let Some(Overlay::Picker(picker)) = self.overlay.take() {
            self.effects.push(Effect::Cancel(picker.ticket));
            self.effects.extend((picker.kind == PickerKind::Logs).then_some(Effect::Terminal(TerminalEffect::Quit)));
        }
    }

    pub(super) fn accept(&mut self) {
        let Some(Overlay::Picker(picker)) = &mut self.overlay else { return };
        picker.accepted = false;
        let named = matches!(picker.kind, PickerKind::Outline | PickerKind::Symbols);
        let name = picker.item(picker.scroll.selected).filter(|_| named).map(|item| item.name.to_string());
        match (picker.goal(), picker.place()) {
            (Some(Goal::Place(target)), _) => {
                if picker.kind == PickerKind::Text {
                    self.search = motion::pattern(picker.input.value());
                }
                self.go(target, name, None);
            }
            (Some(Goal::Stop(stop)), _) => self.return_to(stop),
            (Some(Goal::Log(log)), _) => return self.effects.push(Effect::Terminal(TerminalEffect::Replay(log))),
            // An ignored or outside file is not listed, but can be named.
            (None, Some(place)) if !picker.input.value().is_empty() => self.effects.push(Effect::Resolve(place)),
            (None, _) => return,
        }
        self.close_picker();
    }
}

pub fn depth(outline: &Outline, index: usize) -> usize {
    std::iter::successors(outline.symbols[index].parent, |&parent| outline.symbols[parent].parent).count()
}

/// The last symbol that starts on or above a line.
pub fn symbol_above(outline: &Outline, line: u32) -> usize {
    outline.symbols.partition_point(|symbol| symbol.range.start.line <= line).saturating_sub(1)
}
