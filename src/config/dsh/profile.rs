//! The patch files that make up a DSH profile.

use std::path::{Path, PathBuf};

use crate::config::{MAX_FILE_BYTES, Problem, nearest};
use crate::os::environment::dsh_home;
use crate::text;

const PATCH_FILE: &str = "cordis.patch.yml";

pub(super) struct Profile {
    pub folder: PathBuf,
    /// Those of its bundles, in order.
    pub bundle_patches: Vec<PathBuf>,
    /// The profile's own and the home's. Neither has to exist.
    pub user_patches: [PathBuf; 2],
}

pub(super) fn find(name: &str, problems: &mut Vec<Problem>) -> Option<Profile> {
    let home = dsh_home().unwrap_or_default();
    let folder = home.join("profiles").join(name);
    if name.is_empty() || !folder.is_dir() {
        problems.push(unknown(name, &home.join("profiles")));
        return None;
    }
    let mut bundle_patches = Vec::new();
    for bundle in listed(&folder, "/dsh/profile/bundles", problems) {
        let mut places = folder.ancestors().map(|folder| folder.join("node_modules").join(&bundle));
        match places.find(|package| package.is_dir()) {
            Some(package) => {
                bundle_patches
                    .extend(listed(&package, "/dsh/bundle/patch", problems).iter().map(|file| package.join(file)));
            }
            // DSH's own bundles come with DSH, and have no LSP rows.
            None if bundle.starts_with("@deepseek-ai/") => {}
            None => problems.push(
                Problem::warning(format!("the bundle {bundle} is not installed, so its rows are left out"))
                    .fix(format!("install the profile's packages in {}", folder.display())),
            ),
        }
    }
    Some(Profile { user_patches: [folder.join(PATCH_FILE), home.join(PATCH_FILE)], bundle_patches, folder })
}

fn unknown(name: &str, profiles: &Path) -> Problem {
    let folders = profiles.read_dir().into_iter().flatten().flatten().filter(|entry| entry.path().is_dir());
    let mut known: Vec<_> = folders.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    known.retain(|name| name != "node_modules");
    known.sort();
    let fix = match nearest(name, known.iter().map(String::as_str)) {
        Some(near) => format!("write `--profile {near}`"),
        None if known.is_empty() => "set DSH_HOME to DSH's home folder".into(),
        None => format!("choose one of {}", known.join(", ")),
    };
    Problem::error(format!("there is no profile \"{name}\" in {}", profiles.display())).fix(fix)
}

/// The string or strings at `pointer` in a package's manifest.
fn listed(package: &Path, pointer: &str, problems: &mut Vec<Problem>) -> Vec<String> {
    let path = package.join("package.json");
    let manifest = match text::read(&path, MAX_FILE_BYTES) {
        Err(text::ReadError::Missing) => return Vec::new(),
        Err(error) => Err(error.to_string()),
        Ok(text) => {
            serde_json::from_str::<serde_json::Value>(text.as_str()).map_err(|error| format!("is not JSON: {error}"))
        }
    };
    let manifest = manifest.map_err(|why| problems.push(Problem::error(format!("{} {why}", path.display()))));
    let values = match manifest.ok().and_then(|manifest| manifest.pointer(pointer).cloned()) {
        Some(serde_json::Value::Array(values)) => values,
        one => Vec::from_iter(one),
    };
    values.iter().filter_map(|value| value.as_str().map(str::to_owned)).collect()
}
