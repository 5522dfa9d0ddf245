//! Agent logs, recordings, the MCP server, and replays as text.

#![allow(clippy::unwrap_used, clippy::panic)]

mod difference;
mod dsh;
mod logs;
mod recording;
mod streaming;
