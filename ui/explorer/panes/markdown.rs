//! Markdown as blocks of styled text.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use crate::explorer::paint::{Line, Role, Snippet, span};

/// Each level indents every line in it, and no pane is wide enough for more.
const MAX_NESTING: usize = 16;
const LONGEST_NAME: usize = 200;

#[derive(Debug, PartialEq, Eq)]
pub enum Block {
    /// Its wrapped lines start with `hang` spaces.
    Prose {
        line: Line,
        hang: usize,
    },
    Code(Snippet),
    Rule,
    Gap,
}

/// A block that names no language is taken to be in `language`. `None` if lists and quotes nest too deeply to show.
pub fn parse(markdown: &str, language: &str) -> Option<Vec<Block>> {
    let mut reader = Reader { language, ..Reader::default() };
    for (event, source) in Parser::new_ext(markdown, Options::ENABLE_TABLES).into_offset_iter() {
        reader.read(event, &markdown[source]);
        if reader.lists.len() + reader.quotes > MAX_NESTING {
            return None;
        }
    }
    reader.end_line();
    reader.blocks.pop_if(|block| *block == Block::Gap);
    Some(reader.blocks)
}

#[derive(Default)]
struct Reader<'a> {
    language: &'a str,
    blocks: Vec<Block>,
    line: Line,
    roles: Vec<Role>,
    /// For each open list, its next number if it has numbers.
    lists: Vec<Option<u64>>,
    quotes: usize,
    /// The language and text of the open code block.
    code: Option<(String, String)>,
}

impl Reader<'_> {
    fn read(&mut self, event: Event, source: &str) {
        // Docstrings mean `__init__` literally far more often than as emphasis.
        let is_literal = || source.starts_with("__") && source.len() < LONGEST_NAME && !source.contains(' ');
        match event {
            Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) if is_literal() => self.text("__"),
            Event::Start(tag) => self.start(tag),
            Event::End(tag) => self.end(tag),
            Event::Text(text) | Event::InlineHtml(text) | Event::InlineMath(text) | Event::DisplayMath(text) => {
                self.text(&text)
            }
            Event::Html(html) => {
                self.text(html.trim_end());
                self.end_line();
            }
            Event::Code(code) => self.push(&code, Role::Code),
            Event::FootnoteReference(_) | Event::TaskListMarker(_) => self.text(source),
            Event::SoftBreak => self.text(" "),
            Event::HardBreak => self.end_line(),
            Event::Rule => {
                self.blocks.pop_if(|block| *block == Block::Gap);
                self.blocks.push(Block::Rule);
            }
        }
    }

    fn start(&mut self, tag: Tag) {
        match tag {
            Tag::Heading { .. } => self.roles.push(Role::Heading),
            Tag::Emphasis => self.roles.push(Role::Emphasis),
            Tag::Strong | Tag::TableHead => self.roles.push(Role::Strong),
            Tag::Link { .. } | Tag::Image { .. } => self.roles.push(Role::Link),
            Tag::BlockQuote(_) => self.quotes += 1,
            Tag::TableCell if !self.line.is_empty() => self.push(" │ ", Role::Border),
            Tag::List(first) => {
                self.end_line();
                self.lists.push(first);
            }
            Tag::Item => {
                let number = self.lists.last_mut().and_then(|next| next.replace((*next)? + 1));
                let bullet = number.map_or("• ".into(), |number| format!("{number}. "));
                self.line.push(span(" ".repeat(self.hang().saturating_sub(2)) + &bullet, Role::Dim));
            }
            Tag::CodeBlock(kind) => {
                self.end_line();
                let named = match &kind {
                    CodeBlockKind::Fenced(info) => info.split([',', ' ']).next().filter(|name| !name.is_empty()),
                    CodeBlockKind::Indented => None,
                };
                self.code = Some((named.unwrap_or(self.language).into(), String::new()));
            }
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link | TagEnd::Image => drop(self.roles.pop()),
            TagEnd::Heading(_) | TagEnd::TableHead => {
                self.roles.pop();
                self.end_line();
            }
            TagEnd::BlockQuote(_) => self.quotes = self.quotes.saturating_sub(1),
            TagEnd::Item | TagEnd::TableRow => self.end_line(),
            TagEnd::List(_) => {
                self.lists.pop();
                self.gap();
            }
            TagEnd::CodeBlock => {
                let snippet =
                    |(language, text): (String, String)| Snippet { language: language.into(), text: text.into() };
                self.blocks.extend(self.code.take().map(snippet).map(Block::Code));
                self.gap();
            }
            TagEnd::Paragraph | TagEnd::HtmlBlock | TagEnd::Table => self.gap(),
            _ => {}
        }
    }

    fn hang(&self) -> usize {
        2 * (self.lists.len() + self.quotes)
    }

    fn text(&mut self, text: &str) {
        match &mut self.code {
            Some((_, code)) => code.push_str(text),
            None => self.push(&text.replace('\n', " "), self.roles.last().copied().unwrap_or(Role::Text)),
        }
    }

    fn push(&mut self, text: &str, role: Role) {
        if self.line.is_empty() {
            self.line.push(span(" ".repeat(self.hang()), Role::Text));
        }
        self.line.push(span(text, role));
    }

    fn end_line(&mut self) {
        if !self.line.is_empty() {
            self.blocks.push(Block::Prose { line: std::mem::take(&mut self.line), hang: self.hang() });
        }
    }

    fn gap(&mut self) {
        self.end_line();
        if self.lists.is_empty() && self.blocks.last().is_some_and(|block| *block != Block::Gap) {
            self.blocks.push(Block::Gap);
        }
    }
}
