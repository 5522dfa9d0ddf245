//! Who calls a function, and who calls them.

use symwalk::navigate::Direction;

use super::calls;
use super::kind::{Kind, Leads};
use crate::explorer::keymap::Action;

pub static KIND: Kind = Kind {
    title: "Callers",
    brief: "Callers",
    lacking: "callers of",
    action: Action::List("callers"),
    keys: Some((&["c"], "callers, as a tree")),
    operation: None,
    leads: Leads::ToItsPane,
    ask: |question, jobs| calls::ask(question, Direction::Callers, jobs),
};
