//! The list pane: any tree of rows. Answers, the trail, the outline and a replay's lists all use this one.

mod draw;
mod pane;
mod row;
mod seen;
mod tree;

pub use pane::{ListPane, Opened};
pub use row::{Children, Fill, Look, Row, RowId, Site};
