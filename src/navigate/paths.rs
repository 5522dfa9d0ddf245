//! The paths by which one function reaches another.

use std::collections::{HashMap, HashSet, VecDeque};

use super::hop::{Direction, Edge};
use super::tree::{BATCH, Cut, Graph, Node, Tree};
use super::walker::Walker;
use crate::seam::{Error, Note};
use crate::syntax::Item;

/// A server is asked for the callers of this many functions. The rest are found by name, and only the calls that turn
/// out to be on a path are put to it.
const ASKED: usize = 24;
/// Unless all paths are within this many functions, only those are given that are nearly as short as the shortest.
const FEW: usize = 40;
const NEARLY: usize = 2;
/// With no path, the search ends after this many functions.
const SEARCHED: usize = 3_000;
const MAX_ROWS: usize = 500;

impl Walker<'_> {
    /// A tree of `to`'s callers whose every branch ends at `from`, the shortest first.
    pub async fn paths(&self, from: &Item, to: &Item, depth: Option<usize>, has_tests: bool) -> Result<Tree, Error> {
        let (mut graph, mut met) = (Graph::default(), HashSet::from([to.clone(), from.clone()]));
        let (mut level, mut guessed, mut levels) = (vec![(to.clone(), None)], HashSet::new(), 0);
        let (mut shortest, mut depth) = (None, depth);
        while !level.is_empty() {
            let functions = graph.hops.len() + level.len();
            let enough = shortest
                .map(|calls| calls + NEARLY)
                .filter(|calls| depth.is_none() && levels >= *calls && functions > FEW);
            if depth == Some(levels) || enough.is_some() || functions > SEARCHED {
                depth = enough.or(Some(levels));
                graph.notes.insert(Note::PathsCut { calls: enough.unwrap_or(levels) });
                break;
            }
            let items = Vec::from_iter(level.iter().map(|(item, _)| item.clone()));
            let asks = !self.provider.is_builtin() && functions <= ASKED;
            for batch in items.chunks(BATCH) {
                let hops = match (asks, levels) {
                    (true, 0) => self.first_hop(Direction::Callers, to).await?,
                    (true, _) => self.hops_somehow(Direction::Callers, batch).await?,
                    (false, _) => self.hops_by_name(Direction::Callers, batch).await?,
                };
                batch.iter().zip(hops).for_each(|(item, hop)| drop(graph.hops.insert(item.clone(), (hop, None))));
            }
            guessed.extend(items.iter().filter(|_| !asks && !self.provider.is_builtin()).cloned());
            let is_reached = items.iter().flat_map(|item| graph.edges(item)).any(|edge| edge.item == *from);
            shortest = shortest.or(is_reached.then_some(levels + 1));
            (level, levels) = (graph.next_level(&items, &mut met, |edge| has_tests || !edge.is_test), levels + 1);
        }
        graph.notes.extend((!guessed.is_empty()).then_some(Note::PathsByName));
        // Confirming a call may remove it, and so bring other guesses onto a path.
        loop {
            let root = Paths::new(&graph, from, depth).node(&Node::root_of(to, self.asker.root()), &mut Vec::new());
            let mut on_a_path = Vec::new();
            visit(&root, &mut |node| on_a_path.push(node.edge.item.clone()));
            let unasked: Vec<_> = on_a_path.iter().filter(|item| guessed.remove(item)).cloned().collect();
            if unasked.is_empty() {
                let notes =
                    on_a_path.iter().filter_map(|item| graph.hops.get(item)).flat_map(|(hop, _)| hop.notes.clone());
                graph.notes.extend(Vec::from_iter(notes));
                return Ok(Tree { from: Some(from.clone()), ..self.tree_of(Direction::Callers, root, graph) });
            }
            for (item, hop) in unasked.iter().zip(self.hops_somehow(Direction::Callers, &unasked).await?) {
                graph.hops.insert(item.clone(), (hop, None));
            }
        }
    }
}

fn visit(node: &Node, each: &mut impl FnMut(&Node)) {
    each(node);
    node.children.iter().for_each(|child| visit(child, each));
}

struct Paths<'a> {
    graph: &'a Graph,
    from: &'a Item,
    /// How many calls lie between `from` and each function that it reaches.
    distance: HashMap<&'a Item, usize>,
    depth: usize,
    rows: usize,
}

impl<'a> Paths<'a> {
    fn new(graph: &'a Graph, from: &'a Item, depth: Option<usize>) -> Self {
        let mut callees: HashMap<&Item, Vec<&Item>> = HashMap::new();
        for (callee, (hop, _)) in &graph.hops {
            hop.edges.iter().for_each(|edge| callees.entry(&edge.item).or_default().push(callee));
        }
        let (mut distance, mut open) = (HashMap::from([(from, 0)]), VecDeque::from([(from, 0)]));
        while let Some((caller, calls)) = open.pop_front() {
            for &callee in callees.get(caller).into_iter().flatten() {
                distance.entry(callee).or_insert_with(|| {
                    open.push_back((callee, calls + 1));
                    calls + 1
                });
            }
        }
        Self { graph, from, distance, depth: depth.unwrap_or(usize::MAX), rows: 0 }
    }

    fn node(&mut self, edge: &Edge, above: &mut Vec<Item>) -> Node {
        let mut node = Node::leaf(edge, None);
        if edge.item == *self.from && !above.is_empty() {
            return node;
        }
        above.push(edge.item.clone());
        let fits = |edge: &&Edge| edge.item == *self.from || !above.contains(&edge.item);
        let ranked = self
            .graph
            .edges(&edge.item)
            .iter()
            .filter(fits)
            .filter_map(|edge| Some((*self.distance.get(&edge.item)?, edge)));
        let mut ranked: Vec<_> = ranked.filter(|(calls, _)| above.len() + calls <= self.depth).collect();
        ranked.sort_by_key(|(calls, _)| *calls);
        for (_, edge) in ranked {
            if self.rows >= MAX_ROWS {
                node.cut = Some(Cut::Size);
                break;
            }
            self.rows += 1;
            let child = self.node(edge, above);
            // Its only way on may be through a function that is on the path already.
            let ends_well = child.edge.item == *self.from || !child.children.is_empty() || child.cut.is_some();
            node.children.extend(ends_well.then_some(child));
        }
        above.pop();
        node
    }
}
