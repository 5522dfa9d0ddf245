//! Python's projects and environments.

use std::path::{Path, PathBuf};

use super::checkout::Checkout;
use super::memo::{Memo, subfolders};

/// Where several environments lie side by side, these come first.
const USUAL_ENVIRONMENTS: [&str; 3] = [".venv", "venv", "env"];
const SETTINGS_FILES: [&str; 2] = ["pyrightconfig.json", "ty.toml"];
const SETTINGS_TABLES: [&str; 3] = ["pyright", "basedpyright", "ty"];

/// What a folder's files say of it, weakest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    None,
    /// It can be installed.
    Package,
    /// It says how everything under it is to be read: a type checker's settings, or a uv workspace.
    Settings,
}

/// The nearest project at or above `folder`.
pub fn root_of<'a>(folder: &'a Path, checkout: &Checkout) -> Option<&'a Path> {
    // An installed package belongs to the project that installed it, whatever files it ships.
    let folder = checkout.inside(folder).filter(|it| it.ends_with("site-packages")).last().unwrap_or(folder);
    let is_governed = |nested: &Path| checkout.inside(nested).skip(1).any(|outer| claim(outer) == Claim::Settings);
    checkout.inside(folder).take_while(|folder| *folder != checkout.top).find(|folder| match claim(folder) {
        Claim::Settings => true,
        Claim::Package if !is_governed(folder) => true,
        Claim::Package | Claim::None => environment_in(folder).is_some(),
    })
}

pub fn environment_in(folder: &Path) -> Option<PathBuf> {
    let mut candidates = subfolders(folder, |name| name.contains("env") || name.contains("ENV"));
    candidates
        .sort_by_key(|path| USUAL_ENVIRONMENTS.iter().position(|name| path.ends_with(name)).unwrap_or(usize::MAX));
    candidates.into_iter().find(|path| path.join("pyvenv.cfg").exists())
}

/// The folders of installed packages under a prefix: an environment, `/usr` or `~/.local`.
pub fn site_packages(prefix: &Path) -> Vec<PathBuf> {
    let is_python = |name: &str| name.starts_with("python") || name.starts_with("pypy");
    let versions = ["lib", "lib64", "local/lib"].into_iter().flat_map(|lib| subfolders(&prefix.join(lib), is_python));
    versions.flat_map(|version| subfolders(&version, |name| name.ends_with("-packages"))).collect()
}

fn claim(folder: &Path) -> Claim {
    static CLAIMS: Memo<Claim> = Memo::new();
    if SETTINGS_FILES.iter().any(|name| folder.join(name).exists()) {
        return Claim::Settings;
    }
    let of = |name: &str, parse: fn(&str) -> Claim| CLAIMS.parsed(&folder.join(name), parse).unwrap_or(Claim::None);
    let setup = of("setup.py", setup_script).max(of("setup.cfg", setup_config));
    let is_module = setup == Claim::Package && folder.join("__init__.py").exists();
    of("pyproject.toml", pyproject).max(if is_module { Claim::None } else { setup })
}

fn pyproject(text: &str) -> Claim {
    let Ok(file) = text.parse::<toml::Table>() else { return Claim::Package };
    let Some(tools) = file.get("tool") else { return Claim::Package };
    let is_workspace = tools.get("uv").is_some_and(|uv| uv.get("workspace").is_some());
    let only_tunes_tools = file.len() == 1 && tools.get("poetry").is_none();
    if is_workspace || SETTINGS_TABLES.iter().any(|table| tools.get(table).is_some()) {
        Claim::Settings
    } else if only_tunes_tools {
        Claim::None
    } else {
        Claim::Package
    }
}

fn setup_script(text: &str) -> Claim {
    let uses_packaging = ["setuptools", "distutils", "skbuild"].iter().any(|module| text.contains(module));
    if uses_packaging && text.contains("setup(") { Claim::Package } else { Claim::None }
}

fn setup_config(text: &str) -> Claim {
    if text.lines().any(|line| matches!(line.trim(), "[metadata]" | "[options]")) {
        Claim::Package
    } else {
        Claim::None
    }
}
