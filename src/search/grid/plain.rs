//! Answers a query with the textbook Dijkstra or A*.
//!
//! It serves where buckets cannot, as when moves are free, and tests hold the fast search equal to it.

use petgraph::visit::Reversed;

use super::priced::Priced;
use crate::base::Budget;
use crate::search::classic::{Graph, Next, ROUNDING, Tree, best_first};
use crate::search::{Query, SearchDirection, Target};
use crate::terrain::Node;
use crate::{Cause, NavMesh};

/// Returns the shifted cost up to which Dijkstra's costs are final.
pub(crate) fn run(tree: &mut Tree, mesh: &NavMesh, query: &Query, budget: &mut Budget) -> Result<f64, Cause> {
    let graph = Priced { mesh, metric: &query.metric };
    match query.flow {
        SearchDirection::Forward => spread(tree, graph, mesh, query, budget),
        SearchDirection::Backward => spread(tree, Reversed(graph), mesh, query, budget),
    }
}

fn spread(
    tree: &mut Tree,
    graph: impl Graph<NodeId = Node>,
    mesh: &NavMesh,
    query: &Query,
    budget: &mut Budget,
) -> Result<f64, Cause> {
    let (mut goals, mut radius) = (query.goals().map(|goals| goals.iter().peekable()), f64::INFINITY);
    let estimate = |node| match query.aim {
        Target::Towards { goal, weight } => weight * query.estimate(mesh, node, goal),
        _ => 0.0,
    };
    best_first(tree, graph, [(query.source, 0.0)], estimate, |tree, node, so_far| {
        if let Some(goals) = &mut goals {
            while goals.next_if(|goal| tree.is_closed(goal.index())).is_some() {}
            if goals.peek().is_none() {
                radius = so_far;
                return Ok(Next::Stop);
            }
        }
        budget.expand([node.0])?;
        Ok(if query.is_under_ceiling(mesh, node, so_far * (1.0 - ROUNDING)) {
            Next::Expand
        } else {
            Next::Skip
        })
    })?;
    Ok(radius)
}
