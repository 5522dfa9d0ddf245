//! From text with roles to cells. It knows no pane.

mod canvas;
pub mod geometry;
pub mod glyph;
pub mod rich;
mod runs;
pub mod theme;

pub use canvas::{Canvas, Mark};
pub use rich::{Line, Span, count, span};
pub use runs::{Run, Runs, Snippet, role_at};
pub use theme::Role;
