//! `symwalk query` in all its forms.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::Stdio;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::{Value, json};

use crate::run::{Ran, project, python, run, script, trusted_project};
use crate::support::{Workspace, is_running, scripted_server, wait_until};

const CALL: &str = r#"{"operation":"goToDefinition","file_path":"a.py","line":5,"character":7}"#;

fn with_server(args: &str) -> Workspace {
    let workspace = trusted_project();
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
    (0..8).for_each(|file| drop(workspace.write(format!("made_up_{file}.py"), "")));
    workspace.write("a.py", "\n\n\n\n# no name is here\n");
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
        ("query def a.py:1:5:def", 2, "give only a.py:1:5"),
        ("query def a.py:-1:2", 2, "-1 is no line or column"),
        ("query def a.py:x:2", 2, "as in FILE:2:5"),
        ("query def file:///a.py:1:2", 2, "give a path: /a.py"),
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
    for bad in ["{", "", r#"["hover","a.py",1,1]"#, &CALL.replace('5', "0"), &"x".repeat(200_000), &"x".repeat(65_535)]
    {
        assert_eq!(ask(bad)["error"]["code"], "TOOL_INVALID_ARGUMENTS");
    }
    assert_eq!(ask(&format!("\u{feff}{CALL}\r")), first);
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

#[test]
fn a_recording_quotes_only_files_that_a_provider_takes() {
    let workspace = project();
    workspace.write("b.rs", "fn routed() {}\n");
    workspace.write("keys.json", "hunter2\n");
    std::os::unix::fs::symlink(workspace.write(".env", "hunter2\n"), workspace.path("link.py")).unwrap();
    let at = json!({"line": 0, "character": 0});
    let location =
        |name| json!({"uri": format!("file://{}", workspace.path(name).display()), "range": {"start": at, "end": at}});
    let result = json!([".env", "keys.json", "link.py", "b.rs"].map(location));
    workspace.write("cordis.yml", python(&format!("command: scripted\nargs: [--result, '{result}']")));
    run(&workspace, "query def a.py:5:7 --trust --record walk.jsonl").says(0, &[".env:1:1"]);
    let recording = std::fs::read_to_string(workspace.path("walk.jsonl")).unwrap();
    assert_eq!(["hunter2", "fn routed", "def helper"].map(|text| recording.contains(text)), [false, true, true]);
}

#[test]
fn a_link_out_of_the_root_does_not_choose_another() {
    for marker in [".git/HEAD", "README"] {
        let workspace = Workspace::new(&[(marker, "")]);
        workspace.write("../other/.git/HEAD", "");
        workspace.write("../other/src/b.py", crate::run::SOURCE);
        for (target, link) in [("../other/src/b.py", "out.py"), ("../other/src", "out"), ("other", "../alias")] {
            std::os::unix::fs::symlink(target, workspace.path(link)).unwrap();
        }
        let refusal = format!("outside the root {};", workspace.root().display());
        for line in ["query def out.py:5:7", "query def out/b.py:5:7", "check out.py"] {
            run(&workspace, line).says(1, &[&refusal]);
        }
        assert_eq!(run(&workspace, "query def ../alias/src/b.py:5:7").stdout, "src/b.py:1:5\n");
    }
}

#[test]
fn json_is_printed_for_failures_before_the_query_too() {
    let workspace = project();
    workspace.write("cordis.yml", python("command: scripted"));
    for (line, code) in [
        ("query def a.py:0:1", "TOOL_INVALID_ARGUMENTS"),
        ("query def a.py:1:1 --config gone.yml", "LSP_INVALID_PROVIDER"),
        ("query def a.py:1:1 --root gone", "LSP_WORKSPACE_REQUIRED"),
        ("check", "LSP_UNTRUSTED"),
    ] {
        assert_eq!(run(&workspace, &format!("{line} --json")).says(2, &[]).json()["error"]["code"], code);
    }
}

#[test]
fn a_limit_that_is_the_cause_is_named() {
    let workspace = project();
    let hasty =
        python("command: scripted\nargs: [--fault, mute]").replace("tool-lsp'", "tool-lsp'\n  config: {timeoutMs: 60}");
    workspace.write("hasty.yml", hasty);
    workspace.write("small.yml", python("command: scripted\nmaxDocumentBytes: 4"));
    for command in ["query def a.py:5:7", "check"] {
        run(&workspace, &format!("{command} --config hasty.yml"))
            .says(1, &["`timeoutMs` at hasty.yml:2 allows only 60 milli"]);
        run(&workspace, &format!("{command} --config small.yml")).says(1, &["`maxDocumentBytes`", "small.yml:"]);
    }
}
