//! What a misspelt word meant.

/// The closest of `known`, if it is close enough to be what `word` meant.
pub fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let plain = |text: &str| text.to_lowercase().replace(['_', '-'], "");
    let word = plain(word);
    let closeness = |candidate: &'a str| {
        let other = plain(candidate);
        let shortened = word.len().min(other.len()) >= 3 && (other.starts_with(&word) || word.starts_with(&other));
        let distance = strsim::osa_distance(&word, &other);
        (distance <= (other.len() / 3).max(1) || shortened).then_some((distance, candidate))
    };
    known.into_iter().filter_map(closeness).min().map(|(_, candidate)| candidate)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_key_is_found() {
        let known = ["command", "args", "env", "extensionToLanguage"];
        let found = ["arg", "comand", "extension_to_language", "environment", "port"].map(|word| nearest(word, known));
        assert_eq!(found, [Some("args"), Some("command"), Some("extensionToLanguage"), Some("env"), None]);
    }
}
