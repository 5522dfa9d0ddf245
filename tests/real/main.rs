//! Tests against real language servers.
