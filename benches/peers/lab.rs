//! Where experiments run: copies of real projects, servers' settings, and a home folder of their own.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};
use symwalk::seam::{Operation, Position};
use symwalk::text::{Offset, Text};
use symwalk::tool::{Call, Cursor};
use tempfile::TempDir;

use crate::Result;

const SYMWALK: &str = env!("CARGO_BIN_EXE_symwalk");

pub struct Lab {
    /// The folder of `scripts/install-servers`.
    installed: PathBuf,
    scratch: TempDir,
}

/// One entry of a config's `servers`. Every program is given the same.
#[derive(Clone)]
pub struct Server {
    pub id: String,
    pub settings: Value,
}

/// A name in a project, found by the text that starts with it.
#[derive(Clone, Copy)]
pub struct Spot {
    pub project: &'static str,
    pub file: &'static str,
    pub text: &'static str,
}

impl Lab {
    pub fn new() -> Result<Self> {
        let installed = std::env::var_os("SYMWALK_SERVERS").ok_or("run this through scripts/bench")?.into();
        Ok(Self { installed, scratch: tempfile::Builder::new().prefix("symwalk-bench-").tempdir()? })
    }

    pub fn describe(&self) -> String {
        let processors = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
        let model = processors.lines().find_map(|line| line.strip_prefix("model name")?.split_once(": "));
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let (columns, rows) = (crate::terminal::COLUMNS, crate::terminal::ROWS);
        format!("Medians on {cores} cores of {}, in a {columns}x{rows} terminal.", model.map_or("a CPU", |it| it.1))
    }

    pub fn installed(&self, path: &str) -> PathBuf {
        self.installed.join(path)
    }

    pub fn peer(&self, path: &str) -> PathBuf {
        self.installed.join("peers").join(path)
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.scratch.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> Result<PathBuf> {
        let path = self.path(name);
        fs::create_dir_all(path.parent().ok_or("no folder")?)?;
        fs::write(&path, contents)?;
        Ok(path)
    }

    /// A folder that every program takes for a project's root.
    pub fn root(&self, name: &str) -> Result<PathBuf> {
        fs::create_dir_all(self.path(name).join(".git"))?;
        Ok(self.path(name).canonicalize()?)
    }

    /// A copy of a real project, since servers write into theirs.
    pub fn project(&self, name: &str) -> Result<PathBuf> {
        let is_new = !self.path(name).exists();
        let root = self.root(name)?;
        if is_new {
            self.copy_project(name, &root)?;
        }
        Ok(root)
    }

    pub fn copy_project(&self, name: &str, to: &Path) -> Result<()> {
        let from = self.installed.join("projects").join(name);
        for entry in
            ignore::WalkBuilder::new(&from).parents(false).filter_entry(|it| it.file_name() != "target").build()
        {
            let path = entry?.into_path();
            let copy = to.join(path.strip_prefix(&from)?);
            if path.is_dir() {
                fs::create_dir_all(copy)?;
            } else if path.ends_with("compile_commands.json") {
                fs::write(copy, fs::read_to_string(path)?.replace(&*from.to_string_lossy(), &to.to_string_lossy()))?;
            } else {
                fs::copy(path, copy)?;
            }
        }
        Ok(())
    }

    pub fn call(&self, operation: Operation, spot: Spot) -> Result<Call> {
        let text = Text::new(fs::read_to_string(self.project(spot.project)?.join(spot.file))?);
        let at = text.as_str().find(spot.text).ok_or_else(|| format!("{} lacks {:?}", spot.file, spot.text))?;
        Ok(Call::new(operation, spot.file, text.position(Offset(at)).into()))
    }

    /// A program in `root`, with no config of the user's and with the installed servers on its PATH.
    pub fn command(&self, program: impl AsRef<OsStr>, root: &Path) -> Command {
        let mut command = Command::new(program);
        command.current_dir(root).env_clear();
        let kept = ["PATH", "HOME", "CARGO_HOME", "RUSTUP_HOME", "RUST_SRC_PATH", "CGO_ENABLED"];
        command.envs(kept.into_iter().filter_map(|name| Some((name, std::env::var_os(name)?))));
        command.envs([("TERM", "xterm-256color"), ("COLORTERM", "truecolor"), ("LANG", "C.UTF-8")]);
        command.envs(["XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_DATA_HOME"].map(|name| (name, self.path(name))));
        // Kept between runs, as a user's is: gopls fills it for many seconds.
        command.env("XDG_CACHE_HOME", self.peer("cache"));
        command
    }

    /// With `servers` and no others; with none, it answers by name.
    pub fn symwalk(&self, root: &Path, servers: &[Server]) -> Result<Command> {
        let mut command = self.command(SYMWALK, root);
        match servers {
            [] => command.env("PATH", self.path("nothing")).arg("--trust"),
            servers => command.arg("--config").arg(self.config(servers)?),
        };
        Ok(command)
    }

    /// With its presets, as a user who has written no config runs it.
    pub fn symwalk_with_presets(&self, root: &Path) -> Command {
        let mut command = self.command(SYMWALK, root);
        command.arg("--trust");
        command
    }

    pub fn config(&self, servers: &[Server]) -> Result<PathBuf> {
        let stdio = json!({"name": "@deepseek-ai/dsh-lsp-stdio", "config": {"servers": Server::table(servers)}});
        let rows = json!([{"name": "@deepseek-ai/dsh-lsp"}, stdio, {"name": "@deepseek-ai/dsh-tool-lsp"}]);
        let names: Vec<_> = servers.iter().map(|server| server.id.as_str()).collect();
        self.write(format!("configs/{}.yml", names.join("+")), serde_yaml::to_string(&rows)?)
    }
}

impl Server {
    pub fn preset(id: &str) -> Result<Self> {
        let rows: Vec<Value> = serde_yaml::from_str(include_str!("../../cordis.yml"))?;
        let settings = rows.iter().find_map(|row| row["config"]["servers"].get(id)).ok_or("no such preset")?;
        Ok(Self { id: id.into(), settings: settings.clone() })
    }

    pub fn ty() -> Self {
        let settings = json!({"command": "ty", "args": ["server"], "extensionToLanguage": {".py": "python"}});
        Self { id: "ty".into(), settings }
    }

    /// The tests' server, which takes next to no time itself.
    pub fn scripted(extension: &str, flags: &[&str]) -> Self {
        let command = Path::new(SYMWALK).with_file_name("examples/scripted-server");
        let settings =
            json!({"command": command, "args": flags, "extensionToLanguage": {format!(".{extension}"): extension}});
        Self { id: format!("scripted-{extension}"), settings }
    }

    pub fn table(servers: &[Self]) -> Value {
        servers.iter().map(|server| (server.id.clone(), server.settings.clone())).collect()
    }

    /// The command, then its arguments.
    pub fn words(&self) -> Vec<&str> {
        let arguments = self.settings["args"].as_array().into_iter().flatten();
        std::iter::once(&self.settings["command"]).chain(arguments).filter_map(Value::as_str).collect()
    }

    pub fn language(&self, file: &Path) -> &str {
        let extension = format!(".{}", file.extension().unwrap_or_default().display());
        self.settings["extensionToLanguage"][extension].as_str().unwrap_or_default()
    }
}

pub fn line_start(line: u32) -> Cursor {
    Position::new(line - 1, 0).into()
}

/// 20000 as "20,000".
pub fn grouped(number: usize) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1000), number % 1000) }
}
