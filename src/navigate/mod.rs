//! Questions that take several queries: a symbol by its name, trees of calls, and the type of a value.
//!
//! They are built on the four operations and on syntax trees, so they work with every server and with none.

mod callees;
mod callers;
mod forms;
mod grow;
mod hop;
mod level;
mod listing;
mod name;
mod overview;
mod paths;
mod render;
mod tool;
mod tree;
mod types;
mod walker;

pub use grow::Reach;
pub use hop::{CallSite, Direction, Edge, Hop};
pub use listing::{Listed, Listing, MAX_PLACES};
pub use name::{Name, NameError};
pub use overview::Overview;
pub use render::{indented, mermaid};
pub use tool::{DESCRIPTION, NAME, answer, schema};
pub use tree::{Cut, Node, Tree};
pub use walker::{Asker, Walker};
