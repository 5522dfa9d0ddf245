//! Trust, the Servers screen, and reloading the config.

use crate::screen::Screen;
use crate::shop;
use crate::support::{is_running, read_log, scripted_config, scripted_server};

#[test]
fn a_workspaces_config_runs_nothing_until_one_key_trusts_it_and_asks_again_after_an_edit() {
    let workspace = shop();
    let log = workspace.outside("log");
    let config = |extensions| scripted_config(extensions, &["--log", log.to_str().unwrap()]);
    workspace.write("cordis.yml", config(&[".py"]));
    let mut screen = Screen::run(&workspace, "symwalk cart.py:2:29; symwalk a_price.py");
    screen.shows("Trust this workspace?").press("r").shows("Not trusted").shows("a_price.py (1)");
    assert_eq!(read_log(&log).len(), 0);
    screen.press("Y").shows("References 2").shows("scripted ─").hides("Trust this").press("q");

    screen.hides("References").shows("a_price.py 1:1").shows("scripted ready").hides("Trust this");
    workspace.save("cordis.yml", config(&[".py", ".pyi"]));
    screen.shows("Trust this workspace?").press("Y").hides("Trust this").press("S").shows(".py .pyi");
}

#[test]
fn the_servers_screen_checks_restarts_and_keeps_the_last_good_config() {
    let workspace = shop();
    let log = workspace.outside("log");
    let config = workspace.config(&[".py"], &["--stderr", "warming up", "--log", log.to_str().unwrap()]);
    let mut screen = Screen::run(&workspace, "symwalk --config ../scripted.yml cart.py:2:29");
    screen.shows("scripted ready").resize(120, 60).press("S").shows("scripted.yml:5").shows("warming up");
    screen.shows("→ textDocument/hover").press("\r").shows("\"position\"").press("\rc").shows("findReferences");
    let first = format!("process   {}, ", read_log(&log)[0]["pid"]);
    screen.shows(&first);

    let good = std::fs::read_to_string(&config).unwrap();
    workspace.save(&config, good.replace("args: [", "args: [[["));
    screen.shows("the last good one is in force").shows("▸ scripted");
    workspace.save(&config, format!("{good}# only a comment\n"));
    screen.hides("last good one").shows("The config was reloaded").shows(&first);
    assert!(is_running(read_log(&log)[0]["pid"].as_u64().unwrap()));
    screen.press("r").hides(&first).shows("scripted ready");
}

#[test]
fn checking_a_server_needs_trust_too() {
    let workspace = shop();
    let log = workspace.outside("log");
    workspace.write("cordis.yml", scripted_config(&[".py"], &["--log", log.to_str().unwrap()]));
    let mut screen = Screen::run(&workspace, "symwalk cart.py:2:29");
    screen.shows("Trust this workspace?").resize(120, 60).press("Sc").shows("Check").hides("Checking…");
    assert_eq!(read_log(&log).len(), 0);
}

#[test]
fn asking_again_finds_a_server_that_was_just_installed() {
    let workspace = shop();
    let mut screen = Screen::run(&workspace, "symwalk --trust cart.py:2:29");
    screen.shows("cart.py 2:29").press("r").shows("References 2").shows("by name ─");
    std::fs::create_dir(workspace.home().join("bin")).unwrap();
    std::os::unix::fs::symlink(scripted_server(), workspace.home().join("bin/pyright-langserver")).unwrap();
    screen.press("R").shows("pyright ─").shows("References 2");
}
