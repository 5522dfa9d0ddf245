//! What a mention does with the thing that it names, and in which function.

use std::path::Path;
use std::sync::Arc;

use super::grammar::Grammar;
use super::kind::{Kind, Usage};
use super::mention::{Access, Declaration, Enclosing, Mention};
use super::rules::{Rules, Space};
use super::site::Level;
use crate::seam::{Position, Range};

impl Usage {
    pub(super) fn of(mention: &Mention, all: &[Mention], rules: &Rules) -> Self {
        let own = mention.declaration.as_deref();
        let is_declared_earlier = mention.binding.is_some_and(|index| all[index].at < mention.at);
        let fills_in = |own: &Declaration| own.kind.is_data() && (own.is(|rule| rule.tentative) || is_declared_earlier);
        match (own, mention.marked) {
            _ if mention.module.is_some() => Self::Import,
            (Some(own), _) if own.kind == Kind::Import => Self::Import,
            (Some(own), Some(Self::Write)) if fills_in(own) => Self::Write,
            // A grammar takes some C statements for declarations.
            (Some(own), _)
                if rules.preprocessed && own.level == Level::Local && own.kind.is_data() && mention.is_called =>
            {
                Self::Call
            }
            (Some(_), _) => Self::Declaration,
            (None, Some(marked)) => marked,
            (None, None) if mention.heir.is_some() => Self::Type,
            (None, None) if mention.is_called || mention.space == Space::Macro => Self::Call,
            (None, None) if matches!(mention.space, Space::Type | Space::Tag) => Self::Type,
            (None, None) => Self::Read,
        }
    }

    /// For code that no grammar reads, by the text after the name.
    pub(super) fn before(after: &str) -> Self {
        let after = after.trim_start_matches([' ', '\t']);
        let assigns = after.strip_prefix(['+', '-', '*', '/', '|', '&', '^', '%']).unwrap_or(after).strip_prefix('=');
        match () {
            () if after.starts_with('(') => Self::Call,
            () if after.starts_with("++") || after.starts_with("--") => Self::Write,
            () if assigns.is_some_and(|value| !value.starts_with(['=', '>', '~'])) => Self::Write,
            () => Self::Read,
        }
    }
}

/// Something that is declared, or the top level of a file. Two are the same if they are in the same place.
#[derive(Debug, Clone)]
pub struct Item {
    pub name: String,
    /// The type or the module that holds it.
    pub owner: Option<String>,
    pub is_member: bool,
    /// `None` where no grammar tells.
    pub kind: Option<Kind>,
    pub file: Arc<Path>,
    /// Of its name. It is empty for the top level of a file.
    pub range: Range,
}

impl Item {
    pub fn top_level(file: &Arc<Path>) -> Self {
        Self {
            name: "(top level)".into(),
            owner: None,
            is_member: false,
            kind: None,
            file: file.clone(),
            range: Range::default(),
        }
    }

    pub fn is_top_level(&self) -> bool {
        self.range == Range::default()
    }

    /// As in `Till.total`.
    pub fn qualified_name(&self) -> String {
        self.owner
            .as_ref()
            .filter(|_| self.is_member)
            .map_or_else(|| self.name.clone(), |owner| format!("{owner}.{}", self.name))
    }

    pub(super) fn declared(name: &str, mention: &Mention, file: &Arc<Path>) -> Option<Self> {
        let own = mention.declaration.as_deref()?;
        Some(Self {
            name: name.into(),
            owner: own.owner.clone(),
            is_member: own.level == Level::Member,
            kind: Some(own.kind),
            file: file.clone(),
            range: mention.range,
        })
    }

    fn key(&self) -> (&std::ffi::OsStr, Position, bool) {
        (self.file.as_os_str(), self.range.start, self.is_top_level())
    }
}

impl PartialEq for Item {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Item {}

impl std::hash::Hash for Item {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        self.key().hash(hasher);
    }
}

/// One place where a name is written.
#[derive(Debug, Clone)]
pub struct Use {
    pub range: Range,
    pub usage: Usage,
    /// The function around it, else the table or the type, else the top level of its file.
    pub within: Item,
    /// What it declares, if it does.
    pub declares: Option<Item>,
    /// It names a base's own method, as `super.total()` does, and so reaches no override.
    pub is_exact: bool,
}

impl Use {
    pub(super) fn of(name: &str, mention: &Mention, all: &[Mention], file: &Arc<Path>, grammar: &Grammar) -> Self {
        let item = |Enclosing { name, owner, is_member, kind, range }: &Enclosing| Item {
            name: name.clone(),
            owner: owner.clone(),
            is_member: *is_member,
            kind: Some(*kind),
            file: file.clone(),
            range: *range,
        };
        let (usage, within) = (Usage::of(mention, all, grammar.rules()), mention.within.as_deref());
        let declares =
            Item::declared(name, mention, file).filter(|_| matches!(usage, Usage::Declaration | Usage::Write));
        let is_exact = mention.receiver.iter().any(|link| link.is_super)
            || (grammar.rules().preprocessed && mention.access == Access::Path);
        let within = within.map_or_else(|| Item::top_level(file), item);
        Self { range: mention.range, usage, within, declares, is_exact }
    }
}
