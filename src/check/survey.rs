//! Which kinds of file the workspace has.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;

use super::Plan;
use crate::language::{is_test_path, routing_extension};
use crate::seam::{Extension, Mapping};
use crate::workspace;

const MAX_FILES: usize = 500_000;
/// Folders whose files a project's settings often leave out, so that a server knows little about them.
const ASIDE: [&str; 9] =
    ["fixtures", "examples", "docs", "scripts", "benches", "vendor", "third_party", "dist", "build"];

#[derive(Debug, Default)]
pub(super) struct Survey {
    /// Relative to the root.
    files: BTreeMap<Extension, Vec<PathBuf>>,
    /// Every file of the project was seen.
    pub whole: bool,
}

impl Survey {
    pub async fn of(root: &Path, plan: &Plan) -> Self {
        let top = root.to_owned();
        let mut survey = tokio::task::spawn_blocking(move || Self::walk(&top)).await.unwrap_or_default();
        // It may be an ignored one.
        if let Some((file, extension)) =
            plan.file.as_ref().and_then(|file| Some((file, routing_extension(&root.join(file))?)))
        {
            survey.files.entry(extension).or_insert_with(|| vec![file.clone()]);
        }
        survey
    }

    fn walk(root: &Path) -> Self {
        let found = Mutex::new(Vec::new());
        let too_wide = workspace::is_too_wide(root);
        if too_wide {
            let entries = root.read_dir().into_iter().flatten().flatten();
            found.lock().extend(entries.map(|entry| entry.path()).filter(|path| path.is_file()));
        } else {
            workspace::files(root, |path| {
                let mut found = found.lock();
                found.push(path);
                found.len() < MAX_FILES
            });
        }
        let found = found.into_inner();
        let mut survey = Self { whole: !too_wide && found.len() < MAX_FILES, ..Self::default() };
        for path in found {
            if let (Some(extension), Ok(inside)) = (routing_extension(&path), path.strip_prefix(root)) {
                survey.files.entry(extension).or_default().push(inside.to_owned());
            }
        }
        survey
    }

    pub fn count(&self, extension: &Extension) -> usize {
        self.files.get(extension).map_or(0, Vec::len)
    }

    pub fn extensions(&self) -> impl Iterator<Item = &Extension> {
        self.files.keys()
    }

    /// A file of each extension.
    pub fn one_of_each(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.values().filter_map(|files| files.iter().min_by_key(|file| (is_test_path(file), *file)))
    }

    pub fn has_any(&self, mapping: &Mapping) -> bool {
        mapping.languages().any(|(extension, _)| self.count(extension) > 0)
    }

    /// A server's files, the most ordinary first: the main sources, of its commonest extension.
    pub fn files(&self, mapping: &Mapping) -> Vec<PathBuf> {
        let groups = mapping.languages().filter_map(|(extension, _)| self.files.get(extension));
        let mut files: Vec<_> = groups.flat_map(|group| group.iter().map(|file| (group.len(), file))).collect();
        files.sort_by_cached_key(|&(peers, file)| {
            let parts = || file.iter().filter_map(|part| part.to_str());
            let aside = is_test_path(file) || parts().any(|part| ASIDE.contains(&part) || part.starts_with('.'));
            (aside, !parts().any(|part| part == "src"), std::cmp::Reverse(peers), parts().count(), file)
        });
        files.into_iter().map(|(_, file)| file.clone()).collect()
    }
}
