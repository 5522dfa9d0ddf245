//! Whether a server's locations are where they should be.

use serde::Serialize;

use crate::seam::{Location, Position, Range};
use crate::text::{self, Text};

const MAX_FILE_BYTES: u64 = 50_000_000;

/// What a server counts columns in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum ColumnUnit {
    Utf16,
    CodePoints,
    Bytes,
}

impl ColumnUnit {
    pub fn name(self) -> &'static str {
        match self {
            Self::Utf16 => "UTF-16 units",
            Self::CodePoints => "code points",
            Self::Bytes => "bytes",
        }
    }

    fn count(self, text: &str) -> usize {
        match self {
            Self::Utf16 => text::utf16_len(text) as usize,
            Self::CodePoints => text.chars().count(),
            Self::Bytes => text.len(),
        }
    }
}

/// How a location lies to the name that it should mark.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum RangeFit {
    Covers,
    /// It would, if columns were counted in this.
    Miscounted(ColumnUnit),
    /// It would, this many lines further down.
    OffByLines(i32),
    /// What it covers instead.
    Misses(String),
    /// Its URI names no file that can be read.
    Unreadable,
}

pub(super) fn fit(location: &Location, name: &str) -> RangeFit {
    let text = location.uri.to_path().and_then(|path| text::read(&path, MAX_FILE_BYTES).ok());
    text.map_or(RangeFit::Unreadable, |text| fit_in(&text, location.range, name))
}

fn fit_in(text: &Text, range: Range, name: &str) -> RangeFit {
    let starts_at = |line: u32, unit: ColumnUnit| {
        let line = text.line(line);
        line.match_indices(name).any(|(at, _)| unit.count(&line[..at]) == range.start.character as usize)
    };
    let Position { line, .. } = range.start;
    // Some servers mark only where the name starts, and some the whole declaration.
    if starts_at(line, ColumnUnit::Utf16) {
        return RangeFit::Covers;
    }
    if let Some(unit) = [ColumnUnit::CodePoints, ColumnUnit::Bytes].into_iter().find(|unit| starts_at(line, *unit)) {
        return RangeFit::Miscounted(unit);
    }
    if text.slice(range).contains(name) {
        return RangeFit::Covers;
    }
    let shifted =
        [-1, 1].into_iter().find(|by| line.checked_add_signed(*by).is_some_and(|it| starts_at(it, ColumnUnit::Utf16)));
    shifted.map_or_else(|| RangeFit::Misses(text.slice(range).chars().take(40).collect()), RangeFit::OffByLines)
}

/// Whether two locations mark one thing, however each spells the file and however wide its range is.
pub(super) fn overlap(a: &Location, b: &Location) -> bool {
    let file = |location: &Location| location.uri.to_path().and_then(|path| path.canonicalize().ok());
    a.range.start <= b.range.end
        && b.range.start <= a.range.end
        && (a.uri == b.uri || (file(a).is_some() && file(a) == file(b)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_way_of_missing_a_name_is_told_apart() {
        let text = Text::new("\né😀😀 name = 1\n");
        let fit = |line, start, end| {
            fit_in(&text, Range { start: Position::new(line, start), end: Position::new(line, end) }, "name")
        };
        assert_eq!(
            [fit(1, 6, 10), fit(1, 6, 6), fit(1, 0, 14)],
            [RangeFit::Covers, RangeFit::Covers, RangeFit::Covers]
        );
        assert_eq!(
            [fit(1, 4, 8), fit(1, 11, 15)],
            [ColumnUnit::CodePoints, ColumnUnit::Bytes].map(RangeFit::Miscounted)
        );
        assert_eq!([fit(2, 6, 10), fit(1, 7, 11)], [RangeFit::OffByLines(-1), RangeFit::Misses("ame ".into())]);
    }
}
