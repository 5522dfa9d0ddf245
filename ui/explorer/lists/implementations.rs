//! What implements a symbol.

use symwalk::seam::{Answer, Operation};

use super::ask::{Setting, ask};
use super::hits::{Order, rows};
use super::kind::{Kind, Leads};
use crate::explorer::keymap::Action;
use crate::explorer::panes::Content;

pub static IMPLEMENTATIONS: Kind = Kind {
    title: "Implementations",
    brief: "Impl",
    lacking: "implementations of",
    action: Action::Implementations,
    keys: None,
    operation: Some(Operation::GoToImplementation),
    leads: Leads::ToItsPane,
    ask: |question, jobs| ask(question, Operation::GoToImplementation, present, jobs),
};

fn present(answer: &Answer, setting: &Setting) -> Content {
    rows(answer, &Setting { declared: &[], ..*setting }, Order::ByPath)
}
