//! The config dialect, `--dump-config`, `check` and reloading.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod broken;
mod check;
mod dialect;
mod dump;
mod reload;
#[path = "../cli/run.rs"]
mod run;
#[path = "../support/mod.rs"]
mod support;
