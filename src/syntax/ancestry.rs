//! The way from the root of a syntax tree down to one node.

use tree_sitter::Node;

pub struct Ancestry<'t> {
    pub source: &'t str,
    /// From the root to the node, both included.
    nodes: Vec<Node<'t>>,
}

impl<'t> Ancestry<'t> {
    pub fn new(source: &'t str) -> Self {
        Self { source, nodes: Vec::new() }
    }

    pub fn push(&mut self, child: Node<'t>) {
        self.nodes.push(child);
    }

    pub fn pop(&mut self) {
        self.nodes.pop();
    }

    /// Works from the nearest ancestor. [`Node::parent`] starts at the root, and passes every earlier sibling on the way.
    pub fn parent(&self, node: Node<'t>) -> Option<Node<'t>> {
        let holds = |outer: &Node| outer.start_byte() <= node.start_byte() && node.end_byte() <= outer.end_byte();
        let nearest = self.nodes.iter().rposition(holds)?;
        let same_bytes = (0..=nearest).rev().take_while(|&depth| self.nodes[depth].byte_range() == node.byte_range());
        if let Some(depth) = same_bytes.into_iter().find(|&depth| self.nodes[depth] == node) {
            return Some(self.nodes[depth.checked_sub(1)?]);
        }
        let mut parent = self.nodes[nearest];
        loop {
            match parent.child_with_descendant(node)? {
                child if child == node => return Some(parent),
                child => parent = child,
            }
        }
    }

    pub fn text(&self, node: Node) -> &'t str {
        self.source.get(node.byte_range()).unwrap_or_default()
    }
}
