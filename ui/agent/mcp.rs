//! `symwalk mcp`: the `lsp` and `calls` tools over stdio.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use serde_json::Value;
use symwalk::host::{Asking, Host, Options, Purpose};
use symwalk::log::NOTE_PREFIX;
use symwalk::navigate;
use symwalk::seam::{Cancel, Code, Error, Note, ServerEvent, ServerEventKind, ServerState};
use symwalk::tool::{self, Call};
use symwalk::workspace::is_too_wide;
use symwalk_mcp::{Client, Handler, Server, Tool};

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
    let workspace = Workspace { host: host.clone(), rootless };
    let (lsp, calls) = (Box::new(Lsp(workspace.clone())), Box::new(Calls(workspace)));
    let server = Server {
        name: "symwalk",
        version: env!("CARGO_PKG_VERSION"),
        instructions: format!("{} The workspace root is {}.", tool::GUIDANCE, host.root().display()),
        tools: vec![
            Tool { name: tool::NAME, description: tool::DESCRIPTION, schema: tool::schema(), handler: lsp },
            Tool {
                name: navigate::NAME,
                description: navigate::DESCRIPTION,
                schema: navigate::schema(),
                handler: calls,
            },
        ],
    };
    session::run(&host, async { server.run().await.map(|()| ExitCode::SUCCESS).map_err(Failure::failed) })
}

#[derive(Clone)]
struct Workspace {
    host: Arc<Host>,
    /// Some agents start their tools in `/` or the home folder, where no answer would be the project's.
    rootless: bool,
}

struct Lsp(Workspace);

#[async_trait]
impl Handler for Lsp {
    async fn call(&self, arguments: Value, client: &Client) -> Result<Vec<String>, String> {
        let (host, cancel, checked) = (&self.0.host, Cancel::default(), Checked::default());
        let outcome =
            match Call::from_json(&arguments.to_string()).and_then(|call| self.0.require_root().map(|()| call)) {
                Ok(call) => {
                    let hear = |interim| checked.hear(interim);
                    let asking = Asking { cancel: cancel.clone(), listener: Some(&hear), ..Asking::default() };
                    self.0.patiently(host.ask(&call, asking), &cancel, &checked, client).await
                }
                Err(error) => {
                    host.record_invalid(arguments, &error).await;
                    Err(error)
                }
            };
        host.take_recording_failure().iter().for_each(|error| output::say("warning", &error.to_string()));
        blocks(outcome.map(|answer| (tool::render(&answer.result, host.limits()), answer.notes)))
    }
}

struct Calls(Workspace);

#[async_trait]
impl Handler for Calls {
    async fn call(&self, arguments: Value, client: &Client) -> Result<Vec<String>, String> {
        let (host, cancel) = (&self.0.host, Cancel::default());
        let work = async {
            self.0.require_root()?;
            navigate::answer(&**host, arguments, host.limits(), &cancel).await
        };
        blocks(self.0.patiently(work, &cancel, &Checked::default(), client).await)
    }
}

/// The notes stand in a block of their own, after the text.
fn blocks(outcome: Result<(String, Vec<Note>), Error>) -> Result<Vec<String>, String> {
    let (text, notes) = outcome.map_err(|error| tool::error_text(&error))?;
    let notes: Vec<_> = notes.iter().map(|note| format!("{NOTE_PREFIX}{note}")).collect();
    Ok(std::iter::once(text).chain((!notes.is_empty()).then(|| notes.join("\n"))).collect())
}

impl Workspace {
    fn require_root(&self) -> Result<(), Error> {
        if self.rootless {
            let why = format!("symwalk was started in {}, which is no project", self.host.root().display());
            let remedy = "ask the user to add `--root DIR` to the arguments of this MCP server";
            return Err(Error::new(Code::WorkspaceRequired, format!("{why}; {remedy}")));
        }
        Ok(())
    }

    /// Reports progress while `work` runs, and fires `cancel` if the client gives up.
    async fn patiently<T>(
        &self,
        work: impl Future<Output = T>,
        cancel: &Cancel,
        checked: &Checked,
        client: &Client,
    ) -> T {
        let mut work = std::pin::pin!(work);
        tokio::select! {
            biased;
            () = client.cancelled() => cancel.give_up(),
            () = self.report_progress(client, checked) => {}
            outcome = &mut work => return outcome,
        }
        // Run to its end, so that the language server hears of the cancellation too.
        work.await
    }

    /// Tells a client that asked for progress why it is waiting, which also keeps its own time-out at bay.
    async fn report_progress(&self, client: &Client, checked: &Checked) {
        if !client.wants_progress() {
            return std::future::pending().await;
        }
        let (mut events, mut count) = (self.host.events().subscribe(), 0);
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
            count += 1;
            client.report_progress(count, checked.before(&activity)).await;
        }
    }
}
