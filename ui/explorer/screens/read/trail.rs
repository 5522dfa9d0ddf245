//! Where the reader has been: a tree, so that a new branch erases no old one.

use super::subject::{PaneId, Reading};
use crate::explorer::panes::source::View;
use crate::explorer::place::Target;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct NodeId(usize);

pub struct Node {
    /// `None` until it is left: then whatever enclosed the cursor.
    pub name: Option<String>,
    /// Where the reader was on leaving.
    pub view: View,
    pub reading: Reading,
    /// The list whose hit this is. Stepping through that list moves this stop rather than adding more.
    pub hit_of: Option<PaneId>,
    arrived_at: Target,
    parent: Option<NodeId>,
    children: Vec<NodeId>,
    /// The child that Forward goes to.
    forward: Option<NodeId>,
}

#[derive(Default)]
pub struct Trail {
    nodes: Vec<Node>,
    current: Option<NodeId>,
}

impl Trail {
    pub fn current_id(&self) -> Option<NodeId> {
        self.current
    }

    pub fn current(&self) -> Option<&Node> {
        Some(self.node(self.current?))
    }

    pub fn current_mut(&mut self) -> Option<&mut Node> {
        self.nodes.get_mut(self.current?.0)
    }

    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.0]
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// Goes on to a stop below the current one: an earlier one if it began at the same place, else a new one.
    pub fn push(&mut self, view: View, name: Option<String>, hit_of: Option<PaneId>) {
        let (arrived_at, parent) = (view.target(), self.current);
        let mut children = self.current().into_iter().flat_map(|node| &node.children).copied();
        let id = children.find(|&child| self.node(child).arrived_at == arrived_at).unwrap_or(NodeId(self.nodes.len()));
        if let Some(node) = self.nodes.get_mut(id.0) {
            (node.view, node.hit_of) = (view, hit_of);
        } else {
            self.current_mut().into_iter().for_each(|node| node.children.push(id));
            let (reading, children) = (Reading::default(), Vec::new());
            self.nodes.push(Node { name, view, reading, hit_of, arrived_at, parent, children, forward: None });
        }
        self.go(id);
    }

    /// Moves a stop that has led nowhere yet. False if the current one is not such a hit of `list`.
    pub fn move_hit(&mut self, view: &View, list: PaneId) -> bool {
        let node = self.current_mut().filter(|node| node.hit_of == Some(list) && node.children.is_empty());
        node.map(|node| (node.name, node.arrived_at, node.view) = (None, view.target(), view.clone())).is_some()
    }

    pub fn go(&mut self, id: NodeId) {
        self.current = Some(id);
        let mut child = id;
        while let Some(parent) = self.node(child).parent {
            self.nodes[parent.0].forward = Some(child);
            child = parent;
        }
    }

    pub fn back(&self) -> Option<NodeId> {
        self.current()?.parent
    }

    pub fn forward(&self) -> Option<NodeId> {
        self.current()?.forward
    }

    /// From the first stop through the current one to the last that Forward reaches.
    pub fn path(&self) -> impl Iterator<Item = NodeId> {
        std::iter::successors(self.current.map(|_| NodeId(0)), |&id| self.node(id).forward)
    }

    pub fn branches(&self, id: NodeId) -> usize {
        self.node(id).children.len()
    }

    /// Each stop with the lines that lead to it. Only a fork indents.
    pub fn tree(&self) -> Vec<(NodeId, String)> {
        let mut rows = Vec::new();
        let mut stack: Vec<_> = self.current.map(|_| (NodeId(0), String::new(), String::new())).into_iter().collect();
        while let Some((id, lead, indent)) = stack.pop() {
            rows.push((id, lead));
            let children = &self.node(id).children;
            for (index, &child) in children.iter().rev().enumerate() {
                let (lead, below) = match (children.len(), index) {
                    (1, _) => ("", ""),
                    (_, 0) => ("└ ", "  "),
                    _ => ("├ ", "│ "),
                };
                stack.push((child, format!("{indent}{lead}"), format!("{indent}{below}")));
            }
        }
        rows
    }
}
