//! Help, the manual page and completions.

use crate::run::run;
use crate::support::Workspace;

#[test]
fn every_command_is_in_the_help_the_manual_and_the_completions() {
    let workspace = Workspace::new(&[]);
    let help = run(&workspace, "--help").says(0, &["Examples:", "Exit status"]).stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands = Vec::from_iter(
        listed
            .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
            .filter(|name| !["", "help"].contains(name)),
    );
    assert!(commands.contains(&"query") && commands.contains(&"check"), "{help}");
    let sections = Vec::from_iter(commands.iter().map(|name| format!(".SH \"SYMWALK {}\"", name.to_uppercase())));
    run(&workspace, "man").says(0, &Vec::from_iter(sections.iter().map(String::as_str)));
    for shell in ["bash", "zsh", "fish"] {
        run(&workspace, &format!("completions {shell}")).says(0, &commands).says(0, &["dump-config"]);
    }
}
