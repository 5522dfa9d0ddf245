//! Hiding values that look secret, wherever config is shown.

use std::collections::BTreeSet;
use std::ops::Range;

use parking_lot::Mutex;
use serde_json::Value;

use super::Origin;
use super::node::{self, Node};
use super::secrets::{self, is_secret};
use crate::stdio::Settings;

pub(super) const MASK: &str = "***";

/// The values of the secret variables that expressions have named. They are hidden under any name.
static FROM_ENVIRONMENT: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

/// To be called for each expression that is run.
pub(super) fn note_variables(code: &str) {
    let values = secrets::names(code).filter_map(|name| std::env::var(&code[name]).ok());
    FROM_ENVIRONMENT.lock().extend(values.filter(|value| !value.is_empty()));
}

/// A config's text with every byte of a secret starred, so that offsets still hold.
pub(super) fn mask_source(text: &str) -> String {
    let mut masked = text.as_bytes().to_vec();
    secrets::in_source(text).into_iter().for_each(|span| masked[span].fill(b'*'));
    String::from_utf8_lossy(&masked).into_owned()
}

/// Where `secret` stands in `text`. A short one would turn up inside ordinary words, so it must stand alone.
fn occurrences(text: &str, secret: &str) -> Vec<Range<usize>> {
    let found = text.match_indices(secret).map(|(at, _)| at..at + secret.len());
    let counts = |span: &Range<usize>| match secret.len() {
        ..3 => span.len() == text.len(),
        3..6 => {
            !text[..span.start].ends_with(char::is_alphanumeric) && !text[span.end..].starts_with(char::is_alphanumeric)
        }
        _ => true,
    };
    found.filter(counts).collect()
}

/// `text` with each span masked. They may overlap.
fn without(text: &str, mut spans: Vec<Range<usize>>) -> String {
    spans.sort_by_key(|span| span.start);
    let (mut masked, mut done) = (String::new(), 0);
    for span in spans.into_iter().filter(|span| !span.is_empty()) {
        if let Some(kept) = text.get(done..span.start) {
            masked.extend([kept, MASK]);
        }
        done = done.max(span.end);
    }
    masked + text.get(done..).unwrap_or_default()
}

/// Hides `text` if it is a secret's value, or else the secrets in it, and adds them to `found`.
fn hide(whole: bool, text: &mut String, found: &mut Vec<String>) {
    let mut spans = if whole { std::iter::once(0..text.len()).collect() } else { secrets::in_value(text) };
    spans.extend(FROM_ENVIRONMENT.lock().iter().flat_map(|secret| occurrences(text, secret)));
    found.extend(spans.iter().filter_map(|span| text.get(span.clone())).filter(|it| !it.is_empty()).map(String::from));
    *text = without(text, spans);
}

pub(super) fn mask_value(text: &str) -> String {
    let mut masked = text.to_owned();
    hide(false, &mut masked, &mut Vec::new());
    masked
}

fn hide_json(secret: bool, value: &mut Value, found: &mut Vec<String>) {
    match value {
        Value::String(text) => hide(secret, text, found),
        Value::Number(number) if secret => {
            found.push(number.to_string());
            *value = MASK.into();
        }
        Value::Array(items) => items.iter_mut().for_each(|item| hide_json(secret, item, found)),
        Value::Object(entries) => {
            entries.iter_mut().for_each(|(name, value)| hide_json(secret || is_secret(name), value, found));
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}

/// Whether the argument after this one is a secret.
fn announces_secret(arg: &str) -> bool {
    arg.starts_with('-') && !arg.contains(['=', ' ']) && is_secret(arg)
}

fn hide_args(settings: &mut Settings, found: &mut Vec<String>) {
    let mut announced = false;
    for arg in &mut settings.args {
        let secret = std::mem::replace(&mut announced, announces_secret(arg)) && !arg.starts_with('-');
        hide(secret, arg, found);
    }
}

/// Each expression in `node`, to be read before it is trusted. Of one that gives a secret, only the strings are hidden.
pub(super) fn masked_scripts(node: &Node, secret: bool) -> Vec<(Origin, String)> {
    match &node.value {
        node::Value::Script(code) => {
            let masked = if secret { without(code, secrets::in_literals(code)) } else { mask_value(code) };
            vec![(node.origin.clone(), masked)]
        }
        node::Value::List(items) => {
            let announced =
                std::iter::once(false).chain(items.iter().map(|it| it.as_str().is_some_and(announces_secret)));
            items
                .iter()
                .zip(announced)
                .flat_map(|(item, announced)| masked_scripts(item, secret || announced))
                .collect()
        }
        _ => node.entries().iter().flat_map(|it| masked_scripts(&it.node, secret || is_secret(&it.key))).collect(),
    }
}

/// The settings fit to be shown, and the secrets that were taken out.
pub(super) fn mask(settings: &Settings) -> (Settings, Vec<String>) {
    let (mut masked, mut found) = (settings.clone(), Vec::new());
    hide(false, &mut masked.command, &mut found);
    hide_args(&mut masked, &mut found);
    masked.env.iter_mut().for_each(|(name, value)| hide(is_secret(name), value, &mut found));
    hide_json(false, &mut masked.initialization_options, &mut found);
    hide_json(false, &mut masked.configuration, &mut found);
    (masked, found)
}

pub fn masked_args(settings: &Settings) -> Vec<String> {
    let mut masked = settings.clone();
    hide_args(&mut masked, &mut Vec::new());
    masked.args
}

/// For people: masked, with quotes around a word that holds a space.
pub fn command_line(settings: &Settings) -> String {
    let words = std::iter::once(mask_value(&settings.command)).chain(masked_args(settings));
    words.map(quote).collect::<Vec<_>>().join(" ")
}

/// Each variable as `NAME=value`, masked and quoted like a [`command_line`].
pub fn masked_env(settings: &Settings) -> Vec<String> {
    mask(settings).0.env.into_iter().map(|(name, value)| format!("{name}={}", quote(value))).collect()
}

fn quote(word: String) -> String {
    if word.is_empty() || word.contains(char::is_whitespace) { format!("{word:?}") } else { word }
}

/// Takes a server's secrets out of text that may quote them, such as its stderr.
pub fn mask_secrets_of(settings: &Settings, text: &str) -> String {
    let (masked, secrets) = mask(settings);
    // However short a secret is, it is found in the command line that holds it.
    let text =
        text.replace(&settings.command, &masked.command).replace(&settings.args.join(" "), &masked.args.join(" "));
    without(&text, secrets.iter().flat_map(|secret| occurrences(&text, secret)).collect())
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
            ("a:\n  TOKEN: |\n    ab\n    cd\n  B: c", "a:\n  TOKEN: *\n    **\n    **\n  B: c"),
            ("secrets:\n  a: bc\n  d:\n  - e\nf: g", "secrets:\n  a: **\n  d:\n  - *\nf: g"),
            ("x: {secrets: {a: [b]}, keywordCase: up}", "x: {secrets: {******}, keywordCase: up}"),
            ("x: {KEY: !!js \"a ?? 'b'\"}", "x: {KEY: !!js \"********\"}"),
            ("MY_SECRET: \"abc\n", "MY_SECRET: \"***\n"),
            ("  API_TOKEN abc", "  API_TOKEN****"),
            ("TOKEN: a,b", "TOKEN: ***"),
            ("command: pyright-langserver --stdio", "command: pyright-langserver --stdio"),
        ] {
            assert_eq!(mask_source(source), masked);
        }
    }

    #[test]
    fn a_variable_that_an_expression_named_is_hidden_under_any_name() {
        FROM_ENVIRONMENT.lock().insert("from-the-environment".into());
        assert_eq!(mask_value("--id=from-the-environment"), "--id=***");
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
