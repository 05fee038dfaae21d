//! Bellman (1958) and Ford (1956), with a queue of the nodes whose costs fell: exact for costs of any
//! sign, in O(nodes × edges) at worst.
//!
//! A negative cycle soon shows as a loop among the parents (Cherkassky and Goldberg, 1999). A fall that is
//! within the rounding of its sum does not count, so a cycle of 0.1, 0.2 and −0.3 is not negative.

use std::collections::VecDeque;

use fixedbitset::FixedBitSet;
use petgraph::visit::{EdgeRef, IntoNeighborsDirected, Reversed};

use super::{Graph, Tree, breadth_first};
use crate::Cause;
use crate::base::Budget;

/// A way round that costs less than nothing.
#[derive(Debug)]
pub(crate) struct Cycle<N> {
    /// The first is also the last.
    pub nodes: Vec<N>,
    pub cost: f64,
}

/// Finds the least cost to the goal, or a negative cycle that lies on a way there. If there is no way,
/// the tree is left empty.
pub(crate) fn bellman_ford<G: Graph + IntoNeighborsDirected>(
    tree: &mut Tree,
    graph: G,
    [start, goal]: [G::NodeId; 2],
    budget: &mut Budget,
) -> Result<Option<Cycle<G::NodeId>>, Cause> {
    // A cycle from which the goal cannot be reached does not touch the answer.
    budget.unwatched(|budget| breadth_first(tree, Reversed(graph), goal, None, budget))?;
    let (len, root) = (graph.node_bound(), graph.to_index(start));
    let (mut leads_there, mut is_queued) = (FixedBitSet::with_capacity(len), FixedBitSet::with_capacity(len));
    leads_there.extend(tree.nodes());
    tree.clear(len);
    if !leads_there[root] {
        return Ok(None);
    }
    tree.reach(root, root, 0.0);
    let (mut queue, mut roundings, mut scans) = (VecDeque::from([root]), vec![0.0; len], 0);
    while let Some(index) = queue.pop_front() {
        let node = graph.from_index(index);
        budget.expand([index as u32])?;
        is_queued.remove(index);
        let so_far = tree.cost(index).unwrap_or_default();
        for edge in graph.edges(node).filter(|edge| leads_there[graph.to_index(edge.target())]) {
            let (next, weight) = (graph.to_index(edge.target()), *edge.weight());
            let cost = so_far + weight;
            let rounding = roundings[index] + 4.0 * f64::EPSILON * (weight.abs() + cost.abs());
            if tree.cost(next).is_none_or(|known| cost + rounding < known) {
                if next == index {
                    return Ok(Some(Cycle { nodes: vec![node; 2], cost: weight }));
                }
                tree.reach(next, index, cost);
                roundings[next] = rounding;
                queue.extend((!is_queued.put(next)).then_some(next));
            }
        }
        // Looking takes a step for each node reached, so it adds little if it waits for as many scans.
        scans += 1;
        if scans >= tree.len() || queue.is_empty() {
            scans = 0;
            if let Some(node) = on_a_loop(tree, len) {
                return Ok(Some(cycle_through(tree, graph, node)));
            }
        }
    }
    Ok(None)
}

/// A node that is its own ancestor.
fn on_a_loop(tree: &Tree, len: usize) -> Option<usize> {
    let (mut met, mut rooted) = (FixedBitSet::with_capacity(len), FixedBitSet::with_capacity(len));
    tree.nodes().find_map(|first| {
        let again = tree.ancestors(first).find(|&node| met.put(node)).filter(|&node| !rooted[node]);
        tree.ancestors(first).find(|&node| rooted.put(node));
        again
    })
}

fn cycle_through<G: Graph>(tree: &Tree, graph: G, node: usize) -> Cycle<G::NodeId> {
    let others = tree.ancestors(node).skip(1).take_while(|&other| other != node);
    let mut nodes: Vec<_> =
        [node].into_iter().chain(others).chain([node]).map(|at| graph.from_index(at)).collect();
    nodes.reverse();
    Cycle { cost: nodes.windows(2).map(|pair| graph.cost_between(pair[0], pair[1])).sum(), nodes }
}
