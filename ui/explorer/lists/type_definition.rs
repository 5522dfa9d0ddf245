//! Where the type of a value is defined.

use super::kind::{Kind, Leads};
use super::places::{Sought, ask};
use crate::explorer::keymap::Action;

pub static KIND: Kind = Kind {
    title: "Type",
    brief: "Type",
    lacking: "type of",
    action: Action::List("type-definition"),
    keys: Some((&["gy"], "definition of the value's type")),
    operation: None,
    leads: Leads::ToItsOnlyHit,
    ask: |question, jobs| ask(question, Sought::Types, jobs),
};
