//! One-based positions. They are converted to and from the seam's here and only here.

use std::fmt;
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::seam::{Code, Error, Position};

/// A one-based line, and a one-based column in UTF-16 units. Shown as `LINE:COL`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Cursor {
    pub line: NonZeroU32,
    pub character: NonZeroU32,
}

impl From<Position> for Cursor {
    fn from(position: Position) -> Self {
        let one_based = |value| NonZeroU32::MIN.saturating_add(value);
        Self { line: one_based(position.line), character: one_based(position.character) }
    }
}

impl From<Cursor> for Position {
    fn from(cursor: Cursor) -> Self {
        Self::new(cursor.line.get() - 1, cursor.character.get() - 1)
    }
}

impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.line, self.character)
    }
}

/// `PATH[:LINE[:COL]]` as a person types or pastes it. A final colon, as compilers print, is dropped.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Place {
    pub path: PathBuf,
    pub line: Option<NonZeroU32>,
    pub character: Option<NonZeroU32>,
}

impl Place {
    /// The column defaults to 1.
    pub fn cursor(&self) -> Option<Cursor> {
        Some(Cursor { line: self.line?, character: self.character.unwrap_or(NonZeroU32::MIN) })
    }
}

impl FromStr for Place {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let mut path = text.strip_suffix(':').unwrap_or(text);
        let (mut line, mut character) = (None, None);
        while let Some((rest, digits)) = path.rsplit_once(':')
            && character.is_none()
            && let unsigned = digits.strip_prefix('-').unwrap_or(digits)
            && !unsigned.is_empty()
            && unsigned.bytes().all(|byte| byte.is_ascii_digit())
        {
            let number = digits.parse().map_err(|_| {
                Error::new(Code::InvalidArguments, format!("{digits} is no line or column: both count from 1"))
            })?;
            (path, line, character) = (rest, Some(number), line);
        }
        Ok(Self { path: path.into(), line, character })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn places_are_split_from_the_right() {
        for (text, path, cursor) in [
            ("a.rs", "a.rs", None),
            ("a.rs:7", "a.rs", Some("7:1")),
            ("a.rs:7:3:", "a.rs", Some("7:3")),
            ("a:1:7:3", "a:1", Some("7:3")),
            ("a:b.rs", "a:b.rs", None),
        ] {
            let place: Place = text.parse().unwrap();
            assert_eq!(place.path, PathBuf::from(path));
            assert_eq!(place.cursor().map(|cursor| cursor.to_string()).as_deref(), cursor);
        }
        for bad in ["a.rs:0:1", "a.rs:1:0", "a.rs:-1:2", "a.rs:99999999999"] {
            assert_eq!(bad.parse::<Place>().unwrap_err().code, Code::InvalidArguments);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]
        #[test]
        fn a_cursor_is_one_more_than_its_position(line in 0..u32::MAX, character in 0..u32::MAX) {
            let cursor = Cursor::from(Position::new(line, character));
            prop_assert_eq!(cursor.to_string(), format!("{}:{}", line + 1, character + 1));
            prop_assert_eq!(Position::from(cursor), Position::new(line, character));
        }
    }
}
