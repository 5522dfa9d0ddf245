//! The files that are on screen or were lately. Each is read by a job, so no key waits for the disk.

use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;
use symwalk::text::ReadError;

use super::document::Document;
use crate::explorer::work::{Job, Jobs};

const KEPT_FILES: usize = 16;
const KEPT_BYTES: usize = 32 << 20;
/// A preview waits while this many files are being read, so that passing over large ones does not fill the memory.
const READ_AT_ONCE: usize = 2;

type Reading = Result<Arc<Document>, ReadError>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Need {
    Read,
    Preview,
}

#[derive(Default)]
struct Entry {
    /// It stays while a newer one is read.
    reading: Option<Reading>,
    job: Option<Job<Reading>>,
    is_wanted: bool,
}

/// The most recently wanted comes last.
#[derive(Default)]
pub struct Files(IndexMap<Arc<Path>, Entry>);

impl Files {
    pub fn get(&self, path: &Path) -> Option<&Arc<Document>> {
        self.0.get(path)?.reading.as_ref()?.as_ref().ok()
    }

    pub fn failure(&self, path: &Path) -> Option<&ReadError> {
        self.0.get(path)?.reading.as_ref()?.as_ref().err()
    }

    pub fn is_unread(&self, path: &Path) -> bool {
        self.0.get(path).is_none_or(|entry| entry.reading.is_none())
    }

    pub fn insert(&mut self, path: Arc<Path>, document: Arc<Document>, jobs: &Jobs) {
        let followed = path.clone();
        drop(jobs.compute(move |world| world.follow(&followed)));
        self.0.insert(path, Entry { reading: Some(Ok(document)), job: None, is_wanted: true });
    }

    /// Keeps a file for now, and has it read if it is not yet. Panes call this each time that they settle.
    pub fn want(&mut self, path: &Arc<Path>, need: Need, jobs: &Jobs) {
        let has_room = need == Need::Read || self.0.values().filter(|entry| entry.job.is_some()).count() < READ_AT_ONCE;
        let known = self.0.shift_remove(path);
        if let Some(entry) =
            known.or_else(|| has_room.then(|| Entry { job: Some(read(path, None, jobs)), ..Entry::default() }))
        {
            self.0.insert(path.clone(), Entry { is_wanted: true, ..entry });
        }
    }

    /// Takes in what has been read, and lets go of the oldest files. Gives those whose text has changed.
    pub fn poll(&mut self) -> Vec<Arc<Path>> {
        let mut changed = Vec::new();
        for (path, entry) in &mut self.0 {
            let Some(new) = Job::finish(&mut entry.job) else { continue };
            if let (Some(Ok(old)), Ok(new)) = (&entry.reading, &new) {
                changed.extend((!Arc::ptr_eq(old, new)).then(|| path.clone()));
            }
            entry.reading = Some(new);
        }
        let size = |entry: &Entry| entry.reading.iter().flatten().map(|it| it.text().as_str().len()).sum::<usize>();
        let (mut files, mut bytes) = (self.0.len(), self.0.values().map(size).sum::<usize>());
        self.0.retain(|_, entry| {
            let is_kept = std::mem::take(&mut entry.is_wanted)
                || entry.job.is_some()
                || (files <= KEPT_FILES && bytes <= KEPT_BYTES);
            if !is_kept {
                (files, bytes) = (files - 1, bytes - size(entry));
            }
            is_kept
        });
        changed
    }

    /// Reads the changed files that are in use again, and forgets the others.
    pub fn outdate(&mut self, has_changed: impl Fn(&Path) -> bool, jobs: &Jobs) {
        self.0.retain(|path, entry| entry.is_wanted || !has_changed(path));
        for (path, entry) in self.0.iter_mut().filter(|(path, _)| has_changed(path)) {
            entry.job = Some(read(path, entry.reading.iter().flatten().next().cloned(), jobs));
        }
    }
}

/// Gives `old` itself if the text is the same.
fn read(path: &Arc<Path>, old: Option<Arc<Document>>, jobs: &Jobs) -> Job<Reading> {
    let path = path.clone();
    jobs.compute(move |world| {
        world.follow(&path);
        let text = world.read(&path)?;
        Ok(old.filter(|old| **old.text() == text).unwrap_or_else(|| Document::new(&path, text).into()))
    })
}
