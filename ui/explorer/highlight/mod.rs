//! Colour, on a thread of its own: text is drawn first and never waits for it.

mod painter;
mod parser;
mod roles;
mod task;
mod worker;

pub use task::{Coloured, Revision, Task, language_of};
pub use worker::Highlighter;
#[cfg(test)]
pub use worker::Worker;
