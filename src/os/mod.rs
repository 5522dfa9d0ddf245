//! All that is specific to an operating system. Linux is the one that is tested.
//!
//! It must never know another layer.

pub mod activity;
pub mod environment;
pub mod files;
pub mod folders;
pub mod group;
pub mod memory;
pub mod replace;
pub mod signals;
