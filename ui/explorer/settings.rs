//! What the user's key and theme files share: reading them, their version, and errors that give a line.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use symwalk::text::{self, ReadError};

const MAX_BYTES: u64 = 1 << 20;

#[derive(Debug, thiserror::Error)]
pub enum SettingsError {
    #[error("{} {source}", path.display())]
    Unreadable { path: PathBuf, source: ReadError },
    #[error("{}:{}: {source}", path.display(), source.location().map_or(1, |location| location.line()))]
    Invalid { path: PathBuf, source: serde_yaml::Error },
    #[error("there is no theme \"{name}\"; choose from {known}")]
    NoSuchTheme { name: String, known: String },
}

/// The format's version. A file that gives none is of the first.
#[derive(Debug, Default, Deserialize)]
#[serde(try_from = "u32")]
pub struct Version;

impl TryFrom<u32> for Version {
    type Error = String;

    fn try_from(version: u32) -> Result<Self, String> {
        (version == 1).then_some(Self).ok_or_else(|| format!("this symwalk reads version 1, not version {version}"))
    }
}

/// `None` if there is no such file.
pub fn read<T: DeserializeOwned + Default>(path: &Path) -> Result<Option<T>, SettingsError> {
    match text::read(path, MAX_BYTES) {
        Ok(text) => parse(text.as_str(), path).map(Some),
        Err(ReadError::Missing) => Ok(None),
        Err(source) => Err(SettingsError::Unreadable { path: path.into(), source }),
    }
}

pub fn parse<T: DeserializeOwned + Default>(yaml: &str, path: &Path) -> Result<T, SettingsError> {
    let parsed: Result<Option<T>, _> = serde_yaml::from_str(yaml);
    parsed.map(Option::unwrap_or_default).map_err(|source| SettingsError::Invalid { path: path.into(), source })
}

/// Reads a scalar through `parse`. Failing inside the visitor gives the error that scalar's own line.
pub fn scalar<'de, D: serde::Deserializer<'de>, T>(
    deserializer: D,
    parse: impl FnOnce(&str) -> Result<T, String>,
) -> Result<T, D::Error> {
    struct Scalar<F>(F);

    impl<T, F: FnOnce(&str) -> Result<T, String>> serde::de::Visitor<'_> for Scalar<F> {
        type Value = T;

        fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            f.write_str("a string")
        }

        fn visit_str<E: serde::de::Error>(self, text: &str) -> Result<T, E> {
            (self.0)(text).map_err(E::custom)
        }
    }

    deserializer.deserialize_str(Scalar(parse))
}
