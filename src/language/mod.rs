//! What is known of each language apart from its grammar: its files, its projects, its tests and a sample.
//!
//! It must never know a server, a syntax tree or a config.

mod files;
mod row;
mod switches;
mod table;
mod testing;

pub use files::{is_stub, routing_extension, script_extension};
pub use row::{Dialect, Holder, Language, Projects, Roots, Sample, Switches};
pub use table::LANGUAGES;
pub use testing::{is_test_path, test_lines};
