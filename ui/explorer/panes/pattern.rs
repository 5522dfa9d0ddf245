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
