//! The next answer follows the disk. The scripted server never looks at it again by itself.

use std::fs;
use std::time::Duration;

use serde_json::Value;
use symwalk::seam::{Cancel, Operation};
use symwalk::workspace::{Reach, Watcher};

use crate::rig::{ALL, FILES, Rig, places};
use crate::support::Workspace;

/// With every watch it wants, with one, and with none.
const ALLOWANCES: [usize; 3] = [usize::MAX, 1, 0];

async fn others(rig: &Rig) -> Vec<String> {
    rig.references().await.into_iter().filter(|place| !ALL.contains(&place.as_str())).collect()
}

#[tokio::test]
async fn a_change_made_right_before_a_query_is_in_its_answer() {
    for allowance in ALLOWANCES {
        let rig = Rig::new(&[]);
        let _watcher = Watcher::with_allowance(rig.workspace.root(), allowance);
        let workspace = &rig.workspace;
        let rename = |from, to| fs::rename(workspace.path(from), workspace.path(to)).unwrap();
        assert_eq!(rig.references().await, ALL);

        workspace.write("new/deep/d.x", "area ");
        assert_eq!(others(&rig).await, ["new/deep/d.x:0:0"]);
        for round in 1..=20 {
            workspace.write("new/deep/d.x", ["area ", " area"][round % 2]);
            assert_eq!(others(&rig).await, [format!("new/deep/d.x:0:{}", round % 2)], "{allowance} watches");
        }
        workspace.write("saving", "\narea");
        rename("saving", "new/deep/d.x");
        assert_eq!(others(&rig).await, ["new/deep/d.x:1:0"]);
        rename("new", "moved");
        assert_eq!(others(&rig).await, ["moved/deep/d.x:1:0"]);
        rename("moved/deep/d.x", "moved/deep/e.x");
        assert_eq!(others(&rig).await, ["moved/deep/e.x:1:0"]);
        fs::remove_dir_all(workspace.path("moved")).unwrap();
        assert_eq!(rig.references().await, ALL);

        assert_eq!(rig.seen("started").len(), 1);
        assert_eq!(rig.seen("didChangeWatchedFiles")[0]["params"]["changes"][0]["type"], 1);
        rig.finish().await;
    }
}

#[tokio::test]
async fn a_branch_switch_starts_one_new_process() {
    let rig = Rig::new(&[]);
    assert_eq!(rig.references().await, ALL);
    for number in 0..5000 {
        rig.workspace.write(format!("branch/{}/{number}.x", number % 50), "area");
    }
    assert_eq!(others(&rig).await.len(), 5000);
    assert_eq!((rig.seen("started").len(), rig.seen("didOpen").len()), (2, 2));
    rig.finish().await;
}

#[tokio::test]
async fn an_ignored_file_is_followed_before_and_after_an_answer_names_it() {
    let workspace = Workspace::new(&FILES);
    workspace.write(".gitignore", "generated/\n");
    workspace.write("generated/deep/g.x", "area");
    let rig = Rig::build(workspace, Reach::Root, &[], |_| {});
    rig.ask(Operation::Hover, "a.x").await.unwrap();

    rig.workspace.write("generated/deep/g.x", " area");
    assert_eq!(others(&rig).await, ["generated/deep/g.x:0:1"], "changed before it was named");
    fs::remove_dir_all(rig.workspace.path("generated")).unwrap();
    assert_eq!(rig.references().await, ALL);
    rig.workspace.write("generated/deep/g.x", "\narea");
    assert_eq!(others(&rig).await, ["generated/deep/g.x:1:0"]);
}

#[tokio::test]
async fn an_ignored_manifest_restarts_the_server_and_another_languages_does_not() {
    let workspace = Workspace::new(&[("a.c", "area"), (".gitignore", "build/\ncompile_commands.json\n")]);
    let rig = Rig::build(workspace, Reach::Root, &[], |_| {});
    rig.ask(Operation::Hover, "a.c").await.unwrap();
    for (file, starts) in [
        ("build/compile_commands.json", 2),
        ("build/compile_commands.json", 3),
        ("compile_commands.json", 4),
        ("build/a.o", 4),
        ("go.mod", 4),
    ] {
        rig.workspace.write(file, "[]");
        rig.ask(Operation::Hover, "a.c").await.unwrap();
        assert_eq!(rig.seen("started").len(), starts, "{file}");
    }
    rig.finish().await;
}

#[tokio::test]
async fn a_lingering_open_ends_for_another_file_or_any_change() {
    let rig = Rig::with(&[], |settings| settings.linger = Duration::from_secs(3600));
    let opens_after = async |file| {
        rig.ask(Operation::Hover, file).await.unwrap();
        rig.seen("didOpen").len()
    };
    assert_eq!([opens_after("a.x").await, opens_after("a.x").await, opens_after("b.x").await], [1, 1, 2]);
    rig.workspace.write("table.inc", "");
    assert_eq!([opens_after("b.x").await, opens_after("b.x").await], [3, 3]);
    rig.finish().await;

    let rig = Rig::with(&[], |settings| settings.linger = Duration::from_millis(20));
    rig.references().await;
    rig.until_seen("didClose", 1).await;
}

#[tokio::test]
async fn a_file_that_changes_while_it_is_asked_from_is_shown_again() {
    let rig = Rig::new(&["--load", "progress", "--load-until", "@loaded"]);
    tokio::join!(rig.references(), async {
        rig.until_seen("didOpen", 1).await;
        rig.workspace.write("a.x", "\narea");
        rig.signal("loaded");
    });
    let request = rig.request(Operation::GoToDefinition, "b.x", 0, 4);
    assert_eq!(places(&rig.send(&request, &Cancel::default()).await.unwrap()), ["a.x:1:0"]);
}

#[tokio::test]
async fn a_changed_header_reopens_the_includers_that_hold_the_name() {
    let files = [("a.c", "area"), ("b.c", "#include \"h.h\"\narea"), ("c.c", "#include \"h.h\""), ("h.h", "")];
    let rig = Rig::build(Workspace::new(&files), Reach::Root, &[], |_| {});
    rig.ask(Operation::FindReferences, "a.c").await.unwrap();
    rig.workspace.write("h.h", "#define CHANGED");
    for _ in 0..2 {
        rig.ask(Operation::FindReferences, "a.c").await.unwrap();
    }
    let name =
        |open: &Value| open["params"]["textDocument"]["uri"].as_str().unwrap().rsplit('/').next().unwrap().to_owned();
    assert_eq!(rig.seen("didOpen").iter().map(name).collect::<Vec<_>>(), ["a.c", "b.c", "h.h", "a.c", "a.c"]);
}

#[tokio::test]
async fn a_much_included_header_restarts_the_server_instead() {
    let workspace = Workspace::new(&[("a.c", "area"), ("h.h", "")]);
    (0..40).for_each(|number| _ = workspace.write(format!("{number}.c"), "#include \"h.h\"\narea"));
    let rig = Rig::build(workspace, Reach::Root, &[], |_| {});
    rig.ask(Operation::FindReferences, "a.c").await.unwrap();
    rig.workspace.write("h.h", "#define CHANGED");
    for _ in 0..2 {
        assert_eq!(places(&rig.ask(Operation::FindReferences, "a.c").await.unwrap()).len(), 41);
    }
    assert_eq!((rig.seen("started").len(), rig.seen("didOpen").len()), (2, 3));
}

#[tokio::test]
async fn a_source_that_is_generated_into_an_ignored_folder_is_in_the_next_answer() {
    for allowance in ALLOWANCES {
        let workspace = Workspace::new(&FILES);
        workspace.write(".gitignore", "generated/\n");
        workspace.write("generated/g.x", "");
        let _watcher = Watcher::with_allowance(workspace.root(), allowance);
        let rig = Rig::build(workspace, Reach::Root, &[], |_| {});
        assert_eq!(rig.references().await, ALL);
        rig.workspace.write("generated/g.x", "area");
        rig.workspace.write("generated/new/h.x", "area");
        assert_eq!(others(&rig).await, ["generated/g.x:0:0", "generated/new/h.x:0:0"], "{allowance} watches");
        assert_eq!(rig.seen("started").len(), 1);
    }
}

#[tokio::test]
async fn an_ignored_folder_that_is_rebuilt_without_end_causes_few_restarts() {
    let rig = Rig::build(Workspace::new(&[("a.x", "area"), (".gitignore", "dist/")]), Reach::Root, &[], |_| {});
    for starts in [1, 2, 3, 3, 3] {
        assert_eq!(rig.starts_after_asking("a.x").await, starts);
        (0..100).for_each(|number| _ = rig.workspace.write(format!("dist/{number}.x"), ""));
    }
    assert_eq!(rig.seen("didOpen").len(), 5);
}

/// Writes each file in turn, and checks whether that restarts the server that `asked` goes to.
async fn check_restarts(files: &[(&str, &str)], asked: &str, writes: &[(&str, bool)]) {
    let rig = Rig::build(Workspace::new(files), Reach::Root, &[], |_| {});
    let mut starts = rig.starts_after_asking(asked).await;
    for (file, restarts) in writes {
        // A file that is written in the same instant as a process starts counts as written later.
        tokio::time::sleep(Duration::from_millis(20)).await;
        let text = fs::read(rig.workspace.path(file)).unwrap_or_default();
        rig.workspace.write(file, text);
        starts += usize::from(*restarts);
        assert_eq!(rig.starts_after_asking(asked).await, starts, "{file}");
    }
    rig.finish().await;
}

#[tokio::test]
async fn an_installed_package_or_a_new_environment_restarts_the_server() {
    let writes = [
        ("web/node_modules/@scope/one/index.js", true),
        ("web/node_modules/@scope/two/index.js", true),
        ("node_modules/three/index.js", true),
        ("web/notes.txt", false),
    ];
    check_restarts(&[("web/a.ts", "area")], "web/a.ts", &writes).await;
    let installed = ".venv/lib/python3.11/site-packages";
    let [one, two] = ["one", "two"].map(|name| format!("{installed}/{name}/__init__.py"));
    let writes = [(".venv/pyvenv.cfg", true), (&two, true), ("pkg/setup.py", false), ("pyproject.toml", true)];
    check_restarts(&[("a.py", "area"), (&one, ""), (".gitignore", ".venv")], "a.py", &writes).await;
}

#[tokio::test]
async fn only_a_real_build_script_and_its_inputs_restart_the_server() {
    let files = [
        ("Cargo.toml", "[package]\nname = 'a'"),
        ("build.rs", r#"fn main() { read("names.txt"); list(format!("{root}/protos/{name}")); include("src"); }"#),
        ("src/lib.rs", "area"),
        (".gitignore", "target\nlocal"),
        ("local/recorded.txt", ""),
        ("target/debug/build/a-0123/output", "cargo:rerun-if-changed=local/recorded.txt\n"),
    ];
    let writes = [
        ("src/commands/build.rs", false),
        ("README.md", false),
        ("build.rs", true),
        ("names.txt", true),
        ("protos/a.proto", true),
        ("local/recorded.txt", true),
    ];
    check_restarts(&files, "src/lib.rs", &writes).await;
}

#[tokio::test]
async fn a_new_file_restarts_a_server_that_would_forget_it() {
    let rig = Rig::new(&["--name", "basedpyright"]);
    assert_eq!(rig.starts_after_asking("a.x").await, 1);
    rig.workspace.write("b.x", "area");
    assert_eq!(rig.starts_after_asking("a.x").await, 1);
    rig.workspace.write("new.x", "area");
    assert_eq!(rig.starts_after_asking("a.x").await, 2);
}

#[tokio::test]
async fn a_document_stays_open_until_the_last_hold_is_dropped() {
    let rig = Rig::new(&[]);
    let mut holds = vec![rig.provider.hold(), rig.provider.hold()];
    while !holds.is_empty() {
        rig.references().await;
        rig.references().await;
        assert_eq!((rig.seen("didOpen").len(), rig.seen("didClose").len()), (1, 0));
        holds.pop();
    }
    rig.until_seen("didClose", 1).await;
    rig.finish().await;
}
