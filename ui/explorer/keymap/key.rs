//! Key presses, and how they are spelt.

use std::fmt;
use std::str::FromStr;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

const NAMES: [(&str, KeyCode); 16] = [
    ("enter", KeyCode::Enter),
    ("esc", KeyCode::Esc),
    ("tab", KeyCode::Tab),
    ("S-tab", KeyCode::BackTab),
    ("backspace", KeyCode::Backspace),
    ("space", KeyCode::Char(' ')),
    ("up", KeyCode::Up),
    ("down", KeyCode::Down),
    ("left", KeyCode::Left),
    ("right", KeyCode::Right),
    ("home", KeyCode::Home),
    ("end", KeyCode::End),
    ("pgup", KeyCode::PageUp),
    ("pgdn", KeyCode::PageDown),
    ("insert", KeyCode::Insert),
    ("delete", KeyCode::Delete),
];

/// Shift is part of the code: `K`, not Shift and `k`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Key {
    pub code: KeyCode,
    pub control: bool,
    pub alt: bool,
}

impl Key {
    /// The character that this key types, if it is a plain one.
    pub fn char(self) -> Option<char> {
        self.code.as_char().filter(|_| !self.control && !self.alt)
    }
}

impl From<KeyEvent> for Key {
    fn from(event: KeyEvent) -> Self {
        let (control, alt) =
            (event.modifiers.contains(KeyModifiers::CONTROL), event.modifiers.contains(KeyModifiers::ALT));
        // Terminals send one byte for each of these pairs.
        let (code, control) = match event.code {
            KeyCode::Char('5') if control => (KeyCode::Char(']'), true),
            KeyCode::Char('h') if control => (KeyCode::Backspace, false),
            code => (code, control),
        };
        Self { code, control, alt }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.control { "C-" } else { "" }, if self.alt { "A-" } else { "" })?;
        match NAMES.iter().find(|(_, code)| *code == self.code) {
            Some((name, _)) => f.write_str(name),
            None => self.code.fmt(f),
        }
    }
}

impl FromStr for Key {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let strip = |text, prefix| str::strip_prefix(text, prefix).map_or((text, false), |rest| (rest, true));
        let (name, control) = strip(text, "C-");
        let (name, alt) = strip(name, "A-");
        let named = NAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, code)| *code);
        let function = name.strip_prefix(['F', 'f']).and_then(|n| n.parse().ok()).filter(|n| (1..=12).contains(n));
        let typed = name.parse().ok().map(|c: char| if control { c.to_ascii_lowercase() } else { c });
        let code = named.or(function.map(KeyCode::F)).or(typed.map(KeyCode::Char)).ok_or_else(|| {
            let names = NAMES.map(|(name, _)| name).join(", ");
            format!("{text:?} is no key: write a character, F1 to F12 or one of {names}, after C- or A- if you like")
        })?;
        Ok(Self { code, control, alt })
    }
}

/// Keys pressed one after another: `gd`, or `space f`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sequence(pub Vec<Key>);

impl Sequence {
    /// With no key time-out, a sequence cannot coexist with one that starts with it.
    pub fn clashes_with(&self, other: &Self) -> bool {
        self.0.starts_with(&other.0) || other.0.starts_with(&self.0)
    }
}

impl FromStr for Sequence {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut keys = Vec::new();
        for word in text.split_whitespace() {
            match word.parse() {
                Ok(key) => keys.push(key),
                // Only two characters may run together, so that a misspelt name is an error.
                Err(_) if word.chars().count() == 2 => {
                    keys.extend(word.chars().map(|c| Key { code: KeyCode::Char(c), control: false, alt: false }));
                }
                Err(error) => return Err(error),
            }
        }
        if keys.is_empty() { Err("a key cannot be empty: write [] for no key".into()) } else { Ok(Self(keys)) }
    }
}

impl fmt::Display for Sequence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.0.iter().map(Key::to_string).collect();
        f.write_str(&names.join(if names.concat().chars().count() == 2 { "" } else { " " }))
    }
}
