//! Agent logs and recordings, read as one list of steps.
//!
//! A log is untrusted: nothing here starts a program, and no path in a log can make a read block.
//! It must never know a provider, a config or a screen.

mod context;
mod demo;
mod difference;
mod discover;
mod dsh;
mod error;
mod excerpt;
mod generations;
mod lines;
mod reader;
mod received;
mod recorder;
mod recording;
mod source;
mod step;
mod tour;

pub use demo::{DemoProject, demo_project};
pub use difference::{Difference, difference};
pub use discover::{DiscoveredLog, discover};
pub use error::LogError;
pub use excerpt::LogExcerpt;
pub use reader::{ReadProgress, Reader};
pub use received::{Hit, NOTE_PREFIX, Received};
pub use recorder::{RecordError, Recorder};
pub use source::{Provenance, Shown};
pub use step::{Action, Log, Step};
pub use tour::{TourStop, tour};
