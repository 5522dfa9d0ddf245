//! Colours for any part of a document, without parsing all that comes before it first.

use std::ops::Range;
use std::sync::Arc;

use symwalk::text::Text;
use syntect::parsing::SyntaxReference;

use super::parser::Parser;
use super::roles::Roles;
use crate::explorer::paint::Runs;

/// Lines between checkpoints.
const STRIDE: u32 = 64;
/// How far above the wanted lines a guess may start.
const LOOK_BACK: u32 = 40;
/// A guess further than this below the last checkpoint stays: correcting it would keep a core busy for many seconds.
const MAX_CORRECTION: u32 = 20_000;

pub struct Painter {
    text: Arc<Text>,
    grammar: &'static SyntaxReference,
    /// Exact states, one each `STRIDE` lines from the top.
    checkpoints: Vec<Parser>,
    /// Where the last painting ended, and whether it was exact, so that paging goes on from there.
    resume: Option<(Parser, bool)>,
    /// Lines that were painted from a guess.
    guessed: Vec<Range<u32>>,
}

impl Painter {
    pub fn new(text: Arc<Text>, grammar: &'static SyntaxReference) -> Self {
        Self { text, grammar, checkpoints: vec![Parser::new(grammar, 0)], resume: None, guessed: Vec::new() }
    }

    /// Colours at once: exact if a known state is near, else from a guess that `correct` mends later.
    pub fn paint(&mut self, lines: Range<u32>, roles: &mut Roles) -> Vec<Runs> {
        let checkpoint = self.checkpoints.get((lines.start / STRIDE) as usize);
        let resume = self.resume.take().filter(|(parser, _)| parser.line == lines.start);
        let (mut parser, exact) = match (resume, checkpoint) {
            (Some((parser, true)), _) => (parser, true),
            (_, Some(checkpoint)) => (checkpoint.clone(), true),
            (Some(resume), None) => resume,
            (None, None) => (Parser::new(self.grammar, self.likely_top_level(lines.start)), false),
        };
        let mut painted = Vec::new();
        while parser.line < lines.end {
            let wanted = parser.line >= lines.start;
            let runs = self.advance(&mut parser, exact, roles);
            painted.extend(wanted.then_some(runs));
        }
        if !exact && lines.start < self.reached() + MAX_CORRECTION {
            self.guessed.push(lines);
        }
        self.resume = Some((parser, exact));
        painted
    }

    pub fn has_guesses(&self) -> bool {
        !self.guessed.is_empty()
    }

    /// One short step towards the newest guess. On arriving, its first line and exact colours.
    pub fn correct(&mut self, roles: &mut Roles) -> Option<(u32, Vec<Runs>)> {
        if self.guessed.last()?.start < self.reached() + STRIDE {
            let lines = self.guessed.pop()?;
            return Some((lines.start, self.paint(lines, roles)));
        }
        let mut parser = self.checkpoints.last()?.clone();
        for _ in 0..STRIDE {
            self.advance(&mut parser, true, roles);
        }
        None
    }

    fn reached(&self) -> u32 {
        self.checkpoints.last().map_or(0, |parser| parser.line)
    }

    fn advance(&mut self, parser: &mut Parser, exact: bool, roles: &mut Roles) -> Runs {
        let runs = parser.advance(self.text.line(parser.line), roles);
        if exact && parser.line == self.reached() + STRIDE {
            self.checkpoints.push(parser.clone());
        }
        runs
    }

    /// The least indented line after a blank one: where a declaration probably starts.
    fn likely_top_level(&self, line: u32) -> u32 {
        let starts = (line.saturating_sub(LOOK_BACK).max(1)..=line).rev();
        let starts = starts.filter(|&at| self.text.line(at - 1).is_empty() && !self.text.line(at).is_empty());
        starts.min_by_key(|&at| self.text.line(at).len() - self.text.line(at).trim_start().len()).unwrap_or(line)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::explorer::highlight::parser::grammar;
    use crate::explorer::paint::{Role, role_at};

    #[test]
    fn a_far_jump_is_guessed_and_then_corrected() {
        let text = Arc::new(Text::new(format!("/*\n{}*/\n", "return 1;\n".repeat(300))));
        let (mut painter, mut roles) = (Painter::new(text, grammar("a.c").unwrap()), Roles::new());
        assert_eq!(role_at(&painter.paint(200..202, &mut roles)[0], 0), Role::Keyword);
        let (first, lines) = (0..9).find_map(|_| painter.correct(&mut roles)).unwrap();
        assert_eq!((first, lines.len(), role_at(&lines[0], 0)), (200, 2, Role::Comment));
        assert!(!painter.has_guesses());
    }
}
