//! The files under a root: which root, which files, and what changed.
//!
//! It must never know a provider, a config or a screen.

mod checkout;
mod git;
mod root;
mod source;
mod walk;
mod watch;

pub use checkout::checkout_of;
pub use git::is_linked_worktree;
pub use root::{canonical_root, choose_root, is_too_wide, shorten_home};
pub use source::{Reach, Source, outside_root, read_source};
pub use walk::{files, is_foreign, walker};
pub use watch::{Change, ChangeKind, Changes, IgnoredSources, Stamp, Subscription, Watcher, changed_since};
