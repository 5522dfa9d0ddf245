//! Plays the runtime: it does each effect at once, except that questions wait for the test to answer them.

use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use crossterm::event::{KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use ratatui::buffer::{Buffer, CellWidth};
use ratatui::layout::Size;
use symwalk::host::ProviderInfo;
use symwalk::seam::{
    Answer, Cause, Code, Error, Extension, Hover, Location, Note, Operation, ProviderId, QueryResult, Uri,
};
use symwalk::syntax::Syntax;
use symwalk::text::{Offset, ReadError, Text};
use symwalk::tool::{Call, Place};
use symwalk::workspace::{Change, ChangeKind, Changes, Reach};

use crate::explorer::draw::draw;
use crate::explorer::event::{Effect, Event, Gather, Gathering, TerminalEffect, Ticket};
use crate::explorer::highlight::Worker;
use crate::explorer::keymap::{Keymap, Sequence};
use crate::explorer::model::{Found, Goal, Item, Origin, Setup, State, Target, motion};
use crate::explorer::theme::{Depth, Role, Theme};
use crate::explorer::update::update;

/// Under `tests`, which must not make every file a test.
pub const ROOT: &str = "/work/tests/shop";

pub const SHOP: &[(&str, &str)] = &[
    (
        "cart.py",
        "from price import total, round_up\n\n\nclass Cart:\n    def checkout(self):\n        \"\"\"Charges the sum.\"\"\"\n        \
         due = total(self.items)\n        return round_up(due)\n\n    def preview(self):\n        return total(self.items)\n",
    ),
    ("price.py", "def total(items):\n    return round_up(sum(items))\n\n\ndef round_up(cents):\n    return cents\n"),
    ("tests/test_price.py", "def test_empty():\n    assert total([]) == 0\n"),
];

pub struct Rig {
    pub state: State,
    pub files: BTreeMap<PathBuf, String>,
    pub asked: Vec<(Ticket, Call)>,
    pub cancelled: Vec<Ticket>,
    pub terminal: Vec<TerminalEffect>,
    pub exported: Vec<(PathBuf, String)>,
    syntax: Arc<Syntax>,
    colours: Worker,
    theme: Theme,
}

impl Rig {
    pub fn new(files: &[(&str, &str)], place: &str) -> Self {
        let provider = ProviderInfo {
            id: ProviderId::new("python"),
            extensions: vec![Extension::parse("py").unwrap()],
            command_line: "pyright-langserver --stdio".into(),
            source: "cordis.yml:7".into(),
        };
        let setup = Setup { providers: vec![provider], ..Setup::default() };
        let mut rig = Self {
            state: State::new(Path::new(ROOT).into(), Size::new(80, 24), Keymap::default(), setup, Instant::now()),
            files: files.iter().map(|(name, text)| (Path::new(ROOT).join(name), text.to_string())).collect(),
            asked: Vec::new(),
            cancelled: Vec::new(),
            terminal: Vec::new(),
            exported: Vec::new(),
            syntax: Syntax::new(Reach::Root),
            colours: Worker::new(Default::default(), Default::default()),
            theme: Theme::named("dark", None, Depth::True).unwrap(),
        };
        rig.send(Event::Resolved(target(&place.parse().unwrap())));
        rig
    }

    pub fn shop(place: &str) -> Self {
        Self::new(SHOP, place)
    }

    pub fn send(&mut self, event: Event) -> &mut Self {
        let mut events = VecDeque::from([event]);
        while let Some(event) = events.pop_front() {
            for effect in update(&mut self.state, event) {
                events.extend(self.perform(effect));
            }
        }
        self
    }

    fn perform(&mut self, effect: Effect) -> Vec<Event> {
        match effect {
            Effect::Load(path) => {
                return vec![Event::Loaded { text: self.read(&path).map(Arc::new).ok_or(ReadError::Missing), path }];
            }
            Effect::Resolve(place) => return vec![Event::Resolved(target(&place))],
            Effect::Colour(tasks) => {
                return tasks.into_iter().map(|task| Event::Coloured(self.colours.run(task))).collect();
            }
            Effect::Outline { path, ticket, effort, .. } => {
                let outline = self.read(&path).and_then(|text| self.syntax.outline(&path, &text, effort));
                return vec![Event::Outlined { path, ticket, outline }];
            }
            Effect::Gather { ticket, what: Gather::Files } => {
                let item = |path: &PathBuf| {
                    let target = Target { path: path.as_path().into(), at: Default::default() };
                    Item::new(self.state.short_path(path), Goal::Place(target))
                };
                return vec![Event::Items {
                    ticket,
                    items: self.files.keys().map(item).collect(),
                    progress: Gathering::Done,
                }];
            }
            Effect::Ask { ticket, call, .. } => self.asked.push((ticket, call)),
            Effect::Cancel(ticket) => self.cancelled.push(ticket),
            Effect::Terminal(effect) => self.terminal.push(effect),
            Effect::Export { path, text, .. } => self.exported.push((path, text)),
            _ => {}
        }
        Vec::new()
    }

    fn read(&self, path: &Path) -> Option<Text> {
        self.files.get(path).map(Text::new)
    }

    /// Keys as `keys.yml` spells them, parted by spaces.
    pub fn keys(&mut self, keys: &str) -> &mut Self {
        for key in keys.parse::<Sequence>().unwrap().0 {
            let modifiers = [(key.control, KeyModifiers::CONTROL), (key.alt, KeyModifiers::ALT)];
            let modifiers = modifiers.into_iter().filter(|(held, _)| *held).map(|(_, modifier)| modifier).collect();
            self.send(Event::Key(KeyEvent::new(key.code, modifiers)));
        }
        self
    }

    pub fn type_in(&mut self, text: &str) -> &mut Self {
        self.send(Event::Paste(text.into()))
    }

    pub fn mouse(&mut self, kind: MouseEventKind, column: u16, row: u16) -> &mut Self {
        self.send(Event::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE }))
    }

    pub fn click(&mut self, column: u16, row: u16) -> &mut Self {
        self.mouse(MouseEventKind::Down(MouseButton::Left), column, row).mouse(
            MouseEventKind::Up(MouseButton::Left),
            column,
            row,
        )
    }

    pub fn resize(&mut self, width: u16, height: u16) -> &mut Self {
        self.send(Event::Resize(Size { width, height }))
    }

    /// Writes a file, or with `None` deletes it.
    pub fn change(&mut self, name: &str, text: Option<&str>) -> &mut Self {
        let path = Path::new(ROOT).join(name);
        self.files.remove(&path);
        self.files.extend(text.map(|text| (path.clone(), text.to_owned())));
        self.send(Event::Changed(Changes::Files(vec![Change { path, kind: ChangeKind::Modified }])))
    }

    pub fn last_asked(&self, operation: Operation) -> &(Ticket, Call) {
        self.asked.iter().rfind(|(_, call)| call.operation == operation).unwrap()
    }

    /// Every whole-word occurrence of `name`, file by file.
    pub fn occurrences(&self, name: &str) -> Vec<Location> {
        let in_file = |(path, text): (&PathBuf, &String)| {
            let (lines, pattern) = (Text::new(text), motion::whole_word(name).unwrap());
            let ranges = pattern.find_iter(text).map(|found| lines.range(Offset(found.start()), Offset(found.end())));
            Vec::from_iter(ranges.map(|range| Location { uri: Uri::from_path(path), range }))
        };
        self.files.iter().flat_map(in_file).collect()
    }

    pub fn definitions(&self, name: &str) -> Vec<Location> {
        let defines = |location: &Location| {
            let text = self.read(&location.uri.to_path().unwrap()).unwrap();
            text.line(location.range.start.line).contains(&format!("def {name}"))
        };
        self.occurrences(name).into_iter().filter(defines).collect()
    }

    pub fn reply(&mut self, operation: Operation, origin: Origin, result: QueryResult, notes: &[Note]) -> &mut Self {
        let provider = if origin == Origin::ByName { ProviderId::builtin() } else { ProviderId::new("python") };
        let answer = Answer { provider, result, unconfirmed: Vec::new(), notes: notes.to_vec() };
        let outcome = Ok(Found::new(answer, origin, |path| self.read(path)));
        self.send(Event::Answered { ticket: self.last_asked(operation).0, origin, outcome })
    }

    /// Gives the references that are confirmed so far.
    pub fn check(&mut self, locations: Vec<Location>, left: usize) -> &mut Self {
        let found = Some(self.references(locations, Vec::new()));
        self.send(Event::Checking { ticket: self.last_asked(Operation::FindReferences).0, found, left })
    }

    pub fn partly_confirm(&mut self, locations: Vec<Location>, unconfirmed: Vec<Location>) -> &mut Self {
        let outcome = Ok(self.references(locations, unconfirmed));
        self.send(Event::Answered {
            ticket: self.last_asked(Operation::FindReferences).0,
            origin: Origin::Routed,
            outcome,
        })
    }

    fn references(&self, locations: Vec<Location>, unconfirmed: Vec<Location>) -> Found {
        let note = Note::Unconfirmed { cause: Cause::NoAnswer, count: unconfirmed.len(), named: Vec::new() };
        let notes = Vec::from_iter(unconfirmed.first().map(|_| note));
        let answer =
            Answer { provider: ProviderId::new("python"), result: locations_of(locations), unconfirmed, notes };
        Found::new(answer, Origin::Routed, |path| self.read(path))
    }

    pub fn list(&mut self, operation: Operation, origin: Origin, locations: Vec<Location>) -> &mut Self {
        self.reply(operation, origin, locations_of(locations), &[])
    }

    pub fn define(&mut self, name: &str) -> &mut Self {
        self.list(Operation::GoToDefinition, Origin::Routed, self.definitions(name))
    }

    /// Answers a request for references, and the definition that is asked with it.
    pub fn refer(&mut self, name: &str) -> &mut Self {
        let locations = self.occurrences(name);
        self.define(name).list(Operation::FindReferences, Origin::Routed, locations)
    }

    pub fn hover(&mut self, contents: &str) -> &mut Self {
        let hover = Some(Hover { contents: contents.into(), range: None });
        self.reply(Operation::Hover, Origin::Routed, QueryResult::Hover { hover }, &[])
    }

    pub fn fail(&mut self, operation: Operation, code: Code, message: &str) -> &mut Self {
        let ticket = self.last_asked(operation).0;
        self.send(Event::Answered { ticket, origin: Origin::Routed, outcome: Err(Error::new(code, message)) })
    }

    /// Where the reader is, as `path:line:col`.
    pub fn place(&self) -> String {
        self.state.short_place(&self.state.view().unwrap().target())
    }

    pub fn previewed(&self) -> Option<String> {
        self.state.preview.as_ref().map(|(target, _)| self.state.short_place(target))
    }

    pub fn buffer(&self) -> Buffer {
        let mut buffer = Buffer::empty(self.state.size.into());
        draw(&self.state, &self.theme, &mut buffer);
        buffer
    }

    pub fn screen(&self) -> String {
        let rows = self.cells(|_| true);
        rows.iter().map(|row| row.trim_end()).collect::<Vec<_>>().join("\n")
    }

    /// The text on screen that has a role's background, row by row.
    pub fn painted(&self, role: Role) -> Vec<String> {
        let mut rows = self.cells(|cell| Some(cell.bg) == self.theme.style(role).bg);
        rows.retain(|row| !row.is_empty());
        rows
    }

    fn cells(&self, keep: impl Fn(&ratatui::buffer::Cell) -> bool) -> Vec<String> {
        let buffer = self.buffer();
        let row = |cells: &[ratatui::buffer::Cell]| {
            let (mut text, mut x) = (String::new(), 0);
            while let Some(cell) = cells.get(x) {
                text += if keep(cell) { cell.symbol() } else { "" };
                x += usize::from(cell.cell_width().max(1));
            }
            assert_eq!(x, cells.len(), "a glyph hangs over the edge");
            text
        };
        buffer.content.chunks(buffer.area.width.max(1).into()).map(row).collect()
    }

    #[track_caller]
    pub fn shows(&mut self, text: &str) -> &mut Self {
        assert!(self.screen().contains(text), "{text:?} is not on screen:\n{}", self.screen());
        self
    }

    #[track_caller]
    pub fn hides(&mut self, text: &str) -> &mut Self {
        assert!(!self.screen().contains(text), "{text:?} is on screen:\n{}", self.screen());
        self
    }

    #[track_caller]
    pub fn is_at(&mut self, place: &str) -> &mut Self {
        assert_eq!(self.place(), place, "\n{}", self.screen());
        self
    }
}

pub fn locations_of(locations: Vec<Location>) -> QueryResult {
    QueryResult::Locations { resolved_workspace_uri: Uri::from_path(Path::new(ROOT)), locations }
}

fn target(place: &Place) -> Target {
    Target { path: Path::new(ROOT).join(&place.path).into(), at: place.cursor().map(Into::into).unwrap_or_default() }
}
