//! Where one root's trails are kept. Each explorer has a file of its own and replaces it whole, so neither another
//! explorer, a crash nor a full disk can spoil what was saved.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use symwalk::os::{files, replace};
use symwalk::text::sha256_hex;

use super::format::{SavedTrail, VERSION};

/// For each root this many trails are kept, and as many looks at a single file.
const KEPT_TRAILS: usize = 20;
const KEPT_ROOTS: usize = 200;

#[derive(Clone)]
pub struct TrailFolder {
    folder: PathBuf,
    own_name: String,
    /// The number of the last save that was written.
    written: Arc<Mutex<u64>>,
}

#[derive(Serialize, Deserialize)]
struct Stored<T> {
    version: u32,
    #[serde(flatten)]
    trail: T,
}

#[derive(Debug, Clone)]
pub struct Kept {
    pub name: String,
    pub saved_at: SystemTime,
    pub trail: SavedTrail,
}

impl TrailFolder {
    pub fn new(state: &Path, root: &Path) -> Self {
        let started = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
        let folder = state.join("trails").join(sha256_hex([root.as_os_str().as_encoded_bytes()]));
        Self { folder, own_name: format!("{started}-{}.json", std::process::id()), written: Arc::default() }
    }

    /// Saves are numbered from one, so that a slow one cannot replace a later one.
    pub fn save(&self, trail: &SavedTrail, number: u64) -> io::Result<()> {
        let mut written = self.written.lock();
        if *written < number {
            files::create_private_folder(&self.folder)?;
            replace::write(
                &self.folder.join(&self.own_name),
                &serde_json::to_string(&Stored { version: VERSION, trail })?,
                true,
            )?;
            if std::mem::replace(&mut *written, number) == 0 {
                self.prune();
            }
        }
        Ok(())
    }

    /// The trails that can be continued, the likeliest first, and why each other file could not be read.
    pub fn list(&self) -> (Vec<Kept>, Vec<String>) {
        let (mut kept, problems) = self.read_all();
        let superseded = |old: &Kept| {
            kept.iter().any(|new| new.trail.continues.as_ref() == Some(&old.name) && new.saved_at >= old.saved_at)
        };
        let superseded = Vec::from_iter(kept.iter().filter(|old| superseded(old)).map(|old| old.name.clone()));
        kept.retain(|it| it.name != self.own_name && !superseded.contains(&it.name));
        kept.sort_by_key(|it| !it.trail.is_worth_continuing());
        (kept, problems)
    }

    /// Newest first.
    fn read_all(&self) -> (Vec<Kept>, Vec<String>) {
        let (mut kept, mut problems) = (Vec::new(), Vec::new());
        for (saved_at, file) in
            newest_first(&self.folder).into_iter().filter(|(_, file)| file.extension().is_some_and(|it| it == "json"))
        {
            match read(&file) {
                Ok(trail) => kept.push(Kept {
                    name: file.file_name().unwrap_or_default().to_string_lossy().into(),
                    saved_at,
                    trail,
                }),
                Err(why) => problems.push(format!("{} {why}", file.display())),
            }
        }
        (kept, problems)
    }

    /// A file that cannot be read may be a later version's, and stays.
    fn prune(&self) {
        let (trails, looks): (Vec<_>, _) = self.read_all().0.into_iter().partition(|it| it.trail.is_worth_continuing());
        for old in [trails, looks].iter().flat_map(|kept| kept.iter().skip(KEPT_TRAILS)) {
            fs::remove_file(self.folder.join(&old.name)).ok();
        }
        for (_, old) in self.folder.parent().map(newest_first).unwrap_or_default().into_iter().skip(KEPT_ROOTS) {
            fs::remove_dir_all(old).ok();
        }
    }
}

fn newest_first(folder: &Path) -> Vec<(SystemTime, PathBuf)> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut entries =
        Vec::from_iter(entries.filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.path()))));
    entries.sort_by(|a, b| b.cmp(a));
    entries
}

fn read(file: &Path) -> Result<SavedTrail, String> {
    #[derive(Deserialize)]
    struct Anything {}
    let text = fs::read_to_string(file).map_err(|error| format!("cannot be read: {error}"))?;
    let damaged = |error: serde_json::Error| format!("is damaged: {error}");
    match serde_json::from_str::<Stored<Anything>>(&text).map_err(damaged)?.version {
        VERSION => {
            let trail = serde_json::from_str::<Stored<SavedTrail>>(&text).map_err(damaged)?.trail;
            Some(trail).filter(SavedTrail::is_sound).ok_or("is damaged: its stops do not form a tree".into())
        }
        later => Err(format!("has version {later}, and this symwalk reads version {VERSION}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FIRST_VERSION: &str = r#"{"version":1,"current":1,"continues":null,"stops":[
        {"path":"a.py","line":2,"character":3,"anchor":{"line":1,"lines_below":4,"prints":[0,1,2,3,4]},"name":"f","note":null,"parent":null,"unrelated":false,"list":0},
        {"path":"b.py","line":1,"character":1,"anchor":null,"name":"g","note":"Why?","parent":0,"unrelated":true,"list":null}],
        "lists":[{"path":"a.py","line":2,"character":3,"anchor":null,"name":"f","kind":"references","seen":[{"file":"a.py","code":7,"nth":0}]}]}"#;

    #[test]
    fn explorers_keep_their_own_files_within_a_bound_and_leave_what_they_cannot_read() {
        let state = tempfile::tempdir().unwrap();
        let explorer = |name: usize| TrailFolder {
            own_name: format!("{name:03}.json"),
            ..TrailFolder::new(state.path(), "/w".as_ref())
        };
        let trail = serde_json::from_str::<Stored<SavedTrail>>(FIRST_VERSION).unwrap().trail;
        let first = explorer(0);
        first.save(&trail, 2).unwrap();
        first.save(&SavedTrail::default(), 1).unwrap();
        fs::write(first.folder.join("later.json"), r#"{"version":2,"stops":7}"#).unwrap();
        explorer(1).save(&trail, 1).unwrap();
        let (kept, problems) = explorer(99).list();
        assert_eq!(Vec::from_iter(kept.iter().map(|it| &it.trail)), [&trail, &trail]);
        assert!(problems[0].ends_with("has version 2, and this symwalk reads version 1"));
        (2..30).for_each(|name| explorer(name).save(&trail, 1).unwrap());
        assert_eq!(first.folder.read_dir().unwrap().count(), KEPT_TRAILS + 1);
    }
}
