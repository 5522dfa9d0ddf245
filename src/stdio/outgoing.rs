//! The envelopes of what we send.

use lsp_types::notification::{self, Notification};
use lsp_types::request::{self, Request};
use serde::Serialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::incoming::Refusal;

const VERSION: &str = "2.0";

#[derive(Serialize)]
pub struct RpcCall<'a, P> {
    jsonrpc: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<u64>,
    method: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    params: Option<P>,
}

impl<'a, P> RpcCall<'a, P> {
    /// With no id it is a notification.
    pub fn new(id: Option<u64>, method: &'a str, params: P) -> Self {
        // These two take none, and strict servers refuse a null.
        let bare = [request::Shutdown::METHOD, notification::Exit::METHOD].contains(&method);
        Self { jsonrpc: VERSION, id, method, params: (!bare).then_some(params) }
    }
}

#[derive(Serialize)]
pub struct RpcAnswer<'a> {
    jsonrpc: &'static str,
    id: &'a RawValue,
    #[serde(flatten)]
    outcome: Outcome,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Outcome {
    Result(Value),
    Error(Refusal),
}

impl<'a> RpcAnswer<'a> {
    pub fn new(id: &'a RawValue, outcome: Result<Value, Refusal>) -> Self {
        Self { jsonrpc: VERSION, id, outcome: outcome.map_or_else(Outcome::Error, Outcome::Result) }
    }
}
