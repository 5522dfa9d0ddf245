//! Where DSH keeps its logs.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rayon::prelude::*;

use super::Reader;
use super::generations::{entries, live_file};
use crate::os::environment::dsh_home;

/// A title comes in the first turn, so no more than these pieces of a log are searched for one.
const TITLE_PIECES: usize = 8;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DiscoveredLog {
    pub path: PathBuf,
    /// When it was last written.
    pub time: SystemTime,
    /// The session's title, or else its task.
    pub title: Option<String>,
}

/// The logs of DSH sessions that ran in the canonical `root` or below it, newest first.
pub fn discover(root: &Path) -> Vec<DiscoveredLog> {
    dsh_home().map(|home| discover_in(&home, root)).unwrap_or_default()
}

fn discover_in(home: &Path, root: &Path) -> Vec<DiscoveredLog> {
    // The folders' names are lossy, so each header is asked for its root.
    let sessions: Vec<PathBuf> = entries(&home.join("sessions")).flat_map(|project| entries(&project)).collect();
    let mut found: Vec<DiscoveredLog> = sessions.par_iter().filter_map(|session| describe(session, root)).collect();
    found.sort_by_key(|found| Reverse(found.time));
    found
}

fn describe(session: &Path, root: &Path) -> Option<DiscoveredLog> {
    let path = live_file(session)?;
    let mut reader = Reader::open(&path).ok()?;
    // A log that cannot be played is listed all the same, and says why when it is chosen.
    let mut more = reader.read_pieces(1).unwrap_or(false);
    let cwd = reader.log().root.as_ref()?;
    if !cwd.canonicalize().as_ref().unwrap_or(cwd).starts_with(root) {
        return None;
    }
    for _ in 1..TITLE_PIECES {
        more = more && reader.log().title.is_none() && reader.read_pieces(1).unwrap_or(false);
    }
    let log = reader.log();
    let task = log.steps.first().and_then(|step| step.task.as_deref()).or(log.task.as_deref());
    let title = log.title.as_deref().or(task).map(str::to_owned);
    Some(DiscoveredLog { time: path.metadata().ok()?.modified().ok()?, path, title })
}

#[cfg(test)]
mod tests {
    use std::fs::{self, File};
    use std::time::Duration;

    use super::*;

    #[test]
    fn this_workspaces_live_files_come_newest_first() {
        let home = tempfile::tempdir().unwrap();
        let task =
            r#"{"type":"user/message","data":{"source":{"kind":"user"},"content":[{"type":"text","text":"Fix it"}]}}"#;
        let title = r#"{"type":"session/title","data":{"title":"A fix"}}"#;
        for (age, file, version, cwd, rest) in [
            (9, "--w-a-b--/old/session.jsonl", 0, "/w/a-b", task),
            (1, "--w-a-b--/other/session.jsonl", 0, "/w/a/b", task),
            (2, "--w-a-b--/new/session.v2.jsonl", 2, "/w/a-b", task),
            (5, "--w-a-b--/new/session.v4.jsonl", 4, "/w/a-b", title),
            (7, "--w-a-b-src--/later/session.v10.jsonl", 10, "/w/a-b/src", task),
        ] {
            let path = home.path().join("sessions").join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(&path, format!("{{\"type\":\"session\",\"version\":{version},\"cwd\":\"{cwd}\"}}\n{rest}\n"))
                .unwrap();
            File::open(&path).unwrap().set_modified(SystemTime::now() - Duration::from_secs(age * 60)).unwrap();
        }
        let found = discover_in(home.path(), Path::new("/w/a-b"));
        let found: Vec<_> =
            found.iter().map(|it| (it.path.file_name().unwrap().to_str().unwrap(), it.title.as_deref())).collect();
        assert_eq!(
            found,
            [("session.v4.jsonl", Some("A fix")), ("session.v10.jsonl", None), ("session.jsonl", Some("Fix it"))]
        );
    }
}
