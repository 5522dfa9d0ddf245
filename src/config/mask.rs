//! Hiding values that look secret, wherever config is shown.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;
use serde_json::Value;

use crate::stdio::{Settings, is_secret_name};

const MASK: &str = "***";

/// Secrets that show by their own form or by the name before them. Each alternative captures the part to hide.
static SECRET: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let name = r"(?i:key|password|secret|token|authorization)[\w.-]*";
    let value = r#"(?:"([^"\r\n]*)"|'([^'\r\n]*)'|([^\s,\[\]{}"'][^\r\n,\]}"']*))"#;
    let patterns = [
        format!(r#"(?:^|[\s"'\[,])--?[\w-]*{name}["']?(?:[ \t]*,\s*|\s*[\r\n]\s*- +|[ \t]+){value}"#),
        format!(r#"{name}["']?[ \t]*[:=][ \t]*(?:[|>][+-]?\s+|\[\s*)?{value}"#),
        r"://[^/\s:@]*:([^/\s@]+)@".into(),
        r"\b((?:sk-|gh[pousr]_|github_pat_|glpat-|xox[abp]-|AKIA)[\w-]{12,})".into(),
    ];
    Regex::new(&format!("(?-u){}", patterns.join("|"))).ok()
});

fn secret_spans(text: &str) -> impl Iterator<Item = Range<usize>> {
    let found = SECRET.iter().flat_map(|secret| secret.captures_iter(text.as_bytes()));
    found.filter_map(|captures| Some(captures.iter().skip(1).flatten().next()?.range()))
}

/// A config's text with every byte of a secret starred, so that offsets still hold.
pub(super) fn mask_source(text: &str) -> String {
    let mut masked = text.as_bytes().to_vec();
    secret_spans(text).for_each(|span| masked[span].fill(b'*'));
    String::from_utf8_lossy(&masked).into_owned()
}

/// Hides what is secret in `text`, which is the value of `name`, and adds it to `found`.
fn hide(name: &str, text: &mut String, found: &mut Vec<String>) {
    let whole = !text.is_empty() && (is_secret_name(name) || name.eq_ignore_ascii_case("authorization"));
    // Most words of a command line can hold nothing, and then the pattern is never compiled.
    let plain = text.len() < 16 && !text.contains(['=', ':', ' ']);
    let spans: Vec<_> = match (whole, plain) {
        (true, _) => std::iter::once(0..text.len()).collect(),
        (false, true) => Vec::new(),
        (false, false) => secret_spans(text).collect(),
    };
    for span in spans.into_iter().rev() {
        found.push(text[span.clone()].to_owned());
        text.replace_range(span, MASK);
    }
}

fn hide_json(name: &str, value: &mut Value, found: &mut Vec<String>) {
    match value {
        Value::String(text) => hide(name, text, found),
        Value::Array(items) => items.iter_mut().for_each(|item| hide_json(name, item, found)),
        Value::Object(entries) => entries.iter_mut().for_each(|(name, value)| hide_json(name, value, found)),
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}

fn hide_args(settings: &mut Settings, found: &mut Vec<String>) {
    let mut flag = String::new();
    for arg in &mut settings.args {
        let is_flag = arg.starts_with('-');
        hide(if is_flag { "" } else { &flag }, arg, found);
        flag = if is_flag && !arg.contains('=') { arg.clone() } else { String::new() };
    }
}

/// The settings fit to be shown, and the secrets that were taken out.
pub(super) fn mask(settings: &Settings) -> (Settings, Vec<String>) {
    let (mut masked, mut found) = (settings.clone(), Vec::new());
    hide("", &mut masked.command, &mut found);
    hide_args(&mut masked, &mut found);
    masked.env.iter_mut().for_each(|(name, value)| hide(name, value, &mut found));
    hide_json("", &mut masked.initialization_options, &mut found);
    hide_json("", &mut masked.configuration, &mut found);
    (masked, found)
}

pub fn masked_args(settings: &Settings) -> Vec<String> {
    let mut masked = settings.clone();
    hide_args(&mut masked, &mut Vec::new());
    masked.args
}

/// For people: masked, with quotes around a word that holds a space.
pub fn command_line(settings: &Settings) -> String {
    let mut command = settings.command.clone();
    hide("", &mut command, &mut Vec::new());
    let quote =
        |word: String| if word.is_empty() || word.contains(char::is_whitespace) { format!("{word:?}") } else { word };
    std::iter::once(command).chain(masked_args(settings)).map(quote).collect::<Vec<_>>().join(" ")
}

/// Takes a server's secrets out of text that may quote them, such as its stderr.
pub fn mask_secrets_of(settings: &Settings, text: &str) -> String {
    // A shorter one would turn up inside ordinary words.
    let secrets = mask(settings).1.into_iter().filter(|secret| secret.len() >= 6);
    secrets.fold(text.to_owned(), |text, secret| text.replace(&secret, MASK))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_are_starred_in_source_lines() {
        for (source, masked) in [
            ("env: {API_KEY: abc, A: b}", "env: {API_KEY: ***, A: b}"),
            ("\"password\": \"é, b\"", "\"password\": \"*****\""),
            ("args: ['--token', 'abc', --x]", "args: ['--token', '***', --x]"),
            ("- --api-key\n- abc\n- --stdio", "- --api-key\n- ***\n- --stdio"),
            ("command: x --secret=abc", "command: x --secret=***"),
            ("url: https://me:abc@host/", "url: https://me:***@host/"),
            ("command: pyright-langserver --stdio", "command: pyright-langserver --stdio"),
        ] {
            assert_eq!(mask_source(source), masked);
        }
    }

    #[test]
    fn secrets_are_taken_out_of_settings_and_of_text() {
        let mut settings = Settings::new("my server");
        settings.args = ["--token", "abcdef", "--key=ghijkl", "--stdio"].map(String::from).into();
        settings.configuration = serde_json::json!({"auth": {"apiKey": "mnopqr"}, "semanticTokens": true});
        assert_eq!(command_line(&settings), "\"my server\" --token *** --key=*** --stdio");
        assert_eq!(mask(&settings).0.configuration.to_string(), r#"{"auth":{"apiKey":"***"},"semanticTokens":true}"#);
        assert_eq!(mask_secrets_of(&settings, "bad mnopqr, ghijkl"), "bad ***, ***");
    }
}
