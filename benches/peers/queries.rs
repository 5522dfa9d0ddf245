//! Queries beside DSH's.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use symwalk::seam::Operation;
use symwalk::tool::Call;

use crate::askers::{Asker, Bare, call_line, dsh};
use crate::lab::{Lab, Server, Spot, line_start};
use crate::process::time_command;
use crate::report::{Figure, Program, Unit, median, ms, rounds, timed};
use crate::terminal::Terminal;
use crate::{Result, Row};

pub const ROWS: &[Row] = &[
    Row("query-one-shot", one_shot),
    Row("query-clangd", |lab| warm_definition(lab, &Server::preset("clangd")?, C_CALL)),
    Row("query-ty", |lab| warm_definition(lab, &Server::ty(), PYTHON_CALL)),
    Row("query-pyright", |lab| warm_definition(lab, &Server::preset("pyright")?, PYTHON_CALL)),
    Row("query-gopls", |lab| warm_definition(lab, &Server::preset("gopls")?, GO_CALL)),
    Row("query-typescript", |lab| warm_definition(lab, &Server::preset("typescript-language-server")?, TS_CALL)),
    Row("query-share-one", |lab| share(lab, 1, "1 location", 101)),
    Row("query-share-many", |lab| share(lab, 20_000, "20,000 locations", 11)),
    Row("cold-references", cold_references),
];

pub const C_CALL: Spot = Spot { project: "c", file: "lapi.c", text: "luaH_getint(t, n));" };
pub const PYTHON_CALL: Spot = Spot { project: "python", file: "flask/app.py", text: "make_response(rv)" };
const GO_CALL: Spot = Spot { project: "go", file: "markdown.go", text: "NewReader(source)" };
const TS_CALL: Spot = Spot { project: "typescript", file: "src/internal/operators/map.ts", text: "operate((source" };
const RUST_USE: Spot = Spot { project: "rust", file: "src/parser.rs", text: "TranslatorBuilder," };

fn against_dsh(work: String, ours: f64, theirs: f64) -> Figure {
    let medians = vec![(Program::Symwalk, ours), (Program::Dsh, theirs)];
    Figure::Beside { work, unit: Unit::Milliseconds, medians }
}

/// A root with one file of real code, and a call on its first word.
pub fn one_file(lab: &Lab, operation: Operation) -> Result<(PathBuf, Call)> {
    lab.write("one-file/a.py", std::fs::read(lab.project("python")?.join("flask/helpers.py"))?)?;
    Ok((lab.root("one-file")?, Call::new(operation, "a.py", line_start(1))))
}

fn one_shot(lab: &Lab) -> Result<Vec<Figure>> {
    let ((root, call), server) = (one_file(lab, Operation::GoToDefinition)?, Server::scripted("py", &[]));
    let medians = rounds(11, &mut [Program::Symwalk, Program::Dsh], |program| {
        if *program == Program::Dsh {
            return Ok([ms(time_command(dsh(lab, &root, &server)?, &call_line(&call)?, "\"count\":1")?)]);
        }
        let mut command = lab.symwalk(&root, std::slice::from_ref(&server))?;
        command.args(["query", "def", "a.py:1:1"]);
        Ok([ms(time_command(command, "", "a.py:1:1")?)])
    })?;
    Ok(vec![against_dsh("One-shot query, start to exit: scripted server".into(), medians[0][0], medians[1][0])])
}

/// Each asker has a server of its own, which has loaded and come to rest before anything is timed.
pub fn warm(askers: &mut [Asker], call: &Call, count: usize) -> Result<Vec<[f64; 1]>> {
    for asker in &mut *askers {
        for _ in 0..3 {
            asker.ask(call)?;
            asker.settle();
        }
    }
    rounds(count, askers, |asker| {
        let reply = asker.ask(call)?;
        // What a server does after the close must not fall into the next asker's time.
        std::thread::sleep(Duration::from_secs_f64(reply.ms.min(20.0) / 500.0));
        if reply.locations == 0 { Err("a warm query found nothing".into()) } else { Ok([reply.ms]) }
    })
}

fn warm_definition(lab: &Lab, server: &Server, spot: Spot) -> Result<Vec<Figure>> {
    let (root, call) = (lab.project(spot.project)?, lab.call(Operation::GoToDefinition, spot)?);
    let medians = warm(&mut [Asker::symwalk(lab, &root, server)?, Asker::dsh(lab, &root, server)?], &call, 41)?;
    Ok(vec![against_dsh(format!("Warm definition: {}", server.id), medians[0][0], medians[1][0])])
}

/// A program's own share is its time less the bare client's.
fn share(lab: &Lab, locations: usize, label: &str, count: usize) -> Result<Vec<Figure>> {
    let (root, call) = one_file(lab, Operation::FindReferences)?;
    let server = Server::scripted("py", &["--locations", &locations.to_string()]);
    let bare = Asker::Bare(Bare::start(lab, &root, &server)?);
    let medians = warm(&mut [Asker::raw(lab, &root, &server)?, Asker::dsh(lab, &root, &server)?, bare], &call, count)?;
    let [ours, theirs, floor] = [0, 1, 2].map(|at| medians[at][0]);
    Ok(vec![
        against_dsh(format!("Warm references, `--raw`: {label}, scripted server"), ours, theirs),
        against_dsh("The same, less the server's own time".into(), (ours - floor).max(0.0), theirs - floor),
    ])
}

/// symwalk lists matches by name while rust-analyzer loads. DSH is asked over and over, and its first answer that is
/// not empty counts, which is sooner than a person at an editor would see one.
fn cold_references(lab: &Lab) -> Result<Vec<Figure>> {
    let (root, call) = (lab.project(RUST_USE.project)?, lab.call(Operation::FindReferences, RUST_USE)?);
    let (server, mut theirs) = (Server::preset("rust-analyzer")?, Vec::new());
    for _ in 0..3 {
        let (began, mut asker) = (Instant::now(), Asker::dsh(lab, &root, &server)?);
        while !asker.ask(&call).is_ok_and(|reply| reply.locations > 0) {
            if began.elapsed() > Duration::from_secs(60) {
                return Err("rust-analyzer gave DSH no references in a minute".into());
            }
            std::thread::sleep(Duration::from_millis(100));
        }
        theirs.push(ms(began.elapsed()));
    }
    let ours = timed(5, || {
        let place = format!("{}:{}", call.file_path.display(), call.cursor());
        let mut terminal = Terminal::start(lab.symwalk_with_presets(&root).arg(place))?;
        terminal.wait_for(RUST_USE.text)?;
        terminal.press("r")?;
        // Only other files have this text.
        Ok(terminal.wait_for("TranslatorBuilder::new()")? - terminal.started)
    })?;
    Ok(vec![against_dsh("Cold start to the first references: Rust".into(), ours, median(theirs))])
}
