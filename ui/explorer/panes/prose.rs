//! Text that is laid out to the width of its pane: a hover's Markdown, or plain paragraphs.

use std::sync::Arc;

use super::markdown::{self, Block};
use crate::explorer::paint::{Line, Role, Snippet, rich, span};
use crate::explorer::store::Colours;

/// Laying out takes time by the length of the text, and happens between two keys.
const MAX_BYTES: usize = 64_000;

pub struct Prose {
    /// All of it, as it came.
    source: Arc<str>,
    blocks: Vec<Block>,
    lines: Vec<Line>,
    /// The width that `lines` fit, and how many code blocks had their colours.
    wrapped: Option<(u16, usize)>,
}

impl Prose {
    /// A block of code that names no language is taken to be in `language`.
    pub fn markdown(source: &str, language: &str) -> Self {
        Self::new(source, |shown| markdown::parse(shown, language).unwrap_or_else(|| paragraphs(shown, Role::Text)))
    }

    pub fn plain(source: &str, role: Role) -> Self {
        Self::new(source, |shown| paragraphs(shown, role))
    }

    fn new(source: &str, parse: impl FnOnce(&str) -> Vec<Block>) -> Self {
        let shown = &source[..source.floor_char_boundary(MAX_BYTES)];
        let mut blocks = parse(shown);
        if shown.len() < source.len() {
            blocks.extend(paragraphs(
                &format!("… {} more bytes are not shown.", source.len() - shown.len()),
                Role::Warning,
            ));
        }
        Self { source: source.into(), blocks, lines: Vec::new(), wrapped: None }
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    pub fn lines(&self) -> &[Line] {
        &self.lines
    }

    fn snippets(&self) -> impl Iterator<Item = &Snippet> {
        self.blocks.iter().filter_map(|block| if let Block::Code(snippet) = block { Some(snippet) } else { None })
    }

    pub fn wrap(&mut self, width: u16, colours: &mut Colours) {
        self.snippets().for_each(|snippet| colours.want_snippet(snippet));
        let key = Some((width, self.snippets().filter(|snippet| colours.of_snippet(snippet).is_some()).count()));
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
                    let runs = colours.of_snippet(snippet);
                    for (index, text) in snippet.text.lines().enumerate() {
                        let runs = runs.and_then(|lines| lines.get(index)).map_or(&[][..], |runs| runs);
                        self.lines.extend(rich::wrap(&rich::coloured(text, runs), cells, 4));
                    }
                }
            }
        }
    }
}

fn paragraphs(text: &str, role: Role) -> Vec<Block> {
    text.lines().map(|line| Block::Prose { line: vec![span(line, role)], hang: 0 }).collect()
}
