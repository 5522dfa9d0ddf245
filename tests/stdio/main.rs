//! The stdio provider against the scripted server.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod answers;
mod rig;
#[path = "../support/mod.rs"]
mod support;
