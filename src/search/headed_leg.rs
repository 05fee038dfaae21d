//! The routes between two cells where turns matter, by any [`Method`].

use super::classic::{self, Cycle, Graph, ROUNDING, TIE_BREAK};
use super::grid::memory::GridSearch;
use super::grid::poses::{END, Poses, START};
use super::{Algorithm, Arrival, Field, Found, Method, Query, Search, SearchDirection, Target};
use crate::Cause;
use crate::base::Budget;
use crate::model::{Direction, GridPose, Heading};
use crate::navmesh::Metric;
use crate::terrain::Node;

/// One leg of a trip.
#[derive(Clone, Copy)]
pub(crate) struct HeadedLeg<'a> {
    pub metric: &'a Metric,
    pub ends: [Node; 2],
    /// The headings that the robot may have at the start, each with what it costs more than the cheapest.
    pub starts: &'a [(Heading, f64)],
    /// The heading to end with, or `None` if another leg follows.
    pub last: Option<Heading>,
    /// How much more a turn at its end may cost than by `metric`, for a payload that is taken on there.
    pub slack: f64,
}

pub(crate) enum HeadedResult {
    /// The best route for the last leg, and else one for each move by which it is worth arriving.
    Routes(Vec<Found>),
    /// The route to the reachable cell nearest to the goal.
    Blocked(Found),
    Unbounded(Cycle<Node>),
}

impl HeadedLeg<'_> {
    fn arrival(&self) -> Arrival {
        self.last.map_or(Arrival::EveryWay { slack: self.slack }, Arrival::Facing)
    }

    /// The routes to the goal in a forward search.
    fn routes(&self, field: &Field) -> Vec<Found> {
        let goal = self.ends[1];
        let costs = Direction::each(field.search.mesh.moves().bits())
            .filter_map(|way| Some((way, field.shifted_at(GridPose::new(goal, Some(way)))?)));
        let ways: Vec<_> = match self.last {
            Some(to) => Vec::from_iter(field.best_arrival(goal, to)),
            None => costs.collect(),
        };
        ways.into_iter()
            .filter_map(|(way, shifted)| found(field, GridPose::new(goal, Some(way)), shifted))
            .collect()
    }

    /// The route from the start in a backward search, for a robot with one heading there.
    fn route_back(&self, field: &Field, from: Heading) -> Option<Found> {
        let (way, shifted) = field.best_arrival(self.ends[0], from.reversed())?;
        let mut route = found(field, GridPose::new(self.ends[0], Some(way)), shifted)?;
        route.nodes.reverse();
        Some(route)
    }
}

fn found(field: &Field, pose: GridPose, shifted: f64) -> Option<Found> {
    Some(Found { nodes: field.path_to(pose)?, shifted, rounding: field.rounding() })
}

impl Search {
    pub fn headed_leg(
        &mut self,
        leg: HeadedLeg,
        method: Method,
        budget: &mut Budget,
    ) -> Result<HeadedResult, Cause> {
        budget.look()?;
        let (mesh, [start, goal]) = (self.grid.mesh.clone(), leg.ends);
        let weight = (method.algorithm != Algorithm::Dijkstra).then_some(method.weight);
        let aim = |goal| {
            weight.map_or_else(|| Target::Until(vec![goal]), |weight| Target::Towards { goal, weight })
        };
        let mut query = Query::new(leg.metric, start, aim(goal)).headed(&mesh, leg.starts, leg.arrival());
        // A robot that is at its goal may still do better by driving a loop than by turning where it is.
        let on_spot =
            leg.last.filter(|_| start == goal).and_then(|to| query.best_start(&mesh, leg.starts, to));
        let on_spot = on_spot.map(|(_, shifted)| Found { nodes: vec![start], shifted, rounding: ROUNDING });
        if let Some((ends, known)) = query.ends.as_mut().zip(on_spot.as_ref()) {
            ends.known = known.shifted;
        }

        let is_classic = method.heuristic.is_some()
            || matches!(
                method.algorithm,
                Algorithm::BreadthFirst | Algorithm::DepthFirst | Algorithm::BellmanFord
            );
        let mut routes = Vec::new();
        if is_classic {
            let ways = Direction::each(mesh.arrivals(goal)).map(Arrival::By);
            for arrival in leg.last.map_or_else(|| ways.collect(), |to| vec![Arrival::Facing(to)]) {
                match self.grid.classic(&query, (goal, arrival), method, budget)? {
                    Ok(route) => routes.extend(route),
                    Err(cycle) => return Ok(HeadedResult::Unbounded(cycle)),
                }
            }
        } else if start != goal && weight.is_none_or(|weight| weight <= 1.0) {
            routes = self.prepared_routes(leg, weight.is_some(), budget)?;
        }
        if routes.is_empty() && (on_spot.is_none() || !is_classic) {
            // No cell is nearer to the goal than the one that a robot which turns freely gets to.
            let nearest =
                self.prepared.as_ref().and_then(|it| it.nearest(leg.ends)).filter(|&node| node != goal);
            if leg.metric.is_negative() {
                let metric = Metric::new(&mesh, crate::model::Effort::LENGTH);
                query = Query::new(&metric, start, aim(goal)).headed(&mesh, leg.starts, leg.arrival());
            } else if let Some(node) = nearest {
                query = Query::new(leg.metric, start, aim(node)).headed(
                    &mesh,
                    leg.starts,
                    Arrival::Facing(Heading::Free),
                );
            }
            if nearest == Some(start) {
                return Ok(HeadedResult::Blocked(Found {
                    nodes: vec![start],
                    shifted: 0.0,
                    rounding: ROUNDING,
                }));
            }
            let field = self.run(query, budget)?;
            routes = leg.routes(&field);
            if routes.is_empty() && on_spot.is_none() {
                let last = field.nearest(goal);
                return Ok(HeadedResult::Blocked(found(&field, last.into(), 0.0).expect("it was reached")));
            }
        }
        let is_best = |known: &Found| routes.iter().all(|route| known.shifted <= route.shifted);
        Ok(HeadedResult::Routes(on_spot.filter(is_best).map_or(routes, |known| vec![known])))
    }

    /// The routes that a cached flood has, or that A* finds backwards where the landmarks guide it better that way.
    fn prepared_routes(
        &mut self,
        leg: HeadedLeg,
        is_guided: bool,
        budget: &mut Budget,
    ) -> Result<Vec<Found>, Cause> {
        let (Some(prepared), &[(from, _)], [start, goal]) = (self.prepared.clone(), leg.starts, leg.ends)
        else {
            return Ok(Vec::new());
        };
        if from == Heading::Free
            && let Some(field) = prepared.headed_flood(leg.metric, start, SearchDirection::Forward)
        {
            return Ok(leg.routes(&field));
        }
        let Some(to) = leg.last else { return Ok(Vec::new()) };
        if to == Heading::Free
            && let Some(field) = prepared.headed_flood(leg.metric, goal, SearchDirection::Backward)
        {
            return Ok(Vec::from_iter(leg.route_back(&field, from)));
        }
        let landmarks =
            prepared.landmarks(leg.metric).filter(|_| is_guided && prepared.nearest(leg.ends) == Some(goal));
        if landmarks.is_none_or(|landmarks| landmarks.best_flow(leg.ends) == SearchDirection::Forward) {
            return Ok(Vec::new());
        }
        let query = Query::new(leg.metric, goal, Target::Towards { goal: start, weight: 1.0 });
        let query = Query { flow: SearchDirection::Backward, ..query };
        let query = query.headed(&self.grid.mesh, &[(to.reversed(), 0.0)], Arrival::Facing(from.reversed()));
        Ok(Vec::from_iter(leg.route_back(&self.run(query, budget)?, from)))
    }
}

impl GridSearch {
    /// The route that a textbook search finds among poses, if there is one, or else a negative cycle.
    fn classic(
        &mut self,
        query: &Query,
        (goal, arrival): (Node, Arrival),
        Method { algorithm, heuristic, weight }: Method,
        budget: &mut Budget,
    ) -> Result<Result<Option<Found>, Cycle<Node>>, Cause> {
        let Self { mesh, tree, .. } = self;
        let (graph, ends) = (Poses { mesh, query, goal: Some((goal, arrival)) }, [START, END]);
        graph.check_room()?;
        let cycle = budget.by_cell(graph.heading_bits(), |budget| match (algorithm, heuristic) {
            (_, Some(heuristic)) => {
                let estimate =
                    |(node, _)| TIE_BREAK * weight * heuristic.estimate(mesh, &query.metric, node, goal);
                let estimate = |index| graph.pose(index).map_or(0.0, estimate);
                classic::best_first_to(tree, graph, ends, estimate, budget).map(|()| None)
            }
            (Algorithm::BellmanFord, _) => classic::bellman_ford(tree, graph, ends, budget),
            (Algorithm::DepthFirst, _) => classic::depth_first(tree, graph, ends, budget).map(|()| None),
            _ => classic::breadth_first(tree, graph, START, Some(END), budget).map(|()| None),
        })?;
        if let Some(Cycle { nodes, cost }) = cycle {
            let nodes = nodes.into_iter().filter_map(|index| Some(graph.pose(index)?.0)).collect();
            return Ok(Err(Cycle { nodes, cost }));
        }
        Ok(Ok(tree.path(graph, END).zip(graph.path(tree, END)).map(|(indices, nodes)| {
            let shifted = indices.windows(2).map(|pair| graph.cost_between(pair[0], pair[1])).sum();
            Found { nodes, shifted, rounding: ROUNDING }
        })))
    }
}
