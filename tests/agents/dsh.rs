//! DSH's events become steps.

use std::fs;
use std::path::Path;
use std::time::Duration;

use serde_json::{Value, json};
use symwalk::log::{Action, NOTE_PREFIX, Provenance};
use symwalk::seam::Operation;

use crate::logs::*;

fn with(mut event: Value, pointer: &str, key: &str, value: Value) -> Value {
    event.pointer_mut(pointer).unwrap()[key] = value;
    event
}

fn file_read(id: &str, path: &str, first: u32, source: &[&str]) -> [Value; 2] {
    let lines: Vec<_> = (first..).zip(source).map(|(number, text)| json!({"number": number, "text": text})).collect();
    [
        tool_call(id, "read", json!({"file_path": path, "offset": first})),
        with(result(id, "..."), "/data", "meta", json!({"lines": lines})),
    ]
}

#[test]
fn every_version_gives_the_same_steps() {
    let wrapped = |id: &str, content: &str| {
        let block = json!({"type": "tool-result", "isError": content.starts_with("Error"), "content": text(content)});
        json!({"type": "tool/result", "data": {"message": {"source": {"callId": id}, "content": [block]}}})
    };
    let bare = |id: &str, content: &str| {
        let data = json!({"callId": id, "isError": content.starts_with("Error"), "content": text(content)});
        json!({"type": "tool/result", "data": data})
    };
    type Shape<'a> = &'a dyn Fn(&str, &str) -> Value;
    for (version, result) in
        [(0, &bare as Shape), (0, &wrapped), (1, &wrapped), (2, &wrapped), (3, &wrapped), (4, &result)]
    {
        let log = read(&[
            header(version),
            references("1", "a.rs:4:8"),
            references("2", "b.rs:1:1"),
            references("3", "c.rs:1:1"),
            with(result("2", "Error: no route"), "/data", "error", json!({"code": "LSP_UNAVAILABLE"})),
            result("1", "a.rs:4:8\nmy:b.rs:20:5\n… 3 more locations omitted (limit 2)."),
        ]);
        assert_eq!(
            outline(&log),
            [
                "references a.rs:4:8 -> 2 of 5 locations",
                "references b.rs:1:1 -> failed: LSP_UNAVAILABLE",
                "references c.rs:1:1 -> no result in the log"
            ]
        );
        assert_eq!(log.steps[0].hits()[1].path, "my:b.rs");
        assert_eq!((log.root.as_deref(), log.skipped_lines), (Some(Path::new("/w/app")), 0));
    }
}

#[test]
fn steps_carry_the_task_the_agents_own_words_and_the_time() {
    let user =
        |kind, words| json!({"type": "user/message", "data": {"source": {"kind": kind}, "content": text(words)}});
    let assistant = |content: Value| json!({"type": "assistant/message", "data": {"message": {"content": content}}});
    let thought = json!({"type": "reasoning", "text": "First this.\n\nSo who calls it?\n"});
    let log = read(&[
        header(4),
        json!({"type": "session/title", "data": {"title": "Callers"}}),
        user("user", "Find the callers"),
        user("plugin", "A reminder"),
        assistant(json!([thought, {"type": "text", "text": "I will look."}])),
        with(references("1", "a.rs:1:1"), "", "time", json!(3000)),
        with(result("1", "No results."), "", "time", json!(3040)),
        assistant(json!([thought, {"type": "tool-call"}])),
        references("2", "a.rs:1:1"),
        user("user", "Now the tests"),
        references("3", "a.rs:1:1"),
    ]);
    let said: Vec<_> = log.steps.iter().map(|step| (step.task.as_deref().unwrap(), step.words.as_deref())).collect();
    assert_eq!(
        said,
        [
            ("Find the callers", Some("I will look.")),
            ("Find the callers", Some("So who calls it?")),
            ("Now the tests", None)
        ]
    );
    assert_eq!(log.title.as_deref(), Some("Callers"));
    assert_eq!(log.steps[0].elapsed, Some(Duration::from_secs(2)));
    assert_eq!(log.steps[0].took, Some(Duration::from_millis(40)));
}

#[test]
fn calls_from_the_agents_code_and_through_mcp_are_steps() {
    let dispatch = |kind: &str, id: &str| {
        let arguments = arguments(Operation::Hover, "a.rs:2:2");
        let data = json!({"subCallId": id, "name": "lsp", "arguments": arguments, "content": text("fn f()")});
        json!({"type": kind, "data": data})
    };
    let log = read(&[
        header(3),
        dispatch("tool/code-dispatch-start", "a"),
        dispatch("tool/code-dispatch", "a"),
        dispatch("tool/ptc-dispatch-start", "b"),
        dispatch("tool/ptc-dispatch", "b"),
        dispatch("tool/code-dispatch", "only the end"),
        tool_call("m", "mcp__symwalk__lsp", arguments(Operation::GoToDefinition, "a.rs:3:3")),
        result("m", &format!("b.rs:1:1\n{NOTE_PREFIX}Found by name.")),
        tool_call("x", "mcp__other__not_lsp", json!({})),
    ]);
    let hover = "hover a.rs:2:2 -> hover text";
    assert_eq!(outline(&log), [hover, hover, hover, "definition a.rs:3:3 -> 1 location"]);
    let received = log.steps[3].received.as_ref().unwrap();
    assert_eq!((received.text.as_str(), &received.notes), ("b.rs:1:1", &vec!["Found by name.".to_owned()]));
}

#[test]
fn invalid_arguments_are_shown_as_they_were_written() {
    let call = with(references("1", "a.rs:1:1"), "/data", "arguments", json!("{\"operation\":\"hov"));
    let log = read(&[header(0), call, result("1", "Error: bad arguments")]);
    assert_eq!(log.steps[0].action, Action::Invalid { arguments: "{\"operation\":\"hov".into() });
    assert_eq!(log.steps[0].outcome(), "failed");
}

#[test]
fn compactions_copies_and_repeated_events_change_nothing() {
    let call = with(references("1", "a.rs:1:1"), "", "seq", json!(8));
    let log = read(&[
        header(4),
        call.clone(),
        call,
        result("1", "a.rs:1:1\na.rs:2:1"),
        // The same id in a later turn is a new call.
        with(references("1", "b.rs:1:1"), "", "seq", json!(20)),
        with(result("1", "[pruned]"), "", "surfaceOp", json!({"op": "replace"})),
        result("1", "b.rs:1:1"),
    ]);
    assert_eq!(outline(&log), ["references a.rs:1:1 -> 2 locations", "references b.rs:1:1 -> 1 location"]);
}

#[test]
fn a_line_cut_by_truncation_is_no_location() {
    let cut = "a.rs:1:1\na.rs:2:1\n… locations truncated (limit 60 characters).";
    let log = read(&[header(4), references("1", "a.rs:1:1"), result("1", cut)]);
    assert_eq!(outline(&log), ["references a.rs:1:1 -> 1 location, then cut off"]);
    assert_eq!(log.steps[0].received.as_ref().unwrap().text, cut);
}

#[test]
fn reads_and_greps_are_lesser_steps_that_supply_the_source() {
    let matches = json!({"files": [{"path": "a.rs", "matches": [{"lineNumber": 4, "line": "let 😀 = area();"}]}]});
    let mut events = vec![
        header(4),
        tool_call("g", "grep", json!({"pattern": "area"})),
        with(result("g", "1 match"), "/data", "meta", matches),
        references("1", "/w/app/a.rs:4:10"),
        result("1", "a.rs:4:10\nb.rs:9:4\nb.rs:90:4"),
    ];
    events.extend(file_read("r", "./b.rs", 8, &["/// Area.", "fn area() {}"]));
    let log = read(&events);
    assert_eq!(
        outline(&log),
        ["grep - -> 1 match", "references /w/app/a.rs:4:10 -> 3 locations", "read ./b.rs:8:1 -> the text"]
    );
    assert_eq!(log.followed_hit(1), Some(1));

    let (step, root) = (&log.steps[1], tempfile::tempdir().unwrap());
    assert_eq!(log.symbol(step, root.path()).as_deref(), Some("area"));
    let source = || log.source(step, Path::new("b.rs"), root.path()).unwrap();
    assert_eq!((source().text.line(8), source().differs()), ("fn area() {}", false));
    assert_eq!([6, 7, 8].map(|line| source().has_line(line)), [false, true, true]);

    fs::write(root.path().join("b.rs"), format!("{}/// Area.\r\nfn area() {{}}", "\n".repeat(7))).unwrap();
    assert!(matches!(source().provenance, Provenance::Disk));
    fs::write(root.path().join("b.rs"), "fn area() {}").unwrap();
    // The log has no line 90, so today's file is shown, as changed.
    assert_eq!((source().text.line(0), source().differs()), ("fn area() {}", true));
}

#[test]
fn no_name_is_taken_from_a_file_that_another_step_shows_to_have_changed() {
    let mut events = vec![header(4)];
    events.extend(file_read("r", "a.rs", 1, &["first"]));
    events.push(references("1", "a.rs:40:1"));
    let (log, root) = (read(&events), tempfile::tempdir().unwrap());
    for (first, symbol) in [("first", Some("name")), ("other", None)] {
        fs::write(root.path().join("a.rs"), format!("{first}{}name", "\n".repeat(39))).unwrap();
        assert_eq!(log.symbol(&log.steps[1], root.path()).as_deref(), symbol);
        assert_eq!(log.source(&log.steps[1], Path::new("a.rs"), root.path()).unwrap().differs(), symbol.is_none());
    }
}

#[test]
fn lines_read_before_an_edit_are_not_shown_after_it() {
    let mut events = vec![header(4)];
    events.extend(file_read("r", "a.rs", 1, &["old"]));
    events.extend([references("1", "a.rs:1:1"), tool_call("e", "edit", json!({"file_path": "/w/app/a.rs"}))]);
    events.push(references("2", "a.rs:1:1"));
    events.extend(file_read("r2", "a.rs", 1, &["new"]));
    let log = read(&events);
    assert_eq!([1, 2].map(|at| log.steps[at].symbol.as_deref()), [Some("old"), Some("new")]);
}

#[test]
fn a_moved_root_is_mapped_with_the_first() {
    let change = |cwd| json!({"type": "working-directory/change", "data": {"cwd": cwd}});
    let call = references("1", "a.rs:1:1");
    let log = read(&[header(4), call.clone(), change("/w/app/sub"), call.clone(), change("/w/lib"), call]);
    let local = |at: usize, path: &str, root: &str| log.local_path(&log.steps[at], path.as_ref(), root.as_ref());
    assert_eq!(local(0, "/w/app/a.rs", "/here"), Path::new("/here/a.rs"));
    assert_eq!(local(0, "/usr/lib/x.rs", "/here"), Path::new("/usr/lib/x.rs"));
    assert_eq!(local(1, "a.rs", "/here"), Path::new("/here/sub/a.rs"));
    assert_eq!(local(2, "a.rs", "/w/app"), Path::new("/w/lib/a.rs"));
}

#[test]
fn a_path_in_a_log_cannot_make_a_read_block() {
    let root = tempfile::tempdir().unwrap();
    nix::unistd::mkfifo(&root.path().join("a.rs"), nix::sys::stat::Mode::S_IRWXU).unwrap();
    let log = read(&[header(4), references("1", "a.rs:4000000000:1")]);
    let error = log.source(&log.steps[0], Path::new("a.rs"), root.path()).unwrap_err();
    assert_eq!(error.to_string(), "is not a regular file");
    assert_eq!(log.symbol(&log.steps[0], root.path()), None);
    assert_eq!(read_file(&root.path().join("a.rs")).unwrap_err().to_string(), "is not a regular file");
}
