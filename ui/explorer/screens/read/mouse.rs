//! The mouse on the reading screen: click, double click, wheel, and dragging borders.

use ratatui::layout::Position;

use super::parts::{Focus, Overlay, ReadScreen};
use super::side::Clicked;
use super::tabs::Tabs;
use crate::explorer::context::Context;
use crate::explorer::keymap::Action;
use crate::explorer::lists::Kind;
use crate::explorer::place::Target;

impl ReadScreen {
    pub(super) fn wheel(&mut self, lines: i64, at: Position, cx: &Context) {
        match (&mut self.overlay, self.layout.result_at(at).zip(self.results.subject_mut())) {
            (Some(Overlay::Picker(picker)), _) if self.layout.picker.contains(at) => picker.move_by(lines.signum()),
            (_, Some(((kind, _), subject))) => subject.pane_mut(kind).wheel(lines),
            _ => {
                self.awaited = None;
                self.navigator.source_mut().scroll(lines, cx);
            }
        }
    }

    pub(super) fn click(&mut self, at: Position, opens: bool, cx: &mut Context) {
        self.dragged = self.layout.border_at(at);
        if let Some(Overlay::Picker(picker)) = &mut self.overlay {
            return picker.click(at, opens).into_iter().for_each(|choice| self.choose(choice, cx));
        }
        (self.overlay, _) = (None, self.navigator.source_mut().label_key(None));
        self.export.take_if(|export| export.is_asking());
        if let Some(spot) = self.navigator.source().spot_at(at, cx) {
            self.place_cursor(spot, cx);
            if opens {
                self.perform(Action::Definition, cx);
            }
        } else if let Some((kind, pane)) = self.layout.result_at(at) {
            if at.y == pane.y && !self.layout.is_stacked() {
                let tab = Tabs::of(&self.results, self.focus == Focus::Results, pane.width)
                    .and_then(|tabs| tabs.at(at.x - pane.x));
                tab.into_iter().for_each(|tab| self.show_pane(tab, cx));
            } else {
                self.click_result(kind, at, opens, cx);
            }
        } else {
            match (self.side.clicked(at), self.navigator.source().shown()) {
                (Some(Clicked::Stop(stop)), _) => self.return_to(stop, cx),
                (Some(Clicked::Symbol(name, at)), Some(view)) => {
                    self.go(Target { path: view.path().clone(), at }, Some(name), None, cx)
                }
                _ => {}
            }
        }
    }

    fn click_result(&mut self, kind: &'static Kind, at: Position, opens: bool, cx: &mut Context) {
        self.show_pane(kind, cx);
        if self.results.pane_mut().is_some_and(|pane| pane.list_mut().click(at)) && opens {
            self.open_hit(cx);
        }
    }
}
