//! The way from one syntax node to others, as the language files write it.
//!
//! `a/b` takes step `a`, then step `b`. `x|y` is what `x` finds or, failing that, `y`. `x&y` is both, and binds least.
//! A step is a field's name, `any` (the children), `rest` (those in no field), `first`, `second`, `last`, `.` or `..`.
//! It may be narrowed to some kinds of node, `any:block+list`, and to some texts, `function=new+make`.

use serde::Deserialize;
use tree_sitter::Node;

use super::ancestry::Ancestry;

#[derive(Debug, Deserialize)]
#[serde(from = "String")]
pub struct Selector {
    /// Parts joined by `&`, of choices joined by `|`, of steps.
    parts: Vec<Vec<Vec<Step>>>,
}

#[derive(Debug)]
struct Step {
    axis: Axis,
    kinds: Vec<String>,
    texts: Vec<String>,
}

#[derive(Debug)]
enum Axis {
    Here,
    Parent,
    Any,
    Rest,
    Nth(usize),
    Last,
    Field(String),
}

impl From<String> for Selector {
    fn from(text: String) -> Self {
        let steps = |choice: &str| choice.split('/').map(Step::parse).collect();
        Self { parts: text.split('&').map(|part| part.split('|').map(steps).collect()).collect() }
    }
}

impl Selector {
    pub fn all<'t>(&self, from: Node<'t>, ancestry: &Ancestry<'t>) -> Vec<Node<'t>> {
        let follow = |steps: &Vec<Step>| {
            let found = steps
                .iter()
                .fold(vec![from], |nodes, step| nodes.into_iter().flat_map(|node| step.take(node, ancestry)).collect());
            (!found.is_empty()).then_some(found)
        };
        self.parts.iter().filter_map(|choices| choices.iter().find_map(follow)).flatten().collect()
    }

    pub fn first<'t>(&self, from: Node<'t>, ancestry: &Ancestry<'t>) -> Option<Node<'t>> {
        self.all(from, ancestry).into_iter().next()
    }
}

impl Step {
    fn parse(text: &str) -> Self {
        fn split(text: &str, mark: char) -> (&str, Vec<String>) {
            text.split_once(mark)
                .map_or((text, Vec::new()), |(before, list)| (before, list.split('+').map(String::from).collect()))
        }
        let (text, texts) = split(text, '=');
        let (axis, kinds) = split(text, ':');
        let axis = match axis {
            "." => Axis::Here,
            ".." => Axis::Parent,
            "any" => Axis::Any,
            "rest" => Axis::Rest,
            "first" => Axis::Nth(0),
            "second" => Axis::Nth(1),
            "last" => Axis::Last,
            field => Axis::Field(field.into()),
        };
        Self { axis, kinds, texts }
    }

    fn take<'t>(&self, node: Node<'t>, ancestry: &Ancestry<'t>) -> Vec<Node<'t>> {
        let mut cursor = node.walk();
        let is_code = |child: &Node| child.is_named() && !child.is_extra();
        let mut found: Vec<_> = match &self.axis {
            Axis::Here => vec![node],
            Axis::Parent => ancestry.parent(node).into_iter().collect(),
            // Keywords and punctuation are found only by a step that names them.
            Axis::Any if self.kinds.is_empty() && self.texts.is_empty() => {
                node.children(&mut cursor).filter(is_code).collect()
            }
            Axis::Any => node.children(&mut cursor).collect(),
            Axis::Rest => {
                let mut rest = Vec::new();
                let mut more = cursor.goto_first_child();
                while more {
                    rest.extend(Some(cursor.node()).filter(|child| cursor.field_id().is_none() && is_code(child)));
                    more = cursor.goto_next_sibling();
                }
                rest
            }
            Axis::Nth(index) => node.children(&mut cursor).filter(is_code).nth(*index).into_iter().collect(),
            Axis::Last => node.children(&mut cursor).filter(is_code).last().into_iter().collect(),
            // Going through the children takes time by their number, even where the node has no such field.
            Axis::Field(field) if node.child_by_field_name(field).is_none() => Vec::new(),
            Axis::Field(field) => node.children_by_field_name(field, &mut cursor).collect(),
        };
        found.retain(|node| {
            (self.kinds.is_empty() || self.kinds.iter().any(|kind| kind == node.kind()))
                && (self.texts.is_empty() || self.texts.iter().any(|text| text == ancestry.text(*node)))
        });
        found
    }
}
