//! The real projects of `scripts/install-servers`.

use std::fs;
use std::path::{Path, PathBuf};

use std::process::Command;

use crate::run::Ran;
use crate::support::Workspace;

/// A copy of the project `python`, `typescript`, `go`, `c`, `rust` or `lua`, with nothing that a server has cached.
pub fn copy(name: &str) -> Workspace {
    let servers = std::env::var_os("SYMWALK_SERVERS").expect("run these tests with scripts/test-real");
    let original = PathBuf::from(servers).join("projects").join(name);
    let workspace = Workspace::new(&[]);
    copy_folder(&original, workspace.root());
    if let Ok(commands) = fs::read_to_string(workspace.path("compile_commands.json")) {
        let moved = commands.replace(original.to_str().unwrap(), workspace.root().to_str().unwrap());
        workspace.write("compile_commands.json", moved);
    }
    workspace
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let name = entry.file_name();
        if entry.path().is_file() {
            fs::copy(entry.path(), to.join(name)).unwrap();
        } else if name != ".cache" && name != "target" {
            copy_folder(&entry.path(), &to.join(name));
        }
    }
}

/// With the real servers and Node on PATH, after the workspace's own programs. Toolchains need the real home.
pub fn symwalk(workspace: &Workspace) -> Command {
    let path = format!("{}:{}", workspace.home().join("bin").display(), std::env::var("PATH").unwrap());
    let mut command = workspace.symwalk();
    command.env("PATH", path).env("HOME", std::env::home_dir().unwrap()).arg("--trust");
    command
}

pub fn run(workspace: &Workspace, line: &str) -> Ran {
    Ran::of(symwalk(workspace).args(line.split(' ')), "")
}
