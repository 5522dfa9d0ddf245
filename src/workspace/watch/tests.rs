use std::fs;
use std::io::Write;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::*;

struct Rig {
    base: PathBuf,
    watcher: Arc<Watcher>,
    subscription: Subscription,
    _folder: tempfile::TempDir,
}

impl Rig {
    /// The root is the folder `root`. Each file holds the text `out/`, which suits an ignore file.
    fn new(files: &[&str], allowance: usize) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let base = folder.path().canonicalize().unwrap();
        files.iter().for_each(|file| write(&base.join(file), "out/\n"));
        let watcher = Watcher::with_allowance(&base.join("root"), allowance);
        watcher.catch_up();
        Self { base, subscription: watcher.subscribe(), watcher, _folder: folder }
    }

    fn write(&self, file: &str, text: &str) {
        write(&self.base.join(file), text);
    }

    fn describe(&self, changes: Option<Changes>) -> Vec<String> {
        let line =
            |change: Change| format!("{:?} {}", change.kind, change.path.strip_prefix(&self.base).unwrap().display());
        match changes {
            None => Vec::new(),
            Some(Changes::Files(files)) => files.into_iter().map(line).collect(),
            Some(Changes::Unknown) => vec!["Unknown".into()],
        }
    }

    fn changes(&mut self) -> Vec<String> {
        self.watcher.catch_up();
        let changes = self.subscription.take();
        self.describe(changes)
    }

    async fn woken(&mut self) -> Vec<String> {
        let changes = tokio::time::timeout(Duration::from_secs(60), self.subscription.next()).await.unwrap();
        self.describe(Some(changes))
    }
}

fn write(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

#[test]
fn each_kind_of_change_is_reported_with_and_without_watches() {
    for allowance in [100, 2, 0] {
        let mut rig = Rig::new(&["root/a/edited", "root/b/deleted", "root/c/deep/moved"], allowance);
        assert_eq!(rig.changes(), [""; 0]);
        rig.write("root/a/edited", "new!\n");
        rig.write("root/a/new/deep/created", "");
        fs::remove_file(rig.base.join("root/b/deleted")).unwrap();
        fs::rename(rig.base.join("root/c"), rig.base.join("root/d")).unwrap();
        let expected = [
            "Modified root/a/edited",
            "Created root/a/new/deep/created",
            "Deleted root/b/deleted",
            "Deleted root/c/deep/moved",
            "Created root/d/deep/moved",
        ];
        assert_eq!(rig.changes(), expected, "{allowance}");
        rig.write("root/d/deep/moved", "");
        assert_eq!(rig.changes(), ["Modified root/d/deep/moved"], "{allowance}");
        assert!(rig.watcher.state.lock().watches.count() <= allowance);
    }
}

#[test]
fn a_file_that_was_away_for_a_while_is_restored() {
    let mut rig = Rig::new(&["root/a"], 100);
    fs::remove_file(rig.base.join("root/a")).unwrap();
    rig.watcher.catch_up();
    std::thread::sleep(Duration::from_millis(60));
    rig.write("root/a", "");
    assert_eq!(rig.changes(), ["Restored root/a"]);
}

#[test]
fn ignored_trees_cost_no_watches_until_the_rules_change() {
    let mut rig = Rig::new(&["root/.gitignore", "root/out/deep/a", "root/node_modules/p/b", "root/src/c"], 100);
    rig.write("root/out/deep/a", "");
    rig.write("root/src/out/d", "");
    assert_eq!(rig.changes(), [""; 0]);
    assert_eq!(rig.watcher.state.lock().watches.count(), 2);
    rig.write("root/.gitignore", "");
    assert_eq!(rig.changes(), ["Modified root/.gitignore", "Created root/out/deep/a", "Created root/src/out/d"]);
}

#[test]
fn sources_in_ignored_folders_are_followed_apart_from_data_and_packages() {
    let mut rig = Rig::new(&["root/.gitignore", "root/out/gen/a.c", "root/node_modules/p/b.c"], 100);
    (0..5000).for_each(|number| rig.write(&format!("root/out/data/{number}.png"), ""));
    rig.write("root/out/data/deep/unseen.c", "");
    rig.watcher.catch_up();
    let mut ignored = IgnoredSources::new(rig.watcher.clone(), |file| file.extension().is_some_and(|it| it == "c"));
    assert_eq!(ignored.take(), None);
    assert_eq!(Vec::from_iter(ignored.files()), [rig.base.join("root/out/gen/a.c")]);

    for file in ["out/gen/a.c", "out/gen/a.o", "out/new/b.c", "node_modules/p/b.c"] {
        rig.write(&format!("root/{file}"), "");
    }
    assert_eq!(rig.changes(), [""; 0]);
    assert_eq!(rig.describe(ignored.take()), ["Modified root/out/gen/a.c", "Created root/out/new/b.c"]);

    fs::remove_dir_all(rig.base.join("root/out")).unwrap();
    rig.write("root/src/out/c.c", "");
    rig.watcher.catch_up();
    let expected = ["Deleted root/out/gen/a.c", "Deleted root/out/new/b.c", "Created root/src/out/c.c"];
    assert_eq!(rig.describe(ignored.take()), expected);
}

#[test]
fn a_links_target_and_a_replaced_root_are_noticed() {
    let mut rig = Rig::new(&["root/a", "target"], 100);
    symlink("../target", rig.base.join("root/link")).unwrap();
    assert_eq!(rig.changes(), ["Created root/link"]);
    rig.write("target", "");
    assert_eq!(rig.changes(), ["Modified root/link"]);

    fs::remove_dir_all(rig.base.join("root")).unwrap();
    rig.write("root/b", "");
    assert_eq!(rig.changes(), ["Unknown"]);
    rig.write("root/b", "b");
    assert_eq!(rig.changes(), ["Modified root/b"]);
}

#[test]
fn an_overflow_is_unknown_and_the_watch_goes_on() {
    let mut rig = Rig::new(&["root/sub/a"], 100);
    let limit = fs::read_to_string("/proc/sys/fs/inotify/max_queued_events").unwrap().trim().parse().unwrap();
    let state = rig.watcher.state.lock();
    let mut files = ["root/x", "root/y"].map(|name| fs::File::create(rig.base.join(name)).unwrap());
    (0..=limit).for_each(|round: usize| files[round % 2].write_all(b".").unwrap());
    drop(state);
    assert_eq!(rig.changes(), ["Unknown"]);
    rig.write("root/sub/a", "");
    assert_eq!(rig.changes(), ["Modified root/sub/a"]);
}

#[tokio::test]
async fn a_subscriber_is_woken_for_included_files_wherever_they_are() {
    let mut rig = Rig::new(&["root/.gitignore", "root/out/a", "root/b"], 100);
    for file in ["root/b", "root/out/a", "not/there/yet"] {
        rig.watcher.include(&rig.base.join(file));
        rig.write(file, "");
        assert!(rig.woken().await[0].ends_with(file));
        rig.changes();
        fs::remove_file(rig.base.join(file)).unwrap();
        assert_eq!(rig.woken().await, [format!("Deleted {file}")]);
    }
}

#[test]
fn a_root_has_one_watcher_which_ends_with_its_last_user() {
    let rig = Rig::new(&["root/a"], 100);
    assert!(Arc::ptr_eq(&rig.watcher, &Watcher::for_root(&rig.base.join("root"))));
    let weak = Arc::downgrade(&rig.watcher);
    drop(rig);
    while weak.strong_count() > 0 {
        std::thread::yield_now();
    }
}
