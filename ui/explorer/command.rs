//! `symwalk` with no command: the explorer.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use symwalk::host::{Options, Purpose};
use symwalk::navigate::NameError;
use symwalk::text::ReadError;
use symwalk::tool::Place;

use super::app::Opening;
use super::launch::{Appearance, Launch};
use super::place::Target;
use super::runtime;
use super::store::Document;
use crate::cli::Failure;
use crate::cli::target::Named;

#[derive(clap::Args)]
pub struct Args {
    /// A file to open, at a line and column that count from 1, or a symbol such as Cart.total. A folder, or nothing, opens the file picker
    #[arg(value_name = "PATH[:LINE[:COL]]", value_hint = clap::ValueHint::AnyPath)]
    place: Option<PathBuf>,
    /// Append each question and its answer to a recording, for `symwalk replay`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    #[command(flatten)]
    appearance: Appearance,
}

pub fn run(args: Args, options: Options) -> Result<ExitCode, Failure> {
    let unknown = args.place.as_deref().filter(|typed| !typed.exists()).and_then(Path::to_str);
    let (mut opening, mut options) = (Opening::Files, options);
    let place = match unknown.map(|typed| Named::find(typed, &options)).transpose()?.flatten() {
        Some(Named { found: Err(NameError::Ambiguous(matches)), root, .. }) => {
            (opening, options.root) = (Opening::Matches(matches), Some(root));
            None
        }
        Some(named) => {
            let target = named.target()?;
            options.root = Some(target.root.clone());
            Some(Place {
                path: target.root.join(target.file),
                line: Some(target.cursor.line),
                character: Some(target.cursor.character),
            })
        }
        None => args.place.as_deref().map(place).transpose()?,
    };
    let refuse = |place: &Place, error: ReadError| Failure::usage(format!("{} {error}", place.path.display()));
    let path = place
        .as_ref()
        .map(|place| place.path.canonicalize().map_err(|error| refuse(place, error.into())))
        .transpose()?;
    let launch = Launch::begin(&args.appearance, "`symwalk query` prints answers for scripts and pipes")?;
    let root = options.root_for(place.as_ref().map(|place| place.path.as_path()))?;

    if let Some((place, path)) = place.zip(path).filter(|(_, path)| !path.is_dir()) {
        let text = runtime::load(&path).map_err(|error| refuse(&place, error))?;
        let at = place.cursor().map(Into::into).unwrap_or_default();
        text.require(at, &place.path).map_err(|error| Failure::usage(error.message()))?;
        let document = Document::new(&path, text);
        opening = Opening::File(Target { path: path.into(), at }, document);
    }
    Ok(launch.run(options, &root, Purpose::Explorer, args.record.as_deref(), opening)?.status())
}

/// A file whose own name ends like a position is that file.
fn place(typed: &Path) -> Result<Place, Failure> {
    match typed.to_str().filter(|_| !typed.exists()) {
        Some(text) => text.parse().map_err(|error: symwalk::seam::Error| Failure::usage(error.message())),
        None => Ok(Place { path: typed.into(), line: None, character: None }),
    }
}
