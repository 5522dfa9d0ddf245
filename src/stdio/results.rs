//! From a server's settled reply to a result of ours, and the known causes of a short one.

use std::path::PathBuf;
use std::sync::Arc;

use tokio::task::spawn_blocking;

use super::columns::ServerColumns;
use super::context::Context;
use super::locations;
use super::protocol::{self, Locations, Payload};
use super::question::Question;
use super::remarks::sentence;
use crate::seam::{Code, Error, Note, Operation, QueryResult, Uri};
use crate::workspace::is_too_wide;

/// The result, with the canonical paths of the files that it names.
pub async fn convert(
    context: &Arc<Context>,
    question: &Question<'_>,
    payload: Payload,
    unit: ServerColumns,
) -> Result<(QueryResult, Vec<PathBuf>), Error> {
    let malformed = |error: serde_json::Error, json: &str| {
        let (method, json) = (protocol::method(question.operation), sentence(json));
        Error::of_server(Code::MalformedResponse, &context.id, format!("answered {method} wrongly ({error}): {json}"))
    };
    match question.operation {
        Operation::Hover => {
            let json = match payload {
                Payload::Locations(none) if none.is_empty() => "null".into(),
                Payload::Locations(misplaced) => serde_json::to_string(&misplaced).unwrap_or_default(),
                Payload::Json(json) => json,
            };
            let mut hover = protocol::hover(&json).map_err(|error| malformed(error, &json))?;
            if let Some(hover) = &mut hover {
                hover.range = hover.range.map(|range| unit.to_seam(range, &question.source.text));
            }
            Ok((QueryResult::Hover { hover }, Vec::new()))
        }
        Operation::GoToDefinition | Operation::FindReferences | Operation::GoToImplementation => {
            let mut locations = match payload {
                Payload::Locations(locations) => locations,
                Payload::Json(json) => {
                    serde_json::from_str::<Locations>(&json).map_err(|error| malformed(error, &json))?.0
                }
            };
            let (root, size_limit) = (context.workspace.clone(), context.settings.max_document_bytes);
            let normalised = spawn_blocking(move || {
                let named = locations::normalise(&mut locations, &root, unit, size_limit);
                (QueryResult::Locations { resolved_workspace_uri: Uri::from_path(&root), locations }, named)
            });
            normalised.await.map_err(|_| context.disposed())
        }
    }
}

/// A known cause of short answers that bears on this one.
pub fn shortfall(context: &Context, question: &Question, result: &QueryResult, missing: Option<Note>) -> Option<Note> {
    if !question.source.path.starts_with(&context.workspace) {
        return question.is_search().then_some(Note::AskedFromOutside);
    }
    let unwatched = question.is_search() && is_too_wide(context.project.checkout());
    missing.filter(|_| question.is_search() || result.is_empty()).or(unwatched.then_some(Note::TooWideToWatch))
}
