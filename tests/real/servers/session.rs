//! One real server on one copy of a project.

use std::collections::BTreeMap;
use std::fs;
use std::sync::Arc;
use std::time::{Duration, Instant};

use symwalk::seam::{
    Cancel, Error, Events, Mapping, Operation, Provider, ProviderId, QueryResult, Reply, Request, ServerEventKind,
};
use symwalk::stdio::{Settings, StdioProvider};
use symwalk::text::{self, Offset, Text, identifiers};
use symwalk::workspace::Reach;
use tokio::sync::broadcast::error::RecvError;

use super::languages::{Language, Spot};
use crate::support::Workspace;

/// Enough for the slowest server on a loaded machine.
const LIMIT: Duration = Duration::from_secs(180);

pub struct Session {
    pub workspace: Workspace,
    language: &'static Language,
    provider: Arc<StdioProvider>,
    /// The server's process group.
    group: Arc<std::sync::Mutex<u32>>,
}

/// The name under the cursor.
pub fn name((_, text): Spot) -> &'static str {
    let rest = text.split_once("$0").unwrap().1;
    &rest[identifiers(rest).next().unwrap()]
}

impl Session {
    pub fn new(workspace: Workspace, language: &'static Language, settings: &Settings) -> Self {
        let (id, events) = (ProviderId::new("real"), Events::default());
        let mapping = Mapping::new(id.clone(), language.extensions.iter().copied()).unwrap();
        let settings = Settings { cache: Some(workspace.outside("cache")), ..settings.clone() };
        let provider = StdioProvider::new(id, &mapping, settings, Reach::Root, events.clone());
        let group = Arc::new(std::sync::Mutex::new(0));
        let (mut events, latest, began) = (events.subscribe(), group.clone(), Instant::now());
        // The runner shows this trace only for a test that fails.
        tokio::spawn(async move {
            loop {
                let event = match events.recv().await {
                    Ok(event) => event,
                    Err(RecvError::Lagged(_)) => continue,
                    Err(RecvError::Closed) => return,
                };
                let at = (event.at - began).as_millis();
                match event.kind {
                    ServerEventKind::Spawned { pid, .. } => *latest.lock().unwrap() = pid,
                    ServerEventKind::Wire { direction, body, .. } => println!("{at:6} {direction:?} {body:.260}"),
                    kind @ (ServerEventKind::State(_) | ServerEventKind::QueryEnded { .. }) => {
                        println!("{at:6} {kind:?}")
                    }
                    _ => {}
                }
            }
        });
        Self { workspace, language, provider, group }
    }

    /// Locations come sorted, since their order carries no meaning.
    pub async fn ask(&self, operation: Operation, (file, marked): Spot) -> Result<Reply, Error> {
        let text = self.text(file);
        let at = text.as_str().find(&marked.replace("$0", "")).unwrap() + marked.find("$0").unwrap();
        let workspace_root = self.workspace.root().into();
        let request =
            Request { operation, file_path: file.into(), position: text.position(Offset(at)), workspace_root };
        let cancel = Cancel::default().with_timeout(LIMIT);
        let mut reply = self.provider.query(&request, self.language.extensions[0].1, &cancel).await?;
        if let QueryResult::Locations { locations, .. } = &mut reply.result {
            locations.sort_by_key(|location| (location.uri.to_path(), location.range));
        }
        Ok(reply)
    }

    /// How many references each file has. Each must cover the name, or a macro that expands to it.
    pub async fn references(&self) -> BTreeMap<String, usize> {
        let result = self.ask(Operation::FindReferences, self.language.usage).await.unwrap().result;
        let QueryResult::Locations { locations, .. } = &result else { panic!("{result:?}") };
        for location in locations {
            let text = self.text(location.uri.to_path().unwrap().to_str().unwrap());
            let covered = text.slice(location.range);
            assert!([name(self.language.usage), "luaV_fastgeti"].contains(&covered), "{covered:?} at {location:?}");
        }
        self.files(&result)
    }

    pub fn files(&self, result: &QueryResult) -> BTreeMap<String, usize> {
        let mut files = BTreeMap::new();
        if let QueryResult::Locations { locations, .. } = result {
            for path in locations.iter().map(|location| location.uri.to_path().unwrap()) {
                let name = path.strip_prefix(self.workspace.root()).unwrap_or(&path);
                *files.entry(name.display().to_string()).or_default() += 1;
            }
        }
        files
    }

    /// Stands for "a minute later": the server has used next to no CPU for a second and a half.
    pub async fn until_idle(&self) {
        let (began, mut before) = (Instant::now(), self.ticks());
        loop {
            tokio::time::sleep(Duration::from_millis(1500)).await;
            let now = self.ticks();
            if now.abs_diff(std::mem::replace(&mut before, now)) < 8 || began.elapsed() > Duration::from_secs(60) {
                return;
            }
        }
    }

    pub async fn restart(&self) {
        self.provider.restart().await;
    }

    pub async fn end(&self) {
        self.provider.shutdown().await;
        assert_eq!(self.members().filter(|fields| fields[0] != "Z").count(), 0, "a process is left");
    }

    fn text(&self, file: &str) -> Text {
        text::read(&self.workspace.path(file), u64::MAX).unwrap_or_else(|error| panic!("{file} {error}"))
    }

    fn ticks(&self) -> u64 {
        self.members().flat_map(|fields| fields[11..15].to_vec()).map(|ticks| ticks.parse::<u64>().unwrap()).sum()
    }

    /// The fields of each member's `stat`, from its state on.
    fn members(&self) -> impl Iterator<Item = Vec<String>> {
        let group = self.group.lock().unwrap().to_string();
        let stats =
            fs::read_dir("/proc").unwrap().flatten().flat_map(|entry| fs::read_to_string(entry.path().join("stat")));
        let fields = |stat: String| Some(stat.rsplit_once(") ")?.1.split(' ').map(String::from).collect::<Vec<_>>());
        stats.filter_map(fields).filter(move |fields| fields[2] == group)
    }
}
