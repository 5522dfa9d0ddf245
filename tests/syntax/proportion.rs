//! Generated code takes time in proportion to its size. At these sizes, quadratic work would not finish.

use symwalk::seam::{Cancel, Operation};
use symwalk::syntax::Effort;
use symwalk::text::Text;

use crate::fixture::Fixture;

/// Asks everything about `$0hit`. It is written `hits` times, and has `implementations`.
fn check(file: &str, source: &str, hits: usize, implementations: usize) {
    let (fixture, cancel) = (Fixture::new(&format!("//- {file}\n{source}")), Cancel::default());
    let count = |operation| fixture.ask(operation).result.locations().len();
    assert_eq!(count(Operation::FindReferences), hits);
    assert_eq!(count(Operation::GoToImplementation), implementations);
    assert_eq!(count(Operation::GoToDefinition), 1);
    assert!(!fixture.ask(Operation::Hover).result.is_empty());
    let (path, text) = (fixture.root().join(file), Text::new(source.replace("$0", "")));
    assert!(!fixture.syntax.outline(&path, &text, Effort::Requested).unwrap().symbols.is_empty());
    assert_eq!(fixture.syntax.occurrences(&path, &text, "hit", &cancel).len(), hits);
    let implementers = fixture.syntax.implementers(&fixture.request(Operation::GoToImplementation, 0), &cancel);
    assert!(implementers.len() <= implementations);
}

#[test]
fn one_long_line() {
    check("a.js", &format!("function $0hit() {{}} {}", "é.hit;".repeat(60_000)), 60_001, 1);
}

#[test]
fn a_long_sum() {
    let sum = "hit+".repeat(20_000);
    check("a.py", &format!("$0hit = 1\ny = {sum}1"), 20_001, 0);
    check("a.c", &format!("int $0hit = 1; int f() {{ return {sum}1; }}"), 20_001, 0);
}

#[test]
fn nested_calls() {
    check("a.rs", &format!("fn $0hit() {{ {}{} }}", "hit(".repeat(50_000), ")".repeat(50_000)), 50_001, 1);
}

#[test]
fn many_declarations_that_no_use_can_mean() {
    check("a.java", &format!("class $0hit {{ {} }}", "hit hit(hit a) {}".repeat(15_000)), 45_001, 0);
}

#[test]
fn a_long_import() {
    let fixture = Fixture::new(&format!("//- a.rs\nfn $0hit() {{}} use {}a;", "hit::".repeat(20_000)));
    assert_eq!(fixture.ask(Operation::FindReferences).result.locations().len(), 20_001);
}

#[test]
fn many_subtypes_in_one_file() {
    let impls = String::from_iter((0..5_000).map(|n| format!("impl hit for T{n} {{}} ")));
    check("a.rs", &format!("trait $0hit {{}} {impls}"), 5_001, 5_000);
    let types = String::from_iter((0..3_000).map(|n| format!("type T{n} int; func (T{n}) M() {{}}; ")));
    check("a.go", &format!("package a; type $0hit interface {{ M() }}; {types}"), 1, 3_000);
}
