//! The embedded tour and its sample project. `scripts/record-demo` makes the recording.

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

/// Writes the sample project to a temporary folder, which is the root to play the tour in.
pub fn demo_project() -> io::Result<TempDir> {
    let folder = tempfile::Builder::new().prefix("bakery-").tempdir()?;
    for (name, text) in PROJECT {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder.path()))?;
        fs::write(path, text)?;
    }
    Ok(folder)
}
