//! Tests against real language servers. `scripts/test-real` installs them and runs this; a missing one is a failure.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod agents;
mod config;
mod explorer;
mod projects;
mod servers;
#[path = "../support/mod.rs"]
mod support;
