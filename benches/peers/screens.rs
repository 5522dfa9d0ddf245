//! The explorer beside the two editors.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use symwalk::seam::Operation;
use vt100::Screen;

use crate::editors::Editor;
use crate::lab::{Lab, Server, Spot, line_start};
use crate::queries::{C_CALL, PYTHON_CALL};
use crate::report::{Figure, Unit, ms, rounds};
use crate::terminal::{COLUMNS, PAGE_DOWN, Terminal};
use crate::{Result, Row};

pub const ROWS: &[Row] = &[
    Row("start-python", |lab| start(lab, &Sample::python(lab)?)),
    Row("start-rust", |lab| start(lab, &Sample::rust(lab)?)),
    Row("start-large", |lab| start(lab, &Sample::large(lab)?)),
    Row("page-python", |lab| page_down(lab, &Sample::python(lab)?)),
    Row("page-large", |lab| page_down(lab, &Sample::large(lab)?)),
    Row("jump-pyright", |lab| {
        jump(lab, &Server::preset("pyright")?, PYTHON_CALL, "Convert the return value from a view")
    }),
    Row("jump-clangd", |lab| jump(lab, &Server::preset("clangd")?, C_CALL, "lua_Unsigned alimit = t->alimit;")),
];

const BACK: &str = "\x0f";

struct Sample {
    name: &'static str,
    root: PathBuf,
    file: &'static str,
    line: u32,
    runs: usize,
}

impl Sample {
    fn python(lab: &Lab) -> Result<Self> {
        Ok(Self {
            name: "641 lines of Python",
            root: lab.project("python")?,
            file: "flask/helpers.py",
            line: 1,
            runs: 11,
        })
    }

    fn rust(lab: &Lab) -> Result<Self> {
        let (name, file) = ("line 1,200 of 6,000 in Rust", "src/ast/parse.rs");
        Ok(Self { name, root: lab.project("rust")?, file, line: 1200, runs: 7 })
    }

    fn large(lab: &Lab) -> Result<Self> {
        let root = lab.root("sqlite")?;
        fs::copy(lab.peer("sqlite3.c"), root.join("sqlite3.c"))?;
        Ok(Self { name: "line 200,000 of a 9 MB C file", root, file: "sqlite3.c", line: 200_000, runs: 5 })
    }

    /// A line to open at, and the text of one just below it that every highlighter gives two styles.
    fn landmark(&self) -> Result<(u32, String)> {
        let text = fs::read_to_string(self.root.join(self.file))?;
        let is_code = |line: &str| {
            let starts_with_keyword = ["if", "return ", "let ", "def "].iter().any(|it| line.starts_with(it));
            starts_with_keyword && line.is_ascii() && (20..70).contains(&line.len())
        };
        let mut lines = (1..).zip(text.lines().map(str::trim)).skip(self.line as usize + 1);
        let (number, line) = lines.find(|(_, line)| is_code(line)).ok_or("the sample has no line of code")?;
        Ok((number - 2, line.into()))
    }

    fn open(&self, lab: &Lab, editor: Editor, line: u32) -> Result<Terminal> {
        editor.open(lab, &self.root, Path::new(self.file), line_start(line), None)
    }
}

fn beside<const N: usize>(work: String, unit: Unit, medians: &[[f64; N]], at: usize) -> Figure {
    let medians = Editor::ALL.iter().zip(medians).map(|(editor, figures)| (editor.program(), figures[at])).collect();
    Figure::Beside { work, unit, medians }
}

fn start(lab: &Lab, sample: &Sample) -> Result<Vec<Figure>> {
    let (line, landmark) = sample.landmark()?;
    let medians = rounds(sample.runs, &mut Editor::ALL.clone(), |editor| {
        let mut terminal = sample.open(lab, *editor, line)?;
        let text = terminal.wait_for(&landmark)?;
        // Helix gives up on a file that takes it too long to parse.
        let colour = terminal.watch(Duration::from_millis(1500), |screen| is_coloured(screen, &landmark))?;
        let colour = colour.map_or(f64::INFINITY, |colour| ms(colour - terminal.started));
        terminal.settle()?;
        let tree = terminal.tree();
        Ok([ms(text - terminal.started), colour, tree.megabytes(), tree.allocated_megabytes()])
    })?;
    let name = sample.name;
    Ok(vec![
        beside(format!("Start to text: {name}"), Unit::Milliseconds, &medians, 0),
        beside(format!("Start to coloured text: {name}"), Unit::Milliseconds, &medians, 1),
        beside(format!("Memory at rest: {name}"), Unit::Megabytes, &medians, 2),
        beside("The same, less the program's own file".into(), Unit::Megabytes, &medians, 3),
    ])
}

/// Neovim's own colours set keywords apart only by weight, so weight counts.
fn is_coloured(screen: &Screen, text: &str) -> bool {
    (0..).zip(screen.rows(0, COLUMNS)).any(|(row, line)| {
        let Some(first) = line.find(text).map(|at| line[..at].chars().count()) else { return false };
        let cells = (first..first + text.len()).filter_map(|column| screen.cell(row, column as u16));
        let mut styles = cells.filter(|cell| cell.contents().trim() != "").map(|cell| (cell.fgcolor(), cell.bold()));
        styles.next().is_some_and(|first| styles.any(|style| style != first))
    })
}

fn page_down(lab: &Lab, sample: &Sample) -> Result<Vec<Figure>> {
    let (line, landmark) = sample.landmark()?;
    let open = |editor: &Editor| -> Result<Terminal> {
        let mut terminal = sample.open(lab, *editor, line)?;
        terminal.wait_for(&landmark)?;
        terminal.settle().map(|()| terminal)
    };
    let mut terminals = Editor::ALL.iter().map(open).collect::<Result<Vec<_>>>()?;
    // Status lines are left out: Neovim echoes the key there, and clears it later.
    let source = |screen: &Screen| screen.rows(0, COLUMNS).skip(2).take(34).collect();
    let medians = rounds(15, &mut terminals, |terminal| Ok([ms(terminal.time_change(PAGE_DOWN, source)?)]))?;
    let work = format!("Page down, key to text: {}", sample.name);
    Ok(vec![beside(work, Unit::Milliseconds, &medians, 0)])
}

/// One program at a time, since three servers at once would slow each other. `target` is the line under the
/// definition, which a list of results does not show.
fn jump(lab: &Lab, server: &Server, spot: Spot, target: &str) -> Result<Vec<Figure>> {
    let (root, call) = (lab.project(spot.project)?, lab.call(Operation::GoToDefinition, spot)?);
    let mut medians = Vec::new();
    for editor in Editor::ALL {
        let mut terminal = editor.open(lab, &root, &call.file_path, call.cursor(), Some(server))?;
        terminal.wait_for(spot.text)?;
        terminal.settle()?;
        let shows_target = |screen: &Screen| screen.contents().contains(target);
        // The editors drop a key that comes before their server is ready.
        for _ in 0..10 {
            terminal.press("gd")?;
            if terminal.watch(Duration::from_secs(1), shows_target)?.is_none() {
                terminal.settle()?;
            }
            if shows_target(terminal.screen()) {
                break;
            }
        }
        medians.extend(rounds(9, &mut [terminal], |terminal| {
            terminal.settle()?;
            terminal.press(BACK)?;
            terminal.wait("the way back", |screen| !shows_target(screen))?;
            terminal.settle()?;
            Ok([ms(terminal.time("gd", target)?)])
        })?);
    }
    let work = format!("Key to definition on screen, warm: {}", server.id);
    Ok(vec![beside(work, Unit::Milliseconds, &medians, 0)])
}
