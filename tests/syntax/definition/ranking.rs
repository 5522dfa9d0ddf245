//! What scopes, imports and types leave open is ranked.

use symwalk::seam::Operation;

#[track_caller]
fn check(fixture: &str) {
    crate::fixture::check_locations(Operation::GoToDefinition, fixture);
}

#[test]
fn the_file_then_its_imports_then_the_nearest_folders() {
    check(
        r"
//- app/ui/a.py
import lib.far
class A:
    def run(self): ...
        ^^^1
def f(x): x.$0run()
//- lib/far.py
class B:
    def run(self): ...
        ^^^2
//- app/ui/b.py
class C:
    def run(self): ...
        ^^^3
//- app/db/c.py
class D:
    def run(self): ...
        ^^^4
//- aaa/d.py
class E:
    def run(self): ...
        ^^^5
//- app/ui/test_e.py
class F:
    def run(self): ...
        ^^^6
//- app/ui/other.js
class G { run() {} }
",
    );
}

#[test]
fn a_body_comes_before_its_prototype() {
    check(
        r#"
//- app/main.c
#include "api.h"
int main(void) { return $0start(); }
//- include/api.h
int $0start(void);
    ^^^^^2
//- lib/api.c
int start(void) { return 0; }
    ^^^^^1
"#,
    );
    check(
        r"
//- a.c
static int helper(void);
           ^^^^^^2
int f(void) { return $0helper(); }
static int helper(void) { return 0; }
           ^^^^^^1
//- b.c
static int helper(void) { return 1; }
",
    );
    check(
        r"
//- a.h
struct A { void $0run(); };
                ^^^2
struct B { void run(); };
//- a.cpp
void B::run() {}
void A::run() {}
        ^^^1
",
    );
    check(
        r"
//- a.ts
function f(a: string): void;
         ^2
function f(a: unknown) {}
         ^1
$0f(1);
",
    );
}

#[test]
fn a_declaration_is_its_own_definition() {
    check(
        r"
//- a.go
package a
func (a A) $0Run() {}
           ^^^
func (b B) Run() {}
",
    );
}

#[test]
fn a_bare_go_name_stays_in_its_package() {
    check(
        r"
//- a/a.go
package a
var n = $0len(s)
//- b/b.go
func len() {}
",
    );
}

#[test]
fn an_item_inside_a_rust_macro_is_found() {
    check(
        r"
//- a.rs
fn f() { $0spawn() }
//- b.rs
cfg_rt! { pub fn spawn() {} }
                 ^^^^^
",
    );
}

#[test]
fn attribute_macros_and_parentheses_hide_no_c_declaration() {
    check(
        r#"
//- a.c
#include "api.h"
int f(void) { return $0get(1); }
//- api.h
LIB_API lib_Integer (get) (lib_State *L, int n);
                     ^^^2
//- api.c
LIB_API lib_Integer get (lib_State *L, int n) { return 0; }
                    ^^^1
//- aaa.c
static int get(int n) { return 1; }
"#,
    );
    check(
        r"
//- a.h
class LIB_EXPORT Widget : public Base { $0Widget *parent; };
                 ^^^^^^
",
    );
}

#[test]
fn a_typedef_and_its_struct_are_one_place() {
    check(
        r"
//- a.c
typedef struct Node { int x; } Node;
                               ^^^^
$0Node *head;
",
    );
    check(
        r"
//- a.c
typedef struct Node { struct $0Node *next; } Node;
               ^^^^
",
    );
}

#[test]
fn each_branch_of_a_conditional_is_read() {
    check(
        r"
//- a.c
#ifdef A
int f(int n) {
#else
int f(long n) {
#endif
  return 0;
}

int g(void) { return 1; }
    ^

int h(void) { return $0g(); }
",
    );
}

#[test]
fn a_named_type_s_member_comes_before_casts_and_assignments() {
    check(
        r"
//- a.ts
x.run = () => {};
  ^^^3
other(y, x as  { run(): void });
                 ^^^2
unknown.$0run();
//- b.ts
interface Job { run(): void }
                ^^^1
",
    );
}
