//! Implementations are heirs, `impl` blocks and methods of the name.

use symwalk::seam::Operation;

#[track_caller]
fn check(fixture: &str) {
    crate::fixture::check_locations(Operation::GoToImplementation, fixture);
}

#[test]
fn a_trait_has_its_impl_blocks() {
    check(
        r"
//- a.rs
trait $0Shape {}
impl<T> a::$0Shape for Square<T> {}
                     ^^^^^^
impl Shape for &Circle {}
                ^^^^^^
impl Other for Circle {}
fn f(s: &dyn $0Shape) {}
",
    );
    check(
        r"
//- a.rs
struct $0Circle;
impl Circle {}
     ^^^^^^
impl Shape for Circle {}
               ^^^^^^
",
    );
}

#[test]
fn heirs_of_heirs_count() {
    check(
        r"
//- a.py
class $0Base: ...
class Child(Mixin, a.Base[T]): ...
      ^^^^^
class Holder(list[Base], metaclass=Base): ...
//- b.py
class Grandchild(Child): ...
      ^^^^^^^^^^
",
    );
    check(
        r"
//- a.ts
interface $0Shape {}
interface Solid extends Shape {}
          ^^^^^
class Cube extends Thing<Shape> implements Other, Solid {}
      ^^^^
class Bag extends List<Shape> {}
//- b.js
class Die extends Cube {}
      ^^^
",
    );
    check(
        r"
//- A.java
interface $0Shape {}
class Square implements Other, Shape {}
      ^^^^^^
class Tile extends Square {}
      ^^^^
interface Solid extends Shape {}
          ^^^^^
",
    );
    check(
        r"
//- a.cpp
class $0Shape {};
class Square : public geo::Shape {};
      ^^^^^^
",
    );
}

#[test]
fn a_method_has_the_methods_of_its_name() {
    check(
        r"
//- a.rs
trait Shape { fn $0area(&self); }
impl Shape for A { fn area(&self) {} }
                      ^^^^
impl Shape for B { fn area(&self) {} }
                      ^^^^
fn area(s: &dyn Shape) { s.$0area() }
",
    );
}

#[test]
fn a_go_interface_has_the_types_with_all_its_methods() {
    check(
        r"
//- a/a.go
package a
type $0Shape interface {
    Area() int

    Perimeter() int
}
//- b/b.go
package b
type Square struct{}
     ^^^^^^
func (s *Square) Area() int { return 0 }
type Line struct{}
func (Line) Perimeter() int { return 0 }
//- b/c.go
package b
func (s *Square) Perimeter() int { return 0 }
",
    );
}
