//! A member is looked for in the type of its receiver.

use symwalk::seam::Operation;

#[track_caller]
fn check(fixture: &str) {
    crate::fixture::check_locations(Operation::GoToDefinition, fixture);
}

#[test]
fn rust_types_flow_through_fields_calls_and_wrappers() {
    check(
        r"
//- a.rs
use crate::b::{Door, House};
struct Shop;
impl Shop { fn open(&self) {} }
fn f(house: &House) {
    house.doors[0].$0open();
    Door::new().unwrap().$0open();
    for door in house.doors.iter() { assert!(door.$0open()); }
}
//- b.rs
pub struct House { pub doors: Vec<Door> }
pub struct Door { open: bool }
impl Door {
    pub fn new() -> Option<Self> { None }
    pub fn open(&self) -> bool { self.open }
           ^^^^
}
",
    );
    check(
        r"
//- a.rs
struct A { size: u8 }
struct B { size: u8 }
           ^^^^
impl B { fn size(&self) -> u8 { self.$0size } }
fn f() { let B { $0size: n } = B { $0size: 1 }; }
",
    );
}

#[test]
fn python_looks_in_the_class_then_its_bases() {
    check(
        r"
//- a.py
from b import Base
class Other:
    def save(self): ...
class Child(Base):
    def f(self, other: Base):
        self.$0save(); super().$0save(); other.$0save()
Child().$0save()
//- b.py
class Base:
    def save(self): ...
        ^^^^
",
    );
    check(
        r"
//- a.py
class A:
    def __init__(self, size):
                       ^^^^
        self.size = size
def f(size): ...
A($0size=1)
",
    );
}

#[test]
fn typescript_reads_annotations_and_constructors() {
    check(
        r"
//- a.ts
class Cat { name = '' }
interface Named { name: string }
                  ^^^^
class Home {
  constructor(private pet: Named) {}
  f() { return this.pet.$0name }
}
const n: Named = { $0name: 'x' };
",
    );
    check(
        r"
//- a.js
class A { #n = 1 }
class B { #n = 2; f() { return this.$0#n + this.#$0n } }
          ^^
",
    );
}

#[test]
fn go_looks_in_what_a_struct_embeds() {
    check(
        r"
//- a.go
package a
type Near struct{}
func (Near) Close() {}
type File struct {
    name string

    *Base
}
func open() (*File, error)
func f() { file, err := open(); file.$0Close() }
//- b.go
package a
type Base struct{}
func (b *Base) Close() {}
               ^^^^^
",
    );
}

#[test]
fn c_sees_through_typedefs() {
    check(
        r#"
//- a.c
#include "b.h"
struct near { int next; };
void f(List *list) { list->head->$0next; Node n = { .$0next = 0 }; }
//- b.h
typedef struct node { struct node *next; } Node;
                                   ^^^^
typedef struct { Node *head; int next; } List;
"#,
    );
}

#[test]
fn a_bare_name_in_a_method_may_be_a_member() {
    check(
        r#"
//- a.cpp
#include "a.h"
struct Other { int count; };
void Stack::push() { $0count++; this->$0count++; }
//- a.h
class Stack { void push(); int count; };
                               ^^^^^
"#,
    );
    check(
        r"
//- Child.java
class Child extends Base { void f() { $0save(); this.$0save(); } }
//- Another.java
class Another { void save() {} }
//- Base.java
class Base { void save() {} }
                  ^^^^
",
    );
}

#[test]
fn types_that_refer_to_each_other_end() {
    check(
        r"
//- a.py
class A(B): ...
class B(A): ...
a = b.x
b = a.x
A().$0x; a.$0x
",
    );
}

#[test]
fn a_pattern_takes_the_type_of_what_it_unpacks() {
    check(
        r"
//- a.rs
enum Shape { Round(Circle) }
struct Circle;
impl Circle { fn area(&self) {} }
                 ^^^^
impl Shape { fn area(&self) { match self { Shape::Round(ref x) => x.$0area() } } }
",
    );
    check(
        r"
//- a.ts
class A { size = 1; f() { const { $0size } = this; } }
          ^^^^
class B { size = 2 }
",
    );
}

#[test]
fn the_arguments_of_common_rust_macros_are_parsed() {
    check(
        r"
//- a.rs
struct Span { end: u8 }
              ^^^
fn end() {}
fn f() { assert_eq!(a, alloc::vec![Span { $0end: 1 }; 2]); }
",
    );
}

#[test]
fn a_declared_member_beats_an_assignment_to_it() {
    check(
        r"
//- a.py
class Base:
    debug: bool
    ^^^^^
class App(Base):
    def f(self):
        self.$0debug = True
",
    );
}

#[test]
fn a_foreign_type_has_no_member_of_the_project() {
    check(
        r"
//- a.rs
struct A;
impl A { fn new() {} }
fn f() { String::$0new(); }
",
    );
    check(
        r"
//- a.cpp
void move();
void f() { std::$0move(x); }
",
    );
}
