//! The one-based `lsp` tool. It alone owns what a model sees: name, guidance, schema and text.
//!
//! It must never know which provider answers, or read a file.

mod call;
mod cursor;
mod render;
mod schema;

pub use call::{Call, Limits};
pub use cursor::{Cursor, Place};
pub use render::{NO_HOVER, NO_RESULTS, display_path, error_text, locations_by_file, render};
pub use schema::{DESCRIPTION, GUIDANCE, NAME, schema};
