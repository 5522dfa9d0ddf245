//! Nothing of a workspace runs until it is trusted.

use std::process::Stdio;

use crate::run::{Ran, project, provider, python, row, run, script};
use crate::support::{Workspace, scripted_server};

/// Puts a server at `path` that leaves a mark when it is run.
fn marking(workspace: &Workspace, path: impl AsRef<std::path::Path>) -> impl Fn() -> bool {
    let mark = workspace.outside("ran");
    script(workspace, path, &format!(": > '{}'\nexec '{}'", mark.display(), scripted_server().display()));
    move || mark.exists()
}

fn refuses(workspace: &Workspace) {
    for line in ["query def a.py:5:7", "query --stdin", "check", "--dump-config"] {
        run(workspace, line).says(2, &["LSP_UNTRUSTED", "`symwalk trust`"]);
    }
}

#[test]
fn a_workspaces_config_runs_only_between_trust_and_revoke() {
    let workspace = project();
    let has_run = marking(&workspace, "tools/server");
    workspace.write("cordis.yml", python("command: ./tools/server\nargs: [--token, abcdefgh]"));
    refuses(&workspace);
    run(&workspace, "trust").says(0, &["Trusted", "cordis.yml:6: ", "tools/server --token ***"]);
    assert!(!has_run());
    assert_eq!((provider(&workspace, "a.py", "").as_str(), has_run()), ("py", true));
    run(&workspace, "trust --revoke").says(0, &["no longer trusted"]);
    refuses(&workspace);
    run(&workspace, "trust --revoke").says(0, &["was not trusted"]);
}

#[test]
fn flags_grant_one_run() {
    let workspace = project();
    workspace.write("cordis.yml", python("command: scripted"));
    for flags in ["--trust", "--config cordis.yml"] {
        assert_eq!(provider(&workspace, "a.py", flags), "py");
    }
    refuses(&workspace);
}

#[test]
fn an_edit_of_the_config_or_of_an_include_asks_again() {
    let workspace = project();
    let include = |path: &str| format!("- {{name: 'cordis:include', config: {{path: {path}}}}}\n");
    workspace.write("cordis.yml", include("inner.yml") + &include("../outer.yml"));
    workspace.write("inner.yml", python("command: scripted"));
    workspace.write("../outer.yml", "[]\n");
    for file in ["cordis.yml", "inner.yml", "../outer.yml"] {
        refuses(&workspace);
        run(&workspace, "trust").says(0, &["inner.yml:6: scripted"]);
        assert_eq!(provider(&workspace, "a.py", ""), "py");
        workspace.write(file, std::fs::read_to_string(workspace.path(file)).unwrap() + "# edited\n");
    }
    refuses(&workspace);
}

#[test]
fn trust_in_a_root_does_not_cover_a_config_that_comes_later_or_a_copy() {
    let (workspace, copy) = (project(), project());
    run(&workspace, "trust").says(0, &[]);
    workspace.write("cordis.yml", python("command: scripted"));
    refuses(&workspace);
    run(&workspace, "trust").says(0, &[]);
    copy.write("cordis.yml", python("command: scripted"));
    Ran::of(workspace.symwalk().current_dir(copy.root()).arg("check"), "").says(2, &["LSP_UNTRUSTED"]);
}

#[test]
fn an_untrusted_config_runs_no_javascript_and_shows_no_outside_file() {
    let workspace = project();
    let has_run = marking(&workspace, workspace.home().join("bin/node"));
    workspace.write("cordis.yml", python("command: !!js process.execPath"));
    refuses(&workspace);
    assert!(!has_run());
    workspace.write("../private.yml", "lsp: [private words");
    workspace.write("cordis.yml", "- {name: 'cordis:include', config: {path: ../private.yml}}");
    run(&workspace, "check").says(2, &["LSP_UNTRUSTED"]).never("private words");
}

#[test]
fn a_relative_entry_of_path_finds_nothing_in_an_untrusted_workspace() {
    let workspace = project();
    let has_run =
        ["pyright-langserver", "bin/pyright-langserver", "node", "mine"].map(|path| marking(&workspace, path));
    let user = workspace.home().join(".config/symwalk/cordis.yml");
    let ask = |path: &str, flag: Option<&str>| {
        Ran::of(workspace.symwalk().env("PATH", path).args(["query", "def", "a.py:5:7"]).args(flag), "")
    };
    for path in [".", "", "bin:/nowhere", "/nowhere:"] {
        for config in ["[]".into(), python("command: mine"), python("command: ./mine"), python("command: !!js '\"x\"'")]
        {
            workspace.write(&user, config);
            ask(path, None);
            assert!(!has_run[0](), "{path}");
        }
    }
    workspace.write(&user, "[]");
    ask("bin", Some("--trust")).says(0, &[]);
    assert!(has_run[0]());
}

#[test]
fn the_store_is_versioned_and_survives_many_writers() {
    let workspace = project();
    let roots = (0..8).map(|n| workspace.write(format!("r{}/cordis.yml", n % 4), format!("- {}", row("own", ".py"))));
    let roots = Vec::from_iter(roots.map(|config| config.parent().unwrap().to_owned()));
    let grant = |root| workspace.symwalk().args(["trust", "--root"]).arg(root).stdout(Stdio::null()).spawn().unwrap();
    for mut writer in Vec::from_iter(roots.iter().map(grant)) {
        assert!(writer.wait().unwrap().success());
    }
    let statuses = || [0, 1, 2, 3].map(|n| run(&workspace, &format!("--dump-config --root r{n}")).status);
    assert_eq!(statuses(), [0; 4]);

    let store = workspace.home().join(".local/state/symwalk/trust");
    let files = Vec::from_iter(store.read_dir().unwrap().map(|entry| entry.unwrap().path()));
    assert_eq!(files.len(), 4);
    for (n, file) in files.iter().enumerate() {
        let later = std::fs::read_to_string(file).unwrap().replace("\"version\": 1", "\"version\": 2");
        workspace.write(file, if n % 2 == 0 { &later } else { "{" });
    }
    assert_eq!(statuses(), [2; 4]);
}

#[test]
fn what_would_run_is_shown_and_secrets_are_not() {
    let workspace = project();
    let env = "env: {NODE_OPTIONS: '--require ./x.js', A_KEY: hunter2, API_TOKEN: !!js \"process.env.Q ?? 'hunter2'\"}";
    workspace.write("cordis.yml", python(&format!("command: scripted\n{env}")));
    let shown = ["NODE_OPTIONS=\"--require ./x.js\"", "A_KEY=***", "cordis.yml:8: !!js process.env.Q ?? '***'"];
    // There is no Node here, which is found only once it is trusted.
    run(&workspace, "trust").says(2, &shown).never("hunter2");
}

#[test]
fn no_command_starts_an_installed_server_without_trust() {
    let workspace = project();
    let has_run = marking(&workspace, workspace.home().join("bin/pyright-langserver"));
    let call = r#"{"operation":"hover","file_path":"a.py","line":5,"character":7}"#;
    let refuses = || {
        let remedies = ["LSP_UNTRUSTED", "`symwalk trust`", "--trust", "--by-name"];
        for line in ["query def a.py:5:7", "query refs a.py:5:7 --raw --json", "check", "check --json"] {
            run(&workspace, line).says(2, &remedies);
        }
        Ran::of(workspace.symwalk().args(["query", "--stdin"]), call).says(2, &remedies);
    };
    refuses();
    run(&workspace, "--dump-config").says(0, &["pyright"]);
    assert_eq!((provider(&workspace, "a.py", "--by-name").as_str(), has_run()), ("builtin", false));
    // No server takes this file, so none would start.
    workspace.write("a.go", "package a\n\n\n\nfunc helper() {}\n");
    assert_eq!((provider(&workspace, "a.go", "").as_str(), has_run()), ("builtin", false));

    run(&workspace, "trust").says(0, &[]);
    assert_eq!((provider(&workspace, "a.py", "").as_str(), has_run()), ("pyright", true));
    run(&workspace, "trust --revoke").says(0, &[]);
    refuses();
}
