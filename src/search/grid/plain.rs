//! Answers a query with the textbook Dijkstra or A*.
//!
//! It serves where buckets cannot, as when moves are free, and tests hold the fast search equal to it.

use petgraph::visit::Reversed;

use super::poses::{Poses, START};
use super::priced::Priced;
use crate::base::Budget;
use crate::search::classic::{Graph, Next, ROUNDING, Tree, best_first};
use crate::search::{Query, SearchDirection, Target};
use crate::terrain::Node;
use crate::{Cause, NavMesh};

/// Returns the shifted cost up to which Dijkstra's costs are final.
pub(crate) fn run(tree: &mut Tree, mesh: &NavMesh, query: &Query, budget: &mut Budget) -> Result<f64, Cause> {
    if query.ends.is_some() {
        let graph = Poses::new(mesh, query);
        graph.check_room()?;
        return budget.by_cell(graph.heading_bits(), |budget| spread_headed(tree, graph, budget));
    }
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
    let estimate = |node| estimate(mesh, query, node);
    best_first(tree, graph, [(query.source, 0.0)], estimate, |tree, node, so_far| {
        if let Some(goals) = &mut goals {
            while goals.next_if(|goal| tree.is_closed(goal.index())).is_some() {}
            if goals.peek().is_none() {
                radius = so_far;
                return Ok(Next::Stop);
            }
        }
        budget.expand([node.0]).map(|()| next(mesh, query, node, so_far))
    })?;
    Ok(radius)
}

fn spread_headed(tree: &mut Tree, graph: Poses, budget: &mut Budget) -> Result<f64, Cause> {
    let Poses { mesh, query, .. } = graph;
    let (mut goals, mut radius) = (query.goals().map(|goals| goals.iter().peekable()), f64::INFINITY);
    let node = |index| graph.pose(index).map_or(query.source, |(node, _)| node);
    let estimate = |index| estimate(mesh, query, node(index));
    best_first(tree, graph, [(START, 0.0)], estimate, |tree, index, so_far| {
        if let Some(goals) = &mut goals {
            let (floor, arrival) =
                (so_far + estimate(index), |goal, way| tree.cost(graph.index(goal, way) as usize));
            while goals
                .next_if(|&&goal| query.is_settled(mesh, goal, floor, |way| arrival(goal, way)))
                .is_some()
            {}
            if goals.peek().is_none() {
                radius = floor;
                return Ok(Next::Stop);
            }
        }
        budget.expand([index]).map(|()| next(mesh, query, node(index), so_far))
    })?;
    Ok(radius)
}

fn estimate(mesh: &NavMesh, query: &Query, node: Node) -> f64 {
    match query.aim {
        Target::Towards { goal, weight } => weight * query.estimate(mesh, node, goal),
        _ => 0.0,
    }
}

fn next(mesh: &NavMesh, query: &Query, node: Node, so_far: f64) -> Next {
    if query.is_under_ceiling(mesh, node, so_far * (1.0 - ROUNDING)) { Next::Expand } else { Next::Skip }
}
