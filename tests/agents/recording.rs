//! What a recorder writes, and how it reads back.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use symwalk::log::{Provenance, Recorder};
use symwalk::seam::{Answer, Code, Error, Note, Operation};
use symwalk::tool::Limits;
use tempfile::TempDir;

use crate::logs::*;

struct Scene {
    folder: TempDir,
    root: PathBuf,
    file: PathBuf,
}

impl Scene {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let base = folder.path().canonicalize().unwrap();
        let (root, file) = (base.join("project"), base.join("walk.jsonl"));
        fs::create_dir(&root).unwrap();
        fs::write(root.join("a.rs"), "let 😀 = area();\n").unwrap();
        fs::write(root.join("b.rs"), format!("{}fn area() {{}}\n", "// filler\n".repeat(99))).unwrap();
        Self { folder, root, file }
    }

    fn record(&self, place: &str, outcome: Result<Answer, Error>) {
        let (recorder, took) = (Recorder::open(&self.file, &self.root).unwrap(), Duration::from_millis(12));
        recorder.record(&call(Operation::GoToDefinition, place), &outcome, Limits::default(), took).unwrap();
    }

    fn record_definition(&self) {
        let notes = vec![Note::ForExactAnswers("install one".into())];
        self.record("a.rs:1:10", Ok(Answer { notes, ..answer("rust", locations(&self.root, &["b.rs:100:4"])) }));
    }
}

#[test]
fn a_recording_replays_without_its_project() {
    let scene = Scene::new();
    scene.record_definition();
    fs::remove_dir_all(&scene.root).unwrap();

    let log = read_file(&scene.file).unwrap();
    let (step, received) = (&log.steps[0], log.steps[0].received.as_ref().unwrap());
    assert_eq!((log.root.as_ref(), step.took), (Some(&scene.root), Some(Duration::from_millis(12))));
    assert_eq!((received.text.as_str(), received.provider.as_deref()), ("b.rs:100:4", Some("rust")));
    assert_eq!(received.notes, ["For exact answers, install one."]);
    assert_eq!(log.symbol(step, &scene.root).as_deref(), Some("area"));
    let shown = log.source(step, Path::new("b.rs"), &scene.root).unwrap();
    assert_eq!((shown.text.line(99), shown.differs()), ("fn area() {}", false));
    assert_eq!([0, 90].map(|line| shown.has_line(line)), [false, true]);
}

#[test]
fn any_edit_is_noticed_but_other_line_ends_are_none() {
    let scene = Scene::new();
    scene.record_definition();
    let (log, path) = (read_file(&scene.file).unwrap(), scene.root.join("b.rs"));
    let original = fs::read_to_string(&path).unwrap();
    let shown = || log.source(&log.steps[0], Path::new("b.rs"), &scene.root).unwrap();

    fs::write(&path, original.replace('\n', "\r\n")).unwrap();
    assert!(matches!(shown().provenance, Provenance::Disk));
    fs::write(&path, original.replacen("filler", "edited", 1)).unwrap();
    assert!(shown().differs());
}

#[test]
fn a_crash_loses_only_its_own_line() {
    let scene = Scene::new();
    scene.record_definition();
    append(&scene.file, r#"{"type":"symwalk/call","version":1,"ti"#);
    scene.record_definition();
    let log = read_file(&scene.file).unwrap();
    assert_eq!((log.steps.len(), log.skipped_lines), (2, 1));
}

#[test]
fn writers_at_once_never_mix_their_lines() {
    let scene = Scene::new();
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| (0..20).for_each(|_| scene.record_definition()));
        }
    });
    let log = read_file(&scene.file).unwrap();
    assert_eq!((log.steps.len(), log.skipped_lines), (80, 0));
}

#[test]
fn a_file_that_is_no_recording_is_left_alone() {
    let scene = Scene::new();
    let fifo = scene.folder.path().join("fifo");
    nix::unistd::mkfifo(&fifo, nix::sys::stat::Mode::S_IRWXU).unwrap();
    for (path, why) in [(scene.root.join("a.rs"), "something other than a recording"), (fifo, "not a regular file")] {
        let error = Recorder::open(&path, &scene.root).err().unwrap().to_string();
        assert!(error.contains(why), "{error}");
    }
    assert_eq!(fs::read_to_string(scene.root.join("a.rs")).unwrap(), "let 😀 = area();\n");
}

#[test]
fn a_file_that_no_provider_took_is_not_copied() {
    let scene = Scene::new();
    fs::write(scene.root.join(".env"), "hunter2").unwrap();
    fs::write(scene.folder.path().join("key.rs"), "hunter2").unwrap();
    for (place, code) in
        [(".env:1:1", Code::Unavailable), ("../key.rs:1:1", Code::Timeout), ("a.rs:1:10", Code::NotReady)]
    {
        scene.record(place, Err(Error::new(code, "no")));
    }
    assert!(!fs::read_to_string(&scene.file).unwrap().contains("hunter2"));
    let log = read_file(&scene.file).unwrap();
    assert_eq!(outline(&log)[2], "definition a.rs:1:10 -> failed: LSP_NOT_READY");
    assert_eq!(log.steps[2].symbol.as_deref(), Some("area"));
}
