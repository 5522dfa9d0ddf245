//! What to ask in each real project, and how to change it.

use std::fs;

use crate::support::Workspace;

/// A file, and text in it with `$0` at the cursor.
pub type Spot = (&'static str, &'static str);

pub struct Language {
    pub project: &'static str,
    pub extensions: &'static [(&'static str, &'static str)],
    /// A use of a function that other files use too.
    pub usage: Spot,
    pub definition_file: &'static str,
    /// The files that any complete answer about its references names. Some cannot be reached from `usage`.
    pub referring_files: &'static [&'static str],
    pub interface: Spot,
    /// Where a new file goes, with `NAME` for its name.
    pub new_file: &'static str,
    /// Its start, and a line that calls the function after three emoji. Lines differ in `NAME`.
    pub preamble: &'static str,
    pub call: &'static str,
    /// Makes new files part of the build, where being there is not enough.
    pub declare: fn(&Workspace, &[String]),
    /// Each plants a call that does not count, and returns the file and the edit of another file that make it count.
    pub switches: &'static [fn(&Workspace) -> Switch],
}

pub struct Switch {
    pub callers: &'static [&'static str],
    pub edited: &'static str,
    pub text: String,
}

impl Language {
    pub fn file(&self, name: &str) -> String {
        self.new_file.replace("NAME", name)
    }

    pub fn caller(&self, name: &str, calls: usize) -> String {
        let lines = (0..calls).map(|call| self.call.replace("NAME", &format!("{name}_{call}")) + "\n");
        format!("{}\n{}", self.preamble, lines.collect::<String>())
    }
}

fn read(workspace: &Workspace, file: &str) -> String {
    fs::read_to_string(workspace.path(file)).unwrap()
}

pub const PYTHON: Language = Language {
    project: "python",
    extensions: &[(".py", "python")],
    usage: ("flask/sansio/app.py", "= $0get_debug_flag()"),
    definition_file: "flask/helpers.py",
    referring_files: &["flask/app.py", "flask/cli.py", "flask/helpers.py", "flask/sansio/app.py"],
    interface: ("flask/sessions.py", "class $0SessionInterface:"),
    new_file: "flask/NAME.py",
    preamble: "from flask import helpers",
    call: "NAME = '😀😀😀', helpers.get_debug_flag()",
    declare: |_, _| {},
    switches: &[],
};

/// For the Python servers that read a project's settings.
pub const CONFIGURED_PYTHON: Language = Language {
    switches: &[|workspace| {
        let text = read(workspace, "pyproject.toml");
        let exclusions = "[tool.pyright]\nexclude = ['extra']\n[tool.ty.src]\nexclude = ['extra']\n";
        workspace.write("pyproject.toml", format!("{text}{exclusions}"));
        workspace.write("extra/late.py", PYTHON.caller("late", 1));
        Switch { callers: &["extra/late.py"], edited: "pyproject.toml", text }
    }],
    ..PYTHON
};

pub const TYPESCRIPT: Language = Language {
    project: "typescript",
    extensions: &[(".ts", "typescript")],
    usage: ("src/internal/util/isPromise.ts", "return $0isFunction("),
    definition_file: "src/internal/util/isFunction.ts",
    referring_files: &["src/internal/Observable.ts", "src/internal/operators/tap.ts"],
    interface: ("src/internal/types.ts", "interface $0SubscriptionLike"),
    new_file: "src/NAME.ts",
    preamble: "import * as util from '../src/internal/util/isFunction';",
    call: "export const NAME = ['😀😀😀', util.isFunction(1)];",
    declare: |_, _| {},
    switches: &[|workspace| {
        workspace.write("extra/late.ts", TYPESCRIPT.caller("late", 1));
        let text = read(workspace, "tsconfig.json").replace(r#"["src"]"#, r#"["src", "extra"]"#);
        Switch { callers: &["extra/late.ts"], edited: "tsconfig.json", text }
    }],
};

pub const GO: Language = Language {
    project: "go",
    extensions: &[(".go", "go")],
    usage: ("parser/paragraph.go", "util.$0IsBlank("),
    definition_file: "util/util.go",
    referring_files: &["extension/footnote.go", "parser/list.go"],
    interface: ("ast/ast.go", "type $0Node interface"),
    new_file: "extension/NAME.go",
    preamble: "package extension\nimport \"github.com/yuin/goldmark/util\"",
    call: "var _, NAME = \"😀😀😀\", util.IsBlank(nil)",
    declare: |_, _| {},
    switches: &[|workspace| {
        workspace.write("extra/go.mod", "module extra\ngo 1.18\n");
        workspace.write("extra/late.go", GO.caller("late", 1));
        Switch { callers: &["extra/late.go"], edited: "go.work", text: "go 1.18\nuse .\nuse ./extra\n".into() }
    }],
};

pub const C: Language = Language {
    project: "c",
    extensions: &[(".c", "c"), (".h", "c")],
    usage: ("lapi.c", "L, $0luaH_getint("),
    definition_file: "ltable.c",
    referring_files: &["lapi.c", "ltable.c", "ltable.h", "lvm.c"],
    interface: ("lapi.c", "L, $0luaH_getint("),
    new_file: "NAME.c",
    preamble: "#include \"ltable.h\"",
    call: "void NAME(void) { /* 😀😀😀 */ luaH_getint(0, 0); }",
    declare: |workspace, names| {
        // A few new files must be found without it.
        if names.len() > 2 {
            workspace.write("compile_commands.json", with_commands(workspace, names));
        }
    },
    switches: &[
        |workspace| {
            workspace.write("late.c", C.caller("late", 1));
            let text = with_commands(workspace, &["late".into()]);
            Switch { callers: &["late.c"], edited: "compile_commands.json", text }
        },
        |workspace| {
            workspace.write("option.h", "#define OPTION 0\n");
            for file in ["lzio.c", "lmem.c"] {
                let call = C.caller(&file[..4], 1);
                workspace
                    .write(file, format!("{}#include \"option.h\"\n#if OPTION\n{call}#endif\n", read(workspace, file)));
            }
            Switch { callers: &["lzio.c", "lmem.c"], edited: "option.h", text: "#define OPTION 1\n".into() }
        },
    ],
};

fn with_commands(workspace: &Workspace, names: &[String]) -> String {
    let mut commands: Vec<serde_json::Value> = serde_json::from_str(&read(workspace, "compile_commands.json")).unwrap();
    commands.extend(names.iter().map(|name| {
        serde_json::json!({"directory": workspace.root(), "file": C.file(name), "command": format!("cc -c {name}.c")})
    }));
    serde_json::to_string(&commands).unwrap()
}

pub const RUST: Language = Language {
    project: "rust",
    extensions: &[(".rs", "rust")],
    usage: ("src/hir/print.rs", "if $0is_meta_character("),
    definition_file: "src/lib.rs",
    referring_files: &["src/ast/parse.rs", "src/hir/print.rs", "src/lib.rs"],
    interface: ("src/hir/visitor.rs", "pub trait $0Visitor"),
    new_file: "src/NAME.rs",
    preamble: "",
    call: "fn NAME() -> bool { /* 😀😀😀 */ crate::is_meta_character('a') }",
    declare: |workspace, names| {
        let modules: String = names.iter().map(|name| format!("mod {name};\n")).collect();
        workspace.write("src/lib.rs", read(workspace, "src/lib.rs") + &modules);
    },
    switches: &[|workspace| {
        workspace.write("src/late.rs", RUST.caller("late", 1));
        workspace.write("src/lib.rs", read(workspace, "src/lib.rs") + "#[cfg(feature = \"late\")]\nmod late;\n");
        let text = read(workspace, "Cargo.toml").replace("default = [", "late = []\ndefault = [\"late\",");
        Switch { callers: &["src/late.rs"], edited: "Cargo.toml", text }
    }],
};

pub const LUA: Language = Language {
    project: "lua",
    extensions: &[(".lua", "lua")],
    usage: ("pl/xml.lua", "utils.$0readfile("),
    definition_file: "pl/utils.lua",
    referring_files: &["pl/dir.lua", "pl/file.lua", "pl/utils.lua", "pl/xml.lua"],
    interface: ("pl/xml.lua", "utils.$0readfile("),
    new_file: "pl/NAME.lua",
    preamble: "local utils = require 'pl.utils'",
    call: "NAME = {'😀😀😀', utils.readfile('x')}",
    declare: |_, _| {},
    switches: &[|workspace| {
        workspace.write(".luarc.json", r#"{"workspace.ignoreDir": ["extra"]}"#);
        workspace.write("extra/late.lua", LUA.caller("late", 1));
        Switch { callers: &["extra/late.lua"], edited: ".luarc.json", text: "{}".into() }
    }],
};
