//! Finding the name in every file that can hold code of its language.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use rayon::prelude::*;

use super::places::{Places, Spot};
use crate::language::{Language, is_test_path, routing_extension};
use crate::seam::{Cancel, Cause, Extension, Note, Position, Range, Request};
use crate::syntax::{self, Effort, Form, Occurrence, Syntax};
use crate::text::{self, Offset, ReadError, Text};
use crate::workspace;

/// Doubts in further files that hold the name are left unchecked. All such files count, whether the server listed
/// them or not, so that the bound falls in the same place whatever it has loaded.
const MAX_FILES: usize = 1_000;
/// So are those of a file that holds the name more often than this.
const MAX_IN_ONE_FILE: usize = 5_000;

/// The name that was asked about.
#[derive(Debug, Clone)]
pub struct Subject {
    pub spot: Spot,
    pub form: Form,
    pub language: Option<&'static Language>,
    /// Its name, and the one that it had before an import changed it.
    names: Vec<String>,
    /// The names by which the function of a parameter is called: its own, and its class's.
    callees: Vec<String>,
    is_fixture: bool,
}

impl Subject {
    /// Blocks. `None` where the position is on no name.
    pub fn read(request: &Request, syntax: &Syntax, cancel: &Cancel) -> Option<Self> {
        let file: Arc<Path> = request.workspace_root.join(&request.file_path).canonicalize().ok()?.into();
        let text = text::read(&file, syntax::MAX_BYTES).ok()?;
        let (name, Occurrence { range, form, original }) =
            occurrence_at(&file, &text, request.position, syntax, cancel)?;
        let callees = match form {
            Form::Uncertain => return None,
            Form::Local { is_parameter: true, declared_at } if syntax::names_arguments(&file) => {
                let outline = syntax.outline(&file, &text, Effort::Cheap);
                outline.iter().flat_map(|it| it.enclosing(declared_at)).map(|symbol| symbol.name.clone()).collect()
            }
            _ => Vec::new(),
        };
        let names = std::iter::once(name).chain(original).collect();
        let language = Language::held_in(&file);
        let is_fixture =
            matches!(form, Form::Declaration(_)) && language.is_some_and(|it| it.is_fixture(&text, range.start.line));
        Some(Self { language, spot: Spot { file, range }, form, names, callees, is_fixture })
    }

    /// Whether scopes alone show that an occurrence in `file` is something else.
    fn rules_out(&self, file: &Path, form: &Form) -> bool {
        match (&self.form, form) {
            (Form::Local { .. }, Form::Local { .. }) => *form != self.form || *file != *self.spot.file,
            (Form::Local { .. }, Form::Argument { callee }) => {
                callee.as_ref().is_none_or(|it| !self.callees.contains(it))
            }
            (_, Form::Local { is_parameter: true, .. }) if self.is_fixture => false,
            (Form::Local { .. }, _) | (_, Form::Local { .. }) => true,
            _ => false,
        }
    }
}

/// The name at a position or ending there, and how it is written. Blocks.
pub fn occurrence_at(
    file: &Path,
    text: &Text,
    position: Position,
    syntax: &Syntax,
    cancel: &Cancel,
) -> Option<(String, Occurrence)> {
    let word = text.word_at(position)?;
    let (name, start) = (&text.as_str()[word.clone()], text.position(Offset(word.start)));
    let found = syntax.occurrences(file, text, name, cancel).into_iter().find(|it| it.range.start == start)?;
    Some((name.into(), found))
}

/// An occurrence that the server did not list.
#[derive(Debug, Clone)]
pub struct Doubt {
    pub spot: Spot,
    pub form: Form,
    pub group: Group,
    /// What may hide it from a server.
    pub switch: Option<Cause>,
    pub is_past_the_bound: bool,
}

/// Files that a server is likely to load together: one project's tests, or its other files.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Group {
    project: Arc<Path>,
    is_test: bool,
}

/// Where the name is written as a whole word, code or not.
pub struct Search {
    pub subject: Subject,
    /// The folder that was searched.
    pub top: PathBuf,
    pub notes: Vec<Note>,
    hits: HashMap<Arc<Path>, Vec<Range>>,
    projects: Mutex<HashMap<PathBuf, Arc<Path>>>,
}

impl Search {
    /// Blocks. `taken` are the extensions of the server that was asked.
    pub fn run(subject: Subject, root: &Path, taken: &[Extension], cancel: &Cancel) -> Self {
        let (hits, skipped) = (Mutex::new(HashMap::new()), Mutex::new(BTreeSet::new()));
        let search = |file: &Path| match ranges(file, &subject.names) {
            Ok(ranges) => hits.lock().extend((!ranges.is_empty()).then(|| (file.into(), ranges))),
            Err(ReadError::Missing | ReadError::Folder | ReadError::Binary | ReadError::NotRegular) => {}
            Err(error) => {
                _ = skipped.lock().insert(format!("{} {error}", file.strip_prefix(root).unwrap_or(file).display()))
            }
        };
        let visit = |file: PathBuf| {
            // A link's target is found under its own name, or lies outside the root.
            if can_hold(&file, subject.language, taken) && file != *subject.spot.file && !file.is_symlink() {
                search(&file);
            }
            cancel.reason().is_none()
        };

        let (top, mut notes) = (workspace::checkout_of(&subject.spot.file, root), Vec::new());
        let reaches_other_files = !matches!(subject.form, Form::Local { .. }) || !subject.callees.is_empty();
        if reaches_other_files && workspace::is_too_wide(&top) {
            let folder = workspace::shorten_home(&top);
            notes.push(Note::TooWideToSearch { root: workspace::shorten_home(root), folder });
            top.read_dir().into_iter().flatten().flatten().all(|entry| visit(entry.path()));
        } else if reaches_other_files {
            workspace::files(&top, visit);
        }
        if subject.spot.file.starts_with(root) {
            search(&subject.spot.file);
        }
        let skipped = skipped.into_inner();
        notes.extend(skipped.first().map(|first| Note::NotSearched { count: skipped.len(), first: first.clone() }));
        Self { subject, top, notes, hits: hits.into_inner(), projects: Mutex::default() }
    }

    /// Whether a file is one of the project's own that hold the name.
    pub fn holds(&self, file: &Path) -> bool {
        self.hits.contains_key(file)
    }

    /// The occurrences that are code and not among `listed`, in the order to check them. Blocks.
    pub fn doubts(&self, listed: &Places, syntax: &Syntax, cancel: &Cancel) -> Vec<Doubt> {
        let has_doubts = |file: &Arc<Path>| !self.hits[file].iter().copied().all(listed.lookup(file));
        if !self.hits.keys().any(has_doubts) {
            return Vec::new();
        }
        // Some servers unload a project when a file of another is opened, so each is finished before the next.
        let own = self.group_of(&self.subject.spot.file);
        let mut files = Vec::from_iter(self.hits.keys().map(|file| (self.group_of(file), file)));
        files.sort_by(|a, b| (a.0 != own, &a.0, a.1).cmp(&(b.0 != own, &b.0, b.1)));

        let in_file = |(rank, (group, file)): (usize, &(Group, &Arc<Path>))| {
            let is_wanted = has_doubts(file) && cancel.reason().is_none();
            let Some(Ok(text)) = is_wanted.then(|| text::read(file, syntax::MAX_BYTES)) else { return Vec::new() };
            let is_listed = listed.lookup(file);
            let found = self.subject.names.iter().flat_map(|name| syntax.occurrences(file, &text, name, cancel));
            let mut found =
                Vec::from_iter(found.filter(|it| !is_listed(it.range) && !self.subject.rules_out(file, &it.form)));
            found.sort_by_key(|it| it.range);
            let switches = self.switches(file, &text, found.iter().map(|it| it.range.start.line).collect());
            let is_past_the_bound = rank >= MAX_FILES || self.hits[*file].len() > MAX_IN_ONE_FILE;
            let doubt = |(Occurrence { range, form, .. }, switch)| Doubt {
                spot: Spot { file: (*file).clone(), range },
                form,
                group: group.clone(),
                switch,
                is_past_the_bound,
            };
            found.into_iter().zip(switches).map(doubt).collect()
        };
        files.par_iter().enumerate().flat_map_iter(in_file).collect()
    }

    fn switches(&self, file: &Path, text: &Text, lines: Vec<u32>) -> Vec<Option<Cause>> {
        match self.subject.language.filter(|_| !lines.is_empty()) {
            Some(language) => language.switches_at(file, text, &lines),
            None => vec![None; lines.len()],
        }
    }

    pub fn group_of(&self, file: &Path) -> Group {
        Group { project: self.project_of(file), is_test: is_test_path(file.strip_prefix(&self.top).unwrap_or(file)) }
    }

    /// The nearest folder above a file that has a manifest, or else the top.
    pub fn project_of(&self, file: &Path) -> Arc<Path> {
        let folder = file.parent().unwrap_or(file);
        if let Some(known) = self.projects.lock().get(folder) {
            return known.clone();
        }
        let is_project = self
            .subject
            .language
            .is_some_and(|language| language.projects.manifests.iter().any(|name| folder.join(name).exists()));
        let project = match folder.strip_prefix(&self.top) {
            Ok(inside) if !inside.as_os_str().is_empty() && !is_project => self.project_of(folder),
            _ => folder.into(),
        };
        self.projects.lock().insert(folder.into(), project.clone());
        project
    }
}

/// What may hide a place from a server. Blocks.
pub fn switch_at(spot: &Spot) -> Option<Cause> {
    let text = text::read(&spot.file, syntax::MAX_BYTES).ok()?;
    Language::held_in(&spot.file)?.switches_at(&spot.file, &text, &[spot.range.start.line]).pop()?
}

fn can_hold(file: &Path, language: Option<&Language>, taken: &[Extension]) -> bool {
    let extension = routing_extension(file);
    match (extension.as_ref().and_then(Language::with), language) {
        (Some((own, _)), Some(language)) => own == language,
        _ => extension.is_some_and(|it| taken.contains(&it)) || language.is_some_and(|it| it.holder_of(file).is_some()),
    }
}

fn ranges(file: &Path, names: &[String]) -> Result<Vec<Range>, ReadError> {
    let Some(text) = text::read_holding(file, syntax::MAX_BYTES, names)? else { return Ok(Vec::new()) };
    let spans = names.iter().flat_map(|name| text::whole_words(text.as_str(), name).map(|at| at..at + name.len()));
    Ok(spans.map(|span| text.range_of(span)).collect())
}
