//! From `cordis.yml` to a table of servers in which every value remembers its file and line.
//!
//! Reading has two steps. A [`Draft`] follows groups, includes and patches, and runs nothing. Only
//! [`Draft::evaluate`] runs `!!js`. This layer must never know a workspace's trust or start a server.

mod compose;
mod dump;
mod fields;
mod mask;
mod names;
mod node;
mod origin;
mod patch;
mod problem;
mod profile;
mod script;
mod secrets;
mod server;
mod table;
mod yaml;

pub use compose::{Draft, Input, MAX_FILE_BYTES};
pub use dump::dump;
pub use mask::{command_line, mask_secrets_of, masked_args, masked_env};
pub use names::{Package, nearest};
pub use node::Node;
pub use origin::{Origin, SourceFile, Spot};
pub use problem::{Problem, Severity, Style, render_problems};
pub use profile::dsh_home;
pub use script::absolute_entries;
pub use server::{Server, read_servers};
pub use table::Table;
pub use yaml::parse;
