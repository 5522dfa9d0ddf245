//! Everything that takes time, and everything outside the program.

mod jobs;
mod world;

pub use jobs::{Job, Jobs, Work};
pub use world::{Mending, News, Setup, World};
