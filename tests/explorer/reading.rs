//! Reading code, with a server and without one.

use std::fs;

use crate::screen::Screen;
use crate::shop;

#[test]
fn a_definition_after_emoji_is_one_key_away_and_back_is_another() {
    let workspace = shop();
    workspace.config(&[".py"], &[]);
    let mut screen = Screen::run(&workspace, "symwalk --config ../scripted.yml cart.py:2:29");
    screen.shows("cart.py 2:29").press("\r").shows("a_price.py 1:5").shows("checkout › total");
    screen.press("\x7f").shows("cart.py 2:29").resize(160, 30).shows("─ Hover").shows("References 2");
    screen.press("q").ends_with(0);
}

#[test]
fn with_nothing_installed_it_navigates_by_name() {
    let workspace = shop();
    let mut screen = Screen::run(&workspace, "symwalk");
    screen.shows("─ Files").press("cart:2:29\r").shows("checkout").hides("─ Files").press("\r").shows("a_price.py 1:5");
    screen.shows("by name ─").shows("For exact answers, install").hides("Trust");
    screen
        .press("r")
        .shows("References 2")
        .hides("For exact answers")
        .press("\x1b")
        .shows("enter def")
        .press("Ocheck\r")
        .shows("cart.py 1:5")
        .hides("─ Symbols");
    screen.press("g/sum(\r").shows("a_price.py 2:12").hides("─ Text").press("q").ends_with(0);
}

#[test]
fn keys_and_by_name_answers_work_while_the_server_loads() {
    let workspace = shop();
    let loaded = workspace.outside("loaded");
    workspace.config(&[".py"], &["--load", "progress", "--load-until", loaded.to_str().unwrap()]);
    let mut screen = Screen::run(&workspace, "symwalk --config ../scripted.yml cart.py:2:29");
    screen.shows("cart.py 2:29").press("r").shows("Waiting for scripted").shows("loading").shows("a_price.py (1)");
    screen.shows("by name ─").press("j").shows("seen 2/2");
    workspace.write(&loaded, "");
    screen.shows("References 2").shows("scripted ─").shows("cart.py 2:29").press("q").ends_with(0);
}

#[test]
fn a_failure_shows_its_command_status_stderr_and_config_line() {
    let workspace = shop();
    workspace.config(&[".py"], &["--fault", "exit-at-start", "--stderr", "add the missing flag"]);
    let mut screen = Screen::run(&workspace, "symwalk --config ../scripted.yml cart.py:2:29");
    screen.shows("scripted failed").press("i").shows("Failed: ").press("3z");
    for text in ["scripted-server", "exit status: 1", "add the missing flag", "scripted.yml:5", "/project"] {
        screen
            .until(text, |screen| screen.text().replace("\n   ", "").replace(' ', "").contains(&text.replace(' ', "")));
    }
}

#[test]
fn the_disk_is_followed_and_an_export_overwrites_nothing_unasked() {
    let workspace = shop();
    workspace.config(&[".py"], &[]);
    let mut screen = Screen::run(&workspace, "symwalk --config ../scripted.yml --record ../walk.jsonl a_price.py:1:5");
    screen.shows("a_price.py 1:5").press("r").shows("References 2");
    workspace.save("new.py", "total(1)\n");
    screen.shows("Stale").press("R").shows("References 3");
    workspace.save("a_price.py", "# a new first line\ndef total(items): ...\n");
    screen.shows("a new first line").press("R").shows("2 def total(items): ... ").hides("tale").hides("Waiting");

    screen.press("E\x15cart.py\r").shows("Cannot write cart.py: it is a source file");
    let export = workspace.write("total-references.txt", "mine");
    screen.press("E\r").shows("exists").press("n").shows("Nothing was written");
    assert_eq!(fs::read_to_string(&export).unwrap(), "mine");
    screen.press("E\r").shows("exists").press("y").shows("Wrote 3 hits").press("y").shows("Copied 3 hits");
    assert!(fs::read_to_string(&export).unwrap().ends_with("new.py:1:1: total(1)\n"));
    assert!(screen.bytes().contains("\x1b]52;c;"));
    screen.press("q").ends_with(0);

    let printed = workspace.symwalk().args(["replay", "--print", "../walk.jsonl"]).output().unwrap().stdout;
    let printed = String::from_utf8(printed).unwrap();
    assert_eq!(
        (printed.matches("findReferences").count(), printed.matches("goToDefinition").count()),
        (3, 0),
        "{printed}"
    );
}

#[test]
fn a_huge_line_and_a_far_line_open_at_once() {
    let workspace = shop();
    workspace.write("big.c", format!("{}int far;\n{}end\n", "int x;\n".repeat(199_999), "x + ".repeat(250_000)));
    let mut screen = Screen::run(&workspace, "symwalk big.c:200000:5");
    screen.shows("200000 int far;").press("j$").shows("big.c 200001:1000003").shows("x + end").press("q").ends_with(0);
}

#[test]
fn a_link_out_of_the_root_opens_as_an_outside_file_and_cannot_be_asked_from() {
    let workspace = shop();
    workspace.config(&[".py"], &[]);
    let outside = workspace.write(workspace.outside("other/b.py"), "total = 1\n");
    std::os::unix::fs::symlink(outside, workspace.path("link.py")).unwrap();
    let mut screen = Screen::run(&workspace, "symwalk --config ../scripted.yml link.py");
    screen.shows("outside root").press("K").shows("LSP_SOURCE_REFUSED");
}
