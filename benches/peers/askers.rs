//! Three ways to put the same call to the same server: symwalk, DSH, and a bare client that times the server alone.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use serde_json::{Value, json};
use symwalk::seam::{Operation, Position, Uri};
use symwalk::tool::Call;

use crate::Result;
use crate::lab::{Lab, Server};
use crate::process::Piped;
use crate::report::ms;

pub struct Reply {
    pub ms: f64,
    pub locations: usize,
}

pub enum Asker {
    /// Timed from outside, so its figure includes the pipe and writing the JSON.
    Symwalk(Piped),
    /// Timed from inside, around its query alone.
    Dsh(Piped),
    Bare(Bare),
}

pub fn dsh(lab: &Lab, root: &Path, server: &Server) -> Result<Command> {
    let script = lab.peer("dsh/dsh.mjs");
    fs::write(&script, include_str!("dsh.mjs"))?;
    let mut command = lab.command("node", root);
    command.arg(script).arg(Server::table(std::slice::from_ref(server)).to_string());
    Ok(command)
}

pub fn call_line(call: &Call) -> Result<String> {
    Ok(serde_json::to_string(call)? + "\n")
}

impl Asker {
    pub fn symwalk(lab: &Lab, root: &Path, server: &Server) -> Result<Self> {
        let mut command = lab.symwalk(root, std::slice::from_ref(server))?;
        command.args(["query", "--stdin"]);
        Piped::start(command).map(Self::Symwalk)
    }

    /// It gives each answer as the server gave it, as DSH does.
    pub fn raw(lab: &Lab, root: &Path, server: &Server) -> Result<Self> {
        let mut command = lab.symwalk(root, std::slice::from_ref(server))?;
        command.args(["query", "--stdin", "--raw"]);
        Piped::start(command).map(Self::Symwalk)
    }

    pub fn dsh(lab: &Lab, root: &Path, server: &Server) -> Result<Self> {
        Piped::start(dsh(lab, root, server)?).map(Self::Dsh)
    }

    pub fn ask(&mut self, call: &Call) -> Result<Reply> {
        let piped = match self {
            Self::Bare(bare) => return bare.ask(call),
            Self::Symwalk(piped) | Self::Dsh(piped) => piped,
        };
        let (line, began) = (call_line(call)?, Instant::now());
        piped.send(&line)?;
        let line = piped.line()?;
        let outside = ms(began.elapsed());
        let answer: Value = line.parse()?;
        let listed = answer["locations"].as_array().map(Vec::len).or(answer["hover"].is_object().then_some(1));
        let locations = listed.or(answer["count"].as_u64().map(|count| count as usize)).ok_or(line)?;
        Ok(Reply { ms: answer["ms"].as_f64().unwrap_or(outside), locations })
    }

    /// Waits until its server has nothing left to do.
    pub fn settle(&self) {
        let (Self::Symwalk(piped) | Self::Dsh(piped) | Self::Bare(Bare { piped, .. })) = self;
        piped.tree().settle();
    }
}

/// Opens, asks and closes as the other two do, and does nothing with the answer.
pub struct Bare {
    piped: Piped,
    root: PathBuf,
    server: Server,
}

impl Bare {
    pub fn start(lab: &Lab, root: &Path, server: &Server) -> Result<Self> {
        let words = server.words();
        let mut command = lab.command(words[0], root);
        command.args(&words[1..]);
        let mut bare = Self { piped: Piped::start(command)?, root: root.into(), server: server.clone() };
        bare.piped.request("initialize", json!({"rootUri": Uri::from_path(root), "capabilities": {}, "initializationOptions": server.settings["initializationOptions"]}))?;
        bare.piped.notify(json!({"method": "initialized", "params": {}}))?;
        Ok(bare)
    }

    fn ask(&mut self, call: &Call) -> Result<Reply> {
        let path = self.root.join(&call.file_path);
        let (uri, text, language) = (Uri::from_path(&path), fs::read_to_string(&path)?, self.server.language(&path));
        let document = json!({"uri": uri, "languageId": language, "version": 1, "text": text});
        let position = Position::from(call.cursor());
        let place =
            json!({"textDocument": {"uri": uri}, "position": position, "context": {"includeDeclaration": true}});
        let method = match call.operation {
            Operation::GoToDefinition => "textDocument/definition",
            Operation::FindReferences => "textDocument/references",
            Operation::GoToImplementation => "textDocument/implementation",
            Operation::Hover => "textDocument/hover",
        };
        let began = Instant::now();
        self.piped.notify(json!({"method": "textDocument/didOpen", "params": {"textDocument": document}}))?;
        let (result, arrived) = self.piped.request(method, place)?;
        self.piped.notify(json!({"method": "textDocument/didClose", "params": {"textDocument": {"uri": uri}}}))?;
        Ok(Reply { ms: ms(arrived - began), locations: result.as_array().map_or(1, Vec::len) })
    }
}
