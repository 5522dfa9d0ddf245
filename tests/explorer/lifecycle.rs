//! Starting, ending, and leaving the terminal as it was found.

use std::fs;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use crate::screen::Screen;
use crate::shop;
use crate::support::{Workspace, is_running, read_log, wait_until};

fn pid(workspace: &Workspace) -> Pid {
    Pid::from_raw(fs::read_to_string(workspace.home().join("pid")).unwrap().trim().parse().unwrap())
}

#[test]
fn every_way_out_restores_the_terminal_and_ends_the_server() {
    for (way, status) in [(Ok("q"), 0), (Ok("\x03"), 0), (Err(Signal::SIGTERM), 143), (Err(Signal::SIGHUP), 129)] {
        let workspace = shop();
        let log = workspace.outside("log");
        workspace.config(&[".py"], &["--log", log.to_str().unwrap()]);
        let mut screen = Screen::run(&workspace, "symwalk --config ../scripted.yml cart.py");
        assert_eq!(screen.shows("scripted ready").modes(), [true; 5]);
        match way {
            Ok(keys) => _ = screen.press(keys),
            Err(signal) => kill(pid(&workspace), signal).unwrap(),
        }
        screen.ends_with(status);
        wait_until("the server has ended", || !is_running(read_log(&log)[0]["pid"].as_u64().unwrap()));
    }
}

#[test]
fn suspending_gives_the_terminal_back_until_it_is_resumed() {
    let workspace = shop();
    let script = format!("set -m; '{}' cart.py; echo STOPPED; read -r _; fg", env!("CARGO_BIN_EXE_symwalk"));
    let mut screen = Screen::run(&workspace, &script);
    assert_eq!(screen.shows("cart.py 1:1").press("\x1a").shows("STOPPED").modes(), [false; 5]);
    assert_eq!(screen.press("\n").shows("cart.py 1:1").press("j").shows("cart.py 2:1").modes(), [true; 5]);
    screen.press("q").ends_with(0);
}

#[test]
fn the_editor_gets_the_terminal_and_the_files_name_as_text() {
    let workspace = shop();
    workspace.write("a $(x); b.py", "one\ntwo\n");
    workspace.write("../editor", "echo \"editing $1\"; read -r line; echo \"$line\" >>\"$2\"");
    let mut screen = Screen::run(&workspace, "export EDITOR='/bin/sh ../editor'; symwalk 'a $(x); b.py:2'");
    assert_eq!(screen.shows("2 two").press("v").shows("editing +2").modes(), [false; 5]);
    assert_eq!(screen.press("three\n").shows("3 three").modes(), [true; 5]);
    screen.press("q").ends_with(0);
}

#[test]
fn bad_input_gets_one_message_and_status_2() {
    let workspace = shop();
    workspace.write("binary.py", "a\0");
    workspace.write("broken.yml", "- name: [");
    workspace.write("../keys/symwalk/keys.yml", "keys:\n  zoom: Entr\n");
    for (script, message) in [
        ("symwalk nothing.py:3", "nothing.py does not exist"),
        ("symwalk cart.py:9:1", "line 9 is past the end of cart.py"),
        ("symwalk cart.py:0", "count from 1"),
        ("symwalk binary.py", "binary.py is binary"),
        ("symwalk --theme sepia", "there is no theme \"sepia\""),
        ("symwalk --config broken.yml cart.py", "broken.yml"),
        ("export XDG_CONFIG_HOME=\"$HOME/../keys\"; symwalk", "keys.yml:2:"),
        ("symwalk cart.py >/dev/null", "`symwalk query`"),
    ] {
        Screen::run(&workspace, script).until(message, |screen| screen.bytes().contains(message)).ends_with(2);
    }
}

#[test]
fn colours_suit_the_terminal() {
    let workspace = shop();
    let keyword = |script: &str, reply: &str, sequence: &str| {
        let mut screen = Screen::run(&workspace, &format!("export {script}; symwalk cart.py"));
        screen.shows("cart.py 1:1").press(reply).until(sequence, |screen| screen.bytes().contains(sequence));
        screen.press("j").shows("cart.py 2:1").bytes()
    };
    keyword("COLORTERM=truecolor", "\x1b]11;rgb:ffff/ffff/ffff\x1b\\", "38;2;138;52;194");
    keyword("COLORTERM=truecolor", "\x1b]11;rgb:0000/0000/0000\x07", "38;2;207;157;245");
    assert!(!keyword("COLORFGBG='15;0'", "", "38;5;183").contains("38;2;"));
    assert!(!keyword("TERM=screen", "", "38;5;5;").contains("]11;"));
    assert!(!keyword("NO_COLOR=1", "", "[7m").contains("38;"));
}
