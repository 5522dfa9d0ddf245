//! The files in a DSH session's folder. Each change of format starts a new generation of the log.

use std::path::{Path, PathBuf};

/// The highest generation in a session's folder.
pub(super) fn live_file(session: &Path) -> Option<PathBuf> {
    let files = entries(session).filter_map(|path| Some((generation(&path)?, path)));
    files.max().map(|(_, path)| path)
}

pub(super) fn newer_generation(file: &Path) -> Option<PathBuf> {
    let own = generation(file)?;
    live_file(std::path::absolute(file).ok()?.parent()?).filter(|live| generation(live) > Some(own))
}

/// The N of `session.vN.jsonl.zstd`. The first generation has no number.
fn generation(file: &Path) -> Option<u32> {
    let name = file.file_name()?.to_str()?;
    match name.strip_suffix(".zstd").unwrap_or(name).strip_suffix(".jsonl")?.strip_prefix("session")? {
        "" => Some(0),
        numbered => numbered.strip_prefix(".v")?.parse().ok(),
    }
}

pub(super) fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
}
