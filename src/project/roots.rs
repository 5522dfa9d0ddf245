//! Which folder a server is given as its root.

use std::path::{Path, PathBuf};

use super::checkout::Checkout;
use super::database::Database;
use super::{cargo, python};
use crate::language::{Language, Roots};

/// The files that one process of a server answers for. Every path is canonical.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Project {
    pub workspace: PathBuf,
    /// At or under the checkout.
    pub root: PathBuf,
    pub(super) checkout: Checkout,
}

impl Project {
    /// A file outside `workspace` gets the workspace itself.
    pub fn of(file: &Path, workspace: &Path) -> Self {
        let checkout = Checkout::of(file, workspace);
        let found = Language::of(file).zip(file.parent()).filter(|_| file.starts_with(workspace));
        let root = found.and_then(|(language, folder)| root_of(language, folder, &checkout));
        Self::within(checkout, root, workspace)
    }

    fn within(checkout: Checkout, root: Option<PathBuf>, workspace: &Path) -> Self {
        let root = root.filter(|root| root.starts_with(&checkout.top)).unwrap_or_else(|| checkout.top.clone());
        Self { workspace: workspace.to_owned(), root, checkout }
    }

    /// The project around this one, where `file` may import from it without saying so, as a Python example does.
    pub fn around(&self, file: &Path) -> Option<Self> {
        let above = self.root.parent().filter(|_| self.root != self.checkout.top)?;
        let language = Language::of(file).filter(|language| language.projects.roots == Roots::PythonProject)?;
        Some(Self::within(self.checkout.clone(), root_of(language, above, &self.checkout), &self.workspace))
    }

    /// The tree that is watched: the workspace, or a worktree in it.
    pub fn checkout(&self) -> &Path {
        &self.checkout.top
    }

    pub fn is_in_worktree(&self) -> bool {
        self.checkout.is_worktree
    }

    pub fn python_environment(&self) -> Option<PathBuf> {
        self.checkout.inside(&self.root).find_map(python::environment_in)
    }

    pub fn compile_database(&self) -> Option<Database> {
        Database::nearest(&self.root, &self.checkout).map(|(_, database)| database)
    }

    /// It lies above the root when the workspace is only a part of it.
    pub fn cargo_workspace(&self) -> Option<PathBuf> {
        cargo::workspace_of(&self.root, &self.checkout)
    }
}

fn root_of(language: &Language, folder: &Path, checkout: &Checkout) -> Option<PathBuf> {
    let has_manifest = |folder: &&Path| language.projects.manifests.iter().any(|name| folder.join(name).exists());
    let nearest = || checkout.inside(folder).find(has_manifest);
    match language.projects.roots {
        Roots::Checkout => None,
        Roots::NearestManifest => nearest().map(Path::to_owned),
        Roots::CargoWorkspace => match nearest()? {
            package if package.join(cargo::MANIFEST).exists() => cargo::workspace_of(package, checkout),
            other => Some(other.to_owned()),
        },
        Roots::PythonProject => python::root_of(folder, checkout).map(Path::to_owned),
        Roots::CompileDatabase => Database::nearest(folder, checkout).map(|(top, _)| top.to_owned()),
    }
}
