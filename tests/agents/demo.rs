//! The embedded tour and its project.

use std::collections::BTreeSet;
use std::path::Path;

use symwalk::log::{Provenance, Reader, demo_project};
use symwalk::seam::Operation;
use symwalk::workspace;

#[test]
fn the_tour_is_a_narrated_script_that_uses_every_operation() {
    let log = Reader::demo().read_to_end().unwrap().clone();
    assert!(log.scripted && log.title.is_some());
    assert_eq!((log.root.as_deref(), log.skipped_lines), (Some(Path::new("/bakery")), 0));
    let operations: BTreeSet<_> = log.steps.iter().map(|step| step.call().unwrap().operation).collect();
    assert_eq!(operations, Operation::ALL.into());
    for step in &log.steps {
        let received = step.received.as_ref().unwrap();
        assert!(!received.is_error && received.provider.as_deref() == Some("typescript-language-server"));
        // After a label, on 80 columns.
        assert!([&step.task, &step.words].iter().all(|line| line.as_ref().unwrap().chars().count() <= 72));
    }
}

#[test]
fn the_tour_was_recorded_on_the_project_as_it_is() {
    let (log, project) = (Reader::demo().read_to_end().unwrap().clone(), demo_project().unwrap());
    assert!(!log.steps.is_empty());
    for step in &log.steps {
        for hit in step.place().iter().chain(step.hits()) {
            let shown = log.source(step, hit.path.as_ref(), project.path()).unwrap();
            assert!(matches!(shown.provenance, Provenance::Disk), "{} changed: run scripts/record-demo", hit.path);
            assert!(shown.path.starts_with(project.path()));
        }
    }
}

#[test]
fn every_file_of_the_project_is_embedded_and_fits_beside_its_line_numbers() {
    let (source, project) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("demo/bakery"), demo_project().unwrap());
    let entries = workspace::walker(&source).build().map(|entry| entry.unwrap().into_path());
    let files: Vec<_> = entries.filter(|path| path.is_file()).collect();
    assert!(!files.is_empty());
    for file in files {
        let text = std::fs::read_to_string(project.path().join(file.strip_prefix(&source).unwrap())).unwrap();
        assert!(text.lines().all(|line| line.chars().count() <= 72), "{}", file.display());
    }
}
