//! The library behind the `symwalk` binary. `docs/architecture.md` gives each layer's invariants.

pub mod seam;
pub mod text;
pub mod tool;
pub mod workspace;
