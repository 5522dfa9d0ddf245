//! Each broken config gets its line, its cause and its fix from `check`.

use crate::run::{config, install, project, python, row, run, script};

/// `line` is where the fault must be shown, or 0 for none.
#[track_caller]
fn check(text: &str, status: i32, line: u32, parts: &[&str]) {
    let workspace = project();
    workspace.write("c.yml", text);
    workspace.write("plain", "");
    install(&workspace, "pyright", "--fault exit-at-start");
    install(&workspace, "pyright-langserver", "--fault mute");
    script(
        &workspace,
        workspace.home().join("bin/noisy"),
        "echo 'Usage: noisy FILE'; echo 'no such licence' >&2; exit 3",
    );
    let mute = text.contains("mute") || text.contains("command: pyright-langserver\n");
    let ran = run(&workspace, &format!("check --config c.yml --start-timeout {}", if mute { 1 } else { 60 }));
    let place = if line == 0 { String::new() } else { format!("--> c.yml:{line}:") };
    ran.says(status, parts).says(status, &[&place, "fix: ", "\nfailed: "]);
}

macro_rules! broken {
    ($($name:ident: $text:expr => $status:literal at $line:literal, $($part:literal),+;)+) => {
        $(#[test] fn $name() { check(&$text, $status, $line, &[$($part),+]) })+
    };
}

broken! {
    a_tab: python("command: scripted").replace("  config", "\tconfig") => 2 at 4, "indent with spaces";
    an_open_bracket: python("command: scripted\nargs: [--stdio") => 2 at 9, "c.yml:8", "close the [";
    an_open_quote: python("command: 'scripted") => 2 at 8, "c.yml:7", "close the quote";
    an_unquoted_name: "- name: @deepseek-ai/dsh-lsp\n" => 2 at 1, "starts with @ in quotes";
    a_key_twice: python("command: scripted\ncommand: other") => 2 at 8, "`command` is given twice";
    a_map_for_the_list: "servers:\n  py: {command: scripted}\n" => 2 at 1, "must be a list of rows", "dash";
    two_documents: python("command: scripted") + "---\n- name: x\n" => 2 at 1, "remove the `---`";
    a_markdown_fence: format!("```yaml\n{}```\n", python("command: scripted")) => 2 at 1, "remove the Markdown fences";
    a_no_break_space: python("command:\u{a0}scripted") => 2 at 7, "no-break space";
    a_json_comment: "[\n// mine\n{\"name\": \"a\"},\n{\"name\": \"b\"}]" => 2 at 2, "JSON has none";
    a_padded_language: config("command: scripted\nextensionToLanguage: {.py: 'python '}") => 2 at 8, "spaces around it";
    a_single_bang: python("command: !js process.execPath") => 2 at 7, "tagged `!!js`";
    no_node: python("command: !!js process.execPath") => 2 at 7, "needs Node.js", "write the value out";

    no_lsp_rows: "- name: other\n" => 2 at 0, "no LSP rows", "dsh-lsp-stdio";
    a_misspelt_package: python("command: scripted").replace("stdio", "stido") => 2 at 3, "write `name: '@deepseek-ai/dsh-lsp-stdio'`";
    servers_on_the_registry: python("command: scripted").replace("-stdio", "") => 2 at 5, "takes no servers";
    disabled_no: python("command: scripted") + "  disabled: no\n" => 2 at 9, "any string disables the row";
    no_config_key: python("command: scripted").replace("  config:\n    servers", "  servers") => 2 at 3, "indent `servers` under `config`";
    a_misspelt_servers: python("command: scripted").replace("servers", "server") => 2 at 5, "write `servers";
    servers_as_a_list: python("command: scripted").replace("  py:", "- py:") => 2 at 6, "must be a map from id to server";
    no_server_id: python("command: scripted").replace("      py:\n", "") => 2 at 6, "give each server an id";
    a_patch_outside_insert: format!("- insert: []\n- {}\n", row("py", ".py")) => 2 at 2, "skipped", "under `- insert:`";
    a_missing_include: "- name: cordis:include\n  config: {path: gone.yml}\n" => 2 at 2, "gone.yml does not exist";
    an_include_cycle: "- name: cordis:include\n  config: {path: ./c.yml}\n" => 2 at 2, "includes itself";

    a_misspelt_command_key: python("comand: scripted") => 2 at 7, "write `command";
    a_command_as_a_list: python("command: [scripted, --stdio]") => 2 at 7, "as a list under `args`";
    args_as_a_string: python("command: scripted\nargs: --stdio") => 2 at 8, "must be a list", "args: ['--stdio']";
    typographic_quotes: python("command: scripted\nargs: [‘--stdio’]") => 2 at 8, "retype it";
    env_as_a_list: python("command: scripted\nenv: [A=1]") => 2 at 8, "must be a map";
    a_unit_on_a_number: python("command: scripted\nkillGraceMs: 2s") => 2 at 8, "must be a number", "unit";
    a_limit_of_zero: python("command: scripted\nmaxMessageBytes: 0") => 2 at 8, "from 1";
    an_unset_variable: python("command: $NO_SUCH_VARIABLE/x") => 2 at 7, "$NO_SUCH_VARIABLE, which is not set";
    another_editors_key: config("command: scripted\nfiletypes: [python]") => 2 at 8, "write `extensionToLanguage";
    a_glob: config("command: scripted\nextensionToLanguage: {'*.py': python}") => 2 at 8, "write '.py'";
    a_double_extension: config("command: scripted\nextensionToLanguage: {.d.ts: typescript}") => 2 at 8, "write '.ts'";
    two_extensions_in_a_key: config("command: scripted\nextensionToLanguage: {'.py,.pyi': python}") => 2 at 8, "{'.py': python, '.pyi': python}";
    no_space_after_the_colon: config("command: scripted\nextensionToLanguage: {.py:python}") => 2 at 8, "write '.py': python";
    a_reversed_mapping: config("command: scripted\nextensionToLanguage: {python: .py}") => 2 at 8, "write '.py': python";
    a_conflict: python("command: scripted") + "- " + &row("other", "PY") => 2 at 9, "LSP_CONFLICT", "\"py\" and \"other\" both take .py", "c.yml:8";

    a_missing_command: python("command: gopls") => 1 at 7, "was not found", "go install";
    a_misspelt_command: python("command: rust_analyser") => 1 at 7, "did you mean `rust-analyzer`";
    flags_in_the_command: python("command: scripted --stdio") => 1 at 7, "`command: scripted` and `args: ['--stdio']`";
    a_file_that_cannot_run: python("command: ./plain") => 1 at 7, "is not an executable file", "chmod +x";
    a_replaced_path: python("command: scripted\nenv: {PATH: /nowhere}") => 1 at 7, "`env.PATH` replaces yours";
    the_checker_for_the_server: python("command: pyright") => 1 at 7, "write `command: pyright-langserver` and `args: ['--stdio']`";
    no_stdio_flag: python("command: pyright-langserver\narg: [--stdio]") => 1 at 7, "did not answer `initialize`", "write `args`", "only with `args: ['--stdio']`";
    a_mute_server: python("command: scripted\nargs: [--fault, mute]") => 1 at 7, "often `args: ['--stdio']`";
    no_server_at_all: python("command: noisy") => 1 at 7, "exit status: 3", "no such licence", "Usage: noisy FILE";
    a_crash: python("command: scripted\nargs: [--fault, crash]") => 1 at 7, "LSP_SERVER_FAILED", "the scripted server crashed";
    a_dead_back_end: python("command: scripted\nargs: [--fault, backend-died]") => 1 at 9, "no definition of `helper`", "the back end died";
    only_errors: python("command: scripted\nargs: [--fault, error-reply]") => 1 at 9, "LSP_SERVER_ERROR";
    lines_off_by_one: python("command: scripted\nargs: [--fault, off-by-a-line]") => 1 at 7, "one line too far down";
    columns_in_bytes: python("command: scripted\nargs: [--fault, byte-columns]") => 1 at 7, "in bytes, not UTF-16";
    no_declaration: python("command: scripted\nargs: [--fault, no-declaration]") => 1 at 7, "do not hold its declaration";
}
