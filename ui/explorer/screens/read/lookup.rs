//! From what the reader has typed or pasted to a place.

use symwalk::navigate::{Listing, Name, NameError};
use symwalk::syntax::Item;
use symwalk::tool::Place;

use crate::explorer::place::Target;
use crate::explorer::work::{Job, Jobs, Work};

pub enum Found {
    /// With the name of what is declared there.
    One(Target, Option<String>),
    Several(Vec<Item>),
    Listed(Listing),
    /// Why there is nothing, and the nearest declarations.
    Nothing(String, Vec<Item>),
}

pub fn start(typed: String, jobs: &Jobs) -> Job<Found> {
    jobs.blocking(move |work| work.outlet.send(find(&typed, &work)))
}

/// An existing file wins.
fn find(typed: &str, work: &Work<Found>) -> Found {
    let (world, root) = (&work.world, work.world.root());
    let exact =
        typed.parse::<Place>().map_err(|error| error.message()).and_then(|place| match world.resolve(&place.path) {
            Ok(path) => Ok(Target { path: path.into(), at: place.cursor().map(Into::into).unwrap_or_default() }),
            Err(error) => Err(format!("{} {error}.", place.path.display())),
        });
    let why = match exact {
        Ok(target) => return Found::One(target, None),
        Err(_) if typed.contains(char::is_whitespace) => "That text names no place in a file that is here.".into(),
        Err(why) if typed.parse::<Place>().is_err() => return Found::Nothing(why, Vec::new()),
        Err(why) => why,
    };
    let listed = || {
        let listing = Listing::read(typed, root, root, &work.cancel);
        match &listing.places[..] {
            [] => Found::Nothing(why.clone(), Vec::new()),
            [only] if only.rivals == 0 && listing.missing.is_empty() => {
                Found::One(Target { path: only.file.clone(), at: only.at }, None)
            }
            _ => Found::Listed(listing),
        }
    };
    let Some(name) = Name::parse(typed) else { return listed() };
    match name.find(world.syntax(), root, root, &work.cancel) {
        found if name.is_a_missing_file(&found) => listed(),
        Ok(item) => Found::One(Target::of(&item), Some(item.name)),
        Err(NameError::Ambiguous(items)) => Found::Several(items),
        Err(NameError::Unknown(nearest, _)) if nearest.is_empty() => {
            Found::Nothing(format!("Nothing is named {name}."), nearest)
        }
        Err(NameError::Unknown(nearest, _)) => {
            Found::Nothing(format!("Nothing is named {name}. These are the nearest."), nearest)
        }
        Err(NameError::Failed(error)) => Found::Nothing(error.message(), Vec::new()),
    }
}
