//! What may limit an answer. Each note is a value, and is worded here alone.

use std::fmt;
use std::path::PathBuf;

use serde::{Serialize, Serializer};

use super::{Extension, Position, ProviderId};

/// Why no server could say whether an occurrence of a name is the symbol that was asked about.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Cause {
    /// It is under this condition, as the source writes it.
    SwitchedOff(String),
    /// Its file is built only for this system or architecture.
    OtherTarget(String),
    InMacro,
    NoServer(Option<Extension>),
    UnresolvedImport,
    /// A hover names it, and no file at hand uses it.
    OnlyNamed,
    /// It is a parameter with the name of a fixture.
    Fixture,
    /// It is a member of something whose type the server does not know.
    UnknownReceiver,
    /// The server failed with this, or answered with it as an error.
    Refused(String),
    NoAnswer,
    /// The server knows nothing of the place that was asked from, so there is nothing to compare with.
    NoSubject,
    /// It lies past the bound on the work of checking.
    Unchecked,
    /// Its definition is in this file, which may be a built or installed copy of the one that declares the symbol.
    LeadsToCopy(PathBuf),
    /// Its definition is in this file, which takes the place of the symbol's own in some builds.
    LeadsToTwin(PathBuf),
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::SwitchedOff(condition) => write!(f, "the code is under `{condition}`, which may be switched off"),
            Self::OtherTarget(target) => write!(f, "the file is built only for {target}"),
            Self::InMacro => f.write_str("the name is in the body of a macro"),
            Self::NoServer(Some(extension)) => write!(f, "no server takes {extension} files"),
            Self::NoServer(None) => f.write_str("no server takes this kind of file"),
            Self::OnlyNamed => f.write_str("the hover gives only a name"),
            Self::Fixture => f.write_str("a test gets a fixture by naming a parameter after it"),
            Self::UnresolvedImport => f.write_str("the server cannot resolve the import"),
            Self::UnknownReceiver => f.write_str("the server does not know the receiver's type"),
            Self::Refused(why) => f.write_str(why),
            Self::NoAnswer => f.write_str("the server has no answer there"),
            Self::NoSubject => f.write_str("the server has no answer at the place that was asked about"),
            Self::Unchecked => f.write_str("left unchecked, as the name is too common"),
            Self::LeadsToTwin(file) => write!(f, "in this build it means the one in {}", file.display()),
            Self::LeadsToCopy(file) => write!(f, "the server leads to {}, which may be a copy", file.display()),
        }
    }
}

/// A file, relative to the root if it is inside, and places in it.
pub type FilePlaces = (PathBuf, Vec<Position>);

/// It may quote a server or a file, so sanitise its text for a terminal.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Note {
    /// Matches by name that share a cause: `count` in all, of which `named` are the first.
    Unconfirmed {
        cause: Cause,
        count: usize,
        named: Vec<FilePlaces>,
    },
    ByName,
    /// How to get a server. It reads on from "For exact answers, ".
    ForExactAnswers(String),
    Untrusted {
        root: PathBuf,
        config_edited: bool,
    },
    GaveWay {
        failed: ProviderId,
        answered: ProviderId,
        why: String,
    },
    ConfigRefused(String),
    ServerReports {
        server: ProviderId,
        text: String,
    },
    MayNotHaveLoaded(ProviderId),
    NoManifest {
        manifest: &'static str,
        consequence: &'static str,
    },
    AskedFromOutside,
    TooWideToWatch,
    TooWideToSearch {
        root: String,
        folder: String,
    },
    SearchedFromOutside,
    /// The name of a file that is not valid UTF-8.
    BytesReplaced(String),
    /// `first` is a file's name, and why.
    NotSearched {
        count: usize,
        first: String,
    },
    NoNameHere,
    NoSuchModule(String),
    FromOutsideProject(String),
    NoDeclaration(String),
    Likeliest {
        name: String,
        of: usize,
    },
    NearestOnly {
        name: String,
        farther_files: usize,
    },
    SubtypesLeft(usize),
    NoMethods(String),
    MethodNamesOnly,
    /// The server failed for a part of a tree of calls.
    ByNameInstead(String),
    MayAlsoCall {
        name: String,
        count: usize,
    },
    UnconfirmedCalls,
    CallersByFile,
    NotFollowed {
        caller: String,
        names: Vec<String>,
    },
    TreeCut {
        rows: usize,
    },
    PathsCut {
        calls: usize,
    },
    PathsByName,
    NamesLeft(usize),
    PlacesNotHere {
        count: usize,
        first: String,
    },
    ListCut {
        places: usize,
    },
}

impl Note {
    /// Whether it says why an answer is by name or how to change that, which is the same for every answer.
    pub fn is_about_routing(&self) -> bool {
        matches!(self, Self::ByName | Self::ForExactAnswers(_) | Self::Untrusted { .. } | Self::GaveWay { .. })
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unconfirmed { cause, count, named } => {
                write!(f, "{count} unconfirmed {} by name ({cause})", if *count == 1 { "match" } else { "matches" })?;
                let places = named.iter().flat_map(|(file, places)| places.iter().map(move |at| (file, at)));
                for (index, (file, at)) in places.clone().enumerate() {
                    // A line end in a file's name would pass for a second note.
                    let file = file.to_string_lossy().replace('\n', "␊").replace('\r', "␍");
                    write!(f, "{} {file}:{}:{}", if index == 0 { ":" } else { "," }, at.line + 1, at.character + 1)?;
                }
                match count - places.count() {
                    rest if rest > 0 && !named.is_empty() => write!(f, " and {rest} more."),
                    _ => f.write_str("."),
                }
            }
            Self::ByName => f.write_str(
                "Matched by name, with no language server: a result may be another symbol of the same name.",
            ),
            Self::ForExactAnswers(remedy) => write!(f, "For exact answers, {remedy}."),
            Self::Untrusted { root, config_edited } => {
                let why = match config_edited {
                    true => "this workspace's config has changed since it was trusted",
                    false => "this workspace is not trusted",
                };
                write!(f, "Language servers run a project's code, and {why}. ")?;
                write!(f, "For exact answers, ask the user to run `symwalk trust` in {}.", root.display())
            }
            Self::GaveWay { failed, answered, why } => {
                write!(f, "{failed} did not start, so {answered} answered: {why}")
            }
            Self::ConfigRefused(fault) => {
                write!(f, "The config has an error, so the last good one is in force: {fault}")
            }
            Self::ServerReports { server, text } => write!(f, "The server \"{server}\" reports: {text}"),
            Self::MayNotHaveLoaded(server) => {
                write!(f, "The server \"{server}\" gave no sign of having loaded, so this answer may be incomplete.")
            }
            Self::NoManifest { manifest, consequence } => {
                write!(f, "No {manifest} was found for this file, so {consequence}.")
            }
            Self::AskedFromOutside => f.write_str(
                "This was asked from outside the root, where some servers miss the workspace's own uses. Ask from one \
                 of those to see them all.",
            ),
            Self::TooWideToWatch => f.write_str(
                "The root is too wide to watch, so new files may be missing. Choose the project with --root.",
            ),
            Self::TooWideToSearch { root, folder } => write!(
                f,
                "The root {root} is too wide to search, so only the files of {folder} were; name a project with --root."
            ),
            Self::SearchedFromOutside => {
                f.write_str("This file is outside the root: the project and the file's own folder were searched.")
            }
            Self::BytesReplaced(name) => write!(f, "{name} is not valid UTF-8, so its invalid bytes were replaced."),
            Self::NotSearched { count: 1, first } => write!(f, "One file was not searched: {first}."),
            Self::NotSearched { count, first } => write!(f, "{count} files were not searched; the first, {first}."),
            Self::NoNameHere => {
                f.write_str("There is no name at this position; keywords, comments and strings are not looked up.")
            }
            Self::NoSuchModule(module) => write!(f, "No file of the project is the module {module}."),
            Self::FromOutsideProject(name) => {
                write!(f, "{name} comes from outside the project, which is not searched.")
            }
            Self::NoDeclaration(name) => {
                write!(f, "No declaration of {name} is in reach: it may be built in, generated, or in a dependency.")
            }
            Self::Likeliest { name, of } => write!(f, "This is the likeliest of {of} declarations called {name}."),
            Self::NearestOnly { name, farther_files } => write!(
                f,
                "Many things are called {name}: these are the nearest, and {farther_files} farther files were not searched."
            ),
            Self::SubtypesLeft(count) => {
                write!(f, "The subtypes of {count} of these types were not looked for; ask from each.")
            }
            Self::ByNameInstead(why) => write!(f, "A part is matched by name, and marked unconfirmed: {why}."),
            Self::MayAlsoCall { name, count } => {
                let calls = if *count == 1 { "call of this name is" } else { "calls of this name are" };
                write!(f, "{name}: {count} more {calls} left out, as a namesake fits better. Its references list them.")
            }
            Self::UnconfirmedCalls => f.write_str(
                "An unconfirmed call is a match by name that the server could not judge; the references say why.",
            ),
            Self::CallersByFile => {
                f.write_str("Where no grammar reads a file, the file stands for the function that calls.")
            }
            Self::NotFollowed { caller, names } => {
                write!(f, "{caller} also calls what has no definition to follow: {}.", names.join(", "))
            }
            Self::TreeCut { rows } => {
                write!(f, "The tree stops after {rows} rows; the functions that were not opened are marked.")
            }
            Self::PathsCut { calls } => write!(f, "Paths of more than {calls} calls were not looked for."),
            Self::PlacesNotHere { count: 1, first } => write!(f, "One more place is in {first}, which is not here."),
            Self::PlacesNotHere { count, first } => {
                write!(f, "{count} more places are in files that are not here, such as {first}.")
            }
            Self::ListCut { places } => write!(f, "The list stops after {places} places."),
            Self::NamesLeft(count) => write!(f, "The hover has more names than are followed: {count} left out."),
            Self::PathsByName => f.write_str(
                "The farther callers were searched by name, and only the calls on a path were put to the server.",
            ),
            Self::NoMethods(interface) => write!(f, "{interface} lists no method of its own to look for."),
            Self::MethodNamesOnly => f.write_str(
                "These types have methods of the right names; signatures and embedded types are not compared.",
            ),
        }
    }
}

impl Serialize for Note {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
