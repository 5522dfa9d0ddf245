//! Where the reader has been: a tree, so that a new branch erases no old one.

use super::subject::{PaneId, Reading};
use crate::explorer::panes::source::View;
use crate::explorer::place::Target;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct NodeId(usize);

pub struct Node {
    /// `None` until it is left: then whatever enclosed the cursor.
    pub name: Option<String>,
    /// Where the reader was on leaving.
    pub view: View,
    pub reading: Reading,
    /// The list whose hit this is. Stepping through that list moves this stop rather than adding more.
    pub hit_of: Option<PaneId>,
    pub note: Option<String>,
    /// Nothing at its parent led to it, so it starts a branch of its own. Back still goes to the parent.
    pub is_unrelated: bool,
    arrived_at: Target,
    parent: Option<NodeId>,
    children: Vec<NodeId>,
    /// The child that Forward goes to.
    forward: Option<NodeId>,
}

#[derive(Default)]
pub struct Trail {
    /// A stop that is removed stays here, with no way to it.
    nodes: Vec<Node>,
    first: NodeId,
    current: Option<NodeId>,
}

impl Node {
    pub fn parent(&self) -> Option<NodeId> {
        self.parent
    }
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
            let node = self.add(view, parent.map(|parent| parent.0));
            (node.name, node.hit_of) = (name, hit_of);
        }
        self.go(id);
    }

    /// Moves a stop that has led nowhere yet. False if the current one is not such a hit of `list`.
    pub fn move_hit(&mut self, view: &View, list: PaneId) -> bool {
        let node = self
            .current_mut()
            .filter(|node| node.hit_of == Some(list) && node.note.is_none() && node.children.is_empty());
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

    /// Adds a stop under `parent`, which is counted in the order of adding.
    pub fn add(&mut self, view: View, parent: Option<usize>) -> &mut Node {
        let id = NodeId(self.nodes.len());
        parent.into_iter().for_each(|parent| self.nodes[parent].children.push(id));
        let (name, reading, hit_of, note, is_unrelated, children, forward) = Default::default();
        let (arrived_at, parent) = (view.target(), parent.map(NodeId));
        self.nodes.push(Node {
            name,
            view,
            reading,
            hit_of,
            note,
            is_unrelated,
            arrived_at,
            parent,
            children,
            forward,
        });
        &mut self.nodes[id.0]
    }

    pub fn nth(index: usize) -> NodeId {
        NodeId(index)
    }

    /// Takes the current stop out, and hands its branches to its parent. Gives the stop to go to, unless it is the only one.
    pub fn remove_current(&mut self) -> Option<NodeId> {
        let (id, node) = (self.current?, self.current()?);
        let (parent, is_unrelated, mut children) = (node.parent, node.is_unrelated, node.children.clone());
        let heir = parent.or_else(|| (!children.is_empty()).then(|| children.remove(0)))?;
        for child in &children {
            (self.nodes[child.0].parent, self.nodes[child.0].is_unrelated) =
                (Some(heir), is_unrelated || parent.is_none() || self.nodes[child.0].is_unrelated);
        }
        let node = &mut self.nodes[heir.0];
        let at = node
            .children
            .iter()
            .position(|child| *child == id)
            .map_or(node.children.len()..node.children.len(), |at| at..at + 1);
        node.forward =
            children.first().copied().filter(|_| parent.is_some()).or(node.forward.filter(|forward| *forward != id));
        node.children.splice(at, children);
        if parent.is_none() {
            (node.parent, self.first) = (None, heir);
        }
        Some(heir)
    }

    /// Parents first, and each branch to its end before the next.
    pub fn in_order(&self) -> Vec<NodeId> {
        let (mut order, mut open) = (Vec::new(), Vec::from_iter(self.current.map(|_| self.first)));
        while let Some(id) = open.pop() {
            order.push(id);
            open.extend(self.node(id).children.iter().rev());
        }
        order
    }

    /// From the start of the current stop's branch to the last stop of it that Forward reaches.
    pub fn path(&self) -> impl Iterator<Item = NodeId> {
        let above =
            std::iter::successors(self.current, |&id| self.node(id).parent.filter(|_| !self.node(id).is_unrelated));
        std::iter::successors(above.last(), |&id| self.node(id).forward.filter(|&next| !self.node(next).is_unrelated))
    }

    pub fn branches(&self, id: NodeId) -> usize {
        self.related(id).len()
    }

    fn related(&self, id: NodeId) -> Vec<NodeId> {
        self.node(id).children.iter().copied().filter(|&child| !self.node(child).is_unrelated).collect()
    }

    /// Each stop with the lines that lead to it. Only a fork indents.
    pub fn tree(&self) -> Vec<(NodeId, String)> {
        let mut rows = Vec::new();
        let mut starts = self.in_order();
        starts.retain(|&id| id == self.first || self.node(id).is_unrelated);
        starts.sort_by_key(|id| std::cmp::Reverse(id.0));
        let (lead, below) = if starts.len() > 1 { ("• ", "  ") } else { ("", "") };
        let mut stack = Vec::from_iter(starts.into_iter().map(|id| (id, lead.to_owned(), below.to_owned())));
        while let Some((id, lead, indent)) = stack.pop() {
            rows.push((id, lead));
            let children = self.related(id);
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
