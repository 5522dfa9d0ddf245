//! From a place to its tree of calls, or to the paths that lead there.

use std::num::NonZeroU8;
use std::path::Path;
use std::sync::Arc;

use super::hop::Direction;
use super::tree::Tree;
use super::walker::Walker;
use crate::seam::{Error, Position};

const USUAL_DEPTH: usize = 2;

/// How much of a tree is wanted.
#[derive(Debug, Clone, Copy)]
pub struct Reach {
    pub direction: Direction,
    pub depth: Option<NonZeroU8>,
    pub has_tests: bool,
}

impl Walker<'_> {
    /// Files are absolute. With `from`, the tree holds only the paths from there.
    pub async fn grow(
        &mut self,
        place: (Arc<Path>, Position),
        from: Option<(Arc<Path>, Position)>,
        reach: Reach,
    ) -> Result<Tree, Error> {
        let (_hold, depth) = (self.asker.hold(), reach.depth.map(|depth| usize::from(depth.get())));
        let from = match from {
            Some((file, at)) => Some(self.start(&file, at).await?),
            None => None,
        };
        let item = self.start(&place.0, place.1).await?;
        match from {
            Some(from) => self.paths(&from, &item, depth, reach.has_tests).await,
            None => self.tree(reach.direction, &item, depth.unwrap_or(USUAL_DEPTH), reach.has_tests).await,
        }
    }
}
