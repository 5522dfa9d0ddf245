//! What typed text is searched for as.

use regex::{Regex, RegexBuilder};

/// Literal text that ignores case unless it has a capital. `None` for empty text.
pub fn pattern(text: &str) -> Option<Regex> {
    let mut builder = RegexBuilder::new(&regex::escape(text));
    builder.case_insensitive(!text.contains(char::is_uppercase)).build().ok().filter(|_| !text.is_empty())
}

pub fn whole_word(word: &str) -> Option<Regex> {
    Regex::new(&format!(r"\b{{start-half}}{}\b{{end-half}}", regex::escape(word))).ok()
}

/// `None` unless the text has an operator and is a valid regular expression. It minds case as [`pattern`] does.
pub fn regex(text: &str) -> Option<Regex> {
    let has_a_capital = text.char_indices().any(|(at, c)| c.is_uppercase() && !text[..at].ends_with('\\'));
    let regex = RegexBuilder::new(text).case_insensitive(!has_a_capital).multi_line(true).crlf(true).build().ok();
    regex.filter(|regex| text.contains(['\\', '[', '|', '*', '+', '?', '^', '$', '{', '.']) && !regex.is_match(""))
}
