//! Whether a C or C++ definition is one that no index could improve on. Errs towards no.

use super::question::Question;
use crate::seam::Location;
use crate::text::{self, identifiers};

/// How far past a function's name its body is looked for.
const MAX_SIGNATURE_BYTES: usize = 4000;

pub fn is_final(question: &Question, location: &Location, size_limit: u64) -> bool {
    let Some(file) = location.uri.to_path().and_then(|file| file.canonicalize().ok()) else { return false };
    let (start, asked) = (location.range.start, question.position);
    if file == question.source.path && start <= asked && asked <= location.range.end {
        return false;
    }
    if question.source.text.line(asked.line).trim_start().starts_with("#include") {
        return true;
    }
    let Ok(text) = text::read(&file, size_limit) else { return false };
    let (source, name) = (text.as_str(), text.word_under(start));
    // A stored index may point to where the name used to be.
    let Some(name) = name.filter(|name| Some(&source[name.clone()]) == question.word()) else { return false };
    let line_start = text.line_start(start.line).0;
    let (before, after) = (&source[line_start..name.start], &source[name.end..]);
    defines(before, &after[..after.floor_char_boundary(MAX_SIGNATURE_BYTES)])
}

/// `before` is the start of the name's line, and `after` the text that follows the name.
fn defines(before: &str, after: &str) -> bool {
    let words = Vec::from_iter(identifiers(before).map(|word| &before[word]));
    let says = |word| words.contains(&word);
    if before.trim_start().starts_with('#') {
        return says("define");
    }
    let after = after.trim_start();
    let is_tag = words.last().is_some_and(|word| ["struct", "class", "union", "enum"].contains(word));
    if after.starts_with('(') || is_tag {
        return has_body(after);
    }
    let is_nested = before.starts_with([' ', '\t']) || before.contains(['(', '{', '}']);
    // Inside a class, `static` only declares.
    after.starts_with('=') || says("typedef") || (is_nested && !says("extern") && !says("static"))
}

fn has_body(after: &str) -> bool {
    let mut depth = 0;
    let mut outside_brackets = after.chars().filter(|c| {
        depth += i32::from(*c == '(') - i32::from(*c == ')');
        depth <= 0
    });
    outside_brackets.find(|c| matches!(c, '{' | ';' | '*' | '=')) == Some('{')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_cannot_be_defined_elsewhere_is_final() {
        let judged = |marked: &str| marked.split_once('@').is_some_and(|(before, after)| defines(before, after));
        for definition in [
            "int @(int (*f)(int),\n int b)\n{",
            "#define @(x) x;",
            "struct @ : Base {",
            "typedef struct a @;",
            "} @;",
            "int @ = 1;",
            "    struct a *@;",
            "void f(int @, int b) {",
        ] {
            assert!(judged(definition), "{definition}");
        }
        for declaration in [
            "int @(int a = {});\nint g() {",
            "    virtual void @() = 0;",
            "extern int @;",
            "    extern int @[];",
            "int @;",
            "struct @;",
            "struct @ *make(void) {",
            "    static int @;",
        ] {
            assert!(!judged(declaration), "{declaration}");
        }
    }
}
