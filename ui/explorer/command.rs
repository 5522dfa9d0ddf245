//! `symwalk` with no command: the explorer, and what it opens on.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use symwalk::host::{Options, Purpose};
use symwalk::navigate::{Listing, NameError};
use symwalk::os::files::has_piped_input;
use symwalk::seam::Cancel;
use symwalk::text::{ReadError, Text};
use symwalk::tool::{Cursor, Place};
use symwalk::workspace::shorten_home;

use super::app::Opening;
use super::launch::{Appearance, Launch};
use super::place::Target;
use super::runtime;
use super::store::Document;
use crate::cli::target::Named;
use crate::cli::{Failure, output};

const MAX_INPUT_BYTES: u64 = 256 << 20;
const WITHOUT_A_TERMINAL: &str = "`symwalk query` prints answers for scripts and pipes";

#[derive(clap::Args)]
pub struct Args {
    /// A file to open, at a line and column that count from 1; a symbol such as Cart.total; or a line of a search, an
    /// error or a trace. A folder, or nothing, opens the first screen
    #[arg(value_name = "PATH[:LINE[:COL]]", value_hint = clap::ValueHint::AnyPath)]
    place: Option<PathBuf>,

    /// Go on with the last trail of this project
    #[arg(long = "continue", short = 'c')]
    continues: bool,

    /// Append each question and its answer to a recording, for `symwalk replay`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,

    #[command(flatten)]
    appearance: Appearance,
}

/// What an argument turns out to be. A root comes with what was looked for in it.
enum Start {
    Place(Place),
    Open(Opening, PathBuf),
}

pub fn run(args: Args, options: Options) -> Result<ExitCode, Failure> {
    let start = match args.place.as_deref() {
        Some(folder) if args.continues && !folder.is_dir() => {
            return Err(Failure::usage("--continue goes with a folder, or with nothing"));
        }
        folder if args.continues => last_trail(options.root_for(folder)?)?,
        Some(typed) => argument(typed, &options)?,
        None if has_piped_input() && !options.reads_stdin() && io::IsTerminal::is_terminal(&io::stdout()) => {
            piped(options.root_for(None)?)?
        }
        None => Start::Open(Opening::Home, options.root_for(None)?),
    };
    let launch = Launch::begin(&args.appearance, WITHOUT_A_TERMINAL)?;
    let (opening, root) = match start {
        Start::Open(opening, root) => (opening, root),
        Start::Place(place) => (open(&place)?, options.root_for(Some(&place.path))?),
    };
    Ok(launch.run(options, &root, Purpose::Explorer, args.record.as_deref(), opening)?.status())
}

fn refuse(path: &Path, error: impl Into<ReadError>) -> Failure {
    Failure::usage(format!("{} {}", path.display(), error.into()))
}

/// A file whose own name ends like a position is that file.
fn argument(typed: &Path, options: &Options) -> Result<Start, Failure> {
    let Some(text) = typed.to_str().filter(|_| !typed.exists()) else {
        return Ok(Start::Place(Place { path: typed.into(), line: None, character: None }));
    };
    let place = text.parse::<Place>().map_err(|error| Failure::usage(error.message()));
    let refusal = match place.map(|place| (place.path.canonicalize(), place)) {
        Ok((Ok(_), place)) => return Ok(Start::Place(place)),
        Ok((Err(error), place)) => refuse(&place.path, error),
        Err(refusal) if text.contains(char::is_whitespace) => refusal,
        Err(refusal) => return Err(refusal),
    };
    let at = |path: PathBuf, Cursor { line, character }, root| {
        Ok(Start::Open(open(&Place { path, line: Some(line), character: Some(character) })?, root))
    };
    match Named::find(text, options)? {
        Some(Named { found: Err(NameError::Ambiguous(matches)), root, .. }) => {
            Ok(Start::Open(Opening::Matches(matches), root))
        }
        Some(named) => named.target().and_then(|target| at(target.root.join(target.file), target.cursor, target.root)),
        None => {
            let root = options.root_for(None)?;
            let listing = Listing::read(text, &root, &std::env::current_dir()?, &Cancel::default());
            match &listing.places[..] {
                [] => Err(refusal),
                [only] if only.rivals == 0 => at(only.file.to_path_buf(), only.at.into(), root.clone())
                    .or(Ok(Start::Open(Opening::Listing(listing), root))),
                _ => Ok(Start::Open(Opening::Listing(listing), root)),
            }
        }
    }
}

fn open(place: &Place) -> Result<Opening, Failure> {
    let path = place.path.canonicalize().map_err(|error| refuse(&place.path, error))?;
    if path.is_dir() {
        return Ok(Opening::Home);
    }
    let (text, at) = (
        runtime::load(&path).map_err(|error| refuse(&place.path, error))?,
        place.cursor().map(Into::into).unwrap_or_default(),
    );
    text.require(at, &place.path).map_err(|error| Failure::usage(error.message()))?;
    let document = Document::new(&path, text);
    Ok(Opening::File(Target { path: path.into(), at }, document))
}

fn piped(root: PathBuf) -> Result<Start, Failure> {
    let mut bytes = Vec::new();
    if io::stdin().take(MAX_INPUT_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_INPUT_BYTES {
        return Err(Failure::usage(format!("the input is longer than {} MB", MAX_INPUT_BYTES >> 20)));
    }
    let text = Text::decode(bytes).ok_or_else(|| Failure::usage("the input is not text"))?;
    let listing = Listing::read(text.as_str(), &root, &std::env::current_dir()?, &Cancel::default());
    match (listing.places.is_empty(), listing.missing.first()) {
        (false, _) => Ok(Start::Open(Opening::Listing(listing), root)),
        (true, Some(first)) => Err(Failure::failed(format!(
            "no file that the input names is in {}; the first is {first}",
            shorten_home(&root)
        ))),
        (true, None) if text.as_str().trim().is_empty() => {
            Err(Failure::failed("the input is empty, so there is no place to open; a compiler's messages need `2>&1`"))
        }
        (true, None) => Err(Failure::failed("the input names no place in a file, such as src/app.py:120")),
    }
}

fn last_trail(root: PathBuf) -> Result<Start, Failure> {
    let (kept, problems) = runtime::trails_of(&root).map(|folder| folder.list()).unwrap_or_default();
    problems.iter().for_each(|problem| output::say("warning", problem));
    let none = || Failure::failed(format!("no trail is saved for {}", shorten_home(&root)));
    Ok(Start::Open(Opening::Trail(kept.into_iter().next().ok_or_else(none)?), root))
}
