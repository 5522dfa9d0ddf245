//! The enclosing scopes come first.

use symwalk::seam::Operation;

#[track_caller]
fn check(fixture: &str) {
    crate::fixture::check_locations(Operation::GoToDefinition, fixture);
}

#[test]
fn a_local_hides_the_file_and_the_project() {
    check(
        r#"
//- a.rs
fn x() {}
fn f(x: u8) { let s = "😀😀"; $0x; x$0; }
     ^
//- b.rs
pub fn x() {}
"#,
    );
    check(
        r"
//- a.java
class A { int x; void f() { for (int x : xs) { g($0x); } } }
                                     ^
",
    );
    check(
        r"
//- a.c
int x;
void g(int x);
void f(void) { /* 😀 */ int *x[2]; { use($0x); } }
                             ^
",
    );
    check(
        r"
//- a.tsx
const x = 1;
const f = ({ a: [x = 2] }: P) => <b>{$0x}</b>;
                 ^
",
    );
    check(
        r"
//- a.cpp
template <typename T> struct A { $0T get(); };
                   ^
",
    );
}

#[test]
fn rust_shadows_from_the_end_of_each_let() {
    check(
        r"
//- a.rs
fn f() {
    let x = 1;
    let (_, x) = (0, x);
            ^
    let x = $0x + 1;
}
",
    );
    check(
        r#"
//- a.rs
fn f(o: Option<u8>) {
    match o {
        Some(n) if $0n > 1 => println!("{}", $0n),
             ^
        Some(n) => n,
    }
}
"#,
    );
}

#[test]
fn a_capital_in_a_rust_pattern_is_no_binding() {
    check(
        r"
//- a.rs
const MAX: u8 = 9;
      ^^^
fn f(n: u8) { match n { $0MAX => $0MAX, _ => 0 } }
",
    );
}

#[test]
fn the_way_a_name_is_written_tells_namesakes_apart() {
    check(
        r"
//- a.rs
macro_rules! log { () => {} }
             ^^^
fn f(log: u8) { $0log!(); }
",
    );
    check(
        r"
//- a.rs
mod net { pub fn get() {} }
    ^^^
fn f(net: u8) { $0net::get(); }
",
    );
    check(
        r"
//- a.c
struct stat { int size; };
       ^^^^
int stat(struct $0stat *out) { return 0; }
",
    );
}

#[test]
fn a_python_variable_belongs_to_its_whole_function() {
    check(
        r#"
//- a.py
x = 0
def f():
    if a:
        x = 1
        ^
    $0x = 2
    return [x for x in y], f"{$0x}"
"#,
    );
    check(
        r"
//- a.py
count = 0
^^^^^
def f():
    global count
    count = 1
    return $0count
",
    );
}

#[test]
fn a_python_method_does_not_see_its_class_bare() {
    check(
        r"
//- a.py
size = 1
^^^^
class A:
    size = $0size
    def f(self):
        return $0size
",
    );
}

#[test]
fn var_is_hoisted_and_let_is_not() {
    check(
        r"
//- a.js
function f() {
  { var x = 1; }
        ^
  { let x = 2; }
  return $0x;
}
",
    );
}

#[test]
fn go_redeclares_only_in_a_new_block() {
    check(
        r"
//- a.go
package a
func f() (err error) {
          ^^^
    n, err := g()
    if err := h($0err); err != nil {}
    return $0err
}
",
    );
}

#[test]
fn comments_strings_and_keywords_mean_nothing() {
    check(
        r#"
//- a.rs
$0fn x() {} // $0x
const S: &str = "$0x";
"#,
    );
}

#[test]
fn a_c_macro_body_is_code() {
    check(
        r"
//- a.c
int limit;
    ^^^^^
#define OVER(n) ((n) > $0limit)
",
    );
    check(
        r"
//- a.c
int n;
#define OVER(n) (($0n) > 1)
             ^
",
    );
}

#[test]
fn a_broken_file_still_answers() {
    check(
        r"
//- a.rs
fn good() {}
   ^^^^
fn user() { $0good(); }
fn broken( {
",
    );
}

#[test]
fn a_label_is_no_variable() {
    check(
        r"
//- a.c
void f(int end) { goto $0end; end: use(end); }
                            ^^^
",
    );
    check(
        r"
//- a.go
package a
func f(next int) { next: for { g($0next); continue next } }
       ^^^^
",
    );
}

#[test]
fn a_c_project_may_define_what_the_grammar_knows() {
    check(
        r"
//- a.c
#define TRUE 1
        ^^^^
int x = $0TRUE;
",
    );
}

#[test]
fn a_parameters_default_is_read_outside_its_function() {
    check(
        r"
//- a.py
x = 1
^
def f(x=$0x): pass
",
    );
    check(
        r"
//- a.py
x = 1
def f(x=x): return $0x
      ^
",
    );
}
