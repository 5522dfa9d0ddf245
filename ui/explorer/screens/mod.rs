//! What fills the terminal between the top row and the footer. A screen arranges panes and passes keys to them.

mod agent_text;
mod help;
mod page;
pub mod read;
pub mod replay;
mod screen;
mod servers;

pub use agent_text::AgentText;
pub use help::Help;
pub use screen::{Acted, Footer, Gesture, Screen};
pub use servers::ServersScreen;
