//! Today's answer against the agent's.

use std::path::Path;
use std::sync::Arc;

use symwalk::log::{Difference, difference};
use symwalk::seam::{Answer, Code, Error, Hover, Operation, QueryResult};
use symwalk::tool::Limits;

use crate::logs::*;

fn compare(operation: Operation, seen: &str, today: Result<Answer, Error>) -> Difference {
    let log = read(&[header(4), tool_call("1", "lsp", arguments(operation, "a:1:1")), result("1", seen)]);
    difference(&log.steps[0], &today, Limits::default())
}

fn listed(seen: &str, today: &[&str]) -> Difference {
    compare(Operation::FindReferences, seen, Ok(answer("rust", locations(Path::new("/here"), today))))
}

#[test]
fn locations_are_compared_as_far_as_the_agent_saw_them() {
    let (one, two, three) = (&["a:1:1"][..], &["b:2:2", "a:1:1"][..], &["c:3:3", "b:2:2", "a:1:1"][..]);
    let capped = "a:1:1\n… 2 more locations omitted (limit 1).";
    let cut = "a:1:1\nb:2\n… locations truncated (limit 55 characters).";
    for (seen, today, same, summary) in [
        ("a:1:1\nb:2:2", two, true, "the same 2 locations"),
        ("No results.", &[], true, "still no results"),
        ("a:1:1", three, false, "the agent saw 1; there are 3"),
        ("No results.", one, false, "the agent saw none; there is 1"),
        ("a:1:1", &[], false, "the agent saw 1; there are none"),
        ("a:1:2", one, false, "the agent saw 1; today it is another"),
        ("a:1:1\nb:2:3", two, false, "the agent saw 2; there are 2, with 1 elsewhere"),
        (capped, three, true, "the same 3 locations"),
        (capped, two, false, "the agent saw 3; there are 2"),
        (cut, three, true, "the agent saw a list cut off at 1, which agrees with today's 3"),
        ("Error: LSP_NOT_READY: loading", one, false, "the agent got LSP_NOT_READY; there is 1"),
    ] {
        let difference = listed(seen, today);
        assert_eq!((difference.same, difference.summary.as_str()), (same, summary), "{seen}");
    }
    let moved = listed("a:1:1\nb:2:3", two);
    assert_eq!([&moved.added, &moved.removed].map(|hits| hits[0].to_string()), ["b:2:2", "b:2:3"]);
}

#[test]
fn hovers_are_compared_up_to_where_they_were_cut() {
    let same = |seen, today: &str| {
        let hover = Some(Hover { contents: today.into(), range: None });
        compare(Operation::Hover, seen, Ok(answer("rust", QueryResult::Hover { hover }))).same
    };
    assert!(same("fn f()", "fn f()"));
    assert!(same("fn f\n… hover truncated (limit 46 characters).", "fn f()"));
    assert!(!same("fn f", "fn f()"));
    assert!(!same("No hover information.", "fn f()"));
}

#[test]
fn failures_are_compared_by_code() {
    let same = |seen| compare(Operation::Hover, seen, Err(Error::new(Code::Unavailable, "no route"))).same;
    assert!(same("Error: LSP_UNAVAILABLE: other words"));
    assert!(!same("Error: TOOL_TIMEOUT: late"));
    assert!(!same("fn f()"));
}

#[test]
fn an_answer_by_name_does_not_pass_for_a_servers() {
    let mut step = Arc::unwrap_or_clone(read(&[references("1", "a:1:1"), result("1", "a:1:1")]).steps.remove(0));
    step.received.as_mut().unwrap().provider = Some("rust".into());
    let today = Ok(answer("builtin", locations(Path::new("/here"), &["a:1:1"])));
    let difference = difference(&step, &today, Limits::default());
    assert!(!difference.same);
    assert_eq!(difference.summary, "today's answer is by name, not from rust: the same location");
}
