//! What `check` says of configs that work, or nearly.

use serde_json::json;

use crate::run::{config, project, python, row, run};
use crate::support::Workspace;

fn with_config(text: &str) -> Workspace {
    let workspace = project();
    workspace.write("c.yml", text);
    workspace
}

#[test]
fn a_working_config_is_verified_with_all_its_facts() {
    let workspace = with_config(&python("command: scripted\nargs: [--without, implementationProvider]"));
    let facts = [
        "py (c.yml:6) verified",
        "bin/scripted",
        "scripted 1.0",
        "ready after",
        "`helper` at a.py:5:7",
        "not supported",
    ];
    run(&workspace, "check --config c.yml --strict").says(0, &facts).never("warning");

    let report = run(&workspace, "check --config c.yml --json").says(0, &[]).json();
    let server = &report["servers"][0];
    assert_eq!((&report["verdict"], &report["root"]), (&json!("verified"), &json!(workspace.root())));
    assert_eq!(server["supports"], json!(["goToDefinition", "findReferences", "hover"]));
    assert_eq!(server["subject"], json!({"file": "a.py", "line": 5, "character": 7, "name": "helper"}));
    let counts = Vec::from_iter(server["queries"].as_array().unwrap().iter().map(|query| query["count"].as_u64()));
    assert_eq!((counts, &server["columns"]), (vec![Some(1), Some(2), None, Some(1)], &json!("utf16")));
}

#[test]
fn a_given_place_is_the_one_asked_about() {
    let workspace = with_config(&python("command: scripted"));
    workspace.write("b.rb", "x\n");
    run(&workspace, "check --config c.yml a.py:2:12").says(0, &["`value` at a.py:2:12", "\nverified"]);
    run(&workspace, "check --config c.yml a.py:3:1").says(0, &["no definition for the place given", "\nnot verified"]);
    run(&workspace, "check --config c.yml b.rb").says(1, &["LSP_UNAVAILABLE"]);
}

#[test]
fn with_no_file_to_ask_about_nothing_is_verified() {
    let entry = |args: &str| config(&format!("command: scripted\nargs: [{args}]\nextensionToLanguage: {{.go: go}}"));
    let workspace = with_config(&entry(""));
    let warnings = ["no file in the workspace ends in .go", "no server takes the workspace's 1 .py file"];
    run(&workspace, "check --config c.yml").says(0, &["it starts, but", "\nnot verified"]).says(0, &warnings);
    run(&workspace, "check --config c.yml --strict").says(1, &[]);
    run(&with_config(&entry("--fault, exit-at-start")), "check --config c.yml").says(1, &["LSP_START_FAILED"]);
}

#[test]
fn an_uninstalled_preset_is_no_failure() {
    run(&project(), "check").says(0, &["answers are by name", "npm install -g pyright", "\nnot verified"]);
}

#[test]
fn all_problems_come_in_one_run() {
    let faulty = config("command: gone\nargs: x\nkillGrace: 1\nextensionToLanguage: {.rb: ruby, .a.b: x}");
    let workspace = with_config(&format!("{faulty}- {}\n- {}\n", row("good", ".py"), row("third", ".rb")));
    let report = run(&workspace, "check --config c.yml --json").says(2, &[]).json();
    let lines = |severity: &str| {
        let problems = report["problems"].as_array().unwrap().iter().filter(|it| it["severity"] == severity);
        Vec::from_iter(problems.map(|problem| problem["line"].as_u64().unwrap()))
    };
    assert_eq!((lines("error"), lines("warning")[0]), (vec![8, 10, 12], 9));
    assert_eq!(report["servers"][0]["problems"][0]["code"], "LSP_START_FAILED");
    assert_eq!(report["servers"][1]["verdict"], "verified");
}

#[test]
fn what_works_only_here_is_a_warning() {
    let mates = python("command: scripted") + "      go: {command: gone, extensionToLanguage: {.go: go}}\n";
    run(&with_config(&mates), "check --config c.yml").says(1, &["fails its whole row, py too"]);
    for (text, warning) in [
        (format!("- {}", row("py", ".py")), "DSH needs all three LSP rows"),
        (python("command: ../home/bin/scripted"), "DSH refuses a relative path"),
        (python("command: ~/bin/scripted"), "DSH expands no ~ or $VAR"),
        (python("command: ${HOME}/bin/scripted"), "DSH expands no ~ or $VAR"),
        (python("command: scripted\nargs: [--delay-ms, 0]"), "DSH refuses a number as an argument"),
        (python("command: scripted\nenv: {A: true}"), "DSH refuses a boolean"),
        (python("<<: {command: scripted}"), "merge key"),
        (python("command: scripted\nenabled: false"), "`disabled: true`"),
        (python("command: scripted\nargs: [--fault, banner]"), "junk on stdout"),
        (python("command: scripted\nargs: [--load, progress, --load-ms, '1500']"), "DSH does not wait"),
        (python("command: scripted\nenv: {A: ~/b}"), "reach the server as they are written"),
        (config("command: scripted\nextensionToLanguage: {.py: py}"), "write '.py': python"),
    ] {
        run(&with_config(&text), "check --config c.yml").says(0, &[warning, "\nverified"]);
    }
    let workspace = with_config(&python("command: scripted"));
    workspace.write("old.py", b"# caf\xe9\n");
    workspace.write("cordis.patch.yml", python("command: scripted"));
    run(&workspace, "check --config cordis.patch.yml").says(0, &["not UTF-8: old.py", "not under `insert`"]);
}

#[test]
fn secrets_stay_out_of_every_report() {
    let entry = "command: scripted\nargs: [--stderr, hunter22, --fault, exit-at-start]\nenv: {API_KEY: hunter22, A: 1}";
    let workspace = with_config(&python(entry));
    for line in ["check", "check --json", "query def a.py:5:7 --record walk.jsonl"] {
        run(&workspace, &format!("{line} --config c.yml")).says(1, &["***"]).never("hunter22");
    }
    assert!(!std::fs::read_to_string(workspace.path("walk.jsonl")).unwrap().contains("hunter22"));
    for line in ["check", "query def a.py:5:7"] {
        let workspace = with_config(&python("command: scripted --token Zq"));
        run(&workspace, &format!("{line} --config c.yml")).says(1, &["--token ***"]).never("--token Zq");
    }
    for entry in ["env:\n  TOKEN hunter22", "env:\n  TOKEN: !hunter22", "env:\n  TOKEN: \"hunter22"] {
        run(&with_config(&python(entry)), "check --config c.yml").says(2, &["TOKEN"]).never("hunter22");
    }
    run(&with_config(&python("env: {TOKEN: hunter22")), "check --config c.yml")
        .says(2, &["TOKEN: **"])
        .never("hunter22");
}

#[test]
fn a_server_that_gives_only_errors_fails_whatever_was_asked() {
    let workspace = with_config(&python("command: scripted\nargs: [--fault, error-reply]"));
    workspace.write("a.py", "def never_called(): ...\n");
    run(&workspace, "check --config c.yml").says(1, &["error[LSP_SERVER_ERROR]"]);
}
