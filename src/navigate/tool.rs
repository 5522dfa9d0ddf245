//! The `calls` tool: how it presents itself to a model, and how it answers.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};

use super::grow::Reach;
use super::hop::Direction;
use super::name::Name;
use super::render::indented;
use super::walker::{Asker, Walker};
use crate::host::Mode;
use crate::seam::{Cancel, Code, Error, Note, Position};
use crate::tool::{Limits, Place};

/// Clients give up after a minute as a rule. What servers have not answered by this time is found by name.
const SERVER_TIME: Duration = Duration::from_secs(40);

pub const NAME: &str = "calls";

pub const DESCRIPTION: &str = "List who calls a function, or what it calls, several levels deep, as an indented tree. \
    Start from a name or a position. With `from`, list only the paths by which one function reaches another. \
    It follows interfaces and overrides, and marks what no language server confirmed. Read-only.";

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Arguments {
    target: String,
    #[serde(default)]
    direction: Direction,
    depth: Option<std::num::NonZeroU8>,
    from: Option<String>,
    tests: Option<bool>,
}

/// The JSON Schema of its arguments.
pub fn schema() -> Value {
    json!({
        "type": "object",
        "properties": {
            "target": {"type": "string", "description": "`name`, `Type.name`, `path:name`, or a one-based `path:line:character`."},
            "direction": {"type": "string", "enum": ["callers", "callees"], "default": "callers"},
            "depth": {"type": "integer", "minimum": 1, "maximum": 255, "description": "How many levels. It is 2 without `from`."},
            "from": {"type": "string", "description": "Written like `target`. Only its paths to `target` are given, shortest first."},
            "tests": {"type": "boolean", "default": true, "description": "Whether to list test code."},
        },
        "required": ["target"],
        "additionalProperties": false,
    })
}

/// The tool's text, and the notes that stand beside it.
pub async fn answer(
    asker: &dyn Asker,
    arguments: Value,
    limits: Limits,
    cancel: &Cancel,
) -> Result<(String, Vec<Note>), Error> {
    let refuse = |why: String| Error::new(Code::InvalidArguments, why);
    let Arguments { target, direction, depth, from, tests } =
        serde_json::from_value(arguments).map_err(|error| refuse(error.to_string()))?;
    let mut walker = Walker::new(asker, Mode::Complete, cancel).with_server_time(SERVER_TIME);
    let from = match from {
        Some(_) if direction == Direction::Callees => return Err(refuse("`from` goes only with callers".into())),
        Some(from) => Some(walker.place_of(from).await?),
        None => None,
    };
    let (place, reach) = (walker.place_of(target).await?, Reach { direction, depth, has_tests: tests.unwrap_or(true) });
    let tree = walker.grow(place, from, reach).await?;
    let mut text = indented(&tree, asker.root());
    if let Some((limit, _)) = text.char_indices().nth(limits.max_result_chars) {
        let end = text[..limit].rfind('\n').unwrap_or(limit);
        let more = text[end..].matches('\n').count();
        text.replace_range(
            end..,
            &format!("\n… {more} more rows are cut here; ask with a smaller depth, or from one of these functions."),
        );
    }
    Ok((text, tree.notes))
}

impl Walker<'_> {
    /// A name, or a position in a file of the root.
    async fn place_of(&self, typed: String) -> Result<(Arc<Path>, Position), Error> {
        let root = self.asker.root();
        if let Some(name) = Name::parse(&typed).filter(|_| !root.join(&typed).is_file()) {
            let find = self.blocking(move |syntax, root, cancel| {
                name.find(syntax, root, root, cancel).map_err(|error| error.into_error(&name, root))
            });
            return find.await?.map(|item| (item.file, item.range.start));
        }
        let place: Place = typed.parse()?;
        let incomplete =
            || Error::new(Code::InvalidArguments, format!("{typed} is no name, and no path:line:character"));
        Ok((
            root.join(&place.path).into(),
            place.cursor().filter(|_| place.character.is_some()).ok_or_else(incomplete)?.into(),
        ))
    }
}
