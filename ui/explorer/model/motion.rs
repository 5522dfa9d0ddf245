//! Where the cursor goes: by grapheme, word, name, bracket and search.

use std::ops::Range;

use regex::{Regex, RegexBuilder};
use symwalk::text::{Offset, Text, is_identifier_char};

use super::{Document, Spot};
use crate::explorer::glyph;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Forward,
    Backward,
}

/// The nearest stop in a direction, where `stops` gives those of a line in order.
pub fn seek(text: &Text, from: Spot, direction: Direction, stops: impl Fn(u32) -> Vec<usize>) -> Option<Spot> {
    let spots = |line| stops(line).into_iter().map(move |byte| Spot { line, byte });
    match direction {
        Direction::Forward => (from.line..text.line_count()).flat_map(spots).find(|spot| *spot > from),
        Direction::Backward => (0..=from.line).flat_map(spots).rev().find(|spot| *spot < from),
    }
}

/// Runs of identifier characters and runs of punctuation, each from its first grapheme to the start of its last.
pub fn words(line: &str) -> Vec<Range<usize>> {
    let mut words: Vec<Range<usize>> = Vec::new();
    let mut previous = None;
    for glyph in glyph::glyphs(line) {
        let at = glyph.bytes.start;
        let class = line[at..].chars().next().filter(|c| !c.is_whitespace()).map(is_identifier_char);
        match words.last_mut() {
            _ if class.is_none() => {}
            Some(word) if class == previous => word.end = at,
            _ => words.push(at..at),
        }
        previous = class;
    }
    words
}

/// The partner of the first bracket at or after the cursor on its line. Brackets in comments and strings count only
/// when it starts in one.
pub fn matching_bracket(document: &Document, from: Spot) -> Option<Spot> {
    const PAIRS: [[char; 2]; 3] = [['(', ')'], ['[', ']'], ['{', '}']];
    let text = &*document.text;
    let rest = text.line(from.line).get(from.byte..)?;
    let (offset, own) = rest.char_indices().find(|(_, c)| PAIRS.as_flattened().contains(c))?;
    let pair = PAIRS.into_iter().find(|pair| pair.contains(&own))?;
    let start = Spot { byte: from.byte + offset, ..from };
    let prose = document.is_prose(start.line, start.byte);
    let brackets = |line| {
        let found = text.line(line).match_indices(pair).map(move |(byte, c)| (Spot { line, byte }, c.starts_with(own)));
        found.filter(move |(spot, _)| prose || !document.is_prose(line, spot.byte))
    };
    let mut depth = 0;
    let closes = |(_, deeper): &(Spot, bool)| {
        depth += if *deeper { 1 } else { -1 };
        depth == 0
    };
    let partner = if own == pair[0] {
        (start.line..text.line_count()).flat_map(brackets).filter(|(spot, _)| *spot >= start).find(closes)
    } else {
        (0..=start.line).flat_map(brackets).rev().filter(|(spot, _)| *spot <= start).find(closes)
    };
    partner.map(|(spot, _)| spot)
}

/// Literal text that ignores case unless it has a capital. `None` for empty text.
pub fn pattern(text: &str) -> Option<Regex> {
    let mut builder = RegexBuilder::new(&regex::escape(text));
    builder.case_insensitive(!text.contains(char::is_uppercase)).build().ok().filter(|_| !text.is_empty())
}

pub fn whole_word(word: &str) -> Option<Regex> {
    Regex::new(&format!(r"\b{{start-half}}{}\b{{end-half}}", regex::escape(word))).ok()
}

/// The first match at or after an offset, or the last one before it, wrapping around.
pub fn search(text: &Text, pattern: &Regex, from: Offset, direction: Direction) -> Option<Offset> {
    let (all, from) = (text.as_str(), text.as_str().ceil_char_boundary(from.0));
    let starts = || pattern.find_iter(all).map(|found| found.start());
    let start = match direction {
        Direction::Forward => pattern.find_at(all, from).or_else(|| pattern.find(all)).map(|found| found.start()),
        Direction::Backward => starts().take_while(|&start| start < from).last().or_else(|| starts().last()),
    };
    start.map(Offset)
}

/// Which match that is, counted from one, and of how many. `None` past a number that nobody would step through.
pub fn number_of(text: &Text, pattern: &Regex, found: Offset) -> Option<(usize, usize)> {
    const MOST: usize = 9999;
    let starts: Vec<_> = pattern.find_iter(text.as_str()).map(|found| found.start()).take(MOST + 1).collect();
    (starts.len() <= MOST).then(|| (starts.partition_point(|&start| start <= found.0), starts.len()))
}

/// The line of `new` that a line of `old` has become.
pub fn corresponding_line(old: &Text, new: &Text, line: u32) -> u32 {
    let (old_count, new_count) = (old.line_count(), new.line_count());
    let shifted = (line + new_count).saturating_sub(old_count);
    if (0..=line).all(|at| old.line(at) == new.line(at)) {
        line
    } else if (line..old_count).zip(shifted..).all(|(was, is)| old.line(was) == new.line(is)) {
        shifted
    } else {
        nearest_line(new, line, |text| text == old.line(line)).unwrap_or(line)
    }
}

pub fn nearest_line(text: &Text, near: u32, fits: impl Fn(&str) -> bool) -> Option<u32> {
    (0..text.line_count()).filter(|&line| fits(text.line(line))).min_by_key(|line| line.abs_diff(near))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_split_at_punctuation_and_never_inside_a_grapheme() {
        assert_eq!(words("ab.(e\u{301}  👩‍💻"), [0..1, 2..3, 4..4, 9..9]);
    }

    #[test]
    fn a_search_wraps_both_ways_and_minds_case_only_when_told() {
        let text = Text::new("Foo\nfoo food\n");
        let find = |pattern: Option<Regex>, from, direction| {
            let pattern = pattern.unwrap();
            search(&text, &pattern, Offset(from), direction).and_then(|found| number_of(&text, &pattern, found))
        };
        assert_eq!(find(pattern("foo"), 9, Direction::Forward), Some((1, 3)));
        assert_eq!(find(pattern("foo"), 0, Direction::Backward), Some((3, 3)));
        assert_eq!(find(pattern("Foo"), 1, Direction::Forward), Some((1, 1)));
        assert_eq!(find(whole_word("foo"), 0, Direction::Forward), Some((1, 1)));
        assert_eq!(find(pattern("f.o"), 0, Direction::Forward), None);
    }

    #[test]
    fn a_line_is_followed_through_an_edit() {
        let follow = |new: &str| corresponding_line(&Text::new("a\nb\nc\n"), &Text::new(new), 1);
        assert_eq!(["a\nb\nx\n", "x\ny\na\nb\nc\n", "x\na\nb\ny\n", "x\n"].map(follow), [1, 3, 2, 1]);
    }
}
