//! Keeping clangd's stored index true from one process to the next.
//!
//! clangd indexes a source again only when its own text has changed. What a changed header or flag makes of it goes
//! unseen, unless its shard is gone.

use std::collections::{BTreeMap, HashSet};
use std::ffi::OsStr;
use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::context::Context;
use crate::project::{Database, Includes, ProjectCache};
use crate::workspace::Stamp;

const RECORD: &str = "indexed.json";
/// A record of another version vouches for no shard.
const VERSION: u32 = 1;

pub struct StoredIndex {
    cache: ProjectCache,
    /// The project's own database.
    original: Option<PathBuf>,
}

/// What the disk was like when the last process started.
#[derive(PartialEq, Serialize, Deserialize)]
struct Record {
    version: u32,
    database: Option<Stamp>,
    /// A hash of the commands for each file name.
    commands: BTreeMap<String, u64>,
    headers: BTreeMap<String, Stamp>,
}

impl StoredIndex {
    pub fn new(cache: ProjectCache, original: Option<PathBuf>) -> Self {
        Self { cache, original }
    }

    pub fn folder(&self) -> PathBuf {
        self.cache.folder().join(".cache/clangd/index")
    }

    /// Copies the database, and drops the shards that may be wrong. `files` are the project's sources and headers.
    pub fn refresh(&self, context: &Context, files: Vec<PathBuf>) {
        let before = fs::read(self.cache.folder().join(RECORD)).ok();
        let before = before.and_then(|json| serde_json::from_slice::<Record>(&json).ok());
        let before = before.filter(|record| record.version == VERSION);
        let database = self.original.as_deref().and_then(Stamp::of);
        let commands = match &before {
            Some(before) if before.database == database && self.copy().exists() => before.commands.clone(),
            _ => self.copy_database(),
        };
        let headers = files.par_iter().filter(|file| context.is_header(file));
        let headers =
            headers.filter_map(|file| Some((file.to_string_lossy().into_owned(), Stamp::of(file)?))).collect();
        let now = Record { version: VERSION, database, commands, headers };
        if before.as_ref() == Some(&now) {
            return;
        }
        match before {
            Some(before) => self.drop_outdated(&before, &now, files),
            None => self.drop_shards(|_| true),
        }
        if let Ok(json) = serde_json::to_vec(&now) {
            self.cache.write(RECORD, &json).ok();
        }
    }

    fn copy(&self) -> PathBuf {
        self.cache.folder().join(Database::COMMANDS)
    }

    fn copy_database(&self) -> BTreeMap<String, u64> {
        let Some(json) = self.original.as_ref().and_then(|file| fs::read(file).ok()) else {
            fs::remove_file(self.copy()).ok();
            return BTreeMap::new();
        };
        self.cache.write(Database::COMMANDS, &json).ok();
        hash_commands(&json)
    }

    fn drop_outdated(&self, before: &Record, now: &Record, files: Vec<PathBuf>) {
        let headers: HashSet<_> = changed_names(&before.headers, &now.headers).collect();
        let recompiled: HashSet<_> = changed_names(&before.commands, &now.commands).collect();
        if headers.is_empty() && recompiled.is_empty() {
            return;
        }
        // A header that a command names, as after `-include`, may be part of any source.
        let commands = fs::read(self.copy()).unwrap_or_default();
        if headers.iter().any(|name| memchr::memmem::find(&commands, name.as_encoded_bytes()).is_some()) {
            return self.drop_shards(|_| true);
        }
        let includes = Includes::read(files, None, u64::MAX);
        let includers =
            includes.includers(headers.into_iter().map(|name| (name, ()))).into_keys().filter_map(Path::file_name);
        // A macro also changes the meaning of the headers that are included after it.
        let outdated = includes.with_included(includers.chain(recompiled));
        self.drop_shards(|source| outdated.contains(source));
    }

    /// A shard is called `<the source's file name>.<hash>.idx`.
    fn drop_shards(&self, is_outdated: impl Fn(&OsStr) -> bool) {
        for shard in fs::read_dir(self.folder()).into_iter().flatten().flatten().map(|entry| entry.path()) {
            if shard.file_stem().and_then(|stem| Path::new(stem).file_stem()).is_some_and(&is_outdated) {
                fs::remove_file(shard).ok();
            }
        }
    }
}

fn hash_commands(json: &[u8]) -> BTreeMap<String, u64> {
    #[derive(Deserialize)]
    struct Command {
        file: PathBuf,
    }
    let mut hashes = BTreeMap::<String, u64>::new();
    for command in serde_json::from_slice::<Vec<&RawValue>>(json).unwrap_or_default() {
        if let Ok(Command { file }) = serde_json::from_str(command.get()) {
            let hash = hashes.entry(file.file_name().unwrap_or_default().to_string_lossy().into()).or_default();
            *hash = hash.wrapping_add(BuildHasherDefault::<DefaultHasher>::new().hash_one(command.get()));
        }
    }
    hashes
}

/// The file names of the keys that were added, removed or given another value.
fn changed_names<'a, T: PartialEq>(
    before: &'a BTreeMap<String, T>,
    now: &'a BTreeMap<String, T>,
) -> impl Iterator<Item = &'a OsStr> {
    let changed = before.keys().chain(now.keys()).filter(|key| before.get(*key) != now.get(*key));
    changed.filter_map(|key| Path::new(key).file_name())
}
