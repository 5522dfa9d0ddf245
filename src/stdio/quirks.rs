//! Where a known server departs from the protocol without saying so. It is known by what it announces.

use super::columns::ServerColumns;
use crate::seam::{QueryResult, ServerInfo};

#[derive(Debug, Clone, Copy, Default)]
pub struct Quirks {
    pub columns: ServerColumns,
    /// It ignores our word that a file was created, and forgets the file again when it is closed.
    pub misses_new_files: bool,
    /// Once it has seen that a file is deleted, it may never take the file back into its project.
    pub misses_restored_files: bool,
    /// It loads in one go, so a short rest already shows that it is done.
    pub loads_without_pause: bool,
    /// It answers from the open file as soon as that is parsed. Its progress is only for its index of the other files.
    pub indexes_in_background: bool,
    /// It sits out its own timers before it answers `shutdown`, and has nothing to save.
    pub slow_to_shut_down: bool,
}

impl Quirks {
    pub fn of(server: &ServerInfo, commands: &[&str]) -> Self {
        match server.name.as_deref() {
            Some("basedpyright") => Self { misses_new_files: true, ..Self::default() },
            Some("clangd") => Self { indexes_in_background: true, ..Self::default() },
            Some("gopls") => Self { slow_to_shut_down: true, ..Self::default() },
            Some("pylsp") => Self { columns: ServerColumns::CodePoint, ..Self::default() },
            Some("sumneko.lua") => Self { misses_new_files: true, loads_without_pause: true, ..Self::default() },
            // typescript-language-server gives no name.
            _ => Self {
                misses_restored_files: commands.iter().any(|command| command.starts_with("_typescript.")),
                ..Self::default()
            },
        }
    }
}

/// Whether the server knows nothing of the name. Python's servers then give a hover whose type is `Unknown`.
pub fn is_unresolved(result: &QueryResult) -> bool {
    match result {
        QueryResult::Hover { hover: Some(hover) } => {
            hover.contents.lines().any(|line| line == "Unknown" || line.ends_with(": Unknown"))
        }
        _ => result.is_empty(),
    }
}

/// Whether the provider converts this server's columns, which other clients take for UTF-16.
pub fn counts_code_points(server: &ServerInfo) -> bool {
    Quirks::of(server, &[]).columns == ServerColumns::CodePoint
}
