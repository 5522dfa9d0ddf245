//! From what the reader has typed, a path or a name, to a place.

use symwalk::navigate::{Name, NameError};
use symwalk::syntax::Item;
use symwalk::tool::Place;

use crate::explorer::place::Target;
use crate::explorer::work::{Job, Jobs, Work};

pub enum Found {
    /// With the name of what is declared there.
    One(Target, Option<String>),
    Several(Vec<Item>),
    /// Why there is nothing, and the nearest declarations.
    Nothing(String, Vec<Item>),
}

pub fn start(typed: String, jobs: &Jobs) -> Job<Found> {
    jobs.blocking(move |work| work.outlet.send(find(&typed, &work)))
}

/// An existing file wins.
fn find(typed: &str, work: &Work<Found>) -> Found {
    let (world, root) = (&work.world, work.world.root());
    let place: Place = match typed.parse() {
        Ok(place) => place,
        Err(error) => return Found::Nothing(error.message(), Vec::new()),
    };
    let no_file = match world.resolve(&place.path) {
        Ok(path) => {
            return Found::One(
                Target { path: path.into(), at: place.cursor().map(Into::into).unwrap_or_default() },
                None,
            );
        }
        Err(error) => Found::Nothing(format!("{} {error}.", place.path.display()), Vec::new()),
    };
    let Some(name) = Name::parse(typed) else { return no_file };
    match name.find(world.syntax(), root, root, &work.cancel) {
        found if name.is_a_missing_file(&found) => no_file,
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
