//! Breadth-first search (Moore, 1959): the route of the fewest edges, in time linear in the graph.

use std::collections::VecDeque;

use petgraph::visit::{IntoNeighbors, NodeIndexable};

use super::Tree;
use crate::Cause;
use crate::base::Budget;

/// Spreads until it reaches the goal or, with none, as far as it can.
pub(crate) fn breadth_first<G: IntoNeighbors + NodeIndexable>(
    tree: &mut Tree,
    graph: G,
    start: G::NodeId,
    goal: Option<G::NodeId>,
    budget: &mut Budget,
) -> Result<(), Cause> {
    tree.clear(graph.node_bound());
    tree.link(graph.to_index(start), graph.to_index(start));
    let mut queue = VecDeque::from([start]);
    while let Some(node) = queue.pop_front() {
        if goal.is_some_and(|goal| tree.has(graph.to_index(goal))) {
            break;
        }
        budget.expand([graph.to_index(node) as u32])?;
        for next in graph.neighbors(node) {
            if !tree.has(graph.to_index(next)) {
                tree.link(graph.to_index(next), graph.to_index(node));
                queue.push_back(next);
            }
        }
    }
    Ok(())
}
