//! `symwalk query` in all its forms.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::Stdio;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::{Value, json};

use crate::run::{Ran, project, python, run, script};
use crate::support::{Workspace, is_running, scripted_server, wait_until};

const CALL: &str = r#"{"operation":"goToDefinition","file_path":"a.py","line":5,"character":7}"#;

fn with_server(args: &str) -> Workspace {
    let workspace = project();
    workspace.write(
        workspace.home().join(".config/symwalk/cordis.yml"),
        python(&format!("command: scripted\nargs: [{args}]")),
    );
    workspace
}

/// The server writes its process id to a file first.
fn with_watched_server(flags: &str) -> (Workspace, impl Fn() -> Vec<u64>) {
    let workspace = with_server("");
    let ids = workspace.outside("ids");
    let body = format!("echo $$ >> '{}'\nexec '{}' {flags}", ids.display(), scripted_server().display());
    script(&workspace, workspace.home().join("bin/scripted"), &body);
    (workspace, move || {
        std::fs::read_to_string(&ids).unwrap_or_default().lines().map(|id| id.parse().unwrap()).collect()
    })
}

#[test]
fn each_form_prints_the_same_locations() {
    let workspace = with_server("");
    for operation in ["findReferences", "refs", "references"] {
        let ran = run(&workspace, &format!("query {operation} a.py:5:7"));
        assert_eq!((ran.status, ran.stdout.as_str(), ran.stderr.as_str()), (0, "a.py:1:5\na.py:5:7\n", ""));
    }
    let lines = run(&workspace, "query refs a.py:5:7 --lines").stdout;
    assert_eq!(lines, "a.py:1:5: def helper(value):\na.py:5:7: print(helper(1))\n");
    let root = format!("file://{}", workspace.root().display());
    let range = json!({"start": {"line": 0, "character": 4}, "end": {"line": 0, "character": 10}});
    let locations = json!([{"uri": format!("{root}/a.py"), "range": range}]);
    let answer = json!({"kind": "locations", "provider": "py", "resolvedWorkspaceUri": root, "locations": locations});
    assert_eq!(run(&workspace, "query def a.py:5:7 --json").stdout, format!("{answer}\n"));
}

#[test]
fn an_empty_answer_is_no_failure() {
    let workspace = with_server("");
    assert_eq!(run(&workspace, "query def a.py:3:1").says(0, &[]).stdout, "No results.\n");
    assert_eq!(run(&workspace, "query hover a.py:3:1").says(0, &[]).stdout, "No hover information.\n");
    assert_eq!(run(&workspace, "query def a.py:3:1 --lines").says(0, &["No results."]).stdout, "");
}

#[test]
fn only_the_tools_text_is_capped() {
    let workspace = with_server("--locations, '150'");
    run(&workspace, "query refs a.py:5:7").says(0, &["… 50 more locations omitted (limit 100).\n"]);
    assert_eq!(run(&workspace, "query refs a.py:5:7 --lines").stdout.lines().count(), 150);
    assert_eq!(run(&workspace, "query refs a.py:5:7 --json").json()["locations"].as_array().unwrap().len(), 150);
}

#[test]
fn a_typed_path_starts_at_the_current_folder_even_through_a_link() {
    let workspace = with_server("");
    workspace.write("sub/b.py", "helper()\n");
    std::os::unix::fs::symlink(workspace.root(), workspace.outside("link")).unwrap();
    let from_sub =
        |args: &[&str]| Ran::of(workspace.symwalk().current_dir(workspace.path("sub")).args(args), "").stdout;
    assert_eq!(from_sub(&["query", "def", "b.py:1:1"]), "a.py:1:5\n");
    assert_eq!(from_sub(&["--root", "../../link", "query", "def", "../../link/sub/b.py:1:1"]), "a.py:1:5\n");
    // An editor opens these from where it runs.
    let lines = from_sub(&["query", "refs", "b.py:1:1", "--lines"]);
    assert!(
        lines.contains("\nb.py:1:1: helper()") && lines.starts_with(workspace.path("a.py").to_str().unwrap()),
        "{lines}"
    );
}

#[test]
fn bad_input_gets_one_message_and_its_status() {
    let workspace = with_server("");
    workspace.write("notes.txt", "x");
    workspace.write("broken.yml", "- name: [\n");
    for (line, status, message) in [
        ("query def gone.py:1:1", 1, "LSP_SOURCE_REFUSED: gone.py does not exist"),
        ("query def a.py:99:1", 1, "line 99 is past the end of a.py, whose last line is 5"),
        ("query def a.py:1:99", 1, "column 99 is past the end"),
        ("query def notes.txt:1:1", 1, "LSP_UNAVAILABLE: no server takes .txt files"),
        ("query def a.py:0:1", 2, "count from 1"),
        ("query def a.py:5", 2, "needs a line and a column"),
        ("query def :1:1", 2, "name is empty"),
        ("query rename a.py:1:1", 2, "goToDefinition, findReferences, goToImplementation, hover"),
        ("query def a.py:1:1 --config broken.yml", 2, "broken.yml:1"),
        ("query def a.py:1:1 --config gone.yml", 2, "gone.yml does not exist"),
        ("query def a.py:1:1 --root gone", 2, "LSP_WORKSPACE_REQUIRED"),
        ("--config a query def a.py:1:1 --profile b", 2, "give one"),
        ("--root . query def a.py:1:1 --root .", 2, "--root is given twice"),
        ("--dump-config query def a.py:1:1", 2, "cannot stand before `query`"),
        ("--dump-config a.py", 2, "cannot go with"),
        ("chek", 2, "did you mean `symwalk check`"),
        ("query --stdin --config -", 2, "give --config a file"),
        ("check gone.py", 1, "gone.py does not exist"),
    ] {
        let ran = run(&workspace, line).says(status, &[message]);
        assert_eq!(
            (ran.stdout.as_str(), ran.stderr.lines().filter(|it| it.starts_with("error")).count()),
            ("", 1),
            "{line}"
        );
    }
    let failure = run(&workspace, "query def notes.txt:1:1 --json").says(1, &[]).json();
    assert_eq!(failure["error"]["code"], "LSP_UNAVAILABLE");
}

#[test]
fn a_failure_names_the_servers_words_and_its_config_line() {
    run(&with_server("--fault, exit-at-start"), "query def a.py:5:7")
        .says(1, &["LSP_START_FAILED", "exit status: 1", "stderr: ", "symwalk/cordis.yml:6"]);
}

#[test]
fn stdin_answers_each_line_at_once_from_one_server() {
    let (workspace, servers) = with_watched_server("");
    let mut child =
        workspace.symwalk().args(["query", "--stdin"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    let mut ask = |line: &str| {
        writeln!(input, "{line}").unwrap();
        output.next().unwrap().unwrap().parse::<Value>().unwrap()
    };
    let first = ask(CALL);
    assert_eq!(first["locations"][0]["range"]["start"], json!({"line": 0, "character": 4}));
    for bad in ["{", &CALL.replace('5', "0"), &"x".repeat(200_000), &"x".repeat(65_535)] {
        assert_eq!(ask(bad)["error"]["code"], "TOOL_INVALID_ARGUMENTS");
    }
    assert_eq!(ask(&format!("\r\n\u{feff}{CALL}\r")), first);
    drop(input);
    assert_eq!(child.wait().unwrap().code(), Some(1));
    assert_eq!(Vec::from_iter(servers().into_iter().map(is_running)), [false]);
}

#[test]
fn the_answer_and_its_end_come_before_a_slow_shutdown() {
    let (workspace, servers) = with_watched_server("--fault ignore-shutdown");
    workspace.write("slow.yml", python("command: scripted\nshutdownTimeoutMs: 600000"));
    let mut command = workspace.symwalk();
    let mut child =
        command.args(["query", "def", "a.py:5:7", "--config", "slow.yml"]).stdout(Stdio::piped()).spawn().unwrap();
    let mut answer = String::new();
    child.stdout.take().unwrap().read_to_string(&mut answer).unwrap();
    assert_eq!((answer.as_str(), is_running(servers()[0])), ("a.py:1:5\n", true));
    kill(Pid::from_raw(child.id() as i32), Signal::SIGINT).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(0));
    wait_until("the server has ended", || !is_running(servers()[0]));
}

#[test]
fn a_signal_ends_the_query_and_its_server() {
    let (workspace, servers) = with_watched_server("--fault hang");
    let mut child = workspace.symwalk().args(["query", "def", "a.py:5:7"]).spawn().unwrap();
    wait_until("the server runs", || !servers().is_empty());
    kill(Pid::from_raw(child.id() as i32), Signal::SIGTERM).unwrap();
    assert_eq!((child.wait().unwrap().code(), is_running(servers()[0])), (Some(143), false));
}

#[test]
fn a_closed_pipe_is_no_error() {
    let workspace = with_server("--locations, '5000'");
    for line in
        ["query refs a.py:5:7 --lines", "query refs a.py:5:7 --json", "--dump-config", "completions bash", "man"]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = workspace.symwalk().args(line.split(' ')).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()), "{line}");
    }
}

#[test]
fn a_recording_gets_every_call() {
    let workspace = with_server("");
    run(&workspace, "query refs a.py:5:7 --record walk.jsonl").says(0, &[]);
    Ran::of(workspace.symwalk().args(["query", "--stdin", "--record", "walk.jsonl"]), format!("{CALL}\n{{}}\n"))
        .says(1, &[]);
    let mut reader = symwalk::log::Reader::open(&workspace.path("walk.jsonl")).unwrap();
    assert_eq!(reader.read_to_end().unwrap().steps.len(), 3);
    run(&workspace, "query refs a.py:5:7 --record a.py").says(2, &["cannot record"]);
}
