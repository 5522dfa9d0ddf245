//! Trees of calls with real servers, which must give what is found by name.

#[path = "../cli/calls.rs"]
mod by_name;

use crate::projects::run;
use crate::support::Workspace;

#[test]
fn go_calls_go_through_interfaces_and_embedded_types() {
    by_name::GO.check("gopls", run);
}

#[test]
fn typescript_calls_go_through_interfaces_constructors_and_getters() {
    by_name::TYPESCRIPT.check("typescript-language-server", run);
}

#[test]
fn rust_calls_go_through_traits_and_patterns_call_nothing() {
    by_name::RUST.check("rust-analyzer", run);
}

#[test]
fn python_calls_go_through_overrides_constructors_and_properties() {
    by_name::PYTHON.check("pyright", run);
}

#[test]
fn cpp_calls_go_through_virtual_methods_and_constructors() {
    by_name::CPP.check("clangd", run);
}

#[test]
fn a_call_of_an_override_reaches_an_abstract_method_but_no_replaced_body() {
    let source = "interface Shape { area(): number }\nclass Square implements Shape { area() { return 1; } }\n\
                  class Tile extends Square { area() { return 2; } }\nfunction tile(t: Tile) { return t.area(); }\n";
    let workspace = Workspace::new(&[("a.ts", source), ("tsconfig.json", "{}"), (".git/HEAD", "")]);
    run(&workspace, "callers Shape.area").says(0, &["tile", "(through Tile.area)"]);
    assert_eq!(run(&workspace, "callers Square.area --json").json()["children"], serde_json::json!([]));
}
