//! Mending the columns that servers are known to miscount.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::seam::{Position, Range};
use crate::text::Text;

/// What a server's columns count.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum ServerColumns {
    #[default]
    Utf16,
    CodePoint,
}

impl ServerColumns {
    pub fn to_server(self, position: Position, text: &Text) -> Position {
        let line = text.line(position.line);
        match self {
            Self::Utf16 => position,
            Self::CodePoint => Position::new(position.line, line[..text.byte_in_line(position)].chars().count() as u32),
        }
    }

    pub fn to_seam(self, range: Range, text: &Text) -> Range {
        let convert = |Position { line, character }| {
            let units = text.line(line).chars().take(character as usize).filter(|c| c.len_utf16() == 2).count();
            Position::new(line, character.saturating_add(units as u32))
        };
        match self {
            Self::Utf16 => range,
            Self::CodePoint => Range { start: convert(range.start), end: convert(range.end) },
        }
    }
}

pub fn has_bom(file: &Path) -> bool {
    let mut start = [0; 3];
    // Looked at before it is opened, because opening a FIFO blocks.
    file.is_file()
        && File::open(file).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == *"\u{feff}".as_bytes()
}

/// Some servers count a closed file's BOM as a column and some do not. The range that covers a name is the right one.
pub fn without_bom(range: Range, text: &Text) -> Range {
    let Range { start, end } = range;
    let (0, 0, Some(from), Some(to)) =
        (start.line, end.line, start.character.checked_sub(1), end.character.checked_sub(1))
    else {
        return range;
    };
    let shifted = Range { start: Position::new(0, from), end: Position::new(0, to) };
    let covers = text.word_under(shifted.start).is_some_and(|name| text.range_of(name) == shifted);
    if covers { shifted } else { range }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn span(from: u32, to: u32) -> Range {
        Range { start: Position::new(0, from), end: Position::new(0, to) }
    }

    #[test]
    fn code_points_become_utf16_and_back() {
        let text = Text::new("'😀😀'; x = 1");
        assert_eq!(ServerColumns::CodePoint.to_server(Position::new(0, 8), &text), Position::new(0, 6));
        assert_eq!(ServerColumns::CodePoint.to_seam(span(6, 7), &text), span(8, 9));
    }

    #[test]
    fn a_bom_is_taken_off_only_where_it_was_counted() {
        let text = Text::new("a bc");
        for (sent, right) in [((1, 2), (0, 1)), ((3, 5), (2, 4)), ((0, 1), (0, 1)), ((2, 4), (2, 4)), ((0, 0), (0, 0))]
        {
            assert_eq!(without_bom(span(sent.0, sent.1), &text), span(right.0, right.1));
        }
    }
}
