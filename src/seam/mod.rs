//! The contract between those who ask about code and those who answer.
//!
//! It must never know a protocol, a file's contents, a config format or a screen.

mod answer;
mod cancel;
mod error;
mod event;
mod extension;
mod note;
mod provider;
mod provider_id;
mod registry;
mod uri;
mod vocabulary;

pub use answer::Answer;
pub use cancel::{Cancel, CancelReason, StopOnDrop};
pub use error::{Code, Detail, Error};
pub use event::{Direction, Discovery, Events, Progress, ServerEvent, ServerEventKind, ServerInfo, ServerState};
pub use extension::{Extension, InvalidExtension};
pub use note::{Cause, FilePlaces, Note};
pub use provider::{Provider, Reply};
pub use provider_id::ProviderId;
pub use registry::{Mapping, Registration, Registry, Route};
pub use uri::Uri;
pub use vocabulary::{Hover, Location, Operation, Position, QueryResult, Range, Request};
