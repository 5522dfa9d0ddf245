//! Agents against real servers.
