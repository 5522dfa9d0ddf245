//! How much text is worth parsing.

use std::time::Duration;

/// Larger files are parsed whole only on request: a tree takes about twenty times the memory of its text.
pub const CHEAP_BYTES: u64 = 1_000_000;
/// Larger files are never parsed.
pub const MAX_BYTES: u64 = 32_000_000;

/// How much an outline is worth.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// Nobody asked for it: up to [`CHEAP_BYTES`].
    Cheap,
    /// Up to [`MAX_BYTES`].
    Requested,
}

impl Effort {
    /// The most bytes, and the most time: a grammar can be very slow on text that is not its language.
    pub(super) fn limits(self) -> (u64, Duration) {
        match self {
            Self::Cheap => (CHEAP_BYTES, Duration::from_secs(10)),
            Self::Requested => (MAX_BYTES, Duration::from_secs(60)),
        }
    }
}
