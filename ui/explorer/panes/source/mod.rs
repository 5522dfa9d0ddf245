//! The source pane: a window onto a file, with a cursor. Reading, previews and replays all use this one.

mod labels;
mod lines;
pub mod motion;
mod pane;
mod strips;
mod view;

pub use pane::{Dress, SourcePane, Stage};
pub use view::View;
