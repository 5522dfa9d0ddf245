//! Letters over the names on screen, so that any of them is one or two keys away.

use crate::explorer::place::Spot;

/// Easiest first.
const LETTERS: &[u8; 26] = b"fjdkslaghrueiwotnvmcpbyxzq";

#[derive(Debug, PartialEq, Eq)]
pub struct Labels(Vec<(Spot, String)>);

impl Labels {
    /// The names nearest the cursor get one letter, and calls from farther away.
    /// What follows it counts as nearer, as that is how code is read.
    pub fn new(mut spots: Vec<Spot>, cursor: Spot, is_called: impl Fn(Spot) -> bool) -> Self {
        spots.sort_by_key(|spot| {
            (spot.line.abs_diff(cursor.line) * if spot.line < cursor.line { 4 } else { 1 })
                * if is_called(*spot) { 1 } else { 4 }
        });
        let prefixes = spots.len().saturating_sub(LETTERS.len()).div_ceil(LETTERS.len() - 1).min(LETTERS.len());
        let (singles, prefixes) = LETTERS.split_at(LETTERS.len() - prefixes);
        let pairs = prefixes.iter().flat_map(|&first| LETTERS.map(|second| vec![first, second]));
        let labels = singles.iter().map(|&letter| vec![letter]).chain(pairs);
        Self(spots.into_iter().zip(labels.map(|letters| letters.into_iter().map(char::from).collect())).collect())
    }

    pub fn all(&self) -> &[(Spot, String)] {
        &self.0
    }

    /// Takes one typed letter. Gives the spot once its label is complete.
    pub fn narrow(&mut self, letter: char) -> Option<Spot> {
        self.0.retain_mut(|(_, label)| label.remove(0) == letter);
        self.0.iter().find(|(_, label)| label.is_empty()).map(|(spot, _)| *spot)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_is_reached_by_its_own_label() {
        for count in [1, 26, 27, 51, 52, 200] {
            let spots: Vec<_> = (0..count).map(|line| Spot { line, byte: 0 }).collect();
            let labels = || Labels::new(spots.clone(), spots[0], |_| false);
            assert_eq!((labels().0.len(), labels().0[0].1.as_str()), (spots.len(), "f"));
            for (spot, label) in labels().0 {
                let mut labels = labels();
                assert_eq!(label.chars().find_map(|letter| labels.narrow(letter)), Some(spot));
            }
        }
    }
}
