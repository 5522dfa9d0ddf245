//! A provider, its scripted server and a workspace, wired together.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use symwalk::seam::{
    Cancel, Code, Error, Events, Mapping, Operation, Position, Provider, ProviderId, QueryResult, Reply, Request,
};
use symwalk::stdio::{Settings, StdioProvider};
use symwalk::workspace::Reach;

use crate::support::{self, PATIENCE, Workspace};

/// `area` is declared once and used twice.
pub const FILES: [(&str, &str); 3] = [("a.x", "area\n"), ("b.x", "let area\n"), ("sub/c.x", "\n  area other\n")];
pub const ALL: [&str; 3] = ["a.x:0:0", "b.x:0:4", "sub/c.x:1:2"];

pub struct Rig {
    pub provider: Arc<StdioProvider>,
    pub events: Events,
    pub workspace: Workspace,
}

impl Rig {
    pub fn new(flags: &[&str]) -> Self {
        Self::with(flags, |_| {})
    }

    pub fn with(flags: &[&str], adjust: impl FnOnce(&mut Settings)) -> Self {
        Self::build(Workspace::new(&FILES), Reach::Root, flags, adjust)
    }

    /// In a flag, `@name` stands for a path beside the root.
    pub fn build(workspace: Workspace, reach: Reach, flags: &[&str], adjust: impl FnOnce(&mut Settings)) -> Self {
        let expand = |flag: &&str| match flag.strip_prefix('@') {
            Some(name) => workspace.outside(name).display().to_string(),
            None => flag.to_string(),
        };
        let mut settings = Settings::new(support::scripted_server().to_str().unwrap());
        settings.args = flags.iter().chain(&["--log", "@log"]).map(expand).collect();
        settings.cache = Some(workspace.outside("cache"));
        adjust(&mut settings);
        let (id, events) = (ProviderId::new("scripted"), Events::default());
        let mapping = Mapping::new(
            id.clone(),
            [(".x", "x"), (".c", "c"), (".h", "c"), (".py", "python"), (".rs", "rust"), (".ts", "typescript")],
        )
        .unwrap();
        Self { provider: StdioProvider::new(id, &mapping, settings, reach, events.clone()), events, workspace }
    }

    pub fn request(&self, operation: Operation, file: impl AsRef<Path>, line: u32, column: u32) -> Request {
        let (file_path, workspace_root) = (file.as_ref().into(), self.workspace.root().into());
        Request { operation, file_path, position: Position::new(line, column), workspace_root }
    }

    pub async fn send(&self, request: &Request, cancel: &Cancel) -> Result<Reply, Error> {
        self.provider.query(request, "x", &cancel.with_timeout(PATIENCE)).await
    }

    /// Asks at the start of a file.
    pub async fn ask(&self, operation: Operation, file: impl AsRef<Path>) -> Result<Reply, Error> {
        self.send(&self.request(operation, file, 0, 0), &Cancel::default()).await
    }

    /// Asks for the references of `area`.
    pub async fn search(&self, cancel: &Cancel) -> Result<Reply, Error> {
        self.send(&self.request(Operation::FindReferences, "a.x", 0, 0), cancel).await
    }

    pub async fn search_for(&self, millis: u64) -> Result<Reply, Error> {
        self.search(&Cancel::default().with_timeout(Duration::from_millis(millis))).await
    }

    /// Asks under short deadlines until one is "not ready" as `expected`. A loaded machine may miss the first few.
    pub async fn until_not_ready(&self, expected: impl Fn(&str) -> bool) {
        for _ in 0..200 {
            let error = self.search_for(200).await.unwrap_err();
            match error.code {
                Code::NotReady if expected(&error.message()) => return,
                code => assert!([Code::NotReady, Code::Timeout].contains(&code), "{error}"),
            }
        }
        panic!("it was never reported as not ready");
    }

    pub async fn failure(&self) -> Error {
        self.search(&Cancel::default()).await.unwrap_err()
    }

    pub async fn references(&self) -> Vec<String> {
        places(&self.search(&Cancel::default()).await.unwrap())
    }

    /// Creates a file beside the root, for a flag that waits for one.
    pub fn signal(&self, name: &str) -> PathBuf {
        self.workspace.write(self.workspace.outside(name), "")
    }

    pub fn log(&self) -> Vec<Value> {
        support::read_log(&self.workspace.outside("log"))
    }

    /// The log's entries whose method ends in `name`.
    pub fn seen(&self, name: &str) -> Vec<Value> {
        let named = |entry: &Value| entry["method"].as_str().is_some_and(|method| method.ends_with(name));
        self.log().into_iter().filter(named).collect()
    }

    /// How many processes have started, once `file` has been asked from.
    pub async fn starts_after_asking(&self, file: &str) -> usize {
        self.ask(Operation::Hover, file).await.unwrap();
        self.seen("started").len()
    }

    pub async fn until_seen(&self, name: &str, count: usize) {
        until(name, || self.seen(name).len() >= count).await;
    }

    /// Shuts down, and checks that the protocol was kept and no process is left.
    pub async fn finish(&self) {
        self.provider.shutdown().await;
        assert_eq!(self.seen("breach"), [] as [Value; 0]);
        for entry in self.seen("started").iter().chain(&self.seen("child")) {
            let pid = entry.get("child").unwrap_or(&entry["pid"]).as_u64().unwrap();
            assert!(!support::is_running(pid), "process {pid} is left");
        }
    }
}

/// Each location as `path:line:column`, zero-based and relative to the root.
pub fn places(reply: &Reply) -> Vec<String> {
    let QueryResult::Locations { resolved_workspace_uri, locations } = &reply.result else { panic!("{reply:?}") };
    let root = resolved_workspace_uri.to_path().unwrap();
    let name = |path: PathBuf| path.strip_prefix(&root).unwrap_or(&path).display().to_string();
    let place = |location: &symwalk::seam::Location| {
        let Position { line, character } = location.range.start;
        format!("{}:{line}:{character}", location.uri.to_path().map_or(location.uri.to_string(), name))
    };
    locations.iter().map(place).collect()
}

/// Waits for a condition while the provider's tasks run.
pub async fn until(what: &str, mut condition: impl FnMut() -> bool) {
    let met = tokio::time::timeout(PATIENCE, async {
        while !condition() {
            tokio::time::sleep(Duration::from_millis(2)).await;
        }
    });
    assert!(met.await.is_ok(), "gave up waiting for {what}");
}
