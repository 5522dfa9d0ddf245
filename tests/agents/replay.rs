//! `symwalk replay --print` and `--verify`.

use std::fs;
use std::process::Command;

use serde_json::json;

use crate::logs::*;
use crate::support::{Workspace, scripted_config};

/// The exit status, stdout and stderr.
fn run(command: &mut Command) -> (i32, String, String) {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

/// A project that holds `walk.jsonl`, of a definition and references.
fn walked() -> Workspace {
    let workspace = Workspace::new(&[("a.py", "def area(): ...\n"), ("b.py", "area()\n")]);
    for operation in ["def", "refs"] {
        let query = ["query", operation, "b.py:1:1", "--record", "walk.jsonl", "--config"];
        assert_eq!(run(workspace.symwalk().args(query).arg(workspace.config(&[".py"], &[]))).0, 0);
    }
    workspace
}

fn verify(workspace: &Workspace) -> Command {
    let mut command = workspace.symwalk();
    command.args(["replay", "walk.jsonl", "--verify", "--config"]).arg(workspace.config(&[".py"], &[]));
    command
}

#[test]
fn print_writes_what_was_asked_and_received_as_harmless_text() {
    let workspace = Workspace::new(&[("a.rs", "fn area() {}\n")]);
    let task = json!({"source": {"kind": "user"}, "content": text("Who\ncalls it?")});
    let events = [
        header(4),
        json!({"type": "user/message", "data": task}),
        json!({"type": "assistant/message", "data": {"message": {"content": text("Let me \x1b[2Jsee.")}}}),
        tool_call("r", "read", json!({"file_path": "a.rs"})),
        result("r", "1: fn area() {}"),
        references("1", "a.rs:1:4"),
        result("1", "a.rs:1:4\nb.rs:2:2"),
        references("2", "x\n3. y.rs:1:1"),
        result("2", "Error: no\n4. such file"),
        references("3", "a.rs:1:3"),
    ];
    workspace.write("log", lines(&events) + "junk\n");
    let (status, printed, warnings) = run(workspace.symwalk().args(["replay", "log", "--print"]));
    let expected = "\
Root: /w/app

Task: Who calls it?

Agent: Let me ␛[2Jsee.
1.   read a.rs:1

2.   findReferences a.rs:1:4 (area)
     a.rs:1:4
     b.rs:2:2

3.   findReferences x␊3. y.rs:1:1
     Error: no
     4. such file

4.   findReferences a.rs:1:3
     (no result in the log)
";
    assert_eq!((status, printed.as_str()), (0, expected));
    assert_eq!(warnings, "warning: 1 bad line of log was skipped, line 11: expected value at column 1\n");
}

#[test]
fn a_log_that_cannot_be_played_is_bad_usage() {
    let workspace = Workspace::new(&[("later", &lines(&[header(9)])), ("quiet", &lines(&[header(4)]))]);
    for (log, why) in [("missing", "does not exist"), ("later", "version 9"), ("quiet", "no `lsp` calls")] {
        for mode in ["--print", "--verify"] {
            let (status, _, message) = run(workspace.symwalk().args(["replay", log, mode]));
            assert!(status == 2 && message.contains(log) && message.contains(why), "{status} {message}");
        }
    }
}

#[test]
fn verify_fails_once_an_answer_differs() {
    let workspace = walked();
    let (status, printed, _) = run(&mut verify(&workspace));
    assert!(status == 0 && printed.contains("2 of 2 answers are the same"), "{printed}");

    workspace.write("c.py", "area()\n");
    let (status, printed, message) = run(&mut verify(&workspace));
    let expected = "\
1.   same    goToDefinition b.py:1:1 (area)
2.   DIFFERS findReferences b.py:1:1 (area)
     the agent saw 2; there are 3
     + c.py:1:1
";
    assert_eq!((status, printed.as_str()), (1, expected));
    assert!(message.contains("1 of 2 answers differ"), "{message}");
}

#[test]
fn a_walk_tests_the_checkout_that_holds_it_unless_a_root_is_named() {
    let (first, second) = (walked(), Workspace::new(&[("a.py", "\ndef area(): ...\n"), ("b.py", "area()\n")]));
    fs::copy(first.path("walk.jsonl"), second.path("walk.jsonl")).unwrap();
    assert_eq!(run(&mut verify(&second)).0, 1);
    assert_eq!(run(verify(&second).arg("--root").arg(first.root())).0, 0);
}

#[test]
fn a_logs_root_grants_no_trust() {
    let workspace = walked();
    let log = workspace.outside("started");
    workspace.write("cordis.yml", scripted_config(&[".py"], &["--log", log.to_str().unwrap()]));
    let replay = |flags: &[&str]| {
        run(workspace
            .symwalk()
            .current_dir(workspace.home())
            .arg("replay")
            .arg(workspace.path("walk.jsonl"))
            .args(flags))
    };
    assert_eq!(replay(&["--print"]).0, 0);
    let (status, _, message) = replay(&["--verify"]);
    assert!(status == 2 && message.contains("symwalk trust") && !log.exists(), "{message}");
    assert_eq!((replay(&["--verify", "--trust"]).0, log.exists()), (0, true));
}

#[test]
fn a_log_with_nothing_to_compare_does_not_pass() {
    let workspace = Workspace::new(&[("walk.jsonl", &lines(&[header(4), references("1", "a.py:1:1")]))]);
    let (status, printed, message) = run(&mut verify(&workspace));
    assert!(status == 2 && printed.contains("skipped") && message.contains("nothing was verified"), "{message}");
}

#[test]
fn a_damaged_walk_does_not_pass() {
    let workspace = walked();
    let whole = fs::read_to_string(workspace.path("walk.jsonl")).unwrap();
    let all_bad = whole.replace("\"arguments\"", "\"other\"").replace("\"text\"", "\"more\"");
    for damaged in [format!("{whole}junk\n"), whole[..whole.len() - 9].into(), all_bad] {
        workspace.write("walk.jsonl", damaged);
        let (status, _, message) = run(&mut verify(&workspace));
        assert!(status == 2 && message.contains("is damaged"), "{message}");
    }
}

#[test]
fn a_server_that_started_neither_time_verifies_nothing() {
    let workspace = Workspace::new(&[("a.py", "area()\n")]);
    let config = workspace.config(&[".py"], &["--fault", "exit-at-start"]);
    run(workspace.symwalk().args(["query", "def", "a.py:1:1", "--record", "walk.jsonl", "--config"]).arg(&config));
    let (status, printed, _) =
        run(workspace.symwalk().args(["replay", "walk.jsonl", "--verify", "--config"]).arg(config));
    assert!(status == 2 && printed.starts_with("1.   FAILED") && printed.contains("LSP_START_FAILED"), "{printed}");
}

#[test]
fn verifying_another_root_is_said_first() {
    let (workspace, elsewhere) = (walked(), Workspace::new(&[]));
    fs::copy(workspace.path("walk.jsonl"), elsewhere.path("walk.jsonl")).unwrap();
    assert_eq!(run(&mut verify(&workspace)).2, "");
    let note = run(&mut verify(&elsewhere)).2;
    assert!(note.starts_with(&format!("note: verifying {}, not the current", workspace.root().display())), "{note}");
}
