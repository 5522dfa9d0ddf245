//! A reply's locations, made fit to show: inside the real root, with true columns, each once.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::columns::{self, ServerColumns};
use crate::seam::{Location, Range, Uri};
use crate::text::{self, Text};

/// Mends `locations`, and returns the canonical paths of the existing files that they name.
pub fn normalise(locations: &mut Vec<Location>, root: &Path, unit: ServerColumns, size_limit: u64) -> Vec<PathBuf> {
    let mut files = Files { root, folders: HashMap::new(), numbers: HashMap::new(), all: Vec::new() };
    let mut kept = Vec::with_capacity(locations.len());
    // Servers list a file's locations together, so most of the work is done once for each run.
    for run in locations.chunk_by_mut(|one, next| one.uri == next.uri) {
        let (uri, file) = files.resolve(&run[0].uri);
        for location in run {
            location.range = file.mend(location.range, unit, size_limit);
            kept.push(file.is_new(location.range));
            if let Some(uri) = &uri {
                location.uri = uri.clone();
            }
        }
    }
    let mut kept = kept.into_iter();
    locations.retain(|_| kept.next() == Some(true));
    files.all.into_iter().filter_map(|file| file.path).collect()
}

struct Files<'a> {
    root: &'a Path,
    /// Canonical folders: thousands of files share a few.
    folders: HashMap<OsString, Option<PathBuf>>,
    /// Places in `all`, by path, or by URI where there is none.
    numbers: HashMap<OsString, usize>,
    all: Vec<File>,
}

impl Files<'_> {
    /// The file behind a URI, with a better URI if that one leads into the root through a link.
    fn resolve(&mut self, uri: &Uri) -> (Option<Uri>, &mut File) {
        let sent = uri.to_path();
        let path = sent.as_deref().and_then(|sent| self.canonical(sent));
        let better = path.as_deref().filter(|path| Some(*path) != sent.as_deref() && path.starts_with(self.root));
        let better = better.map(Uri::from_path);
        let key = path.clone().or(sent).map_or_else(|| uri.as_str().into(), PathBuf::into_os_string);
        let number = *self.numbers.entry(key).or_insert(self.all.len());
        if number == self.all.len() {
            self.all.push(File { path, ..File::default() });
        }
        (better, &mut self.all[number])
    }

    fn canonical(&mut self, path: &Path) -> Option<PathBuf> {
        if path.symlink_metadata().ok()?.is_symlink() {
            return path.canonicalize().ok();
        }
        let (folder, name) = path.parent().zip(path.file_name())?;
        let real = self.folders.entry(folder.into()).or_insert_with(|| folder.canonicalize().ok());
        Some(real.as_ref()?.join(name))
    }
}

#[derive(Default)]
struct File {
    /// Canonical, if it exists.
    path: Option<PathBuf>,
    has_bom: OnceCell<bool>,
    text: OnceCell<Option<Text>>,
    /// The ranges so far: those that came in order need no hashing.
    ascending: Vec<Range>,
    others: HashSet<Range>,
}

impl File {
    fn mend(&self, range: Range, unit: ServerColumns, size_limit: u64) -> Range {
        let Some(path) = &self.path else { return range };
        let bom = range.start.line == 0 && *self.has_bom.get_or_init(|| columns::has_bom(path));
        let text =
            (bom || unit != ServerColumns::Utf16).then(|| self.text.get_or_init(|| text::read(path, size_limit).ok()));
        let Some(Some(text)) = text else { return range };
        let range = unit.to_seam(range, text);
        if bom { columns::without_bom(range, text) } else { range }
    }

    fn is_new(&mut self, range: Range) -> bool {
        if self.ascending.last().is_none_or(|last| *last < range) {
            self.ascending.push(range);
            return true;
        }
        self.ascending.binary_search(&range).is_err() && self.others.insert(range)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::seam::Position;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]
        #[test]
        fn the_first_of_each_location_is_kept_in_order(sent in prop::collection::vec((0..3, 0..6u32), 0..40)) {
            let location = |(file, line): (i32, u32)| {
                let start = Position::new(line, 0);
                Location { uri: Uri::new(format!("jdt:{file}")), range: Range { start, end: start } }
            };
            let mut locations: Vec<_> = sent.into_iter().map(location).collect();
            let expected = Vec::from_iter(indexmap::IndexSet::<_>::from_iter(locations.clone()));
            normalise(&mut locations, Path::new("/"), ServerColumns::Utf16, 0);
            prop_assert_eq!(locations, expected);
        }
    }
}
