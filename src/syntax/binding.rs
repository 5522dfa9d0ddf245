//! Ties the bare mentions of a name in one file to its declarations there, by the rules of scope.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::mention::{Declaration, Mention, Span};
use super::rules::{BareMembers, Rules, Space};
use super::site::Level;

pub fn bind(mentions: &mut [Mention], rules: &Rules) {
    // Outer scopes sort before the scopes inside them.
    let mut scopes: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (index, mention) in mentions.iter().enumerate() {
        if let Some(declaration) = visible_bare(mention, rules) {
            scopes
                .entry((declaration.scope.start, Reverse(declaration.scope.end), is_label(mention)))
                .or_default()
                .push(index);
        }
    }
    scopes.retain(|_, declared| {
        !declared.iter().any(|&index| mentions[index].declaration.as_ref().is_some_and(|own| own.is(|rule| rule.outer)))
    });
    let mut scopes = scopes.into_iter().map(|((start, Reverse(end), _), declared)| (start..end, declared)).peekable();
    let mut open: Vec<(Span, Vec<usize>)> = Vec::new();
    for index in 0..mentions.len() {
        let at = mentions[index].at;
        // Scopes nest, so those that have ended are the innermost.
        while open.pop_if(|(span, _)| span.end <= at).is_some() {}
        let started = std::iter::from_fn(|| scopes.next_if(|(span, _)| span.start <= at));
        open.extend(started.filter(|(span, _)| at < span.end));
        let mut around = open.iter().rev();
        mentions[index].binding = match &mentions[index].declaration {
            Some(own) if !own.is(|rule| rule.outer || rule.embedded) => {
                let own_scope =
                    around.find(|(span, declared)| *span == own.scope && declared.binary_search(&index).is_ok());
                match own_scope {
                    Some((_, declared)) if own.level == Level::Local && !rules.shadowing => declared.first().copied(),
                    Some(_) => Some(index),
                    // An assignment to a name that its function took from outside.
                    None if own.level == Level::Local => look_up(index, &open, mentions, rules),
                    None => None,
                }
            }
            _ if mentions[index].is_bare() && mentions[index].module.is_none() => {
                look_up(index, &open, mentions, rules)
            }
            _ => None,
        };
    }
}

fn is_label(mention: &Mention) -> bool {
    mention.space == Space::Label
}

fn visible_bare<'a>(mention: &'a Mention, rules: &Rules) -> Option<&'a Declaration> {
    mention.declaration.as_deref().filter(|declaration| {
        declaration.level != Level::Member
            || declaration.is(|rule| rule.shorthand)
            || (rules.bare_members != BareMembers::Never
                && mention.is_bare()
                && declaration.is(|rule| rule.of.is_none()))
    })
}

fn look_up(index: usize, open: &[(Span, Vec<usize>)], mentions: &[Mention], rules: &Rules) -> Option<usize> {
    let mention = &mentions[index];
    let sees = |other: &usize| {
        mentions[*other].declaration.as_ref().is_some_and(|declaration| {
            let in_reach = declaration.level != Level::Member
                || rules.bare_members != BareMembers::Directly
                || (declaration.scope == mention.scope && declaration.item.end <= mention.at);
            in_reach
                && is_label(mention) == is_label(&mentions[*other])
                && declaration.from <= mention.at
                && mention.admits(declaration.kind, rules.macro_mark.is_some())
        })
    };
    open.iter().rev().find_map(|(_, declared)| {
        let earlier = &declared[..declared.partition_point(|&other| other < index)];
        let latest = if rules.shadowing { earlier.iter().copied().rfind(sees) } else { None };
        latest.or_else(|| declared.iter().copied().find(sees))
    })
}
