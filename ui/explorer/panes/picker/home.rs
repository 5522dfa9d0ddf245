//! What the first screen offers before anything is typed.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use indicatif::DecimalBytes;
use symwalk::navigate::Overview;
use symwalk::seam::Position;
use symwalk::workspace::is_too_wide;

use super::gather::age;
use super::item::{Batch, Gathering, Goal, Item};
use crate::explorer::paint::count;
use crate::explorer::place::Target;
use crate::explorer::saved::Kept;
use crate::explorer::work::{Job, Jobs};

const TRAILS: usize = 3;
const RECENT_PLACES: usize = 4;
const ENTRY_POINTS: usize = 6;
/// The tree goes as deep as it can within this many rows.
const FOLDER_ROWS: usize = 40;

fn item(section: &str, name: String, detail: String, goal: Goal) -> Item {
    Item { lead: format!("{section:9}").into(), detail: detail.into(), ..Item::new(name, goal) }
}

/// What is quick to find comes in a batch of its own.
pub fn start(jobs: &Jobs) -> Job<Batch> {
    jobs.blocking(|work| {
        let root = work.world.root();
        let place = |file: &Path, at| Goal::Place(Target { path: root.join(file).into(), at });
        let mut items = earlier(work.world.trails().map(|folder| folder.list().0).unwrap_or_default(), root);
        let readme = Overview::readme(root).and_then(|file| Some((file.file_name()?.to_string_lossy().into(), file)));
        items
            .extend(readme.map(|(name, file)| item("read me", name, String::new(), place(&file, Position::default()))));
        work.outlet.send(Batch { items, progress: Gathering::More, start: None });
        let Overview { entry_points, folders } =
            if is_too_wide(root) { Overview::default() } else { Overview::of(root, &work.cancel) };
        let more = entry_points.len().saturating_sub(ENTRY_POINTS);
        let entry = |(index, (file, at)): (usize, &(std::path::PathBuf, Position))| {
            let detail = if more > 0 && index + 1 == ENTRY_POINTS { format!("and {more} more") } else { String::new() };
            item(
                if index == 0 { "starts" } else { "" },
                format!("{}:{}", file.display(), at.line + 1),
                detail,
                place(file, *at),
            )
        };
        let mut items = Vec::from_iter(entry_points.iter().take(ENTRY_POINTS).enumerate().map(entry));
        // A folder that holds nothing but one other shares its row.
        let is_passage = |folder: &Path| {
            folders
                .range(folder.to_owned()..)
                .nth(1)
                .is_some_and(|(next, size)| next.parent() == Some(folder) && *size == folders[folder])
        };
        let rows = Vec::from_iter(folders.iter().filter(|(folder, _)| {
            !is_passage(folder) && !folder.iter().any(|part| part.to_string_lossy().starts_with('.'))
        }));
        let above = |folder: &Path| {
            Vec::from_iter(
                folder
                    .ancestors()
                    .skip(1)
                    .filter(|it| folders.contains_key(*it) && !is_passage(it))
                    .map(Path::to_owned),
            )
        };
        let depths = Vec::from_iter(rows.iter().map(|(folder, _)| above(folder).len()));
        let deepest = (1..4)
            .take_while(|depth| depths.iter().filter(|it| *it <= depth).count() <= FOLDER_ROWS)
            .last()
            .unwrap_or(0);
        for (index, ((folder, size), depth)) in
            rows.iter().zip(depths).filter(|(_, depth)| *depth <= deepest).enumerate()
        {
            let own = above(folder).first().and_then(|parent| folder.strip_prefix(parent).ok()).unwrap_or(folder);
            let detail = format!("{}  {:>9}", count(size.files, "file"), DecimalBytes(size.bytes).to_string());
            let name = format!("{}{}/", "  ".repeat(depth), own.display());
            items.push(item(
                if index == 0 { "folders" } else { "" },
                name,
                detail,
                Goal::Folder(format!("{}/", folder.display())),
            ));
        }
        work.outlet.send(Batch { items, progress: Gathering::Done, start: None });
    })
}

fn earlier(mut kept: Vec<Kept>, root: &Path) -> Vec<Item> {
    let trail = |kept: &Kept| {
        let stops = &kept.trail.stops;
        let name = format!("{} … {}", stops[0].name, stops[kept.trail.current].name);
        let goal = Goal::Trail(Arc::new(kept.clone()), stops[kept.trail.current].place.target(root));
        item("continue", name, format!("{} · {}", count(stops.len(), "stop"), age(kept.saved_at)), goal)
    };
    let mut items = Vec::from_iter(kept.iter().filter(|it| it.trail.is_worth_continuing()).take(TRAILS).map(trail));
    kept.sort_by_key(|it| std::cmp::Reverse(it.saved_at));
    let stops =
        kept.iter().flat_map(|it| [&it.trail.stops[it.trail.current]].into_iter().chain(it.trail.stops.iter().rev()));
    let mut files = HashSet::new();
    let stops = stops
        .filter(|stop| files.insert(&stop.place.path) && root.join(&stop.place.path).is_file())
        .take(RECENT_PLACES);
    items.extend(stops.enumerate().map(|(index, stop)| {
        let name = format!("{}:{}", stop.place.path.display(), stop.place.cursor.line);
        item(if index == 0 { "recent" } else { "" }, name, stop.name.clone(), Goal::Place(stop.place.target(root)))
    }));
    items
}
