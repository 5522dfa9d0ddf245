//! The parts of DSH's events that a replay needs. Everything else in them is passed over.

use std::num::NonZeroU32;
use std::path::PathBuf;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Header {
    pub version: u64,
    #[serde(default, deserialize_with = "or_default")]
    pub created_at: Option<u64>,
    pub cwd: Option<PathBuf>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Event<T> {
    #[serde(default, deserialize_with = "or_default")]
    pub seq: Option<u64>,
    #[serde(default, deserialize_with = "or_default")]
    pub time: Option<u64>,
    #[serde(default)]
    pub surface_op: Value,
    pub data: T,
}

impl<T: DeserializeOwned> Event<T> {
    pub fn parse(line: &str) -> serde_json::Result<Self> {
        serde_json::from_str(line)
    }
}

#[derive(Deserialize)]
pub struct Title {
    pub title: String,
}

#[derive(Deserialize)]
pub struct Directory {
    pub cwd: PathBuf,
}

/// The earliest logs have no `message` around the content.
#[derive(Deserialize)]
pub struct Said {
    message: Option<Message>,
    #[serde(default)]
    content: Vec<Block>,
}

impl Said {
    pub fn content(self) -> Vec<Block> {
        self.message.map_or(self.content, |message| message.content)
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Message {
    #[serde(default)]
    pub source: MessageSource,
    pub content: Vec<Block>,
    #[serde(default)]
    is_error: bool,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct MessageSource {
    pub kind: Option<String>,
    call_id: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Block {
    #[serde(rename = "type")]
    kind: String,
    #[serde(default)]
    text: String,
    #[serde(default)]
    is_error: bool,
    #[serde(default)]
    content: Vec<Block>,
}

impl Block {
    pub fn join(blocks: &[Self], kind: &str) -> String {
        let texts = blocks.iter().filter(|block| block.kind == kind).map(|block| block.text.as_str());
        texts.collect::<Vec<_>>().join("\n")
    }
}

#[derive(Deserialize)]
pub struct ToolCall {
    #[serde(rename = "callId", alias = "subCallId")]
    pub id: String,
    pub name: String,
    /// The model's raw string, or an object when the call came from the agent's code.
    #[serde(default)]
    pub arguments: Value,
}

#[derive(Deserialize)]
pub struct Read {
    pub file_path: String,
    pub offset: Option<u32>,
}

#[derive(Deserialize)]
pub struct Grep {
    pub pattern: String,
    pub path: Option<String>,
}

/// A tool's result. Calls from the agent's code, and the earliest logs, have no `message` around its parts.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ToolResult {
    #[serde(rename = "callId", alias = "subCallId")]
    pub id: Option<String>,
    #[serde(default)]
    pub is_error: bool,
    #[serde(default)]
    pub content: Vec<Block>,
    message: Option<Message>,
    #[serde(default, deserialize_with = "or_default")]
    pub error: Failure,
    #[serde(default, deserialize_with = "or_default")]
    pub meta: Meta,
}

impl ToolResult {
    /// Lifts the parts out of whatever its version wraps them in.
    pub fn flatten(mut self) -> Self {
        if let Some(message) = self.message.take() {
            (self.id, self.content, self.is_error) = (message.source.call_id, message.content, message.is_error);
        }
        if let Some(wrapper) = self.content.pop_if(|block| block.kind == "tool-result") {
            (self.content, self.is_error) = (wrapper.content, wrapper.is_error);
        }
        self
    }
}

#[derive(Default, Deserialize)]
pub struct Failure {
    pub code: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Meta {
    pub lines: Vec<SourceLine>,
    pub files: Vec<Matches>,
}

#[derive(Deserialize)]
pub struct Matches {
    pub path: String,
    pub matches: Vec<SourceLine>,
}

#[derive(Deserialize)]
pub struct SourceLine {
    #[serde(alias = "lineNumber")]
    pub number: NonZeroU32,
    #[serde(alias = "line")]
    pub text: String,
}

/// For fields whose shape is each tool's own choice, or that a step can do without.
fn or_default<'de, D: Deserializer<'de>, T: DeserializeOwned + Default>(deserializer: D) -> Result<T, D::Error> {
    Ok(serde_json::from_str(<&RawValue>::deserialize(deserializer)?.get()).unwrap_or_default())
}
