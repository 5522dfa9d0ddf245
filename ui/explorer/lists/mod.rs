//! The kinds of question that the explorer asks about a symbol. A kind is one file here, and one line of [`KINDS`].
//! It gets a pane, a tab, its keys and its line of the help from that.

mod ask;
mod callees;
mod callers;
mod calls;
mod definition;
mod hits;
mod hover;
mod hover_names;
mod implementations;
mod input;
mod kind;
mod paths;
mod places;
mod references;
mod type_definition;

pub use definition::DEFINITION;
pub use hover::HOVER;
pub use hover_names::KIND as HOVER_NAMES;
pub use implementations::IMPLEMENTATIONS;
pub use input::KIND as INPUT;
pub use kind::{Declared, Kind, Leads, Question};
pub use references::REFERENCES;

/// In the order of their tabs.
#[rustfmt::skip]
pub static KINDS: &[&Kind] = &[
    &DEFINITION,
    &REFERENCES,
    &IMPLEMENTATIONS,
        &HOVER,
    &callers::KIND,
    &callees::KIND,
    &paths::KIND,
    &type_definition::KIND,
        &HOVER_NAMES,
    &INPUT,


];
