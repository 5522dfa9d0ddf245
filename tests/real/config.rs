//! Configs against real servers and Node.
