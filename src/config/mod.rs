//! From config files to server definitions in which every value remembers its file and line.
//!
//! A [`ServerDefinition`] knows no format. [`parse`] reads YAML or JSON into [`Node`]s, and the reader of a dialect,
//! such as `dsh`, turns those into definitions. This layer must never know a workspace's trust or start a server.

mod definition;
mod dsh;
mod fields;
mod mask;
mod nearest;
mod node;
mod origin;
mod problem;
mod secrets;
mod spans;
mod yaml;
mod yaml_problems;

pub use definition::{Field, Origins, ServerDefinition};
pub use dsh::{Draft, Input, Package, Table, absolute_entries, dump, read_servers};
pub use mask::{command_line, mask_secrets_of, masked_args, masked_env};
pub use nearest::{closeness, nearest};
pub use node::Node;
pub use origin::{MAX_FILE_BYTES, Origin, SourceFile};
pub use problem::{Problem, Severity, Style, render_problems};
pub use yaml::parse;
