//! Who takes an extension when no flag names a config.

use crate::run::{SOURCE, install, project, provider, row, run, script, trusted_project};
use crate::support::scripted_server;

#[test]
fn the_workspace_comes_before_the_user_the_presets_and_names() {
    let workspace = project();
    workspace.write("a.pyi", SOURCE);
    let both = || ["a.py", "a.pyi"].map(|file| provider(&workspace, file, "--trust"));
    assert_eq!(both(), ["builtin", "builtin"]);
    install(&workspace, "pylsp", "");
    assert_eq!(both(), ["pylsp", "pylsp"]);
    install(&workspace, "pyright-langserver", "");
    assert_eq!(both(), ["pyright", "pyright"]);
    workspace.write(workspace.home().join(".config/symwalk/cordis.yml"), format!("- {}", row("mine", ".py")));
    assert_eq!(both(), ["mine", "pyright"]);
    // The preset whose id is taken keeps the extension that is left.
    workspace.write("cordis.yml", format!("- {}", row("pyright", ".py")));
    assert_eq!(both(), ["pyright", "pyright-2"]);
}

#[test]
fn an_answer_by_name_says_so_and_how_to_get_an_exact_one() {
    let ran = run(&project(), "query def a.py:5:7").says(0, &["by name", "npm install -g pyright"]);
    assert_eq!(ran.stdout, "a.py:1:5\n");
}

#[test]
fn a_missing_server_gets_its_install_command() {
    let workspace = project();
    workspace.write("a.lua", "x = 1\n");
    run(&workspace, "query def a.lua:1:1").says(1, &["LSP_UNAVAILABLE", "install lua-language-server with `"]);
}

#[test]
fn a_named_config_has_no_presets_and_nothing_by_name() {
    let workspace = project();
    install(&workspace, "pyright-langserver", "");
    workspace.write("c.yml", format!("- {}", row("other", ".rb")));
    assert_eq!(provider(&workspace, "a.py", "--config c.yml"), "LSP_UNAVAILABLE");
}

#[test]
fn a_preset_that_does_not_start_gives_way_with_a_note() {
    let workspace = trusted_project();
    script(&workspace, workspace.home().join("bin/pyright-langserver"), "echo 'only a proxy' >&2; exit 1");
    run(&workspace, "query def a.py:5:7").says(0, &["pyright did not start, so builtin answered: only a proxy"]);
    run(&workspace, "check").says(0, &["not verified", "only a proxy"]);
    install(&workspace, "ty", "");
    run(&workspace, "query def a.py:5:7").says(0, &["pyright did not start, so ty answered"]).never("by name");
    run(&workspace, "check").says(0, &["ty (preset) verified", "\nverified: "]);
}

#[test]
fn no_other_failure_is_hidden_behind_names() {
    let workspace = trusted_project();
    install(&workspace, "pyright-langserver", "--fault crash");
    assert_eq!(provider(&workspace, "a.py", ""), "LSP_SERVER_FAILED");
    install(&workspace, "scripted", "--fault exit-at-start");
    workspace.write("cordis.yml", format!("- {}", row("own", ".py")));
    assert_eq!(provider(&workspace, "a.py", "--trust"), "LSP_START_FAILED");
    // With no next choice, the failure is the answer.
    workspace.write("a.lua", SOURCE);
    install(&workspace, "lua-language-server", "--fault exit-at-start");
    assert_eq!(provider(&workspace, "a.lua", "--trust"), "LSP_START_FAILED");
}

#[test]
fn a_program_is_found_under_its_versioned_name() {
    let workspace = trusted_project();
    workspace.write("a.c", SOURCE);
    install(&workspace, "clangd-19", "");
    assert_eq!(provider(&workspace, "a.c", ""), "clangd");
}

#[test]
fn a_file_without_lsp_rows_or_equal_to_ours_is_passed_over() {
    let workspace = project();
    let ours = include_str!("../../cordis.yml");
    for text in [ours, &ours.replace('\n', "\r\n"), "- name: other\n  config: !!js boom()\n", "port: [", ""] {
        workspace.write("cordis.yml", text);
        assert_eq!(provider(&workspace, "a.py", ""), "builtin", "{text}");
    }
    workspace.write("cordis.yml", format!("- {}\n- [", row("own", ".py")));
    run(&workspace, "query def a.py:5:7").says(2, &["not valid YAML"]);
}

#[test]
fn a_projects_own_server_is_found_at_the_root_and_in_a_nested_project() {
    for (folder, file) in [("node_modules/.bin", "a.py"), (".venv/bin", "a.py"), ("api/.venv/bin", "api/a.py")] {
        let workspace = project();
        workspace.write(file, SOURCE);
        script(&workspace, format!("{folder}/pyright-langserver"), &format!("exec '{}'", scripted_server().display()));
        assert_eq!(provider(&workspace, file, ""), "LSP_UNTRUSTED");
        assert_eq!(provider(&workspace, file, "--trust"), "pyright");
    }
}

#[test]
fn a_tsc_that_has_no_server_is_not_one() {
    let workspace = project();
    workspace.write("a.ts", "\n\n\n\nconst helper = 1;\n");
    workspace.write("node_modules/typescript/lib/tsserver.js", "");
    let program = script(&workspace, "node_modules/typescript/bin/tsc", "exit 1");
    std::fs::create_dir(workspace.path("node_modules/.bin")).unwrap();
    std::os::unix::fs::symlink(program, workspace.path("node_modules/.bin/tsc")).unwrap();
    assert_eq!(provider(&workspace, "a.ts", ""), "builtin");
}

#[test]
fn a_script_is_routed_and_searched_by_its_shebang() {
    let workspace = project();
    workspace.write("report", "#!/usr/bin/env python3\nfrom a import helper\n\n\nprint(helper(2))\n");
    run(&workspace, "query refs a.py:1:5").says(0, &["report:2:15\nreport:5:7"]);
    install(&workspace, "pyright-langserver", "");
    assert_eq!(provider(&workspace, "report", "--trust"), "pyright");
}
