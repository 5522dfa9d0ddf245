//! Where a symbol is defined.

use symwalk::seam::{Answer, Operation};

use super::ask::{Setting, ask};
use super::hits::{Order, rows};
use super::kind::{Kind, Leads};
use crate::explorer::keymap::Action;
use crate::explorer::panes::Content;

pub static DEFINITION: Kind = Kind {
    title: "Definition",
    brief: "Def",
    lacking: "definition of",
    action: Action::Definition,
    keys: None,
    operation: Some(Operation::GoToDefinition),
    leads: Leads::ToItsOnlyHit,
    ask: |question, jobs| ask(question, Operation::GoToDefinition, present, jobs),
};

fn present(answer: &Answer, setting: &Setting) -> Content {
    rows(answer, &Setting { declared: &[], ..*setting }, Order::AsGiven)
}
