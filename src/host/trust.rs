//! The trust store: one small file for each root, replaced whole, so that two symwalks need no lock.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::HostError;
use super::options::state_dir;
use crate::config::SourceFile;
use crate::seam::Uri;
use crate::text::sha256_hex;

const VERSION: u32 = 1;

/// Trust in a root, and in one text of its config. Paths are file URIs, which can hold any bytes.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Grant {
    version: u32,
    root: Uri,
    /// The SHA-256 of the config and each include, by canonical path. Empty if the root had no LSP rows.
    files: BTreeMap<String, String>,
}

impl Grant {
    /// A file that cannot be read, or is of another version, grants nothing.
    pub fn load(root: &Path) -> Option<Self> {
        let text = crate::text::read(&path(root)?, 1_000_000).ok()?;
        let grant: Self = serde_json::from_str(text.as_str()).ok()?;
        (grant.version == VERSION && grant.root == Uri::from_path(root)).then_some(grant)
    }

    pub fn had_config(&self) -> bool {
        !self.files.is_empty()
    }

    pub fn names(&self, canonical: &Path) -> bool {
        self.files.contains_key(Uri::from_path(canonical).as_str())
    }

    pub fn covers(&self, files: &[Arc<SourceFile>]) -> bool {
        self.files == digests(files)
    }
}

fn digests(files: &[Arc<SourceFile>]) -> BTreeMap<String, String> {
    let entry = |file: &Arc<SourceFile>| {
        let path = file.path.clone().unwrap_or_default();
        // The path as written counts too: two links that swap their targets change what the config means.
        let content = [path.as_os_str().as_encoded_bytes(), b"\0", file.text.as_str().as_bytes()].concat();
        (Uri::from_path(&path.canonicalize().unwrap_or(path)).to_string(), sha256_hex([&content]))
    };
    files.iter().map(entry).collect()
}

pub(super) fn path(root: &Path) -> Option<PathBuf> {
    Some(state_dir()?.join("trust").join(format!("{}.json", sha256_hex([root.as_os_str().as_encoded_bytes()]))))
}

pub(super) fn grant(root: &Path, files: &[Arc<SourceFile>]) -> Result<(), HostError> {
    let grant = Grant { version: VERSION, root: Uri::from_path(root), files: digests(files) };
    in_store(root, |path| {
        let folder = path.parent().unwrap_or(path);
        std::fs::create_dir_all(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(&serde_json::to_vec_pretty(&grant)?)?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(())
    })
}

/// Whether there was any to revoke.
pub fn revoke_trust(root: &Path) -> Result<bool, HostError> {
    in_store(root, |path| match std::fs::remove_file(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
        outcome => outcome.map(|()| true),
    })
}

fn in_store<T>(root: &Path, change: impl FnOnce(&Path) -> io::Result<T>) -> Result<T, HostError> {
    let no_home = || HostError::Store { path: "~".into(), error: io::Error::other("there is no home folder") };
    let path = path(root).ok_or_else(no_home)?;
    change(&path).map_err(|error| HostError::Store { path, error })
}
