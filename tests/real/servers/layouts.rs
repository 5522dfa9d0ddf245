//! Untidy projects get exact answers with no settings, and reading them leaves nothing behind.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::json;
use symwalk::seam::Operation;

use super::languages::{C, PYTHON, RUST, Spot, TYPESCRIPT};
use super::session::Session;
use super::{plain, preset};
use crate::support::{Workspace, worded};

/// Every file of the workspace, with its contents.
fn snapshot(workspace: &Workspace) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries = ignore::WalkBuilder::new(workspace.root()).standard_filters(false).build().flatten();
    entries.filter_map(|entry| Some((entry.path().to_owned(), fs::read(entry.path()).ok()?))).collect()
}

/// The files of an answer that has no note.
async fn files(session: &Session, operation: Operation, spot: Spot) -> Vec<String> {
    let reply = session.ask(operation, spot).await.unwrap();
    assert_eq!(worded(&reply.notes), [""; 0]);
    session.files(&reply.result).into_keys().collect()
}

fn write_database(workspace: &Workspace, folder: &str, flags: &str, sources: &[String]) {
    let command =
        |file| json!({"directory": workspace.root(), "file": file, "command": format!("cc {flags} -c {file}")});
    workspace.write(
        format!("{folder}/compile_commands.json"),
        json!(Vec::from_iter(sources.iter().map(command))).to_string(),
    );
}

/// `area.c`, and `callers` sources that call its function if `ON` is set.
fn c_project(callers: usize) -> (Workspace, Vec<String>) {
    let workspace =
        Workspace::new(&[("area.c", "int area(void) { return 1; }\n"), ("gen/option.h", ""), (".gitignore", "gen\n")]);
    let mut sources = vec!["area.c".to_owned()];
    for number in 0..callers {
        let text = format!(
            "#include \"gen/option.h\"\n#if ON\nint area(void);\nint f{number}(void) {{ return area(); }}\n#endif\n"
        );
        workspace.write(format!("use{number}.c"), text);
        sources.push(format!("use{number}.c"));
    }
    (workspace, sources)
}

const AREA: Spot = ("area.c", "int $0area");

#[tokio::test]
async fn clangd_finds_a_database_in_a_build_folder_and_writes_nothing() {
    for (folder, command, config) in [
        ("build/debug", "clangd", ""),
        ("odd", "clangd", "CompileFlags:\n  CompilationDatabase: odd\n"),
        ("odd", "clangd --compile-commands-dir=odd", ""),
    ] {
        let (workspace, sources) = c_project(2);
        write_database(&workspace, folder, "-DON -Werror", &sources);
        workspace.write(".clangd", config);
        let before = snapshot(&workspace);
        let session = Session::new(workspace, &C, &plain(command));
        assert_eq!(files(&session, Operation::GoToDefinition, ("area.c", "$0return")).await, [""; 0]);
        assert_eq!(files(&session, Operation::GoToDefinition, ("use0.c", "return $0area")).await, ["area.c"]);
        assert_eq!(files(&session, Operation::FindReferences, AREA).await, sources);
        session.end().await;
        assert!(snapshot(&session.workspace) == before, "{folder} {command}");
    }
}

#[tokio::test]
async fn clangds_stored_index_follows_headers_and_flags() {
    let (workspace, sources) = c_project(40);
    write_database(&workspace, "build", "", &sources);
    let session = Session::new(workspace, &C, &preset("clangd"));
    let count = async || files(&session, Operation::FindReferences, AREA).await.len();
    assert_eq!(count().await, 1);

    session.restart().await;
    session.workspace.write("gen/option.h", "#define ON 1\n");
    assert_eq!(count().await, 41, "a header changed between two runs");
    session.workspace.write("gen/option.h", "");
    assert_eq!(count().await, 1, "a header changed while it ran");
    write_database(&session.workspace, "build", "-DON", &sources);
    assert_eq!(count().await, 41, "a flag changed");
    session.end().await;
}

#[tokio::test]
async fn a_deep_crate_follows_its_build_scripts_input_and_is_left_as_it_was() {
    let script = r#"fn main() {
        let name = std::fs::read_to_string("name.txt").unwrap();
        std::fs::write(std::env::var("OUT_DIR").unwrap() + "/made.rs", format!("pub fn {name}() {{}}")).unwrap();
    }"#;
    let outdated_lock = "version = 4\n\n[[package]]\nname = \"deep\"\nversion = \"0.0.1\"\n";
    for (settings, lock) in [(preset("rust-analyzer"), None), (plain("rust-analyzer"), Some(outdated_lock))] {
        let workspace = Workspace::new(&[
            ("x/y/Cargo.toml", "[package]\nname = \"deep\"\nversion = \"0.1.0\"\nedition = \"2021\"\n"),
            ("x/y/build.rs", script),
            ("x/y/name.txt", "first"),
            ("x/y/src/lib.rs", "include!(concat!(env!(\"OUT_DIR\"), \"/made.rs\"));\npub fn f() { second(); }\n"),
        ]);
        lock.into_iter().for_each(|lock| _ = workspace.write("x/y/Cargo.lock", lock));
        let (session, call) = (Session::new(workspace, &RUST, &settings), ("x/y/src/lib.rs", "$0second"));
        let mut expected = snapshot(&session.workspace);
        assert_eq!(files(&session, Operation::GoToDefinition, call).await, [""; 0]);
        expected.insert(session.workspace.write("x/y/name.txt", "second"), "second".into());
        assert!(files(&session, Operation::GoToDefinition, call).await[0].ends_with("made.rs"));
        session.end().await;
        assert!(snapshot(&session.workspace) == expected, "{:?}", snapshot(&session.workspace).keys());
    }
}

#[tokio::test]
async fn a_package_that_is_installed_into_an_unactivated_environment_is_found() {
    for command in ["pyright-langserver --stdio", "ty server", "pylsp"] {
        let workspace = Workspace::new(&[("app.py", "from tiny import area\narea()\n")]);
        let made = Command::new("python3").args(["-m", "venv", "--without-pip"]).arg(workspace.path(".venv")).status();
        assert!(made.unwrap().success());
        let packages = symwalk::project::site_packages(&workspace.path(".venv")).remove(0);
        let (session, call) = (Session::new(workspace, &PYTHON, &plain(command)), ("app.py", "$0area()"));
        session.ask(Operation::GoToDefinition, call).await.unwrap();
        session.workspace.write(packages.join("tiny/__init__.py"), "def area(): pass\n");
        let before = snapshot(&session.workspace);
        let found = files(&session, Operation::GoToDefinition, call).await;
        assert!(found.iter().any(|file| file.ends_with("tiny/__init__.py")), "{command}: {found:?}");
        session.end().await;
        assert!(snapshot(&session.workspace) == before, "{command}");
    }
}

#[tokio::test]
async fn an_example_with_its_own_manifest_still_sees_the_outer_package() {
    let workspace = Workspace::new(&[
        ("outer/__init__.py", "def area() -> int: return 1\n"),
        ("examples/one/pyproject.toml", "[project]\nname = 'one'\n"),
        ("examples/one/app.py", "from outer import area\narea()\n"),
    ]);
    let (session, call) = (Session::new(workspace, &PYTHON, &preset("pyright")), ("examples/one/app.py", "$0area()"));
    assert_eq!(files(&session, Operation::GoToDefinition, call).await, ["outer/__init__.py"]);
    let hover = format!("{:?}", session.ask(Operation::Hover, call).await.unwrap());
    assert!(hover.contains("-> int"), "{hover}");
    session.end().await;
}

#[tokio::test]
async fn an_ignored_file_that_no_answer_has_named_is_followed() {
    let python = [("app.py", "from gen.api import area\narea()\n"), ("gen/api.py", "def area(): pass\n")];
    let typescript =
        [("app.ts", "import * as api from './gen/api';\napi.area();\n"), ("gen/api.ts", "export function area() {}\n")];
    for (language, server, [app, generated]) in
        [(&PYTHON, "pyright", python), (&TYPESCRIPT, "typescript-language-server", typescript)]
    {
        let empty = generated.1.replace("area", "other");
        let workspace = Workspace::new(&[app, (generated.0, &empty), (".gitignore", "gen\n"), ("tsconfig.json", "{}")]);
        let (session, call) = (Session::new(workspace, language, &preset(server)), (app.0, "$0area()"));
        assert_eq!(files(&session, Operation::GoToDefinition, call).await, [""; 0]);
        session.workspace.write(generated.0, generated.1);
        assert_eq!(files(&session, Operation::GoToDefinition, call).await, [generated.0]);
        session.end().await;
    }
}
