//! What complete answers cost, above the least that the same work can take.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use serde_json::{Value, json};
use symwalk::seam::Operation;

use crate::askers::{Asker, Bare};
use crate::lab::{Lab, Server, Spot};
use crate::process::time_command;
use crate::queries::{C_CALL, warm};
use crate::report::{Figure, ms, rounds, timed};
use crate::{Result, Row};

pub const ROWS: &[Row] = &[
    Row("complete-pyright", |lab| tidy(lab, "pyright", PYTHON)),
    Row("complete-typescript", |lab| tidy(lab, "typescript-language-server", TYPESCRIPT)),
    Row("complete-gopls", |lab| tidy(lab, "gopls", GO)),
    Row("complete-rust", |lab| tidy(lab, "rust-analyzer", RUST)),
    Row("complete-clangd", |lab| tidy(lab, "clangd", C)),
    Row("broken-typescript", two_typescript_projects),
    Row("broken-go", nested_module),
    Row("broken-c", no_database),
    Row("first-hover", first_hover),
];

const PYTHON: Spot = Spot { project: "python", file: "flask/helpers.py", text: "get_debug_flag()" };
const TYPESCRIPT: Spot = Spot { project: "typescript", file: "src/internal/util/isFunction.ts", text: "isFunction(" };
const GO: Spot = Spot { project: "go", file: "util/util.go", text: "IsBlank(bs" };
const RUST: Spot = Spot { project: "rust", file: "src/hir/print.rs", text: "is_meta_character(" };
const C: Spot = Spot { project: "c", file: "ltable.c", text: "luaH_resize (lua_State" };

fn name(spot: Spot) -> &'static str {
    spot.text.split([' ', '(']).next().unwrap_or_default()
}

/// The server lists every use, so the work is its own answer and a search for the name.
fn tidy(lab: &Lab, preset: &str, spot: Spot) -> Result<Vec<Figure>> {
    let (root, server) = (lab.project(spot.project)?, Server::preset(preset)?);
    let mut askers = [Asker::symwalk(lab, &root, &server)?, Asker::raw(lab, &root, &server)?];
    let medians = warm(&mut askers, &lab.call(Operation::FindReferences, spot)?, 41)?;
    let search = timed(21, || {
        let mut command = lab.command(lab.peer("editors/bin/rg"), &root);
        command.args(["--hidden", "--word-regexp", name(spot), "."]);
        time_command(command, "", name(spot))
    })?;
    let (floor, least) = if medians[1][0] > search { ("`--raw`", medians[1][0]) } else { ("ripgrep", search) };
    Ok(vec![Figure::Above {
        work: format!("Warm references, nothing in doubt: {preset}"),
        ours: medians[0][0],
        floor,
        least,
    }])
}

/// A copy of a project, to be changed.
fn variant(lab: &Lab, spot: Spot, name: &str) -> Result<PathBuf> {
    let root = lab.root(name)?;
    lab.copy_project(spot.project, &root).map(|()| root)
}

fn two_typescript_projects(lab: &Lab) -> Result<Vec<Figure>> {
    let root = variant(lab, TYPESCRIPT, "two-projects")?;
    let mut config: Value = fs::read_to_string(root.join("tsconfig.json"))?.parse()?;
    for (folder, include) in [("", "src/internal/util"), ("src/internal/operators", ".")] {
        config["include"] = json!([include]);
        fs::write(root.join(folder).join("tsconfig.json"), config.to_string())?;
    }
    broken(lab, &root, "typescript-language-server", TYPESCRIPT, "two TypeScript projects")
}

fn nested_module(lab: &Lab) -> Result<Vec<Figure>> {
    let (root, outer) = (variant(lab, GO, "nested-module")?, "github.com/yuin/goldmark");
    let manifest = format!("module {outer}/extension\ngo 1.18\nrequire {outer} v0.0.0\nreplace {outer} => ..\n");
    fs::write(root.join("extension/go.mod"), manifest)?;
    broken(lab, &root, "gopls", GO, "a nested Go module")
}

fn no_database(lab: &Lab) -> Result<Vec<Figure>> {
    let root = variant(lab, C, "no-database")?;
    fs::remove_file(root.join("compile_commands.json"))?;
    broken(lab, &root, "clangd", C, "C with no compile database")
}

/// From a new process to its first answer, which must be longer than the server's own.
fn broken(lab: &Lab, root: &Path, preset: &str, spot: Spot, layout: &str) -> Result<Vec<Figure>> {
    let (server, call) = (Server::preset(preset)?, lab.call(Operation::FindReferences, spot)?);
    let medians = rounds(5, &mut [Asker::symwalk, Asker::raw], |start| {
        let reply = start(lab, root, &server)?.ask(&call)?;
        Ok([reply.ms, reply.locations as f64])
    })?;
    let [[ours, all], [least, own]] = medians[..] else { return Err("two askers took turns".into()) };
    if all <= own {
        return Err(format!("nothing was added to the server's {own} locations").into());
    }
    let work = format!("Cold references, {layout}: {all} where the server gives {own}");
    Ok(vec![Figure::Above { work, ours, floor: "`--raw`", least }])
}

/// Each run has a new copy of the project, so clangd has its whole index to build.
fn first_hover(lab: &Lab) -> Result<Vec<Figure>> {
    let (server, call) = (Server::preset("clangd")?, lab.call(Operation::Hover, C_CALL)?);
    let mut copies = 0..;
    let medians = rounds(9, &mut [true, false], |is_ours| {
        let root = variant(lab, C_CALL, &format!("unindexed-{}", copies.next().unwrap_or_default()))?;
        let began = Instant::now();
        let mut asker = if *is_ours {
            Asker::symwalk(lab, &root, &server)?
        } else {
            Asker::Bare(Bare::start(lab, &root, &server)?)
        };
        asker.ask(&call)?;
        Ok([ms(began.elapsed())])
    })?;
    let work = "Start to the first hover: clangd with no index".into();
    Ok(vec![Figure::Above { work, ours: medians[0][0], floor: "a bare client", least: medians[1][0] }])
}
