//! A tree of calls, to a given depth.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use indexmap::IndexSet;
use serde::Serialize;

use super::hop::{Direction, Edge, Hop};
use super::level::Tests;
use super::walker::Walker;
use crate::seam::{Error, Note, ProviderId};
use crate::syntax::Item;

/// No further functions are opened once a tree has this many rows.
pub const MAX_NODES: usize = 5_000;

/// Why a node's children are not given.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Cut {
    /// It is one of its own ancestors.
    Recursion,
    /// They are given at another node of the same function.
    Repeat,
    Depth,
    Size,
}

#[derive(Debug, Clone)]
pub struct Node {
    /// The root's has no sites.
    pub edge: Edge,
    pub cut: Option<Cut>,
    pub children: Vec<Node>,
}

#[derive(Debug, Clone)]
pub struct Tree {
    pub direction: Direction,
    /// Where every branch ends, in a tree of paths.
    pub from: Option<Item>,
    pub root: Node,
    pub provider: ProviderId,
    pub notes: Vec<Note>,
}

impl Node {
    pub(super) fn leaf(edge: &Edge, cut: Option<Cut>) -> Self {
        Self { edge: edge.clone(), cut, children: Vec::new() }
    }

    pub(super) fn root_of(item: &Item, root: &Path) -> Edge {
        let edge =
            Edge { item: item.clone(), sites: Vec::new(), is_test: false, is_outside: !item.file.starts_with(root) };
        Edge { is_test: Tests::new(root).hold(&edge), ..edge }
    }
}

/// The hops that have been taken, each with the function under which its own was first met.
#[derive(Default)]
pub(super) struct Graph {
    pub hops: HashMap<Item, (Hop, Option<Item>)>,
    pub notes: IndexSet<Note>,
}

impl Graph {
    pub fn edges(&self, of: &Item) -> &[Edge] {
        self.hops.get(of).map_or(&[], |(hop, _)| &hop.edges)
    }

    pub fn add(&mut self, item: Item, parent: Option<Item>, mut hop: Hop) {
        self.notes.extend(hop.notes.drain(..));
        self.hops.insert(item, (hop, parent));
    }

    /// The functions that `items` lead to and that have not been `met`, each with its parent.
    pub fn next_level(
        &self,
        items: &[Item],
        met: &mut HashSet<Item>,
        is_wanted: impl Fn(&Edge) -> bool,
    ) -> Vec<(Item, Option<Item>)> {
        let edges = items.iter().flat_map(|item| self.edges(item).iter().map(move |edge| (edge, item)));
        let new = edges.filter(|(edge, _)| edge.leads_on() && is_wanted(edge) && met.insert(edge.item.clone()));
        new.map(|(edge, parent)| (edge.item.clone(), Some(parent.clone()))).collect()
    }

    fn node(&self, edge: &Edge, above: &mut Vec<Item>, depth: usize, has_tests: bool) -> Node {
        let cut = match self.hops.get(&edge.item) {
            _ if above.contains(&edge.item) => Some(Cut::Recursion),
            _ if !edge.leads_on() && !above.is_empty() => return Node::leaf(edge, None),
            Some((hop, _)) if hop.edges.is_empty() => None,
            Some((_, parent)) => (parent.as_ref() != above.last()).then_some(Cut::Repeat),
            None => Some(if above.len() >= depth { Cut::Depth } else { Cut::Size }),
        };
        let mut node = Node::leaf(edge, cut);
        if cut.is_none() {
            above.push(edge.item.clone());
            let edges = self.edges(&edge.item).iter().filter(|edge| has_tests || !edge.is_test);
            node.children = edges.map(|edge| self.node(edge, above, depth, has_tests)).collect();
            above.pop();
        }
        node
    }
}

impl Walker<'_> {
    /// Each function is opened once, where it is nearest to the root.
    pub async fn tree(&self, direction: Direction, item: &Item, depth: usize, has_tests: bool) -> Result<Tree, Error> {
        let (mut graph, mut met, mut rows) = (Graph::default(), HashSet::from([item.clone()]), 0);
        let mut level = vec![(item.clone(), None)];
        for below in 0..depth {
            let mut opened = Vec::new();
            for batch in level.chunks(BATCH) {
                if rows >= MAX_NODES {
                    graph.notes.insert(Note::TreeCut { rows: MAX_NODES });
                    break;
                }
                let items = Vec::from_iter(batch.iter().map(|(item, _)| item.clone()));
                let hops = if below == 0 {
                    self.first_hop(direction, item).await
                } else {
                    self.hops_somehow(direction, &items).await
                }?;
                for ((item, parent), hop) in batch.iter().cloned().zip(hops) {
                    rows += hop.edges.len();
                    graph.add(item, parent, hop);
                }
                opened.extend(items);
            }
            level = graph.next_level(&opened, &mut met, |edge| has_tests || !edge.is_test);
        }
        let root = graph.node(&Node::root_of(item, self.asker.root()), &mut Vec::new(), depth, has_tests);
        Ok(self.tree_of(direction, root, graph))
    }

    /// A server that fails at once is an error, unless it only ran out of its time.
    pub(super) async fn first_hop(&self, direction: Direction, item: &Item) -> Result<Vec<Hop>, Error> {
        match self.hops(direction, std::slice::from_ref(item)).await {
            Err(_) if self.server_time.reason().is_some() => {
                self.hops_somehow(direction, std::slice::from_ref(item)).await
            }
            outcome => outcome,
        }
    }

    pub(super) fn tree_of(&self, direction: Direction, root: Node, graph: Graph) -> Tree {
        let notes = IndexSet::<Note>::from_iter(self.notes.iter().cloned().chain(graph.notes));
        Tree { direction, from: None, root, provider: self.provider.clone(), notes: notes.into_iter().collect() }
    }
}

/// How many functions share one reading of the project.
pub(super) const BATCH: usize = 200;
