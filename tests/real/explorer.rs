//! The explorer against real servers.
