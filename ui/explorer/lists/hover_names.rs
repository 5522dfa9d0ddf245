//! Where the names in a hover are defined.

use super::kind::{Kind, Leads};
use super::places::{Sought, ask};
use crate::explorer::keymap::Action;

pub static KIND: Kind = Kind {
    title: "Names",
    brief: "Names",
    lacking: "names in the hover of",
    action: Action::List("hover-names"),
    keys: Some((&["gK"], "follow a name in the hover")),
    operation: None,
    leads: Leads::ToItsPane,
    ask: |question, jobs| ask(question, Sought::HoverNames, jobs),
};
