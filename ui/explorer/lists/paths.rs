//! The paths by which another function reaches this one.

use symwalk::navigate::Direction;

use super::calls;
use super::kind::{Kind, Leads};
use crate::explorer::keymap::Action;

pub static KIND: Kind = Kind {
    title: "Paths",
    brief: "Paths",
    lacking: "paths to",
    action: Action::List("paths"),
    keys: Some((&["gc"], "paths here from another function")),
    operation: None,
    leads: Leads::FromAnOrigin("paths from: "),
    ask: |question, jobs| calls::ask(question, Direction::Callers, jobs),
};
