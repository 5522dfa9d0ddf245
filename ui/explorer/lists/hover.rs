//! What a server says of a symbol.

use symwalk::seam::{Answer, Operation, QueryResult};

use super::ask::{Setting, ask};

use super::kind::{Kind, Leads};
use crate::explorer::highlight::language_of;
use crate::explorer::keymap::Action;
use crate::explorer::panes::{Content, Prose};

pub static HOVER: Kind = Kind {
    title: "Hover",
    brief: "Hover",
    lacking: "hover information for",
    action: Action::Hover,
    keys: None,
    operation: Some(Operation::Hover),
    leads: Leads::Nowhere,
    ask: |question, jobs| ask(question, Operation::Hover, present, jobs),
};

fn present(answer: &Answer, setting: &Setting) -> Content {
    let hover = if let QueryResult::Hover { hover } = &answer.result { hover.as_ref() } else { None };
    Content::Text(hover.map(|hover| Prose::markdown(&hover.contents, &language_of(&setting.place.path))))
}
