//! The parts that screens are made of. Each owns its state, is told its area when it settles, and draws itself.

mod export;
mod field;
pub mod list;
mod markdown;
pub mod pattern;
pub mod picker;
mod prose;
mod result;
mod scroll;
pub mod source;
mod text;
mod update;

pub use export::Export;
pub use field::{Prompt, Typed};
pub use prose::Prose;
pub use result::{FRAME, ResultPane, Status};
pub use text::{TextPane, extent};
pub use update::{Content, Reply, Update};
