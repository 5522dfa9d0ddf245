//! The only way to ask: from a root and some flags to providers, with trust, complete answers and recording.
//!
//! It must never know a protocol or a screen, and nothing of an untrusted workspace may run through it.

mod ask;
mod complete;
mod error;
mod explain;
mod further;
mod options;
mod presets;
mod programs;
mod remedy;
mod routes;
mod setup;
mod state;
mod trust;
mod unfinished;

pub use ask::{Asking, Mode};
pub use complete::Interim;
pub use error::HostError;
pub use options::{Options, Purpose, Wait, config_dir, state_dir};
pub use presets::{install_command, servers as preset_servers};
pub use remedy::{args_line, how_to_route};
pub use routes::Slot;
pub use setup::{Layer, Setup};
pub use state::{Host, ProviderInfo};
pub use trust::revoke_trust;
