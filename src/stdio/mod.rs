//! The provider that asks a language server over its standard input and output.
//!
//! Only settled answers leave it, and they reflect the disk. No protocol type leaks out, and it must never know a
//! config format or a screen.

mod columns;
mod connection;
mod context;
mod dependencies;
mod disk;
mod final_definition;
mod framing;
mod freshness;
mod hold;
mod incoming;
mod launch;
mod locations;
mod outgoing;
mod process;
mod protocol;
mod provider;
mod pulse;
mod question;
mod quirks;
mod readiness;
mod remarks;
mod results;
mod server;
mod settings;
mod status;
mod stored_index;
mod worker;

pub use hold::Hold;
pub use provider::StdioProvider;
pub use quirks::counts_code_points;
pub use settings::{Settings, is_secret_name, resolve_command};
