//! Finding the compile database of C and C++ sources.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_yaml::Value;

use super::checkout::Checkout;
use super::memo::{Memo, subfolders};

const FLAGS: &str = "compile_flags.txt";
const CLANGD_CONFIG: &str = ".clangd";
/// `out/build/debug` is the deepest that a usual tool puts it.
const MAX_BUILD_DEPTH: usize = 3;
/// A folder with more subfolders than this is a build itself, not a folder of builds.
const MAX_BUILDS: usize = 24;

/// Each holds the path of the file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Database {
    /// A command for each source.
    Commands(PathBuf),
    /// One set of flags for every source. Its relative paths start at its own folder.
    Flags(PathBuf),
    /// A `.clangd` file that chooses among several by the source's path.
    ByPath(PathBuf),
}

/// What a `.clangd` file says about the database.
#[derive(Clone)]
enum Configured {
    Nothing,
    Folder(PathBuf),
    ByPath,
}

impl Database {
    pub const COMMANDS: &str = "compile_commands.json";

    pub fn file(&self) -> &Path {
        let (Self::Commands(file) | Self::Flags(file) | Self::ByPath(file)) = self;
        file
    }

    /// The one that lies in `folder` itself.
    pub fn at(folder: &Path) -> Option<Self> {
        let existing = |name| Some(folder.join(name)).filter(|file| file.is_file());
        existing(Self::COMMANDS).map(Self::Commands).or_else(|| existing(FLAGS).map(Self::Flags))
    }

    /// The nearest one at or above `folder`, and the top of the sources that it is for.
    pub(super) fn nearest<'a>(folder: &'a Path, checkout: &Checkout) -> Option<(&'a Path, Self)> {
        let (top, database) =
            checkout.upward(folder).find_map(|folder| Some((folder, Self::for_sources_in(folder)?)))?;
        // A generated source lies in the build folder, and belongs to the project that was built.
        let outer = checkout.inside(top).skip(1).take(MAX_BUILD_DEPTH);
        let built =
            outer.filter(|outer| Self::for_sources_in(outer).is_some_and(|it| it.is_same_file(&database))).last();
        Some((built.unwrap_or(top), database))
    }

    fn is_same_file(&self, other: &Self) -> bool {
        self.file().canonicalize().ok() == other.file().canonicalize().ok()
    }

    fn for_sources_in(folder: &Path) -> Option<Self> {
        static CONFIGS: Memo<Configured> = Memo::new();
        let config = folder.join(CLANGD_CONFIG);
        let configured = match CONFIGS.parsed(&config, configured) {
            Some(Configured::Folder(named)) => Self::at(&folder.join(named)),
            Some(Configured::ByPath) => Some(Self::ByPath(config)),
            Some(Configured::Nothing) | None => None,
        };
        configured
            .or_else(|| Self::at(folder))
            .or_else(|| Self::at(&folder.join("build")))
            .or_else(|| newest_build(folder))
    }
}

fn is_build_folder(name: &str) -> bool {
    let name = name.trim_start_matches(['.', '_']).to_ascii_lowercase();
    ["build", "cmake-build", "out-", "out_"].iter().any(|start| name.starts_with(start))
        || ["-build", "_build"].iter().any(|end| name.ends_with(end))
        || ["out", "output", "bld", "debug", "release"].contains(&name.as_str())
}

/// Of the databases in the shallowest build folders that have any, the one that was written last.
fn newest_build(folder: &Path) -> Option<Database> {
    let mut level = subfolders(folder, is_build_folder);
    for _ in 0..MAX_BUILD_DEPTH {
        let files = level.iter().map(|build| build.join(Database::COMMANDS));
        if let Some((_, newest)) = files.filter_map(|file| Some((file.metadata().ok()?.modified().ok()?, file))).max() {
            return Some(Database::Commands(newest));
        }
        let builds = level.iter().map(|build| subfolders(build, |_| true)).filter(|builds| builds.len() <= MAX_BUILDS);
        level = builds.flatten().take(MAX_BUILDS * MAX_BUILD_DEPTH).collect();
    }
    None
}

/// A later fragment of the file overrides an earlier one.
fn configured(text: &str) -> Configured {
    let mut found = Configured::Nothing;
    for fragment in serde_yaml::Deserializer::from_str(text).map_while(|fragment| Value::deserialize(fragment).ok()) {
        found = match fragment["CompileFlags"]["CompilationDatabase"].as_str() {
            None => found,
            Some(_) if fragment.get("If").is_some() => Configured::ByPath,
            Some("Ancestors" | "None") => Configured::Nothing,
            Some(folder) => Configured::Folder(folder.into()),
        };
    }
    found
}
