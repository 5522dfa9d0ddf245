//! What a command is pointed at: a place in a file, or a symbol by its name.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use symwalk::host::Options;
use symwalk::navigate::{Name, NameError};
use symwalk::seam::{Cancel, Code, Error, Position};
use symwalk::syntax::{Item, Syntax};
use symwalk::tool::{Call, Cursor, Place};
use symwalk::workspace::Reach;

use super::Failure;

pub struct Target {
    pub root: PathBuf,
    /// As a tool call names it.
    pub file: PathBuf,
    pub cursor: Cursor,
}

impl Target {
    pub fn place(&self) -> (Arc<Path>, Position) {
        (self.root.join(&self.file).into(), self.cursor.into())
    }
}

/// What came of looking for a name.
pub struct Named {
    pub name: Name,
    pub root: PathBuf,
    pub found: Result<Item, NameError>,
}

impl Named {
    /// `None` if the text is a file's name or a place.
    pub fn find(typed: &str, options: &Options) -> Result<Option<Self>, Failure> {
        let Some(name) = Name::parse(typed).filter(|_| !Path::new(typed).is_file()) else { return Ok(None) };
        let folder = std::env::current_dir()?;
        let root =
            options.root_for(name.existing_path(&folder).as_deref().filter(|path| !path.starts_with(&folder)))?;
        let found = name.find(&Syntax::new(Reach::Root), &root, &folder, &Cancel::default());
        Ok(Some(Self { name, root, found }).filter(|it| !it.name.is_a_missing_file(&it.found)))
    }

    pub fn target(self) -> Result<Target, Failure> {
        let folder = std::env::current_dir()?;
        let item = self.found.map_err(|error| error.into_error(&self.name, &folder))?;
        let file = item.file.strip_prefix(&self.root).unwrap_or(&item.file).to_owned();
        Ok(Target { root: self.root, file, cursor: item.range.start.into() })
    }
}

/// A name, or a place with its line and its column.
pub fn exact(typed: &str, options: &Options) -> Result<Target, Failure> {
    if let Some(named) = Named::find(typed, options)? {
        return named.target();
    }
    let (path, cursor) = exact_place(typed)?;
    let (root, file) = locate(&path, options)?;
    Ok(Target { root, file, cursor })
}

fn exact_place(typed: &str) -> Result<(PathBuf, Cursor), Error> {
    let whole = |place: Place| Some((place.path, Cursor { line: place.line?, character: place.character? }));
    let place: Place = typed.parse()?;
    whole(place.clone()).ok_or_else(|| {
        // A line of `--lines` or of a compiler goes on after its place.
        let pasted = typed.match_indices([':', ' ']).find_map(|(end, _)| whole(typed[..end].parse().ok()?));
        let message =
            pasted.map(|(path, cursor)| format!("text follows the place; give only {}:{cursor}", path.display()));
        let file =
            Some(place.path.display()).filter(|_| place.path.exists()).map_or("FILE".into(), |it| it.to_string());
        let line = place.line.map_or(1, u32::from);
        let incomplete = format!("a query needs a line and a column, both counted from 1, as in {file}:{line}:5");
        Error::new(Code::InvalidArguments, message.unwrap_or(incomplete))
    })
}

/// The root for a file as typed in the shell, and the file as a tool call names it.
pub fn locate(typed: &Path, options: &Options) -> Result<(PathBuf, PathBuf), Failure> {
    Call::refuse_uri(typed)?;
    let root = options.root_for(Some(typed).filter(|typed| typed.is_file()))?;
    let absolute = std::path::absolute(typed).map_err(|_| Failure::usage("the file's name is empty"))?;
    // The folder may be reached through a link. The file's own name stays, as its extension chooses the server.
    let folder = absolute.parent().and_then(|folder| folder.canonicalize().ok());
    let file = folder.zip(absolute.file_name()).map_or(absolute.clone(), |(folder, name)| folder.join(name));
    let inside = file.strip_prefix(&root).ok().filter(|inside| !inside.as_os_str().is_empty());
    Ok((root.clone(), inside.unwrap_or(&file).to_owned()))
}
