//! The tool's text. Agents and logs depend on its exact forms.

use std::collections::HashMap;
use std::path::Path;

use indexmap::IndexMap;

use super::{Cursor, Limits};
use crate::seam::{Error, Location, QueryResult, Uri};

pub const NO_RESULTS: &str = "No results.";
pub const NO_HOVER: &str = "No hover information.";

pub fn render(result: &QueryResult, limits: Limits) -> String {
    match result {
        QueryResult::Locations { locations, .. } if locations.is_empty() => NO_RESULTS.into(),
        QueryResult::Locations { resolved_workspace_uri, locations } => {
            let lines = list(locations, resolved_workspace_uri, limits.max_locations);
            truncate(lines, "locations", limits.max_result_chars)
        }
        QueryResult::Hover { hover: None } => NO_HOVER.into(),
        QueryResult::Hover { hover: Some(hover) } => truncate(hover.contents.clone(), "hover", limits.max_result_chars),
    }
}

/// What a model is told of a failure.
pub fn error_text(error: &Error) -> String {
    format!("Error: {error}")
}

/// Relative to `root` when inside it, else absolute. A URI that names no file stays as it came.
pub fn display_path(uri: &Uri, root: Option<&Path>) -> String {
    let Some(path) = uri.to_path() else { return uri.to_string() };
    match root.and_then(|root| path.strip_prefix(root).ok()) {
        Some(inside) if inside.as_os_str().is_empty() => ".".into(),
        Some(inside) => inside.display().to_string(),
        None => path.display().to_string(),
    }
}

/// Each file's locations under its [`display_path`], files in the order that they first appear.
pub fn locations_by_file<'a>(locations: &'a [Location], root: &Uri) -> IndexMap<String, Vec<&'a Location>> {
    let root = root.to_path();
    let mut files = IndexMap::<String, Vec<&Location>>::new();
    let mut decoded = HashMap::new();
    for location in locations {
        let file = *decoded.entry(&location.uri).or_insert_with(|| {
            let entry = files.entry(display_path(&location.uri, root.as_deref()));
            let index = entry.index();
            entry.or_default();
            index
        });
        files[file].push(location);
    }
    files
}

fn list(locations: &[Location], root: &Uri, limit: usize) -> String {
    let (shown, omitted) = locations.split_at(limit.min(locations.len()));
    let mut lines = Vec::new();
    for (path, locations) in locations_by_file(shown, root) {
        // A line end in a file's name would pass for a second location.
        let path = path.replace('\n', "␊").replace('\r', "␍");
        lines.extend(locations.iter().map(|location| format!("{path}:{}", Cursor::from(location.range.start))));
    }
    match omitted.len() {
        0 => {}
        1 => lines.push(format!("… 1 more location omitted (limit {limit}).")),
        more => lines.push(format!("… {more} more locations omitted (limit {limit}).")),
    }
    lines.join("\n")
}

fn truncate(text: String, what: &str, limit: usize) -> String {
    if prefix(&text, limit).len() == text.len() {
        return text;
    }
    let marker = format!("\n… {what} truncated (limit {limit} characters).");
    let room = limit.saturating_sub(marker.encode_utf16().count());
    format!("{}{}", prefix(&text, room), prefix(&marker, limit))
}

/// The longest start of `text` that has at most `units` UTF-16 units.
fn prefix(text: &str, units: usize) -> &str {
    let mut used = 0;
    let over = text.char_indices().find(|(_, c)| {
        used += c.len_utf16();
        used > units
    });
    &text[..over.map_or(text.len(), |(at, _)| at)]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::seam::{Hover, Position, Range};

    fn locations(uris: &[&str]) -> QueryResult {
        let location = |(line, uri): (u32, &&str)| {
            let start = Position::new(line, 4);
            Location { uri: Uri::new(*uri), range: Range { start, end: start } }
        };
        let locations = (0..).zip(uris).map(location).collect();
        QueryResult::Locations { resolved_workspace_uri: Uri::new("file:///w"), locations }
    }

    #[test]
    fn a_files_lines_stand_together() {
        let result =
            locations(&["file:///w/a%20b.py", "file:///www/c.py", "jdt://x", "file:///w/a b.py", "file:///w/x%0Ay"]);
        assert_eq!(render(&result, Limits::default()), "a b.py:1:5\na b.py:4:5\n/www/c.py:2:5\njdt://x:3:5\nx␊y:5:5");
    }

    #[test]
    fn empty_results_say_so() {
        assert_eq!(render(&locations(&[]), Limits::default()), "No results.");
        assert_eq!(render(&QueryResult::Hover { hover: None }, Limits::default()), "No hover information.");
    }

    #[test]
    fn omitted_locations_are_counted() {
        let text =
            |max_locations| render(&locations(&["file:///w/a"; 3]), Limits { max_locations, ..Limits::default() });
        assert_eq!(text(2), "a:1:5\na:2:5\n… 1 more location omitted (limit 2).");
        assert_eq!(text(1), "a:1:5\n… 2 more locations omitted (limit 1).");
    }

    #[test]
    fn the_character_limit_includes_its_marker() {
        let limits = |max_result_chars| Limits { max_result_chars, ..Limits::default() };
        let hover = QueryResult::Hover { hover: Some(Hover { contents: "😀".repeat(40), range: None }) };
        assert_eq!(render(&hover, limits(46)), "😀😀\n… hover truncated (limit 46 characters).");
        assert_eq!(render(&hover, limits(5)), "\n… ho");
        let many = locations(&["file:///w/a"; 20]);
        assert_eq!(render(&many, limits(50)), "a:1:5\n… locations truncated (limit 50 characters).");
    }
}
