//! A node of a syntax tree with the way down to it, read through its language's rules.

use std::ops::{Deref, Range};

use tree_sitter::Node;

use super::Kind;
use super::ancestry::Ancestry;
use super::rules::{Declares, RuleTable, Rules, Scope, ScopeKind};
use super::selector::Selector;

/// Patterns, types and imports that nest deeper than this are not looked into.
const MAX_NESTING: usize = 32;

pub struct Site<'t> {
    pub rules: &'static Rules,
    pub node: Node<'t>,
    /// From the root to the node, both included.
    frames: Vec<Frame<'t>>,
    ancestry: Ancestry<'t>,
    /// The depths of the frames of each kind of node, by its id. Searching the frames would take time by their number.
    depths_by_kind: Vec<Vec<usize>>,
    /// The depths of the frames that import.
    import_depths: Vec<usize>,
}

impl<'t> Deref for Site<'t> {
    type Target = Ancestry<'t>;

    fn deref(&self) -> &Ancestry<'t> {
        &self.ancestry
    }
}

#[derive(Clone, Copy)]
struct Frame<'t> {
    node: Node<'t>,
    scope: Option<&'static Scope>,
    /// The depth of the nearest scope, this node included.
    scope_depth: usize,
    /// The depth of the nearest type, this node included.
    type_depth: Option<usize>,
    /// The type that qualifies the outermost function, this node included: the `A` of `void A::f() {}`.
    method_owner: Option<Node<'t>>,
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
pub struct DeclaredName<'t> {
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

impl<'t> Site<'t> {
    /// Visits each named node that `enter` lets in, parents first.
    pub fn walk(
        root: Node<'t>,
        rules: &'static Rules,
        source: &'t str,
        enter: impl Fn(Node) -> bool,
        mut visit: impl FnMut(&Self),
    ) {
        let mut cursor = root.walk();
        let mut site = Self {
            rules,
            node: root,
            frames: Vec::new(),
            ancestry: Ancestry::new(source),
            depths_by_kind: vec![Vec::new(); root.language().node_kind_count()],
            import_depths: Vec::new(),
        };
        loop {
            let node = cursor.node();
            if node.is_named() && enter(node) {
                site.push(node);
                visit(&site);
                if cursor.goto_first_child() {
                    continue;
                }
                site.pop();
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return;
                }
                site.pop();
            }
        }
    }

    fn push(&mut self, node: Node<'t>) {
        let (depth, parent) = (self.frames.len(), self.frames.last().copied());
        let mut frame = Frame {
            node,
            scope: None,
            ..parent.unwrap_or(Frame { node, scope: None, scope_depth: 0, type_depth: None, method_owner: None })
        };
        self.node = node;
        self.frames.push(frame);
        self.ancestry.push(node);
        // An error node has an id beyond the grammar's kinds.
        if let Some(depths) = self.depths_by_kind.get_mut(usize::from(node.kind_id())) {
            depths.push(depth);
        }
        if self.rules.import_paths.get(node, self).is_some() {
            self.import_depths.push(depth);
        }
        frame.scope = self.rules.scopes.get(node, self);
        if let Some(scope) = frame.scope {
            frame.scope_depth = depth;
            frame.type_depth = if scope.is == ScopeKind::Type { Some(depth) } else { frame.type_depth };
            frame.method_owner = frame
                .method_owner
                .or_else(|| self.head_of(self.pattern_names(scope.method.as_ref()?, node).first()?.qualifier?));
            self.frames[depth] = frame;
        }
    }

    fn pop(&mut self) {
        let Some(frame) = self.frames.pop() else { return };
        self.ancestry.pop();
        self.depths_by_kind.get_mut(usize::from(frame.node.kind_id())).and_then(Vec::pop);
        self.import_depths.pop_if(|depth| *depth == self.frames.len());
    }

    /// The nodes around this one that import, outermost first.
    pub fn imports(&self) -> impl Iterator<Item = Node<'t>> {
        self.import_depths.iter().take(MAX_NESTING).map(|&depth| self.frames[depth].node)
    }

    /// The depth of the nearest node of a kind above this one.
    fn nearest_above(&self, kind: &str) -> Option<usize> {
        let id = self.node.language().id_for_node_kind(kind, true);
        self.depths_by_kind.get(usize::from(id))?.iter().copied().rfind(|&depth| depth + 1 < self.frames.len())
    }

    /// The nearest scope around the node, or the node itself if it is one.
    pub fn scope(&self) -> Range<usize> {
        self.extent(self.frames.last().map_or(0, |frame| frame.scope_depth))
    }

    /// The name of the type that `self` means here.
    pub fn enclosing_type(&self) -> Option<Node<'t>> {
        let frame = self.frames.last()?;
        match frame.type_depth {
            Some(depth) => self.scope_name(self.frames[depth]),
            None => frame.method_owner,
        }
    }

    fn scope_name(&self, frame: Frame<'t>) -> Option<Node<'t>> {
        Some(self.pattern_names(frame.scope?.of.as_ref()?, frame.node).first()?.node)
    }

    /// The names that the node declares. A name may come twice, and then the first rule holds.
    pub fn declared(&self, wanted: impl Fn(Node) -> bool) -> Vec<DeclaredName<'t>> {
        let node = self.node;
        let mut declared = Vec::new();
        for rule in self.rules.declarations.all(node, self) {
            let applies = |leaf: &Leaf| {
                wanted(leaf.node)
                    && !leaf.node.is_missing()
                    && (rule.via.is_empty()
                        || leaf.holder.is_some_and(|holder| rule.via.iter().any(|via| via == holder.kind())))
                    && !(rule.lower_case && self.text(leaf.node).starts_with(char::is_uppercase))
            };
            let leaves = self.pattern_names(&rule.name, node).into_iter().filter(applies);
            declared.extend(leaves.map(|leaf| self.place(rule, leaf, node)));
        }
        declared
    }

    fn place(&self, rule: &'static Declares, leaf: Leaf<'t>, node: Node<'t>) -> DeclaredName<'t> {
        let above = &self.frames[..self.frames.len() - 1];
        let depth = match above.last() {
            Some(parent) if !rule.inside => {
                let named = rule.within.iter().filter_map(|kind| self.nearest_above(kind)).max();
                named.unwrap_or(parent.scope_depth)
            }
            _ => above.len(),
        };
        let qualifier = leaf.qualifier.filter(|_| !rule.embedded && !matches!(rule.kind, Kind::Import | Kind::Impl));
        let is_module = |head: Node| self.rules.module_selves.iter().any(|word| word == self.text(head));
        let written_owner = match qualifier {
            Some(qualifier) if self.head_of(qualifier).is_some_and(is_module) => None,
            Some(qualifier) if self.is_self(qualifier) => Some(self.enclosing_type()),
            Some(qualifier) => Some(self.head_of(qualifier)),
            None => rule.of.as_ref().map(|of| self.pattern_names(of, node).first().map(|leaf| leaf.node)),
        };
        let level = match self.frames[depth].scope.map(|scope| scope.is) {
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
        let owner =
            written_owner.unwrap_or_else(|| self.scope_name(self.frames[depth]).filter(|_| level != Level::Local));
        let detached = written_owner.is_some();
        DeclaredName { rule, name: leaf.node, kind, scope: self.extent(depth), level, owner, detached }
    }

    pub fn is_self(&self, node: Node) -> bool {
        self.rules.selves.iter().any(|word| word == self.text(node))
    }

    pub fn is_super(&self, node: Node) -> bool {
        self.rules.supers.iter().any(|word| word == self.text(node))
    }

    /// The names in the patterns that `selector` finds.
    pub fn pattern_names(&self, selector: &Selector, from: Node<'t>) -> Vec<Leaf<'t>> {
        let mut leaves = Vec::new();
        for node in selector.all(from, self) {
            let qualifier =
                self.parent(node).filter(|parent| *parent != from).and_then(|parent| self.qualifier(parent));
            self.descend(&self.rules.patterns, Leaf { node, holder: None, qualifier }, 0, &mut leaves);
        }
        leaves
    }

    /// The names that tell the type of an expression, or that a type is made of.
    pub fn heads_of(&self, node: Node<'t>) -> Vec<Node<'t>> {
        let mut leaves = Vec::new();
        self.descend(&self.rules.heads, Leaf { node, holder: None, qualifier: None }, 0, &mut leaves);
        leaves.into_iter().map(|leaf| leaf.node).collect()
    }

    /// The name that says most about a node: the `List` of `util.List<Item>`.
    pub fn head_of(&self, node: Node<'t>) -> Option<Node<'t>> {
        self.heads_of(node).first().copied()
    }

    fn qualifier(&self, node: Node<'t>) -> Option<Node<'t>> {
        let member = self.rules.members.get(node, self).filter(|member| !member.shorthand)?;
        // A receiver that is written inside the node, unlike the struct of a field's pattern.
        member.of.as_ref()?.first(node, self).filter(|of| node.byte_range().contains(&of.start_byte()))
    }

    fn descend(&self, table: &RuleTable<Selector>, at: Leaf<'t>, depth: usize, leaves: &mut Vec<Leaf<'t>>) {
        match table.get(at.node, self) {
            Some(selector) if depth < MAX_NESTING => {
                let qualifier = self.qualifier(at.node);
                let holder = if qualifier.is_some() { at.holder } else { Some(at.node) };
                for node in selector.all(at.node, self) {
                    self.descend(
                        table,
                        Leaf { node, holder, qualifier: qualifier.or(at.qualifier) },
                        depth + 1,
                        leaves,
                    );
                }
            }
            Some(_) => {}
            None if self.rules.names.get(at.node, self).is_some() => leaves.push(at),
            None if self.is_self(at.node) || self.is_super(at.node) => leaves.push(at),
            None => {}
        }
    }

    /// The bytes that the scope at `depth` covers. The root's is everything, wherever its first token is.
    fn extent(&self, depth: usize) -> Range<usize> {
        if depth == 0 { 0..usize::MAX } else { self.frames[depth].node.byte_range() }
    }
}
