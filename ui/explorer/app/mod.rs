//! The whole explorer without its terminal: it takes input, settles, and draws.

mod frame;
mod keys;
mod news;
mod stack;

pub use stack::{App, Opening};
