//! Whether offsets fall inside some spans of a text, found in one pass over both.

use std::ops;

use regex::bytes::Regex;

pub struct Regions(std::iter::Peekable<std::vec::IntoIter<ops::Range<usize>>>);

impl Regions {
    /// What a regular expression matches: its group if one took part, else the whole match.
    pub fn of(regex: Option<&Regex>, source: &str) -> Self {
        let spans = match regex {
            None => Vec::new(),
            Some(regex) if regex.captures_len() == 1 => {
                regex.find_iter(source.as_bytes()).map(|it| it.range()).collect()
            }
            Some(regex) => {
                let last_group = |groups: regex::bytes::Captures| Some(groups.iter().flatten().last()?.range());
                regex.captures_iter(source.as_bytes()).filter_map(last_group).collect()
            }
        };
        Self::among(spans)
    }

    /// The spans may nest, and be in any order.
    pub fn among(mut spans: Vec<ops::Range<usize>>) -> Self {
        spans.sort_by_key(|span| span.start);
        Self(spans.into_iter().peekable())
    }

    /// Offsets must be asked in ascending order.
    pub fn hold(&mut self, at: usize) -> bool {
        while self.0.next_if(|span| span.end <= at).is_some() {}
        self.0.peek().is_some_and(|span| span.contains(&at))
    }
}
