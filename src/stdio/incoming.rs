//! What a server says unasked: its requests, each of which gets an answer, and its notifications.

use std::path::Path;

use lsp_types::notification::{self, Notification};
use lsp_types::request::{self, Request};
use lsp_types::{MessageType, NumberOrString};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::protocol;
use super::protocol::Locations;
use super::remarks::{Weight, sentence};
use super::settings::Settings;
use super::status::Status;
use crate::seam::{Progress, Uri};

const SERVER_STATUS: &str = "experimental/serverStatus";
const METHOD_NOT_FOUND: i64 = -32601;
/// More than any server asks for at once. Each item may cost a copy of the whole configuration.
const MAX_CONFIGURATION_ITEMS: usize = 1000;

/// Any message. Its payload stays unparsed until it is known to be wanted, and as what.
#[derive(Deserialize)]
pub struct Message<'a> {
    #[serde(borrow)]
    pub id: Option<&'a RawValue>,
    pub method: Option<String>,
    #[serde(borrow)]
    pub params: Option<&'a RawValue>,
    #[serde(borrow)]
    pub result: Option<&'a RawValue>,
    pub error: Option<Refusal>,
}

/// The one kind of message that can be megabytes long, so that it is parsed once. Any other fails at its first odd key.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Located<'a> {
    #[serde(default, rename = "jsonrpc")]
    _version: IgnoredAny,
    #[serde(borrow)]
    pub id: &'a RawValue,
    #[serde(deserialize_with = "Locations::deserialize")]
    pub result: Locations,
}

/// An error reply.
#[derive(Debug, Default, Deserialize, serde::Serialize)]
#[serde(default)]
pub struct Refusal {
    pub code: i64,
    pub message: String,
}

impl Refusal {
    pub fn means_ask_again(&self) -> bool {
        matches!(self.code, lsp_types::error_codes::CONTENT_MODIFIED | lsp_types::error_codes::SERVER_CANCELLED)
    }
}

fn read<'a, T: Deserialize<'a>>(params: Option<&'a RawValue>) -> Option<T> {
    serde_json::from_str(params?.get()).ok()
}

/// We change nothing and run nothing on a server's behalf.
pub fn answer(method: &str, params: Option<&RawValue>, settings: &Settings, root: &Path) -> Result<Value, Refusal> {
    match method {
        request::WorkspaceConfiguration::METHOD => {
            #[derive(Deserialize)]
            struct Params {
                items: Vec<Item>,
            }
            #[derive(Deserialize)]
            struct Item {
                section: Option<String>,
            }
            let items = read::<Params>(params).into_iter().flat_map(|params| params.items);
            Ok(items
                .take(MAX_CONFIGURATION_ITEMS)
                .map(|item| settings.section(item.section.as_deref()).clone())
                .collect())
        }
        request::WorkspaceFoldersRequest::METHOD => Ok(protocol::folders(root)),
        request::ApplyWorkspaceEdit::METHOD => Ok(json!({"applied": false, "failureReason": "symwalk only reads"})),
        request::ShowDocument::METHOD => Ok(json!({"success": false})),
        request::WorkDoneProgressCreate::METHOD
        | request::RegisterCapability::METHOD
        | request::UnregisterCapability::METHOD
        | request::ShowMessageRequest::METHOD => Ok(Value::Null),
        _ if method.ends_with("/refresh") => Ok(Value::Null),
        _ => Err(Refusal { code: METHOD_NOT_FOUND, message: "symwalk does not offer this method".into() }),
    }
}

/// Takes note of a request or notification. One that cannot be read is passed over.
pub fn observe(method: &str, params: Option<&RawValue>, status: &mut Status) -> Option<()> {
    match method {
        request::WorkDoneProgressCreate::METHOD => status.work.create(token(read::<Token>(params)?.token)?),
        notification::Progress::METHOD => progress(read(params)?, status)?,
        notification::PublishDiagnostics::METHOD => {
            let Published { uri, version, diagnostics } = read(params)?;
            status.diagnostics.received(&uri.to_path()?, diagnostics.is_empty() && version != Some(1));
        }
        notification::ShowMessage::METHOD | request::ShowMessageRequest::METHOD => {
            let said = read::<Said>(params)
                .filter(|said| said.kind == MessageType::ERROR || said.kind == MessageType::WARNING)?;
            status.remarks.add(Weight::Shown, &said.message);
        }
        notification::LogMessage::METHOD => {
            let said = read::<Said>(params).filter(|said| said.kind == MessageType::ERROR)?;
            status.remarks.add(Weight::Logged, &said.message);
        }
        SERVER_STATUS => {
            let ServerStatus { quiescent, health, message } = read(params)?;
            status.work.set_quiescent(quiescent);
            status.remarks.set_health(message.as_deref().filter(|_| health.as_deref() != Some("ok")));
        }
        _ => {}
    }
    Some(())
}

#[derive(Deserialize)]
struct Token {
    token: NumberOrString,
}

#[derive(Deserialize)]
struct Published {
    uri: Uri,
    version: Option<i64>,
    #[serde(default)]
    diagnostics: Vec<IgnoredAny>,
}

#[derive(Deserialize)]
struct Said {
    #[serde(rename = "type")]
    kind: MessageType,
    message: String,
}

#[derive(Deserialize)]
struct ServerStatus {
    quiescent: bool,
    health: Option<String>,
    message: Option<String>,
}

#[derive(Deserialize)]
struct ProgressParams {
    token: NumberOrString,
    value: ProgressValue,
}

#[derive(Deserialize)]
struct ProgressValue {
    kind: Stage,
    title: Option<String>,
    message: Option<String>,
    /// Some servers send fractions.
    percentage: Option<f64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Stage {
    Begin,
    Report,
    End,
}

/// `None` for a token of ours: progress on our own request is not loading.
fn token(token: NumberOrString) -> Option<String> {
    match token {
        NumberOrString::Number(number) => Some(number.to_string()),
        NumberOrString::String(text) => (!text.starts_with(protocol::OWN_TOKEN)).then(|| sentence(&text)),
    }
}

fn progress(params: ProgressParams, status: &mut Status) -> Option<()> {
    let (token, ProgressValue { kind, title, message, percentage }) = (token(params.token)?, params.value);
    let progress = Progress {
        title: sentence(&title.unwrap_or_default()),
        message: message.as_deref().map(sentence),
        percent: percentage.map(|percent| percent.clamp(0.0, 100.0) as u32),
    };
    match kind {
        // gopls shows a lasting failure as progress that does not end.
        Stage::Begin if progress.title.starts_with("Error") => {
            status.work.end(&token);
            status.remarks.add(Weight::Standing, &progress.to_string());
        }
        Stage::Begin => status.work.begin(token, progress),
        Stage::Report => status.work.report(&token, progress),
        Stage::End => status.work.end(&token),
    }
    Some(())
}
