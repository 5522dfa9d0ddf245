//! One reading of a file, with what makes any place in it quick to find.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use symwalk::language::script_extension;
use symwalk::seam::{Extension, Position};
use symwalk::text::{Offset, Text, offset_in_line, utf16_len};

use crate::explorer::highlight::{Revision, language_of};
use crate::explorer::paint::Snippet;
use crate::explorer::paint::glyph::{self, Column, Glyph, Start};
use crate::explorer::place::Spot;

/// A long line has a milestone about this often, so that no key has to count from its start.
const STRIDE: usize = 2048;
/// How much of a long line an excerpt keeps, either side of its mark.
const CONTEXT_BYTES: usize = 400;

#[derive(Debug, Clone, Copy, Default)]
struct Milestone {
    start: Start,
    character: u32,
}

pub struct Document {
    text: Arc<Text>,
    extension: Option<Extension>,
    language: Arc<str>,
    revision: Revision,
    milestones: HashMap<u32, Vec<Milestone>>,
}

/// A line without its indentation and cut to size, with a part of it marked.
#[derive(Debug, Clone)]
pub struct Excerpt {
    pub snippet: Snippet,
    pub mark: Range<usize>,
}

impl Excerpt {
    pub fn of(line: &str, mark: Range<usize>, language: &Arc<str>) -> Self {
        let from = line.floor_char_boundary(mark.start.saturating_sub(CONTEXT_BYTES));
        let text = line[from..line.ceil_char_boundary(mark.start + CONTEXT_BYTES)].trim_end();
        let from = from + text.len() - text.trim_start().len();
        let text = text.trim_start();
        let inside = |at: usize| at.saturating_sub(from).min(text.len());
        let mark = inside(mark.start)..inside(mark.end.max(mark.start));
        Self { snippet: Snippet { language: language.clone(), text: text.into() }, mark }
    }
}

impl Document {
    /// Takes time by the length of the file's long lines.
    pub fn new(path: &Path, text: Text) -> Self {
        let mut milestones = HashMap::new();
        for line in (0..text.as_str().len()).step_by(STRIDE).map(|at| text.line_of(Offset(at))) {
            if text.line(line).len() > STRIDE {
                milestones.entry(line).or_insert_with(|| milestones_of(text.line(line)));
            }
        }
        let first_line = &text.line(0)[..text.line(0).floor_char_boundary(STRIDE)];
        let script = Extension::of(path).is_none().then(|| script_extension(path, first_line)).flatten();
        let language = script.as_ref().map_or_else(|| language_of(path), |extension| extension.as_str().into());
        Self {
            text: text.into(),
            extension: Extension::of(path).or(script),
            language,
            revision: Revision::next(),
            milestones,
        }
    }

    pub fn text(&self) -> &Arc<Text> {
        &self.text
    }

    pub fn line(&self, line: u32) -> &str {
        self.text.line(line)
    }

    pub fn line_count(&self) -> u32 {
        self.text.line_count()
    }

    /// The one that it is routed by.
    pub fn extension(&self) -> Option<&Extension> {
        self.extension.as_ref()
    }

    /// What chooses its colours.
    pub fn language(&self) -> &Arc<str> {
        &self.language
    }

    pub fn revision(&self) -> Revision {
        self.revision
    }

    pub fn spot(&self, at: Position) -> Spot {
        let Milestone { start, character } = self.milestone(at.line, |milestone| milestone.character <= at.character);
        Spot {
            line: at.line,
            byte: start.byte + offset_in_line(&self.line(at.line)[start.byte..], at.character - character),
        }
    }

    pub fn position(&self, spot: Spot) -> Position {
        let (line, byte) = (self.line(spot.line), self.line(spot.line).floor_char_boundary(spot.byte));
        let Milestone { start, character } = self.milestone(spot.line, |milestone| milestone.start.byte <= byte);
        Position::new(spot.line, character + utf16_len(&line[start.byte..byte]))
    }

    pub fn offset(&self, at: Position) -> Offset {
        Offset(self.text.line_start(at.line).0 + self.spot(at).byte)
    }

    pub fn spot_at(&self, offset: Offset) -> Spot {
        let line = self.text.line_of(offset);
        Spot { line, byte: offset.0 - self.text.line_start(line).0 }
    }

    /// The glyph that holds a spot, or the last one. `None` on an empty line.
    pub fn glyph_at(&self, spot: Spot) -> Option<Glyph<'_>> {
        let (line, from) =
            (self.line(spot.line), self.milestone(spot.line, |milestone| milestone.start.byte <= spot.byte));
        glyph::glyphs_from(line, from.start).find(|glyph| spot.byte < glyph.bytes.end || glyph.bytes.end == line.len())
    }

    /// The glyph that covers a cell, or the last one. `None` on an empty line.
    pub fn glyph_in(&self, line: u32, column: Column) -> Option<Glyph<'_>> {
        let (text, from) = (self.line(line), self.milestone(line, |milestone| milestone.start.column <= column));
        glyph::glyphs_from(text, from.start).find(|glyph| column < glyph.end() || glyph.bytes.end == text.len())
    }

    /// The bytes of the identifier at a spot. One that is longer than any name is cut.
    pub fn word_at(&self, spot: Spot) -> Option<Range<usize>> {
        let line = self.line(spot.line);
        let from = line.floor_char_boundary(spot.byte.saturating_sub(CONTEXT_BYTES));
        let near = &line[from..line.ceil_char_boundary(spot.byte + CONTEXT_BYTES)];
        symwalk::text::identifier_at(near, spot.byte - from).map(|word| from + word.start..from + word.end)
    }

    /// The bytes of a range in its first line.
    pub fn bytes(&self, range: symwalk::seam::Range) -> Range<usize> {
        let end = if range.end.line > range.start.line {
            self.line(range.start.line).len()
        } else {
            self.spot(range.end).byte
        };
        self.spot(range.start).byte..end
    }

    /// The name at a position. With no column given, it is the empty range at the start of the line's code.
    pub fn name_from(&self, at: Position, has_column: bool) -> symwalk::seam::Range {
        let (spot, line) = (self.spot(at), self.line(at.line));
        let indent = line.len() - line.trim_ascii_start().len();
        let bytes =
            if has_column { spot.byte..self.word_at(spot).map_or(spot.byte, |word| word.end) } else { indent..indent };
        let [start, end] = [bytes.start, bytes.end].map(|byte| self.position(Spot { byte, ..spot }));
        symwalk::seam::Range { start, end }
    }

    /// `None` if the text has no such line.
    pub fn excerpt_of(&self, range: symwalk::seam::Range) -> Option<Excerpt> {
        (range.start.line < self.line_count()).then(|| self.excerpt(range.start.line, self.bytes(range)))
    }

    pub fn excerpt(&self, line: u32, mark: Range<usize>) -> Excerpt {
        Excerpt::of(self.line(line), mark, &self.language)
    }

    /// The last milestone of a line that `is_reached`.
    fn milestone(&self, line: u32, is_reached: impl Fn(&Milestone) -> bool) -> Milestone {
        let all = self.milestones.get(&line).map_or(&[][..], Vec::as_slice);
        all[..all.partition_point(is_reached)].last().copied().unwrap_or_default()
    }
}

fn milestones_of(line: &str) -> Vec<Milestone> {
    let (mut milestones, mut last) = (Vec::new(), Milestone::default());
    for glyph in glyph::glyphs(line) {
        if glyph.bytes.start >= last.start.byte + STRIDE {
            let character = last.character + utf16_len(&line[last.start.byte..glyph.bytes.start]);
            last = Milestone { start: glyph.start(), character };
            milestones.push(last);
        }
    }
    milestones
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_excerpt_keeps_the_mark_of_a_long_line() {
        let excerpt = |line: &str, mark| {
            let Excerpt { snippet, mark } = Excerpt::of(line, mark, &"a.py".into());
            (snippet.text.to_string(), mark)
        };
        assert_eq!(excerpt("\t  a = b ", 7..8), ("a = b".into(), 4..5));
        assert_eq!(excerpt("   ", Range { start: 3, end: 1 }), (String::new(), 0..0));
        let (text, mark) = excerpt(&format!("{0}hit{0}", "é".repeat(5000)), 10_000..10_003);
        assert_eq!((&text[mark], text.len()), ("hit", 801));
    }

    #[test]
    fn milestones_give_what_counting_from_the_start_gives() {
        let line = "a\t漢😀e\u{301} ".repeat(1500);
        let document = Document::new(Path::new("a.py"), Text::new(format!("x\n{line}")));
        assert!(document.milestones[&1].len() > 5);
        for glyph in glyph::glyphs(&line).step_by(97) {
            let spot = Spot { line: 1, byte: glyph.bytes.start };
            let position = Position::new(1, utf16_len(&line[..spot.byte]));
            assert_eq!((document.position(spot), document.spot(position)), (position, spot));
            assert_eq!(
                [document.glyph_at(spot), document.glyph_in(1, glyph.column)],
                [Some(glyph.clone()), Some(glyph)]
            );
        }
    }
}
