//! What tests share: a throwaway workspace, the scripted server, and the binary kept apart from the user's own files.
#![allow(dead_code, clippy::unwrap_used, clippy::expect_used, clippy::panic)]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;

/// Long enough for any loaded machine. Only a failing test waits it out.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// A root, and beside it a home folder and room for files that must lie outside the root.
pub struct Workspace {
    base: PathBuf,
    root: PathBuf,
    _folder: TempDir,
}

impl Workspace {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::Builder::new().prefix("symwalk-").tempdir().unwrap();
        let base = folder.path().canonicalize().unwrap();
        let workspace = Self { root: base.join("project"), base, _folder: folder };
        fs::create_dir(&workspace.root).unwrap();
        fs::create_dir(workspace.home()).unwrap();
        for (name, text) in files {
            workspace.write(name, text);
        }
        workspace
    }

    /// Canonical.
    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.root.join(name)
    }

    /// A path beside the root.
    pub fn outside(&self, name: impl AsRef<Path>) -> PathBuf {
        self.base.join(name)
    }

    /// Holds the XDG folders, as `.config` and `.local/state`.
    pub fn home(&self) -> PathBuf {
        self.outside("home")
    }

    /// Writes a file with its folders. `name` is relative to the root, or absolute.
    pub fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }

    /// Like [`Workspace::write`], in one step: a watcher never sees the file half written.
    pub fn save(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
        fs::rename(self.write(self.home().join("saving"), contents), self.path(name)).unwrap();
    }

    /// Writes [`scripted_config`] beside the root, for `--config`.
    pub fn config(&self, extensions: &[&str], flags: &[&str]) -> PathBuf {
        self.write(self.outside("scripted.yml"), scripted_config(extensions, flags))
    }

    /// The variables that keep symwalk away from the user's config, state and servers.
    pub fn environment(&self) -> Vec<(&'static str, PathBuf)> {
        let home = self.home();
        vec![
            ("XDG_CONFIG_HOME", home.join(".config")),
            ("XDG_STATE_HOME", home.join(".local/state")),
            ("XDG_CACHE_HOME", home.join(".cache")),
            ("DSH_HOME", home.join(".dsh")),
            ("PATH", home.join("bin")),
            ("HOME", home),
        ]
    }

    /// The binary, run in the root. Its PATH is `bin` in the home folder, so it finds no installed server.
    pub fn symwalk(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_symwalk"));
        command.current_dir(&self.root).envs(self.environment());
        command
    }
}

/// A config whose one server, `scripted`, takes `extensions` (".py") and runs with `flags`.
pub fn scripted_config(extensions: &[&str], flags: &[&str]) -> String {
    let languages: serde_json::Map<_, _> =
        extensions.iter().map(|&extension| (extension.into(), extension.trim_start_matches('.').into())).collect();
    let (command, flags, languages) = (json!(scripted_server()), json!(flags), Value::from(languages));
    format!(
        "\
- name: '@deepseek-ai/dsh-lsp'
- name: '@deepseek-ai/dsh-lsp-stdio'
  config:
    servers:
      scripted:
        command: {command}
        args: {flags}
        extensionToLanguage: {languages}
- name: '@deepseek-ai/dsh-tool-lsp'
"
    )
}

/// The scripted server, built now if it is missing or older than its source: `cargo test --test x` builds no examples.
pub fn scripted_server() -> &'static Path {
    static SERVER: LazyLock<PathBuf> = LazyLock::new(|| {
        let profile = Path::new(env!("CARGO_BIN_EXE_symwalk")).parent().unwrap();
        let server = profile.join("examples/scripted-server");
        let package = Path::new(env!("CARGO_MANIFEST_DIR"));
        let modified = |path: &Path| path.metadata().and_then(|metadata| metadata.modified()).ok();
        let sources = fs::read_dir(package.join("tests/scripted_server")).unwrap();
        if sources.map(|source| modified(&source.unwrap().path())).max().flatten() > modified(&server) {
            let mut cargo = Command::new(env!("CARGO"));
            cargo.current_dir(package).args(["build", "--quiet", "--example", "scripted-server"]);
            cargo.arg("--target-dir").arg(profile.parent().unwrap());
            cargo.args(profile.ends_with("release").then_some("--release"));
            assert!(cargo.status().unwrap().success(), "the scripted server did not build");
        }
        server
    });
    &SERVER
}

/// The entries that the scripted server wrote under `--log`.
pub fn read_log(log: &Path) -> Vec<Value> {
    let text = fs::read_to_string(log).unwrap_or_default();
    text.split_inclusive('\n').filter(|line| line.ends_with('\n')).map(|line| line.parse().unwrap()).collect()
}

/// A process that has ended but was not collected does not count.
pub fn is_running(pid: u64) -> bool {
    fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| !stat.contains(") Z "))
}

/// Blocks until `condition` holds.
pub fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    let began = Instant::now();
    while !condition() {
        assert!(began.elapsed() < PATIENCE, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// Notes as their reader sees them.
pub fn worded(notes: &[symwalk::seam::Note]) -> Vec<String> {
    notes.iter().map(ToString::to_string).collect()
}
