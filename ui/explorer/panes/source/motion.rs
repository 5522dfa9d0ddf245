//! Where the cursor goes: by grapheme, word, name, bracket and search.

use std::ops::Range;

use regex::Regex;
use symwalk::text::{self, Offset, is_identifier_char};

use crate::explorer::keymap::Action;
use crate::explorer::paint::{Role, Span, glyph, span};
use crate::explorer::place::{Direction, Spot};
use crate::explorer::store::{Document, Painted};

/// How far along a line the word after the cursor is looked for.
const NEAR_BYTES: usize = 4000;
/// Matches past this number are not counted: nobody would step through them.
const MOST_MATCHES: usize = 9999;

/// Where a motion ended, if anywhere, and what to say of it.
pub struct Moved {
    pub spot: Option<Spot>,
    pub notice: Option<Span>,
}

impl Moved {
    pub fn to(spot: Option<Spot>) -> Self {
        Self { spot, notice: None }
    }
}

/// The motions that take no time however long the line is. `None` for any other.
pub fn within_line(action: Action, document: &Document, from: Spot) -> Option<Spot> {
    let byte = match action {
        Action::Left => from.byte.saturating_sub(1),
        Action::Right => document.glyph_at(from).map_or(0, |glyph| glyph.bytes.end),
        Action::LineStart => 0,
        Action::LineEnd => document.line(from.line).len(),
        _ => return None,
    };
    Some(Spot { byte, ..from })
}

/// The motions that may read the whole file.
pub fn across_lines(action: Action, document: &Document, painted: &Painted, from: Spot) -> Option<Spot> {
    let starts = |line| words(document.line(line)).into_iter().map(|word| word.start).collect();
    let ends = |line| words(document.line(line)).into_iter().map(|word| word.end).collect();
    let names = |line| {
        let starts = text::identifiers(document.line(line)).map(|word| word.start);
        starts.filter(|&byte| painted.is_a_name(Spot { line, byte })).collect()
    };
    match action {
        Action::FirstNonBlank => Some(first_non_blank(document, from.line)),
        Action::NextWord => seek(document, from, Direction::Forward, starts),
        Action::PreviousWord => seek(document, from, Direction::Backward, starts),
        Action::WordEnd => seek(document, from, Direction::Forward, ends),
        Action::NextIdentifier => seek(document, from, Direction::Forward, names),
        Action::PreviousIdentifier => seek(document, from, Direction::Backward, names),
        Action::MatchingBracket => matching_bracket(document, painted, from),
        _ => None,
    }
}

pub fn first_non_blank(document: &Document, line: u32) -> Spot {
    Spot { line, byte: document.line(line).len() - document.line(line).trim_start().len() }
}

/// The bytes of the identifier at a spot, or of the next one on its line.
pub fn word_from(document: &Document, from: Spot) -> Option<Range<usize>> {
    let line = document.line(from.line);
    let next = || text::identifiers(&line[from.byte..line.floor_char_boundary(from.byte + NEAR_BYTES)]).next();
    document.word_at(from).or_else(|| next().map(|word| from.byte + word.start..from.byte + word.end))
}

/// The nearest stop in a direction, where `stops` gives those of a line in order.
fn seek(document: &Document, from: Spot, direction: Direction, stops: impl Fn(u32) -> Vec<usize>) -> Option<Spot> {
    let spots = |line| stops(line).into_iter().map(move |byte| Spot { line, byte });
    match direction {
        Direction::Forward => (from.line..document.line_count()).flat_map(spots).find(|spot| *spot > from),
        Direction::Backward => (0..=from.line).flat_map(spots).rev().find(|spot| *spot < from),
    }
}

/// Runs of identifier characters and runs of punctuation, each from its first grapheme to the start of its last.
fn words(line: &str) -> Vec<Range<usize>> {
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
fn matching_bracket(document: &Document, painted: &Painted, from: Spot) -> Option<Spot> {
    const PAIRS: [[char; 2]; 3] = [['(', ')'], ['[', ']'], ['{', '}']];
    let text = document.text();
    let rest = text.line(from.line).get(from.byte..)?;
    let (offset, own) = rest.char_indices().find(|(_, c)| PAIRS.as_flattened().contains(c))?;
    let pair = PAIRS.into_iter().find(|pair| pair.contains(&own))?;
    let start = Spot { byte: from.byte + offset, ..from };
    let prose = painted.is_prose(start);
    let brackets = |line| {
        let found = text.line(line).match_indices(pair).map(move |(byte, c)| (Spot { line, byte }, c.starts_with(own)));
        found.filter(move |(spot, _)| prose || !painted.is_prose(*spot))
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

/// The first match at or after an offset, or the last one before it, wrapping around.
pub fn search(document: &Document, pattern: &Regex, from: Offset, direction: Direction) -> Moved {
    let all = document.text().as_str();
    let (from, starts) = (all.ceil_char_boundary(from.0), || pattern.find_iter(all).map(|found| found.start()));
    let found = match direction {
        Direction::Forward => pattern.find_at(all, from).or_else(|| pattern.find(all)).map(|found| found.start()),
        Direction::Backward => starts().take_while(|&start| start < from).last().or_else(|| starts().last()),
    };
    let Some(found) = found else {
        return Moved { spot: None, notice: Some(span("no match in this file", Role::Warning)) };
    };
    let notice = match Vec::from_iter(starts().take(MOST_MATCHES + 1)) {
        starts if starts.len() > MOST_MATCHES => "one of very many matches".into(),
        starts => format!("match {} of {}", starts.partition_point(|&start| start <= found), starts.len()),
    };
    Moved { spot: Some(document.spot_at(Offset(found))), notice: Some(span(notice, Role::Dim)) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::explorer::panes::pattern::{pattern, whole_word};

    #[test]
    fn words_split_at_punctuation_and_never_inside_a_grapheme() {
        assert_eq!(words("ab.(e\u{301}  👩‍💻"), [0..1, 2..3, 4..4, 9..9]);
    }

    #[test]
    fn a_search_wraps_both_ways_and_minds_case_only_when_told() {
        let document = Document::new("a".as_ref(), text::Text::new("Foo\nfoo food\n"));
        let find = |pattern: Option<Regex>, from, direction| {
            search(&document, &pattern.unwrap(), Offset(from), direction).notice.unwrap().text
        };
        assert_eq!(find(pattern("foo"), 9, Direction::Forward), "match 1 of 3");
        assert_eq!(find(pattern("foo"), 0, Direction::Backward), "match 3 of 3");
        assert_eq!(find(pattern("Foo"), 1, Direction::Forward), "match 1 of 1");
        assert_eq!(find(whole_word("foo"), 0, Direction::Forward), "match 1 of 1");
        assert_eq!(find(pattern("f.o"), 0, Direction::Forward), "no match in this file");
    }
}
