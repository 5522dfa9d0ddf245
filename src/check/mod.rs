//! Findings about a config, as data.
