//! The provider that asks a language server over its standard input and output.
//!
//! Only settled answers leave it, and they reflect the disk. No protocol type leaks out, and it must never know a
//! config format or a screen.

mod columns;
mod connection;
mod framing;
mod freshness;
mod includers;
mod incoming;
mod locations;
mod outgoing;
mod process;
mod project;
mod protocol;
mod provider;
mod quirks;
mod readiness;
mod remarks;
mod results;
mod server;
mod settings;
mod status;
mod worker;

pub use provider::StdioProvider;
pub use quirks::counts_code_points;
pub use settings::{Settings, is_secret_name, resolve_command};
