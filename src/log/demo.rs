//! The embedded tour and its sample project. `scripts/record-demo` makes the recording.

use std::path::{Path, PathBuf};
use std::{fs, io};

use tempfile::TempDir;

pub(super) const TOUR: &[u8] = include_bytes!("../../demo/tour.jsonl");

macro_rules! project {
    ($($path:literal),* $(,)?) => { &[$(($path, include_str!(concat!("../../demo/bakery/", $path)))),*] };
}

const PROJECT: &[(&str, &str)] = project![
    "tsconfig.json",
    "src/basket.ts",
    "src/checkout.ts",
    "src/main.ts",
    "src/menu.ts",
    "src/money.ts",
    "src/offer.ts",
    "src/offers/bakers-dozen.ts",
    "src/offers/breakfast.ts",
    "src/offers/closing-time.ts",
    "src/receipt.ts",
];

/// The sample project on disk, until this is dropped.
pub struct DemoProject {
    root: PathBuf,
    _folder: TempDir,
}

impl DemoProject {
    /// The root to play the tour in.
    pub fn path(&self) -> &Path {
        &self.root
    }
}

pub fn demo_project() -> io::Result<DemoProject> {
    let folder = tempfile::Builder::new().prefix("symwalk-").tempdir()?;
    let root = folder.path().join("bakery");
    for (name, text) in PROJECT {
        let path = root.join(name);
        fs::create_dir_all(path.parent().unwrap_or(&root))?;
        fs::write(path, text)?;
    }
    Ok(DemoProject { root, _folder: folder })
}
