//! From a grammar's scopes to the theme's roles.

use std::collections::HashMap;

use syntect::parsing::{Scope, ScopeStack};

use crate::explorer::paint::Role;

/// The first prefix that fits a scope gives its role.
const PREFIXES: &[(&str, Role)] = &[
    ("comment", Role::Comment),
    ("string", Role::String),
    ("meta.interpolation", Role::Text),
    ("meta.template.expression", Role::Text),
    ("constant.language", Role::Keyword),
    ("constant", Role::Constant),
    ("keyword.operator.word", Role::Keyword),
    ("keyword.operator.logical.python", Role::Keyword),
    ("keyword.operator.expression", Role::Keyword),
    ("keyword.operator.new", Role::Keyword),
    ("keyword.operator", Role::Operator),
    ("keyword", Role::Keyword),
    // These grammars give the scope of `int` to the project's own types too.
    ("storage.type.go", Role::Type),
    ("storage.type.java", Role::Type),
    ("storage.type.source.rust", Role::Type),
    ("storage", Role::Keyword),
    ("variable.language", Role::Keyword),
    ("variable.function", Role::Function),
    ("variable.annotation", Role::Attribute),
    ("punctuation.definition.annotation", Role::Attribute),
    ("entity.name.function", Role::Function),
    ("entity.name.constant", Role::Constant),
    ("entity.name.section", Role::Heading),
    ("entity.name.tag", Role::Function),
    ("entity.name", Role::Type),
    ("entity.other.inherited-class", Role::Type),
    ("entity.other.attribute-name", Role::Attribute),
    ("support.function", Role::Function),
    ("support.macro", Role::Function),
    ("support.constant", Role::Constant),
    ("support.type", Role::Type),
    ("support.class", Role::Type),
    ("markup.heading", Role::Heading),
    ("markup.bold", Role::Strong),
    ("markup.italic", Role::Emphasis),
    ("markup.underline.link", Role::Link),
    ("markup.raw.inline", Role::Code),
];

pub struct Roles {
    prefixes: Vec<(Scope, Role)>,
    known: HashMap<Scope, Option<Role>>,
}

impl Roles {
    pub fn new() -> Self {
        let prefixes = PREFIXES.iter().filter_map(|&(name, role)| Some((Scope::new(name).ok()?, role))).collect();
        Self { prefixes, known: HashMap::new() }
    }

    /// The role of the innermost scope that has one.
    pub fn of(&mut self, stack: &ScopeStack) -> Role {
        let role = stack.as_slice().iter().rev().find_map(|&scope| {
            let look_up = || self.prefixes.iter().find(|(prefix, _)| prefix.is_prefix_of(scope)).map(|(_, role)| *role);
            *self.known.entry(scope).or_insert_with(look_up)
        });
        role.unwrap_or(Role::Text)
    }
}
