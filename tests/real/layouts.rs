//! Untidy projects, where a real server alone gives a short answer and does not say so.

use serde_json::{Value, json};

use crate::projects::{run, symwalk};
use crate::run::Ran;
use crate::support::Workspace;

const TSCONFIG: &str =
    r#"{"compilerOptions": {"strict": true, "module": "esnext", "moduleResolution": "bundler"}, "include": ["src"]}"#;

fn repository(files: &[(&str, &str)]) -> Workspace {
    Workspace::new(&[files, &[(".git/HEAD", "")]].concat())
}

/// Two packages with no project references, where `shop` imports `till` through a link. `entry` is till's.
fn monorepo(entry: &str) -> Workspace {
    let workspace = repository(&[
        ("till/package.json", &json!({"name": "till", "types": entry}).to_string()),
        ("till/tsconfig.json", TSCONFIG),
        ("till/src/index.ts", "export function total() {}\nexport interface Offer { cut(): number }\n"),
        ("shop/tsconfig.json", TSCONFIG),
        (
            "shop/src/pay.ts",
            "import { total as sum, Offer } from 'till';\nsum();\nexport class Half implements Offer { cut() { return 2 } }\n",
        ),
        (
            "shop/src/more.ts",
            "import { Half } from './pay';\nexport class Third extends Half {}\nexport function total() {}\ntotal();\n",
        ),
    ]);
    std::fs::create_dir(workspace.path("node_modules")).unwrap();
    std::os::unix::fs::symlink("../till", workspace.path("node_modules/till")).unwrap();
    workspace
}

#[track_caller]
fn gives(workspace: &Workspace, question: &str, expected: &[&str]) -> Ran {
    let ran = run(workspace, &format!("query {question}"));
    assert_eq!(Vec::from_iter(ran.stdout.lines()), expected, "{ran:#?}");
    ran
}

#[test]
fn uses_and_implementers_in_another_package_are_confirmed() {
    let workspace = monorepo("src/index.ts");
    gives(&workspace, "refs till/src/index.ts:1:17 --raw", &["till/src/index.ts:1:17"]);
    let uses = ["shop/src/pay.ts:1:10", "shop/src/pay.ts:1:19", "shop/src/pay.ts:2:1", "till/src/index.ts:1:17"];
    gives(&workspace, "refs till/src/index.ts:1:17", &uses).never("note:");
    gives(&workspace, "impl till/src/index.ts:2:18", &["shop/src/more.ts:2:14", "shop/src/pay.ts:3:14"]).never("note:");
    gives(&workspace, "impl till/src/index.ts:2:26", &["shop/src/pay.ts:3:38"]).never("note:");
    run(&workspace, "check till/src/index.ts:1:17").says(0, &["gives 1 of 4", "left out: shop/src/pay.ts"]);
}

#[test]
fn an_answer_does_not_depend_on_what_was_asked_before() {
    let workspace = monorepo("src/index.ts");
    let call = |file, line, character| json!({"operation": "findReferences", "file_path": file, "line": line, "character": character});
    let (asked, other) = (call("till/src/index.ts", 2, 26), call("shop/src/pay.ts", 2, 1));
    let ran = Ran::of(symwalk(&workspace).args(["query", "--stdin"]), format!("{asked}\n{other}\n{asked}\n"));
    let answers: Vec<Value> = ran.stdout.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!((&answers[0], answers[0]["locations"].as_array().unwrap().len()), (&answers[2], 2));
}

#[test]
fn a_use_through_a_built_copy_or_an_unresolved_import_is_no_namesake() {
    let workspace = monorepo("dist/index.d.ts");
    let own = ["till/src/index.ts:1:17"];
    gives(&workspace, "refs till/src/index.ts:1:17", &own)
        .says(0, &["cannot resolve the import): shop/src/pay.ts:1:10."]);
    workspace.write(".ignore", "dist\n");
    workspace.write("till/dist/index.d.ts", "export declare function total(): void;\n");
    gives(&workspace, "refs till/src/index.ts:1:17", &own)
        .says(0, &["till/dist/index.d.ts, which may be a copy): shop/src/pay.ts:1:10."]);
}

#[test]
fn a_use_in_a_component_is_named() {
    let workspace = repository(&[
        ("tsconfig.json", TSCONFIG),
        ("src/tax.ts", "export const rate = 1;\n"),
        ("src/Bill.vue", "<!-- rate -->\n<template><b :title=\"rate\"/></template>\n"),
    ]);
    gives(&workspace, "refs src/tax.ts:1:14", &["src/tax.ts:1:14"])
        .says(0, &["(no server takes .vue files): src/Bill.vue:2:22."]);
}

#[test]
fn go_uses_in_a_nested_module_are_confirmed_and_those_behind_a_tag_are_named() {
    let workspace = repository(&[
        ("go.mod", "module till\ngo 1.21\n"),
        (
            "till.go",
            "package till\ntype Offer interface{ Cut() int }\ntype Half struct{}\nfunc (Half) Cut() int { return 2 }\n",
        ),
        ("slow_test.go", "//go:build slow\n\npackage till\nvar _ = Half{}.Cut()\n"),
        ("shop/go.mod", "module shop\ngo 1.21\nrequire till v0.0.0\nreplace till => ..\n"),
        (
            "shop/shop.go",
            "package shop\nimport \"till\"\ntype Third struct{}\nfunc (Third) Cut() int { return 3 }\nvar _ = Third{}.Cut()\nvar _ = till.Half{}.Cut()\n",
        ),
    ]);
    gives(&workspace, "refs till.go:4:13", &["shop/shop.go:6:21", "till.go:4:13"])
        .says(0, &["`//go:build slow`, which may be switched off): slow_test.go:4:16."]);
    gives(&workspace, "def slow_test.go:4:16", &["No results."]).says(0, &["//go:build slow", "till.go:4:13"]);
    gives(&workspace, "impl till.go:2:6", &["shop/shop.go:3:6", "till.go:3:6"]);
}

#[test]
fn a_rust_use_behind_a_feature_is_named_and_other_implementers_are_not() {
    let workspace = repository(&[
        ("Cargo.toml", "[package]\nname = \"till\"\nedition = \"2021\"\n[features]\nfast = []\n"),
        (
            "src/lib.rs",
            "pub fn total() {}\n#[cfg(feature = \"fast\")]\nmod fast;\npub trait Offer { fn cut(&self); }\n\
             impl Offer for u8 { fn cut(&self) {} }\nimpl Offer for i8 { fn cut(&self) {} }\n\
             pub fn all(any: &dyn Offer) { any.cut(); 1u8.cut(); 1i8.cut() }\n",
        ),
        ("src/fast.rs", "fn run() { crate::total() }\n"),
    ]);
    gives(&workspace, "refs src/lib.rs:1:8", &["src/lib.rs:1:8"]).says(0, &["feature = \"fast\"", "src/fast.rs:1:19."]);
    gives(&workspace, "def src/fast.rs:1:19", &["No results."]).says(0, &["src/lib.rs:1:8"]).never("notify");
    gives(&workspace, "refs src/lib.rs:5:24", &["src/lib.rs:5:24", "src/lib.rs:7:46"]).never("note:");
}

#[test]
fn c_uses_outside_the_database_are_confirmed_and_hidden_ones_are_named() {
    let workspace = repository(&[
        ("till.h", "int total_of(void);\n"),
        ("till.c", "#include \"till.h\"\nint total_of(void) { return 1; }\n"),
        (
            "tool.c",
            "#include \"till.h\"\nint a(void) { return total_of(); }\n#ifdef EXTRA\nint b(void) { return total_of(); }\n#endif\n",
        ),
        ("other.c", "static int total_of(void) { return 2; }\nint c(void) { return total_of(); }\n"),
        ("commands.def", "/* total_of */\nCOMMAND(total_of)\n"),
    ]);
    let ask = || {
        gives(&workspace, "refs till.c:2:5", &["till.c:2:5", "till.h:1:5", "tool.c:2:22"])
            .says(0, &["`#ifdef EXTRA`, which may be switched off): tool.c:4:22.", ".def files): commands.def:2:9."])
            .never("other.c")
    };
    ask();
    let database = json!([{"directory": workspace.root(), "file": "till.c", "command": "cc -c till.c"}]);
    workspace.write("compile_commands.json", database.to_string());
    ask();
}

#[test]
fn a_template_body_in_an_included_file_can_be_asked_from() {
    let workspace = repository(&[
        ("bag.h", "template <class T> struct Bag { int size(); int count; };\n#include \"bag.inl\"\n"),
        ("bag.inl", "template <class T> int Bag<T>::size() { return count; }\n"),
    ]);
    run(&workspace, "query def bag.inl:1:48").says(0, &["bag.h:1:49"]);
    run(&workspace, "query def bag.h:1:37 --by-name").says(0, &["bag.inl:1:32"]);
}

#[test]
fn python_uses_in_hidden_folders_and_scripts_are_confirmed_and_fixtures_are_named() {
    let workspace = repository(&[
        ("till.py", "def total(): pass\n"),
        (".ci/report.py", "import till\ntill.total()\n"),
        ("close", "#!/usr/bin/env python3\nimport till\ntill.total()\n"),
        ("conftest.py", "import pytest\n\n@pytest.fixture\ndef basket(): pass\n"),
        ("test_till.py", "def test_it(basket): pass\n"),
    ]);
    gives(&workspace, "refs till.py:1:5", &[".ci/report.py:2:6", "close:3:6", "till.py:1:5"]).never("note:");
    gives(&workspace, "refs conftest.py:4:5", &["conftest.py:4:5"]).says(0, &["fixture", "test_till.py:1:13."]);
}
