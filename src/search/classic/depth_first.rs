//! Depth-first search: some route, however long, in time linear in the graph. Its stack is on the heap.

use petgraph::visit::{IntoNeighbors, NodeIndexable};

use super::Tree;
use crate::Cause;
use crate::base::Budget;

pub(crate) fn depth_first<G: IntoNeighbors + NodeIndexable>(
    tree: &mut Tree,
    graph: G,
    [start, goal]: [G::NodeId; 2],
    budget: &mut Budget,
) -> Result<(), Cause> {
    tree.clear(graph.node_bound());
    tree.link(graph.to_index(start), graph.to_index(start));
    let (mut stack, mut entered) = (Vec::new(), Some(start));
    while entered != Some(goal) {
        if let Some(node) = entered {
            budget.expand([graph.to_index(node) as u32])?;
            stack.push((node, graph.neighbors(node)));
        }
        let Some((node, untried)) = stack.last_mut() else { break };
        entered = untried.find(|&next| !tree.has(graph.to_index(next)));
        match entered {
            Some(next) => tree.link(graph.to_index(next), graph.to_index(*node)),
            None => drop(stack.pop()),
        }
    }
    Ok(())
}
