//! Counting UTF-16 units in UTF-8 text.

/// No conversion counts more than about this many bytes.
pub(super) const BLOCK_BYTES: usize = 256;

pub fn utf16_len(text: &str) -> u32 {
    if text.is_ascii() { text.len() as u32 } else { text.chars().map(|c| c.len_utf16() as u32).sum() }
}

/// The byte at which a UTF-16 column starts, clamped to the line and to the start of a character.
///
/// It reads the line up to there. For many columns of one line, use [`Text::byte_in_line`](super::Text::byte_in_line).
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

/// For each block of a text, the units of the characters that start before it. Minified code is one line with all the
/// names in it, so counting from the start of the line for each name would take quadratic time.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Utf16Index(Vec<u32>);

impl Utf16Index {
    pub fn new(text: &str) -> Self {
        let units_of = |byte: &u8| match byte {
            0x80..0xc0 => 0,
            0xf0.. => 2,
            _ => 1,
        };
        let (mut before, mut total) = (vec![0], 0);
        for block in text.as_bytes().chunks(BLOCK_BYTES) {
            total += if block.is_ascii() { block.len() as u32 } else { block.iter().map(units_of).sum() };
            before.push(total);
        }
        Self(before)
    }

    /// The units of `text[..at]`.
    pub fn units_before(&self, text: &str, at: usize) -> u32 {
        let block = at / BLOCK_BYTES;
        self.0[block] + utf16_len(&text[text.ceil_char_boundary(block * BLOCK_BYTES)..at])
    }

    /// The byte at which a unit's character starts, or the end of the text.
    pub fn offset_of(&self, text: &str, unit: u32) -> usize {
        let block = self.0.partition_point(|&before| before <= unit) - 1;
        let start = text.ceil_char_boundary(block * BLOCK_BYTES);
        start + offset_in_line(&text[start..], unit - self.0[block])
    }
}
