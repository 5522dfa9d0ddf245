//! The files that tell a server what the project is, and what follows when they are missing or out of its sight.

use std::path::{Path, PathBuf};

use crate::language::{Language, Projects};
use crate::seam::Note;

impl Projects {
    /// Whether a change to `file` changes how the project loads.
    pub fn is_shaped_by(&self, file: &Path) -> bool {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        self.manifests.iter().chain(self.settings).any(|pattern| match pattern.split_once('*') {
            Some((start, end)) => name.starts_with(start) && name.ends_with(end),
            None => name == *pattern,
        })
    }
}

/// Where a file stands among the manifests of its language.
pub struct Project {
    family: &'static Projects,
    /// Every place where one of its manifests may be, inside the root or found above it.
    pub places: Vec<PathBuf>,
    /// The nearest manifest, and the folder that it governs.
    nearest: Option<(&'static str, PathBuf)>,
    /// Whether the root, or a folder above it, has one.
    root_has_manifest: bool,
}

impl Project {
    /// `args` are the server's own, which may say where the manifest is.
    pub fn of(file: &Path, root: &Path, args: &[String]) -> Option<Self> {
        let family = &Language::of(file)?.projects;
        let mut project = Self { family, places: Vec::new(), nearest: None, root_has_manifest: false };
        let named = args.iter().filter_map(|arg| Some(root.join(arg.split_once("compile-commands-dir=")?.1)));
        for folder in named.chain(file.ancestors().skip(1).map(Path::to_owned)) {
            for manifest in family.manifests {
                let place = folder.join(manifest);
                let exists = place.exists();
                if exists {
                    project.nearest.get_or_insert((manifest, folder.clone()));
                    project.root_has_manifest |= root.starts_with(&folder);
                }
                project.places.extend((exists || folder.starts_with(root)).then_some(place));
            }
        }
        Some(project)
    }

    /// Why a search from this file may come up short.
    pub fn note(&self, root: &Path) -> Option<Note> {
        let Some((manifest, folder)) = &self.nearest else {
            let (manifest, consequence) = (*self.family.manifests.first()?, self.family.without?);
            return Some(Note::NoManifest { manifest, consequence });
        };
        let below =
            folder.strip_prefix(root).ok().filter(|_| self.family.loads_from_root && !self.root_has_manifest)?;
        Some(Note::ManifestBelowRoot { manifest, folder: below.into() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_or_misplaced_manifest_is_named() {
        for (file, manifests, note) in [
            ("src/a.c", &[][..], Some("No compile_commands.json was found")),
            ("src/a.c", &["build/compile_commands.json"], None),
            ("src/a.ts", &["package.json"], Some("No tsconfig.json was found")),
            ("web/a.js", &["web/jsconfig.json"], None),
            ("x/y/a.rs", &["x/Cargo.toml"], Some("The root has no Cargo.toml; this file's is in x.")),
            ("x/y/a.rs", &["x/Cargo.toml", "Cargo.toml"], None),
            ("a.py", &[], None),
        ] {
            let root = tempfile::tempdir().unwrap();
            for manifest in manifests.iter().map(|manifest| root.path().join(manifest)) {
                std::fs::create_dir_all(manifest.parent().unwrap()).unwrap();
                std::fs::write(manifest, "").unwrap();
            }
            let found = Project::of(&root.path().join(file), root.path(), &[])
                .unwrap()
                .note(root.path())
                .map(|note| note.to_string());
            assert_eq!(found.as_deref().map(|found| &found[..note.map_or(0, str::len)]), note, "{file}");
        }
    }
}
