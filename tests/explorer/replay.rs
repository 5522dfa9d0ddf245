//! Replays on screen.

use std::fs;

use crate::screen::Screen;
use crate::shop;
use crate::support::{Workspace, read_log};

fn record(workspace: &Workspace, operation: &str, place: &str) {
    let arguments = ["query", "--config", "../scripted.yml", "--record", "../walk.jsonl", operation, place];
    assert!(workspace.symwalk().args(arguments).output().unwrap().status.success());
}

#[test]
fn the_demo_plays_detours_and_rejoins_with_nothing_installed() {
    let workspace = Workspace::new(&[]);
    let mut screen = Screen::run(&workspace, "symwalk demo");
    screen.shows("a scripted tour").shows("playing").press(":6\r").shows("step 6/10  paused");
    screen.shows("Asked  implementations of saving").shows("Got    3 locations").shows("next step");
    screen.press("\x1b").shows("F rejoin").shows("closing-time.ts 9:3").press("F").shows("step 6/10");
    screen.press("++++ ").shows("8×").shows("step 10/10  end").press("q").ends_with(0);
}

#[test]
fn a_running_agent_is_followed_and_new_steps_are_counted_while_paused() {
    let workspace = shop();
    workspace.config(&[".py"], &[]);
    let mut screen = Screen::run(&workspace, "symwalk replay --follow ../walk.jsonl");
    screen.shows("Waiting for the agent");
    record(&workspace, "def", "cart.py:2:29");
    screen
        .shows("LIVE")
        .shows("definition of total at cart.py:2:29")
        .shows("def total(items):")
        .press(" ")
        .shows("paused");
    record(&workspace, "refs", "a_price.py:1:5");
    screen.shows("1 new").shows("step 1/2").press("F").shows("Got    2 locations").press("q").ends_with(0);
}

#[test]
fn a_recording_plays_without_its_project_and_says_where_a_file_has_changed() {
    let workspace = shop();
    workspace.config(&[".py"], &[]);
    record(&workspace, "def", "cart.py:2:29");
    fs::remove_file(workspace.path("cart.py")).unwrap();
    workspace.write("a_price.py", "other = 1\n");
    let mut screen = Screen::run(&workspace, "symwalk replay ../walk.jsonl");
    screen.shows("due = total(items)").shows("def total(items):").shows("changed since");
}

#[test]
fn asking_again_needs_trust_and_shows_the_difference() {
    let workspace = shop();
    let log = workspace.outside("log");
    workspace.config(&[".py"], &[]);
    record(&workspace, "refs", "cart.py:2:29");
    workspace.write("new.py", "total(1)\n");
    workspace.write("cordis.yml", crate::support::scripted_config(&[".py"], &["--log", log.to_str().unwrap()]));
    let mut screen = Screen::run(&workspace, "symwalk replay ../walk.jsonl");
    screen.shows("Got    2 locations").hides("Trust this").press("R").shows("Trust this workspace?");
    assert_eq!(read_log(&log).len(), 0);
    screen.press("Y").shows("the agent saw 2; there are 3").shows("+ new.py:1:1");
}
