//! The protocol's types, and their conversion to ours. Replies are read leniently: servers bend the specification.

use std::borrow::Cow;
use std::path::Path;

use lsp_types::request::{GotoDefinition, GotoImplementation, HoverRequest, References, Request};
use lsp_types::{
    ClientCapabilities, ClientInfo, FileChangeType, GeneralClientCapabilities, GotoCapability, HoverClientCapabilities,
    MarkupKind, PositionEncodingKind, PublishDiagnosticsClientCapabilities, TextDocumentClientCapabilities,
    TextDocumentSyncKind, WindowClientCapabilities, WorkspaceClientCapabilities,
};
use serde::de::{self, Deserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::quirks::Quirks;
use super::settings::Settings;
use crate::seam::{Hover, Location, Operation, Position, Range, ServerInfo, Uri};
use crate::workspace::ChangeKind;

/// Starts the progress tokens that we hand out with requests.
pub const OWN_TOKEN: &str = "symwalk/";

pub fn method(operation: Operation) -> &'static str {
    match operation {
        Operation::GoToDefinition => GotoDefinition::METHOD,
        Operation::FindReferences => References::METHOD,
        Operation::GoToImplementation => GotoImplementation::METHOD,
        Operation::Hover => HoverRequest::METHOD,
    }
}

pub fn folders(root: &Path) -> Value {
    json!([{"uri": Uri::from_path(root), "name": root.file_name().unwrap_or(root.as_os_str()).to_string_lossy()}])
}

/// Offers neither pull diagnostics nor watched files. The first would silence the sign that a server has loaded, and
/// the second would turn off rust-analyzer's own watcher.
pub fn initialize(root: &Path, settings: &Settings) -> Value {
    let links = Some(GotoCapability { link_support: Some(true), ..Default::default() });
    let content_format = Some(vec![MarkupKind::Markdown, MarkupKind::PlainText]);
    let capabilities = ClientCapabilities {
        general: Some(GeneralClientCapabilities {
            position_encodings: Some(vec![PositionEncodingKind::UTF16]),
            ..Default::default()
        }),
        workspace: Some(WorkspaceClientCapabilities {
            configuration: Some(true),
            workspace_folders: Some(true),
            ..Default::default()
        }),
        text_document: Some(TextDocumentClientCapabilities {
            synchronization: Some(Default::default()),
            definition: links,
            implementation: links,
            references: Some(Default::default()),
            hover: Some(HoverClientCapabilities { content_format, ..Default::default() }),
            publish_diagnostics: Some(PublishDiagnosticsClientCapabilities {
                version_support: Some(true),
                ..Default::default()
            }),
            ..Default::default()
        }),
        window: Some(WindowClientCapabilities { work_done_progress: Some(true), ..Default::default() }),
        experimental: Some(json!({"serverStatusNotification": true})),
        ..Default::default()
    };
    json!({
        // A server in a container would look for our id among its own processes, miss it, and exit.
        "processId": null,
        "clientInfo": ClientInfo { name: "symwalk".into(), version: Some(env!("CARGO_PKG_VERSION").into()) },
        "rootPath": root.to_string_lossy(),
        "rootUri": Uri::from_path(root),
        "workspaceFolders": folders(root),
        "initializationOptions": settings.initialization_options,
        "capabilities": capabilities,
    })
}

/// Borrows the text, which may be megabytes.
pub fn did_open<'a>(uri: &'a Uri, language_id: &'a str, text: &'a str) -> impl Serialize + 'a {
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    struct Item<'a> {
        uri: &'a Uri,
        language_id: &'a str,
        version: u8,
        text: &'a str,
    }
    std::collections::BTreeMap::from([("textDocument", Item { uri, language_id, version: 1, text })])
}

pub fn did_close(uri: &Uri) -> Value {
    json!({"textDocument": {"uri": uri}})
}

pub fn did_change_files<'a>(changes: impl Iterator<Item = (&'a Path, ChangeKind)>) -> Value {
    let event = |(path, kind)| {
        let kind = match kind {
            ChangeKind::Created | ChangeKind::Restored => FileChangeType::CREATED,
            ChangeKind::Modified => FileChangeType::CHANGED,
            ChangeKind::Deleted => FileChangeType::DELETED,
        };
        json!({"uri": Uri::from_path(path), "type": kind})
    };
    json!({"changes": changes.map(event).collect::<Vec<_>>()})
}

pub fn question(operation: Operation, uri: &Uri, position: Position, id: u64) -> Value {
    let token = format!("{OWN_TOKEN}{id}");
    let mut params = json!({"textDocument": {"uri": uri}, "position": position, "workDoneToken": token});
    if operation == Operation::FindReferences {
        params["context"] = json!({"includeDeclaration": true});
    }
    params
}

/// What a server announced when it was initialised.
#[derive(Debug)]
pub struct Abilities {
    pub info: ServerInfo,
    pub quirks: Quirks,
    pub opens_documents: bool,
    /// Such a server publishes none, and holds requests back until it has loaded.
    pub pulls_diagnostics: bool,
    /// Set if it chose an encoding that we did not offer.
    pub foreign_encoding: Option<String>,
}

impl Abilities {
    pub fn read(result: &Value) -> Self {
        let capabilities = &result["capabilities"];
        let has = |name: &str| !matches!(capabilities[name], Value::Null | Value::Bool(false));
        let offers = |operation: &Operation| match operation {
            Operation::GoToDefinition => has("definitionProvider"),
            Operation::FindReferences => has("referencesProvider"),
            Operation::GoToImplementation => has("implementationProvider"),
            Operation::Hover => has("hoverProvider"),
        };
        let about = |key: &str| result["serverInfo"][key].as_str();
        // gopls gives its whole build record as JSON.
        let built = about("version").and_then(|record| serde_json::from_str::<Value>(record).ok());
        let version = built.as_ref().and_then(|record| record["Version"].as_str()).or(about("version"));
        let sync = &capabilities["textDocumentSync"];
        let encoding = capabilities["positionEncoding"].as_str();
        let info = ServerInfo {
            name: about("name").map(str::to_owned),
            version: version.map(str::to_owned),
            operations: Operation::ALL.into_iter().filter(offers).collect(),
        };
        let commands =
            Vec::<&str>::deserialize(&capabilities["executeCommandProvider"]["commands"]).unwrap_or_default();
        Self {
            quirks: Quirks::of(&info, &commands),
            info,
            opens_documents: sync["openClose"] == true
                || TextDocumentSyncKind::deserialize(sync).is_ok_and(|kind| kind != TextDocumentSyncKind::NONE),
            pulls_diagnostics: has("diagnosticProvider"),
            foreign_encoding: encoding.filter(|name| *name != PositionEncodingKind::UTF16.as_str()).map(str::to_owned),
        }
    }
}

/// A result, as far as the reader could tell its type.
#[derive(Debug, PartialEq, Eq)]
pub enum Payload {
    Locations(Vec<Location>),
    Json(String),
}

/// Null, one location or a list of them, each plain or a link. It is read in one pass, with one copy of each run's URI.
pub struct Locations(pub Vec<Location>);

impl<'de> Deserialize<'de> for Locations {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self(Vec::new()))
    }
}

impl Locations {
    fn push(&mut self, Target { uri, range }: Target) {
        let same = self.0.last().map(|last| &last.uri).filter(|last| last.as_str() == uri);
        self.0.push(Location { uri: same.cloned().unwrap_or_else(|| Uri::new(uri)), range });
    }
}

#[derive(Deserialize)]
struct Target<'a> {
    #[serde(borrow, alias = "targetUri")]
    uri: Cow<'a, str>,
    #[serde(alias = "targetSelectionRange")]
    range: Range,
}

impl<'de> Visitor<'de> for Locations {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a location, a list of locations or null")
    }

    fn visit_unit<E: de::Error>(self) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, map: A) -> Result<Self, A::Error> {
        self.push(Target::deserialize(de::value::MapAccessDeserializer::new(map))?);
        Ok(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while let Some(target) = list.next_element()? {
            self.push(target);
        }
        Ok(self)
    }
}

pub fn hover(result: &str) -> serde_json::Result<Option<Hover>> {
    #[derive(Deserialize)]
    struct Reply {
        contents: Option<Contents>,
        range: Option<Range>,
    }

    #[derive(Deserialize)]
    #[serde(untagged, expecting = "hover contents must be text, markup or a list of them")]
    enum Contents {
        Text(String),
        List(Vec<Contents>),
        Marked { language: Option<String>, value: String },
    }

    fn markdown(contents: Contents) -> String {
        match contents {
            Contents::Marked { language: Some(language), value } if !value.trim().is_empty() => {
                // The fence must be longer than any in the code.
                let longest = value.split(|c| c != '`').map(str::len).max().unwrap_or(0);
                let fence = "`".repeat(longest.max(2) + 1);
                format!("{fence}{language}\n{value}\n{fence}")
            }
            Contents::Text(value) | Contents::Marked { value, .. } => value,
            Contents::List(parts) => {
                Vec::from_iter(parts.into_iter().map(markdown).filter(|part| !part.trim().is_empty())).join("\n\n")
            }
        }
    }

    let reply: Option<Reply> = serde_json::from_str(result)?;
    let hover = reply.and_then(|reply| Some(Hover { contents: markdown(reply.contents?), range: reply.range }));
    Ok(hover.filter(|hover| !hover.contents.trim().is_empty()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_shape_of_location_is_read() {
        let range = |line: u32| json!({"start": {"line": line, "character": 0}, "end": {"line": line, "character": 1}});
        let plain = json!({"uri": "jdt://a b", "range": range(1)});
        let link = json!({"targetUri": "file:///\"a", "targetRange": range(0), "targetSelectionRange": range(2)});
        let read = |result: Value| {
            let summary = |location: &Location| format!("{} {}", location.uri, location.range.start.line);
            serde_json::from_str(&result.to_string())
                .ok()
                .map(|Locations(all)| all.iter().map(summary).collect::<Vec<_>>())
        };
        assert_eq!(read(Value::Null), Some(vec![]));
        assert_eq!(read(plain.clone()).unwrap(), ["jdt://a b 1"]);
        assert_eq!(read(json!([plain, link])).unwrap(), ["jdt://a b 1", "file:///\"a 2"]);
        for malformed in [json!(7), json!([{"uri": "file:///a"}]), json!({"range": range(0)}), json!([null])] {
            assert_eq!(read(malformed), None);
        }
    }

    #[test]
    fn every_shape_of_hover_becomes_markdown() {
        for (contents, expected) in [
            (json!({"kind": "markdown", "value": "*a*"}), Some("*a*")),
            (json!(["a", "", {"language": "c", "value": "int b"}]), Some("a\n\n```c\nint b\n```")),
            (json!({"language": "md", "value": "```"}), Some("````md\n```\n````")),
            (json!({"language": "c", "value": ""}), None),
            (json!([]), None),
            (json!(" "), None),
        ] {
            let hover = hover(&json!({"contents": contents}).to_string()).unwrap();
            assert_eq!(hover.map(|hover| hover.contents).as_deref(), expected);
        }
        assert_eq!(hover("null").unwrap(), None);
        assert!(hover(r#"{"contents": 7}"#).is_err());
    }
}
