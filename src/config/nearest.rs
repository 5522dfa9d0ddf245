//! What a misspelt word meant.

/// The closest of `known`, if it is close enough to be what `word` meant.
pub fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    known
        .into_iter()
        .filter_map(|candidate| Some((closeness(word, candidate)?, candidate)))
        .min()
        .map(|(_, candidate)| candidate)
}

/// How many edits part two words, if `word` may be a slip for `candidate`.
pub fn closeness(word: &str, candidate: &str) -> Option<usize> {
    let [word, other] = [word, candidate].map(|text| text.to_lowercase().replace(['_', '-'], ""));
    let shortened = word.len().min(other.len()) >= 3 && (other.starts_with(&word) || word.starts_with(&other));
    let most = (other.len() / 3).max(1);
    let distance =
        (shortened || word.len().abs_diff(other.len()) <= most).then(|| strsim::osa_distance(&word, &other))?;
    (distance <= most || shortened).then_some(distance)
}
