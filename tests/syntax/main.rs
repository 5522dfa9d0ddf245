//! The provider that answers by name, and outlines.
#![allow(clippy::unwrap_used, clippy::panic)]

mod definition;
mod fixture;
mod hover;
mod implementations;
mod limits;
mod outline;
mod proportion;
mod references;
#[path = "../support/mod.rs"]
mod support;
