//! The commands for agents: `mcp`, and `replay` as text.
