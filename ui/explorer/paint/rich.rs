//! Lines of text whose pieces have roles, and their wrapping.

use super::glyph;
use super::runs::Run;
use super::theme::Role;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Span {
    pub text: String,
    pub role: Role,
}

pub type Line = Vec<Span>;

pub fn span(text: impl Into<String>, role: Role) -> Span {
    Span { text: text.into(), role }
}

pub fn width(line: &[Span]) -> usize {
    line.iter().map(|span| glyph::width(&span.text)).sum()
}

pub fn joined(spans: impl IntoIterator<Item = Span>, separator: &str) -> Line {
    spans.into_iter().flat_map(|own| [span(separator, Role::Dim), own]).skip(1).collect()
}

pub fn coloured(text: &str, runs: &[Run]) -> Line {
    let mut start = 0;
    let runs = runs.iter().copied().chain([Run { end: text.len(), role: Role::Text }]);
    runs.filter_map(|run| Some(span(text.get(std::mem::replace(&mut start, run.end)..run.end)?, run.role))).collect()
}

/// Each line of `text`, wrapped.
pub fn paragraphs(text: &str, role: Role, cells: usize) -> Vec<Line> {
    text.lines().flat_map(|line| wrap(&[span(line, role)], cells, 0)).collect()
}

/// Breaks at spaces, and inside a word that is longer than a line. Later lines start with `hang` spaces.
pub fn wrap(line: &[Span], cells: usize, hang: usize) -> Vec<Line> {
    let hang = hang.min(cells / 2);
    let mut wrapper = Wrapper { lines: Vec::new(), line: Vec::new(), used: 0, hang };
    let mut word: Vec<(&str, Role)> = Vec::new();
    let pieces = line.iter().flat_map(|span| span.text.split_inclusive(' ').map(|piece| (piece, span.role)));
    let mut pieces = pieces.peekable();
    while let Some(piece) = pieces.next() {
        word.push(piece);
        if !piece.0.ends_with(' ') && pieces.peek().is_some() {
            continue;
        }
        let needed: usize = word.iter().map(|(text, _)| glyph::width(text.trim_end_matches(' '))).sum();
        if wrapper.used + needed > cells && hang + needed <= cells && needed > 0 {
            wrapper.break_line();
        }
        for (text, role) in word.drain(..) {
            for glyph in glyph::glyphs(text) {
                let shown = if glyph.look == glyph::Look::Blank { &"    "[..glyph.width] } else { &text[glyph.bytes] };
                if wrapper.used + glyph.width > cells && shown != " " && wrapper.used > hang {
                    wrapper.break_line();
                }
                wrapper.push(shown, glyph.width, role);
            }
        }
    }
    wrapper.lines.push(wrapper.line);
    wrapper.lines
}

struct Wrapper {
    lines: Vec<Line>,
    line: Line,
    used: usize,
    hang: usize,
}

impl Wrapper {
    fn push(&mut self, text: &str, width: usize, role: Role) {
        match self.line.last_mut() {
            Some(last) if last.role == role => last.text.push_str(text),
            _ => self.line.push(span(text, role)),
        }
        self.used += width;
    }

    fn break_line(&mut self) {
        self.lines.push(std::mem::replace(&mut self.line, vec![span(" ".repeat(self.hang), Role::Text)]));
        self.used = self.hang;
    }
}

/// "1 hit", "2 hits".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub fn plain(lines: &[Line]) -> Vec<String> {
    let text = |line: &Line| line.iter().map(|span| span.text.as_str()).collect::<String>().trim_end().to_owned();
    lines.iter().map(text).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_stay_whole_across_roles_and_long_ones_break() {
        let line = [span("one two", Role::Text), span("() x abcdefghijkl", Role::Code)];
        assert_eq!(plain(&wrap(&line, 8, 2)), ["one", "  two()", "  x abcd", "  efghij", "  kl"]);
        assert_eq!(plain(&wrap(&[span("漢字", Role::Text)], 0, 2)), ["漢", "字"]);
    }
}
