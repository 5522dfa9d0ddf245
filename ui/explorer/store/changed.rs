//! Which files a report of changes touches.

use std::collections::HashSet;
use std::path::Path;

use symwalk::seam::Extension;
use symwalk::workspace::Changes;

pub struct Changed<'a> {
    /// `None` if anything may have changed.
    paths: Option<HashSet<&'a Path>>,
    extensions: HashSet<Extension>,
}

impl<'a> Changed<'a> {
    pub fn of(changes: &'a Changes) -> Self {
        let paths: Option<HashSet<_>> = match changes {
            Changes::Files(files) => Some(files.iter().map(|change| change.path.as_path()).collect()),
            Changes::Unknown => None,
        };
        Self { extensions: paths.iter().flatten().filter_map(|path| Extension::of(path)).collect(), paths }
    }

    /// A folder that is renamed or removed takes its files with it.
    pub fn holds(&self, file: &Path) -> bool {
        self.paths.as_ref().is_none_or(|paths| file.ancestors().any(|path| paths.contains(path)))
    }

    pub fn has_any_of(&self, extensions: &[Extension]) -> bool {
        extensions.iter().any(|extension| self.extensions.contains(extension))
    }
}
