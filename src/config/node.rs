//! A YAML or JSON value with its origin.

use super::Origin;

#[derive(Debug, Clone)]
pub struct Node {
    pub(super) value: Value,
    pub origin: Origin,
    /// How a number, a boolean or a null was typed: `3.10` where the value is 3.1. A computed value has none.
    pub(super) spelling: Option<String>,
}

#[derive(Debug, Clone)]
pub(super) enum Value {
    Null,
    Bool(bool),
    Number(serde_json::Number),
    String(String),
    /// A `!!js` expression that has not been run.
    Script(String),
    List(Vec<Node>),
    Map(Vec<Entry>),
}

#[derive(Debug, Clone)]
pub(super) struct Entry {
    pub key: String,
    pub key_origin: Origin,
    pub node: Node,
}

impl Node {
    /// A null counts as left out.
    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entry(key).map(|entry| &entry.node).filter(|node| !matches!(node.value, Value::Null))
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Value::String(text) = &self.value { Some(text) } else { None }
    }

    /// The keys of a map, with where each was written.
    pub fn keys(&self) -> impl Iterator<Item = (&str, &Origin)> {
        self.entries().iter().map(|entry| (entry.key.as_str(), &entry.key_origin))
    }

    pub(super) fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries().iter().find(|entry| entry.key == key)
    }

    pub(super) fn get_mut(&mut self, key: &str) -> Option<&mut Self> {
        let Value::Map(entries) = &mut self.value else { return None };
        entries.iter_mut().find(|entry| entry.key == key).map(|entry| &mut entry.node)
    }

    /// Replaces the entry of that key, or adds it.
    pub(super) fn set(&mut self, entry: Entry) {
        let Value::Map(entries) = &mut self.value else { return };
        match entries.iter_mut().find(|old| old.key == entry.key) {
            Some(old) => *old = entry,
            None => entries.push(entry),
        }
    }

    pub(super) fn text(&self, key: &str) -> Option<&str> {
        self.get(key)?.as_str()
    }

    pub(super) fn entries(&self) -> &[Entry] {
        if let Value::Map(entries) = &self.value { entries } else { &[] }
    }

    /// As JavaScript decides it.
    pub(super) fn is_truthy(&self) -> bool {
        match &self.value {
            Value::Null => false,
            Value::Bool(value) => *value,
            Value::Number(number) => number.as_f64() != Some(0.0),
            Value::String(text) => !text.is_empty(),
            Value::Script(_) | Value::List(_) | Value::Map(_) => true,
        }
    }

    /// Completes "… but this is".
    pub(super) fn kind(&self) -> &'static str {
        match self.value {
            Value::Null => "empty",
            Value::Bool(_) => "a boolean",
            Value::Number(_) => "a number",
            Value::String(_) => "a string",
            Value::Script(_) => "a !!js expression",
            Value::List(_) => "a list",
            Value::Map(_) => "a map",
        }
    }

    /// Every `!!js` scalar inside, in order.
    pub(super) fn scripts(&mut self) -> Vec<&mut Self> {
        if matches!(self.value, Value::Script(_)) {
            return vec![self];
        }
        match &mut self.value {
            Value::List(items) => items.iter_mut().flat_map(Self::scripts).collect(),
            Value::Map(entries) => entries.iter_mut().flat_map(|entry| entry.node.scripts()).collect(),
            _ => Vec::new(),
        }
    }

    pub(super) fn to_json(&self) -> serde_json::Value {
        match &self.value {
            Value::Null | Value::Script(_) => serde_json::Value::Null,
            Value::Bool(value) => (*value).into(),
            Value::Number(number) => number.clone().into(),
            Value::String(text) => text.as_str().into(),
            Value::List(items) => items.iter().map(Self::to_json).collect(),
            Value::Map(entries) => entries.iter().map(|entry| (entry.key.clone(), entry.node.to_json())).collect(),
        }
    }

    /// A computed value. All its parts come from the expression at `origin`.
    pub(super) fn from_json(json: serde_json::Value, origin: &Origin) -> Self {
        let entry = |(key, json)| Entry { key, key_origin: origin.clone(), node: Self::from_json(json, origin) };
        let value = match json {
            serde_json::Value::Null => Value::Null,
            serde_json::Value::Bool(value) => Value::Bool(value),
            serde_json::Value::Number(number) => Value::Number(number),
            serde_json::Value::String(text) => Value::String(text),
            serde_json::Value::Array(items) => {
                Value::List(items.into_iter().map(|item| Self::from_json(item, origin)).collect())
            }
            serde_json::Value::Object(entries) => Value::Map(entries.into_iter().map(entry).collect()),
        };
        Self { value, origin: origin.clone(), spelling: None }
    }
}
