//! `symwalk mcp`: the `lsp` and `calls` tools over stdio. rmcp changes fast, so only this file knows it.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ProgressNotificationParam, ServerCapabilities, ServerConfig, Tool, ToolAnnotations,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::Value;
use symwalk::host::{Asking, Host, Options, Purpose};
use symwalk::log::NOTE_PREFIX;
use symwalk::navigate;
use symwalk::seam::{Answer, Cancel, Code, Error, Note, ServerEvent, ServerEventKind, ServerState};
use symwalk::tool::{self, Call};
use symwalk::workspace::is_too_wide;

use crate::cli::session::{self, Checked};
use crate::cli::{Failure, output};

/// A client that asked for progress hears this often, even from a server that says nothing.
const PROGRESS_EVERY: Duration = Duration::from_secs(2);

pub const MCP_EXAMPLES: &str = "\
Give an agent this command line as an MCP server:
  symwalk mcp --root /path/to/project --record /path/to/walk.jsonl
and watch it from another terminal:
  symwalk replay /path/to/walk.jsonl --follow";

#[derive(clap::Args)]
pub struct McpArgs {
    /// Append each call and its answer to a recording, for `symwalk replay`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
}

pub fn mcp(args: McpArgs, options: Options) -> Result<ExitCode, Failure> {
    let root = options.root_for(None)?;
    let rootless = options.root.is_none() && is_too_wide(&root);
    let host = Host::open(options, root, Purpose::Agent)?;
    host.warnings().iter().for_each(|warning| output::say("warning", warning));
    args.record.iter().try_for_each(|file| host.record_to(file)).map_err(Failure::usage)?;
    if std::io::stdin().is_terminal() {
        output::note("waiting for an MCP client on standard input; to ask by hand, use `symwalk query`");
    }
    let server = Server { host: host.clone(), rootless };
    session::run(&host, async {
        match server.serve(rmcp::transport::stdio()).await {
            Ok(running) => drop(running.waiting().await.map_err(Failure::failed)?),
            Err(ServerInitializeError::ConnectionClosed(_)) => {}
            Err(error) => return Err(Failure::failed(format!("the MCP client did not initialise: {error}"))),
        }
        Ok(ExitCode::SUCCESS)
    })
}

struct Server {
    host: Arc<Host>,

    /// Some agents start their tools in `/` or the home folder, where no answer would be the project's.
    rootless: bool,
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("symwalk", env!("CARGO_PKG_VERSION")))
            .with_instructions(format!("{} The workspace root is {}.", tool::GUIDANCE, self.host.root().display()))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let offer = |(name, description, schema): (&'static str, &'static str, Value)| {
            let hints = ToolAnnotations::new().read_only(true).open_world(false);
            Tool::new(name, description, schema.as_object().cloned().unwrap_or_default()).with_annotations(hints)
        };
        let tools = [
            (tool::NAME, tool::DESCRIPTION, tool::schema()),
            (navigate::NAME, navigate::DESCRIPTION, navigate::schema()),
        ];
        Ok(ListToolsResult::with_all_items(tools.map(offer).into()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let arguments = Value::Object(request.arguments.unwrap_or_default());
        if request.name == navigate::NAME {
            return Ok(reply(
                self.calls(arguments, &context).await.as_ref().map(|(text, notes)| (text.clone(), &notes[..])),
            ));
        } else if request.name != tool::NAME {
            let message =
                format!("there is no tool named {:?}, only {:?} and {:?}", request.name, tool::NAME, navigate::NAME);
            return Err(ErrorData::invalid_params(message, None));
        }
        let outcome = match Call::from_json(&arguments.to_string()).and_then(|call| self.require_root().map(|()| call))
        {
            Ok(call) => self.ask(&call, &context).await,
            Err(error) => {
                self.host.record_invalid(arguments, &error).await;
                Err(error)
            }
        };
        self.host.take_recording_failure().iter().for_each(|error| output::say("warning", &error.to_string()));
        Ok(reply(outcome.as_ref().map(|answer| (tool::render(&answer.result, self.host.limits()), &answer.notes[..]))))
    }
}

/// The notes stand in a block of their own, after the text.
fn reply(outcome: Result<(String, &[Note]), &Error>) -> CallToolResponse {
    CallToolResponse::Complete(match outcome {
        Ok((text, notes)) => {
            let notes: Vec<_> = notes.iter().map(|note| format!("{NOTE_PREFIX}{note}")).collect();
            let blocks = std::iter::once(text).chain((!notes.is_empty()).then(|| notes.join("\n")));
            CallToolResult::success(blocks.map(ContentBlock::text).collect())
        }
        Err(error) => CallToolResult::error(vec![ContentBlock::text(tool::error_text(error))]),
    })
}

impl Server {
    async fn calls(
        &self,
        arguments: Value,
        context: &RequestContext<RoleServer>,
    ) -> Result<(String, Vec<Note>), Error> {
        self.require_root()?;
        let (cancel, checked) = (Cancel::default(), Checked::default());
        let work = navigate::answer(&*self.host, arguments, self.host.limits(), &cancel);
        self.patiently(work, &cancel, &checked, context).await
    }

    fn require_root(&self) -> Result<(), Error> {
        if self.rootless {
            let why = format!("symwalk was started in {}, which is no project", self.host.root().display());
            let remedy = "ask the user to add `--root DIR` to the arguments of this MCP server";
            return Err(Error::new(Code::WorkspaceRequired, format!("{why}; {remedy}")));
        }
        Ok(())
    }

    async fn ask(&self, call: &Call, context: &RequestContext<RoleServer>) -> Result<Answer, Error> {
        let (cancel, checked) = (Cancel::default(), Checked::default());
        let hear = |interim| checked.hear(interim);
        let asking = Asking { cancel: cancel.clone(), listener: Some(&hear), ..Asking::default() };
        self.patiently(self.host.ask(call, asking), &cancel, &checked, context).await
    }

    /// Reports progress while `work` runs, and fires `cancel` if the client gives up.
    async fn patiently<T>(
        &self,
        work: impl Future<Output = T>,
        cancel: &Cancel,
        checked: &Checked,
        context: &RequestContext<RoleServer>,
    ) -> T {
        let mut work = std::pin::pin!(work);
        tokio::select! {
            biased;
            () = context.ct.cancelled() => cancel.give_up(),
            () = self.report_progress(context, checked) => {}
            outcome = &mut work => return outcome,
        }
        // Run to its end, so that the language server hears of the cancellation too.
        work.await
    }

    /// Tells a client that asked for progress why it is waiting, which also keeps its own time-out at bay.
    async fn report_progress(&self, context: &RequestContext<RoleServer>, checked: &Checked) {
        let Some(token) = context.meta.get_progress_token() else { return std::future::pending().await };
        let (mut events, mut count) = (self.host.events().subscribe(), 0.0);
        let mut beat = tokio::time::interval_at(tokio::time::Instant::now() + PROGRESS_EVERY, PROGRESS_EVERY);
        let mut activity = String::from("waiting for the server");
        loop {
            tokio::select! {
                _ = beat.tick() => {}
                event = events.recv() => {
                    let Ok(ServerEvent { provider, kind: ServerEventKind::State(state), .. }) = event else { continue };
                    activity = format!("{provider} {state}");
                    if !matches!(state, ServerState::Starting | ServerState::Loading(_)) {
                        continue;
                    }
                }
            }
            count += 1.0;
            let progress = ProgressNotificationParam::new(token.clone(), count);
            context.peer.notify_progress(progress.with_message(checked.before(&activity))).await.ok();
        }
    }
}
