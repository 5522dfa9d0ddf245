//! Where a symbol is used, with its declarations first.

use symwalk::seam::{Answer, Operation};

use super::ask::{Setting, ask};
use super::hits::{Order, rows};
use super::kind::{Kind, Leads};
use crate::explorer::keymap::Action;
use crate::explorer::panes::Content;

pub static REFERENCES: Kind = Kind {
    title: "References",
    brief: "Refs",
    lacking: "references to",
    action: Action::References,
    keys: None,
    operation: Some(Operation::FindReferences),
    leads: Leads::ToItsPane,
    ask: |question, jobs| ask(question, Operation::FindReferences, present, jobs),
};

fn present(answer: &Answer, setting: &Setting) -> Content {
    rows(answer, setting, Order::ByPath)
}
