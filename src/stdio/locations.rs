//! A reply's locations, made fit to show: inside the real root, with true columns, each once.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::columns::{self, Unit};
use super::protocol::Target;
use crate::seam::{Location, Uri};
use crate::text::{self, Text};

/// The locations, and the canonical paths of the existing files that they name.
pub fn normalise(targets: &[Target], root: &Path, unit: Unit, size_limit: u64) -> (Vec<Location>, Vec<PathBuf>) {
    let mut files = Files { root, folders: HashMap::new(), identities: HashMap::new() };
    let mut by_uri: HashMap<&str, Vec<usize>> = HashMap::new();
    for (index, target) in targets.iter().enumerate() {
        by_uri.entry(&target.uri).or_default().push(index);
    }
    let mut placed = vec![None; targets.len()];
    for (number, (uri, indices)) in by_uri.into_iter().enumerate() {
        let (uri, path, identity) = files.resolve(uri, number);
        let on_first_line = indices.iter().any(|&index| targets[index].range.start.line == 0);
        let bom = on_first_line && path.as_deref().is_some_and(columns::has_bom);
        let text: Option<Text> =
            path.filter(|_| bom || unit != Unit::Utf16).and_then(|path| text::read(&path, size_limit).ok());
        for index in indices {
            let mut range = targets[index].range;
            if let Some(text) = &text {
                range = unit.to_seam(range, text);
                range = if bom { columns::without_bom(range, text) } else { range };
            }
            placed[index] = Some((identity, Location { uri: uri.clone(), range }));
        }
    }
    let mut seen = HashSet::with_capacity(targets.len());
    let first = placed.into_iter().flatten().filter(|(identity, location)| seen.insert((*identity, location.range)));
    (first.map(|(_, location)| location).collect(), files.identities.into_keys().collect())
}

struct Files<'a> {
    root: &'a Path,
    /// Canonical folders: thousands of files share a few.
    folders: HashMap<PathBuf, Option<PathBuf>>,
    identities: HashMap<PathBuf, usize>,
}

impl Files<'_> {
    /// The URI to show, the canonical path, and a number that all spellings of the file share.
    fn resolve(&mut self, uri: &str, number: usize) -> (Uri, Option<PathBuf>, usize) {
        let uri = Uri::new(uri);
        let Some(path) = uri.to_path() else { return (uri, None, number) };
        let Some(real) = self.canonical(&path) else { return (uri, None, number) };
        let uri = if real != path && real.starts_with(self.root) { Uri::from_path(&real) } else { uri };
        (uri, Some(real.clone()), *self.identities.entry(real).or_insert(number))
    }

    fn canonical(&mut self, path: &Path) -> Option<PathBuf> {
        if path.symlink_metadata().ok()?.is_symlink() {
            return path.canonicalize().ok();
        }
        let (folder, name) = path.parent().zip(path.file_name())?;
        let real = self.folders.entry(folder.to_owned()).or_insert_with(|| folder.canonicalize().ok());
        Some(real.as_ref()?.join(name))
    }
}
