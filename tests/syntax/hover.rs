//! Hover is the signature and its documentation.

use symwalk::seam::{Operation, QueryResult};

use crate::fixture::Fixture;

#[track_caller]
fn check(fixture: &str, expected: &str) {
    Fixture::new(fixture).each_answer(Operation::Hover, |answer, context| {
        let QueryResult::Hover { hover } = &answer.result else { panic!("{answer:?} is no hover") };
        assert_eq!(hover.as_ref().map_or("", |hover| &hover.contents), expected, "{context}");
    });
}

#[test]
fn line_comments_are_read_past_attributes() {
    check(
        "//- a.rs
impl A {
    // Not this.

    /// Adds.
    ///
    ///     a + b
    #[inline]
    pub fn add(
        a: u8,
    ) -> u8 {
        A::$0add(a)
    }
}",
        "```rust\npub fn add(\n    a: u8,\n) -> u8\n```\n\nAdds.\n\n    a + b",
    );
    check("//- a.go\n// Max is a limit.\nconst Max = 3\nvar x = $0Max", "```go\nconst Max = 3\n```\n\nMax is a limit.");
}

#[test]
fn block_comments_lose_their_stars() {
    check(
        "//- a.ts\n/**\n * Greets.\n * @param a who\n */\nexport const hi = (a: string): void => { $0hi(a) }",
        "```typescript\nexport const hi = (a: string): void =>\n```\n\nGreets.\n@param a who",
    );
    check(
        "//- A.java\nclass A {\n  /** Runs. */\n  @Override\n  public void $0run() {}\n}",
        "```java\n@Override\npublic void run()\n```\n\nRuns.",
    );
}

#[test]
fn a_docstring_is_documentation() {
    check(
        "//- a.py\n@cache\ndef f(a: int = 1) -> str:\n    \"\"\"One.\n\n    Two.\n    \"\"\"\n    return $0f()",
        "```python\ndef f(a: int = 1) -> str\n```\n\nOne.\n\nTwo.",
    );
}

#[test]
fn a_body_borrows_the_comment_of_its_prototype() {
    check(
        "//- a.h\n/* Starts. */\nint start(int);\n//- a.c\nint start(int n) { return 0; }\n//- b.c\nint x = $0start(1);",
        "```c\nint start(int n)\n```\n\nStarts.",
    );
}

#[test]
fn a_comment_beside_a_field_is_its_own() {
    let fields = "//- a.c\nstruct s {\n  int a; /* first */\n  int b; /* second */\n  int c;\n};\n";
    check(&fields.replace(" b;", " $0b;"), "```c\nint b\n```\n\nsecond");
    check(&fields.replace(" c;", " $0c;"), "```c\nint c\n```");
}

#[test]
fn a_parameter_does_not_take_its_function_s_comment() {
    check("//- a.rs\n/// Doc.\nfn f(a: u8) { $0a }", "```rust\na: u8\n```");
    check("//- a.py\ndef f(a, b): return $0a", "```python\na\n```");
}

#[test]
fn code_cannot_end_its_block() {
    check("//- a.py\n$0FENCE = '```'", "````python\nFENCE = '```'\n````");
}

#[test]
fn what_is_not_declared_has_none() {
    check("//- a.py\n$0print(1) $0# print", "");
}

#[test]
fn a_signature_ends_at_the_body_but_keeps_a_tuple() {
    check("//- a.js\nres.$0send = function (body) {\n  go();\n};", "```javascript\nres.send = function (body)\n```");
    check("//- a.rs\nenum E { $0Some(u8) }", "```rust\nSome(u8)\n```");
}
