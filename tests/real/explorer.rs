//! The explorer's panes hold what `query` prints, on real projects with the presets.

#[path = "../support/screen.rs"]
mod screen;

use std::fs;

use screen::Screen;
use symwalk::text::{Offset, Text};
use symwalk::tool::Cursor;

use crate::projects;

/// `marked` is text of `file` with `$0` before a name. `hover` is text that its hover must hold.
fn panes_match_query(project: &str, file: &str, marked: &str, hover: &str, lists: &[(char, &str)]) {
    let workspace = projects::copy(project);
    let text = Text::new(fs::read_to_string(workspace.path(file)).unwrap());
    let at = text.as_str().find(&marked.replace("$0", "")).unwrap() + marked.find("$0").unwrap();
    let place = format!("{file}:{}", Cursor::from(text.position(Offset(at))));
    // The servers and their toolchains are found through the real PATH and home folder.
    let real = ["PATH", "HOME"].map(|name| (name, std::env::var(name).unwrap()));
    let variables = format!("PATH='{}' HOME='{}'", real[0].1, real[1].1);

    let script = format!("export {variables}; exec '{}' --trust {place}", env!("CARGO_BIN_EXE_symwalk"));
    let mut screen = Screen::run(&workspace, &script);
    screen
        .shows(file)
        .press("K")
        .shows(" ready")
        .shows("Hover")
        .hides("Waiting")
        .hides("by name ─")
        .press("4z")
        .shows(hover);
    for (pane, operation) in lists {
        let tab = ["Definition ", "References ", "Implementations "][*pane as usize - '1' as usize];
        let counted =
            |screen: &Screen| screen.text().split(tab).nth(1).is_some_and(|rest| rest.starts_with(char::is_numeric));
        screen
            .press(&pane.to_string())
            .until(tab, counted)
            .press(&format!("E\x15../{operation}\r"))
            .shows(&format!("to ../{operation}."));

        let output = workspace
            .symwalk()
            .envs(real.clone())
            .args(["query", "--trust", operation, &place, "--lines"])
            .output()
            .unwrap();
        let sorted = |text: &str| {
            let mut places: Vec<_> = text.lines().map(|line| line.split_once(": ").unwrap().0.to_owned()).collect();
            places.sort();
            places
        };
        let exported = sorted(&fs::read_to_string(workspace.outside(operation)).unwrap());
        assert!(!exported.is_empty());
        assert_eq!(exported, sorted(&String::from_utf8(output.stdout).unwrap()), "{operation}");
    }
}

const ALL: &[(char, &str)] = &[('1', "def"), ('2', "refs"), ('3', "impl")];

#[test]
fn python() {
    panes_match_query(
        "python",
        "flask/sansio/app.py",
        "= $0get_debug_flag()",
        "def get_debug_flag() -> bool",
        &ALL[..2],
    );
}

#[test]
fn typescript() {
    panes_match_query(
        "typescript",
        "src/internal/types.ts",
        "interface $0SubscriptionLike",
        "interface SubscriptionLike",
        ALL,
    );
}

#[test]
fn go() {
    panes_match_query("go", "ast/ast.go", "type $0Node interface", "type Node interface", ALL);
}

#[test]
fn c() {
    panes_match_query("c", "lapi.c", "L, $0luaH_getint(", "function luaH_getint", &ALL[..2]);
}

#[test]
fn rust() {
    panes_match_query("rust", "src/hir/visitor.rs", "pub trait $0Visitor", "pub trait Visitor", ALL);
}
