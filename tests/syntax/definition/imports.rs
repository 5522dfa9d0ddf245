//! An import leads to its module, past nearer namesakes.

use symwalk::seam::Operation;

#[track_caller]
fn check(fixture: &str) {
    crate::fixture::check_locations(Operation::GoToDefinition, fixture);
}

#[test]
fn rust_follows_use_and_reexports() {
    check(
        r"
//- src/main.rs
use crate::net::{$0fetch as get};
fn main() { $0get(); crate::net::$0fetch(); }
//- src/near.rs
pub fn fetch() {}
//- src/net/mod.rs
pub use self::http::fetch;
//- src/net/http.rs
pub fn fetch() {}
       ^^^^^
",
    );
}

#[test]
fn a_module_is_its_file() {
    check(
        r"
//- src/lib.rs
mod $0net;
use crate::$0net::get;
fn f() { $0net::get() }
//- src/net/mod.rs
^file
pub fn get() {}
",
    );
    check(
        r#"
//- src/a.c
#include "$0util/io.h"
//- include/util/io.h
^file
//- src/io.h
"#,
    );
    check(
        r"
//- a.ts
import * as $0io from './$0io.js';
//- io.ts
^file
",
    );
}

#[test]
fn python_follows_packages() {
    check(
        r"
//- src/app/cli.py
from .core import run
from app import core
import app.core as c
$0run(); core.$0run(); c.$0run()
//- src/app/__init__.py
//- src/app/near.py
def run(): ...
//- src/app/core/__init__.py
from ..engine import start as run
//- src/app/engine.py
def start(): ...
    ^^^^^
",
    );
}

#[test]
fn typescript_follows_index_files() {
    check(
        r"
//- src/a/use.ts
import { Box as B } from '../lib';
import * as lib from '@/lib';
new $0B(); let b: lib.$0Box;
//- src/a/near.ts
export class Box {}
//- src/lib/index.ts
export * from './deep/box';
//- src/lib/deep/box.ts
export class Box {}
             ^^^
",
    );
    check(
        r"
//- a.js
const { parse } = require('./lib/p');
$0parse();
//- near.js
function parse() {}
//- lib/p.js
function parse() {}
         ^^^^^
module.exports = { parse };
",
    );
}

#[test]
fn go_reads_its_manifest() {
    check(
        r#"
//- go.mod
module example.com/m
//- cmd/main.go
package main
import (
    "example.com/m/text"
    t "example.com/m/text"
)
func New() {}
func main() { text.$0New(); t.$0New() }
//- cmd/text/near.go
package text
func New() {}
//- text/new.go
package text
func New() {}
     ^^^
"#,
    );
}

#[test]
fn java_follows_the_package() {
    check(
        r"
//- src/app/Main.java
import org.util.Box;
class Main { $0Box box = new $0Box(); }
//- src/app/near/Box.java
class Box {}
//- src/org/util/Box.java
public class Box { public Box() {} }
             ^^^
",
    );
}

#[test]
fn what_comes_from_outside_stops_at_its_import() {
    check(
        r"
//- a.rs
use std::io::Error;
             ^^^^^
fn f() -> $0Error {}
//- b.rs
pub struct Error;
",
    );
    check(
        r"
//- app/a.py
import json
json.$0dumps(1)
//- app/__init__.py
//- app/json.py
def dumps(): ...
",
    );
    check(
        r#"
//- go.mod
module example.com/m
//- a.go
package m
import "errors"
var e = errors.$0New("")
//- errors/e.go
package errors
func New() {}
"#,
    );
}

#[test]
fn rust_imports_a_module_as_self() {
    check(
        r"
//- src/a.rs
use crate::ast::{
    self,
    Other,
};
enum Near { Flag(u8) }
fn f() -> ast::$0Flag {}
//- src/ast.rs
pub struct Flag;
           ^^^^
",
    );
}

#[test]
fn c_sees_what_its_includes_include() {
    check(
        r#"
//- a.c
#include "inc/one.h"
int x = $0LIMIT;
//- near.h
#define LIMIT 1
//- inc/one.h
// One.
#include "two.h"
//- inc/two.h
#define LIMIT 2
        ^^^^^
"#,
    );
}

#[test]
fn an_export_may_rename() {
    check(
        r"
//- a.ts
import * as z from './z';
z.$0void();
//- z.ts
function _void() {}
         ^^^^^
export { _void as void };
",
    );
}

#[test]
fn a_namespace_leads_to_its_import() {
    check(
        r"
//- a.ts
import * as z from './z';
            ^
$0z.f();
//- z.ts
",
    );
}

#[test]
fn a_package_s_import_is_no_member_of_the_project() {
    check(
        r"
//- a.ts
import { test } from 'vitest';
         ^^^^
$0test();
//- b.ts
class Pattern { test() {} }
",
    );
}

#[test]
fn commonjs_exports_belong_to_their_module() {
    check(
        r"
//- a.js
var parse = require('./p').parse, p = require('./p');
$0parse(); p.$0parse();
//- near.js
class A { parse() {} }
//- p.js
exports.parse = function () {};
        ^^^^^
",
    );
}

#[test]
fn the_start_of_a_path_is_no_function() {
    check(
        r"
//- a.rs
use $0tool::run;
//- b.rs
fn tool() {}
impl A { fn tool() {} }
",
    );
}
