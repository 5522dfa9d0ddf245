//! Writing a reader's trail as a recording that has stops in place of calls.

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::sync::Arc;

use serde_json::json;

use super::context::WIDE;
use super::excerpt::{self, LogExcerpt};
use super::recording::{Head, Line, NARRATION, STOP, StopEntry, VERSION};
use crate::text::Text;
use crate::tool::Cursor;

pub struct TourStop {
    /// Relative to the root.
    pub path: PathBuf,
    pub cursor: Cursor,
    pub name: String,
    pub words: Option<String>,
    /// The file, if lines of it may be quoted.
    pub text: Option<Arc<Text>>,
}

/// It names no root, so it plays in whichever checkout it is opened in.
pub fn tour(title: &str, stops: impl Iterator<Item = TourStop>) -> String {
    let line = |TourStop { path, cursor, name, words, text }| {
        let quote = |text: Arc<Text>| {
            let numbers = cursor.line.get().saturating_sub(WIDE)..=(cursor.line.get() + WIDE).min(text.line_count());
            let lines = numbers
                .filter_map(NonZeroU32::new)
                .map(|number| (number, excerpt::cut(text.line(number.get() - 1)).into()));
            // With no hash, the file counts as the same for as long as these lines are.
            LogExcerpt { path: path.clone(), sha256: None, lines: lines.collect() }
        };
        let entry = StopEntry {
            sources: Vec::from_iter(text.map(quote)),
            path: path.to_string_lossy().into(),
            cursor,
            name,
            words,
        };
        json!(Line { head: Head { kind: STOP.into(), version: VERSION }, entry })
    };
    let lines = [json!({"type": NARRATION, "version": VERSION, "title": title})].into_iter().chain(stops.map(line));
    lines.map(|line| format!("{line}\n")).collect()
}
