//! Parsing.

use std::borrow::Cow;
use std::ops::ControlFlow;

use tree_sitter::{Node, ParseOptions, ParseState, Parser};

use super::grammar::Grammar;
use super::rules::Rules;
use super::site::Site;
use crate::seam::Cancel;
use crate::text::whole_words;

pub struct Tree<'s> {
    rules: &'static Rules,
    source: &'s str,
    tree: tree_sitter::Tree,
}

impl<'s> Tree<'s> {
    /// The word `spared` is never blanked. `None` once `cancel` fires.
    pub fn parse(grammar: &'static Grammar, source: &'s str, spared: Option<&str>, cancel: &Cancel) -> Option<Self> {
        let mut bytes = Cow::Borrowed(source.as_bytes());
        let matches = grammar.blanked().iter().flat_map(|regex| regex.captures_iter(source.as_bytes()));
        for span in matches.filter_map(|captures| Some(captures.get(1)?.range())) {
            if source
                .get(span.clone())
                .is_some_and(|words| spared.is_none_or(|name| whole_words(words, name).next().is_none()))
            {
                bytes.to_mut()[span].fill(b' ');
            }
        }
        let mut parser = Parser::new();
        parser.set_language(&grammar.parser_language()).ok()?;
        let mut progress =
            |_: &ParseState| if cancel.reason().is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        let options = ParseOptions::new().progress_callback(&mut progress);
        let mut read = |at, _| bytes.get(at..).unwrap_or_default();
        let tree = parser.parse_with_options(&mut read, None, Some(options))?;
        Some(Self { rules: grammar.rules(), source, tree })
    }

    pub fn has_error(&self) -> bool {
        self.tree.root_node().has_error()
    }

    /// Visits each named node that `enter` lets in, parents first.
    pub fn walk(&self, enter: impl Fn(Node) -> bool, visit: impl FnMut(&Site)) {
        Site::walk(self.tree.root_node(), self.rules, self.source, enter, visit);
    }
}
