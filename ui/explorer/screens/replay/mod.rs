//! The replay screen: an agent's log, played on the source.

mod again;
mod facts;
mod feed;
mod layout;
mod player;
mod rows;
mod scene;
mod screen;

pub use player::Mode;
pub use screen::ReplayScreen;
