//! A symbol's name in place of a position.

use crate::run::run;
use crate::support::Workspace;

fn project() -> Workspace {
    Workspace::new(&[
        ("a/till.rs", "pub struct Till;\nimpl Till {\n    pub fn total(&self) {}\n}\npub fn total() {}\n"),
        ("b/over.cpp", "int twice(int);\nint twice(int a) { return a; }\nint twice(long a) { return 0; }\n"),
        ("c/main.go", "package main\n\nfunc only() {}\n"),
        ("d/Square.java", "class Square {\n    Square() {}\n}\n"),
        ("only", "a file\n"),
    ])
}

#[test]
fn a_name_is_narrowed_by_its_type_its_module_or_a_path() {
    let workspace = project();
    for (name, place) in [
        ("Till.total", "a/till.rs:3:12"),
        ("Till::total", "a/till.rs:3:12"),
        ("till::total", "a/till.rs:5:8"),
        ("a/till.rs:total", "a/till.rs:5:8"),
        ("Square", "d/Square.java:1:7"),
        ("Square.Square", "d/Square.java:2:5"),
        ("c:only", "c/main.go:3:6"),
        ("main.go:only", "c/main.go:3:6"),
    ] {
        run(&workspace, &format!("query --by-name def {name}")).says(0, &[place]);
    }
    run(&workspace, "query --by-name def only").says(2, &["needs a line and a column"]);
}

#[test]
fn several_matches_are_listed_in_forms_that_can_be_given_back() {
    let workspace = project();
    for name in ["total", "twice"] {
        let ran = run(&workspace, &format!("callers --by-name {name}")).says(1, &["TOOL_AMBIGUOUS_NAME", "2 things"]);
        let forms = Vec::from_iter(ran.stderr.lines().skip(1).map(str::trim));
        assert_eq!(forms.len(), 2);
        forms
            .iter()
            .for_each(|form| _ = run(&workspace, &format!("callers --by-name {form}")).says(0, &["no callers"]));
    }
}

#[test]
fn an_unknown_name_gets_the_nearest() {
    run(&project(), "query --by-name refs totl").says(1, &["TOOL_UNKNOWN_NAME", "a/till.rs:Till.total"]);
    run(&project(), "query --by-name refs Cart.total").says(1, &["the nearest are", "a/till.rs:total"]);
}
