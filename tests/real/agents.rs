//! `symwalk mcp` between the official MCP client and real servers.

use std::io::{BufRead, BufReader, Lines, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};
use symwalk::log::Reader;

use crate::projects;
use crate::support::Workspace;

const SYMWALK: &str = env!("CARGO_BIN_EXE_symwalk");

struct Agent {
    child: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

/// A program in the workspace that finds the installed servers.
fn command(program: &str, workspace: &Workspace) -> Command {
    let mut command = Command::new(program);
    command.current_dir(workspace.root()).envs(workspace.environment().into_iter().filter(|(name, _)| *name != "PATH"));
    command
}

impl Agent {
    fn start(workspace: &Workspace, recording: &Path) -> Self {
        let mut node = command("node", workspace);
        node.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/real/mcp_client.mjs"));
        node.args([SYMWALK, "mcp", "--trust", "--record"]).arg(recording);
        let mut child = node.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { lines: BufReader::new(child.stdout.take().unwrap()).lines(), child }
    }

    fn next(&mut self) -> Value {
        self.lines.next().expect("the client ended").unwrap().parse().unwrap()
    }

    fn call(&mut self, call: &Value) -> Value {
        writeln!(self.child.stdin.as_ref().unwrap(), "{call}").unwrap();
        self.next()
    }

    fn text(&mut self, call: &Value) -> String {
        let result = self.call(call);
        assert_eq!(result["isError"], false, "{result}");
        result["content"][0]["text"].as_str().unwrap().into()
    }
}

impl Drop for Agent {
    fn drop(&mut self) {
        self.child.stdin = None;
        self.child.wait().unwrap();
    }
}

#[test]
fn the_official_client_gets_settled_fresh_answers_that_replay_without_the_project() {
    let workspace = projects::copy("python");
    let recording = workspace.outside("walk.jsonl");
    let mut agent = Agent::start(&workspace, &recording);
    let about = agent.next();
    assert_eq!(about["tools"][0]["name"], "lsp");
    assert!(about["instructions"].as_str().unwrap().contains("one-based"));

    // `ensure_sync`, where it is defined.
    let at =
        |operation: &str| json!({"operation": operation, "file_path": "flask/app.py", "line": 966, "character": 9});
    let mut cancelled = at("findReferences");
    cancelled["abort"] = true.into();
    assert_eq!(agent.call(&cancelled)["aborted"], true);

    let first = agent.text(&at("findReferences"));
    assert!(first.contains("flask/app.py:966:9") && first.contains("flask/views.py:"), "{first}");
    workspace.write("flask/new.py", "from .app import Flask\nFlask('').ensure_sync(print)\n");
    let second = agent.text(&at("findReferences"));
    assert!(second.contains("flask/new.py:2:11") && second.lines().count() == first.lines().count() + 1, "{second}");
    assert!(agent.text(&at("hover")).contains("def ensure_sync("));

    let unsupported = agent.call(&at("goToImplementation"));
    assert_eq!(unsupported["isError"], true);
    assert!(unsupported["content"][0]["text"].as_str().unwrap().starts_with("Error: LSP_UNSUPPORTED_OPERATION: "));
    drop(agent);

    std::fs::rename(workspace.root(), workspace.outside("moved")).unwrap();
    let log = Reader::open(&recording).unwrap().read_to_end().unwrap().clone();
    assert_eq!((log.steps.len(), &log.steps[2].received.as_ref().unwrap().text), (5, &second));
    for hit in log.steps[2].hits() {
        let shown = log.source(&log.steps[2], hit.path.as_ref(), workspace.root()).unwrap();
        assert!(shown.text.line(hit.cursor.line.get() - 1).contains("ensure_sync"), "{hit}");
    }
}

#[test]
fn the_demo_is_what_a_real_server_says_today() {
    let (workspace, project) = (Workspace::new(&[]), symwalk::log::demo_project().unwrap());
    let tour = concat!(env!("CARGO_MANIFEST_DIR"), "/demo/tour.jsonl");
    let mut verify = command(SYMWALK, &workspace);
    let output = verify.args(["replay", tour, "--verify", "--trust", "--root"]).arg(project.path()).output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && printed.contains("10 of 10 answers are the same"), "{output:?}");
}
