//! Each project gets a process of its own, which is started with what was found for it.

use std::io::Write;
use std::process::Stdio;

use serde_json::json;
use symwalk::seam::{Discovery, Operation, ServerEventKind, Uri};
use symwalk::workspace::Reach;

use crate::rig::{Rig, places, until};
use crate::support::{Workspace, is_running, read_log, wait_until, worded};

const PYPROJECT: &str = "[project]\nname = 'a'";

fn rig(files: &[(&str, &str)], flags: &[&str]) -> Rig {
    Rig::build(Workspace::new(files), Reach::Root, flags, |_| {})
}

/// The root that each process was told of, relative to the workspace.
fn roots(rig: &Rig) -> Vec<String> {
    let root = |entry: serde_json::Value| Uri::new(entry["params"]["rootUri"].as_str().unwrap()).to_path().unwrap();
    let roots = rig.seen("initialize").into_iter().map(root);
    roots.map(|root| root.strip_prefix(rig.workspace.root()).unwrap().display().to_string()).collect()
}

#[tokio::test]
async fn a_nested_project_is_the_servers_root_and_paths_stay_relative_to_the_workspace() {
    let rig = rig(&[("x/y/Cargo.toml", "[workspace]"), ("x/y/a.rs", "area"), ("b.rs", "area")], &[]);
    let reply = rig.ask(Operation::FindReferences, "x/y/a.rs").await.unwrap();
    assert_eq!((places(&reply), worded(&reply.notes)), (vec!["x/y/a.rs:0:0".into()], vec![]));
    assert_eq!(roots(&rig), ["x/y"]);
    assert_eq!(rig.seen("started")[0]["cwd"], json!(rig.workspace.root()));
    rig.finish().await;
}

#[tokio::test]
async fn an_ignored_worktree_is_answered_and_watched_by_itself() {
    let link = ("trees/x/.git", "gitdir: ../../.git/worktrees/x");
    let files = [
        link,
        (".git/worktrees/x/commondir", "../.."),
        (".gitignore", "trees"),
        ("a.x", "area"),
        ("trees/x/a.x", "area"),
    ];
    let rig = rig(&files, &[]);
    rig.ask(Operation::Hover, "trees/x/a.x").await.unwrap();
    rig.workspace.write("trees/x/new/b.x", "area");
    let reply = rig.ask(Operation::FindReferences, "trees/x/a.x").await.unwrap();
    assert_eq!(places(&reply), ["trees/x/a.x:0:0", "trees/x/new/b.x:0:0"]);
    assert_eq!(roots(&rig), ["trees/x"]);
}

#[tokio::test]
async fn a_fifth_project_ends_the_process_that_was_used_longest_ago() {
    let rig = rig(&[], &[]);
    for project in ["a", "b", "c", "d", "a", "e", "a"] {
        rig.workspace.write(format!("{project}/.venv/pyvenv.cfg"), "");
        rig.workspace.write(format!("{project}/m.py"), "area");
        rig.ask(Operation::Hover, format!("{project}/m.py")).await.unwrap();
    }
    assert_eq!(roots(&rig), ["a", "b", "c", "d", "e"]);
    let running = || Vec::from_iter(rig.seen("started").iter().map(|it| is_running(it["pid"].as_u64().unwrap())));
    until("the second has ended", || running() == [true, false, true, true, true]).await;
    rig.finish().await;
}

#[tokio::test]
async fn an_empty_answer_in_a_nested_python_project_is_asked_of_the_outer_one() {
    let rig = rig(&[("example/pyproject.toml", PYPROJECT), ("example/a.py", "area"), ("lib.py", "area")], &[]);
    rig.ask(Operation::GoToDefinition, "example/a.py").await.unwrap();
    assert_eq!(roots(&rig), ["example"]);
    assert_eq!(places(&rig.ask(Operation::GoToImplementation, "example/a.py").await.unwrap()), ["lib.py:0:0"]);
    assert_eq!(roots(&rig), ["example", ""]);
}

#[tokio::test]
async fn the_environment_is_activated_unless_the_entry_names_one() {
    for own in [None, Some("/own")] {
        let workspace = Workspace::new(&[("a.py", "area"), (".venv/pyvenv.cfg", "")]);
        let expected = own.map_or(workspace.path(".venv"), Into::into);
        let flags = ["--show-env", "VIRTUAL_ENV", "--show-env", "PATH"];
        // An empty value stands for none, whatever the tests themselves run in.
        let rig = Rig::build(workspace, Reach::Root, &flags, |settings| {
            settings.env.insert("VIRTUAL_ENV".into(), own.unwrap_or_default().into());
        });
        let mut events = rig.events.subscribe();
        rig.ask(Operation::Hover, "a.py").await.unwrap();

        let values = &rig.seen("started")[0]["values"];
        assert_eq!(values[0], json!(expected));
        assert!(values[1].as_str().unwrap().starts_with(&format!("{}/bin:", expected.display())), "{values}");
        let events = std::iter::from_fn(|| events.try_recv().ok());
        let mut before_spawn =
            events.map(|event| event.kind).take_while(|kind| !matches!(kind, ServerEventKind::Spawned { .. }));
        let found =
            before_spawn.find_map(|kind| if let ServerEventKind::Found(found) = kind { Some(found) } else { None });
        let root = Discovery::ProjectRoot(rig.workspace.root().into());
        assert_eq!(found.unwrap(), [root, Discovery::PythonEnvironment(expected)]);
    }
}

#[tokio::test]
async fn a_database_that_a_flag_names_is_not_said_to_be_missing() {
    let files = [("a.c", "area"), ("odd/compile_commands.json", "[]")];
    for (flags, notes) in [(&[][..], 1), (&["--compile-commands-dir=odd"], 0), (&["--compile-commands-dir", "odd"], 0)]
    {
        assert_eq!(rig(&files, flags).ask(Operation::FindReferences, "a.c").await.unwrap().notes.len(), notes);
    }
}

#[test]
fn a_new_file_is_seen_when_the_root_is_the_home_folder() {
    let workspace = Workspace::new(&[]);
    let (home, log) = (workspace.home(), workspace.outside("log"));
    workspace.write(home.join("repo/.git/HEAD"), "");
    workspace.write(home.join("repo/src/a.x"), "area");
    let config = workspace.config(&[".x"], &["--log", log.to_str().unwrap()]);
    let mut command = workspace.symwalk();
    command.args(["query", "--stdin", "--config"]).arg(config).arg("--root").arg(&home).current_dir(&home);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut questions = child.stdin.take().unwrap();
    let call = |operation| json!({"operation": operation, "file_path": "repo/src/a.x", "line": 1, "character": 1});
    let count = |method: &str| read_log(&log).iter().filter(|entry| entry["method"] == method).count();

    writeln!(questions, "{}", call("hover")).unwrap();
    wait_until("the first answer", || count("textDocument/didClose") > 0);
    workspace.write(home.join("repo/new/b.x"), "area");
    writeln!(questions, "{}", call("findReferences")).unwrap();
    drop(questions);
    let answers = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    assert!(answers.contains("repo/new/b.x") && !answers.contains("too wide to watch"), "{answers}");
    assert_eq!((count("initialize"), count("workspace/didChangeWatchedFiles")), (1, 1));
}
