//! Tests against real language servers. `scripts/test-real` installs them and runs this; a missing one is a failure.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod agents;
mod calls;
mod config;
mod explorer;
mod layouts;
mod projects;
#[path = "../cli/run.rs"]
mod run;
mod servers;
#[path = "../support/mod.rs"]
mod support;
