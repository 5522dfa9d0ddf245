//! The colours of a line of code.

use std::sync::Arc;

use super::theme::Role;

/// A line's bytes up to `end` that earlier runs do not cover.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Run {
    pub end: usize,
    pub role: Role,
}

pub type Runs = Arc<[Run]>;

pub fn role_at(runs: &[Run], byte: usize) -> Role {
    runs.iter().find(|run| byte < run.end).map_or(Role::Text, |run| run.role)
}

/// Code that stands alone: a row of a list, or a block of a hover.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Snippet {
    /// A file name or a language.
    pub language: Arc<str>,
    pub text: Arc<str>,
}
