//! A decoded file, its lines, and the conversion between offsets and positions.
//!
//! It must never know a workspace, a provider or a screen.

mod digest;
mod lines;
mod read;
mod utf16;
mod visible;
mod word;

pub use digest::sha256_hex;
pub use lines::{Offset, Text};
pub use read::{ReadError, read, read_holding};
pub use utf16::{offset_in_line, utf16_len};
pub use visible::{placeholder, visible, visible_json, visible_line};
pub use word::{identifier_at, identifiers, is_identifier_char, whole_words};
