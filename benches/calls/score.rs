//! Scores one level of callers and of callees against a call hierarchy.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use symwalk::host::{Host, Mode, Options, Purpose, Wait};
use symwalk::navigate::{Direction, Walker};
use symwalk::seam::{Cancel, Error};
use symwalk::tool::Cursor;

use crate::Result;
use crate::sample::{Project, Sample};
use crate::share::Share;
use crate::truth::{Case, Site, Truth};

pub fn print_header() {
    println!(
        "| Project | Server | Tree | Functions | Sites | Found | Wrong | Found by name | Wrong by name |\n\
         |---|---|---|---|---|---|---|---|---|"
    );
}

pub async fn print_rows(project: &Project, truth: &Truth, misses: bool) -> Result<()> {
    let config = Some(Path::new(env!("CARGO_MANIFEST_DIR")).join("cordis.yml"));
    let options = Options { config, wait: Wait::AtMost(Duration::from_secs(600)), ..Options::default() };
    let host = Host::open(options, project.root.clone(), Purpose::Command)?;
    let scorer = Scorer { host: &host, project, truth, misses };
    for direction in [Direction::Callers, Direction::Callees] {
        let start = format!("| {} | {} | {} | {}", project.name(), truth.server, direction.noun(), truth.cases.len());
        if truth.cases.iter().all(|case| expected(case, direction).is_none()) {
            println!("{start} | the server lacks outgoingCalls | | | | |");
            continue;
        }
        let (found, wrong) = scorer.score(direction, Mode::Complete).await;
        let (found_by_name, wrong_by_name) = scorer.score(direction, Mode::ByName).await;
        println!("{start} | {} | {found} | {wrong} | {found_by_name} | {wrong_by_name} |", found.whole);
    }
    host.shutdown().await;
    Ok(())
}

fn expected(case: &Case, direction: Direction) -> Option<&[Site]> {
    match direction {
        Direction::Callers => Some(&case.incoming),
        Direction::Callees => case.outgoing.as_deref(),
    }
}

/// A site that symwalk gives.
struct Given {
    site: Site,
    /// It is said to be a direct call: not a value, not through another method, and confirmed if there is a server.
    is_direct: bool,
}

struct Scorer<'a> {
    host: &'a Host,
    project: &'a Project,
    truth: &'a Truth,
    misses: bool,
}

impl Scorer<'_> {
    /// The share of the hierarchy's sites that are given, and the share of the direct calls that it lacks.
    async fn score(&self, direction: Direction, mode: Mode) -> (Share, Share) {
        let (mut found, mut wrong) = (Share::default(), Share::default());
        for case in &self.truth.cases {
            let Some(theirs) = expected(case, direction) else { continue };
            let title = format!("{mode:?} {} of {} at {}", direction.noun(), case.function.word, case.function.place());
            let ours = self.given(&case.function, direction, &mode).await.unwrap_or_else(|error| {
                eprintln!("{title}: {}", error.headline());
                Vec::new()
            });
            for site in theirs {
                let is_found = ours.iter().any(|own| self.is_same(&own.site, site));
                found.count(is_found);
                if self.misses && !is_found {
                    println!("missed: {title}: {}", self.show(site));
                }
            }
            for Given { site, .. } in ours.iter().filter(|own| own.is_direct) {
                let is_wrong = !theirs.iter().any(|their| self.is_same(site, their));
                wrong.count(is_wrong);
                if self.misses && is_wrong {
                    println!("wrong: {title}: {}", self.show(site));
                }
            }
        }
        (found, wrong)
    }

    async fn given(&self, of: &Sample, direction: Direction, mode: &Mode) -> std::result::Result<Vec<Given>, Error> {
        let (root, mut given) = (&self.project.root, Vec::new());
        let mut walker = Walker::new(self.host, mode.clone(), &Cancel::default());
        let item = walker.start(&Arc::from(root.join(&of.file)), of.position).await?;
        let inside = |file: &Path| {
            file.strip_prefix(root).ok().filter(|file| self.project.files.contains_key(*file)).map(Path::to_owned)
        };
        for edge in walker.hops(direction, &[item]).await?.into_iter().flat_map(|hop| hop.edges) {
            let Some(other) = inside(&edge.item.file) else { continue };
            let callee = (direction == Direction::Callees).then_some((other, edge.item.range));
            for site in &edge.sites {
                let Some(file) = inside(&site.file) else { continue };
                let is_direct = !site.is_value && site.via.is_none() && (site.is_confirmed || *mode == Mode::ByName);
                given.push(Given { site: Site { file, range: site.range, callee: callee.clone() }, is_direct });
            }
        }
        Ok(given)
    }

    /// Some servers give the receiver along with the name, so only the ends are compared.
    fn is_same(&self, ours: &Site, theirs: &Site) -> bool {
        let is_same_callee = ours.callee.iter().zip(&theirs.callee).all(|((file, name), (their_file, their_name))| {
            // In C, a prototype stands for its body.
            let is_prototype = self.truth.server == "clangd"
                && self.project.files[file].slice(*name) == self.project.files[their_file].slice(*their_name);
            is_prototype || (file == their_file && name.start.line == their_name.start.line)
        });
        ours.file == theirs.file && ours.range.end == theirs.range.end && is_same_callee
    }

    fn show(&self, Site { file, range, callee }: &Site) -> String {
        let text = &self.project.files[file];
        let line: String = text.line(range.end.line).trim().chars().take(100).collect();
        let callee = callee.iter().map(|(file, name)| format!(" -> {}:{}", file.display(), Cursor::from(name.start)));
        let name = text.slice(*range).lines().last().unwrap_or_default().trim();
        format!("{}:{} `{name}`{}: {line}", file.display(), Cursor::from(range.start), String::from_iter(callee))
    }
}
