//! Which lines around a step a log keeps.

use std::num::NonZeroU32;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use indexmap::IndexMap;

use super::Step;

/// Lines kept on each side of the place asked and of the first few hits: a screenful.
pub(super) const WIDE: u32 = 12;
const WIDE_HITS: usize = 5;
const NARROW: u32 = 2;
pub(super) const MAX_HITS: usize = 100;

/// The lines worth keeping of each file that a step names, the file asked from first.
pub(super) fn wanted(step: &Step) -> IndexMap<PathBuf, Vec<RangeInclusive<NonZeroU32>>> {
    let place = step.place();
    let wide = usize::from(place.is_some()) + WIDE_HITS;
    let mut files = IndexMap::<_, Vec<_>>::new();
    for (rank, hit) in place.iter().chain(step.hits().iter().take(MAX_HITS)).enumerate() {
        let (line, reach) = (hit.cursor.line, if rank < wide { WIDE } else { NARROW });
        let first = NonZeroU32::new(line.get().saturating_sub(reach)).unwrap_or(NonZeroU32::MIN);
        files.entry(step.relative(hit.path.as_ref())).or_default().push(first..=line.saturating_add(reach));
    }
    files
}
