//! Rust's build scripts and the files that they read. rust-analyzer does not run one again when such a file changes.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use super::cargo::{MANIFEST, Manifest};
use super::memo::{read, subfolders};
use crate::workspace::Watcher;

const RERUN: &str = "rerun-if-changed=";

#[derive(Default)]
pub struct BuildInputs {
    scripts: BTreeSet<PathBuf>,
    /// The files and folders that Cargo has recorded for them.
    recorded: BTreeSet<PathBuf>,
    /// Paths that a script's strings may stand for.
    guessed: BTreeSet<PathBuf>,
}

impl BuildInputs {
    /// Of every package that `watcher` knows under `root`. `target` is Cargo's output folder.
    pub fn find(watcher: &Watcher, root: &Path, target: Option<&Path>) -> Self {
        let mut inputs = Self::default();
        let manifests = watcher.files(|name| name == Path::new(MANIFEST));
        let folders = manifests.iter().filter_map(|manifest| manifest.parent()).filter(|it| it.starts_with(root));
        for folder in folders {
            inputs.add_package(folder, target);
        }
        inputs
    }

    fn add_package(&mut self, folder: &Path, target: Option<&Path>) -> Option<()> {
        let manifest = Manifest::in_folder(folder)?;
        let package = manifest.package.as_ref()?;
        let script = resolve(folder, package.build_script()?)?;
        let source = read(&script);
        self.scripts.insert(script);
        if source.is_empty() {
            return None;
        }
        self.guessed.extend(source.split('"').flat_map(paths_in).filter_map(|path| resolve(folder, path)));
        let is_own = |name: &str| name.rsplit_once('-').is_some_and(|(name, _)| name == package.name);
        let builds = ["debug/build", "rust-analyzer/debug/build"].map(|builds| Some(target?.join(builds)));
        for run in builds.iter().flatten().flat_map(|builds| subfolders(builds, is_own)) {
            let output = read(&run.join("output"));
            let paths = output.lines().filter_map(|line| resolve(folder, line.split_once(RERUN)?.1));
            self.recorded.extend(paths.filter(|path| target.is_none_or(|target| !path.starts_with(target))));
        }
        Some(())
    }

    pub fn is_script(&self, file: &Path) -> bool {
        self.scripts.contains(file)
    }

    pub fn holds(&self, file: &Path) -> bool {
        // A script that mentions "src" seldom reads the Rust files there, and those are saved all the time.
        let is_rust = file.extension().is_some_and(|extension| extension == "rs");
        self.guessed.contains(file)
            || file.ancestors().any(|path| self.recorded.contains(path) || (!is_rust && self.guessed.contains(path)))
    }

    /// The inputs that are files now.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.recorded.union(&self.guessed).filter(|path| path.is_file()).cloned()
    }
}

/// The parts of a string that may be paths: `"{root}/data/{name}.txt"` gives `data/`.
fn paths_in(string: &str) -> impl Iterator<Item = &str> {
    let string = string.split_once(RERUN).map_or(string, |(_, path)| path);
    let parts = string.split(['{', '}', '*']).map(|part| part.trim_start_matches('/'));
    parts.filter(|part| !part.contains(['\n', ';', '(', ')']))
}

/// `None` for the package's own folder or one above it, and for git's files, which change at every commit.
fn resolve(package: &Path, path: &str) -> Option<PathBuf> {
    let mut resolved = PathBuf::new();
    for component in package.join(path).components() {
        match component {
            Component::ParentDir => _ = resolved.pop(),
            Component::Normal(name) if name == ".git" => return None,
            other => resolved.push(other),
        }
    }
    (!package.starts_with(&resolved)).then_some(resolved)
}
