//! Text with an index of its lines.

use std::borrow::Cow;

use super::word::identifier_at;
use crate::seam::{Code, Error, Position, Range};

/// Bytes from the start of a [`Text`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Offset(pub usize);

/// Lines end at LF, CRLF and CR, nowhere else. Text that ends in a line end has an empty last line.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Text {
    string: String,
    line_starts: Vec<u32>,
    replaced: bool,
}

impl Text {
    /// The index holds 32-bit offsets.
    pub const MAX_BYTES: u64 = 1 << 30;

    pub fn new(string: impl Into<String>) -> Self {
        let string = string.into();
        let bytes = string.as_bytes();
        let ends = memchr::memchr2_iter(b'\n', b'\r', bytes);
        let ends = ends.filter(|&at| bytes[at] == b'\n' || bytes.get(at + 1) != Some(&b'\n'));
        let line_starts = std::iter::once(0).chain(ends.map(|at| at as u32 + 1)).collect();
        Self { string, line_starts, replaced: false }
    }

    /// Drops a BOM, reads UTF-16 that has one, and replaces invalid bytes. `None` if the text holds NUL.
    pub fn decode(bytes: Vec<u8>) -> Option<Self> {
        let (decoded, _, replaced) = encoding_rs::UTF_8.decode(&bytes);
        let string = match decoded {
            // Borrowed whole, the bytes are the text already: keep their buffer.
            Cow::Borrowed(text) if text.len() == bytes.len() => String::from_utf8(bytes).ok()?,
            decoded => decoded.into_owned(),
        };
        memchr::memchr(0, string.as_bytes()).is_none().then(|| Self { replaced, ..Self::new(string) })
    }

    pub fn as_str(&self) -> &str {
        &self.string
    }

    /// Whether decoding replaced invalid bytes.
    pub fn replaced(&self) -> bool {
        self.replaced
    }

    /// Lines as a person counts them: the empty one after a final line end is left out. At least 1.
    pub fn line_count(&self) -> u32 {
        let count = self.line_starts.len() as u32;
        let ends_in_break = self.line_starts.last().is_some_and(|&start| start as usize == self.string.len());
        (count - u32::from(ends_in_break)).max(1)
    }

    /// The start of a zero-based line, or the end of the text past the last one.
    pub fn line_start(&self, line: u32) -> Offset {
        Offset(self.line_starts.get(line as usize).map_or(self.string.len(), |&start| start as usize))
    }

    /// A zero-based line without its line end; empty past the last one.
    pub fn line(&self, line: u32) -> &str {
        let span = self.line_start(line).0..self.line_start(line.saturating_add(1)).0;
        self.string[span].trim_end_matches(['\n', '\r'])
    }

    pub fn line_of(&self, offset: Offset) -> u32 {
        self.line_starts.partition_point(|&start| start as usize <= offset.0) as u32 - 1
    }

    /// Clamped to the text, to the line, and to the start of a character.
    pub fn offset(&self, position: Position) -> Offset {
        Offset(self.line_start(position.line).0 + offset_in_line(self.line(position.line), position.character))
    }

    /// Clamped like [`Text::offset`].
    pub fn position(&self, offset: Offset) -> Position {
        let line = self.line_of(offset);
        let text = self.line(line);
        let column = text.floor_char_boundary(offset.0 - self.line_start(line).0);
        Position::new(line, utf16_len(&text[..column]))
    }

    pub fn range(&self, start: Offset, end: Offset) -> Range {
        Range { start: self.position(start), end: self.position(end) }
    }

    /// The bytes of the identifier that is at a position, or that ends there.
    pub fn word_at(&self, position: Position) -> Option<std::ops::Range<usize>> {
        let Offset(at) = self.offset(position);
        identifier_at(&self.string, at).or_else(|| identifier_at(&self.string, at.checked_sub(1)?))
    }

    /// The text of a range, clamped.
    pub fn slice(&self, range: Range) -> &str {
        let start = self.offset(range.start).0;
        &self.string[start..self.offset(range.end).0.max(start)]
    }

    /// Refuses a position past the end of the text or of its line. The message counts from one, as people do.
    pub fn require(&self, position: Position, name: &std::path::Path) -> Result<(), Error> {
        let (name, line, lines) = (name.display(), u64::from(position.line) + 1, self.line_count());
        let (column, last) = (u64::from(position.character) + 1, u64::from(utf16_len(self.line(position.line))) + 1);
        let problem = if position.line >= lines {
            format!("line {line} is past the end of {name}, whose last line is {lines}")
        } else if column > last {
            format!("column {column} is past the end of {name}:{line}, which ends at column {last}")
        } else {
            return Ok(());
        };
        Err(Error::new(Code::InvalidPosition, problem))
    }
}

pub fn utf16_len(text: &str) -> u32 {
    if text.is_ascii() { text.len() as u32 } else { text.chars().map(|c| c.len_utf16() as u32).sum() }
}

/// The byte at which a UTF-16 column starts, clamped to the line and to the start of a character.
pub fn offset_in_line(line: &str, column: u32) -> usize {
    let if_ascii = line.len().min(column as usize);
    if line.as_bytes()[..if_ascii].is_ascii() {
        return if_ascii;
    }
    let mut units = 0;
    for (at, c) in line.char_indices() {
        units += c.len_utf16() as u32;
        if units > column {
            return at;
        }
    }
    line.len()
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn lines(text: &Text) -> Vec<&str> {
        (0..text.line_count()).map(|line| text.line(line)).collect()
    }

    #[test]
    fn there_are_three_kinds_of_line_end() {
        assert_eq!(
            lines(&Text::new("a\nb\r\nc\rd\u{c}\u{b}\u{2029}e\n\r")),
            ["a", "b", "c", "d\u{c}\u{b}\u{2029}e", ""]
        );
        assert_eq!(lines(&Text::new("")), [""]);
    }

    #[test]
    fn files_as_people_save_them_decode_alike() {
        let utf16: Vec<u8> = "\u{feff}é = 1\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in ["é = 1\n".into(), "\u{feff}é = 1\r\n".into(), utf16] {
            let text = Text::decode(bytes).unwrap();
            assert_eq!((lines(&text), text.replaced()), (vec!["é = 1"], false));
        }
        let latin1 = Text::decode(b"# caf\xe9\n".to_vec()).unwrap();
        assert_eq!((latin1.line(0), latin1.replaced()), ("# caf\u{fffd}", true));
        assert_eq!(Text::decode(b"a\0b".to_vec()), None);
    }

    #[test]
    fn positions_count_utf16_and_are_clamped() {
        let text = Text::new("😀😀😀x\nend");
        assert_eq!(text.position(Offset(12)), Position::new(0, 6));
        assert_eq!(text.offset(Position::new(0, 3)), Offset(4));
        assert_eq!(text.offset(Position::new(0, 99)), Offset(13));
        assert_eq!(text.offset(Position::new(u32::MAX, 1)), Offset(17));
        assert_eq!(text.slice(Range { start: Position::new(0, 6), end: Position::new(0, 7) }), "x");
    }

    #[test]
    fn a_position_past_the_end_is_refused() {
        let check = |line, column| Text::new("ab\n").require(Position::new(line, column), Path::new("f.c"));
        assert_eq!(check(0, 2), Ok(()));
        assert_eq!(check(1, 0).unwrap_err().message(), "line 2 is past the end of f.c, whose last line is 1");
        assert_eq!(check(0, 3).unwrap_err().message(), "column 4 is past the end of f.c:1, which ends at column 3");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]
        #[test]
        fn offsets_and_positions_agree(string in "[a\té漢😀\r\n]{0,30}", line in 0u32..12, column in 0u32..20) {
            let text = Text::new(string.as_str());
            for (at, _) in string.char_indices().filter(|&(at, c)| c != '\n' || !string[..at].ends_with('\r')) {
                prop_assert_eq!(text.offset(text.position(Offset(at))), Offset(at));
            }
            prop_assert!(string.is_char_boundary(text.offset(Position::new(line, column)).0));
        }
    }
}
