//! A list whose rows are filled as they are unfolded.

use std::path::Path;
use std::sync::Arc;

use parking_lot::Mutex;
use symwalk::seam::{Position, Range};

use super::world::Fake;
use crate::explorer::keymap::Action;
use crate::explorer::paint::{Role, span};
use crate::explorer::panes::list::{Children, Fill, ListPane, Look, Row, RowId, Site};
use crate::explorer::work::{Jobs, Work};

/// The jobs that rows have started, for the test to answer.
type Started = Arc<Mutex<Vec<Work<Fill>>>>;

fn row(name: &str, started: &Started) -> Arc<Row> {
    let (started, range) = (started.clone(), Range { start: Position::default(), end: Position::default() });
    let start = move |jobs: &Jobs| {
        let (job, work) = jobs.channel();
        started.lock().push(work);
        job
    };
    Arc::new(Row {
        site: Some(Site { label: "a.c".into(), path: Some(Path::new(name).into()), range, excerpt: None }),
        is_test: name.starts_with("test"),
        children: Children::Lazy(Box::new(start)),
        ..Row::new(RowId::of(name), Look::Words(vec![span(name, Role::Text)]))
    })
}

fn names(list: &ListPane) -> String {
    list.export().replace("a.c:1:1: ", "").replace(": \n", ",")
}

#[test]
fn rows_fill_when_unfolded_in_any_order_and_keep_the_readers_place() {
    let (jobs, started, mut list) = (Jobs::new(Fake::new(&[])), Started::default(), ListPane::default());
    list.set_rows(vec![row("a", &started), row("b", &started)]);
    list.poll(&jobs);
    assert!(started.lock().is_empty());
    for action in [Action::Right, Action::Down, Action::Right] {
        list.act(action);
        list.poll(&jobs);
    }
    let mut fill = |job: usize, names: &[&str], is_last| {
        let rows = names.iter().map(|name| row(name, &started)).collect();
        started.lock()[job].outlet.send(Fill { rows, remark: None, is_last });
        list.poll(&jobs);
    };
    fill(1, &["b1", "guess"], false);
    fill(0, &["a1", "test_a"], true);
    fill(1, &["b1"], true);
    assert_eq!(names(&list), "a,  a1,  test_a,b,  b1,");
    assert_eq!(list.previewed().unwrap().path.to_str(), Some("b"));
    list.hide_tests(true);
    list.set_filter("a1");
    assert_eq!(names(&list), "a,  a1,");
}

#[test]
fn a_list_that_is_dropped_stops_the_jobs_of_its_rows() {
    let (jobs, started, mut list) = (Jobs::new(Fake::new(&[])), Started::default(), ListPane::default());
    list.set_rows(vec![row("a", &started)]);
    list.act(Action::Right);
    list.poll(&jobs);
    assert!(started.lock()[0].cancel.reason().is_none());
    drop(list);
    assert!(started.lock()[0].cancel.reason().is_some());
}
