//! The route between two cells by any [`Method`].

use std::sync::Arc;

use super::classic::{Cycle, Junctions, ROUNDING, TIE_BREAK};
use super::grid::jump::JumpPoints;
use super::grid::layout::ConnectedAreas;
use super::grid::memory::GridSearch;
use super::grid::priced::Priced;
use super::{Algorithm, Found, Method, Search, classic};
use crate::Cause;
use crate::base::Budget;
use crate::model::effort::Effort;
use crate::navmesh::Metric;
use crate::terrain::Node;

pub(crate) enum LegResult {
    /// To the goal or, if there is no route, to the reachable cell nearest to it.
    Found(Found),
    Unbounded(Cycle<Node>),
}

impl Search {
    pub fn leg(
        &mut self,
        metric: &Metric,
        ends @ [start, goal]: [Node; 2],
        Method { algorithm, heuristic, weight }: Method,
        budget: &mut Budget,
    ) -> Result<LegResult, Cause> {
        budget.look()?;
        let Self { grid: GridSearch { mesh, tree, .. }, prepared, .. } = self;
        let graph = Priced { mesh, metric };
        let known_end = || prepared.as_ref().and_then(|prepared| prepared.nearest(ends)).unwrap_or(goal);
        match (algorithm, heuristic) {
            (Algorithm::BreadthFirst, _) => classic::breadth_first(tree, graph, start, Some(goal), budget)?,
            (Algorithm::DepthFirst, _) => classic::depth_first(tree, graph, ends, budget)?,
            (Algorithm::BellmanFord, _) => {
                if let Some(cycle) = classic::bellman_ford(tree, graph, ends, budget)? {
                    return Ok(LegResult::Unbounded(cycle));
                }
                if !tree.has(goal.index()) {
                    classic::breadth_first(tree, graph, start, None, budget)?;
                }
            }
            (_, Some(heuristic)) => {
                let estimate = |node| TIE_BREAK * weight * heuristic.estimate(mesh, metric, node, goal);
                classic::best_first_to(tree, graph, ends, estimate, budget)?;
            }
            _ => {
                let nodes = match algorithm {
                    Algorithm::JumpPoint => {
                        let stops = mesh.derived_surely(|| JumpPoints::new(mesh));
                        match stops.route(tree, mesh, [start, known_end()], budget)? {
                            None => {
                                let end =
                                    mesh.derived_surely(|| ConnectedAreas::new(mesh)).nearest(mesh, ends);
                                stops.route(tree, mesh, [start, end], budget)?
                            }
                            nodes => nodes,
                        }
                    }
                    Algorithm::Junction => {
                        let (junctions, end) = (junctions(graph, budget)?, known_end());
                        let estimate = |node| metric.estimate(mesh, node, end);
                        junctions.1.route(tree, graph, [start, end], estimate, budget)?
                    }
                    _ => None,
                };
                // Junctions cannot tell which cell is the nearest to a goal that they miss.
                return Ok(LegResult::Found(match nodes {
                    Some(nodes) => priced(graph, nodes),
                    None => self.route(
                        metric,
                        ends,
                        (algorithm != Algorithm::Dijkstra).then_some(weight),
                        budget,
                    )?,
                }));
            }
        }
        let grid = &mesh.terrain().grid;
        let nodes = tree.path(graph, goal).or_else(|| {
            let reached = tree.nodes().map(|index| Node(index as u32));
            tree.path(graph, reached.min_by_key(|&node| grid.remoteness(node, goal))?)
        });
        Ok(LegResult::Found(priced(graph, nodes.expect("the start is reached"))))
    }
}

fn junctions(graph: Priced, budget: &mut Budget) -> Result<Arc<(Effort, Junctions)>, Cause> {
    let prices = graph.metric.prices;
    graph
        .mesh
        .derived(|(own, _): &(Effort, _)| *own == prices, || Ok((prices, Junctions::new(graph, budget)?)))
}

fn priced(Priced { mesh, metric }: Priced, nodes: Vec<Node>) -> Found {
    let cost = |pair: &[Node]| metric.move_cost(mesh, pair[0], mesh.direction(pair[0], pair[1]));
    Found { shifted: nodes.windows(2).map(cost).sum(), nodes, rounding: ROUNDING }
}
