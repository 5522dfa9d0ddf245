//! The real servers' answers, asked once and kept.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use symwalk::host::{Asking, Host, Mode, Options, Purpose, Wait};
use symwalk::seam::{Code, Error, Operation, Position, Range};
use symwalk::tool::Call;

use crate::Fallible;
use crate::sample::{Project, Sample};

/// Part of each file's name: raise it when the way of sampling or the stored form changes.
const VERSION: u32 = 1;
/// Identifiers drawn for each one wanted: many are declarations, or are declared outside the project.
const DRAWS: usize = 6;
const BATCH: usize = 150;

/// A path inside the root, and a range.
pub type Place = (PathBuf, Range);

#[derive(Serialize, Deserialize)]
pub struct Truth {
    pub server: String,
    pub cases: Vec<Case>,
}

/// A use of a name that the server finds declared elsewhere in the project.
#[derive(Serialize, Deserialize)]
pub struct Case {
    pub sample: Sample,
    pub definitions: Vec<Place>,
    pub references: Vec<Place>,
}

/// Whether a server's range is that of the name at `start`: some take in the star of `*args`, or an import's quotes.
pub fn covers(range: Range, start: Position) -> bool {
    range.start == start || (range.start.line == range.end.line && range.contains(start))
}

/// The locations of an answer that lie in the project's sources, in order.
pub async fn ask(
    (host, mode): (&Host, Mode),
    project: &Project,
    sample: &Sample,
    operation: Operation,
) -> Result<Vec<Place>, Error> {
    let call = Call::new(operation, &sample.file, sample.position.into());
    let answer = host.ask(&call, Asking::aside(mode)).await?;
    let places = answer.result.locations().iter().filter_map(|location| {
        Some((location.uri.to_path()?.strip_prefix(&project.root).ok()?.to_owned(), location.range))
    });
    Ok(places.filter(|(file, _)| project.files.contains_key(file)).collect())
}

pub async fn load_or_ask(project: &Project, seed: u64, count: usize, cache: &Path) -> Fallible<Truth> {
    let file = cache.join(format!("v{VERSION}-{}-{:x}-{seed}-{count}.json", project.name(), project.fingerprint()));
    if let Ok(stored) = fs::read(&file) {
        return Ok(serde_json::from_slice(&stored)?);
    }
    let config = Some(Path::new(env!("CARGO_MANIFEST_DIR")).join("cordis.yml"));
    let host = Host::open(
        Options { config, wait: Wait::AtMost(Duration::from_secs(600)), ..Options::default() },
        project.root.clone(),
        Purpose::Command,
    )?;
    let truth = ask_server(&host, project, seed, count).await;
    host.shutdown().await;
    let truth = truth?;
    fs::create_dir_all(cache)?;
    fs::write(file, serde_json::to_vec(&truth)?)?;
    Ok(truth)
}

async fn ask_server(host: &Host, project: &Project, seed: u64, count: usize) -> Fallible<Truth> {
    // Some servers answer with an error where there is nothing to find.
    let ask = async |sample: &Sample, operation| match ask((host, Mode::Raw), project, sample, operation).await {
        Err(error) if error.code == Code::ServerError => Ok(Vec::new()),
        answer => answer,
    };
    let samples = project.sample(seed, count * DRAWS)?;
    let server = host.provider_of(&samples.first().ok_or("the project has no source")?.file)?.to_string();
    let mut cases = Vec::new();
    for batch in samples.chunks(BATCH) {
        // File by file, which spares a server that parses on each open.
        let mut batch: Vec<_> = batch.iter().enumerate().collect();
        batch.sort_by_key(|(_, sample)| *sample);
        let mut found = Vec::new();
        for (drawn, sample) in batch {
            let definitions = ask(sample, Operation::GoToDefinition).await?;
            let is_itself = |(file, range): &Place| *file == sample.file && covers(*range, sample.position);
            if !definitions.is_empty() && !definitions.iter().any(is_itself) {
                let references = ask(sample, Operation::FindReferences).await?;
                found.push((drawn, Case { sample: sample.clone(), definitions, references }));
            }
        }
        found.sort_by_key(|(drawn, _)| *drawn);
        cases.extend(found.into_iter().map(|(_, case)| case));
        eprintln!("{}: {server} has answered for {} of {count}", project.name(), cases.len().min(count));
        if cases.len() >= count {
            break;
        }
    }
    cases.truncate(count);
    Ok(Truth { server, cases })
}
