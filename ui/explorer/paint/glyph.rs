//! A line as the screen shows it: graphemes, and the cells that they take.

use std::ops::Range;

use ratatui::buffer::CellWidth;
use symwalk::text::placeholder;
use unicode_segmentation::UnicodeSegmentation;

const TAB: usize = 4;
/// A pile of combining marks is broken up after this.
const MAX_GRAPHEME_BYTES: usize = 128;

/// Screen cells from the start of a line.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Column(pub usize);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Look<'a> {
    Itself(&'a str),
    /// A tab.
    Blank,
    Placeholder(char),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Glyph<'a> {
    pub bytes: Range<usize>,
    pub column: Column,
    /// At least 1, so that the cursor can rest on anything.
    pub width: usize,
    pub look: Look<'a>,
}

/// Where a glyph begins.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Start {
    pub byte: usize,
    pub column: Column,
}

impl Glyph<'_> {
    pub fn start(&self) -> Start {
        Start { byte: self.bytes.start, column: self.column }
    }

    pub fn end(&self) -> Column {
        Column(self.column.0 + self.width)
    }
}

pub fn glyphs(line: &str) -> impl Iterator<Item = Glyph<'_>> {
    glyphs_from(line, Start::default())
}

pub fn glyphs_from(line: &str, Start { byte: mut at, mut column }: Start) -> impl Iterator<Item = Glyph<'_>> {
    std::iter::from_fn(move || {
        let rest = &line[at..];
        let (length, width, look) = match rest.as_bytes() {
            [] => return None,
            [b'\t', ..] => (1, TAB - column.0 % TAB, Look::Blank),
            [b' '..=b'~'] | [b' '..=b'~', 0..=0x7f, ..] => (1, 1, Look::Itself(&rest[..1])),
            _ => {
                let grapheme = rest[..rest.floor_char_boundary(MAX_GRAPHEME_BYTES)].graphemes(true).next()?;
                match grapheme.chars().find_map(placeholder) {
                    Some(shown) => (grapheme.len(), 1, Look::Placeholder(shown)),
                    None if grapheme.cell_width() == 0 => (grapheme.len(), 1, Look::Placeholder('◌')),
                    None => (grapheme.len(), grapheme.cell_width().into(), Look::Itself(grapheme)),
                }
            }
        };
        let glyph = Glyph { bytes: at..at + length, column, width, look };
        (at, column) = (glyph.bytes.end, glyph.end());
        Some(glyph)
    })
}

pub fn width(text: &str) -> usize {
    glyphs(text).last().map_or(0, |glyph| glyph.end().0)
}

/// `text` in at most `cells`, its start given up for an ellipsis.
pub fn keep_end(text: &str, cells: usize) -> String {
    let excess = width(text).saturating_sub(cells);
    match glyphs(text).find(|glyph| glyph.column.0 > excess) {
        _ if excess == 0 => text.into(),
        Some(glyph) => format!("…{}", &text[glyph.bytes.start..]),
        None => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_grapheme_is_one_glyph() {
        let shown: Vec<_> =
            glyphs("a\te\u{301}漢👩‍💻\u{c}\u{200b}\u{202e}").map(|glyph| (glyph.width, glyph.look)).collect();
        let expected = [
            (1, Look::Itself("a")),
            (3, Look::Blank),
            (1, Look::Itself("e\u{301}")),
            (2, Look::Itself("漢")),
            (2, Look::Itself("👩‍💻")),
            (1, Look::Placeholder('␌')),
            (1, Look::Placeholder('◌')),
            (1, Look::Placeholder('�')),
        ];
        assert_eq!(shown, expected);
    }

    #[test]
    fn long_names_keep_their_end() {
        assert_eq!([9, 5, 0].map(|cells| keep_end("src/漢.rs", cells)), ["src/漢.rs", "….rs", ""]);
    }
}
