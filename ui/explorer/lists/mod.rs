//! The kinds of question that the explorer asks about a symbol. A kind is one file here, and one line of [`KINDS`].
//! It gets a pane, a tab, its keys and its line of the help from that.

mod ask;
mod definition;
mod hits;
mod hover;
mod implementations;
mod kind;
mod references;

pub use definition::DEFINITION;
pub use hover::HOVER;
pub use implementations::IMPLEMENTATIONS;
pub use kind::{Declared, Kind, Question};
pub use references::REFERENCES;

/// In the order of their tabs.
#[rustfmt::skip]
pub static KINDS: &[&Kind] = &[
    &DEFINITION,
    &REFERENCES,
    &IMPLEMENTATIONS,
    &HOVER,
];
