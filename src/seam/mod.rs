//! The contract between those who ask about code and those who answer.
//!
//! It must never know a protocol, a file's contents, a config format or a screen.

mod cancel;
mod error;
mod event;
mod extension;
mod note;
mod provider;
mod registry;
mod uri;
mod vocabulary;

pub use cancel::{Cancel, CancelReason, StopOnDrop};
pub use error::{Code, Detail, Error};
pub use event::{Direction, Discovery, Events, Progress, ServerEvent, ServerEventKind, ServerInfo, ServerState};
pub use extension::Extension;
pub use note::{Cause, FilePlaces, Note};
pub use provider::{Provider, ProviderId, Reply};
pub use registry::{Mapping, Registration, Registry, Route};
pub use uri::Uri;
pub use vocabulary::{Answer, Hover, Location, Operation, Position, QueryResult, Range, Request};
