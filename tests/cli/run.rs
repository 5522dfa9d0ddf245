//! Running the binary to its end, and looking at what it said.
#![allow(dead_code)]

use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::support::{Workspace, scripted_server};

/// `helper` is declared at 1:5 and called at 5:7.
pub const SOURCE: &str = "def helper(value):\n    return value\n\n\nprint(helper(1))\n";

#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(command: &mut Command, input: impl AsRef<[u8]>) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        // A command that ends early does not read it.
        child.stdin.take().unwrap().write_all(input.as_ref()).ok();
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    /// It ended with `status`, and each of `parts` is on stdout or stderr.
    #[track_caller]
    pub fn says(self, status: i32, parts: &[&str]) -> Self {
        let all = format!("{}{}", self.stdout, self.stderr);
        assert_eq!(self.status, status, "{all}");
        for part in parts {
            assert!(all.contains(part), "no {part:?} in:\n{all}");
        }
        self
    }

    #[track_caller]
    pub fn never(self, part: &str) -> Self {
        assert!(!self.stdout.contains(part) && !self.stderr.contains(part), "{part:?} in {self:#?}");
        self
    }

    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        self.stdout.parse().unwrap_or_else(|_| panic!("{self:#?}"))
    }
}

/// `line` is split at spaces.
pub fn run(workspace: &Workspace, line: &str) -> Ran {
    Ran::of(workspace.symwalk().args(line.split_whitespace()), "")
}

/// A project with `a.py`, where the command `scripted` is installed.
pub fn project() -> Workspace {
    let workspace = Workspace::new(&[("a.py", SOURCE), (".git/HEAD", "")]);
    install(&workspace, "scripted", "");
    workspace
}

/// A [`project`] where servers may start.
pub fn trusted_project() -> Workspace {
    let workspace = project();
    run(&workspace, "trust").says(0, &[]);
    workspace
}

/// Puts the scripted server on the workspace's PATH as `name`. It runs with `flags`, and then with any that it is given.
pub fn install(workspace: &Workspace, name: &str, flags: &str) -> PathBuf {
    let rest = if name == "scripted" { "\"$@\"" } else { "" };
    let path = workspace.home().join("bin").join(name);
    script(workspace, &path, &format!("exec '{}' {flags} {rest}", scripted_server().display()))
}

pub fn script(workspace: &Workspace, path: impl AsRef<Path>, body: &str) -> PathBuf {
    // Copied by another process: a file that a thread of this one has just written may be "busy" when it is run.
    let draft = workspace.write(workspace.outside("draft.sh"), format!("#!/bin/sh\n{body}\n"));
    let path = workspace.write(path, "");
    std::fs::remove_file(&path).unwrap();
    assert!(Command::new("cp").arg(draft).arg(&path).status().unwrap().success());
    std::fs::set_permissions(&path, std::fs::Permissions::from_mode(0o755)).unwrap();
    path
}

/// A row on one line, whose server `id` is the scripted one and takes `extension`.
pub fn row(id: &str, extension: &str) -> String {
    let server = format!("{{command: scripted, extensionToLanguage: {{'{extension}': python}}}}");
    format!("{{id: {id}, name: '@deepseek-ai/dsh-lsp-stdio', config: {{servers: {{{id}: {server}}}}}}}")
}

/// A whole config whose server `py` has `entry`, which starts on line 7.
pub fn config(entry: &str) -> String {
    let entry: String = entry.lines().map(|line| format!("        {line}\n")).collect();
    format!(
        "- name: '@deepseek-ai/dsh-lsp'\n- name: '@deepseek-ai/dsh-tool-lsp'\n- name: '@deepseek-ai/dsh-lsp-stdio'\n  \
         config:\n    servers:\n      py:\n{entry}"
    )
}

/// [`config`] for a server that takes `.py`, with `lines` before that.
pub fn python(lines: &str) -> String {
    config(&format!("{lines}\nextensionToLanguage: {{.py: python}}"))
}

/// Who answers about `file`, with `flags`.
#[track_caller]
pub fn provider(workspace: &Workspace, file: &str, flags: &str) -> String {
    let answer = run(workspace, &format!("query def {file}:5:7 --json {flags}")).json();
    answer["provider"].as_str().or(answer["error"]["code"].as_str()).unwrap().into()
}
