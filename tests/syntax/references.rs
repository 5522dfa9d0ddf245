//! References are identifiers of the name, and a local's stay in its scope.

use symwalk::seam::Operation;

#[track_caller]
fn check(fixture: &str) {
    crate::fixture::check_locations(Operation::FindReferences, fixture);
}

#[test]
fn never_comments_strings_or_longer_words() {
    check(
        r#"
//- a.rs
/// run
pub fn $0run() { /* run */ "run"; r#x; running(); }
       ^^^
fn g() { m!(run, "run"); }
            ^^^
//- b.rs
use a::run;
       ^^^
fn f() { $0run() }
         ^^^
fn h(run: u8) { run }
//- c.py
run()
"#,
    );
    check(
        r#"
//- a.py
def $0run():
    ^^^
    """run

    run"""
    return 'run', f"run {run()}"  # run
                         ^^^
"#,
    );
    check(
        r#"
//- a.c
int $0run(void);
    ^^^
#define GO run("run") /* run */
           ^^^
//- b.cpp
int x = run(); // run
        ^^^
"#,
    );
    check(
        r"
//- a.ts
export const $0run = () => `run ${run()}`;
             ^^^                ^^^
//- b.jsx
import { run } from './run';
         ^^^
<p a={run}>run, don't run</p>; /run/;
      ^^^
",
    );
    check(
        r#"
//- a.go
package a
import "x/run"
var s = `

run()

`
func f() { $0run.Go() }
           ^^^
"#,
    );
    check(
        r#"
//- A.java
class A { void $0run() { String s = "run"; b.run(); Runnable r = this::run; } }
               ^^^                         ^^^                       ^^^
"#,
    );
}

#[test]
fn a_local_stays_in_its_scope() {
    check(
        r"
//- a.rs
fn f($0x: u8) {
     ^
    let p = Point { $0x, y: p.x };
                    ^
    let g = |x| x;
    let x = x + 1;
            ^
    x
}
fn g(x: u8) {}
//- b.rs
fn x() {}
",
    );
    check(
        r"
//- a.py
def f(n):
      ^
    n += 1
    ^
    def g():
        nonlocal n
                 ^
        $0n = 2
        ^
    return h(n=$0n), lambda n: n
               ^
",
    );
    check(
        r"
//- a.go
package a
func f(name string) { _ = T{name: $0name}; _ = map[string]int{name: 1} }
       ^^^^                       ^^^^                      ^^^^
",
    );
    check(
        r"
//- a.js
function f(a) { return { $0a, b: { a: a.a } }; }
           ^             ^          ^
",
    );
}

#[test]
fn a_field_includes_its_shorthands() {
    check(
        r"
//- a.rs
struct P { $0x: u8 }
           ^
fn f(x: u8) -> u8 { let P { x } = P { x }; x + p.x }
                            ^         ^          ^
",
    );
}

#[test]
fn a_named_argument_includes_its_parameter() {
    check(
        r"
//- a.py
def f(size): return size
      ^^^^          ^^^^
def g(size): f($0size=size)
               ^^^^
",
    );
}
