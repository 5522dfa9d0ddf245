//! The explorer's whole state.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use ratatui::layout::{Position, Size};
use regex::Regex;
use symwalk::host::ProviderInfo;
use symwalk::seam::Operation;
use symwalk::tool::Cursor;
use symwalk::workspace::shorten_home;
use tui_input::Input;

use super::{
    Document, Documents, Labels, NodeId, Outlines, Picker, Reading, Servers, Setup, Slot, SnippetColours, Subject,
    SubjectId, Target, Trail, View,
};
use crate::explorer::event::{Effect, Ticket};
use crate::explorer::highlight::{Run, Snippet, Task};
use crate::explorer::keymap::{Action, Key, Keymap};
use crate::explorer::replay::Replay;
use crate::explorer::rich::Line;
use crate::explorer::theme::{Background, Role};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Focus {
    #[default]
    Source,
    /// The pane of `Reading::shown`.
    Results,
}

/// What takes the keys before the panes do.
pub enum Overlay {
    Picker(Picker),
    Page(Page),
    Prompt(Prompt),
    Labels(Labels),
    Overwrite { path: PathBuf, text: String },
}

/// Text that covers the panes.
pub struct Page {
    pub kind: PageKind,
    pub lines: Vec<Line>,
    pub top: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PageKind {
    Help,
    AgentText,
    Servers { selected: usize, bodies: bool },
}

pub struct Prompt {
    pub kind: PromptKind,
    pub input: Input,
}

pub enum PromptKind {
    /// Holds the view to return to.
    Search(View),
    Filter,
    GoTo,
    Export,
    Step,
}

/// An answer that the user is still waiting to be taken to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Question {
    pub subject: SubjectId,
    pub operation: Operation,
}

/// When an open trust question is put on screen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AskingTrust {
    /// For a workspace's own config, or a file that a server would take.
    WhenNeeded,
    Now,
    Later,
}

/// Sizes that the user has dragged panes to.
#[derive(Debug, Clone, Copy, Default)]
pub struct Splits {
    pub below: Option<u16>,
    pub right: Option<u16>,
    pub left: Option<u16>,
    pub stacked: [Option<u16>; Operation::ALL.len()],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Border {
    Below,
    Right,
    Left,
    /// The lower edge of a stacked pane.
    Under(Operation),
}

pub struct State {
    pub root: Arc<Path>,
    pub size: Size,
    /// When the event being handled arrived.
    pub now: Instant,
    pub keymap: Keymap,
    pub background: Option<Background>,
    pub setup: Setup,
    pub servers: Servers,

    pub documents: Documents,
    pub outlines: Outlines,
    pub snippets: SnippetColours,
    /// The colouring last asked for.
    pub colouring: Vec<Task>,

    pub trail: Trail,
    /// The selected hit or item, shown in the source pane without going there.
    pub preview: Option<(Target, View)>,
    pub subjects: HashMap<SubjectId, Subject>,
    pub reading: Reading,
    pub question: Option<Question>,
    /// The first subject that was answered by name since the routes last changed.
    pub first_by_name: Option<SubjectId>,
    pub hide_tests: bool,
    pub search: Option<Regex>,
    pub show_matches: bool,

    pub focus: Focus,
    pub overlay: Option<Overlay>,
    pub zoom: bool,
    pub splits: Splits,
    pub notice: Option<(Role, String)>,
    pub asking_trust: AskingTrust,
    pub replay: Option<Replay>,

    pub pressed: Vec<Key>,
    pub last_action: Option<Action>,
    pub mouse: bool,
    pub dragging: Option<Border>,
    pub last_click: Option<(Instant, Position)>,

    pub wake_at: Option<Instant>,
    pub effects: Vec<Effect>,
    last_ticket: Ticket,
}

impl State {
    pub fn new(root: Arc<Path>, size: Size, keymap: Keymap, setup: Setup, now: Instant) -> Self {
        Self {
            root,
            size,
            now,
            keymap,
            background: None,
            setup,
            servers: Servers::default(),
            documents: Documents::default(),
            outlines: Outlines::default(),
            snippets: SnippetColours::new(),
            colouring: Vec::new(),
            trail: Trail::default(),
            preview: None,
            subjects: HashMap::new(),
            reading: Reading::default(),
            question: None,
            first_by_name: None,
            hide_tests: false,
            search: None,
            show_matches: false,
            focus: Focus::Source,
            overlay: None,
            zoom: false,
            splits: Splits::default(),
            notice: None,
            asking_trust: AskingTrust::WhenNeeded,
            replay: None,
            pressed: Vec::new(),
            last_action: None,
            mouse: true,
            dragging: None,
            last_click: None,
            wake_at: None,
            effects: Vec::new(),
            last_ticket: Ticket::default(),
        }
    }

    pub fn ticket(&mut self) -> Ticket {
        self.last_ticket.0 += 1;
        self.last_ticket
    }

    /// Where the reader is.
    pub fn view(&self) -> Option<&View> {
        Some(&self.trail.current()?.view)
    }

    /// What the source pane shows: a preview, else where the reader is.
    pub fn shown_view(&self) -> Option<&View> {
        self.preview.as_ref().map(|(_, view)| view).or(self.view())
    }

    pub fn shown_document(&self) -> Option<(&View, &Document)> {
        let view = self.shown_view()?;
        Some((view, self.documents.get(&view.path)?))
    }

    pub fn shown_document_mut(&mut self) -> Option<(&mut View, &Document)> {
        let view =
            self.preview.as_mut().map(|(_, view)| view).or(self.trail.current_mut().map(|node| &mut node.view))?;
        let document = self.documents.get(&view.path)?;
        Some((view, document))
    }

    /// The colours of a one-line snippet, as far as they have arrived.
    pub fn snippet_runs(&self, snippet: &Snippet) -> &[Run] {
        self.snippets.get(snippet).and_then(|lines| lines.first()).map_or(&[], |runs| runs)
    }

    /// Who takes the file that the reader is in.
    pub fn view_provider(&self) -> Option<&ProviderInfo> {
        self.setup.provider_for(&self.view()?.path)
    }

    pub fn subject_provider(&self) -> Option<&ProviderInfo> {
        self.setup.provider_for(&self.subject()?.place.path)
    }

    pub fn subject(&self) -> Option<&Subject> {
        self.subjects.get(&self.reading.shown?.0)
    }

    /// The result pane that is in front.
    pub fn tab(&self) -> Option<Operation> {
        Some(self.reading.shown?.1)
    }

    pub fn slot(&self) -> Option<&Slot> {
        Some(&self.subject()?[self.tab()?])
    }

    pub fn slot_mut(&mut self) -> Option<&mut Slot> {
        let (subject, operation) = self.reading.shown?;
        Some(&mut self.subjects.get_mut(&subject)?[operation])
    }

    pub fn in_list(&self) -> bool {
        self.focus == Focus::Results && self.slot().is_some_and(Slot::has_list)
    }

    pub fn picker(&self) -> Option<&Picker> {
        if let Some(Overlay::Picker(picker)) = &self.overlay { Some(picker) } else { None }
    }

    pub fn page(&self) -> Option<&Page> {
        if let Some(Overlay::Page(page)) = &self.overlay { Some(page) } else { None }
    }

    /// The replay, while its own screen is up.
    pub fn watching(&self) -> Option<&Replay> {
        self.replay.as_ref().filter(|replay| !replay.detour)
    }

    /// Whether the trust question is on screen.
    pub fn asks_for_trust(&self) -> bool {
        let provider = self.view_provider();
        let due = match self.asking_trust {
            AskingTrust::WhenNeeded => self.setup.has_own_config || provider.is_some_and(|it| !it.id.is_builtin()),
            AskingTrust::Now => true,
            AskingTrust::Later => false,
        };
        due && self.setup.trust_question.is_some() && self.picker().is_none()
    }

    /// Relative to the root when inside it.
    pub fn short_path(&self, path: &Path) -> String {
        path.strip_prefix(&self.root).map_or_else(|_| shorten_home(path), |inside| inside.display().to_string())
    }

    pub fn short_place(&self, target: &Target) -> String {
        format!("{}:{}", self.short_path(&target.path), Cursor::from(target.at))
    }

    /// A stop's name: what was followed to reach it, else what encloses its cursor, else its file.
    pub fn stop_name(&self, id: NodeId) -> String {
        let node = self.trail.node(id);
        let enclosing = || Some(self.outlines.enclosing(&node.view.path, node.view.at).last()?.name.clone());
        let file = || node.view.path.file_name().unwrap_or_default().display().to_string();
        node.name.clone().or_else(enclosing).unwrap_or_else(file)
    }

    pub fn notify(&mut self, role: Role, text: impl Into<String>) {
        self.notice = Some((role, text.into()));
    }
}
