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
        "| Project | Server | Tree | Functions | Sites | Found | Wrong | Not judged | Found by name | Wrong by name |\n\
         |---|---|---|---|---|---|---|---|---|---|"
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
            println!("{start} | the server lacks outgoingCalls | | | | | |");
            continue;
        }
        let (found, wrong, unjudged) = scorer.score(direction, Mode::Complete).await;
        let (found_by_name, wrong_by_name, _) = scorer.score(direction, Mode::ByName).await;
        println!("{start} | {} | {found} | {wrong} | {unjudged} | {found_by_name} | {wrong_by_name} |", found.whole);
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
    /// The share of the hierarchy's sites that are given, the share of the direct calls that it lacks, and how many
    /// direct calls it cannot judge.
    async fn score(&self, direction: Direction, mode: Mode) -> (Share, Share, usize) {
        let (mut found, mut wrong, mut unjudged) = (Share::default(), Share::default(), 0);
        for case in &self.truth.cases {
            let Some(theirs) = expected(case, direction) else { continue };
            let title = format!("{mode:?} {} of {} at {}", direction.noun(), case.function.word, case.function.place());
            let ours = self.given(&case.function, direction, &mode).await.unwrap_or_else(|error| {
                eprintln!("{title}: {}", error.headline());
                Vec::new()
            });
            // pyright gives one site several callees, such as a property's getter and its setter.
            for same in theirs.chunk_by(|a, b| (&a.file, a.range) == (&b.file, b.range)) {
                let is_found = same.iter().any(|site| ours.iter().any(|own| self.is_same(&own.site, site)));
                found.count(is_found);
                if self.misses && !is_found {
                    println!("missed: {title}: {}", self.show(&same[0]));
                }
            }
            for Given { site, .. } in ours.iter().filter(|own| own.is_direct) {
                let is_wrong = !theirs.iter().any(|their| self.is_same(site, their));
                if is_wrong && self.is_beyond_hierarchy(site) {
                    unjudged += 1;
                    continue;
                }
                wrong.count(is_wrong);
                if self.misses && is_wrong {
                    println!("wrong: {title}: {}", self.show(site));
                }
            }
        }
        (found, wrong, unjudged)
    }

    /// rust-analyzer's outgoing calls leave out a macro, and all that is among its arguments.
    fn is_beyond_hierarchy(&self, site: &Site) -> bool {
        let text = &self.project.files[&site.file];
        let (before, after) = text.as_str().split_at(text.offset(site.range.end).0);
        let mut depth = 0;
        let opens_macro = |(at, byte): (usize, u8)| {
            depth += i32::from(b")]}".contains(&byte)) - i32::from(b"([{".contains(&byte));
            let is_open = depth < 0;
            depth = depth.max(0);
            is_open && before[..at].strip_suffix('!').is_some_and(|name| name.ends_with(char::is_alphanumeric))
        };
        let function = before.rfind(" fn ").unwrap_or(0);
        self.truth.server == "rust-analyzer"
            && site.callee.is_some()
            && (after.starts_with('!') || before.bytes().enumerate().skip(function).rev().any(opens_macro))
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
            // A prototype or an overload's signature stands for the body.
            let may_be_signature = match self.truth.server.as_str() {
                "clangd" => true,
                "pyright" | "typescript-language-server" => file == their_file && their_name.start < name.start,
                _ => false,
            };
            let is_namesake =
                self.project.files[file].slice(*name) == self.project.files[their_file].slice(*their_name);
            (may_be_signature && is_namesake) || (file == their_file && name.start.line == their_name.start.line)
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
