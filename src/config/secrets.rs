//! Where the secrets are in a name, a value or a config's text.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

/// Secret only as a whole word: `keyword` and `author` are none.
const WORDS: [&str; 5] = ["key", "auth", "oauth", "pass", "authorization"];
/// Secret at the end of a word too, as in `PGPASSWORD`.
const ENDINGS: [&str; 11] = [
    "password",
    "passwd",
    "passphrase",
    "secret",
    "token",
    "credential",
    "apikey",
    "accesskey",
    "secretkey",
    "privatekey",
    "licensekey",
];
/// These make the next word harmless: `semanticTokens`.
const QUALIFIERS: [&str; 2] = ["semantic", "max"];

const QUOTED: &str = r#""((?:\\.|[^"\r\n])*)|'((?:''|[^'\r\n])*)"#;
const ASSIGNS: &str = r#"\\?["']?[ \t]*[:=][ \t]*"#;

/// Each alternative captures the part to hide.
type Pattern = LazyLock<Option<Regex>>;

fn compile(pattern: &str) -> Option<Regex> {
    Regex::new(&format!("(?-u){pattern}")).ok()
}

static BY_FORM: Pattern = LazyLock::new(|| {
    compile(r"://[^/\s:@]*:([^/\s@]+)@|\b((?:sk-|gh[pousr]_|github_pat_|glpat-|xox[abp]-|AKIA)[\w-]{12,})")
});
static WORD: Pattern = LazyLock::new(|| compile(&format!(r"\A(?:(?i:bearer|basic|token) +)?(?:{QUOTED}|(\S+))")));
static FLOW_VALUE: Pattern =
    LazyLock::new(|| compile(&format!(r#"\A(?:!!js\s+)?(?:{QUOTED}|([\[{{])|([^\s,\]}}][^\r\n,\]}}"']*))"#)));
static BLOCK_VALUE: Pattern = LazyLock::new(|| compile(&format!(r"\A(?:!!js[ \t]+)?(?:{QUOTED}|([^\r\n]*))")));
static AFTER_KEY: Pattern = LazyLock::new(|| compile(&format!(r"\A{ASSIGNS}")));
static AFTER_FLAG: Pattern = LazyLock::new(|| compile(r#"\A["']?(?:[ \t]*,\s*|\s*[\r\n]\s*- +|[ \t]*=[ \t]*|[ \t]+)"#));
static NESTED_LINE: Pattern = LazyLock::new(|| compile(r#"\A\s*(?:- +)?(?:["']?[\w.-]+["']?:(?:\s+|\z))?(.*)"#));
static LITERAL: Pattern = LazyLock::new(|| compile(r#""((?:\\.|[^"])*)"|'((?:\\.|[^'])*)'|`((?:\\.|[^`])*)`"#));

/// Whether a word of `apiKey`, `API_KEY` or `--api-key` says that its value is secret.
pub(super) fn is_secret(name: &str) -> bool {
    let (bytes, mut spaced) = (name.as_bytes(), String::new());
    for (at, byte) in bytes.iter().enumerate() {
        let is_lower = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_lowercase);
        if byte.is_ascii_uppercase() && (is_lower(at.wrapping_sub(1)) || is_lower(at + 1)) {
            spaced.push(' ');
        }
        spaced.push(if byte.is_ascii_alphabetic() { byte.to_ascii_lowercase().into() } else { ' ' });
    }
    let words = spaced.split_whitespace();
    std::iter::once("").chain(words.clone()).zip(words).any(|(before, word)| {
        let tells = |word: &str| WORDS.contains(&word) || ENDINGS.iter().any(|ending| word.ends_with(ending));
        !QUALIFIERS.iter().any(|it| before == *it || word.starts_with(it))
            && (tells(word) || word.strip_suffix('s').is_some_and(tells))
    })
}

/// Each name in `text` that is a secret's.
pub(super) fn names(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    let parts = text.as_bytes().split(|byte| !byte.is_ascii_alphanumeric() && !b"_-".contains(byte));
    let spans = parts.map(move |part| {
        let span = start..start + part.len();
        start = span.end + 1;
        span
    });
    spans.filter(|span| span.len() > 2 && is_secret(&text[span.clone()]))
}

fn captured(pattern: &Pattern, text: &str) -> impl Iterator<Item = Range<usize>> {
    let found = pattern.iter().flat_map(|pattern| pattern.captures_iter(text.as_bytes()));
    found.filter_map(|captures| Some(captures.iter().skip(1).flatten().next()?.range()))
}

fn captured_at(pattern: &Pattern, text: &str, at: usize) -> Option<Range<usize>> {
    captured(pattern, &text[at..]).next().map(|span| at + span.start..at + span.end)
}

/// Where the value of the key or flag at `name` starts.
fn value_start(text: &str, name: &Range<usize>) -> Option<usize> {
    let after = |pattern: &Pattern| Some(name.end + pattern.as_ref()?.find(&text.as_bytes()[name.end..])?.end());
    let is_flag = text[name.clone()].starts_with('-');
    after(&AFTER_KEY).or_else(|| after(&AFTER_FLAG).filter(|&at| is_flag && !text[at..].starts_with('-')))
}

/// The secrets that show by their form, and what `values` gives for each secret's name outside an earlier value.
fn spans(text: &str, values: impl Fn(Range<usize>) -> Vec<Range<usize>>) -> Vec<Range<usize>> {
    let mut spans: Vec<Range<usize>> = Vec::new();
    for name in names(text) {
        if spans.last().is_none_or(|last| last.end <= name.start) {
            spans.extend(values(name));
        }
    }
    // Most words of a command line can hold none, and then the pattern is never compiled.
    if text.len() >= 15 || text.contains("://") {
        spans.extend(captured(&BY_FORM, text));
    }
    spans
}

/// In an argument, a variable or another single value. What follows a secret stays, as it may be a command.
pub(super) fn in_value(text: &str) -> Vec<Range<usize>> {
    spans(text, |name| Vec::from_iter(value_start(text, &name).and_then(|at| captured_at(&WORD, text, at))))
}

/// The insides of an expression's strings.
pub(super) fn in_literals(code: &str) -> Vec<Range<usize>> {
    captured(&LITERAL, code).collect()
}

/// In a config's text, which need not be valid.
pub(super) fn in_source(text: &str) -> Vec<Range<usize>> {
    spans(text, |name| {
        let before = text[..name.start].trim_end_matches(['"', '\'']);
        let above = before.trim_end_matches([' ', '\t', '-']);
        let starts_line = (above.is_empty() || above.ends_with(['\n', '\r'])) && !text[name.clone()].starts_with('-');
        if !starts_line {
            return Vec::from_iter(value_start(text, &name).and_then(|at| flow_value(text, at)));
        }
        // Its colon may be what is missing.
        let at = value_start(text, &name).unwrap_or(name.end);
        let own = captured_at(&BLOCK_VALUE, text, at);
        own.into_iter().chain(nested_values(text, at, before.len() - above.len())).collect()
    })
}

fn flow_value(text: &str, at: usize) -> Option<Range<usize>> {
    let value = captured_at(&FLOW_VALUE, text, at)?;
    if !text[value.clone()].starts_with(['[', '{']) || text[..value.start].ends_with(['"', '\'']) {
        return Some(value);
    }
    let mut depth = 1;
    let closing = text[value.end..].bytes().position(|byte| {
        depth += i32::from(b"[{".contains(&byte)) - i32::from(b"]}".contains(&byte));
        depth == 0
    });
    Some(value.end..closing.map_or(text.len(), |closing| value.end + closing))
}

/// The values on the lines after that of `at` which belong to a key indented by `indent`.
fn nested_values(text: &str, mut at: usize, indent: usize) -> impl Iterator<Item = Range<usize>> {
    let lines = text[at..].split(['\n', '\r']).map(move |line| {
        let start = at;
        at += line.len() + 1;
        (start, line)
    });
    let inside = lines.skip(1).take_while(move |(_, line)| {
        let depth = line.len() - line.trim_start().len();
        line.trim().is_empty() || depth > indent || (depth == indent && line[depth..].starts_with("- "))
    });
    inside.filter_map(|(start, line)| captured_at(&NESTED_LINE, &text[..start + line.len()], start))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_judged_by_whole_words() {
        for name in
            ["apiKey", "JWTKey", "--api-key", "Z_AUTH", "credentials", "PGPASSWORD", "TOKEN2", "tokens", "DB_PASS"]
        {
            assert!(is_secret(name), "{name}");
        }
        for name in ["keywordCase", "semanticTokens", "semanticTokenTypes", "author", "tokenizer", "bypass", "PATH"] {
            assert!(!is_secret(name), "{name}");
        }
    }
}
