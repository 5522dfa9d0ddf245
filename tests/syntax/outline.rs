//! Outlines, and the symbols of a project.

use std::path::Path;

use symwalk::seam::{Cancel, Position};
use symwalk::syntax::{CHEAP_BYTES, Effort, Outline, Syntax};
use symwalk::text::Text;
use symwalk::workspace::Reach;

use crate::fixture::Fixture;

fn outline(file: &str, source: &str) -> Outline {
    Outline::clone(&Syntax::new(Reach::Root).outline(Path::new(file), &Text::new(source), Effort::Cheap).unwrap())
}

/// `expected` gives each symbol's kind and its path through its parents.
#[track_caller]
fn check(file: &str, source: &str, expected: &str) {
    let Outline { symbols } = outline(file, source);
    let rows = symbols.iter().map(|symbol| {
        assert_eq!(Text::new(source).slice(symbol.name_range), symbol.name);
        let chain = std::iter::successors(Some(symbol), |symbol| symbols.get(symbol.parent?));
        let mut path: Vec<_> = chain.map(|symbol| symbol.name.as_str()).chain(symbol.owner.as_deref()).collect();
        path.reverse();
        format!("{} {}", symbol.kind, path.join("."))
    });
    assert_eq!(rows.collect::<Vec<_>>().join(", "), expected);
}

#[test]
fn each_language_lists_its_declarations_and_no_locals() {
    check(
        "a.rs",
        "use a::b; mod m { const C: u8 = 1; } enum E { V } impl<T> Tr for S<T> { fn f(p: u8) { let x = 1; fn g() {} } }",
        "mod m, const m.C, enum E, variant E.V, impl S, method S.f, fn S.f.g",
    );
    check(
        "a.py",
        "import os\nX = 1\nclass A:\n    n: int\n    @deco\n    def f(self):\n        self.y = z = 2\n",
        "var X, class A, field A.n, method A.f",
    );
    check(
        "a.tsx",
        "export const App = () => { const a = { b: 1 }; return <p/> }; interface I { m(): void } class C { x = 1; f() {} }",
        "fn App, interface I, method I.m, class C, field C.x, method C.f",
    );
    check("a.js", "function f() { var x }\nA.prototype.g = function () {}", "fn f, method prototype.g");
    check(
        "a.go",
        "package a\ntype S struct { a, b int }\nfunc (s *S) M() { x := 1 }\nconst K = 1",
        "struct S, field S.a, field S.b, method S.M, const K",
    );
    check(
        "a.c",
        "#define N 1\ntypedef struct { int (*call)(void); } T;\nchar *f(int p);\nint g(void) { int x; }",
        "macro N, type T, field T.call, fn f, fn g",
    );
    check(
        "a.cpp",
        "namespace n { class A { ~A(); int x; }; }\nvoid A::f() {}\nbool operator==(A a, A b) {}",
        "mod n, class n.A, method n.A.~A, field n.A.x, method A.f, fn operator==",
    );
    check("A.java", "class A { int x; A() {} void f() { int y; } }", "class A, field A.x, new A.A, method A.f");
}

#[test]
fn a_position_knows_what_holds_it() {
    let outline = outline("a.java", "class A {\n  int a, b;\n  void f() {\n  }\n\n}\n");
    let around = |line, column| -> Vec<_> {
        outline.enclosing(Position::new(line, column)).into_iter().map(|symbol| symbol.name.as_str()).collect()
    };
    assert_eq!([around(3, 0), around(4, 0), around(6, 0)], [vec!["A", "f"], vec!["A"], vec![]]);
    let declared = |line, column| outline.declared_at(Position::new(line, column)).map(|symbol| symbol.name.as_str());
    assert_eq!(
        [declared(1, 6), declared(1, 9), declared(2, 7), declared(2, 2)],
        [Some("a"), Some("b"), Some("f"), None]
    );
}

#[test]
fn a_large_text_is_parsed_only_on_request() {
    let (syntax, text) = (Syntax::new(Reach::Root), Text::new(format!("int x;{}", " ".repeat(CHEAP_BYTES as usize))));
    assert_eq!(syntax.outline(Path::new("a.c"), &text, Effort::Cheap), None);
    assert_eq!(syntax.outline(Path::new("a.c"), &text, Effort::Requested).unwrap().symbols[0].name, "x");
    assert_eq!(syntax.outline(Path::new("a.txt"), &text, Effort::Requested), None);
}

#[test]
fn project_symbols_follow_the_disk_and_ignore_files() {
    let fixture = Fixture::new("//- a.py\nA = 1\n//- b/b.rs\nfn b() {}\n//- out/c.py\nC = 1\n//- .gitignore\nout/");
    let names = || {
        let found = parking_lot::Mutex::new(std::collections::BTreeSet::new());
        fixture.syntax.project_symbols(&fixture.root(), &Cancel::default(), &|_, outline| {
            found.lock().extend(outline.symbols.iter().map(|symbol| symbol.name.clone()));
        });
        Vec::from_iter(found.into_inner())
    };
    assert_eq!(names(), ["A", "b"]);
    fixture.write("a.py", "Z = 1\n");
    assert_eq!(names(), ["Z", "b"]);
}
