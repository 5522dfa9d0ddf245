//! The part of a file that bears on one name.
//!
//! Parsing is nearly all of a query's time. Whole statements and declarations that do not hold the name can neither
//! declare it nor change the scopes around it, so they are left out before the parser sees them.

use std::borrow::Cow;
use std::ops::Range;

use super::grammar::Grammar;
use crate::text::{Offset, Text, whole_words};

/// Finding the cuts reads each line once for every statement around it. A text that takes more passes than this, on
/// average, is parsed whole.
const MAX_PASSES: usize = 64;
/// Words that carry on the statement before them.
const CONTINUATIONS: [&str; 6] = ["else", "elif", "catch", "except", "finally", "while"];

pub struct Excerpt<'a> {
    pub source: Cow<'a, str>,
    /// Where each run of kept lines starts: here, and in the file.
    runs: Vec<(usize, usize)>,
}

/// A line that is not just a comment.
struct Line {
    span: Range<usize>,
    /// Open brackets at its start, and the fewest anywhere in it.
    depth: i32,
    least_depth: i32,
    /// `None` if it is blank, or starts inside a string or a comment.
    indent: Option<usize>,
    /// Whether a statement may start here.
    begins: bool,
    kept: bool,
}

/// The grammars know no line that ends in CR alone. Offsets stay as they are.
pub fn with_line_feeds(source: &str) -> Cow<'_, str> {
    if memchr::memchr_iter(b'\r', source.as_bytes()).all(|at| source.as_bytes().get(at + 1) == Some(&b'\n')) {
        return Cow::Borrowed(source);
    }
    source.split("\r\n").map(|piece| piece.replace('\r', "\n")).collect::<Vec<_>>().join("\r\n").into()
}

impl<'a> Excerpt<'a> {
    pub fn whole(text: &'a Text) -> Self {
        Self { source: with_line_feeds(text.as_str()), runs: vec![(0, 0)] }
    }

    /// `None` if the brackets do not balance, which means that the text was misread or is broken, or if it nests too deeply.
    pub fn around(name: &str, text: &Text, grammar: &Grammar) -> Option<Self> {
        let whole = with_line_feeds(text.as_str());
        let lines = skim(name, text, &whole, grammar)?;
        let (mut source, mut runs) = (String::new(), Vec::new());
        let (mut index, mut copied_to) = (0, None);
        let mut reads_left = MAX_PASSES * lines.len();
        while let Some(line) = lines.get(index) {
            let Scan { droppable_to, lines_read } = scan(&lines, index);
            reads_left = reads_left.checked_sub(lines_read)?;
            if let Some(end) = droppable_to {
                index = end;
                continue;
            }
            if copied_to != Some(line.span.start) {
                runs.push((source.len(), line.span.start));
            }
            source.push_str(&whole[line.span.clone()]);
            (index, copied_to) = (index + 1, Some(line.span.end));
        }
        Some(Self { source: source.into(), runs })
    }

    /// Where an offset of the excerpt lies in the file. The order of offsets is kept.
    pub fn offset(&self, at: usize) -> usize {
        let run = self.runs.partition_point(|&(here, _)| here <= at).checked_sub(1);
        run.map_or(at, |run| self.runs[run].1.saturating_add(at - self.runs[run].0))
    }

    pub fn span(&self, span: Range<usize>) -> Range<usize> {
        self.offset(span.start)..span.end.checked_sub(1).map_or(0, |last| self.offset(last).saturating_add(1))
    }
}

/// Reads the brackets and the indentation of each line, without a grammar.
fn skim(name: &str, text: &Text, source: &str, grammar: &Grammar) -> Option<Vec<Line>> {
    let (rules, bytes) = (grammar.rules(), source.as_bytes());
    let starts_with = |line: &str, prefixes: &[String]| prefixes.iter().any(|prefix| line.starts_with(prefix));
    let mut opaque = grammar.opaque()?.find_iter(bytes).map(|found| found.range()).peekable();
    let mut hits = whole_words(source, name).peekable();
    let mut lines = Vec::new();
    let (mut depth, mut code_from, mut comment_to) = (0, 0, 0);
    let (mut statement_ended, mut keep_deeper_than) = (true, None);
    for number in 0..text.line_count() {
        let (Offset(start), Offset(end)) = (text.line_start(number), text.line_start(number + 1));
        let mut has_hit = false;
        while hits.next_if(|&at| at < end).is_some() {
            has_hit = true;
        }
        let content = source[start..end].trim_ascii_start();
        let first = end - content.len();
        if content.starts_with("/*") || starts_with(content, &rules.comments) {
            let ends_line = |at: usize| bytes[at..].iter().take_while(|&&b| b != b'\n').all(u8::is_ascii_whitespace);
            comment_to =
                opaque.next_if(|span| span.start == first && ends_line(span.end)).map_or(comment_to, |s| s.end);
        }
        if start < comment_to {
            continue;
        }

        let continued = code_from > start;
        let indent = (!continued && !content.is_empty()).then_some(first - start);
        let begins = statement_ended
            && indent.is_some()
            && !content.starts_with(['.', '?', ':', '&', '|', '=', ',', ')', ']'])
            && !CONTINUATIONS.iter().any(|word| content.starts_with(word));
        keep_deeper_than = keep_deeper_than.filter(|&outer| depth > outer);
        if has_hit && starts_with(content, &rules.kept_whole) {
            keep_deeper_than.get_or_insert(depth);
        }
        let kept = has_hit || keep_deeper_than.is_some() || starts_with(content, &rules.kept);
        let mut line = Line { span: start..end, depth, least_depth: depth, indent, begins, kept };

        let mut last = None;
        code_from = code_from.max(start);
        while code_from < end {
            let skipped = opaque.next_if(|span| span.start < end).unwrap_or(end..end);
            let code = &bytes[code_from..skipped.start];
            for byte in code {
                depth += i32::from(matches!(byte, b'(' | b'[' | b'{')) - i32::from(matches!(byte, b')' | b']' | b'}'));
                line.least_depth = line.least_depth.min(depth);
            }
            last = code.trim_ascii_end().last().or(last);
            code_from = skipped.end;
        }
        if line.least_depth < 0 && !rules.preprocessed {
            return None;
        }
        statement_ended = content.is_empty() || matches!(last, Some(b'{' | b'}' | b';'));
        lines.push(line);
    }
    (depth == 0 || rules.preprocessed).then_some(lines)
}

struct Scan {
    /// The end of the longest run of whole statements that holds no kept line.
    droppable_to: Option<usize>,
    lines_read: usize,
}

fn scan(lines: &[Line], start: usize) -> Scan {
    let first = &lines[start];
    let Some(indent) = first.indent.filter(|_| first.begins) else { return Scan { droppable_to: None, lines_read: 0 } };
    let mut end = None;
    for (index, line) in lines.iter().enumerate().skip(start) {
        let is_outdented = line.depth == first.depth && line.indent.is_some_and(|own| own < indent);
        if index > start && (is_outdented || (line.depth == first.depth && line.begins && line.indent == Some(indent)))
        {
            end = Some(index);
        }
        if line.kept || is_outdented || line.least_depth < first.depth {
            return Scan { droppable_to: end, lines_read: index - start };
        }
    }
    Scan { droppable_to: Some(lines.len()), lines_read: lines.len() - start }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn cut(file: &str, source: &str) -> Option<String> {
        let text = Text::new(source);
        let excerpt = Excerpt::around("hit", &text, Grammar::of(Path::new(file)).unwrap())?;
        for at in whole_words(&excerpt.source, "hit") {
            assert_eq!(&source[excerpt.span(at..at + 3)], "hit");
        }
        Some(excerpt.source.into())
    }

    #[test]
    fn only_the_way_to_the_name_is_left() {
        let source = "use a;\n\n// hit\nfn f() {\n    g('{');\n}\n\nfn h() {\n    a();\n    hit();\n    hits();\n}\n";
        assert_eq!(cut("a.rs", source).unwrap(), "fn h() {\n    hit();\n}\n");
        let source = "class A:\n    def f():\n        a\n\n# b\n        c\n\n    def g():\n        hit\n";
        assert!(cut("a.py", source).unwrap().ends_with("    def g():\n        hit\n"));
    }

    #[test]
    fn a_string_is_never_cut_open() {
        let source = "var a = `\n}\n\nfunc hit() {\n\n`\n\nvar b = 1\n";
        assert_eq!(cut("a.go", source).unwrap(), "var a = `\n}\n\nfunc hit() {\n\n`\n\n");
    }

    #[test]
    fn text_that_nests_too_deeply_is_not_cut() {
        let source = format!("{}{}hit;\n", "}\n".repeat(100_000), "{\n".repeat(100_000));
        assert_eq!(cut("a.c", &source), None);
    }

    #[test]
    fn the_end_of_an_unclosed_comment_or_raw_string_is_looked_for_once() {
        for file in ["a.c", "a.js", "a.go", "a.java", "a.rs"] {
            assert!(cut(file, &"/* 'a' hit\n".repeat(50_000)).is_some());
        }
        assert!(cut("a.rs", &"r###\"a\" hit\n".repeat(50_000)).is_some());
        assert!(cut("a.cpp", &"R\"(a\" hit\n".repeat(50_000)).is_some());
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]
        #[test]
        fn any_text_is_cut_to_pieces_of_itself(
            source in r#"(hit|é|a|use |else| |  |\t|\n|\n|\r|\r\n|\x0c|[{}();:`'"\\#]|"{3}|/\*|\*/|//|r#"|R"\(){0,40}"#,
        ) {
            for file in ["a.c", "a.js", "a.go", "a.java", "a.rs", "a.py"] {
                prop_assert!(cut(file, &source).is_none_or(|cut| cut.len() <= source.len()));
            }
        }
    }

    #[test]
    fn unbalanced_text_is_not_cut() {
        assert_eq!(cut("a.js", "x = /[{]/;\n\nhit;\n"), None);
    }
}
