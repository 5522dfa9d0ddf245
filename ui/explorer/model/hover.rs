//! A hover's text, wrapped to its pane.

use std::collections::HashMap;

use super::markdown::{self, Block};
use crate::explorer::highlight::{Runs, Snippet};
use crate::explorer::rich::{self, Line, span};
use crate::explorer::theme::Role;

/// The runs of each line of each snippet.
pub type SnippetColours = HashMap<Snippet, Vec<Runs>>;

pub struct HoverText {
    pub markdown: String,
    pub lines: Vec<Line>,
    blocks: Vec<Block>,
    /// The width that `lines` fit, and how many code blocks had their colours.
    wrapped: Option<(u16, usize)>,
}

impl HoverText {
    pub fn new(markdown: &str, language: &str) -> Self {
        Self {
            markdown: markdown.into(),
            lines: Vec::new(),
            blocks: markdown::parse(markdown, language),
            wrapped: None,
        }
    }

    pub fn snippets(&self) -> impl Iterator<Item = &Snippet> {
        self.blocks.iter().filter_map(|block| if let Block::Code(snippet) = block { Some(snippet) } else { None })
    }

    pub fn wrap(&mut self, width: u16, colours: &SnippetColours) {
        let key = Some((width, self.snippets().filter(|snippet| colours.contains_key(snippet)).count()));
        if std::mem::replace(&mut self.wrapped, key) == key {
            return;
        }
        let cells = usize::from(width);
        self.lines.clear();
        for block in &self.blocks {
            match block {
                Block::Prose { line, hang } => self.lines.extend(rich::wrap(line, cells, *hang)),
                Block::Rule => self.lines.push(vec![span("┄".repeat(cells), Role::Border)]),
                Block::Gap => self.lines.push(Line::new()),
                Block::Code(snippet) => {
                    let runs = colours.get(snippet);
                    for (index, text) in snippet.text.lines().enumerate() {
                        let runs = runs.and_then(|lines| lines.get(index)).map_or(&[][..], |runs| runs);
                        self.lines.extend(rich::wrap(&rich::coloured(text, runs), cells, 4));
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rendered(markdown: &str) -> Vec<String> {
        let mut hover = HoverText::new(markdown, "c");
        hover.wrap(60, &SnippetColours::new());
        rich::plain(&hover.lines)
    }

    #[test]
    fn prose_is_decoded_and_nothing_is_swallowed() {
        assert_eq!(rendered(r"a\_b &amp; Foo\Bar List<Item> __init__ **x**"), [r"a_b & Foo\Bar List<Item> __init__ x"]);
        assert_eq!(rendered("<T> is\nfree\n\n<div>\nkept\n</div>"), ["<T> is free", "", "<div>", "kept", "</div>"]);
    }

    #[test]
    fn code_is_untouched() {
        assert_eq!(
            rendered("```c\nchar *s = \"a\\_b &amp;\";\n```\n`x\\_y`"),
            [r#"char *s = "a\_b &amp;";"#, "", r"x\_y"]
        );
    }

    #[test]
    fn lists_and_tables_keep_their_shape() {
        let expected = ["Title", "1. one", "  • in", "2. two", "", "a │ b", "1 │ 2"];
        assert_eq!(rendered("# Title\n1. one\n   - in\n2. two\n\n|a|b|\n|-|-|\n|1|2|"), expected);
    }
}
