//! The full-screen explorer. `docs/architecture.md` follows a key through it.
//!
//! Screens are made of panes, and each owns its state. Whatever may take time is a job, which its pane holds.

mod app;
mod chrome;
mod command;
mod context;
mod highlight;
mod input;
mod keymap;
mod launch;
mod lists;
mod paint;
mod panes;
mod place;
mod replay_command;
mod runtime;
mod saved;
mod screens;
mod settings;
mod store;
#[cfg(test)]
mod tests;
mod work;

pub use command::{Args, run};
pub use replay_command::{DemoArgs, ReplayArgs, demo, replay};
