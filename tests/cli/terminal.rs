//! What commands do only on a terminal.

use crate::run::{install, project, python, run};
use crate::screen::Screen;

#[test]
fn progress_shows_while_a_server_loads_and_leaves_no_trace() {
    let workspace = project();
    let loaded = workspace.outside("loaded");
    workspace.write("c.yml", python(&format!("command: scripted\nargs: [--load, progress, --load-until, {loaded:?}]")));
    let mut screen = Screen::run(&workspace, "symwalk query refs a.py:5:7 --config c.yml");
    screen.shows("py loading");
    workspace.write(loaded, "");
    assert_eq!(screen.left_behind(0), "a.py:1:5\na.py:5:7");
}

#[test]
fn a_command_asks_for_trust_and_remembers_a_yes() {
    let workspace = project();
    workspace.write("cordis.yml", python("command: scripted"));
    for (reply, status) in [("\n", 2), ("y\n", 0)] {
        Screen::run(&workspace, "symwalk query def a.py:5:7")
            .shows("Its cordis.yml runs scripted. [y/N]")
            .press(reply)
            .ends_with(status);
        run(&workspace, "query def a.py:5:7").says(status.into(), &[]);
    }
}

#[test]
fn control_codes_reach_neither_a_terminal_nor_a_pipe() {
    let workspace = project();
    workspace.write("a.py", "helper = 1 # \x1b[2J\n");
    workspace.write("c.yml", python("command: scripted"));
    let line = "query def a.py:1:1 --lines --config c.yml";
    assert_eq!(Screen::run(&workspace, &format!("symwalk {line}")).left_behind(0), "a.py:1:1: helper = 1 # ␛[2J");
    assert_eq!(run(&workspace, line).stdout, "a.py:1:1: helper = 1 # ␛[2J\n");
}

#[test]
fn no_form_of_answer_holds_a_raw_control_code() {
    let workspace = project();
    workspace.write("a.py", "odd\n");
    workspace.write("b\x1b\u{9b}.py", "def odd(): # \x1b[2J\n    'doc \x1b \x7f \u{9b}'\n");
    for operation in ["def", "refs", "hover"] {
        for form in ["", "--lines", "--json"] {
            let ran = run(&workspace, &format!("query {operation} a.py:1:1 --by-name {form}"));
            let printed = ran.stdout + &ran.stderr;
            assert!(printed.contains('␛') || printed.to_lowercase().contains("1b"), "{printed:?}");
            assert!(!printed.contains(|c: char| c.is_control() && c != '\n'), "{printed:?}");
        }
    }
}

#[test]
fn a_command_asks_before_an_installed_server_starts() {
    for line in ["query def a.py:5:7", "check"] {
        let workspace = project();
        install(&workspace, "pyright-langserver", "");
        for (reply, status) in [("n\n", 2), ("y\n", 0)] {
            Screen::run(&workspace, &format!("symwalk {line}"))
                .shows("may run its code. [y/N]")
                .press(reply)
                .ends_with(status);
        }
    }
}

#[test]
fn a_command_waits_past_its_limit_while_the_server_works() {
    let workspace = project();
    let config = python("command: scripted\nargs: [--load, silent, --load-ms, '4000']");
    workspace.write("c.yml", config.replace("tool-lsp'", "tool-lsp'\n  config: {timeoutMs: 2500}"));
    let line = "query refs a.py:5:7 --config c.yml";
    assert_eq!(Screen::run(&workspace, &format!("symwalk {line}")).left_behind(0), "a.py:1:5\na.py:5:7");
    run(&workspace, line).says(1, &["LSP_NOT_READY"]);
    run(&workspace, &format!("{line} --timeout 0.5")).says(1, &["LSP_NOT_READY", "--timeout allows only 0.5 s"]);
    run(&workspace, &format!("{line} --timeout 600")).says(0, &["a.py:5:7"]);
}
