//! `symwalk mcp`, spoken to as raw JSON-RPC.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::{Value, json};
use symwalk::log::{NOTE_PREFIX, Reader};
use symwalk::seam::Operation;

use crate::logs::{arguments, outline};
use crate::support::{PATIENCE, Workspace, is_running, read_log, scripted_config, wait_until};

struct Client {
    child: Child,
    lines: Receiver<String>,
    last_id: u64,
    introduction: Value,
}

impl Client {
    fn start(command: &mut Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (output, (sender, lines)) = (BufReader::new(child.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap())));
        let mut client = Self { child, lines, last_id: 0, introduction: Value::Null };
        let about = json!({"name": "test", "version": "1"});
        let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": about});
        client.introduction = client.request("initialize", hello)["result"].take();
        client.send(json!({"method": "notifications/initialized"}));
        client
    }

    fn scripted(workspace: &Workspace, flags: &[&str]) -> Self {
        let mut command = workspace.symwalk();
        command.args(["mcp", "--config"]).arg(workspace.config(&[".py"], flags));
        Self::start(command.arg("--record").arg(workspace.outside("walk.jsonl")))
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        writeln!(self.child.stdin.as_ref().unwrap(), "{message}").unwrap();
    }

    /// Every line of stdout passes through here, so each test shows that it carries only the protocol.
    fn receive(&self) -> Value {
        let message: Value = self.lines.recv_timeout(PATIENCE).unwrap().parse().unwrap();
        assert_eq!(message["jsonrpc"], "2.0");
        message
    }

    fn begin(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        self.send(json!({"id": self.last_id, "method": method, "params": params}));
        self.last_id
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.begin(method, params);
        let reply = self.receive();
        assert_eq!(reply["id"], id, "{reply}");
        reply
    }

    /// Whether it is an error, and its text blocks.
    fn call(&mut self, arguments: Value) -> (bool, Vec<String>) {
        let result = self.request("tools/call", json!({"name": "lsp", "arguments": arguments}))["result"].take();
        let blocks = result["content"].as_array().unwrap().iter();
        (result["isError"] == true, blocks.map(|block| block["text"].as_str().unwrap().into()).collect())
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.child.stdin = None;
        self.child.wait().unwrap();
    }
}

fn project() -> Workspace {
    Workspace::new(&[("a.py", "def area(): ...\n"), ("b.py", "print('😀', area())\n")])
}

fn definition() -> Value {
    arguments(Operation::GoToDefinition, "b.py:1:13")
}

fn has_received(log: &std::path::Path, method: &str) -> bool {
    read_log(log).iter().any(|entry| entry["method"] == method)
}

#[test]
fn it_offers_two_read_only_tools_and_lsp_has_four_fields() {
    let workspace = project();
    let mut client = Client::scripted(&workspace, &[]);
    assert_eq!(client.introduction["serverInfo"]["name"], "symwalk");
    assert!(client.introduction["instructions"].as_str().unwrap().contains("one-based"));
    let listed = client.request("tools/list", json!({}));
    let [tool, calls] = listed["result"]["tools"].as_array().unwrap().as_slice() else { panic!("{listed}") };
    assert_eq!((&tool["name"], &tool["annotations"]["readOnlyHint"]), (&json!("lsp"), &json!(true)));
    assert_eq!((&calls["name"], &calls["annotations"]["readOnlyHint"]), (&json!("calls"), &json!(true)));
    let fields: Vec<_> = tool["inputSchema"]["properties"].as_object().unwrap().keys().collect();
    assert_eq!(fields, ["operation", "file_path", "line", "character"]);
    assert_eq!(client.request("tools/call", json!({"name": "rename"}))["error"]["code"], -32602);
}

#[test]
fn answers_and_coded_failures_are_delivered_and_can_be_followed() {
    let workspace = project();
    let mut client = Client::scripted(&workspace, &[]);
    let mut follower = Reader::open(&workspace.outside("walk.jsonl")).unwrap();
    assert_eq!(client.call(definition()), (false, vec!["a.py:1:5".into()]));
    assert_eq!(outline(follower.read_to_end().unwrap()), ["definition b.py:1:13 -> 1 location"]);

    for (arguments, code) in [
        (arguments(Operation::Hover, "a.txt:1:1"), "LSP_UNAVAILABLE"),
        (arguments(Operation::Hover, "a.py:9:1"), "LSP_INVALID_POSITION"),
        (json!({"operation": "hover", "file_path": "a.py", "line": 0, "character": 1}), "TOOL_INVALID_ARGUMENTS"),
    ] {
        let (is_error, blocks) = client.call(arguments);
        assert!(is_error && blocks[0].starts_with(&format!("Error: {code}: ")), "{blocks:?}");
        let recorded = follower.read_to_end().unwrap().steps.last().unwrap().received.clone().unwrap();
        assert_eq!((&recorded.text, recorded.code.as_deref()), (&blocks[0], Some(code)));
    }
}

#[test]
fn a_cancelled_call_reaches_the_server_and_the_next_one_works() {
    let workspace = project();
    let (log, once) = (workspace.outside("log"), workspace.outside("once"));
    let flags = ["--log", log.to_str().unwrap(), "--fault", "hang", "--once", once.to_str().unwrap()];
    let mut client = Client::scripted(&workspace, &flags);
    let id = client.begin("tools/call", json!({"name": "lsp", "arguments": definition()}));
    wait_until("the server is asked", || has_received(&log, "textDocument/definition"));
    client.send(json!({"method": "notifications/cancelled", "params": {"requestId": id}}));
    wait_until("the server hears of it", || has_received(&log, "$/cancelRequest"));
    assert_eq!(client.call(definition()).1, ["a.py:1:5"]);
}

#[test]
fn a_loading_server_gives_progress_and_then_the_whole_answer() {
    let workspace = project();
    let loaded = workspace.outside("loaded");
    let mut client = Client::scripted(&workspace, &["--load", "progress", "--load-until", loaded.to_str().unwrap()]);
    let references = arguments(Operation::FindReferences, "a.py:1:5");
    client.begin("tools/call", json!({"name": "lsp", "arguments": references, "_meta": {"progressToken": "t"}}));
    let mut messages = std::iter::repeat_with(|| client.receive());
    let is_loading = |message: &Value| message["params"]["message"].as_str().unwrap().starts_with("scripted loading");
    assert_eq!(messages.find(is_loading).unwrap()["params"]["progressToken"], "t");
    workspace.write(&loaded, "");
    let reply = messages.find(|message| message["id"].is_number()).unwrap();
    assert_eq!(reply["result"]["content"][0]["text"], "a.py:1:5\nb.py:1:13");
}

#[test]
fn a_fresh_clone_is_answered_by_name_until_it_is_trusted() {
    let workspace = project();
    let log = workspace.outside("log");
    workspace.write("cordis.yml", scripted_config(&[".py"], &["--log", log.to_str().unwrap()]));
    let mut client = Client::start(workspace.symwalk().arg("mcp"));
    let (is_error, blocks) = client.call(definition());
    assert_eq!((is_error, blocks[0].as_str(), log.exists()), (false, "a.py:1:5", false));
    assert!(blocks[1].starts_with(NOTE_PREFIX) && blocks[1].contains("symwalk trust"), "{blocks:?}");

    assert!(workspace.symwalk().arg("trust").output().unwrap().status.success());
    assert_eq!((client.call(definition()).1, log.exists()), (vec!["a.py:1:5".into()], true));
}

#[test]
fn started_in_the_home_folder_it_asks_for_a_root() {
    let workspace = project();
    let mut client = Client::start(workspace.symwalk().arg("mcp").current_dir(workspace.home()));
    let (is_error, blocks) = client.call(definition());
    assert!(is_error && blocks[0].contains("LSP_WORKSPACE_REQUIRED") && blocks[0].contains("--root"), "{blocks:?}");
}

#[test]
fn the_servers_end_however_the_client_does() {
    for signal in [None, Some(Signal::SIGTERM), Some(Signal::SIGKILL)] {
        let workspace = project();
        let log = workspace.outside("log");
        let mut client = Client::scripted(&workspace, &["--log", log.to_str().unwrap()]);
        client.call(definition());
        let server = read_log(&log)[0]["pid"].as_u64().unwrap();
        assert!(is_running(server));
        match signal {
            Some(signal) => kill(Pid::from_raw(client.child.id() as i32), signal).unwrap(),
            None => client.child.stdin = None,
        }
        wait_until("both have ended", || !is_running(server) && client.child.try_wait().unwrap().is_some());
        assert_eq!(client.child.wait().unwrap().success(), signal.is_none());
    }
}

#[test]
fn a_silent_wait_gives_progress_at_intervals() {
    let workspace = project();
    let go = workspace.outside("go");
    let mut client = Client::scripted(&workspace, &["--answer-when", go.to_str().unwrap()]);
    client.begin("tools/call", json!({"name": "lsp", "arguments": definition(), "_meta": {"progressToken": 1}}));
    let mut messages = std::iter::repeat_with(|| client.receive());
    messages.by_ref().filter(|message| message["params"]["message"] == "scripted ready").nth(1).unwrap();
    workspace.write(&go, "");
    assert_eq!(messages.find(|message| message["id"].is_number()).unwrap()["result"]["content"][0]["text"], "a.py:1:5");
}

#[test]
fn checking_goes_on_from_where_the_time_limit_ended_it() {
    let workspace = project();
    // The scripted server never looks into `target`, so each of these takes two questions.
    (0..12).for_each(|number| drop(workspace.write(format!("target/c{number}.py"), "area()\n")));
    workspace.write("fast.pyx", "area()\n");
    let config = scripted_config(&[".py"], &["--delay-ms", "100"]) + "  config: {timeoutMs: 1500}\n";
    let mut client =
        Client::start(workspace.symwalk().args(["mcp", "--config"]).arg(workspace.write("../c.yml", config)));
    let mut replies = std::iter::repeat_with(|| client.call(arguments(Operation::FindReferences, "a.py:1:5"))).take(40);
    let (is_error, blocks) = replies.next().unwrap();
    assert!(is_error && blocks[0].contains("ask again"), "{blocks:?}");
    let (_, blocks) = replies.find(|(is_error, _)| !is_error).unwrap();
    assert_eq!(blocks[0].lines().count(), 14);
    assert_eq!(
        blocks[1],
        format!("{NOTE_PREFIX}1 unconfirmed match by name (no server takes .pyx files): fast.pyx:1:1.")
    );
}

#[test]
fn the_calls_tool_takes_a_name_or_a_position_and_stays_in_the_root() {
    let workspace = project();
    workspace.write("calls.go", "package a\n\nfunc leaf() {}\nfunc inner() { leaf() }\nfunc outer() { inner() }\n");
    workspace.write("../secret.go", "package a\n\nfunc hidden() { hidden() }\n");
    let mut client = Client::scripted(&workspace, &[]);
    let mut call =
        |arguments| client.request("tools/call", json!({"name": "calls", "arguments": arguments}))["result"].take();
    for arguments in [
        json!({"target": "../secret.go:hidden"}),
        json!({"target": "../secret.go:3:6"}),
        json!({"target": "leaf", "depht": 1}),
    ] {
        assert_eq!(call(arguments)["isError"], true);
    }
    let mut client = Client::start(workspace.symwalk().arg("mcp"));
    for target in ["leaf", "calls.go:3:6"] {
        let reply =
            client.request("tools/call", json!({"name": "calls", "arguments": {"target": target, "from": "outer"}}));
        assert_eq!(
            reply["result"]["content"][0]["text"],
            "leaf  calls.go:3:6\n  inner  calls.go:4:16\n    outer  calls.go:5:16"
        );
    }
}
