//! Identifiers, as far as they can be told without a grammar.

use std::ops::Range;

pub fn is_identifier_char(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '$' | '\u{300}'..='\u{36f}')
}

/// The byte ranges of the identifiers in a line. Numbers are left out.
pub fn identifiers(line: &str) -> impl Iterator<Item = Range<usize>> {
    let mut from = 0;
    let words = std::iter::from_fn(move || {
        let start = from + line[from..].find(is_identifier_char)?;
        from = line[start..].find(|c| !is_identifier_char(c)).map_or(line.len(), |length| start + length);
        Some(start..from)
    });
    words.filter(|word| !line.as_bytes()[word.start].is_ascii_digit())
}

/// The offsets at which `name` is a whole word.
pub fn whole_words<'a>(source: &'a str, name: &'a str) -> impl Iterator<Item = usize> + 'a {
    memchr::memmem::find_iter(source.as_bytes(), name).filter(move |&at| {
        let joins =
            |own: Option<char>, next: Option<char>| [own, next].iter().all(|c| c.is_some_and(is_identifier_char));
        !joins(name.chars().next(), source[..at].chars().next_back())
            && !joins(name.chars().next_back(), source[at + name.len()..].chars().next())
    })
}

/// The identifier that holds byte `at` of a line.
pub fn identifier_at(line: &str, at: usize) -> Option<Range<usize>> {
    let at = line.floor_char_boundary(at);
    let start = line[..at].trim_end_matches(is_identifier_char).len();
    let end = line.len() - line[at..].trim_start_matches(is_identifier_char).len();
    (end > at && !line.as_bytes()[start].is_ascii_digit()).then_some(start..end)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn identifiers_leave_out_numbers_and_punctuation() {
        let line = "😀 größe_1 = 0x1f + $el.x";
        assert_eq!(identifiers(line).map(|word| &line[word]).collect::<Vec<_>>(), ["größe_1", "$el", "x"]);
        assert_eq!(identifier_at(line, 8).map(|word| &line[word]), Some("größe_1"));
        assert_eq!([0, 4, 14, 18, 99].map(|at| identifier_at(line, at)), [None, None, None, None, None]);
    }
}
