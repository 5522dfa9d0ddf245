//! No files import each other in a circle.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use crate::files;
use crate::imports::{Graph, graph};

/// The files of a shortest circle, from `start` back to `start`.
fn shortest_circle<'a>(graph: &'a Graph, start: &'a str) -> Option<Vec<&'a str>> {
    let (mut routes, mut seen) = (VecDeque::from([vec![start]]), BTreeSet::new());
    while let Some(route) = routes.pop_front() {
        for next in graph.get(route[route.len() - 1]).into_iter().flat_map(BTreeMap::keys) {
            let longer = [route.as_slice(), &[next]].concat();
            if next == start {
                return Some(longer);
            } else if seen.insert(next) {
                routes.push_back(longer);
            }
        }
    }
    None
}

/// One line for each circle, with a name that each file takes from the next.
fn circles(graph: &Graph) -> Vec<String> {
    let mut reported = BTreeSet::new();
    let describe = |circle: Vec<&str>| {
        let steps = circle.windows(2).map(|pair| format!(" -> {} ({})", pair[1], graph[pair[0]][pair[1]]));
        circle[0].to_owned() + &steps.collect::<String>()
    };
    let circles = graph.keys().filter_map(|file| shortest_circle(graph, file));
    circles.filter(|circle| reported.insert(BTreeSet::from_iter(circle.clone()))).map(describe).collect()
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let sources = BTreeMap::from_iter(files(&["src", "ui"], "rs"));
    let mut imports = graph("src/lib.rs", &sources);
    imports.extend(graph("ui/main.rs", &sources));
    let circles = circles(&imports);
    assert!(circles.is_empty(), "these files import each other:\n{}", circles.join("\n"));
}

#[test]
fn each_way_of_using_a_file_can_close_a_circle() {
    let circles_with = |b: &str| {
        let root = "mod a; mod b; pub use a::{A, A as Alias}; pub use b::B; fn top() { B::new(); }";
        let files = [("x/lib.rs", root), ("x/a.rs", "pub struct A(super::B);"), ("x/b.rs", &format!("struct B; {b}"))];
        circles(&graph("x/lib.rs", &files.map(|(path, text)| (path.into(), text.into())).into()))
    };
    for b in [
        "use super::A;",
        "use crate::{Alias as C};",
        "use super::a::{self}; fn f(_: a::A) {}",
        "use super::*; fn f(_: A) {}",
        "impl crate::A {}",
        "fn f() { println!(\"{}\", crate::a::A::new()); }",
        "mod inner { use super::super::A; }",
    ] {
        assert_eq!(circles_with(b), ["x/a.rs -> x/b.rs (B) -> x/a.rs (A)"], "{b}");
    }
    assert_eq!(circles_with("use super::top;"), ["x/b.rs -> x/lib.rs (top) -> x/b.rs (B)"]);
    for b in ["", "pub use super::A;", "#[cfg(test)] mod tests { use crate::A; }", "/// [`crate::A`]\nfn f() {}"] {
        assert_eq!(circles_with(b), [""; 0], "{b}");
    }
}
