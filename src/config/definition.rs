//! One language server as a config describes it, whatever the config's format.

use std::collections::HashMap;

use super::Origin;
use crate::seam::{Extension, Mapping, ProviderId};
use crate::stdio::Settings;

#[derive(Debug, Clone)]
pub struct ServerDefinition {
    pub mapping: Mapping,
    pub settings: Settings,
    pub origins: Origins,
    /// It must not be started. It is kept so that its command and extensions can be checked in the same run.
    pub has_errors: bool,
}

impl ServerDefinition {
    pub fn id(&self) -> &ProviderId {
        self.mapping.id()
    }
}

/// A part of a definition. Each dialect has its own key for it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Field {
    Id,
    Command,
    Args,
    Env,
    Languages,
    InitializationOptions,
    Configuration,
    MaxMessageBytes,
    MaxStderrBytes,
    MaxDocumentBytes,
    ShutdownTimeout,
    KillGrace,
    Linger,
}

/// Where a definition and its parts were written.
#[derive(Debug, Clone)]
pub struct Origins {
    /// The server's id.
    pub entry: Origin,
    /// The list of servers that holds the entry.
    pub list: Origin,
    /// The value of each field that was written.
    pub fields: HashMap<Field, Origin>,
    pub extensions: HashMap<Extension, Origin>,
    /// The environment variables that were given a value, by name.
    pub variables: HashMap<String, Origin>,
}

impl Origins {
    /// The entry stands for [`Field::Id`], and for a field that was left out.
    pub fn of(&self, field: Field) -> &Origin {
        self.fields.get(&field).unwrap_or(&self.entry)
    }

    pub fn of_extension(&self, extension: &Extension) -> &Origin {
        self.extensions.get(extension).unwrap_or(&self.entry)
    }
}
