//! The explorer's features, from key to screen.

use std::path::Path;
use std::time::{Duration, Instant};

use vt100::Screen;

use super::{Line, NEEDLE, functions, haystack, scale, time};
use crate::lab::{Lab, Server};
use crate::report::{Figure, Unit, median, ms, rounds, timed};
use crate::terminal::{PAGE_DOWN, Terminal};
use crate::{Result, Row};

pub const ROWS: &[Row] = &[
    Row("list", references),
    Row("picker", picker),
    Row("project-search", project_search),
    Row("file", file),
    Row("hover", hover),
    Row("idle", idle),
    Row("reload-config", reload_config),
    Row("quit", quit),
];

const ENTER: &str = "\r";
const FILES: &str = "\x10";

/// The explorer at rest, once it shows `landmark`.
fn open(lab: &Lab, root: &Path, servers: &[Server], place: &str, landmark: &str) -> Result<Terminal> {
    let mut terminal = Terminal::start(lab.symwalk(root, servers)?.arg(place))?;
    terminal.wait_for(landmark)?;
    terminal.settle().map(|()| terminal)
}

/// The medians of fresh runs, so that no cache of an earlier one helps.
fn fresh<const N: usize>(mut measure: impl FnMut() -> Result<[f64; N]>) -> Result<[f64; N]> {
    Ok(rounds(3, &mut [()], |()| measure())?[0])
}

/// The median time until the screen has finished answering one character of `text`.
fn per_key(terminal: &mut Terminal, text: &str) -> Result<f64> {
    let key = |key: char| terminal.time_change(&key.to_string(), Screen::contents).map(ms);
    Ok(median(text.chars().map(key).collect::<Result<Vec<_>>>()?))
}

fn references(lab: &Lab) -> Result<Vec<Figure>> {
    let lines =
        [time("References: key to list"), time("References: page down"), time("References: a key of the filter")];
    scale(2000, "references", lines, |count| {
        // These are the files that the scripted server's made-up locations name.
        let (root, source) = (lab.root(&format!("references-{count}"))?, "    thing = compute(items)\n".repeat(20));
        for file in 0..count / 20 {
            lab.write(root.join(format!("made_up_{file}.py")), format!("def caller_{file}(items):\n{source}"))?;
        }
        lab.write(root.join("a.py"), "thing = 'start here'\n")?;
        let servers = [Server::scripted("py", &["--locations", &count.to_string()])];
        fresh(|| {
            let mut terminal = open(lab, &root, &servers, "a.py", "start here")?;
            let listed = ms(terminal.time("r", "thing = compute(items)")?);
            terminal.settle()?;
            let page = timed(5, || terminal.time_change(PAGE_DOWN, Screen::contents))?;
            terminal.time_change("/", Screen::contents)?;
            Ok([listed, page, per_key(&mut terminal, "up_71")?])
        })
    })
}

fn picker(lab: &Lab) -> Result<Vec<Figure>> {
    const WORDS: [&str; 11] =
        ["core", "parser", "network", "widget", "storage", "render", "session", "index", "router", "codec", "tests"];
    let lines = [
        time("File picker: key to the first files"),
        time("File picker: key to the last file found"),
        time("File picker: a key of the name"),
    ];
    scale(10_000, "files", lines, |count| {
        let root = lab.root(&format!("files-{count}"))?;
        for number in 0..count {
            let word = |divisor: usize| WORDS[number / divisor % WORDS.len()];
            let folder = format!("{}/{}/{}_{}", word(4840), word(440), word(40), number / 40);
            lab.write(root.join(format!("{folder}/{}_{number}.py", word(1))), "")?;
        }
        lab.write(root.join("a.py"), "'start here'\n")?;
        fresh(|| {
            let mut terminal = open(lab, &root, &[], "a.py", "start here")?;
            let pressed = terminal.press(FILES)?;
            let first = terminal.wait("a file", |screen| WORDS.iter().any(|word| screen.contents().contains(word)))?;
            terminal.settle()?;
            let last = terminal.wait("the last frame", |_| true)?;
            Ok([ms(first - pressed), ms(last - pressed), per_key(&mut terminal, "netrend77")?])
        })
    })
}

fn project_search(lab: &Lab) -> Result<Vec<Figure>> {
    scale(200_000, "lines of Go", [time("Text in the project"), time("Symbols in the project, cold")], |lines| {
        let root = haystack(lab, lines)?;
        let find = |keys: &str| -> Result<f64> {
            let mut terminal = open(lab, &root, &[], "start.go:3:5", "start here")?;
            Ok(ms(terminal.time(&format!("{keys}{NEEDLE}"), "away.go")?))
        };
        fresh(|| Ok([find("g/")?, find("O")?]))
    })
}

fn file(lab: &Lab) -> Result<Vec<Figure>> {
    let lines = [
        time("Start to text at a file's last line"),
        time("Search in the file, for its far end"),
        time("Outline, filtered to one symbol (a large file is parsed at the key)"),
        time("A change on disk to the screen"),
    ];
    scale(25_000, "lines", lines, |lines| {
        let (root, text) = (lab.root(&format!("lines-{lines}"))?, functions(lines));
        let (last, middle) = (format!("function_{}_of", lines / 5 - 1), lines / 10);
        fresh(|| {
            lab.write(root.join("a.py"), &text)?;
            let mut terminal = Terminal::start(lab.symwalk(&root, &[])?.arg(format!("a.py:{}", lines - 1)))?;
            let opened = ms(terminal.wait_for(&last)? - terminal.started);
            terminal.time("gg", "def function_0_of")?;
            terminal.settle()?;
            let found = ms(terminal.time(&format!("/{last}{ENTER}"), &format!("def {last}"))?);
            terminal.settle()?;
            let outline = ms(terminal.time(&format!("on_{middle}_of"), &format!("function_{middle}_of"))?);
            terminal.press(ENTER)?;
            terminal.wait_for(&format!("Adds {middle}."))?;
            terminal.settle()?;
            let edited = text.replace(&format!("Adds {middle}."), "Edited since.");
            let began = Instant::now();
            lab.write(root.join("a.py"), edited)?;
            Ok([opened, found, outline, ms(terminal.wait_for("Edited since.")? - began)])
        })
    })
}

fn hover(lab: &Lab) -> Result<Vec<Figure>> {
    scale(50, "lines of Markdown", [time("Hover: key to rendered text")], |lines| {
        let section =
            "Rendered **prose** with `code` and a [link](x).\n\n```python\ndef example(items): return 1\n```\n";
        let result = serde_json::json!({"contents": {"kind": "markdown", "value": section.repeat(lines / 5)}});
        let (root, servers) = (lab.root("hover")?, [Server::scripted("py", &["--result", &result.to_string()])]);
        lab.write(root.join("a.py"), "thing = 'start here'\n")?;
        fresh(|| Ok([ms(open(lab, &root, &servers, "a.py", "start here")?.time("K", "Rendered prose")?)]))
    })
}

fn idle(lab: &Lab) -> Result<Vec<Figure>> {
    let lines = [time("Idle for 2 s: CPU time"), Line("Idle for 2 s: drawn", Unit::Bytes)];
    scale(200_000, "lines of Go", lines, |lines| {
        let mut terminal = open(lab, &haystack(lab, lines)?, &[], "start.go:3:5", "start here")?;
        terminal.time("r", "away.go")?;
        // The timer that counts the seconds of a wait fires once more after the answer.
        terminal.idle(Duration::from_millis(1200))?;
        terminal.settle()?;
        let (cpu, bytes) = (terminal.tree().cpu(), terminal.bytes);
        terminal.idle(Duration::from_secs(2))?;
        Ok([ms(terminal.tree().cpu().saturating_sub(cpu)), (terminal.bytes - bytes) as f64])
    })
}

fn reload_config(lab: &Lab) -> Result<Vec<Figure>> {
    scale(2, "servers", [time("A saved config to the Servers screen")], |count| {
        let root = lab.root("reload")?;
        lab.write(root.join("a.x0"), "'start here'\n")?;
        let servers: Vec<_> = (0..count).map(|number| Server::scripted(&format!("x{number}"), &[])).collect();
        fresh(|| {
            let mut terminal = open(lab, &root, &servers, "a.x0", "start here")?;
            terminal.time("S", "scripted-x1")?;
            terminal.settle()?;
            let config = lab.config(&servers)?;
            terminal.settle()?;
            let (edited, began) =
                (std::fs::read_to_string(&config)?.replace("scripted-x1:", "renamed:"), Instant::now());
            lab.write(config, edited)?;
            Ok([ms(terminal.wait_for("renamed")? - began)])
        })
    })
}

fn quit(lab: &Lab) -> Result<Vec<Figure>> {
    scale(2, "running servers", [time("Quit: key to the terminal restored"), time("Quit: key to exit")], |count| {
        let (root, servers) = super::commands::many_servers(lab, count)?;
        fresh(|| {
            let mut terminal = open(lab, &root, &servers, "a.x0", "print(area)")?;
            // Opening a file starts its server.
            for number in 1..count {
                terminal.press(&format!(":a.x{number}:1:1{ENTER}"))?;
                terminal.settle()?;
            }
            if terminal.tree().size() <= count {
                return Err("opening a file did not start its server".into());
            }
            let pressed = terminal.press("q")?;
            let restored = terminal.wait("the shell's screen", |screen| !screen.alternate_screen())?;
            Ok([ms(restored - pressed), ms(terminal.wait_for_exit()? - pressed)])
        })
    })
}
