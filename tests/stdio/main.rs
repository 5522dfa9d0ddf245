//! The stdio provider against the scripted server.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod answers;
mod faults;
mod fresh;
mod lifecycle;
mod projects;
mod rig;
mod settled;
#[path = "../support/mod.rs"]
mod support;
