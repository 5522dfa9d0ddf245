//! Text with an index of its lines.

use std::borrow::Cow;
use std::ops;

use super::utf16::{BLOCK_BYTES, Utf16Index, offset_in_line, utf16_len};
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
    /// Only a text with a long line has one.
    utf16: Option<Utf16Index>,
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
        let line_starts: Vec<_> = std::iter::once(0).chain(ends.map(|at| at as u32 + 1)).collect();
        let line_ends = line_starts[1..].iter().copied().chain([string.len() as u32]);
        let has_long_line = line_ends.zip(&line_starts).any(|(end, start)| (end - start) as usize > BLOCK_BYTES);
        let utf16 = has_long_line.then(|| Utf16Index::new(&string));
        Self { string, line_starts, utf16, replaced: false }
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
        Offset(self.line_start(position.line).0 + self.byte_in_line(position))
    }

    /// A position's byte within its line, clamped like [`Text::offset`]. The length of the line does not slow it.
    pub fn byte_in_line(&self, position: Position) -> usize {
        let (line, Offset(start)) = (self.line(position.line), self.line_start(position.line));
        match &self.utf16 {
            Some(index) if line.len() > BLOCK_BYTES => {
                let unit = index.units_before(&self.string, start).saturating_add(position.character);
                (index.offset_of(&self.string, unit) - start).min(line.len())
            }
            _ => offset_in_line(line, position.character),
        }
    }

    /// Clamped like [`Text::offset`].
    pub fn position(&self, offset: Offset) -> Position {
        let line = self.line_of(offset);
        let (text, Offset(start)) = (self.line(line), self.line_start(line));
        let byte = text.floor_char_boundary(offset.0 - start);
        let character = match &self.utf16 {
            Some(index) if byte > BLOCK_BYTES => {
                index.units_before(&self.string, start + byte) - index.units_before(&self.string, start)
            }
            _ => utf16_len(&text[..byte]),
        };
        Position::new(line, character)
    }

    pub fn range(&self, start: Offset, end: Offset) -> Range {
        Range { start: self.position(start), end: self.position(end) }
    }

    /// The range of some bytes.
    pub fn range_of(&self, bytes: ops::Range<usize>) -> Range {
        self.range(Offset(bytes.start), Offset(bytes.end))
    }

    /// The bytes of the identifier that holds a position.
    pub fn word_under(&self, position: Position) -> Option<ops::Range<usize>> {
        identifier_at(&self.string, self.offset(position).0)
    }

    /// The bytes of the identifier that holds a position or ends there, which is how servers choose one.
    pub fn word_at(&self, position: Position) -> Option<ops::Range<usize>> {
        self.word_under(position).or_else(|| identifier_at(&self.string, self.offset(position).0.checked_sub(1)?))
    }

    /// The text of [`Text::word_under`].
    pub fn name_under(&self, position: Position) -> Option<&str> {
        self.word_under(position).map(|word| &self.string[word])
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

    #[test]
    fn a_long_line_is_not_counted_again_for_each_position() {
        let text = Text::new("é😀 ".repeat(700_000));
        for (at, column) in (0..700_000).step_by(20).map(|n| (Offset(n as usize * 7), Position::new(0, n * 4))) {
            assert_eq!((text.position(at), text.offset(column)), (column, at));
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]
        #[test]
        fn the_index_of_long_lines_agrees_with_counting(string in "([aé漢😀]{0,250}\r?\n?){3}", line in 0u32..4, column in 0u32..700) {
            let (text, position) = (Text::new(string), Position::new(line, column));
            let byte = offset_in_line(text.line(line), column);
            prop_assert_eq!(text.byte_in_line(position), byte);
            if line < text.line_count() {
                prop_assert_eq!(text.position(text.offset(position)).character, utf16_len(&text.line(line)[..byte]));
            }
        }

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
