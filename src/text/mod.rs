//! A decoded file, its lines, and the conversion between offsets and positions.
//!
//! It must never know a workspace, a provider or a screen.

mod lines;
mod positions;
mod read;
mod visible;
mod word;

pub use lines::{Offset, Text, offset_in_line, utf16_len};
pub use positions::Positions;
pub use read::{ReadError, read, read_holding};
pub use visible::{placeholder, visible, visible_line};
pub use word::{identifier_at, identifiers, is_identifier_char, whole_words};
