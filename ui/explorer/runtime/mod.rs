//! The loop, and the real things around it: the terminal, its input, the disk and the host.

mod clipboard;
mod console;
mod decoder;
mod editor;
mod event_loop;

mod keyboard;
mod machine;
mod session;
mod terminal;

pub use console::Look;
pub use decoder::background_from_environment;
pub use event_loop::Ending;
#[cfg(test)]
pub use event_loop::{Console, run};
pub use machine::{Machine, load, trails_of};
pub use session::run_in_terminal;
