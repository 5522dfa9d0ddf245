//! Seen marks in a form that outlasts the list, and the lines that are added to its files.

use std::collections::HashMap;
use std::sync::Arc;

use super::row::{Row, RowId};
use crate::explorer::store::{SeenMark, fingerprint};

/// The mark of each hit at or under these rows.
pub fn marks(rows: &[Arc<Row>]) -> Vec<(RowId, SeenMark)> {
    let (mut open, mut marks, mut counts) = (Vec::from_iter(rows.iter().rev()), Vec::new(), HashMap::new());
    while let Some(row) = open.pop() {
        open.extend(row.children.known().iter().rev());
        if let Some(site) = &row.site {
            let code = fingerprint(site.code());
            let nth = *counts.entry((&site.label, code)).and_modify(|earlier| *earlier += 1).or_insert(0);
            marks.push((row.id, SeenMark { file: site.label.clone(), code, nth }));
        }
    }
    marks
}
