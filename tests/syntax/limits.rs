//! What the provider refuses, what it says it left out, and how it follows the disk.

use crate::support::worded;
use std::fs;

use symwalk::seam::{Cancel, Code, Operation, Request};
use symwalk::syntax::{MAX_BYTES, Syntax};
use symwalk::workspace::Reach;

use crate::fixture::Fixture;

fn files(fixture: &Fixture, request: &Request) -> (Vec<String>, String) {
    let answer = fixture.query(request, &Cancel::default()).unwrap();
    (fixture.places(&answer).into_iter().map(|(file, _)| file).collect(), worded(&answer.notes).join(" "))
}

#[test]
fn answers_follow_the_disk() {
    let fixture = Fixture::new("//- a.py\ndef $0run(): ...\n//- b.py\nrun()");
    let request = fixture.request(Operation::FindReferences, 0);
    assert_eq!(files(&fixture, &request), (vec!["a.py".into(), "b.py".into()], String::new()));
    // The same size, and most likely the same time.
    fixture.write("b.py", "#run \n");
    fixture.write("c.py", "run()\n");
    assert_eq!(files(&fixture, &request).0, ["a.py", "c.py"]);
    fs::remove_file(fixture.root().join("c.py")).unwrap();
    assert_eq!(files(&fixture, &request).0, ["a.py"]);
}

#[test]
fn a_file_that_cannot_be_searched_is_named() {
    let fixture = Fixture::new("//- a.c\nint $0x;");
    fs::File::create(fixture.root().join("big.c")).unwrap().set_len(MAX_BYTES + 1).unwrap();
    let (found, notes) = files(&fixture, &fixture.request(Operation::FindReferences, 0));
    assert_eq!(found, ["a.c"]);
    assert!(notes.starts_with("One file was not searched: big.c is too large"), "{notes}");
}

#[test]
fn an_empty_definition_says_why() {
    let notes = |source| worded(&Fixture::new(source).ask(Operation::GoToDefinition).notes).join(" ");
    assert!(notes("//- a.py\n$0print()").starts_with("No declaration of print"));
    assert!(notes("//- a.py\nimport os\nos.$0getcwd()").starts_with("getcwd comes from outside the project"));
    assert!(notes("//- a.py\n# $0print").starts_with("There is no name at this position"));
    assert!(notes("//- a.c\n#include <$0stdio.h>").starts_with("No file of the project is the module stdio.h"));
}

#[test]
fn only_a_reader_may_ask_from_outside_the_root() {
    let mut fixture = Fixture::new("//- root/a.py\nrun()\n//- lib/b.py\ndef $0run(): ...\n//- lib/c.py\nrun()");
    let request = Request {
        file_path: fixture.root().join("lib/b.py"),
        workspace_root: fixture.root().join("root"),
        ..fixture.request(Operation::FindReferences, 0)
    };
    assert_eq!(fixture.query(&request, &Cancel::default()).unwrap_err().code, Code::SourceRefused);
    fixture.syntax = Syntax::new(Reach::Dependencies);
    let (found, notes) = files(&fixture, &request);
    assert_eq!(found, ["lib/b.py", "lib/c.py", "root/a.py"]);
    assert!(notes.contains("outside the root"), "{notes}");
}

#[test]
fn a_link_out_of_the_root_is_not_searched() {
    let fixture = Fixture::new("//- root/a.py\n$0key\n//- secret.py\nkey = 1");
    std::os::unix::fs::symlink(fixture.root().join("secret.py"), fixture.root().join("root/link.py")).unwrap();
    let (file_path, workspace_root) = ("a.py".into(), fixture.root().join("root"));
    let request = Request { file_path, workspace_root, ..fixture.request(Operation::FindReferences, 0) };
    assert_eq!(files(&fixture, &request).0, ["root/a.py"]);
}

#[test]
fn a_root_that_is_too_wide_is_searched_in_part() {
    let fixture = Fixture::new("//- near/a.py\n$0run()\n//- near/in/b.py\nrun()\n//- far/c.py\nrun()");
    let (file_path, workspace_root) = (fixture.root().join("near/a.py"), "/".into());
    let request = Request { file_path, workspace_root, ..fixture.request(Operation::FindReferences, 0) };
    let (found, notes) = files(&fixture, &request);
    assert_eq!(found, ["near/a.py", "near/in/b.py"]);
    assert!(notes.starts_with("The root / is too wide"), "{notes}");
}

#[test]
fn a_long_list_of_candidates_says_where_it_stopped() {
    let fixture = Fixture::new("//- a.py\nx.$0run()");
    for number in 0..500 {
        fixture.write(&format!("lib/{number}.py"), "class A:\n    def run(): ...\n");
    }
    let (found, notes) = files(&fixture, &fixture.request(Operation::GoToDefinition, 0));
    assert!(notes.contains(&format!("{} farther files were not searched", 500 - found.len())), "{notes}");
}

#[test]
fn a_cancelled_query_has_no_answer() {
    let (fixture, cancel) = (Fixture::new("//- a.c\nint $0x;"), Cancel::default());
    cancel.give_up();
    assert_eq!(
        fixture.query(&fixture.request(Operation::FindReferences, 0), &cancel).unwrap_err().code,
        Code::Cancelled
    );
}

#[test]
fn deep_nesting_overflows_no_stack() {
    let (open, close) = ("[".repeat(20_000), "]".repeat(20_000));
    let fixture = Fixture::new(&format!("//- a.js\nlet $0x = {open}x{close}.y;"));
    for operation in Operation::ALL {
        assert_eq!(fixture.ask(operation).result.is_empty(), operation == Operation::GoToImplementation);
    }
}
