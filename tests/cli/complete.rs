//! A server's answer is checked against the name's other occurrences. The scripted server never looks into `target`.

use serde_json::{Value, json};

use crate::run::{Ran, install, run, trusted_project};
use crate::support::Workspace;

const CALLER: &str = "from a import helper\nhelper(2)\n";

fn with_server(flags: &str) -> Workspace {
    let workspace = trusted_project();
    install(&workspace, "pyright-langserver", flags);
    workspace
}

fn places(list: &Value, workspace: &Workspace) -> Vec<String> {
    let root = format!("file://{}/", workspace.root().display());
    let place = |it: &Value| {
        let file = it["uri"].as_str().unwrap().strip_prefix(&root).unwrap();
        format!("{file}:{}", it["range"]["start"]["line"].as_u64().unwrap() + 1)
    };
    list.as_array().into_iter().flatten().map(place).collect()
}

#[test]
fn uses_that_the_server_had_not_loaded_join_its_answer() {
    let workspace = with_server("");
    workspace.write("target/.hidden/b.py", CALLER);
    let ran = run(&workspace, "query refs a.py:1:5");
    assert_eq!(
        (&*ran.stdout, &*ran.stderr),
        ("a.py:1:5\na.py:5:7\ntarget/.hidden/b.py:1:15\ntarget/.hidden/b.py:2:1\n", "")
    );
    assert_eq!(run(&workspace, "query refs a.py:1:5 --raw").stdout, "a.py:1:5\na.py:5:7\n");
    run(&workspace, "query refs a.py:1:5 --by-name").says(0, &["b.py:2:1", "Matched by name"]).never("install");
    run(&workspace, "check").says(0, &["alone it misses references", "gives 2 of 4", "left out: target/.hidden/b.py"]);
}

#[test]
fn files_are_searched_however_they_were_saved() {
    let utf16: Vec<u8> = format!("\u{feff}{CALLER}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1 = [CALLER.as_bytes(), b"# caf\xe9\n"].concat();
    for saved in [utf16, latin1, format!("\u{feff}{}", CALLER.replace('\n', "\r\n")).into_bytes()] {
        let workspace = with_server("");
        workspace.write("target/b.py", saved);
        run(&workspace, "query refs a.py:1:5").says(0, &["target/b.py:1:15\ntarget/b.py:2:1\n"]);
    }
}

#[test]
fn comments_strings_and_locals_take_no_question() {
    let workspace = with_server("");
    workspace.write("target/b.py", "# helper\nprint('helper')\ndef f(helper):\n    return helper\n");
    let ran = run(&workspace, "query refs a.py:1:5");
    assert_eq!((&*ran.stdout, &*ran.stderr), ("a.py:1:5\na.py:5:7\n", ""));
}

#[test]
fn what_no_server_can_judge_is_named_apart() {
    let workspace = with_server("");
    workspace.write("fast.pyx", "# helper\nhelper(3)\n");
    let notebook = json!({"cells": [
        {"cell_type": "markdown", "source": ["helper"]},
        {"cell_type": "code", "outputs": [{"text": ["helper"]}], "source": ["helper(4)\n"]},
    ]});
    workspace.write("demo.ipynb", format!("{notebook:#}"));
    let answer = run(&workspace, "query refs a.py:1:5 --json").json();
    assert_eq!(places(&answer["locations"], &workspace), ["a.py:1", "a.py:5"]);
    assert_eq!(places(&answer["unconfirmed"], &workspace), ["demo.ipynb:19", "fast.pyx:2"]);
    for form in ["", "--lines"] {
        let ran = run(&workspace, &format!("query refs a.py:1:5 {form}"));
        assert!(!ran.stdout.contains("fast.pyx"), "{ran:?}");
        ran.says(0, &["1 unconfirmed match by name (no server takes .pyx files): fast.pyx:2:1."]);
    }
}

#[test]
fn where_the_server_has_no_definition_the_match_by_name_is_unconfirmed() {
    let workspace = with_server("--result null");
    let answer = run(&workspace, "query def a.py:5:7 --json").json();
    assert_eq!((&answer["locations"], places(&answer["unconfirmed"], &workspace)), (&json!([]), vec!["a.py:1".into()]));
    run(&workspace, "query def a.py:5:7 --raw").says(0, &["No results."]).never("a.py:1:5");
    run(&workspace, "query refs a.py:5:7").says(0, &["No results.", "2 unconfirmed matches by name"]);
}

#[test]
fn a_file_that_is_gone_is_never_listed() {
    let workspace = with_server("--locations 21");
    workspace.write("made_up_1.py", "");
    run(&workspace, "query refs a.py:3:1").says(0, &["made_up_1.py"]).never("made_up_0.py");
}

#[test]
fn the_work_is_bounded_and_the_bound_does_not_move_with_earlier_questions() {
    let workspace = with_server("");
    (0..1_009).for_each(|number| drop(workspace.write(format!("target/b{number:04}.py"), "helper(2)\n")));
    let call = r#"{"operation":"findReferences","file_path":"a.py","line":1,"character":5}"#;
    let ran = Ran::of(workspace.symwalk().args(["query", "--stdin"]), format!("{call}\n{call}\n"));
    let (first, second) = ran.stdout.trim_end().split_once('\n').unwrap();
    assert_eq!(first, second);
    let answer: Value = first.parse().unwrap();
    assert_eq!(
        (answer["locations"].as_array().unwrap().len(), answer["unconfirmed"].as_array().unwrap().len()),
        (1_001, 10)
    );
    assert!(answer["notes"][0].as_str().unwrap().starts_with("10 unconfirmed matches by name (left unchecked"));
}
