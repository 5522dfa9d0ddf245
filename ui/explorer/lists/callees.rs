//! What a function calls, and what that calls.

use symwalk::navigate::Direction;

use super::calls;
use super::kind::{Kind, Leads};
use crate::explorer::keymap::Action;

pub static KIND: Kind = Kind {
    title: "Callees",
    brief: "Callees",
    lacking: "callees of",
    action: Action::List("callees"),
    keys: Some((&["C"], "callees, as a tree")),
    operation: None,
    leads: Leads::ToItsPane,
    ask: |question, jobs| calls::ask(question, Direction::Callees, jobs),
};
