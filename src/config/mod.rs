//! `cordis.yml`, read into a table of servers.
