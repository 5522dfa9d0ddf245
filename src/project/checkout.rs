//! The folders in which a project is looked for.

use std::path::{Path, PathBuf};

use crate::workspace::{checkout_of, is_linked_worktree};

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Checkout {
    /// Canonical. No project root lies above it.
    pub top: PathBuf,
    pub is_worktree: bool,
}

impl Checkout {
    pub fn of(file: &Path, workspace: &Path) -> Self {
        let top = checkout_of(file, workspace);
        Self { is_worktree: is_linked_worktree(&top), top }
    }

    /// `folder` and those above it, up to the top.
    pub fn inside<'a>(&self, folder: &'a Path) -> impl Iterator<Item = &'a Path> {
        folder.ancestors().take_while(|folder| folder.starts_with(&self.top))
    }

    /// Goes on past the top, as build tools do. What lies above a worktree describes another checkout.
    pub fn upward<'a>(&self, folder: &'a Path) -> impl Iterator<Item = &'a Path> {
        folder.ancestors().take_while(|folder| !self.is_worktree || folder.starts_with(&self.top))
    }
}
