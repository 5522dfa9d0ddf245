//! Keys to actions, with the user's own bindings on top.

mod bindings;
mod key;
mod table;

pub use bindings::{Keymap, Lookup, sections};
pub use key::{Key, Sequence};
pub use table::{Action, IN_REPLAY, MOUSE, Scope};
