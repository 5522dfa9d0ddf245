//! Colouring lines with a grammar.

use std::sync::LazyLock;

use syntect::parsing::{ParseState, ScopeStack, SyntaxReference, SyntaxSet};

use super::roles::Roles;
use crate::explorer::paint::{Run, Runs};

/// Grammars take time that grows faster than a line's length, so longer lines stay plain.
const MAX_LINE_BYTES: usize = 2000;

pub static GRAMMARS: LazyLock<SyntaxSet> = LazyLock::new(two_face::syntax::extra_newlines);

/// The grammar for a file name, an extension, or the language of a fenced block.
pub fn grammar(name: &str) -> Option<&'static SyntaxReference> {
    let token = match name.rsplit('.').next()? {
        "h" => "cpp",
        "typescriptreact" | "jsx" => "tsx",
        token => token,
    };
    (token != name)
        .then(|| GRAMMARS.find_syntax_by_extension(name))
        .flatten()
        .or_else(|| GRAMMARS.find_syntax_by_token(token))
}

/// A grammar's state at the start of a line.
#[derive(Clone)]
pub struct Parser {
    pub line: u32,
    state: ParseState,
    scopes: ScopeStack,
}

impl Parser {
    pub fn new(grammar: &SyntaxReference, line: u32) -> Self {
        Self { line, state: ParseState::new(grammar), scopes: ScopeStack::new() }
    }

    pub fn advance(&mut self, line: &str, roles: &mut Roles) -> Runs {
        self.line += 1;
        if line.len() > MAX_LINE_BYTES {
            return Runs::default();
        }
        let operations = self.state.parse_line(&format!("{line}\n"), &GRAMMARS).unwrap_or_default();
        let mut runs: Vec<Run> = Vec::new();
        let steps = operations.iter().map(|(at, operation)| (*at, Some(operation)));
        for (at, operation) in steps.chain([(line.len(), None)]) {
            let end = at.min(line.len());
            if end > runs.last().map_or(0, |run| run.end) {
                let role = roles.of(&self.scopes);
                runs.pop_if(|last| last.role == role);
                runs.push(Run { end, role });
            }
            // A grammar that pops more than it pushed only costs this line its colours.
            if operation.is_some_and(|operation| self.scopes.apply(operation).is_err()) {
                break;
            }
        }
        runs.into()
    }
}
