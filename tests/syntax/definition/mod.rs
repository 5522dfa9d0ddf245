//! Definitions, by the way that each is found.

mod imports;
mod members;
mod ranking;
mod scopes;
