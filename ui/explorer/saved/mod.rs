//! Trails that outlast the explorer: how they are stored, and how they are handed to someone else.

mod folder;
mod format;
mod handover;

pub use folder::{Kept, TrailFolder};
pub use format::{SavedList, SavedPlace, SavedStop, SavedTrail};
pub use handover::Handover;
