//! Serves tools over MCP on standard input and output. rmcp changes fast, so only this crate knows it.
//!
//! rmcp's generic code takes as long to optimise as all of symwalk. Futures are boxed here so that it is compiled in
//! this crate, under its own profile.

use std::pin::Pin;

use async_trait::async_trait;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ProgressNotificationParam, ServerCapabilities, ServerConfig, ToolAnnotations,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::Value;

type Boxed<'a, T> = Pin<Box<dyn Future<Output = T> + Send + 'a>>;

/// A read-only tool.
pub struct Tool {
    pub name: &'static str,
    pub description: &'static str,
    pub schema: Value,
    pub handler: Box<dyn Handler>,
}

#[async_trait]
pub trait Handler: Send + Sync {
    /// Gives the blocks of text of a result, or the text of a failure.
    async fn call(&self, arguments: Value, client: &Client) -> Result<Vec<String>, String>;
}

/// Whoever made a call.
pub struct Client(RequestContext<RoleServer>);

impl Client {
    pub fn cancelled(&self) -> Boxed<'_, ()> {
        Box::pin(self.0.ct.cancelled())
    }

    pub fn wants_progress(&self) -> bool {
        self.0.meta.get_progress_token().is_some()
    }

    /// `count` must grow from one report to the next.
    pub fn report_progress(&self, count: u32, message: String) -> Boxed<'_, ()> {
        Box::pin(async move {
            if let Some(token) = self.0.meta.get_progress_token() {
                self.0
                    .peer
                    .notify_progress(ProgressNotificationParam::new(token, count.into()).with_message(message))
                    .await
                    .ok();
            }
        })
    }
}

pub struct Server {
    pub name: &'static str,
    pub version: &'static str,
    pub instructions: String,
    pub tools: Vec<Tool>,
}

impl Server {
    /// Ends when the client does. The error is a sentence for the user.
    pub fn run(self) -> Boxed<'static, Result<(), String>> {
        Box::pin(async {
            match self.serve(rmcp::transport::stdio()).await {
                Ok(running) => running.waiting().await.map(drop).map_err(|error| error.to_string()),
                Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
                Err(error) => Err(format!("the MCP client did not initialise: {error}")),
            }
        })
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new(self.name, self.version))
            .with_instructions(&self.instructions)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let offer = |tool: &Tool| {
            let (schema, hints) = (
                tool.schema.as_object().cloned().unwrap_or_default(),
                ToolAnnotations::new().read_only(true).open_world(false),
            );
            rmcp::model::Tool::new(tool.name, tool.description, schema).with_annotations(hints)
        };
        Ok(ListToolsResult::with_all_items(self.tools.iter().map(offer).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let Some(tool) = self.tools.iter().find(|tool| tool.name == request.name) else {
            let names = Vec::from_iter(self.tools.iter().map(|tool| format!("{:?}", tool.name))).join(" and ");
            return Err(ErrorData::invalid_params(
                format!("there is no tool named {:?}, only {names}", request.name),
                None,
            ));
        };
        let outcome = tool.handler.call(Value::Object(request.arguments.unwrap_or_default()), &Client(context)).await;
        Ok(CallToolResponse::Complete(match outcome {
            Ok(blocks) => CallToolResult::success(blocks.into_iter().map(ContentBlock::text).collect()),
            Err(text) => CallToolResult::error(vec![ContentBlock::text(text)]),
        }))
    }
}
