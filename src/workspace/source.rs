//! The file that a query is asked from.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use crate::seam::{Code, Detail, Error, Note, Request};
use crate::text::{self, ReadError, Text};

/// Which files a provider may be asked from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// Agents and scripts stay inside the root.
    Root,
    /// A reader may also go on from a file that an answer pointed to.
    Dependencies,
}

#[derive(Debug)]
pub struct Source {
    /// Canonical.
    pub path: PathBuf,
    pub text: Text,
}

impl Source {
    /// The note that an answer carries when decoding changed the text.
    pub fn decoding_note(&self) -> Option<Note> {
        let name = self.path.file_name()?.display();
        self.text.replaced().then(|| Note::BytesReplaced(name.to_string()))
    }
}

/// Reads the request's file: a regular text file within `limit` that holds the position, inside the canonical `root`
/// unless `may_be_outside` says so of its canonical path.
pub fn read_source(
    request: &Request,
    root: &Path,
    limit: u64,
    may_be_outside: impl FnOnce(&Path) -> bool,
) -> Result<Source, Error> {
    let name = &request.file_path;
    let refuse = |why: &dyn Display| Error::new(Code::SourceRefused, format!("{} {why}", name.display()));
    let path = root.join(name).canonicalize().map_err(|error| refuse(&ReadError::from(error)))?;
    if !path.starts_with(root) && !may_be_outside(&path) {
        return Err(outside_root(name, &path, root));
    }
    let text = text::read(&path, limit).map_err(|error| {
        refuse(&error).with(matches!(error, ReadError::TooLarge { .. }).then_some(Detail::SizeLimit(limit)))
    })?;
    text.require(request.position, name)?;
    Ok(Source { path, text })
}

/// The refusal of a file that was called `name` and whose canonical `path` is outside the root.
pub fn outside_root(name: &Path, path: &Path, root: &Path) -> Error {
    let linked = if path == root.join(name) { String::new() } else { format!("leads to {}, which ", path.display()) };
    let (name, root) = (name.display(), root.display());
    Error::new(Code::SourceRefused, format!("{name} {linked}is outside the root {root}; choose another with --root"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::seam::{Operation, Position};

    #[test]
    fn a_link_out_of_the_root_is_refused_unless_allowed() {
        let temp = tempfile::tempdir().unwrap();
        let base = temp.path().canonicalize().unwrap();
        let (root, outside) = (base.join("root"), base.join("outside.c"));
        std::fs::create_dir(&root).unwrap();
        std::fs::write(&outside, "int x;").unwrap();
        std::os::unix::fs::symlink(&outside, root.join("link.c")).unwrap();
        let (operation, position) = (Operation::Hover, Position::new(0, 4));
        let request = Request { operation, file_path: "link.c".into(), position, workspace_root: root.clone() };

        let error = read_source(&request, &root, 100, |_| false).unwrap_err();
        assert_eq!(error.code, Code::SourceRefused);
        assert!(error.message().contains("outside.c, which is outside the root"), "{error}");
        assert_eq!(read_source(&request, &root, 100, |path| path == outside).unwrap().path, outside);
    }
}
