//! Finding a picker's items, and sending them in batches as they are found.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use parking_lot::Mutex;
use regex::Regex;
use symwalk::language::{Language, is_test_path};
use symwalk::os::memory;
use symwalk::seam::Position;
use symwalk::syntax::{Effort, Kind, Outline, Symbol};
use symwalk::text::{self, Offset};
use symwalk::workspace::{self, is_too_wide};

use super::item::{Batch, Gathering, Goal, Item};
use crate::explorer::highlight::language_of;
use crate::explorer::place::Target;
use crate::explorer::store::{Document, Excerpt, depth, full_name, parent_name, symbol_above};
use crate::explorer::work::{Job, Jobs, Work};

/// Most projects are done within this time, and so arrive whole and in order.
const FIRST_BATCH: Duration = Duration::from_millis(20);
const LATER_BATCHES: Duration = Duration::from_millis(60);
const MAX_ITEMS: (usize, &str) = (1_000_000, "stopped at 1,000,000");
const MAX_TEXT_HITS: (usize, &str) = (10_000, "stopped at 10,000");
const HEAD_BYTES: usize = 120;
const MAX_SEARCHED_BYTES: u64 = 32 << 20;

pub enum Gather {
    Files,
    Symbols,
    Logs,
    /// The text itself, and what to look for if no line holds it.
    Text(Regex, Option<Regex>),
}

struct Batcher<'a> {
    work: &'a Work<Batch>,
    limit: (usize, &'static str),
    pending: Mutex<Pending>,
}

struct Pending {
    /// Each file's items, under its path.
    files: Vec<(Arc<Path>, Vec<Item>)>,
    count: usize,
    due: Instant,
}

impl Batcher<'_> {
    /// False once no more are wanted.
    fn add(&self, path: Arc<Path>, mut items: Vec<Item>) -> bool {
        let mut pending = self.pending.lock();
        items.truncate(self.limit.0 - pending.count);
        pending.count += items.len();
        pending.files.extend((!items.is_empty()).then_some((path, items)));
        if !pending.files.is_empty() && Instant::now() > pending.due {
            self.send(&mut pending, Gathering::More);
        }
        if pending.count == self.limit.0 {
            self.work.cancel.give_up();
        }
        self.work.cancel.reason().is_none()
    }

    fn send(&self, pending: &mut Pending, progress: Gathering) {
        let mut files = std::mem::take(&mut pending.files);
        files.sort_unstable_by(|a, b| a.0.as_os_str().cmp(b.0.as_os_str()));
        let mut items: Vec<_> = files.into_iter().flat_map(|(_, items)| items).collect();
        items.sort_by_key(|item| item.name.starts_with('.') && item.lead.is_empty());
        self.work.outlet.send(Batch { items, progress, start: None });
        pending.due = Instant::now() + LATER_BATCHES;
    }
}

pub fn start(what: Gather, jobs: &Jobs) -> Job<Batch> {
    jobs.blocking(move |work| {
        run(&what, &work);
        memory::release_freed();
    })
}

/// The symbols of one file, starting at the one that the reader is in.
pub fn outline(here: Target, document: Arc<Document>, jobs: &Jobs) -> Job<Batch> {
    jobs.compute(move |world| {
        let Some(outline) = world.syntax().outline(&here.path, document.text(), Effort::Requested) else {
            let progress = Gathering::Refused("There is no outline for this kind of file.");
            return Batch { items: Vec::new(), progress, start: None };
        };
        let mut counts = HashMap::<_, usize>::new();
        outline
            .symbols
            .iter()
            .for_each(|symbol| *counts.entry((&symbol.name, &symbol.owner, symbol.parent)).or_default() += 1);
        let name = |symbol: &Symbol| match counts[&(&symbol.name, &symbol.owner, symbol.parent)] {
            1 => full_name(symbol),
            _ => distinguished(symbol, &document),
        };
        let item = |(index, symbol): (usize, &Symbol)| {
            let (at, kind) = (symbol.name_range.start, symbol.kind.to_string());
            Item {
                lead: "  ".repeat(depth(&outline, index)).into(),
                detail: format!("{}{kind:9} {:4}", parent_name(&outline, symbol), at.line + 1).into(),
                ..Item::new(name(symbol), Goal::Place(Target { path: here.path.clone(), at }))
            }
        };
        let items = outline.symbols.iter().enumerate().map(item).collect();
        Batch { items, progress: Gathering::Done, start: Some(symbol_above(&outline, here.at.line)) }
    })
}

fn run(what: &Gather, work: &Work<Batch>) {
    let (world, root) = (&work.world, work.world.root());
    let limit = if matches!(what, Gather::Text(..)) { MAX_TEXT_HITS } else { MAX_ITEMS };
    let pending = Mutex::new(Pending { files: Vec::new(), count: 0, due: Instant::now() + FIRST_BATCH });
    let batcher = Batcher { work, limit, pending };
    let relative = |path: &Path| path.strip_prefix(root).unwrap_or(path).to_string_lossy().into_owned();
    let file = |path: PathBuf| {
        let target = Target { path: path.into(), at: Position::default() };
        batcher.add(target.path.clone(), vec![Item::new(relative(&target.path), Goal::Place(target))])
    };

    let mut progress = Gathering::Done;
    match what {
        // The picker opens by itself in such a folder, and nobody asked to have all of it walked.
        Gather::Files if is_too_wide(root) => {
            let entries = workspace::walker(root).hidden(true).max_depth(Some(2)).build().flatten();
            entries.filter(|entry| entry.path().is_file()).all(|entry| file(entry.into_path()));
            progress = Gathering::Cut("two levels only: not a project");
        }
        Gather::Files => world.files(&file),
        Gather::Text(text, regex) => {
            let search = |pattern| {
                world.files(&|path| {
                    let path: Arc<Path> = path.into();
                    batcher.add(path.clone(), lines_with(pattern, &path, &relative(&path)))
                })
            };
            search(text);
            if let Some(regex) = regex.as_ref().filter(|_| batcher.pending.lock().count == 0) {
                search(regex);
                progress = Gathering::AsRegex;
            }
        }
        Gather::Symbols => world.syntax().project_symbols(root, &work.cancel, &|path, outline| {
            let (name, path): (_, Arc<Path>) = (relative(path), path.into());
            let is_minor = is_minor(Path::new(&name));
            let item = |symbol: &Symbol| Item {
                lead: format!("{:7} ", symbol.kind.to_string()).into(),
                detail: format!("{name}:{}", symbol.name_range.start.line + 1).into(),
                is_minor,
                ..Item::new(
                    qualified(outline, symbol),
                    Goal::Place(Target { path: path.clone(), at: symbol.name_range.start }),
                )
            };
            batcher.add(path.clone(), outline.symbols.iter().map(item).collect());
        }),
        Gather::Logs => {
            let item = |log: symwalk::log::DiscoveredLog| Item {
                lead: format!("{:>11}  ", age(log.time)).into(),
                ..Item::new(log.title.unwrap_or_else(|| log.path.display().to_string()), Goal::Log(log.path))
            };
            batcher.add(root.into(), symwalk::log::discover(root).into_iter().map(item).collect());
        }
    }
    let mut pending = batcher.pending.lock();
    let progress = if pending.count == limit.0 { Gathering::Cut(limit.1) } else { progress };
    batcher.send(&mut pending, progress);
}

/// With the type or the function around it.
fn qualified(outline: &Outline, symbol: &Symbol) -> String {
    let parent = symbol
        .parent
        .map(|parent| &outline.symbols[parent])
        .filter(|it| it.kind != Kind::Module && symbol.owner.is_none());
    parent.map_or_else(|| full_name(symbol), |parent| format!("{}.{}", parent.name, symbol.name))
}

/// Tests, vendored code and headers, which mostly hold prototypes.
fn is_minor(file: &Path) -> bool {
    let is_vendored =
        file.iter().any(|part| ["deps", "vendor", "third_party", "external"].iter().any(|name| part == *name));
    is_vendored || is_test_path(file) || Language::of(file).is_some_and(|language| language.is_header(file))
}

/// What tells a symbol from its namesakes in one file: a function's parameters, or the whole head of a block of methods.
fn distinguished(symbol: &Symbol, document: &Document) -> String {
    let head = |from: Position| {
        let rest = &document.line(from.line)[document.spot(from).byte..];
        rest[..rest.floor_char_boundary(HEAD_BYTES)].split(['{', ';']).next().unwrap_or_default().trim_end().to_owned()
    };
    match symbol.kind {
        Kind::Impl => head(symbol.range.start),
        kind if kind.is_function() => full_name(symbol) + &head(symbol.name_range.end),
        _ => full_name(symbol),
    }
}

/// One item for each line that matches.
fn lines_with(pattern: &Regex, path: &Arc<Path>, name: &str) -> Vec<Item> {
    let Ok(text) = text::read(path, MAX_SEARCHED_BYTES) else { return Vec::new() };
    let (mut items, mut from, language) = (Vec::new(), 0, language_of(path));
    while let Some(found) = pattern.find_at(text.as_str(), from).filter(|_| items.len() < MAX_TEXT_HITS.0) {
        let at = text.position(Offset(found.start()));
        let start = text.line_start(at.line).0;
        let Excerpt { snippet, mark } =
            Excerpt::of(text.line(at.line), found.start() - start..found.end() - start, &language);
        items.push(Item {
            lead: format!("{name}:{}  ", at.line + 1).into(),
            mark: mark.start as u16..mark.end as u16,
            ..Item::new(&*snippet.text, Goal::Place(Target { path: path.clone(), at }))
        });
        from = text.line_start(at.line + 1).0;
    }
    items
}

pub fn age(time: SystemTime) -> String {
    match time.elapsed().unwrap_or_default().as_secs() / 60 {
        0 => "just now".into(),
        minutes @ ..120 => format!("{minutes} min ago"),
        minutes @ ..2880 => format!("{} h ago", minutes / 60),
        minutes => format!("{} days ago", minutes / 1440),
    }
}
