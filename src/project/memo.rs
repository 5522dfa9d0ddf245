//! What was read from a file or folder, kept until it changes. Finding a project again then costs only a few stats.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;

use crate::text;
use crate::workspace::Stamp;

/// A memo that grows past this starts again.
const MAX_ENTRIES: usize = 4096;
const MAX_MANIFEST_BYTES: u64 = 1 << 20;
/// A folder with more entries than this holds data, and the rest of it is not listed.
const MAX_LISTED: usize = 20_000;

pub struct Memo<T>(Mutex<BTreeMap<OsString, (Stamp, T)>>);

impl<T: Clone> Memo<T> {
    pub const fn new() -> Self {
        Self(Mutex::new(BTreeMap::new()))
    }

    /// `None` if there is no such file. One that cannot be read is parsed as empty.
    pub fn parsed(&self, file: &Path, parse: impl FnOnce(&str) -> T) -> Option<T> {
        self.get(file, || parse(&read(file)))
    }

    fn get(&self, path: &Path, read: impl FnOnce() -> T) -> Option<T> {
        let Some(stamp) = Stamp::if_settled(&fs::metadata(path).ok()?) else { return Some(read()) };
        if let Some((_, value)) = self.0.lock().get(path.as_os_str()).filter(|(known, _)| *known == stamp) {
            return Some(value.clone());
        }
        let value = read();
        let mut entries = self.0.lock();
        if entries.len() >= MAX_ENTRIES {
            entries.clear();
        }
        entries.insert(path.into(), (stamp, value.clone()));
        Some(value)
    }
}

/// The text of a small file, or none.
pub fn read(file: &Path) -> String {
    text::read(file, MAX_MANIFEST_BYTES).map(|text| text.as_str().to_owned()).unwrap_or_default()
}

/// The folders and links in `folder` whose names are `wanted`, in the order of their names.
pub fn subfolders(folder: &Path, wanted: impl Fn(&str) -> bool) -> Vec<PathBuf> {
    static NAMES: Memo<Arc<[String]>> = Memo::new();
    let names = NAMES.get(folder, || {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten().take(MAX_LISTED);
        let folders = entries.filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_file()));
        let mut names = Vec::from_iter(folders.flat_map(|entry| entry.file_name().into_string()));
        names.sort();
        names.into()
    });
    names.iter().flat_map(|names| names.iter()).filter(|name| wanted(name)).map(|name| folder.join(name)).collect()
}
