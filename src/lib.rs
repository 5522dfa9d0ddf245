//! The library behind the `symwalk` binary. `docs/architecture.md` gives each layer's invariants.

pub mod check;
pub mod config;
pub mod host;
pub mod language;
pub mod log;
pub mod navigate;
pub mod os;
pub mod project;
pub mod seam;
pub mod stdio;
pub mod syntax;
pub mod text;
pub mod tool;
pub mod workspace;
