//! Agent logs, recordings, the MCP server, and replays as text.

#![allow(clippy::unwrap_used, clippy::panic)]

mod demo;
mod difference;
mod dsh;
mod fuzz;
mod logs;
mod mcp;
mod recording;
mod replay;
mod streaming;
#[path = "../support/mod.rs"]
mod support;
