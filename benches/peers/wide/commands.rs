//! `query`, `check` and `mcp`.

use std::path::Path;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use symwalk::seam::Operation;
use symwalk::tool::Call;

use super::{haystack, scale, time};
use crate::lab::{Lab, Server, line_start};
use crate::process::{Piped, time_command};
use crate::report::{Figure, ms, rounds, timed};
use crate::{Result, Row};

pub const ROWS: &[Row] =
    &[Row("by-name", by_name), Row("check", check), Row("mcp-calls", calls), Row("mcp-quit", quit)];

fn by_name(lab: &Lab) -> Result<Vec<Figure>> {
    let lines = [time("One-shot definition by name"), time("One-shot references by name, a common word")];
    scale(200_000, "lines of Go", lines, |lines| {
        let root = haystack(lab, lines)?;
        let query = |operation, place, expected| {
            timed(5, || {
                let mut command = lab.symwalk(&root, &[])?;
                command.args(["query", operation, place]);
                time_command(command, "", expected)
            })
        };
        Ok([query("def", "start.go:3:5", "far/away.go")?, query("refs", "start.go:4:4", ".go:")?])
    })
}

/// Scripted servers, each with one file of its own extension.
pub fn many_servers(lab: &Lab, count: usize) -> Result<(std::path::PathBuf, Vec<Server>)> {
    let root = lab.root(&format!("servers-{count}"))?;
    for number in 0..count {
        lab.write(root.join(format!("a.x{number}")), "area = 1\nprint(area)\n")?;
    }
    Ok((root, (0..count).map(|number| Server::scripted(&format!("x{number}"), &[])).collect()))
}

fn check(lab: &Lab) -> Result<Vec<Figure>> {
    scale(2, "scripted servers", [time("`check`")], |count| {
        let (root, servers) = many_servers(lab, count)?;
        Ok([timed(5, || {
            let mut command = lab.symwalk(&root, &servers)?;
            command.arg("check");
            time_command(command, "", &servers[count - 1].id)
        })?])
    })
}

struct Mcp(Piped);

impl Mcp {
    fn start(lab: &Lab, root: &Path, servers: &[Server], flags: &[&str]) -> Result<Self> {
        let mut command = lab.symwalk(root, servers)?;
        command.arg("mcp").args(flags);
        let mut mcp = Self(Piped::start(command)?);
        let about = json!({"name": "bench", "version": "1"});
        mcp.request("initialize", json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": about}))?;
        mcp.0.send("{\"jsonrpc\":\"2.0\",\"method\":\"notifications/initialized\"}\n")?;
        Ok(mcp)
    }

    fn request(&mut self, method: &str, params: Value) -> Result<Duration> {
        let (request, began) = (json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}), Instant::now());
        self.0.send(&format!("{request}\n"))?;
        let (line, took) = (self.0.line()?, began.elapsed());
        let reply: Value = line.parse()?;
        if reply["result"].is_object() && reply["result"]["isError"] != true { Ok(took) } else { Err(line.into()) }
    }

    fn references(&mut self, file: &str) -> Result<Duration> {
        let call = Call::new(Operation::FindReferences, file, line_start(1));
        self.request("tools/call", json!({"name": "lsp", "arguments": call}))
    }
}

fn calls(lab: &Lab) -> Result<Vec<Figure>> {
    let lines =
        [time("`mcp`: start to the first answer"), time("`mcp`: a warm call"), time("`mcp --record`: a warm call")];
    scale(100, "references", lines, |count| {
        let (root, servers) = (lab.root(&format!("callers-{count}"))?, [Server::scripted("py", &[])]);
        for file in 0..count / 10 {
            lab.write(root.join(format!("caller{file}.py")), format!("area()\n{}", super::functions(50)).repeat(10))?;
        }
        let first = timed(7, || {
            let mut mcp = Mcp::start(lab, &root, &servers, &[])?;
            mcp.references("caller0.py").map(|_| mcp.0.started.elapsed())
        })?;
        let mut both =
            [Mcp::start(lab, &root, &servers, &[])?, Mcp::start(lab, &root, &servers, &["--record", "walk"])?];
        let warm = rounds(31, &mut both, |mcp| Ok([ms(mcp.references("caller0.py")?)]))?;
        Ok([first, warm[0][0], warm[1][0]])
    })
}

fn quit(lab: &Lab) -> Result<Vec<Figure>> {
    scale(2, "running servers", [time("`mcp`: the client's end to exit")], |count| {
        let (root, servers) = many_servers(lab, count)?;
        Ok([timed(5, || {
            let mut mcp = Mcp::start(lab, &root, &servers, &[])?;
            for number in 0..count {
                mcp.references(&format!("a.x{number}"))?;
            }
            let began = Instant::now();
            Ok(mcp.0.finish()?.1 - began)
        })?])
    })
}
