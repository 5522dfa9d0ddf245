//! The files that tell a server what the project is, and what follows when they are missing or out of its sight.

use std::path::{Path, PathBuf};

use crate::seam::Extension;

/// Languages whose servers read the same manifests.
pub struct Family {
    extensions: &'static [&'static str],
    /// Each marks the top of a project. A path may lead through a build folder.
    manifests: &'static [&'static str],
    /// Other files that change how a project loads. `*` stands for any text.
    settings: &'static [&'static str],
    /// What a server does without a manifest, and the remedy. `None` if it does well.
    without: Option<&'static str>,
    /// Whether servers look for the manifest at the root, rather than upward from each file.
    loads_from_root: bool,
    pub has_headers: bool,
}

/// Lock files that a server writes itself, such as `Cargo.lock`, are left out: they would restart it for nothing.
const FAMILIES: [Family; 6] = [
    Family {
        extensions: &[".c", ".h", ".cc", ".cpp", ".cxx", ".c++", ".hh", ".hpp", ".hxx", ".h++", ".m", ".mm", ".cu"],
        manifests: &["compile_commands.json", "build/compile_commands.json", "compile_flags.txt"],
        settings: &[".clangd", ".ccls"],
        without: Some(
            "the server sees only the files that it has been asked about. Generate one with \
             `cmake -DCMAKE_EXPORT_COMPILE_COMMANDS=ON` or `bear -- make`",
        ),
        loads_from_root: false,
        has_headers: true,
    },
    Family {
        extensions: &[".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"],
        manifests: &["tsconfig.json", "jsconfig.json"],
        settings: &["tsconfig*.json", "package.json", "package-lock.json", "pnpm-lock.yaml", "yarn.lock", "deno.json"],
        without: Some(
            "the server sees only this file and what it imports. Add one, or a jsconfig.json, that covers the project",
        ),
        loads_from_root: false,
        has_headers: false,
    },
    Family {
        extensions: &[".rs"],
        manifests: &["Cargo.toml", "rust-project.json"],
        settings: &["rust-analyzer.toml", "rust-toolchain*", "build.rs"],
        without: Some("the file belongs to no crate that the server can load"),
        loads_from_root: true,
        has_headers: false,
    },
    Family {
        extensions: &[".go"],
        manifests: &["go.mod", "go.work"],
        settings: &[],
        without: Some("the server sees only this folder's package. Create one with `go mod init`"),
        loads_from_root: true,
        has_headers: false,
    },
    Family {
        extensions: &[".py", ".pyi"],
        manifests: &["pyproject.toml", "pyrightconfig.json", "ty.toml", "setup.py", "setup.cfg"],
        settings: &["uv.lock", "poetry.lock", "requirements*.txt"],
        without: None,
        loads_from_root: true,
        has_headers: false,
    },
    Family {
        extensions: &[".lua"],
        manifests: &[".luarc.json", ".luarc.jsonc"],
        settings: &[],
        without: None,
        loads_from_root: true,
        has_headers: false,
    },
];

impl Family {
    pub fn of(extension: &Extension) -> Option<&'static Self> {
        FAMILIES.iter().find(|family| family.extensions.contains(&extension.as_str()))
    }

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
    family: &'static Family,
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
        let family = Family::of(&Extension::of(file)?)?;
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
    pub fn note(&self, root: &Path) -> Option<String> {
        let Some((manifest, folder)) = &self.nearest else {
            let (manifest, consequence) = (self.family.manifests[0], self.family.without?);
            return Some(format!("No {manifest} was found for this file, so {consequence}."));
        };
        let below =
            folder.strip_prefix(root).ok().filter(|_| self.family.loads_from_root && !self.root_has_manifest)?;
        Some(format!(
            "The root has no {manifest}; this file's is in {}. If results are missing, use that folder as --root.",
            below.display()
        ))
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
            let found = Project::of(&root.path().join(file), root.path(), &[]).unwrap().note(root.path());
            assert_eq!(found.as_deref().map(|found| &found[..note.map_or(0, str::len)]), note, "{file}");
        }
    }
}
