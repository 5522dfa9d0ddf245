//! The Servers screen: how each provider is set up, and what it has done.

mod report;
mod screen;

pub use screen::ServersScreen;
