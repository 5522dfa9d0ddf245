//! Trees of calls by name. `tests/real/calls.rs` puts the same questions to real servers.

use serde_json::Value;

use crate::run::{Ran, run};
use crate::support::Workspace;

/// A project, and questions about it with the sites that each must give, as [`sites`] writes them.
pub struct Case {
    files: &'static [(&'static str, &'static str)],
    questions: &'static [(&'static str, &'static [&'static str])],
}

impl Case {
    /// `ask` runs a command line. `provider` must answer it.
    #[track_caller]
    pub fn check(&self, provider: &str, ask: impl Fn(&Workspace, &str) -> Ran) {
        let workspace = Workspace::new(&[self.files, &[(".git/HEAD", "")]].concat());
        for (question, expected) in self.questions {
            let depth = if question.contains("--from") { "" } else { " --depth 1" };
            let tree = ask(&workspace, &format!("{question} --json{depth}")).json();
            let mut given = sites(&tree, "");
            given.sort();
            assert_eq!(given, *expected, "{question}: {tree:#}");
            assert_eq!(tree["provider"], provider, "{question}");
            // pyright cannot confirm an override, since it lists no implementations.
            for site in tree["children"].as_array().unwrap().iter().flat_map(|child| child["sites"].as_array().unwrap())
            {
                assert!(site["via"].is_string() || site["confirmed"] == (provider != "builtin"), "{question}: {site}");
            }
        }
    }
}

/// Each site in the project below a node: the names that lead to it, its line, and what is said of it.
fn sites(node: &Value, above: &str) -> Vec<String> {
    let mut all = Vec::new();
    for child in node["children"].as_array().into_iter().flatten().filter(|child| child["outside"] == false) {
        let name = format!("{above}{}", child["name"].as_str().unwrap());
        for site in child["sites"].as_array().unwrap() {
            let value = if site["kind"] == "value" { " value" } else { "" };
            let via = site["via"].as_str().map(|via| format!(" via {via}")).unwrap_or_default();
            all.push(format!("{name}:{}{value}{via}", site["line"]));
        }
        all.extend(sites(child, &format!("{name} < ")));
    }
    all
}

fn by_name(workspace: &Workspace, line: &str) -> Ran {
    run(workspace, &format!("{line} --by-name"))
}

pub const GO: Case = Case {
    files: &[
        (
            "go.mod",
            r"module shapes

go 1.21
",
        ),
        (
            "a.go",
            r#"package shapes

type Shape interface{ Area() int }
type Square struct{}
type Circle struct{}

func (s Square) Area() int { return helper(1) }
func (c Circle) Area() int { return 3 }
func helper(n int) int     { return helper(n - 1) }
func anyShape(s Shape) int { return s.Area() }
func square(s Square) int  { return s.Area() }
func circle(c Circle) int  { return c.Area() }
func apply(f func(int) int) {}
func passes()              { apply(helper) }

var table = map[string]func(int) int{"h": helper}
"#,
        ),
        (
            "b.go",
            r#"package shapes

import "bytes"

type Node interface {
	Kind() int
	Parent() Node
}
type Base struct{}
type Leaf struct{ Base }

func (b Base) Parent() Node     { return nil }
func (l Leaf) Kind() int        { return 1 }
func (l Leaf) Reset()           {}
func kind(n Node) int           { return n.Kind() }
func foreign(buf *bytes.Buffer) { buf.Reset() }
func own(l Leaf)                { l.Reset() }
"#,
        ),
    ],
    questions: &[
        ("callers Square.Area", &["anyShape:10 via Shape.Area", "square:11"]),
        ("callees anyShape", &["Circle.Area:10 via Shape.Area", "Shape.Area:10", "Square.Area:10 via Shape.Area"]),
        ("callers helper", &["Square.Area:7", "helper:9", "passes:14 value", "table:16 value"]),
        ("callees passes", &["apply:14", "helper:14 value"]),
        ("callers helper --from anyShape", &["Square.Area < anyShape:10 via Shape.Area", "Square.Area:7"]),
        ("callers Leaf.Kind", &["kind:15 via Node.Kind"]),
        ("callees kind", &["Leaf.Kind:15 via Node.Kind", "Node.Kind:15"]),
        ("callers Leaf.Reset", &["own:17"]),
    ],
};

pub const TYPESCRIPT: Case = Case {
    files: &[
        (
            "tsconfig.json",
            r#"{"compilerOptions": {"strict": true}}
"#,
        ),
        (
            "a.ts",
            r"export interface Shape { area(): number }
export class Square implements Shape {
  constructor() { helper(0); }
  area() { return helper(1); }
}
export class Circle implements Shape { area() { return 3; } }
export function helper(n: number): number { return helper(n - 1); }
export function anyShape(s: Shape) { return s.area(); }
export function square(s: Square) { return s.area(); }
export function circle(c: Circle) { return c.area(); }
export function passes() { return [1].map(helper); }
export const table = { h: helper };
export function makes() { return new Square(); }
export class Tile extends Square { constructor() { super(); } }
export class Box { get size() { return 1; } get() { return 2; } }
export function measures(box: Box) { return [box.size, box.get]; }
export function observes() { console.log({ next: () => passes(), done() { makes(); } }); }
",
        ),
        (
            "b.ts",
            r"import { helper as aid } from './a';
export function renamed() { return aid(2); }
",
        ),
    ],
    questions: &[
        ("callers Square.area", &["anyShape:8 via Shape.area", "square:9"]),
        ("callees anyShape", &["Circle.area:8 via Shape.area", "Shape.area:8", "Square.area:8 via Shape.area"]),
        (
            "callers helper",
            &["Square.area:4", "Square.constructor:3", "helper:7", "passes:11 value", "renamed:2", "table:12 value"],
        ),
        ("callers Square.constructor", &["Tile.constructor:14", "makes:13"]),
        ("callees renamed", &["helper:2"]),
        ("callees observes", &["makes:17", "passes:17"]),
        ("callers Box.size", &["measures:16"]),
        ("callees measures", &["Box.get:16 value", "Box.size:16"]),
    ],
};

pub const RUST: Case = Case {
    files: &[
        (
            "Cargo.toml",
            r#"[package]
name = "shapes"
version = "0.1.0"
edition = "2021"
"#,
        ),
        (
            "src/lib.rs",
            r"mod b;
pub trait Shape { fn area(&self) -> u32; }
pub struct Square;
pub struct Circle;
impl Shape for Square { fn area(&self) -> u32 { helper(1) } }
impl Shape for Circle { fn area(&self) -> u32 { 3 } }
pub fn helper(n: u32) -> u32 { helper(n - 1) }
pub fn any_shape(s: &dyn Shape) -> u32 { s.area() }
pub fn generic<S: Shape>(s: S) -> u32 { s.area() }
pub fn square(s: Square) -> u32 { s.area() }
pub fn circle(c: Circle) -> u32 { c.area() }
pub fn passes() -> Option<u32> { Some(1).map(helper) }
pub static TABLE: [fn(u32) -> u32; 1] = [helper];
pub fn in_macro() { assert_eq!(helper(1), 1); }
pub enum Size { Of(u32) }
pub fn unpacks(size: Size) -> u32 { let Size::Of(n) = size; b::renamed() + n }
",
        ),
        (
            "src/b.rs",
            r"use crate::helper as aid;
pub fn renamed() -> u32 { aid(2) }
",
        ),
    ],
    questions: &[
        ("callers Square.area", &["any_shape:8 via Shape.area", "generic:9 via Shape.area", "square:10"]),
        ("callees any_shape", &["Circle.area:8 via Shape.area", "Shape.area:8", "Square.area:8 via Shape.area"]),
        (
            "callers helper",
            &["Square.area:5", "TABLE:13 value", "helper:7", "in_macro:14", "passes:12 value", "renamed:2"],
        ),
        ("callees unpacks", &["renamed:16"]),
    ],
};

pub const PYTHON: Case = Case {
    files: &[
        (
            "a.py",
            r#"class Shape:
    def area(self): return 0
class Square(Shape):
    def __init__(self): helper(0)
    def area(self): return helper(1)
class Circle(Shape):
    def area(self): return 3
def helper(n): return helper(n - 1)
def any_shape(s: Shape): return s.area()
def square(s: Square): return s.area()
def circle(c: Circle): return c.area()
def passes(): return map(helper, [1])
table = {"h": helper}
def makes(): return Square()
class Tile(Square):
    def __init__(self): super().__init__()
    def area(self): return super().area()
class Box:
    @property
    def size(self): return 1
def measures(box: Box): return box.size
def long(box):
    first = 1
    if first:
        first += 1

    second = """
text
"""
    return passes(), first, second
def shows(box: Box): return f"{box.size}"
"#,
        ),
        (
            "b.py",
            r"from a import helper as aid
def renamed(): return aid(2)
",
        ),
    ],
    questions: &[
        ("callers Square.area", &["Tile.area:17", "any_shape:9 via Shape.area", "square:10"]),
        ("callers Tile.area", &["any_shape:9 via Shape.area", "square:10 via Square.area"]),
        ("callers Shape.area", &["any_shape:9"]),
        (
            "callees any_shape",
            &[
                "Circle.area:9 via Shape.area",
                "Shape.area:9",
                "Square.area:9 via Shape.area",
                "Tile.area:9 via Shape.area",
            ],
        ),
        ("callees Tile.area", &["Square.area:17"]),
        (
            "callers helper",
            &["Square.__init__:4", "Square.area:5", "helper:8", "passes:12 value", "renamed:2", "table:13 value"],
        ),
        ("callers Square.__init__", &["Tile.__init__:16", "makes:14"]),
        ("callers Box.size", &["measures:21", "shows:31"]),
        ("callees shows", &["Box.size:31"]),
        ("callees measures", &["Box.size:21"]),
        ("callees long", &["passes:30"]),
    ],
};

const FOREIGN_BASE: Case = Case {
    files: &[(
        "c.py",
        r#"import argparse
class Parser(argparse.ArgumentParser):
    def error(self, message): return super().error(message)
def foreign(parser: argparse.ArgumentParser): parser.error("")
def own(parser: Parser): parser.error("")
"#,
    )],
    questions: &[("callers Parser.error", &["own:5"]), ("callees Parser.error", &[]), ("callees foreign", &[])],
};

const JAVA: Case = Case {
    files: &[(
        "A.java",
        r"interface Shape { int area(); }
class Square implements Shape {
  Square() { A.helper(0); }
  public int area() { return A.helper(1); }
}
class Circle implements Shape { public int area() { return 3; } }
class A {
  static int helper(int n) { return helper(n - 1); }
  int anyShape(Shape s) { return s.area(); }
  int square(Square s) { return s.area(); }
  int circle(Circle c) { return c.area(); }
  Object passes() { return java.util.stream.IntStream.of(1).map(A::helper); }
  Shape makes() { return new Square(); }
}
class Tile extends Square { Tile() { super(); } }
",
    )],
    questions: &[
        ("callers Square.area", &["A.anyShape:9 via Shape.area", "A.square:10"]),
        ("callees anyShape", &["Circle.area:9 via Shape.area", "Shape.area:9", "Square.area:9 via Shape.area"]),
        ("callers helper", &["A.helper:8", "A.passes:12 value", "Square.Square:3", "Square.area:4"]),
        ("callers A.java:3:3", &["A.makes:13", "Tile.Tile:15"]),
    ],
};

pub const CPP: Case = Case {
    files: &[(
        "a.cpp",
        r"int helper(int n);
struct Shape { virtual int area() = 0; };
struct Square : Shape { Square(); int area() override; };
struct Circle : Shape { int area() override { return 3; } };
Square::Square() { helper(0); }
int Square::area() { return helper(1); }
int helper(int n) { return helper(n - 1); }
int anyShape(Shape &s) { return s.area(); }
int square(Square &s) { return s.area(); }
int circle(Circle *c) { return c->area(); }
void apply(int (*f)(int));
void passes() { apply(helper); }
int (*table[])(int) = {helper};
Shape *makes() { return new Square(); }
struct Tile : Square { int area() override { return Square::area(); } };
",
    )],
    questions: &[
        ("callers Square.area", &["Tile.area:15", "anyShape:8 via Shape.area", "square:9"]),
        (
            "callees anyShape",
            &[
                "Circle.area:8 via Shape.area",
                "Shape.area:8",
                "Square.area:8 via Shape.area",
                "Tile.area:8 via Shape.area",
            ],
        ),
        ("callees Tile.area", &["Square.area:15"]),
        ("callers helper", &["Square.Square:5", "Square.area:6", "helper:7", "passes:12 value", "table:13 value"]),
        ("callers Square.Square", &["makes:14"]),
    ],
};

#[test]
fn go_calls_go_through_interfaces_and_embedded_types() {
    GO.check("builtin", by_name);
}

#[test]
fn typescript_calls_go_through_interfaces_constructors_and_getters() {
    TYPESCRIPT.check("builtin", by_name);
}

#[test]
fn rust_calls_go_through_traits_and_patterns_call_nothing() {
    RUST.check("builtin", by_name);
}

#[test]
fn python_calls_go_through_overrides_constructors_and_properties() {
    PYTHON.check("builtin", by_name);
}

#[test]
fn a_method_of_a_type_from_outside_is_not_its_namesake_in_the_project() {
    FOREIGN_BASE.check("builtin", by_name);
}

#[test]
fn java_calls_go_through_interfaces_and_constructors() {
    JAVA.check("builtin", by_name);
}

#[test]
fn cpp_calls_go_through_virtual_methods_and_constructors() {
    CPP.check("builtin", by_name);
}
