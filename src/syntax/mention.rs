//! What one file says about one name. This is all that is kept of a tree.

use std::ops;
use std::sync::Arc;

use super::kind::{Kind, Usage};
use super::rules::{Declares, Space};
use super::site::Level;
use crate::seam::Range;

/// Bytes of a file.
pub type Span = ops::Range<usize>;

/// One place where the name is written as code.
#[derive(Debug)]
pub struct Mention {
    pub at: usize,
    pub range: Range,
    pub space: Space,
    pub access: Access,
    /// The names that tell what it is a member of.
    pub receiver: Vec<Link>,
    pub is_called: bool,
    /// What a rule of its language says that it does.
    pub marked: Option<Usage>,
    pub within: Option<Arc<Enclosing>>,
    /// It is the end of an import's path: a declaration, but no identifier.
    pub is_quoted: bool,
    /// The nearest scope around it.
    pub scope: Span,
    pub enclosing_type: Option<Link>,
    /// In an import, the path of the module that it is taken from.
    pub module: Option<String>,
    pub heir: Option<Box<Heir>>,
    pub declaration: Option<Box<Declaration>>,
    /// The index of the mention in this file that declares it, by the rules of scope.
    pub binding: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Bare,
    Member,
    /// A member of a type or a module: `a::b`.
    Path,
    /// Both bare and a member: `Point { x }`.
    Shorthand,
    /// A parameter, named in a call.
    Argument,
}

/// The function around a mention, else the table or the type.
#[derive(Debug)]
pub struct Enclosing {
    pub name: String,
    pub owner: Option<String>,
    pub is_member: bool,
    pub kind: Kind,
    /// Of its name.
    pub range: Range,
}

/// Another name in the same file.
#[derive(Debug, Clone)]
pub struct Link {
    pub name: String,
    pub at: usize,
    /// What is meant is the bases of that type.
    pub is_super: bool,
}

/// The type that inherits from a mention or implements it.
#[derive(Debug)]
pub struct Heir {
    pub name: String,
    pub range: Range,
    /// It is named by an `impl` block, and declared elsewhere.
    pub is_impl: bool,
}

#[derive(Debug)]
pub struct Declaration {
    /// `None` in code that the grammar does not parse.
    pub rule: Option<&'static Declares>,
    pub kind: Kind,
    pub level: Level,
    pub scope: Span,
    /// Where a local starts to be visible.
    pub from: usize,
    pub owner: Option<String>,
    /// Its type or value; a type's bases; the original name of an import.
    pub links: Vec<Link>,
    pub item: Span,
    pub body_start: Option<usize>,
    pub doc: Option<Span>,
}

impl Declaration {
    pub fn is(&self, flag: impl Fn(&Declares) -> bool) -> bool {
        self.rule.is_some_and(flag)
    }
}

impl Mention {
    pub fn is_bare(&self) -> bool {
        matches!(self.access, Access::Bare | Access::Shorthand)
    }

    /// Whether the way it is written lets it mean a declaration of this kind.
    pub fn admits(&self, kind: Kind, marks_macros: bool) -> bool {
        match self.space {
            _ if kind == Kind::Import => true,
            Space::Any if self.module.is_some() => true,
            Space::Label => kind == Kind::Variable,
            Space::Macro => kind == Kind::Macro,
            _ if kind == Kind::Macro => !marks_macros,
            Space::Tag => kind.is_type() && kind != Kind::Type,
            Space::Type => !kind.is_data() && !kind.is_function(),
            Space::Any => kind != Kind::Constructor && !(kind == Kind::Module && self.is_called),
        }
    }
}

/// Roughly the bytes that mentions hold.
pub fn weight(mentions: &[Mention]) -> usize {
    let each = |mention: &Mention| {
        let declared = mention.declaration.as_ref().map_or(0, |_| 2 * size_of::<Declaration>());
        size_of::<Mention>() + (mention.receiver.len() + 1) * 2 * size_of::<Link>() + declared
    };
    mentions.iter().map(each).sum()
}
