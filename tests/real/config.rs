//! Configs against real servers and Node.

use crate::run::{self, Ran, config, project, python, row};

use crate::projects::{self, run};

#[test]
fn each_first_choice_is_verified_on_a_real_project() {
    for (project, preset) in [
        ("python", "pyright"),
        ("typescript", "typescript-language-server"),
        ("go", "gopls"),
        ("c", "clangd"),
        ("rust", "rust-analyzer"),
        ("lua", "lua-language-server"),
    ] {
        let report = run(&projects::copy(project), "check --json").says(0, &[]).json();
        let server = report["servers"].as_array().unwrap().iter().find(|server| server["id"] == preset).unwrap();
        assert!(server["verdict"] == "verified" && server["columns"] == "utf16", "{server:#}");
    }
}

#[test]
fn each_second_choice_is_verified_when_those_before_it_do_not_start() {
    for (project, broken, preset) in [
        ("python", &["pyright-langserver", "basedpyright-langserver"][..], "ty"),
        ("python", &["pyright-langserver", "basedpyright-langserver", "ty"], "pylsp"),
        ("typescript", &["typescript-language-server"], "tsc"),
    ] {
        let workspace = projects::copy(project);
        for name in broken {
            run::script(&workspace, workspace.home().join("bin").join(name), "exit 1");
        }
        run(&workspace, "check").says(0, &[&format!("\n{preset} (preset) verified"), "\nverified"]);
    }
}

#[test]
fn real_mistakes_are_named() {
    let workspace = project();
    for (entry, cause) in [
        ("command: pyright-langserver", "only with `args: ['--stdio']`"),
        ("command: typescript-language-server", "required option '--stdio' not specified"),
        ("command: ty", "only with `args: ['server']`"),
        ("command: clangd", "a server for this language"),
    ] {
        workspace.write("c.yml", python(entry));
        run(&workspace, "check --config c.yml").says(1, &[cause]);
    }
}

#[test]
fn what_real_servers_do_differently_under_dsh_is_a_warning() {
    let workspace = project();
    for (entry, warning) in [
        ("command: pylsp", "symwalk mends them"),
        ("command: pyright-langserver\nargs: [--stdio]\nconfiguration: {python: {a: 1}}", "the section \"python\""),
    ] {
        workspace.write("c.yml", python(entry));
        run(&workspace, "check --config c.yml --strict").says(0, &[warning, "\nverified"]);
    }
}

#[test]
fn expressions_have_what_dsh_gives_them() {
    let workspace = project();
    workspace.write("sub/node_modules/pkg/cli.mjs", "");
    let entry = r#"command: !!js process.env.NO_SUCH_NAME ?? 'scripted'
env: {UNSET: !!js process.env.NO_SUCH_NAME, N: !!js 1 + 1}
configuration:
  root: !!js process.cwd() + '/x'
  home: !!js dshHomePath('a', 'b')
  cli: !!js process.getBuiltinModule('node:module').createRequire(baseUrl).resolve('pkg/cli.mjs')
  json: {"__jsExpr": "/^a+$/.test('aa')"}
  noisy: !!js |
    console.log('x'), [1, 'two']"#;
    let off = row("off", ".py")
        .replace("scripted", "!!js boom()")
        .replace("id: off", "disabled: !!js 'process.env.NO_SUCH_NAME == null'");
    let missing = "{name: 'cordis:include', disabled: !!js 'true', config: {path: gone.yml}}";
    workspace.write("sub/c.yml", format!("{}  disabled: !!js 'false'\n- {off}\n- {missing}\n", python(entry)));

    let dump = run(&workspace, "--dump-config --config sub/c.yml").says(0, &[]).never("off").stdout;
    let server = &serde_yaml::from_str::<serde_json::Value>(&dump).unwrap()[1]["config"]["servers"]["py"];
    let expected = serde_json::json!({
        "root": workspace.path("x"),
        "home": workspace.home().join(".dsh/a/b"),
        "cli": workspace.path("sub/node_modules/pkg/cli.mjs"),
        "json": true,
        "noisy": [1, "two"],
    });
    assert_eq!((&server["configuration"], server["env"].to_string().as_str()), (&expected, r#"{"N":"2"}"#), "{dump}");
    run(&workspace, "query def a.py:5:7 --config sub/c.yml").says(0, &["a.py:1:5"]);
}

#[test]
fn an_expression_that_fails_shows_its_line() {
    let workspace = project();
    for (expression, cause) in [
        ("ctx.root", "ctx is not defined"),
        ("process.argv[1]", "only inside DSH"),
        ("1 +", "SyntaxError"),
        ("process.exit(7)", "exit status: 7"),
        ("for (;;);", "still running after 5 s"),
        ("Promise.resolve(1)", "not a plain value"),
        ("1 + 1", "must be a program's name"),
    ] {
        workspace.write("c.yml", config(&format!("extensionToLanguage: {{.py: python}}\ncommand: !!js {expression}")));
        run(&workspace, "check --config c.yml").says(2, &[cause, "--> c.yml:8:"]);
    }
}

#[test]
fn an_expression_neither_leaks_a_secret_nor_vanishes() {
    let workspace = project();
    workspace.write("c.yml", python("command: scripted\nenv: {PLAIN: !!js \"'id ' + process.env.MY_TOKEN\"}"));
    let mut dump = workspace.symwalk();
    dump.env("PATH", std::env::var("PATH").unwrap()).env("MY_TOKEN", "hunter2").args([
        "--dump-config",
        "--config",
        "c.yml",
    ]);
    Ran::of(&mut dump, "").says(0, &["id ***"]).never("hunter2");
    workspace.write("c.yml", python("command: !!js process.env.NO_SUCH_NAME"));
    run(&workspace, "check --config c.yml").says(2, &["the expression for `command` gave undefined"]);
}
