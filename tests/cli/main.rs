//! The command line, through the real binary and the scripted server.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod calls;
mod complete;
mod discovery;
mod manual;
mod names;
mod query;
mod run;
#[path = "../support/screen.rs"]
mod screen;
#[path = "../support/mod.rs"]
mod support;
mod terminal;
mod trust;
