//! A syntax tree, read through its language's rules.

use std::borrow::Cow;
use std::ops::{ControlFlow, Range};

use tree_sitter::{Node, ParseOptions, ParseState, Parser};

use super::Kind;
use super::language::Language;
use super::rules::{Declares, Rules, Scope, ScopeKind, Table};
use super::selector::Selector;
use crate::seam::Cancel;
use crate::text::is_identifier_char;

/// Patterns and types that nest deeper than this are not looked into.
const MAX_NESTING: usize = 32;

pub struct Tree<'s> {
    pub rules: &'static Rules,
    pub source: &'s str,
    tree: tree_sitter::Tree,
}

/// A node on the way down from the root.
#[derive(Clone, Copy)]
pub struct Frame<'t> {
    pub node: Node<'t>,
    scope: Option<&'static Scope>,
    /// The depth of the nearest scope, this node included.
    scope_depth: usize,
    /// The depth of the nearest type, this node included.
    type_depth: Option<usize>,
}

/// A name found inside a pattern or an expression.
#[derive(Clone, Copy)]
pub struct Leaf<'t> {
    pub node: Node<'t>,
    /// The innermost pattern around it, qualifiers aside.
    holder: Option<Node<'t>>,
    /// What it is qualified by: the `A` of `A::b`.
    qualifier: Option<Node<'t>>,
}

/// One name that a node declares.
pub struct Declared<'t> {
    pub rule: &'static Declares,
    pub name: Node<'t>,
    pub kind: Kind,
    pub scope: Range<usize>,
    pub level: Level,
    /// The name of the type or the module that it is a member of.
    pub owner: Option<Node<'t>>,
    /// Whether it is written outside its owner's body.
    pub detached: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Level {
    Local,
    Member,
    Module,
}

impl<'s> Tree<'s> {
    /// The word `spared` is never blanked. `None` once `cancel` fires.
    pub fn parse(language: &'static Language, source: &'s str, spared: Option<&str>, cancel: &Cancel) -> Option<Self> {
        let mut bytes = Cow::Borrowed(source.as_bytes());
        let matches = language.blanked().iter().flat_map(|regex| regex.captures_iter(source.as_bytes()));
        for span in matches.filter_map(|captures| Some(captures.get(1)?.range())) {
            if source.get(span.clone()).map(|word| word.trim_end_matches(|c| !is_identifier_char(c))) != spared {
                bytes.to_mut()[span].fill(b' ');
            }
        }
        let mut parser = Parser::new();
        parser.set_language(&language.grammar()).ok()?;
        let mut progress =
            |_: &ParseState| if cancel.reason().is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        let options = ParseOptions::new().progress_callback(&mut progress);
        let mut read = |at, _| bytes.get(at..).unwrap_or_default();
        let tree = parser.parse_with_options(&mut read, None, Some(options))?;
        Some(Self { rules: language.rules(), source, tree })
    }

    pub fn has_error(&self) -> bool {
        self.tree.root_node().has_error()
    }

    pub fn text(&self, node: Node) -> &'s str {
        self.source.get(node.byte_range()).unwrap_or_default()
    }

    /// Visits each named node that `enter` lets in, parents first, as the last of the frames that lead to it.
    pub fn walk<'t>(&'t self, enter: impl Fn(Node) -> bool, mut visit: impl FnMut(&[Frame<'t>])) {
        let mut cursor = self.tree.walk();
        let mut frames: Vec<Frame> = Vec::new();
        loop {
            let node = cursor.node();
            if node.is_named() && enter(node) {
                let (depth, parent) = (frames.len(), frames.last());
                let scope = self.rules.scopes.get(node, self.source);
                let scope_depth = parent.filter(|_| scope.is_none()).map_or(depth, |parent| parent.scope_depth);
                let is_type = scope.is_some_and(|scope| scope.is == ScopeKind::Type);
                let type_depth = if is_type { Some(depth) } else { parent.and_then(|parent| parent.type_depth) };
                frames.push(Frame { node, scope, scope_depth, type_depth });
                visit(&frames);
                if cursor.goto_first_child() {
                    continue;
                }
                frames.pop();
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return;
                }
                frames.pop();
            }
        }
    }

    /// The nearest scope around the last frame's node, or the node itself if it is one.
    pub fn scope_of(&self, frames: &[Frame]) -> Range<usize> {
        extent(frames, frames.last().map_or(0, |frame| frame.scope_depth))
    }

    /// The name of the type that `self` means at the last frame.
    pub fn enclosing_type<'t>(&self, frames: &[Frame<'t>]) -> Option<Node<'t>> {
        match frames.last()?.type_depth {
            Some(depth) => self.scope_name(frames[depth]),
            None => frames.iter().find_map(|frame| {
                let qualifier = self.pattern_names(frame.scope?.method.as_ref()?, frame.node).first()?.qualifier?;
                self.head_of(qualifier)
            }),
        }
    }

    fn scope_name<'t>(&self, frame: Frame<'t>) -> Option<Node<'t>> {
        Some(self.pattern_names(frame.scope?.of.as_ref()?, frame.node).first()?.node)
    }

    /// The names that the last frame's node declares. A name may come twice, and then the first rule holds.
    pub fn declared<'t>(&self, frames: &[Frame<'t>], wanted: impl Fn(Node) -> bool) -> Vec<Declared<'t>> {
        let Some(node) = frames.last().map(|frame| frame.node) else { return Vec::new() };
        let mut declared = Vec::new();
        for rule in self.rules.declarations.all(node, self.source) {
            let applies = |leaf: &Leaf| {
                wanted(leaf.node)
                    && !leaf.node.is_missing()
                    && rule.via.as_ref().is_none_or(|via| leaf.holder.is_some_and(|holder| holder.kind() == via))
                    && !(rule.lower_case && self.text(leaf.node).starts_with(char::is_uppercase))
            };
            let leaves = self.pattern_names(&rule.name, node).into_iter().filter(applies);
            declared.extend(leaves.map(|leaf| self.place(rule, leaf, node, frames)));
        }
        declared
    }

    fn place<'t>(&self, rule: &'static Declares, leaf: Leaf<'t>, node: Node<'t>, frames: &[Frame<'t>]) -> Declared<'t> {
        let above = &frames[..frames.len() - 1];
        let within = |frame: &Frame| rule.within.iter().any(|kind| kind == frame.node.kind());
        let depth = match above.last() {
            Some(parent) if !rule.inside => {
                let named = (!rule.within.is_empty()).then(|| above.iter().rposition(within)).flatten();
                named.unwrap_or(parent.scope_depth)
            }
            _ => above.len(),
        };
        let qualifier = leaf.qualifier.filter(|_| !rule.embedded && !matches!(rule.kind, Kind::Import | Kind::Impl));
        let written_owner = match qualifier {
            Some(qualifier) if self.is_self(qualifier) => Some(self.enclosing_type(frames)),
            Some(qualifier) => Some(self.head_of(qualifier)),
            None => rule.of.as_ref().map(|of| self.pattern_names(of, node).first().map(|leaf| leaf.node)),
        };
        let level = match frames[depth].scope.map(|scope| scope.is) {
            _ if matches!(rule.kind, Kind::Parameter | Kind::Generic) => Level::Local,
            _ if written_owner.is_some() => Level::Member,
            Some(ScopeKind::Type | ScopeKind::Literal) => Level::Member,
            Some(ScopeKind::Local) if rule.kind != Kind::Import => Level::Local,
            _ => Level::Module,
        };
        let kind = match (rule.kind, level) {
            (Kind::Function, Level::Member) => Kind::Method,
            (Kind::Variable, Level::Member) => Kind::Field,
            (kind, _) => kind,
        };
        let owner = written_owner.unwrap_or_else(|| self.scope_name(frames[depth]).filter(|_| level != Level::Local));
        let detached = written_owner.is_some();
        Declared { rule, name: leaf.node, kind, scope: extent(frames, depth), level, owner, detached }
    }

    pub fn is_self(&self, node: Node) -> bool {
        self.rules.selves.iter().any(|word| word == self.text(node))
    }

    pub fn is_super(&self, node: Node) -> bool {
        self.rules.supers.iter().any(|word| word == self.text(node))
    }

    /// The names in the patterns that `selector` finds.
    pub fn pattern_names<'t>(&self, selector: &Selector, from: Node<'t>) -> Vec<Leaf<'t>> {
        let mut leaves = Vec::new();
        for node in selector.all(from, self.source) {
            let qualifier = node.parent().filter(|parent| *parent != from).and_then(|parent| self.qualifier(parent));
            self.descend(&self.rules.patterns, Leaf { node, holder: None, qualifier }, 0, &mut leaves);
        }
        leaves
    }

    /// The names that tell the type of an expression, or that a type is made of.
    pub fn heads_of<'t>(&self, node: Node<'t>) -> Vec<Node<'t>> {
        let mut leaves = Vec::new();
        self.descend(&self.rules.heads, Leaf { node, holder: None, qualifier: None }, 0, &mut leaves);
        leaves.into_iter().map(|leaf| leaf.node).collect()
    }

    /// The name that says most about a node: the `List` of `util.List<Item>`.
    pub fn head_of<'t>(&self, node: Node<'t>) -> Option<Node<'t>> {
        self.heads_of(node).first().copied()
    }

    fn qualifier<'t>(&self, node: Node<'t>) -> Option<Node<'t>> {
        let member = self.rules.members.get(node, self.source).filter(|member| !member.shorthand)?;
        // A receiver that is written inside the node, unlike the struct of a field's pattern.
        member.of.as_ref()?.first(node, self.source).filter(|of| node.byte_range().contains(&of.start_byte()))
    }

    fn descend<'t>(&self, table: &Table<Selector>, at: Leaf<'t>, depth: usize, leaves: &mut Vec<Leaf<'t>>) {
        match table.get(at.node, self.source) {
            Some(selector) if depth < MAX_NESTING => {
                let qualifier = self.qualifier(at.node);
                let holder = if qualifier.is_some() { at.holder } else { Some(at.node) };
                for node in selector.all(at.node, self.source) {
                    self.descend(
                        table,
                        Leaf { node, holder, qualifier: qualifier.or(at.qualifier) },
                        depth + 1,
                        leaves,
                    );
                }
            }
            Some(_) => {}
            None if self.rules.names.get(at.node, self.source).is_some() => leaves.push(at),
            None if self.is_self(at.node) || self.is_super(at.node) => leaves.push(at),
            None => {}
        }
    }
}

/// The bytes that the scope at `depth` covers. The root's is everything, wherever its first token is.
fn extent(frames: &[Frame], depth: usize) -> Range<usize> {
    if depth == 0 { 0..usize::MAX } else { frames[depth].node.byte_range() }
}
