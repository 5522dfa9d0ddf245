//! How the tool presents itself to a model.

use serde_json::{Value, json};

use crate::seam::Operation;

pub const NAME: &str = "lsp";

pub const DESCRIPTION: &str = "Ask a language server about the symbol at a position: where it is defined, \
    where it is used, what implements it, or its type and documentation. Read-only. \
    Locations come back as path:line:character, one per line.";

pub const GUIDANCE: &str = "Use text search to find a name, then `lsp` to learn what that name means. \
    A language server beats text search when a name is common, shadowed, re-exported or reached through a type, \
    and when you need every caller before a change. \
    `line` and `character` are one-based, and `character` counts UTF-16 units: put it on the name itself, \
    since a position beside a name finds nothing. References include the declaration. \
    The first call may wait while the server loads the project.";

/// The JSON Schema of a [`Call`](super::Call).
pub fn schema() -> Value {
    json!({
        "type": "object",
        "properties": {
            "operation": {"type": "string", "enum": Operation::ALL, "description": "What to ask about the symbol."},
            "file_path": {"type": "string", "description": "Relative to the workspace root, or absolute."},
            "line": {"type": "integer", "minimum": 1, "description": "One-based."},
            "character": {"type": "integer", "minimum": 1, "description": "One-based, in UTF-16 units."},
        },
        "required": ["operation", "file_path", "line", "character"],
        "additionalProperties": false,
    })
}
