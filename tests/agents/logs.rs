//! Writing logs and answers for tests.

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::Path;

use serde_json::{Value, json};
use symwalk::log::{Log, LogError, Reader};
use symwalk::seam::{Answer, Location, Operation, Position, ProviderId, QueryResult, Range, Uri};
use symwalk::tool::{Call, Place};

pub fn header(version: u32) -> Value {
    json!({"type": "session", "version": version, "id": "s", "createdAt": 1000, "cwd": "/w/app"})
}

pub fn text(text: &str) -> Value {
    json!([{"type": "text", "text": text}])
}

pub fn tool_call(id: &str, name: &str, arguments: Value) -> Value {
    json!({"type": "tool/call", "data": {"callId": id, "name": name, "arguments": arguments.to_string()}})
}

pub fn arguments(operation: Operation, place: &str) -> Value {
    serde_json::to_value(call(operation, place)).unwrap()
}

pub fn references(id: &str, place: &str) -> Value {
    tool_call(id, "lsp", arguments(Operation::FindReferences, place))
}

/// In the shape of v4.
pub fn result(id: &str, content: &str) -> Value {
    let is_error = content.starts_with("Error: ");
    let message = json!({"source": {"kind": "tool", "callId": id}, "isError": is_error, "content": text(content)});
    json!({"type": "tool/result", "surfaceOp": "append", "data": {"message": message}})
}

pub fn lines(events: &[Value]) -> String {
    events.iter().map(|event| format!("{event}\n")).collect()
}

pub fn frame(text: &str) -> Vec<u8> {
    zstd::encode_all(text.as_bytes(), 1).unwrap()
}

pub fn append(path: &Path, bytes: impl AsRef<[u8]>) {
    OpenOptions::new().create(true).append(true).open(path).unwrap().write_all(bytes.as_ref()).unwrap();
}

pub fn read_file(path: &Path) -> Result<Log, LogError> {
    Reader::open(path)?.read_to_end().cloned()
}

pub fn read_bytes(bytes: impl AsRef<[u8]>) -> Result<Log, LogError> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    read_file(file.path())
}

pub fn read(events: &[Value]) -> Log {
    read_bytes(lines(events)).unwrap()
}

/// Each step as "references a.rs:1:1 -> 2 locations".
pub fn outline(log: &Log) -> Vec<String> {
    let place = |step: &symwalk::log::Step| step.place().map_or("-".into(), |place| place.to_string());
    log.steps.iter().map(|step| format!("{} {} -> {}", step.action.noun(), place(step), step.outcome())).collect()
}

pub fn call(operation: Operation, place: &str) -> Call {
    let place: Place = place.parse().unwrap();
    Call::new(operation, &place.path, place.cursor().unwrap())
}

pub fn answer(provider: &str, result: QueryResult) -> Answer {
    Answer { provider: ProviderId::new(provider), result, unconfirmed: Vec::new(), notes: Vec::new() }
}

pub fn locations(root: &Path, places: &[&str]) -> QueryResult {
    let location = |place: &&str| {
        let place: Place = place.parse().unwrap();
        let start = Position::from(place.cursor().unwrap());
        Location { uri: Uri::from_path(&root.join(place.path)), range: Range { start, end: start } }
    };
    let locations = places.iter().map(location).collect();
    QueryResult::Locations { resolved_workspace_uri: Uri::from_path(root), locations }
}
