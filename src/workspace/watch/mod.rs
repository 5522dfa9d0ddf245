//! What changed on disk: pushed to those who wait, and exact for those who must not miss a write.

mod changes;
mod ignored;
mod included;
mod stamp;
#[cfg(test)]
mod tests;
mod tree;
mod watcher;

pub use changes::{Change, ChangeKind, Changes};
pub use ignored::IgnoredSources;
pub use stamp::{Stamp, changed_since};
pub use watcher::{Subscription, Watcher};
