//! Everything that the explorer knows. No I/O, and no screen beyond its size.

mod document;
mod hits;
mod hover;
mod labels;
mod list;
mod markdown;
pub mod motion;
mod picker;
mod servers;
mod state;
mod subject;
mod trail;
mod view;

pub use document::{Document, Documents, Outlines, full_name, parent_name};
pub use hits::{Found, Group, Hit, Origin, excerpt};
pub use hover::{HoverText, SnippetColours};
pub use labels::Labels;
pub use list::{HitList, Row};
pub use picker::{Goal, Item, Picker, PickerKind};
pub use servers::{ServerLog, Servers, Setup};
pub use state::{AskingTrust, Border, Focus, Overlay, Page, PageKind, Prompt, PromptKind, Question, State};
pub use subject::{Slot, Status, Subject, SubjectId};
pub use trail::{NodeId, Reading, Trail};
pub use view::{Scroll, Spot, Target, View, gutter};
