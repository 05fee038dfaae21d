//! Dijkstra (1959) and A* (Hart, Nilsson and Raphael, 1968), with a binary heap and costs in `f64`.
//!
//! No cost may be negative. No node is expanded twice, so an estimate that is `w` times a consistent
//! one gives a route of at most `w` times the least cost. The time is O(edges × log nodes).

use petgraph::visit::EdgeRef;

use super::{Graph, Tree};
use crate::Cause;
use crate::base::Budget;

/// A bound on the relative error of a sum of costs.
pub(crate) const ROUNDING: f64 = 1e-11;
/// An estimate times this makes the node nearer to the goal win a tie, whatever the rounding.
pub(crate) const TIE_BREAK: f64 = 1.0 + 0.5 * ROUNDING;

/// What to do with a node whose cost has become final.
pub(crate) enum Next {
    Expand,
    Skip,
    Stop,
}

/// Spreads from some nodes, each with its cost, for as long as `settle` says.
pub(crate) fn best_first<G: Graph>(
    tree: &mut Tree,
    graph: G,
    roots: impl IntoIterator<Item = (G::NodeId, f64)>,
    estimate: impl Fn(G::NodeId) -> f64,
    mut settle: impl FnMut(&Tree, G::NodeId, f64) -> Result<Next, Cause>,
) -> Result<(), Cause> {
    tree.clear(graph.node_bound());
    for (root, cost) in roots {
        tree.offer(graph.to_index(root), graph.to_index(root), cost, || estimate(root));
    }
    while let Some((index, so_far)) = tree.pop() {
        let node = graph.from_index(index);
        match settle(tree, node, so_far)? {
            Next::Stop => break,
            Next::Skip => {}
            Next::Expand => graph.edges(node).for_each(|edge| {
                let next = edge.target();
                tree.offer(graph.to_index(next), index, so_far + edge.weight(), || estimate(next));
            }),
        }
    }
    Ok(())
}

/// Spreads from one node, until another is settled.
pub(crate) fn best_first_to<G: Graph>(
    tree: &mut Tree,
    graph: G,
    [start, goal]: [G::NodeId; 2],
    estimate: impl Fn(G::NodeId) -> f64,
    budget: &mut Budget,
) -> Result<(), Cause> {
    best_first(tree, graph, [(start, 0.0)], estimate, |_, node, _| {
        if node == goal {
            Ok(Next::Stop)
        } else {
            budget.expand([graph.to_index(node) as u32]).map(|()| Next::Expand)
        }
    })
}
