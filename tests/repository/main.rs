//! The repository's own rules.
#![allow(clippy::unwrap_used)]

mod circles;
mod imports;

use std::collections::BTreeSet;
use std::path::Path;

use regex::Regex;

/// Each layer, and the others besides `os` that it may use.
const LAYERS: &[(&str, &[&str])] = &[
    ("os", &[]),
    ("seam", &[]),
    ("text", &["seam"]),
    ("tool", &["seam"]),
    ("language", &["seam", "text"]),
    ("workspace", &["seam", "text", "language"]),
    ("project", &["seam", "text", "language", "workspace"]),
    ("stdio", &["seam", "text", "language", "workspace", "project"]),
    ("syntax", &["seam", "text", "language", "workspace"]),
    ("log", &["seam", "text", "language", "tool"]),
    ("config", &["seam", "text", "tool", "stdio"]),
    ("host", &["seam", "text", "language", "tool", "workspace", "stdio", "syntax", "config", "log", "project"]),
    ("navigate", &["seam", "text", "language", "tool", "workspace", "syntax", "config", "host"]),
    ("check", &["seam", "text", "language", "tool", "workspace", "stdio", "syntax", "config", "host"]),
];

/// Crates that only one part may know.
const CONFINED: &[(&str, &str)] = &[
    ("lsp_types", "src/stdio/"),
    ("tree_sitter", "src/syntax/"),
    ("rmcp", "crates/mcp/"),
    ("ratatui", "ui/explorer/"),
    ("syntect", "ui/explorer/highlight/"),
];

/// The files under `folders` with an extension, by their paths in the repository.
fn files(folders: &[&str], extension: &str) -> Vec<(String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let paths =
        folders.iter().flat_map(|folder| ignore::Walk::new(root.join(folder))).map(|entry| entry.unwrap().into_path());
    let read = |path: std::path::PathBuf| {
        (path.strip_prefix(root).unwrap().display().to_string(), std::fs::read_to_string(&path).unwrap())
    };
    let files: Vec<_> = paths.filter(|path| path.extension().is_some_and(|own| own == extension)).map(read).collect();
    assert!(!files.is_empty(), "nothing in {folders:?}");
    files
}

#[test]
fn layers_use_only_those_below_them() {
    let import = Regex::new(r"\bcrate::(\w+|\{[^;]*\})").unwrap();
    let layers: BTreeSet<_> = files(&["src"], "rs")
        .iter()
        .filter_map(|(path, _)| Some(path.strip_prefix("src/")?.split_once('/')?.0.to_owned()))
        .collect();
    assert_eq!(layers, LAYERS.iter().map(|(layer, _)| layer.to_string()).collect());
    for (layer, allowed) in LAYERS {
        for (path, text) in files(&[&format!("src/{layer}")], "rs") {
            let words = import
                .captures_iter(&text)
                .flat_map(|found| found.get(1).unwrap().as_str().split(|c: char| !c.is_alphanumeric()));
            for used in words.filter(|word| layers.contains(*word) && word != layer) {
                assert!(used == "os" || allowed.contains(&used), "{path} uses {used}");
            }
        }
    }
}

#[test]
fn some_crates_stay_in_one_place() {
    for (path, text) in files(&["src", "ui", "crates"], "rs") {
        for (name, home) in CONFINED {
            assert!(path.starts_with(home) || !text.contains(&format!("{name}::")), "{path} uses {name}");
        }
    }
}

#[test]
fn what_is_specific_to_an_operating_system_stays_in_one_place() {
    let specific = Regex::new(r#"\bnix::|\bunix::|target_os|"/(proc|dev|bin)/"#).unwrap();
    for (path, text) in
        files(&["src", "ui"], "rs").iter().filter(|(path, _)| !path.starts_with("src/os/") && !path.contains("tests"))
    {
        let product = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        assert_eq!(specific.find(product).map(|found| found.as_str()), None, "{path}");
    }
}

#[test]
fn the_explorers_screens_and_panes_reach_the_world_only_through_jobs() {
    let io = Regex::new(r"std::(fs|process|env|thread)\b|tokio::(spawn|task)|Instant::now|text::read\(|\.world\(\)\.(read|resolve|files|export)").unwrap();
    let folders = ["app", "screens", "panes", "paint", "store"].map(|folder| format!("ui/explorer/{folder}"));
    // A picker's items and a log are read wholly inside jobs, and themes are read before the first frame.
    let is_held =
        |path: &str| !["picker/gather.rs", "replay/feed.rs", "paint/theme.rs"].iter().any(|file| path.ends_with(file));
    for (path, text) in
        files(&folders.each_ref().map(String::as_str), "rs").into_iter().filter(|(path, _)| is_held(path))
    {
        assert_eq!(io.find(&text).map(|found| found.as_str()), None, "{path}");
    }
}

#[test]
fn links_in_the_manual_lead_somewhere() {
    let link = Regex::new(r"\]\(([^)#:]+)(#[^)]*)?\)").unwrap();
    for (path, text) in files(&["README.md", "docs"], "md") {
        for target in link.captures_iter(&text) {
            let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(&path).with_file_name(&target[1]);
            assert!(file.exists(), "{path} links to {}", &target[1]);
        }
    }
}
