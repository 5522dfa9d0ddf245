//! The table of languages. Adding a language is a row here and, for answers by name, a rules file.

use super::row::{Dialect, Holder, Language, Projects, Roots, Sample, Switches};

const SLASH_COMMENTS: &str = r#"//.*|(?s:/\*.*?\*/)|"(?:[^"\\\n]|\\.)*""#;
const HASH_COMMENTS: &str = r#"#.*|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'"#;
/// Quotes in markup hold code, and a bare `//` may be part of a link.
const MARKUP_COMMENTS: &str = r"(?s:<!--.*?-->)|(?s:<style\b.*?</style>)|(?m:^\s*(?://.*|(?s:/\*.*?\*/)))";

const DIALECT: Dialect = Dialect { id: "", extensions: &[], file_names: &[], interpreters: &[], sample: None };

const PROJECTS: Projects =
    Projects { manifests: &[], unread: &[], settings: &[], without: None, roots: Roots::Checkout, packages: None };

const LANGUAGE: Language = Language {
    name: "",
    dialects: &[],
    holders: &[],
    prose: None,
    headers: &[],
    stubs: &[],
    inherits: true,
    switches: Switches::None,
    test_module_mark: None,
    fixture_mark: None,
    projects: PROJECTS,
};

const fn sample(source: &'static str) -> Option<Sample> {
    Some(Sample { source, manifest: None })
}

pub static LANGUAGES: [Language; 9] = [
    Language {
        name: "rust",
        dialects: &[Dialect {
            id: "rust",
            extensions: &[".rs"],
            interpreters: &["cargo", "rust-script"],
            sample: Some(Sample {
                source: "/* ~ */ fn @() {}\npub fn used() { @() }\n",
                manifest: Some((
                    "Cargo.toml",
                    "[package]\nname = \"sample\"\nversion = \"0.0.0\"\n[lib]\npath = \"sample.rs\"\n[workspace]\n",
                )),
            }),
            ..DIALECT
        }],
        holders: &[Holder { extensions: &[".rs.in", ".lalrpop"], code: None, prose: Some(SLASH_COMMENTS) }],
        inherits: false,
        switches: Switches::Attributes,
        test_module_mark: Some("#[cfg(test)]"),
        projects: Projects {
            manifests: &["Cargo.toml", "rust-project.json"],
            settings: &["rust-analyzer.toml", "rust-toolchain*", "Cargo.lock"],
            without: Some("the file belongs to no crate that the server can load"),
            roots: Roots::CargoWorkspace,
            ..PROJECTS
        },
        ..LANGUAGE
    },
    Language {
        name: "python",
        stubs: &[".pyi"],
        fixture_mark: Some("fixture"),
        dialects: &[Dialect {
            id: "python",
            extensions: &[".py", ".pyi", ".pyw"],
            file_names: &["SConstruct", "SConscript", "wscript"],
            interpreters: &["python", "pypy", "uv"],
            sample: sample("_ = \"~\"; @ = 1\nprint(@)\n"),
        }],
        holders: &[
            Holder { extensions: &[".pyx", ".pxd", ".pxi", ".py.in", ".wsgi"], code: None, prose: Some(HASH_COMMENTS) },
            Holder {
                extensions: &[".ipynb"],
                code: Some(r#""cell_type":\s*"code"(?s:.*?)"source":\s*\[(\s*(?:"(?:[^"\\]|\\.)*",?\s*)*)\]"#),
                prose: Some("#.*"),
            },
        ],
        projects: Projects {
            manifests: &["pyproject.toml", "pyrightconfig.json", "ty.toml", "setup.py", "setup.cfg"],
            settings: &["uv.lock", "poetry.lock", "requirements*.txt"],
            unread: &["setup.py"],
            roots: Roots::PythonProject,
            ..PROJECTS
        },
        ..LANGUAGE
    },
    Language {
        name: "ecmascript",
        stubs: &[".d.ts", ".d.mts", ".d.cts"],
        dialects: &[
            Dialect {
                id: "typescript",
                extensions: &[".ts", ".mts", ".cts"],
                interpreters: &["deno", "bun", "tsx", "ts-node"],
                sample: sample("/* ~ */ const @ = 1;\nexport const used = @;\n"),
                ..DIALECT
            },
            Dialect { id: "typescriptreact", extensions: &[".tsx"], ..DIALECT },
            Dialect {
                id: "javascript",
                extensions: &[".js", ".jsx", ".mjs", ".cjs"],
                interpreters: &["node", "nodejs"],
                sample: sample("/* ~ */ const @ = 1;\nexport const used = @;\n"),
                ..DIALECT
            },
        ],
        holders: &[
            Holder {
                extensions: &[".vue", ".svelte", ".astro", ".marko", ".gjs", ".gts", ".component.html"],
                code: None,
                prose: Some(MARKUP_COMMENTS),
            },
            Holder {
                extensions: &[".html", ".htm"],
                code: Some(r#"(?is:<script\b[^>]*>(.*?)</script>)|(?i:\son[a-z]+="([^"]*)")"#),
                prose: Some(MARKUP_COMMENTS),
            },
            Holder {
                extensions: &[".mdx"],
                code: Some(r"(?m:^(?:import|export)\b.*)|</?[A-Z][^>]*>|\{[^}]*\}"),
                prose: Some("(?s:```.*?```)"),
            },
        ],
        projects: Projects {
            manifests: &["tsconfig.json", "jsconfig.json", "deno.json", "deno.jsonc"],
            settings: &["tsconfig*.json", "package.json", "package-lock.json", "pnpm-lock.yaml", "yarn.lock"],
            without: Some(
                "the server sees only this file and what it imports. Add one, or a jsconfig.json, that covers the project",
            ),
            packages: Some("node_modules"),
            ..PROJECTS
        },
        ..LANGUAGE
    },
    Language {
        name: "go",
        dialects: &[Dialect {
            id: "go",
            extensions: &[".go"],
            sample: Some(Sample {
                source: "package sample\n\n/* ~ */ var @ = 1\nvar Used = @\n",
                manifest: Some(("go.mod", "module sample\n")),
            }),
            ..DIALECT
        }],
        holders: &[Holder { extensions: &[".templ", ".go.in", ".go.tmpl"], code: None, prose: Some(SLASH_COMMENTS) }],
        inherits: false,
        switches: Switches::BuildTags,
        projects: Projects {
            manifests: &["go.mod", "go.work"],
            without: Some("the server sees only this folder's package. Create one with `go mod init`"),
            ..PROJECTS
        },
        ..LANGUAGE
    },
    Language {
        name: "c",
        dialects: &[
            Dialect {
                id: "c",
                extensions: &[".c"],
                sample: sample("/* ~ */ int @ = 1;\nint used(void) { return @; }\n"),
                ..DIALECT
            },
            // A `.h` file may be either dialect, and this grammar reads both.
            Dialect {
                id: "cpp",
                extensions: &[
                    ".cpp", ".cc", ".cxx", ".c++", ".h", ".hh", ".hpp", ".hxx", ".h++", ".inl", ".ipp", ".tcc", ".tpp",
                ],
                sample: sample("/* ~ */ int @ = 1;\nint used(void) { return @; }\n"),
                ..DIALECT
            },
        ],
        holders: &[Holder {
            extensions: &[
                ".def", ".inc", ".tbl", ".h.in", ".c.in", ".hpp.in", ".cpp.in", ".y", ".yy", ".l", ".re", ".m", ".mm",
                ".cu", ".cuh", ".ino", ".cppm", ".ixx", ".s",
            ],
            code: None,
            prose: Some(SLASH_COMMENTS),
        }],
        headers: &[".h", ".hh", ".hpp", ".hxx", ".h++", ".inc", ".def", ".tbl", ".inl", ".ipp", ".tcc", ".tpp", ".cuh"],
        switches: Switches::Preprocessor,
        projects: Projects {
            manifests: &["compile_commands.json", "compile_flags.txt"],
            settings: &[".clangd", ".ccls"],
            without: Some(
                "the server sees only the files that it has been asked about. Generate one with \
                 `cmake -DCMAKE_EXPORT_COMPILE_COMMANDS=ON` or `bear -- make`",
            ),
            roots: Roots::CompileDatabase,
            ..PROJECTS
        },
        ..LANGUAGE
    },
    Language {
        name: "java",
        dialects: &[Dialect {
            id: "java",
            extensions: &[".java"],
            interpreters: &["java", "jbang"],
            sample: sample("class sample { /* ~ */ int @;\nint used() { return @; } }\n"),
            ..DIALECT
        }],
        holders: &[Holder {
            extensions: &[".kt", ".scala", ".groovy", ".jsp"],
            code: None,
            prose: Some(SLASH_COMMENTS),
        }],
        ..LANGUAGE
    },
    Language {
        name: "lua",
        dialects: &[Dialect {
            id: "lua",
            extensions: &[".lua"],
            interpreters: &["lua", "luajit"],
            sample: sample("local _ = \"~\"; local @ = 1\nprint(@)\n"),
            ..DIALECT
        }],
        prose: Some(r#"(?s:(?:--)?\[=*\[.*?\]=*\])|--.*|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'"#),
        projects: Projects { manifests: &[".luarc.json", ".luarc.jsonc"], roots: Roots::NearestManifest, ..PROJECTS },
        ..LANGUAGE
    },
    Language {
        name: "php",
        dialects: &[Dialect {
            id: "php",
            extensions: &[".php", ".phtml"],
            interpreters: &["php"],
            sample: sample("<?php /* ~ */ function @() {}\n@();\n"),
            ..DIALECT
        }],
        prose: Some(r#"//.*|#[^\[].*|(?s:/\*.*?\*/)|'(?:[^'\\\n]|\\.)*'"#),
        ..LANGUAGE
    },
    Language {
        name: "shell",
        dialects: &[Dialect {
            id: "shellscript",
            extensions: &[".sh", ".bash"],
            interpreters: &["sh", "bash", "dash"],
            sample: sample(": \"~\"; @() { :; }\n@\n"),
            ..DIALECT
        }],
        prose: Some(r"(?m:(?:^|\s)#.*)"),
        ..LANGUAGE
    },
];
