//! Offsets to positions, many at a time.

use std::ops;

use super::{Offset, Text, utf16_len};
use crate::seam::{Position, Range};

/// Counts from the last answer, not from the start of the line: minified code is one line with all the names in it.
pub struct Positions<'a> {
    text: &'a Text,
    last: (usize, Position),
}

impl<'a> Positions<'a> {
    pub fn new(text: &'a Text) -> Self {
        Self { text, last: (0, Position::default()) }
    }

    pub fn range(&mut self, span: ops::Range<usize>) -> Range {
        Range { start: self.position(span.start), end: self.position(span.end) }
    }

    fn position(&mut self, offset: usize) -> Position {
        let source = self.text.as_str();
        let offset = source.floor_char_boundary(offset);
        let line = self.text.line_of(Offset(offset));
        let (from, last) = self.last;
        let character = if line != last.line {
            utf16_len(&source[self.text.line_start(line).0..offset])
        } else if offset >= from {
            last.character + utf16_len(&source[from..offset])
        } else {
            last.character - utf16_len(&source[offset..from])
        };
        self.last = (offset, Position::new(line, character));
        self.last.1
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]
        #[test]
        fn any_order_gives_the_text_s_own_positions(string in "[aé😀\n]{0,30}", offsets in prop::collection::vec(0usize..99, 9)) {
            let text = Text::new(string);
            let mut positions = Positions::new(&text);
            for offset in offsets {
                prop_assert_eq!(positions.position(offset), text.position(Offset(offset)));
            }
        }
    }
}
