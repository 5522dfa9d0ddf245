//! The pages that cover the panes: help, and what an agent would be told.

use symwalk::tool;

use super::vertical;
use crate::explorer::event::Effect;
use crate::explorer::glyph;
use crate::explorer::keymap::{Action, IN_REPLAY, MOUSE, SECTIONS, Scope};
use crate::explorer::layout::{Layout, inside, padded};
use crate::explorer::model::{Overlay, Page, PageKind, State, Status, Subject, View};
use crate::explorer::rich::{self, Line, span};
use crate::explorer::theme::Role;

const HELP_COLUMN: usize = 62;

impl State {
    pub fn open_page(&mut self, kind: PageKind) {
        if kind == PageKind::AgentText && self.subject().is_none() && self.watching().is_none() {
            return self.nothing_asked();
        }
        self.overlay = Some(Overlay::Page(Page { kind, lines: Vec::new(), top: 0 }));
    }

    pub(super) fn open_servers(&mut self) {
        let routed = self.view_provider();
        let selected = self.setup.providers.iter().position(|provider| Some(provider) == routed).unwrap_or(0);
        self.open_page(PageKind::Servers { selected, bodies: false });
    }

    /// False if no page is open, or the action goes on to the panes.
    pub(super) fn page_action(&mut self, action: Action) -> bool {
        let rows = inside(Layout::of(self).body).height;
        let Some(Overlay::Page(page)) = &mut self.overlay else { return false };
        match (&mut page.kind, action) {
            (
                PageKind::Servers { selected, .. },
                Action::NextPane | Action::Right | Action::PreviousPane | Action::Left,
            ) => {
                let total = self.setup.providers.len().max(1);
                let stride = if matches!(action, Action::NextPane | Action::Right) { 1 } else { total - 1 };
                (*selected, page.top) = ((*selected + stride) % total, 0);
            }
            (PageKind::Servers { bodies, .. }, Action::Open) => *bodies = !*bodies,
            (PageKind::Servers { selected, .. }, Action::CheckServer | Action::RestartServer) => {
                let selected = *selected;
                page.top = 0;
                self.tend_server(selected, action);
            }
            (PageKind::AgentText, Action::Copy) => self.copy_text(&self.agent_text().1, "the text"),
            (PageKind::Help, Action::Help)
            | (PageKind::AgentText, Action::AgentText)
            | (PageKind::Servers { .. }, Action::Servers)
            | (_, Action::Cancel | Action::Quit | Action::Back | Action::Open) => self.overlay = None,
            (_, Action::Trust | Action::Mouse | Action::AskAgain) => return false,
            _ => {
                let Some(rows) = vertical(if action == Action::Fold { Action::PageDown } else { action }, rows) else {
                    // A key just read in the help does what the help said.
                    self.overlay = None;
                    return false;
                };
                page.top = page.top.saturating_add_signed(rows as isize);
            }
        }
        true
    }

    fn tend_server(&mut self, selected: usize, action: Action) {
        let Some(provider) = self.setup.providers.get(selected).cloned() else { return };
        if action == Action::RestartServer {
            self.notify(Role::Text, format!("Restarting {}.", provider.id));
            return self.effects.push(Effect::Restart(provider.id));
        }
        let view = self
            .view()
            .filter(|view| view.path.starts_with(&self.root) && self.setup.provider_for(&view.path) == Some(&provider));
        let on_name = |view: &&View| {
            let subject = self.documents.get(&view.path).map(|document| Subject::new(view.target(), document));
            subject.is_some_and(|subject| subject.name.is_some() && !subject.in_prose)
        };
        let place = view.filter(on_name).map(|view| (view.path.to_path_buf(), view.at.into()));
        self.servers.log(&provider.id).check = Some("Checking…".into());
        self.effects.push(Effect::Check { id: provider.id, place });
    }

    pub(super) fn settle_page(&mut self) {
        let Some(kind) = self.page().map(|page| page.kind) else { return };
        let area = padded(inside(Layout::of(self).body));
        let cells = usize::from(area.width);
        let lines = match kind {
            PageKind::Help => self.help(cells),
            PageKind::Servers { selected, bodies } => self.server_page(selected, bodies, cells),
            PageKind::AgentText => {
                let (call, text, notes) = self.agent_text();
                let mut lines = rich::paragraphs(&call, Role::Dim, cells);
                lines.push(Line::new());
                lines.extend(rich::paragraphs(&text, Role::Text, cells));
                for note in notes {
                    lines.push(Line::new());
                    lines.extend(rich::paragraphs(&note, Role::Warning, cells));
                }
                lines
            }
        };
        if let Some(Overlay::Page(page)) = &mut self.overlay {
            (page.top, page.lines) = (page.top.min(lines.len().saturating_sub(area.height.into())), lines);
        }
    }

    /// The call, the tool's text, and what stands beside that text.
    fn agent_text(&self) -> (String, String, Vec<String>) {
        let spelt = |call: &tool::Call| format!("{} {}", tool::NAME, serde_json::to_string(call).unwrap_or_default());
        if let Some(step) = self.watching().and_then(|replay| replay.step()) {
            let (text, notes) =
                step.received.as_ref().map(|got| (got.text.clone(), got.notes.clone())).unwrap_or_default();
            return (step.call().map_or_else(|| step.action.noun().into(), spelt), text, notes);
        }
        let Some((subject, operation)) = self.subject().zip(self.tab()) else { return Default::default() };
        let (text, mut notes) = match &subject[operation].status {
            Status::Answered(answer) => (
                tool::render(&answer.result, self.setup.limits),
                answer.notes.iter().map(ToString::to_string).collect(),
            ),
            Status::Failed(error) => (tool::error_text(error), Vec::new()),
            Status::Unasked | Status::Waiting { .. } | Status::Checking { .. } | Status::Cancelled => {
                (String::new(), vec!["There is no answer yet.".into()])
            }
        };
        let call = spelt(&subject.call(operation, &self.root));
        if !subject.place.path.starts_with(&self.root) {
            notes = vec!["Only the explorer may ask from outside the root.".into()];
            return (
                call,
                tool::error_text(&symwalk::workspace::outside_root(
                    &subject.place.path,
                    &subject.place.path,
                    &self.root,
                )),
                notes,
            );
        }
        (call, text, notes)
    }

    fn help(&self, cells: usize) -> Vec<Line> {
        let count = (cells / HELP_COLUMN).max(1);
        let width = cells / count;
        let mut sections: Vec<_> =
            SECTIONS.iter().filter(|s| s.scope != Scope::Replay || self.replay.is_some()).collect();
        sections.sort_by_key(|section| section.scope != Scope::Replay);
        let blocks = sections.into_iter().map(|section| {
            let keys = |action| self.keymap.keys(action).map(ToString::to_string).collect::<Vec<_>>().join("  ");
            let borrowed = IN_REPLAY.iter().copied().filter(|_| section.scope == Scope::Replay);
            let rows = section.rows.iter().map(|&(action, _, description)| (action, description)).chain(borrowed);
            let rows: Vec<_> = rows.map(|(action, description)| (keys(action), description)).collect();
            let pad = rows.iter().map(|(keys, _)| glyph::width(keys)).max().unwrap_or(0).max(13) + 2;
            let row = |(keys, text): (String, &str)| {
                rich::wrap(
                    &[span(format!("{keys:pad$}"), Role::Key), span(text, Role::Text)],
                    width.saturating_sub(1),
                    pad,
                )
            };
            [vec![span(section.title, Role::Title)]].into_iter().chain(rows.into_iter().flat_map(row)).collect()
        });
        let mouse =
            [vec![vec![span("Mouse", Role::Title)]], rich::paragraphs(MOUSE, Role::Text, width.saturating_sub(1))]
                .concat();

        let mut columns = vec![Vec::<Line>::new(); count];
        for block in blocks.chain([mouse]) {
            let shortest = columns.iter_mut().min_by_key(|column| column.len());
            shortest.into_iter().for_each(|column| column.extend(block.iter().cloned().chain([Line::new()])));
        }
        let row = |index: usize| {
            let cell = |column: &Vec<Line>| {
                let line = column.get(index).cloned().unwrap_or_default();
                let padding = span(" ".repeat(width.saturating_sub(rich::width(&line))), Role::Text);
                line.into_iter().chain([padding])
            };
            columns.iter().flat_map(cell).collect()
        };
        (0..columns.iter().map(Vec::len).max().unwrap_or(1) - 1).map(row).collect()
    }
}
