//! Drives the real loop with a stream of inputs, on a clock that runs only while nothing else can.

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use crossterm::event::{KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use futures_util::{StreamExt, stream};
use ratatui::buffer::{Buffer, CellWidth};
use ratatui::layout::Size;
use symwalk::host::{Interim, ProviderInfo};
use symwalk::seam::{
    Answer, Cause, Code, Error, Extension, Hover, Location, Note, Operation, ProviderId, QueryResult, Uri,
};
use symwalk::text::{Offset, Text, whole_words};
use symwalk::tool::{Call, Cursor, Place};
use symwalk::workspace::{Change, ChangeKind, Changes};
use tokio::runtime::Runtime;

use super::world::{Asked, Fake, ROOT, Said};
use crate::explorer::app::{App, Opening};
use crate::explorer::input::Input;
use crate::explorer::keymap::{Keymap, Sequence};
use crate::explorer::paint::Role;
use crate::explorer::paint::theme::{Background, Depth, Theme};
use crate::explorer::place::Target;
use crate::explorer::runtime::{self, Console, Ending};
use crate::explorer::store::Document;
use crate::explorer::work::{News, Setup, World};

/// Longer than any pause that the explorer makes on its way to a result, and shorter than a double click.
const TURN: Duration = Duration::from_millis(300);

pub const SHOP: &[(&str, &str)] = &[
    (
        "cart.py",
        "from price import total, round_up\n\n\nclass Cart:\n    def checkout(self):\n        \"\"\"Charges the sum.\"\"\"\n        \
         due = total(self.items)\n        return round_up(due)\n\n    def preview(self):\n        return total(self.items)\n",
    ),
    ("price.py", "def total(items):\n    return round_up(sum(items))\n\n\ndef round_up(cents):\n    return cents\n"),
    ("tests/test_price.py", "def test_empty():\n    assert total([]) == 0\n"),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Routed,
    ByName,
}

pub struct Monitor {
    theme: Theme,
    size: Size,
    frame: Buffer,
    pub copied: Vec<String>,
}

impl Console for Monitor {
    fn draw(&mut self, app: &App) -> io::Result<()> {
        self.frame = Buffer::empty(self.size.into());
        app.draw(&self.theme, &mut self.frame);
        Ok(())
    }

    fn set_background(&mut self, _: Background) -> io::Result<()> {
        Ok(())
    }

    fn copy(&mut self, text: &str) -> io::Result<()> {
        self.copied.push(text.into());
        Ok(())
    }

    fn set_mouse(&mut self, _: bool) -> io::Result<()> {
        Ok(())
    }

    fn suspend(&mut self) -> io::Result<()> {
        Ok(())
    }

    fn edit(&mut self, _: &Path, _: Cursor) -> Result<(), String> {
        Err("There is no editor here.".into())
    }

    fn resume(&mut self) -> io::Result<Size> {
        Ok(self.size)
    }
}

pub struct Rig {
    pub app: App,
    pub world: Arc<Fake>,
    pub monitor: Monitor,
    pub ending: Option<Ending>,
    pub runtime: Runtime,
}

pub fn python() -> Setup {
    let provider = ProviderInfo {
        id: ProviderId::new("python"),
        extensions: vec![Extension::parse("py").unwrap()],
        command_line: "pyright-langserver --stdio".into(),
        source: "cordis.yml:7".into(),
    };
    Setup { providers: vec![provider], ..Setup::default() }
}

/// Keys as `keys.yml` spells them, parted by spaces.
pub fn presses(keys: &str) -> impl Iterator<Item = Input> + use<> {
    keys.parse::<Sequence>().unwrap().0.into_iter().map(|key| {
        let modifiers = [(key.control, KeyModifiers::CONTROL), (key.alt, KeyModifiers::ALT)];
        let modifiers = modifiers.into_iter().filter(|(held, _)| *held).map(|(_, modifier)| modifier).collect();
        Input::Key(KeyEvent::new(key.code, modifiers))
    })
}

impl Rig {
    pub fn new(files: &[(&str, &str)], place: &str) -> Self {
        let (world, target) = (Fake::new(files), target(&place.parse().unwrap()));
        let document = Document::new(&target.path, world.read(&target.path).unwrap());
        let mut app = App::new(world.clone(), python(), Keymap::default(), true, Opening::File(target, document));
        let (theme, size) = (Theme::named("dark", None, Depth::True).unwrap(), Size::new(80, 24));
        app.resize(size);
        let monitor = Monitor { theme, size, frame: Buffer::default(), copied: Vec::new() };
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build().unwrap();
        let mut rig = Self { app, world, monitor, ending: None, runtime };
        rig.send([]);
        rig
    }

    pub fn shop(place: &str) -> Self {
        Self::new(SHOP, place)
    }

    /// Runs the loop until it has taken the inputs and has nothing left to do.
    pub fn send(&mut self, inputs: impl IntoIterator<Item = Input>) -> &mut Self {
        let run = runtime::run(&mut self.app, stream::iter(inputs).chain(stream::pending()), &mut self.monitor);
        self.ending = self.runtime.block_on(async { tokio::time::timeout(TURN, run).await }).ok().map(Result::unwrap);
        self
    }

    pub fn tell(&mut self, news: News) -> &mut Self {
        self.world.tell.get().unwrap()(news);
        self.send([])
    }

    /// Each key has its results before the next is pressed.
    pub fn keys(&mut self, keys: &str) -> &mut Self {
        presses(keys).fold(self, |rig, key| rig.send([key]))
    }

    pub fn type_in(&mut self, text: &str) -> &mut Self {
        self.send([Input::Paste(text.into())])
    }

    pub fn mouse(&mut self, kind: MouseEventKind, column: u16, row: u16) -> &mut Self {
        self.send([pointing(kind, column, row)])
    }

    pub fn click(&mut self, column: u16, row: u16) -> &mut Self {
        self.send([MouseEventKind::Down, MouseEventKind::Up].map(|kind| pointing(kind(MouseButton::Left), column, row)))
    }

    pub fn resize(&mut self, width: u16, height: u16) -> &mut Self {
        self.monitor.size = Size { width, height };
        self.send([Input::Resize(self.monitor.size)])
    }

    /// Writes a file, or with `None` deletes it.
    pub fn change(&mut self, name: &str, text: Option<&str>) -> &mut Self {
        let path = Path::new(ROOT).join(name);
        self.world.files.write().remove(&path);
        self.world.files.write().extend(text.map(|text| (path.clone(), text.to_owned())));
        self.tell(News::Changed(Changes::Files(vec![Change { path, kind: ChangeKind::Modified }])))
    }

    /// The questions that went to the server.
    pub fn asked(&self) -> Vec<Asked> {
        self.world.asked.lock().iter().filter(|asked| !asked.is_by_name).cloned().collect()
    }

    pub fn last_asked(&self, operation: Operation) -> Call {
        self.asked().into_iter().rfind(|asked| asked.call.operation == operation).unwrap().call
    }

    /// An answer that nobody waits for any more goes nowhere.
    fn say(&mut self, operation: Operation, origin: Origin, said: Said) -> &mut Self {
        let is_it =
            |asked: &&Asked| asked.call.operation == operation && asked.is_by_name == (origin == Origin::ByName);
        self.world.asked.lock().iter().rfind(is_it).unwrap().replies.send(said).ok();
        self.send([])
    }

    /// Every whole-word occurrence of `name`, file by file.
    pub fn occurrences(&self, name: &str) -> Vec<Location> {
        let in_file = |(path, text): (&std::path::PathBuf, &String)| {
            let lines = Text::new(text);
            let ranges = whole_words(text, name).map(|start| lines.range(Offset(start), Offset(start + name.len())));
            Vec::from_iter(ranges.map(|range| Location { uri: Uri::from_path(path), range }))
        };
        self.world.files.read().iter().flat_map(in_file).collect()
    }

    pub fn definitions(&self, name: &str) -> Vec<Location> {
        let defines = |location: &Location| {
            let text = self.world.read(&location.uri.to_path().unwrap()).unwrap();
            text.line(location.range.start.line).contains(&format!("def {name}"))
        };
        self.occurrences(name).into_iter().filter(defines).collect()
    }

    pub fn reply(&mut self, operation: Operation, origin: Origin, result: QueryResult, notes: &[Note]) -> &mut Self {
        let provider = if origin == Origin::ByName { ProviderId::builtin() } else { ProviderId::new("python") };
        let answer = Answer { provider, result, unconfirmed: Vec::new(), notes: notes.to_vec() };
        self.say(operation, origin, Said::Outcome(Ok(answer)))
    }

    /// Gives the references that are confirmed so far.
    pub fn check(&mut self, locations: Vec<Location>, left: usize) -> &mut Self {
        let interims = [Interim::Answer(references(locations, Vec::new())), Interim::Checked { done: 0, total: left }];
        interims
            .into_iter()
            .fold(self, |rig, interim| rig.say(Operation::FindReferences, Origin::Routed, Said::Interim(interim)))
    }

    pub fn partly_confirm(&mut self, locations: Vec<Location>, unconfirmed: Vec<Location>) -> &mut Self {
        self.say(Operation::FindReferences, Origin::Routed, Said::Outcome(Ok(references(locations, unconfirmed))))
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
        self.say(operation, Origin::Routed, Said::Outcome(Err(Error::new(code, message))))
    }

    /// Where the reader is, as `path:line:col`.
    pub fn place(&mut self) -> String {
        let here = self.app.reading().here().unwrap();
        self.app.context().short_place(&here)
    }

    pub fn previewed(&mut self) -> Option<String> {
        let there = self.app.reading().previewed()?;
        Some(self.app.context().short_place(&there))
    }

    pub fn screen(&self) -> String {
        let rows = self.cells(|_| true);
        rows.iter().map(|row| row.trim_end()).collect::<Vec<_>>().join("\n")
    }

    /// The text on screen that has a role's background, row by row.
    pub fn painted(&self, role: Role) -> Vec<String> {
        let mut rows = self.cells(|cell| Some(cell.bg) == self.monitor.theme.style(role).bg);
        rows.retain(|row| !row.is_empty());
        rows
    }

    fn cells(&self, keep: impl Fn(&ratatui::buffer::Cell) -> bool) -> Vec<String> {
        let buffer = &self.monitor.frame;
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

fn pointing(kind: MouseEventKind, column: u16, row: u16) -> Input {
    Input::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE })
}

fn references(locations: Vec<Location>, unconfirmed: Vec<Location>) -> Answer {
    let note = Note::Unconfirmed { cause: Cause::NoAnswer, count: unconfirmed.len(), named: Vec::new() };
    let notes = Vec::from_iter(unconfirmed.first().map(|_| note));
    Answer { provider: ProviderId::new("python"), result: locations_of(locations), unconfirmed, notes }
}

pub fn locations_of(locations: Vec<Location>) -> QueryResult {
    QueryResult::Locations { resolved_workspace_uri: Uri::from_path(Path::new(ROOT)), locations }
}

fn target(place: &Place) -> Target {
    Target { path: Path::new(ROOT).join(&place.path).into(), at: place.cursor().map(Into::into).unwrap_or_default() }
}
