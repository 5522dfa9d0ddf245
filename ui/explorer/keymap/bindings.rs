//! The keys in force: the table's, those that kinds of list bring, and the user's own.

use std::cell::RefCell;
use std::fmt;
use std::path::Path;

use serde::Deserialize;
use serde::de::{self, DeserializeSeed};

use super::key::{Key, Sequence};
use super::table::{Action, Command, SECTIONS, Scope, Section};
use crate::explorer::lists::KINDS;
use crate::explorer::settings::{self, SettingsError, Version};

/// Each section of the table with its commands. Those of further kinds of list join the first.
pub fn sections() -> impl Iterator<Item = (&'static Section, Vec<Command>)> {
    let brought = || KINDS.iter().filter_map(|kind| kind.keys.map(|(keys, help)| (kind.action, keys, help)));
    let commands =
        move |index, section: &Section| section.rows.iter().copied().chain(brought().filter(|_| index == 0)).collect();
    SECTIONS.iter().enumerate().map(move |(index, section)| (section, commands(index, section)))
}

#[derive(Debug, Clone)]
struct Binding {
    action: Action,
    scope: Scope,
    keys: Sequence,
}

impl Binding {
    fn clashes_with(&self, other: &Self) -> bool {
        self.scope == other.scope && self.keys.clashes_with(&other.keys)
    }
}

#[derive(Debug, Clone)]
pub struct Keymap(Vec<Binding>);

#[derive(Debug, PartialEq, Eq)]
pub enum Lookup {
    Action(Action),
    /// The start of a longer sequence.
    Prefix,
    Unbound,
}

impl Default for Keymap {
    fn default() -> Self {
        let mut bindings = Vec::new();
        for (section, commands) in sections() {
            for (action, keys, _) in commands {
                let keys = keys.iter().filter_map(|keys| keys.parse().ok());
                bindings.extend(keys.map(|keys| Binding { action, scope: section.scope, keys }));
            }
        }
        Self(bindings)
    }
}

impl Keymap {
    /// The defaults, less the actions that `file` names and the keys that it takes, plus its bindings.
    pub fn load(file: &Path) -> Result<Self, SettingsError> {
        let own = settings::read::<KeysFile>(file)?.unwrap_or_default().keys;
        let mut bindings = Self::default().0;
        bindings.retain(|old| !own.actions.contains(&old.action) && !own.bindings.iter().any(|b| b.clashes_with(old)));
        bindings.extend(own.bindings);
        Ok(Self(bindings))
    }

    pub fn lookup(&self, scope: Scope, pressed: &[Key]) -> Lookup {
        let find = |scope| self.0.iter().find(|binding| binding.scope == scope && binding.keys.0.starts_with(pressed));
        match find(scope).or_else(|| find(Scope::Everywhere)) {
            Some(binding) if binding.keys.0.len() == pressed.len() => Lookup::Action(binding.action),
            Some(_) => Lookup::Prefix,
            None => Lookup::Unbound,
        }
    }

    pub fn keys(&self, action: Action) -> impl Iterator<Item = &Sequence> {
        self.0.iter().filter(move |binding| binding.action == action).map(|binding| &binding.keys)
    }

    /// The key to name in a hint.
    pub fn hint(&self, action: Action) -> String {
        self.keys(action).next().map_or_else(|| "(no key)".into(), |keys| keys.to_string().replace("backspace", "⌫"))
    }

    /// The sequences that go on from `pressed`.
    pub fn continuations<'a>(&'a self, pressed: &'a [Key]) -> impl Iterator<Item = (&'a Sequence, Action)> {
        self.0.iter().filter(|b| b.keys.0.starts_with(pressed)).map(|binding| (&binding.keys, binding.action))
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::List(name) => f.write_str(name),
            _ => serde::Serialize::serialize(self, f),
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct KeysFile {
    #[serde(rename = "version")]
    _version: Version,
    keys: OwnKeys,
}

/// Read by hand so that a clash is reported at the line of the second key.
#[derive(Default)]
struct OwnKeys {
    actions: Vec<Action>,
    bindings: Vec<Binding>,
}

impl<'de> Deserialize<'de> for OwnKeys {
    fn deserialize<D: de::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> de::Visitor<'de> for OwnKeys {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("actions with their keys, such as `references: [r, gr]`")
    }

    fn visit_map<M: de::MapAccess<'de>>(mut self, mut map: M) -> Result<Self, M::Error> {
        let bindings = RefCell::new(Vec::new());
        while let Some(Named(action)) = map.next_key()? {
            self.actions.push(action);
            map.next_value_seed(KeysOf { action, bindings: &bindings, listed: false })?;
        }
        self.bindings = bindings.into_inner();
        Ok(self)
    }
}

/// An action, as `keys.yml` names it.
struct Named(Action);

impl<'de> Deserialize<'de> for Named {
    fn deserialize<D: de::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        settings::scalar(deserializer, |name| {
            let list =
                KINDS.iter().map(|kind| kind.action).find(|action| matches!(action, Action::List(own) if *own == name));
            let other = || Action::deserialize(de::value::StrDeserializer::<de::value::Error>::new(name));
            list.map_or_else(other, Ok).map(Self).map_err(|error| error.to_string())
        })
    }
}

/// One key, or a list of them, for an action.
#[derive(Clone, Copy)]
struct KeysOf<'a> {
    action: Action,
    bindings: &'a RefCell<Vec<Binding>>,
    listed: bool,
}

impl<'de> DeserializeSeed<'de> for KeysOf<'_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        if self.listed { deserializer.deserialize_str(self) } else { deserializer.deserialize_any(self) }
    }
}

impl<'de> de::Visitor<'de> for KeysOf<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a key or a list of keys (quote punctuation)")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        let section = SECTIONS.iter().find(|section| section.rows.iter().any(|row| row.0 == self.action));
        let scope = section.map_or(Scope::Everywhere, |section| section.scope);
        let binding = Binding { action: self.action, scope, keys: text.parse().map_err(E::custom)? };
        let mut bindings = self.bindings.borrow_mut();
        if let Some(other) = bindings.iter().find(|other| other.clashes_with(&binding)) {
            return Err(E::custom(format!("{text} clashes with {}, the key of {}", other.keys, other.action)));
        }
        bindings.push(binding);
        Ok(())
    }

    fn visit_u64<E: de::Error>(self, digit: u64) -> Result<(), E> {
        self.visit_str(&digit.to_string())
    }

    fn visit_seq<S: de::SeqAccess<'de>>(self, mut list: S) -> Result<(), S::Error> {
        while list.next_element_seed(Self { listed: true, ..self })?.is_some() {}
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::explorer::keymap::{IN_REPLAY, MOUSE};

    fn load(yaml: &str) -> Result<Keymap, String> {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("keys.yml"), yaml).unwrap();
        Keymap::load(&folder.path().join("keys.yml")).map_err(|error| error.to_string())
    }

    fn lookup(keymap: &Keymap, keys: &str) -> Lookup {
        keymap.lookup(Scope::Everywhere, &keys.parse::<Sequence>().unwrap().0)
    }

    #[test]
    fn every_default_key_parses_and_none_clash() {
        let keymap = Keymap::default();
        let spelt: Vec<_> =
            sections().flat_map(|(_, commands)| commands).flat_map(|row| row.1.iter().copied()).collect();
        assert_eq!(keymap.0.iter().map(|binding| binding.keys.to_string()).collect::<Vec<_>>(), spelt);
        for (index, binding) in keymap.0.iter().enumerate() {
            assert!(!keymap.0[..index].iter().any(|other| other.clashes_with(binding)), "{binding:?}");
        }
    }

    #[test]
    fn own_keys_replace_an_actions_keys_and_take_others() {
        let keymap = load("keys:\n  references: [K, space r]\n  quit: []\n  zoom: 7\n").unwrap();
        assert_eq!(lookup(&keymap, "K"), Lookup::Action(Action::References));
        assert_eq!(lookup(&keymap, "space"), Lookup::Prefix);
        assert_eq!(lookup(&keymap, "7"), Lookup::Action(Action::Zoom));
        assert_eq!([lookup(&keymap, "gr"), lookup(&keymap, "q")], [Lookup::Unbound, Lookup::Unbound]);
        assert_eq!(lookup(&load("# nothing yet\n").unwrap(), "q"), Lookup::Action(Action::Quit));
    }

    #[test]
    fn a_bad_file_gives_its_line() {
        for (yaml, cause) in [
            ("keys:\n  zoom: x\n  refs: r\n", "unknown variant `refs`"),
            ("keys:\n  zoom: x\n  hover: [K, Entr]\n", "\"Entr\" is no key"),
            ("keys:\n  zoom: x\n  hover: xh\n", "xh clashes with x, the key of zoom"),
        ] {
            let message = load(yaml).unwrap_err();
            assert!(message.contains("keys.yml:3:") && message.contains(cause), "{message}");
        }
    }

    /// `INSTA_UPDATE=always cargo test` rewrites the tables.
    #[test]
    fn the_manual_lists_the_keymap() {
        let mut tables = String::new();
        for (section, commands) in sections() {
            tables += &format!("\n### {}\n\n| Keys | Does | Name in `keys.yml` |\n|---|---|---|\n", section.title);
            for (action, keys, description) in commands {
                tables += &format!("| `{}` | {description} | `{action}` |\n", keys.join("` `"));
            }
        }
        for (action, description) in IN_REPLAY {
            let keys: Vec<_> = Keymap::default().keys(*action).map(Sequence::to_string).collect();
            tables += &format!("| `{}` | {description} | `{action}` |\n", keys.join("` `"));
        }
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/keys.md");
        let manual = std::fs::read_to_string(&path).unwrap();
        let (prose, _) = manual.split_once("## The keymap\n").unwrap();
        let expected = format!("{prose}## The keymap\n\n{MOUSE}\n{tables}");
        if std::env::var("INSTA_UPDATE").is_ok_and(|value| value == "always") {
            std::fs::write(&path, &expected).unwrap();
        }
        assert_eq!(std::fs::read_to_string(&path).unwrap(), expected);
    }
}
