//! Why a line may be left out of the build, as far as the text shows. No condition is evaluated.

use std::path::{Path, PathBuf};

use super::row::{Language, Switches};
use crate::seam::Cause;
use crate::text::{self, Text};

const MAX_PARENT_BYTES: u64 = 4_000_000;
const MAX_CONDITION_CHARS: usize = 80;
/// The systems and architectures that the name of a Go file may end in.
const GO_TARGETS: &str = "aix android darwin dragonfly freebsd illumos ios js linux netbsd openbsd plan9 solaris wasip1 \
    windows zos 386 amd64 arm arm64 loong64 mips mips64 mips64le mipsle ppc64 ppc64le riscv64 s390x wasm";

impl Language {
    /// For each of the ascending `lines` of a file, what may hide it from a server.
    pub fn switches_at(&self, file: &Path, text: &Text, lines: &[u32]) -> Vec<Option<Cause>> {
        match self.switches {
            Switches::None => vec![None; lines.len()],
            Switches::BuildTags => vec![build_tag(file, text); lines.len()],
            Switches::Preprocessor => directives(text, lines),
            Switches::Attributes => {
                let of_module = module_attribute(file);
                attributes(text, lines).into_iter().map(|own| own.or_else(|| of_module.clone())).collect()
            }
        }
    }
}

fn condition(written: &str) -> Cause {
    Cause::SwitchedOff(written.trim().chars().take(MAX_CONDITION_CHARS).collect())
}

fn build_tag(file: &Path, text: &Text) -> Option<Cause> {
    let mut header =
        (0..text.line_count()).map(|line| text.line(line)).take_while(|line| !line.starts_with("package "));
    header.find(|line| line.starts_with("//go:build ") || line.starts_with("// +build ")).map(condition).or_else(|| {
        let stem = file.file_stem()?.to_str()?;
        let (_, target) = stem.strip_suffix("_test").unwrap_or(stem).rsplit_once('_')?;
        GO_TARGETS.split(' ').any(|known| known == target).then(|| Cause::OtherTarget(target.into()))
    })
}

/// The macro definition or else the innermost conditional that each line is in. An include guard is no conditional.
fn directives(text: &Text, lines: &[u32]) -> Vec<Option<Cause>> {
    let directive = |line: u32| text.line(line).trim_start().strip_prefix('#').map(str::trim_start);
    let is_guard = |line: u32, condition: &str| {
        let defined = directive(line + 1).and_then(|next| next.strip_prefix("define")?.split_whitespace().next());
        condition.strip_prefix("ifndef").is_some_and(|rest| rest.split_whitespace().next() == defined)
    };
    let (mut open, mut in_macro, mut next) = (Vec::<Option<String>>::new(), false, 0);
    let cause_at = |&wanted: &u32| {
        for line in next..=wanted {
            let continues = line > 0 && text.line(line - 1).trim_end().ends_with('\\');
            in_macro = if continues { in_macro } else { directive(line).is_some_and(|it| it.starts_with("define")) };
            match directive(line).filter(|_| !continues) {
                Some(it) if it.starts_with("if") => open.push((!is_guard(line, it)).then(|| format!("#{it}"))),
                Some(it) if it.starts_with("elif") => {
                    open.last_mut().into_iter().for_each(|last| *last = Some(format!("#{it}")))
                }
                Some(it) if it.starts_with("else") => {
                    open.last_mut().into_iter().flatten().for_each(|last| last.push_str(" … #else"));
                }
                Some(it) if it.starts_with("endif") => drop(open.pop()),
                _ => {}
            }
        }
        next = wanted + 1;
        let conditional = open.iter().rev().flatten().next().map(|written| condition(written));
        conditional.or(in_macro.then_some(Cause::InMacro))
    };
    lines.iter().map(cause_at).collect()
}

/// The innermost `#[cfg]` on an item around each line. Items are told by their indentation.
fn attributes(text: &Text, lines: &[u32]) -> Vec<Option<Cause>> {
    let is_switch = |code: &str| code.starts_with("#[cfg(") && code != "#[cfg(test)]";
    // Each open attribute with its indentation, and whether its item has begun.
    let (mut open, mut of_file, mut next) = (Vec::<(&str, usize, bool)>::new(), None, 0);
    let cause_at = |&wanted: &u32| {
        for line in (next..=wanted).map(|line| text.line(line)) {
            let code = line.trim_start();
            let indent = line.len() - code.len();
            if code.is_empty() || code.starts_with("//") {
                continue;
            }
            let goes_on = code.starts_with([')', ']', '}', '{']) || code.starts_with("where");
            open.retain(|&(_, own, begun)| own < indent || (own == indent && (!begun || goes_on)));
            if code.starts_with("#![cfg(") {
                of_file = Some(code);
            } else if is_switch(code) {
                open.push((code, indent, false));
            } else if !code.starts_with('#') && !goes_on {
                open.iter_mut().filter(|(_, own, _)| *own == indent).for_each(|(.., begun)| *begun = true);
            }
        }
        next = wanted + 1;
        open.last().map(|(code, ..)| *code).or(of_file).map(condition)
    };
    lines.iter().map(cause_at).collect()
}

/// The `#[cfg]` on the `mod` line that brings in a file, or one of the modules above it.
fn module_attribute(file: &Path) -> Option<Cause> {
    let module = if file.ends_with("mod.rs") { file.parent()?.to_owned() } else { file.with_extension("") };
    let mut modules = module.ancestors().take_while(|module| !module.join("Cargo.toml").exists());
    modules.find_map(|module| {
        let (folder, declaration) = (module.parent()?, format!("mod {};", module.file_name()?.to_str()?));
        let parents: [PathBuf; 4] =
            [folder.join("lib.rs"), folder.join("main.rs"), folder.join("mod.rs"), folder.with_extension("rs")];
        parents.iter().flat_map(|parent| text::read(parent, MAX_PARENT_BYTES)).find_map(|parent| {
            let line = (0..parent.line_count()).find(|&line| parent.line(line).trim_end().ends_with(&declaration))?;
            attributes(&parent, &[line]).pop()?
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The cause at each line that holds `use_`.
    fn causes(file: &str, source: &str) -> Vec<String> {
        let (file, text) = (Path::new(file), Text::new(source));
        let lines = Vec::from_iter((0..text.line_count()).filter(|&line| text.line(line).contains("use_")));
        let name = |cause| match cause {
            Some(Cause::SwitchedOff(what) | Cause::OtherTarget(what)) => what,
            other => format!("{other:?}"),
        };
        Language::of(file).unwrap().switches_at(file, &text, &lines).into_iter().map(name).collect()
    }

    #[test]
    fn conditionals_and_macros_are_told_from_include_guards() {
        let source =
            "#ifndef A_H\n#define A_H\nuse_\n#ifdef X\nuse_\n#else\nuse_\n#endif\n#define M \\\n use_\nuse_\n#endif\n";
        assert_eq!(causes("a.h", source), ["None", "#ifdef X", "#ifdef X … #else", "Some(InMacro)", "None"]);
    }

    #[test]
    fn an_attribute_ends_with_its_item() {
        let source = "#[cfg(windows)]\n#[inline]\nfn a(\n    b: u8,\n) {\n    use_();\n}\nfn c() {\n    #[cfg(x)]\n    use_();\n    use_();\n}\n";
        assert_eq!(causes("/none/a.rs", source), ["#[cfg(windows)]", "#[cfg(x)]", "None"]);
    }

    #[test]
    fn a_go_file_is_switched_by_its_tag_or_its_name() {
        assert_eq!(causes("a.go", "//go:build slow\n\npackage a\nuse_\n"), ["//go:build slow"]);
        assert_eq!(causes("a_windows_test.go", "package a\nuse_\n"), ["windows"]);
        assert_eq!(causes("a_test.go", "package a\n//go:build slow\nuse_\n"), ["None"]);
    }
}
