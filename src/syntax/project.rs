//! The files that one query may read, and the mentions of a name in them.

use std::collections::{BTreeSet, HashMap};
use std::ffi::{OsStr, OsString};
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use indexmap::IndexSet;
use parking_lot::Mutex;
use rayon::prelude::*;

use super::cache::Cache;
use super::grammar::Grammar;
use super::mention::{Link, Mention};
use super::rules::Rules;
use super::site::Level;
use super::{MAX_BYTES, extract};
use crate::language::is_test_path;
use crate::seam::{Cancel, Location, Note, Uri};
use crate::text::{self, ReadError, Text};
use crate::workspace::{self, Source};

const KEPT_BYTES: usize = 100_000_000;

pub type File = Arc<Path>;
type Mentions = Arc<Vec<Mention>>;

/// A mention, with its file and the other mentions of its name there.
#[derive(Clone)]
pub struct Found {
    pub file: File,
    pub name: Arc<str>,
    pub all: Arc<Vec<Mention>>,
    pub index: usize,
}

impl Deref for Found {
    type Target = Mention;

    fn deref(&self) -> &Mention {
        &self.all[self.index]
    }
}

impl Found {
    pub fn sibling(&self, index: usize) -> Self {
        Self { index, ..self.clone() }
    }

    pub fn siblings(&self) -> impl Iterator<Item = Self> {
        (0..self.all.len()).map(|index| self.sibling(index))
    }

    pub fn is(&self, other: &Self) -> bool {
        self.at == other.at && self.file == other.file
    }

    pub fn location(&self) -> Location {
        Location { uri: Uri::from_path(&self.file), range: self.range }
    }
}

pub struct ProjectFiles<'a> {
    pub root: &'a Path,
    /// The file that is asked from.
    pub origin: File,
    pub grammar: &'static Grammar,
    pub rules: &'static Rules,
    pub cancel: &'a Cancel,
    cache: &'a Cache<Vec<Mention>>,
    files: OnceLock<Vec<File>>,
    folders: OnceLock<HashMap<PathBuf, Vec<File>>>,
    places: OnceLock<HashMap<OsString, Vec<PathBuf>>>,
    /// The files that were looked into one by one, so that the query sees one version of each.
    texts: Mutex<HashMap<File, Arc<Text>>>,
    /// What those files say of each name. The cache keeps nothing large, and would parse such a file at every step.
    looked_up: Mutex<HashMap<(File, String), Mentions>>,
    /// How many more bytes of the files that are searched may be kept.
    room: AtomicUsize,
    /// Why each file that could not be read was passed over.
    skipped: Mutex<BTreeSet<String>>,
    notes: Mutex<IndexSet<Note>>,
}

impl<'a> ProjectFiles<'a> {
    pub fn new(
        root: &'a Path,
        source: Source,
        grammar: &'static Grammar,
        cache: &'a Cache<Vec<Mention>>,
        cancel: &'a Cancel,
    ) -> Self {
        let notes = Mutex::new(source.decoding_note().into_iter().collect());
        let origin: File = source.path.into();
        let texts = Mutex::new(HashMap::from([(origin.clone(), Arc::new(source.text))]));
        Self {
            root,
            origin,
            grammar,
            rules: grammar.rules(),
            cancel,
            cache,
            files: OnceLock::new(),
            folders: OnceLock::new(),
            places: OnceLock::new(),
            texts,
            looked_up: Mutex::default(),
            room: AtomicUsize::new(0),
            skipped: Mutex::default(),
            notes,
        }
    }

    /// For work that searches the same files many times.
    pub fn keep_texts(&self) {
        self.room.store(KEPT_BYTES, Ordering::Relaxed);
    }

    pub fn note(&self, note: Note) {
        self.notes.lock().insert(note);
    }

    /// What limited the answer.
    pub fn into_notes(self) -> Vec<Note> {
        let (mut notes, skipped) = (Vec::from_iter(self.notes.into_inner()), self.skipped.into_inner());
        notes.extend(skipped.first().map(|first| Note::NotSearched { count: skipped.len(), first: first.clone() }));
        notes
    }

    /// Every file of the origin's family of languages, sorted. A local's query never asks for them.
    pub fn files(&self) -> &[File] {
        self.files.get_or_init(|| {
            let found = Mutex::new(vec![self.origin.clone()]);
            let add = |path: &Path| {
                // A link's target is found under its own name, or lies outside the root.
                if Grammar::of(path).is_some_and(|other| other.is_kin(self.grammar)) && !path.is_symlink() {
                    found.lock().push(path.into());
                }
                self.cancel.reason().is_none()
            };
            let folder = self.origin.parent().unwrap_or(self.root);
            let top = &workspace::checkout_of(&self.origin, self.root);
            if workspace::is_too_wide(self.root) {
                let (root, folder) = (workspace::shorten_home(self.root), workspace::shorten_home(top));
                self.note(Note::TooWideToSearch { root, folder });
            } else if !folder.starts_with(top) {
                self.note(Note::SearchedFromOutside);
            }
            if !workspace::is_too_wide(top) {
                workspace::files(top, |path| add(&path));
            }
            // The origin may be in a dependency, or in a folder that is ignored.
            if found.lock().iter().filter(|file| **file == self.origin).count() == 1 {
                folder.read_dir().into_iter().flatten().flatten().all(|entry| add(&entry.path()));
            }
            let mut files = found.into_inner();
            files.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
            files.dedup_by(|a, b| a.as_os_str() == b.as_os_str());
            files
        })
    }

    /// A file's path from the root, if it is under it.
    pub fn inside<'p>(&self, file: &'p Path) -> &'p Path {
        file.strip_prefix(self.root).unwrap_or(file)
    }

    /// Other code seldom means what a test declares.
    pub fn is_test(&self, file: &Path) -> bool {
        is_test_path(self.inside(file))
    }

    /// The files and folders that a module with this last name may be, the files without their extensions.
    pub fn places(&self, name: &OsStr) -> &[PathBuf] {
        let index = self.places.get_or_init(|| {
            let mut index: HashMap<_, Vec<PathBuf>> = HashMap::new();
            for (folder, files) in self.folders() {
                let package = folder.parent().filter(|_| folder.ends_with("src"));
                for place in files.iter().map(|file| stem(file)).chain([&**folder]).chain(package) {
                    index.entry(place.file_name().unwrap_or_default().to_owned()).or_default().push(place.into());
                }
            }
            index
        });
        index.get(name).map_or(&[], Vec::as_slice)
    }

    fn folders(&self) -> &HashMap<PathBuf, Vec<File>> {
        self.folders.get_or_init(|| {
            let mut folders: HashMap<_, Vec<File>> = HashMap::new();
            for files in self.files().chunk_by(|a, b| distance(a, b) == (0, 0)) {
                folders.entry(files[0].parent().unwrap_or(self.root).into()).or_default().extend_from_slice(files);
            }
            folders
        })
    }

    /// The files directly in a folder.
    pub fn files_in(&self, folder: &Path) -> Vec<File> {
        self.folders().get(folder).cloned().unwrap_or_default()
    }

    /// The files beside one, and itself.
    pub fn files_beside(&self, file: &Path) -> Vec<File> {
        self.files_in(file.parent().unwrap_or(file))
    }

    pub fn text(&self, file: &File) -> Option<Arc<Text>> {
        let text = self.read(file)?;
        Some(self.texts.lock().entry(file.clone()).or_insert(text).clone())
    }

    /// Unlike [`Self::text`], it keeps the text only after [`Self::keep_texts`].
    pub fn read(&self, file: &File) -> Option<Arc<Text>> {
        if let Some(text) = self.texts.lock().get(file) {
            return Some(text.clone());
        }
        match text::read(file, MAX_BYTES) {
            Ok(text) => {
                let (text, take) = (Arc::new(text), |room: usize, bytes: usize| room.checked_sub(bytes + 1));
                if self
                    .room
                    .fetch_update(Ordering::Relaxed, Ordering::Relaxed, |room| take(room, text.as_str().len()))
                    .is_ok()
                {
                    self.texts.lock().insert(file.clone(), text.clone());
                }
                return Some(text);
            }
            Err(ReadError::Missing | ReadError::Folder) => {}
            Err(error) => {
                self.skipped.lock().insert(format!("{} {error}", self.inside(file).display()));
            }
        }
        None
    }

    /// The mention of `name` at an offset.
    pub fn mention(&self, file: &File, name: &str, at: usize) -> Option<Found> {
        let all = self.mentions(file, name, &*self.text(file)?)?;
        let index = all.binary_search_by_key(&at, |mention| mention.at).ok()?;
        Some(Found { file: file.clone(), name: name.into(), all, index })
    }

    pub fn follow(&self, file: &File, link: &Link) -> Option<Found> {
        self.mention(file, &link.name, link.at)
    }

    fn mentions(&self, file: &File, name: &str, text: &Text) -> Option<Arc<Vec<Mention>>> {
        let key = (file.clone(), name.to_owned());
        if let Some(all) = self.looked_up.lock().get(&key) {
            return Some(all.clone());
        }
        let all = extract::cached(self.cache, name, text, Grammar::of(file)?, self.cancel)?;
        if self.texts.lock().contains_key(file) {
            self.looked_up.lock().insert(key, all.clone());
        }
        Some(all)
    }

    /// Every mention of `name` in `files`, in their order.
    pub fn search(&self, files: &[File], name: &str) -> Vec<Found> {
        self.search_where(files, name, |_, _| true)
    }

    /// The mentions that declare `name` for other scopes to see, imports among them.
    pub fn declarations(&self, files: &[File], name: &str) -> Vec<Found> {
        self.declarations_where(files, name, may_declare)
    }

    /// Like [`Self::declarations`], without parsing the files in which the name is only ever called.
    pub fn function_bodies(&self, files: &[File], name: &str) -> Vec<Found> {
        self.declarations_where(files, name, |before, after| may_declare(before, after) && !ends_a_call(after))
    }

    fn declarations_where(
        &self,
        files: &[File],
        name: &str,
        matters: impl Fn(&str, &str) -> bool + Sync,
    ) -> Vec<Found> {
        let mut found = self.search_where(files, name, matters);
        found.retain(|found| found.declaration.as_ref().is_some_and(|own| own.level != Level::Local));
        found
    }

    /// Searches the files that hold the word somewhere that `matters`, given the text before and after it.
    fn search_where(&self, files: &[File], name: &str, matters: impl Fn(&str, &str) -> bool + Sync) -> Vec<Found> {
        let name: Arc<str> = name.into();
        let in_file = |file: &File| {
            let text = self.cancel.reason().is_none().then(|| self.read(file))??;
            let source = text.as_str();
            text::whole_words(source, &name).find(|&at| matters(&source[..at], &source[at + name.len()..]))?;
            let (all, file, name) = (self.mentions(file, &name, &text)?, file.clone(), name.clone());
            Some((0..all.len()).map(move |index| Found {
                file: file.clone(),
                name: name.clone(),
                all: all.clone(),
                index,
            }))
        };
        files.par_iter().with_max_len(4).filter_map(in_file).flatten_iter().collect()
    }
}

/// Most files only use a member, and need no parsing: `a.b` declares `b` only if it is given a value or a type.
pub fn may_declare(before: &str, after: &str) -> bool {
    !(before.ends_with('.') || before.ends_with("->"))
        || after.trim_start_matches(' ').starts_with(['=', ':', ',', ';', '\n', '\r'])
}

/// Whether the text after a name is a list of arguments, and then something that cannot begin a body in C or C++.
fn ends_a_call(after: &str) -> bool {
    const MAX_ARGUMENT_BYTES: usize = 1_000;
    let mut depth = 0;
    let end = after.bytes().take(MAX_ARGUMENT_BYTES).position(|byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        depth <= 0
    });
    let rest = end.filter(|_| after.starts_with('(')).map(|end| after[end + 1..].trim_start());
    // A bracket may close the declarator of a function that returns a pointer to a function.
    rest.is_some_and(|rest| {
        rest.starts_with([';', ',', '!', '+', '?', '|', '<', '>'])
            || rest.starts_with("==")
            || (rest.starts_with(')') && !rest[1..].trim_start().starts_with(['(', '[']))
    })
}

/// How far apart two files are: the folders to climb from the first, then those to go down.
pub fn distance(from: &Path, to: &Path) -> (usize, usize) {
    let (from, to) = (from.as_os_str().as_encoded_bytes(), to.as_os_str().as_encoded_bytes());
    let shared = from.iter().zip(to).take_while(|(a, b)| a == b).count();
    let folders = |path: &[u8]| path[shared..].iter().filter(|&&byte| std::path::is_separator(byte.into())).count();
    (folders(from), folders(to))
}

/// A source file's path without its extension, or its `.d.ts`.
pub fn stem(path: &Path) -> &Path {
    match path.to_str().filter(|_| Grammar::knows_extension_of(path)).and_then(|path| path.rsplit_once('.')) {
        Some((stem, _)) => Path::new(stem.strip_suffix(".d").unwrap_or(stem)),
        None => path,
    }
}
