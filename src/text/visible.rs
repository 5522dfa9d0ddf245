//! The one place where foreign text is made safe for a terminal.

use std::borrow::Cow;

/// What to show for a character that a terminal would obey or hide. Each placeholder is one cell wide.
pub fn placeholder(c: char) -> Option<char> {
    match c {
        // Unicode's "control pictures" follow the order of C0.
        '\0'..='\x1f' => char::from_u32(0x2400 + c as u32),
        '\x7f' => Some('␡'),
        '\u{2028}' | '\u{2029}' => Some('¶'),
        '\u{80}'..='\u{9f}'
        | '\u{61c}'
        | '\u{200e}'
        | '\u{200f}'
        | '\u{202a}'..='\u{202e}'
        | '\u{2066}'..='\u{2069}' => Some(char::REPLACEMENT_CHARACTER),
        _ => None,
    }
}

/// Text of several lines: LF and tab stay.
pub fn visible(text: &str) -> Cow<'_, str> {
    replace(text, |c| placeholder(c).filter(|_| !matches!(c, '\n' | '\t')))
}

/// Text that must stay on one line, such as a file name.
pub fn visible_line(text: &str) -> Cow<'_, str> {
    replace(text, placeholder)
}

/// Compact JSON, with the controls that JSON allows raw written as escapes. It means the same.
pub fn visible_json(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    for c in json.chars() {
        match placeholder(c) {
            Some(_) => escaped += &format!("\\u{:04x}", u32::from(c)),
            None => escaped.push(c),
        }
    }
    escaped
}

fn replace(text: &str, with: impl Fn(char) -> Option<char>) -> Cow<'_, str> {
    if text.chars().all(|c| with(c).is_none()) {
        return Cow::Borrowed(text);
    }
    text.chars().map(|c| with(c).unwrap_or(c)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_become_placeholders() {
        assert_eq!(visible("\x1b[2J\u{9b}\u{202e}\tx\r\n"), "␛[2J��\tx␍\n");
        assert_eq!(visible_line("a\nb\t\u{2029}"), "a␊b␉¶");
    }

    #[test]
    fn json_escapes_controls_and_keeps_its_meaning() {
        let text = "\x1b\x7f\\\u{9b}\u{202e}é";
        let json = visible_json(&serde_json::to_string(text).unwrap());
        assert_eq!(json, r#""\u001b\u007f\\\u009b\u202eé""#);
        assert_eq!(serde_json::from_str::<String>(&json).unwrap(), text);
    }
}
