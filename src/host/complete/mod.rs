//! Checking a server's answer against the other occurrences of the name in the root.
//!
//! A server answers for the part of the project that it has loaded. Each occurrence that it did not list is a *doubt*.
//! Asking from a doubt makes the server load whatever holds it, and the doubt is then confirmed, refuted or left
//! unconfirmed. One mechanism serves all servers.

mod completion;
mod copies;
mod implementations;
mod inquiry;
mod outcome;
mod places;
mod references;
mod search;

pub use completion::Completion;
pub use inquiry::Servers;
pub use outcome::{Interim, Listener};
pub use places::Spot;
