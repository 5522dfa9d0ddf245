//! The environment variables that several parts read.

use std::path::PathBuf;

/// `$DSH_HOME`, else `~/.dsh`.
pub fn dsh_home() -> Option<PathBuf> {
    let named = std::env::var_os("DSH_HOME").filter(|home| !home.is_empty());
    named.and_then(|home| std::path::absolute(home).ok()).or_else(|| Some(std::env::home_dir()?.join(".dsh")))
}

/// Whether `NO_COLOR` is set and not empty.
pub fn refuses_colour() -> bool {
    std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
}
