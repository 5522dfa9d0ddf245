//! From the path of a module to its files, with no build system to ask.

use std::path::{Path, PathBuf};

use regex::bytes::Regex;

use super::excerpt::with_line_feeds;
use super::grammar::Grammar;
use super::mention::Span;
use super::project::{File, ProjectFiles, distance, stem};
use super::rules::Modules;
use crate::text;

/// Far above any real manifest.
const MAX_MANIFEST_BYTES: u64 = 1_000_000;

pub enum Whereabouts {
    /// Never empty. The first is the one to open.
    Files(Vec<File>),
    /// Certainly not in the project.
    Foreign,
    Unknown,
}

impl Whereabouts {
    pub fn files(self) -> Option<Vec<File>> {
        match self {
            Self::Files(files) => Some(files),
            Self::Foreign | Self::Unknown => None,
        }
    }
}

/// The modules that a file imports, and where each is written.
pub fn imports(project: &ProjectFiles, file: &File) -> Vec<(Span, String)> {
    captured(project, file, project.grammar.imports())
}

/// The modules whose every name a file takes in.
pub fn wildcards(project: &ProjectFiles, file: &File) -> Vec<Vec<File>> {
    let modules = captured(project, file, project.grammar.wildcards()).into_iter();
    modules.filter_map(|(_, module)| locate(project, file, &module).files()).collect()
}

fn captured(project: &ProjectFiles, file: &File, regex: Option<&Regex>) -> Vec<(Span, String)> {
    let (Some(text), Some(regex)) = (project.text(file), regex) else { return Vec::new() };
    let source = with_line_feeds(text.as_str());
    let paths = regex.captures_iter(source.as_bytes()).filter_map(|captures| captures.get(1));
    paths.map(|path| (path.range(), String::from_utf8_lossy(path.as_bytes()).into())).collect()
}

/// The module called `name` inside the one that `file` opens.
pub fn child(project: &ProjectFiles, file: &File, name: &str) -> Option<Vec<File>> {
    let folder = if is_index(project, file) { file.parent()? } else { stem(file) };
    Some(files_of(project, &folder.join(name))).filter(|files| !files.is_empty())
}

/// `from` is the file that names the module.
pub fn locate(project: &ProjectFiles, from: &File, module: &str) -> Whereabouts {
    let rules = project.rules;
    let folder = from.parent().unwrap_or(from);
    let (climbs, parts) = split(module);
    if climbs.is_none() && parts.first().is_some_and(|first| rules.foreign.iter().any(|foreign| foreign == first)) {
        return Whereabouts::Foreign;
    }
    let exactly = |base: Option<&Path>, parts: &[&str]| {
        base.map_or(Vec::new(), |base| files_of(project, &base.join(parts.iter().collect::<PathBuf>())))
    };
    let (files, otherwise) = match (&rules.modules, climbs) {
        (_, Some(climbs)) => (exactly(folder.ancestors().nth(climbs), &parts), Whereabouts::Unknown),
        (Modules::Packages, None) => {
            let is_top = |matched: usize, above: &Path| {
                matched == parts.len() && !project.files_in(above).iter().any(|file| is_index(project, file))
            };
            (by_suffix(project, from, &parts, is_top), Whereabouts::Foreign)
        }
        (Modules::Manifest { file, keyword, standard }, None) => {
            let manifest = folder.ancestors().take_while(|above| above.starts_with(project.root)).find_map(|above| {
                let text = text::read(&above.join(file), MAX_MANIFEST_BYTES).ok()?;
                let name =
                    text.as_str().lines().find_map(|line| line.strip_prefix(keyword)?.split_whitespace().next())?;
                Some((above, if name == standard { String::new() } else { name.trim_matches('"').to_owned() }))
            });
            let own = manifest.as_ref().and_then(|(above, name)| {
                Some(files_of(project, &above.join(Path::new(module).strip_prefix(name).ok()?)))
                    .filter(|all| !all.is_empty())
            });
            // Another module of the project, or a vendored one.
            let least = if manifest.is_some() { 2 } else { 1 };
            let other =
                || by_suffix(project, from, &module.split('/').collect::<Vec<_>>(), |matched, _| matched >= least);
            (own.unwrap_or_else(other), if manifest.is_some() { Whereabouts::Foreign } else { Whereabouts::Unknown })
        }
        (Modules::Suffix, None) => {
            let named: Vec<_> =
                parts.into_iter().filter(|part| !rules.relative.iter().any(|word| word == part)).collect();
            (by_suffix(project, from, &named, |_, _| true), Whereabouts::Unknown)
        }
    };
    if files.is_empty() { otherwise } else { Whereabouts::Files(files) }
}

/// The parts of a module's path and, if it is relative, the folders to climb first.
fn split(module: &str) -> (Option<usize>, Vec<&str>) {
    let is_file = module.contains('/') || Grammar::knows_extension_of(Path::new(module));
    if is_file {
        let climbs = module.split('/').take_while(|part| matches!(*part, "." | "..")).filter(|part| *part == "..");
        let parts = module.split('/').filter(|part| !matches!(*part, "" | "." | ".."));
        return (module.starts_with('.').then(|| climbs.count()), parts.collect());
    }
    let dots = module.len() - module.trim_start_matches('.').len();
    (dots.checked_sub(1), module.split(['.', ':']).filter(|part| !part.is_empty()).collect())
}

fn is_index(project: &ProjectFiles, file: &Path) -> bool {
    project.rules.index_files.iter().any(|index| stem(file).ends_with(index))
}

/// The files of the module at a path: the file of that name, else the folder's index, else the whole folder.
fn files_of(project: &ProjectFiles, path: &Path) -> Vec<File> {
    let mut files = project.files_beside(path);
    files.retain(|file| stem(file) == stem(path) && !matches!(project.rules.modules, Modules::Manifest { .. }));
    if let Some(exact) = files.iter().find(|file| ***file == *path) {
        return vec![exact.clone()];
    }
    for folder in [path, &path.join("src")] {
        if files.is_empty() {
            files = project.files_in(folder);
        }
    }
    if files.iter().any(|file| is_index(project, file)) {
        files.retain(|file| is_index(project, file));
    }
    // Real source before its stubs, and a package's own file before its tests.
    files.sort_by_key(|file| {
        (stem(file).file_name() != path.file_name(), project.is_test(file), file.as_os_str().len())
    });
    files
}

/// The module that matches most of the end of `parts`, and is nearest. `accept` is given how many parts match, and the
/// folder above them.
fn by_suffix(project: &ProjectFiles, from: &File, parts: &[&str], accept: impl Fn(usize, &Path) -> bool) -> Vec<File> {
    let Some(last) = parts.last().map(|last| stem(Path::new(last))) else { return Vec::new() };
    let ranked = project.places(last.as_os_str()).iter().filter_map(|place| {
        let more = place.iter().rev().zip(parts.iter().rev()).skip(1).take_while(|(own, part)| own == *part).count();
        let is_own = place == stem(from) && Path::new(parts.last()?).extension().is_none();
        accept(more + 1, place.ancestors().nth(more + 1)?)
            .then(|| (std::cmp::Reverse(more), is_own, distance(from, place), place))
    });
    ranked.min().map_or(Vec::new(), |(.., place)| files_of(project, &place.with_file_name(parts[parts.len() - 1])))
}
