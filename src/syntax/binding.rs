//! Ties the bare mentions of a name in one file to its declarations there, by the rules of scope.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::mention::{Declaration, Mention, Span};
use super::rules::{BareMembers, Rules, Space};
use super::site::Level;

/// The indices of the mentions that declare the name in one scope, in order.
struct InScope {
    all: Vec<usize>,
    /// The same, split by kind and level. A use that cannot mean one of a group can mean none, and skips them all.
    groups: Vec<Vec<usize>>,
}

impl InScope {
    fn new(all: Vec<usize>, mentions: &[Mention]) -> Self {
        let key = |index: usize| mentions[index].declaration.as_ref().map(|own| (own.kind, own.level));
        let mut groups: Vec<Vec<usize>> = Vec::new();
        for &index in &all {
            match groups.iter_mut().find(|group| key(group[0]) == key(index)) {
                Some(group) => group.push(index),
                None => groups.push(vec![index]),
            }
        }
        Self { all, groups }
    }
}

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
    let scopes = scopes.into_iter().map(|((start, Reverse(end), _), all)| (start..end, InScope::new(all, mentions)));
    let mut scopes = Vec::from_iter(scopes).into_iter().peekable();
    let mut open: Vec<(Span, InScope)> = Vec::new();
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
                    around.find(|(span, declared)| *span == own.scope && declared.all.binary_search(&index).is_ok());
                match own_scope {
                    Some((_, declared)) if own.level == Level::Local && !rules.shadowing => {
                        declared.all.first().copied()
                    }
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

fn look_up(index: usize, open: &[(Span, InScope)], mentions: &[Mention], rules: &Rules) -> Option<usize> {
    let mention = &mentions[index];
    let needs_its_body = |own: &Declaration| own.level == Level::Member && rules.bare_members == BareMembers::Directly;
    let may_mean = |group: &&Vec<usize>| {
        let first = &mentions[group[0]];
        first.declaration.as_deref().is_some_and(|own| {
            (!needs_its_body(own) || own.scope == mention.scope)
                && is_label(mention) == is_label(first)
                && mention.admits(own.kind, rules.macro_mark.is_some())
        })
    };
    let has_begun = |other: &usize| {
        let declaration = mentions[*other].declaration.as_deref();
        declaration.is_some_and(|own| own.from <= mention.at && (!needs_its_body(own) || own.item.end <= mention.at))
    };
    let latest_in =
        |group: &Vec<usize>| group[..group.partition_point(|&other| other < index)].iter().copied().rfind(has_begun);
    open.iter().rev().find_map(|(_, declared)| {
        let groups = || declared.groups.iter().filter(may_mean);
        let latest = if rules.shadowing { groups().filter_map(latest_in).max() } else { None };
        latest.or_else(|| groups().filter_map(|group| group.iter().copied().find(has_begun)).min())
    })
}
