//! What all screens share: the texts of files with their colours and outlines, and what is known of the servers.

mod anchor;
mod changed;
mod colours;
mod document;
mod files;
mod outlines;
mod server_log;
mod servers;

pub use anchor::{Anchor, SeenMark, fingerprint};
pub use changed::Changed;
pub use colours::{Colours, Painted};
pub use document::{Document, Excerpt};
pub use files::{Files, Need};
pub use outlines::{Outlines, depth, full_name, parent_name, symbol_above};
pub use server_log::ServerLog;
pub use servers::{AskingTrust, Servers};
