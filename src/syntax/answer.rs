//! The four operations, by name.

use super::cache::Cache;
use super::grammar::Grammar;
use super::mention::{Access, Mention};
use super::modules::{self, Whereabouts};
use super::project::{File, Found, ProjectFiles};
use super::resolve::{Meaning, Resolver};
use super::site::Level;
use super::{MAX_BYTES, hover, implementations, uses};
use crate::seam::{Cancel, Code, Error, Hover, Location, Note, Operation, QueryResult, Range, Reply, Request, Uri};
use crate::text::Offset;
use crate::workspace::{self, Reach};

/// Blocks. A search that was cut short is an error, never a short answer.
pub fn answer(request: &Request, reach: Reach, cache: &Cache<Vec<Mention>>, cancel: &Cancel) -> Result<Reply, Error> {
    let (result, notes) =
        in_project(request, reach, cache, cancel, |project, at| result(project, request.operation, at))?;
    Ok(Reply { result, notes })
}

/// Runs `work` on the project of a request's file and on the offset of its position, and gathers its notes.
pub fn in_project<T>(
    request: &Request,
    reach: Reach,
    cache: &Cache<Vec<Mention>>,
    cancel: &Cancel,
    work: impl FnOnce(&ProjectFiles, usize) -> T,
) -> Result<(T, Vec<Note>), Error> {
    let root = workspace::canonical_root(&request.workspace_root)?;
    let source = workspace::read_source(request, &root, MAX_BYTES, |_| reach == Reach::Dependencies)?;
    let grammar = Grammar::of(&source.path).ok_or_else(|| {
        Error::new(Code::Unavailable, format!("{} is in no language that can be read by name", source.path.display()))
    })?;
    let Offset(at) = source.text.offset(request.position);
    let project = ProjectFiles::new(&root, source, grammar, cache, cancel);
    let found = work(&project, at);
    cancel.reason().map_or_else(|| Ok((found, project.into_notes())), |reason| Err(reason.into()))
}

fn result(project: &ProjectFiles, operation: Operation, at: usize) -> QueryResult {
    let subject = subject(project, at);
    let listed = |locations| QueryResult::Locations { resolved_workspace_uri: Uri::from_path(project.root), locations };
    let import = subject.is_none().then(|| imported_module(project, at)).flatten();
    if subject.is_none() && (import.is_none() || operation != Operation::GoToDefinition) {
        project.note(Note::NoNameHere);
    }
    match (operation, &subject) {
        (Operation::GoToDefinition, Some(subject)) => listed(definitions(project, subject)),
        (Operation::GoToDefinition, None) => {
            listed(import.and_then(|module| module_file(project, &module)).into_iter().collect())
        }
        (Operation::FindReferences, Some(subject)) => listed(references(project, subject)),
        (Operation::GoToImplementation, Some(subject)) => listed(implementations::of(project, subject)),
        (Operation::FindReferences | Operation::GoToImplementation, None) => listed(Vec::new()),
        (Operation::Hover, _) => QueryResult::Hover { hover: subject.and_then(|subject| describe(project, &subject)) },
    }
}

/// The name at an offset, or the one that ends there.
pub fn subject(project: &ProjectFiles, at: usize) -> Option<Found> {
    name_at(project, &project.origin, Offset(at))
}

pub fn name_at(project: &ProjectFiles, file: &File, at: Offset) -> Option<Found> {
    let text = project.text(file)?;
    let mention = |word: std::ops::Range<usize>| project.mention(file, &text.as_str()[word.clone()], word.start);
    uses::spellings(text.as_str(), at).into_iter().find_map(|word| mention(word).filter(|found| !found.is_quoted))
}

fn start_of(file: &File) -> Location {
    Location { uri: Uri::from_path(file), range: Range::default() }
}

/// The path of an import at an offset.
fn imported_module(project: &ProjectFiles, at: usize) -> Option<String> {
    modules::imports(project, &project.origin)
        .into_iter()
        .find(|(span, _)| span.contains(&at))
        .map(|(_, module)| module)
}

fn module_file(project: &ProjectFiles, module: &str) -> Option<Location> {
    match modules::locate(project, &project.origin, module) {
        Whereabouts::Files(files) => files.first().map(start_of),
        Whereabouts::Foreign | Whereabouts::Unknown => {
            project.note(Note::NoSuchModule(module.into()));
            None
        }
    }
}

/// Resolves the subject, and says why if that finds nothing in the project.
fn meaning(project: &ProjectFiles, subject: &Found) -> Meaning {
    let (meaning, name) = (Resolver::new(project).resolve(subject), &subject.name);
    match &meaning {
        Meaning::Foreign(_) => project.note(Note::FromOutsideProject(name.to_string())),
        Meaning::Guessed(none) if none.is_empty() => {
            project.note(Note::NoDeclaration(name.to_string()));
        }
        Meaning::Declared(_) | Meaning::Guessed(_) | Meaning::Module(_) => {}
    }
    meaning
}

/// The import that brings the subject into its file.
fn import_of(subject: &Found) -> Option<Found> {
    subject.binding.map(|index| subject.sibling(index)).filter(|binding| binding.module.is_some())
}

fn definitions(project: &ProjectFiles, subject: &Found) -> Vec<Location> {
    let is_whole =
        |import: &Found| !import.is_quoted && import.declaration.as_ref().is_some_and(|own| own.is(|rule| rule.whole));
    let found = match meaning(project, subject) {
        Meaning::Declared(found) => found,
        // The import may lead outside the project after all, so it stays among the choices.
        Meaning::Guessed(found) => found.into_iter().chain(import_of(subject)).collect(),
        // As with servers, a name that an import gives to a whole module leads to that import, and from there to the file.
        Meaning::Module(files) => match import_of(subject).filter(|import| !import.is(subject) && is_whole(import)) {
            Some(import) => vec![import],
            None => return files.first().map(start_of).into_iter().collect(),
        },
        Meaning::Foreign(_) => import_of(subject).into_iter().collect(),
    };
    found.iter().map(Found::location).collect()
}

/// The local that a mention is bound to.
fn local(found: &Found) -> Option<usize> {
    found.binding.filter(|&index| found.all[index].declaration.as_ref().is_some_and(|own| own.level == Level::Local))
}

fn references(project: &ProjectFiles, subject: &Found) -> Vec<Location> {
    let uses = |found: &Found| -> Vec<_> { found.siblings().filter(|other| other.binding == found.binding).collect() };
    if local(subject).is_some() {
        return uses(subject).iter().map(Found::location).collect();
    }
    let mut found = project.search(project.files(), &subject.name);
    found.retain(|found| !found.is_quoted && (local(found).is_none() || found.access == Access::Shorthand));
    if subject.access == Access::Argument
        && let Meaning::Declared(declared) = Resolver::new(project).resolve(subject)
        && let Some(parameter) = declared.first().filter(|parameter| local(parameter).is_some())
    {
        found.retain(|found| found.access == Access::Argument);
        found.extend(uses(parameter));
        found.sort_by(|a, b| (a.file.as_os_str(), a.at).cmp(&(b.file.as_os_str(), b.at)));
    }
    // One URI for each file, shared by its locations.
    let in_file = |found: &[Found]| {
        let uri = Uri::from_path(&found[0].file);
        found.iter().map(|found| Location { uri: uri.clone(), range: found.range }).collect::<Vec<_>>()
    };
    found.chunk_by(|a, b| a.file.as_os_str() == b.file.as_os_str()).flat_map(in_file).collect()
}

fn describe(project: &ProjectFiles, subject: &Found) -> Option<Hover> {
    let contents = match meaning(project, subject) {
        Meaning::Declared(found) => hover::describe(project, &found),
        Meaning::Guessed(found) => {
            if found.len() > 1 {
                project.note(Note::Likeliest { name: subject.name.to_string(), of: found.len() });
            }
            hover::describe(project, found.get(..1)?)
        }
        Meaning::Module(files) => files.first().map(|file| hover::fenced("", &project.inside(file).to_string_lossy())),
        Meaning::Foreign(_) => hover::describe(project, &[import_of(subject)?]),
    }?;
    Some(Hover { contents, range: Some(subject.range) })
}
