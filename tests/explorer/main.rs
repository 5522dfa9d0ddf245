//! The real binary in a real pseudo-terminal.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod calls;
mod config;
mod lifecycle;
mod reading;
mod replay;
#[path = "../support/screen.rs"]
mod screen;
mod starting;
#[path = "../support/mod.rs"]
mod support;

use support::Workspace;

/// The scripted server takes a word's first occurrence for its definition.
fn shop() -> Workspace {
    Workspace::new(&[
        ("a_price.py", "def total(items):\n    return sum(items)\n"),
        ("cart.py", "def checkout(items):\n    label = '😀😀😀'; due = total(items)\n    return due\n"),
    ])
}
