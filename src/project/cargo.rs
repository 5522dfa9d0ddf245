//! Which Cargo workspace holds a crate, by Cargo's own rules.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;

use super::checkout::Checkout;
use super::memo::Memo;

pub const MANIFEST: &str = "Cargo.toml";

#[derive(Default, Deserialize)]
pub struct Manifest {
    pub package: Option<CargoPackage>,
    workspace: Option<Workspace>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct CargoPackage {
    pub name: String,
    /// A path, or whether there is a `build.rs`.
    build: Option<toml::Value>,
    workspace: Option<PathBuf>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Workspace {
    members: Vec<PathBuf>,
    exclude: Vec<PathBuf>,
}

impl Manifest {
    /// One that cannot be parsed says nothing. The server reports its fault.
    pub fn in_folder(folder: &Path) -> Option<Arc<Self>> {
        static MANIFESTS: Memo<Arc<Manifest>> = Memo::new();
        MANIFESTS.parsed(&folder.join(MANIFEST), |text| Arc::new(toml::from_str(text).unwrap_or_default()))
    }
}

impl CargoPackage {
    /// Where its build script is, or would be, relative to its folder.
    pub fn build_script(&self) -> Option<&str> {
        match &self.build {
            Some(toml::Value::String(path)) => Some(path),
            Some(toml::Value::Boolean(false)) => None,
            _ => Some("build.rs"),
        }
    }
}

impl Workspace {
    fn excludes(&self, top: &Path, package: &Path) -> bool {
        let covers = |paths: &[PathBuf]| paths.iter().any(|path| package.starts_with(top.join(path)));
        covers(&self.exclude) && !covers(&self.members)
    }
}

/// The top of the workspace that holds `folder`. It may lie above the checkout.
pub fn workspace_of(folder: &Path, checkout: &Checkout) -> Option<PathBuf> {
    let mut manifests = checkout.upward(folder).filter_map(|folder| Some((folder, Manifest::in_folder(folder)?)));
    let (package, manifest) = manifests.next()?;
    if manifest.workspace.is_some() {
        return Some(package.to_owned());
    }
    if let Some(named) =
        manifest.package.as_ref().and_then(|own| package.join(own.workspace.as_ref()?).canonicalize().ok())
    {
        return Some(named);
    }
    let holder = manifests.find(|(top, outer)| outer.workspace.as_ref().is_some_and(|it| !it.excludes(top, package)));
    Some(holder.map_or(package, |(top, _)| top).to_owned())
}
