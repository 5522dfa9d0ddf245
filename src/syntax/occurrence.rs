//! The places where one file writes one name as code, and how each is written.

use std::path::Path;

use super::Kind;
use super::grammar::{Grammar, compile};
use super::mention::{Access, Mention};
use super::regions::Regions;
use super::rules::{BareMembers, Rules};
use super::site::Level;
use crate::language::Language;
use crate::seam::{Position, Range};
use crate::text::{Offset, Text, whole_words};

/// In a language that is not in the table, only a line that starts like a comment is taken for one.
const ANY_COMMENT: &str = r"(?m)^[ \t]*(?://|--|#[ \t]|;|/\*|\*[ \t]).*";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Occurrence {
    pub range: Range,
    pub form: Form,
    /// The name that an import changed into this one.
    pub original: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Form {
    Declaration(Declared),
    /// Inside an import.
    Import,
    /// A local, which is declared at this position.
    Local {
        declared_at: Position,
        is_parameter: bool,
    },
    /// With no receiver, where that rules out a field or a method.
    Free {
        is_imported: bool,
    },
    /// With no receiver, where it may be a member all the same.
    Bare,
    Member {
        receiver: Option<Position>,
    },
    /// A parameter, named in a call.
    Argument {
        callee: Option<String>,
    },
    /// In a string that may be code, or in text that the grammar did not take for a name.
    Uncertain,
    /// In a file that no grammar reads.
    Text,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Declared {
    pub kind: Kind,
    pub is_member: bool,
    pub is_prototype: bool,
    pub owner: Option<String>,
}

/// `mentions` are what the grammar found of the name. Comments and ordinary strings are left out.
pub(super) fn parsed(name: &str, text: &Text, grammar: &Grammar, mentions: &[Mention]) -> Vec<Occurrence> {
    let (rules, source) = (grammar.rules(), text.as_str());
    let mut prose = Regions::of(grammar.opaque(), source);
    let locals = mentions.iter().filter_map(|mention| mention.declaration.as_deref());
    let mut local_scopes =
        Regions::among(locals.filter(|own| own.level == Level::Local).map(|own| own.scope.clone()).collect());
    let occurrence = |at: usize| match mentions.binary_search_by_key(&at, |mention| mention.at) {
        Ok(index) => Some(&mentions[index]).filter(|mention| !mention.is_quoted).map(|mention| Occurrence {
            range: mention.range,
            form: form(name, mention, mentions, text, rules),
            original: original(mention, mentions),
        }),
        Err(_) => {
            let (before, after) = (&source[..at], &source[at + name.len()..]);
            let is_quoted_code =
                rules.quoted.iter().any(|[open, close]| before.ends_with(open) && after.starts_with(close));
            let may_be_code = !prose.hold(at) || (is_quoted_code && !local_scopes.hold(at));
            may_be_code.then(|| Occurrence {
                range: text.range_of(at..at + name.len()),
                form: Form::Uncertain,
                original: None,
            })
        }
    };
    whole_words(source, name).filter_map(occurrence).collect()
}

/// For a file that no grammar reads. The table of languages tells its code from its comments.
pub(super) fn unparsed(name: &str, path: &Path, text: &Text) -> Vec<Occurrence> {
    let language = Language::held_in(path);
    let (code, prose) = match language.and_then(|language| language.holder_of(path)) {
        Some(holder) => (holder.code, holder.prose),
        None => (None, language.and_then(|language| language.prose).or(Some(ANY_COMMENT))),
    };
    let (code, prose, source) = (code.and_then(compile), prose.and_then(compile), text.as_str());
    let (mut code, mut prose) =
        (code.map(|code| Regions::of(Some(&code), source)), Regions::of(prose.as_ref(), source));
    let in_code =
        whole_words(source, name).filter(|&at| code.as_mut().is_none_or(|code| code.hold(at)) && !prose.hold(at));
    in_code
        .map(|at| Occurrence { range: text.range_of(at..at + name.len()), form: Form::Text, original: None })
        .collect()
}

fn form(name: &str, mention: &Mention, all: &[Mention], text: &Text, rules: &Rules) -> Form {
    let binding = mention.binding.map(|index| &all[index]);
    let bound_to = binding.and_then(|binding| binding.declaration.as_deref());
    // A grammar takes some C statements for declarations, and a local `extern` names a global.
    let may_be_global =
        rules.preprocessed && (mention.is_called || bound_to.is_some_and(|own| own.is(|rule| rule.prototype)));
    let is_local = bound_to.is_some_and(|own| own.level == Level::Local) && !may_be_global;
    let receiver = mention.receiver.first();
    let is_tag = name.starts_with(char::is_lowercase)
        && rules.tags.iter().any(|mark| text.as_str()[..mention.at].ends_with(mark));
    match (mention.access, mention.declaration.as_deref()) {
        (Access::Bare, None) if is_tag => Form::Bare,
        _ if mention.module.is_some() => Form::Import,
        (Access::Shorthand, _) => Form::Member { receiver: None },
        _ if is_local || rules.selves.iter().any(|word| word == name) => Form::Local {
            declared_at: binding.unwrap_or(mention).range.start,
            is_parameter: bound_to.is_some_and(|own| own.kind == Kind::Parameter),
        },
        (_, Some(own)) if own.kind == Kind::Import => Form::Import,
        (_, Some(own)) if own.is(|rule| rule.embedded) || own.level == Level::Local => Form::Bare,
        (_, Some(own)) if !own.is(|rule| rule.outer) => Form::Declaration(Declared {
            kind: own.kind,
            is_member: own.level == Level::Member,
            is_prototype: own.is(|rule| rule.prototype),
            owner: own.owner.clone(),
        }),
        (Access::Argument, _) => Form::Argument { callee: receiver.map(|link| link.name.clone()) },
        (Access::Member, _) => Form::Member { receiver: receiver.map(|link| text.position(Offset(link.at))) },
        (Access::Path, _) => Form::Member { receiver: None },
        (Access::Bare, _) => {
            let is_plain = rules.bare_members != BareMembers::Always && rules.unparsed.is_empty();
            match bound_to {
                Some(own) if own.level == Level::Member => Form::Bare,
                _ if is_plain => Form::Free { is_imported: bound_to.is_some_and(|own| own.kind == Kind::Import) },
                _ => Form::Bare,
            }
        }
    }
}

fn original(mention: &Mention, all: &[Mention]) -> Option<String> {
    let declaration = mention.binding.map_or(mention, |index| &all[index]).declaration.as_deref()?;
    Some(declaration.links.first().filter(|_| declaration.kind == Kind::Import)?.name.clone())
}
