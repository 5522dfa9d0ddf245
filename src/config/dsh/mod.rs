//! The dialect of DeepSeek Harness: rows, patches, profiles and `!!js`.
//!
//! Reading has two steps. A [`Draft`] follows groups, includes and patches, and runs nothing. Only
//! [`Draft::evaluate`] runs `!!js`.

mod compose;
mod dump;
mod package;
mod patch;
mod profile;
mod script;
mod server;
mod table;

pub use compose::{Draft, Input};
pub use dump::dump;
pub use package::Package;
pub use script::absolute_entries;
pub use server::read_servers;
pub use table::Table;
