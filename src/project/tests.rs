use std::fs;
use std::path::{Path, PathBuf};

use super::{Manifests, Project};

type Files<'a> = &'a [(&'a str, &'a str)];

const PACKAGE: &str = "[package]\nname = 'a'\n";
const PYPROJECT: &str = "[project]\nname = 'a'\n";
const SETUP: &str = "from setuptools import setup\nsetup()\n";
const WORKTREE: (&str, &str) = ("tree/.git", "gitdir: ../.git/worktrees/tree");

fn with_project<T>(file: &str, files: Files, look: impl FnOnce(&Path, Project) -> T) -> T {
    let temp = tempfile::tempdir().unwrap();
    let root = temp.path().canonicalize().unwrap();
    for (name, text) in files {
        fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
        fs::write(root.join(name), text).unwrap();
    }
    look(&root, Project::of(&root.join(file), &root))
}

/// What `pick` finds, relative to the workspace.
fn found(file: &str, files: Files, pick: impl FnOnce(Project) -> Option<PathBuf>) -> Option<String> {
    with_project(file, files, |root, project| Some(pick(project)?.strip_prefix(root).unwrap().display().to_string()))
}

#[track_caller]
fn check(file: &str, files: Files, root: &str) {
    assert_eq!(found(file, files, |project| Some(project.root)).unwrap(), root);
}

#[test]
fn a_crate_belongs_to_its_cargo_workspace() {
    let (file, package) = ("x/y/src/a.rs", ("x/y/Cargo.toml", PACKAGE));
    check(file, &[], "");
    check(file, &[package], "x/y");
    check(file, &[package, ("Cargo.toml", PACKAGE)], "x/y");
    check(file, &[package, ("x/Cargo.toml", "[workspace]\nmembers = ['*']")], "x");
    check(file, &[package, ("Cargo.toml", "[workspace]\nexclude = ['./x']")], "x/y");
    check(file, &[package, ("Cargo.toml", "[workspace]\nexclude = ['x']\nmembers = ['x/y']")], "");
    check(file, &[("x/y/Cargo.toml", "[workspace]"), ("Cargo.toml", "[workspace]")], "x/y");
    check(file, &[("x/y/Cargo.toml", "package.workspace = '../../w'"), ("w/Cargo.toml", "[workspace]")], "w");
    check(file, &[("x/rust-project.json", "{}"), ("Cargo.toml", "[workspace]")], "x");
    check("tree/a.rs", &[WORKTREE, ("tree/Cargo.toml", PACKAGE), ("Cargo.toml", "[workspace]")], "tree");
}

#[test]
fn a_python_project_has_an_environment_or_a_real_manifest() {
    let (file, nested, settings) = ("x/y/a.py", ("x/pyproject.toml", PYPROJECT), ("pyproject.toml", "[tool.pyright]"));
    check(file, &[nested], "x");
    check(file, &[("x/venv-3.12/pyvenv.cfg", "")], "x");
    check(file, &[("x/setup.py", SETUP)], "x");
    check(file, &[("x/setup.py", SETUP), ("x/__init__.py", "")], "");
    check(file, &[("x/setup.py", "def setup(app): pass")], "");
    check(file, &[("x/pyproject.toml", "[tool.ruff]"), ("x/setup.cfg", "[flake8]")], "");
    check(file, &[nested, settings], "");
    check(file, &[nested, ("pyproject.toml", "[tool.uv.workspace]")], "");
    check(file, &[nested, settings, ("x/.venv/pyvenv.cfg", "")], "x");
    check(file, &[("x/ty.toml", ""), settings], "x");
    let installed = [("x/env/pyvenv.cfg", ""), ("x/env/lib/site-packages/p/setup.py", SETUP)];
    check("x/env/lib/site-packages/p/a.py", &installed, "x");
}

#[test]
fn the_nearest_environment_in_the_checkout_is_taken() {
    let environment = |file, files| found(file, files, |project| project.python_environment());
    let files =
        [("x/setup.py", SETUP), (".env2/pyvenv.cfg", ""), ("venv/pyvenv.cfg", ""), ("x/env/a.py", ""), WORKTREE];
    assert_eq!(environment("x/a.py", &files).unwrap(), "venv");
    assert_eq!(environment("tree/a.py", &files), None);
}

#[test]
fn go_and_typescript_servers_find_nested_projects_themselves() {
    check("x/a.go", &[("x/go.mod", "")], "");
    check("x/a.ts", &[("x/tsconfig.json", "")], "");
}

#[test]
fn a_compile_database_is_found_in_the_usual_build_folders() {
    let database = |file, files: Files| found(file, files, |project| Some(project.compile_database()?.file().into()));
    for folder in ["", "build/", "build-arm/", "build/debug/", "out/build/x64/", "cmake-build-debug/", "builddir/"] {
        let path = format!("x/{folder}compile_commands.json");
        assert_eq!(database("x/src/a.c", &[(&path, "")]).unwrap(), path);
        check("x/src/a.c", &[(&path, "")], "x");
        check(&format!("x/{folder}generated/a.c"), &[(&path, "")], "x");
    }
    let config = "Diagnostics: {}\n---\nCompileFlags:\n  CompilationDatabase: odd\n";
    let files = [(".clangd", config), ("odd/compile_commands.json", ""), ("build/compile_commands.json", ""), WORKTREE];
    assert_eq!(database("a.c", &files).unwrap(), "odd/compile_commands.json");
    assert_eq!(database("tree/a.c", &files), None);
    assert_eq!(database("a.c", &[(".clangd", "a: [\n"), ("odd/compile_commands.json", "")]), None);
}

#[test]
fn only_a_manifest_that_is_missing_is_named() {
    for (file, manifest, missing) in [
        ("src/a.c", "Makefile", Some("compile_commands.json")),
        ("src/a.ts", "package.json", Some("tsconfig.json")),
        ("src/a.ts", "deno.json", None),
        ("web/a.js", "web/jsconfig.json", None),
        ("x/y/a.rs", "x/Cargo.toml", None),
        ("x/y/a.go", "x/go.mod", None),
        ("a.py", "README", None),
    ] {
        let note =
            with_project(file, &[(manifest, "")], |root, project| Manifests::of(&root.join(file), &project).missing);
        assert_eq!(note.map(|note| note.to_string()).as_deref().and_then(|note| note.split(' ').nth(1)), missing);
    }
}
