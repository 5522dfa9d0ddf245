//! A trail for someone else: as Markdown, or as a tour that `symwalk replay` plays.

use std::path::Path;

use symwalk::language::Language;
use symwalk::log::TourStop;
use symwalk::seam::Position;
use symwalk::text::{visible, visible_line};
use symwalk::tool::Cursor;

use super::format::SavedStop;
use crate::explorer::store::Document;
use crate::explorer::work::World;

/// The lines of an excerpt above and below its stop.
const AROUND: (u32, u32) = (1, 5);
const LINE_BYTES: usize = 200;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Handover {
    Markdown,
    Tour,
}

/// A stop where its text is today.
struct Followed<'a> {
    stop: &'a SavedStop,
    cursor: Cursor,
    /// `None` if its text is gone, or is no source: what is handed over never quotes a file such as `.env`.
    document: Option<Document>,
    is_gone: bool,
}

impl Handover {
    pub fn for_file(file: &Path) -> Self {
        if file.extension().is_some_and(|it| it == "jsonl") { Self::Tour } else { Self::Markdown }
    }

    /// `stops` are in the order of reading. It reads their files.
    pub fn write(self, stops: &[SavedStop], world: &dyn World) -> String {
        let followed = stops.iter().map(|stop| follow(stop, world));
        let title = format!("A trail through {}", world.root().file_name().unwrap_or_default().display());
        match self {
            Self::Markdown => (1..)
                .zip(followed)
                .fold(format!("# {}\n", escaped(&title)), |text, (number, it)| text + &section(number, &it, stops)),
            Self::Tour => symwalk::log::tour(
                &title,
                followed.map(|Followed { stop, cursor, document, .. }| TourStop {
                    path: stop.place.path.clone(),
                    cursor,
                    name: stop.name.clone(),
                    words: stop.note.clone(),
                    text: document.map(|document| document.text().clone()),
                }),
            ),
        }
    }
}

fn follow<'a>(stop: &'a SavedStop, world: &dyn World) -> Followed<'a> {
    let target = stop.place.target(world.root());
    let document = world.read(&target.path).ok().map(|text| Document::new(&target.path, text));
    let line = document
        .as_ref()
        .and_then(|document| stop.place.anchor.as_ref().map_or(Some(target.at.line), |it| it.find(document)));
    let cursor = Position { line: line.unwrap_or(target.at.line), ..target.at }.into();
    Followed {
        stop,
        cursor,
        is_gone: line.is_none(),
        document: document.filter(|_| line.is_some() && world.is_source(&target.path)),
    }
}

fn section(number: usize, Followed { stop, cursor, document, is_gone }: &Followed, all: &[SavedStop]) -> String {
    let from = stop.parent.filter(|parent| parent + 2 != number && !stop.unrelated);
    let from = from
        .map(|parent| format!(", reached from stop {} ({})", parent + 1, escaped(&all[parent].name)))
        .unwrap_or_default();
    let place = visible_line(&format!("{}:{cursor}", stop.place.path.display())).into_owned();
    let (ticks, pad) = (backticks(&place, 1), if place.contains('`') { " " } else { "" });
    let mut parts =
        vec![format!("## {number}. {}", escaped(&stop.name)), format!("{ticks}{pad}{place}{pad}{ticks}{from}")];
    parts.extend(stop.note.as_deref().map(escaped));
    parts.extend(is_gone.then(|| "The text of this stop is no longer there.".into()));
    parts.extend(document.iter().map(|document| {
        let line = Position::from(*cursor).line;
        let lines = (line.saturating_sub(AROUND.0)..(line + AROUND.1 + 1).min(document.line_count()))
            .map(|line| document.line(line));
        let code = Vec::from_iter(lines.map(|line| &line[..line.floor_char_boundary(LINE_BYTES)])).join("\n");
        let language = document
            .extension()
            .and_then(Language::with)
            .map_or("", |(_, dialect)| dialect.id.trim_end_matches("react"));
        format!("{fence}{language}\n{}\n{fence}", visible(code.trim_matches('\n')), fence = backticks(&code, 3))
    }));
    format!("\n{}\n", parts.join("\n\n"))
}

/// More than the text has in a row.
fn backticks(text: &str, least: usize) -> String {
    "`".repeat(text.split(|c| c != '`').map(str::len).max().map_or(least, |longest| least.max(longest + 1)))
}

/// So that Markdown shows it as it was typed.
fn escaped(text: &str) -> String {
    let (text, mut escaped) = (visible_line(text), String::new());
    for (at, c) in text.char_indices() {
        let is_in_a_word =
            text[..at].ends_with(char::is_alphanumeric) && text[at + c.len_utf8()..].starts_with(char::is_alphanumeric);
        let starts_a_block =
            matches!(c, '-' | '+' | '=' | '.' | ')') && text[..at].chars().all(|it| it.is_ascii_digit());
        escaped.extend(
            ("\\`*[]<>#|~&$".contains(c) || (c == '_' && !is_in_a_word) || starts_a_block)
                .then_some('\\')
                .into_iter()
                .chain([c]),
        );
    }
    escaped
}
