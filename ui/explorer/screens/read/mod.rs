//! The screen for reading: the source, the answers about one symbol, and the trail.

mod actions;
mod crumbs;
mod hints;
mod keeping;
mod layout;
mod lookup;
mod message;
mod mouse;
mod navigator;
mod overlay;
mod parts;
mod results;
mod saver;
mod screen;
mod side;
mod subject;
mod tabs;
mod trail;

pub use parts::ReadScreen;
