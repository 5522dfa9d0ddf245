//! The files that tell a server what the project is, and what follows when they are missing.

use std::path::{Path, PathBuf};

use super::roots::Project;
use crate::language::{Language, Projects};
use crate::seam::Note;

/// Where a file stands among the manifests of its language.
#[derive(Default)]
pub struct Manifests {
    /// Every place where one may be inside the checkout, and those that were found above it.
    pub places: Vec<PathBuf>,
    /// Why a search from the file may come up short, if there is none. A compile database may still lie elsewhere.
    pub missing: Option<Note>,
}

impl Manifests {
    pub fn of(file: &Path, project: &Project) -> Self {
        let language = Language::of(file).filter(|_| file.starts_with(&project.workspace));
        let Some(family) = language.map(|language| &language.projects) else { return Self::default() };
        let (mut places, mut found) = (Vec::new(), false);
        for folder in project.checkout.upward(file).skip(1) {
            let inside = folder.starts_with(project.checkout());
            for place in family.manifests.iter().map(|manifest| folder.join(manifest)) {
                let exists = (!found || !inside) && place.exists();
                found |= exists;
                places.extend((exists || inside).then_some(place));
            }
        }
        let note = |(manifest, consequence): (&&'static str, _)| Note::NoManifest { manifest, consequence };
        Self { places, missing: family.manifests.first().zip(family.without).filter(|_| !found).map(note) }
    }
}

impl Projects {
    /// Whether a change to `file` changes how the project loads.
    pub fn is_shaped_by(&self, file: &Path) -> bool {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let read = self.manifests.iter().filter(|manifest| !self.unread.contains(manifest));
        read.chain(self.settings).any(|pattern| match pattern.split_once('*') {
            Some((start, end)) => name.starts_with(start) && name.ends_with(end),
            None => name == *pattern,
        })
    }
}
