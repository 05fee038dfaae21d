//! The best route with no limit on stamina. If its replay holds, it is the answer; if it does not
//! exist, nothing does.

use super::cost_to_go::{CostToGo, Detail, Turns};
use super::mission::MissionStop;
use super::problem::Problem;
use crate::model::Heading;
use crate::navmesh::Metric;
use crate::robot::Battery;
use crate::search::classic::Cycle;
use crate::search::headed_leg::{HeadedLeg, HeadedResult};
use crate::search::{Found, LegResult, Method};
use crate::terrain::Node;
use crate::{Algorithm, Cause, Charge, Objective};

pub(crate) enum Unlimited {
    Route(Vec<Node>),
    /// No route gets through the mission. These nodes get as near to the call `missed` as any can.
    Blocked {
        nodes: Vec<Node>,
        missed: MissionStop,
    },
    /// Negative weights make some route cheaper than any other.
    Unbounded(Cycle<Node>),
}

/// A battery that no route can drain.
const ENDLESS: Battery = Battery { capacity_wh: 1e15, start_wh: 1e15, reserve_wh: 0.0 };

/// One way of driving a leg, where turns matter.
struct Piece {
    nodes: Vec<Node>,
    /// The way of driving the leg before that it follows.
    parent: usize,
    /// The heading at its end, and the shifted cost from the start of the trip.
    end: (Heading, f64),
}

impl Problem<'_> {
    /// Finds the route, and raises `least` and `least_wh` by it if the method bounds its cost.
    pub fn unlimited(&mut self, method: Method) -> Result<Unlimited, Cause> {
        let (mesh, [first, last]) = (self.mesh, self.mission.headings);
        let metric = Metric::new(mesh, self.objective.prices());
        let is_blind = matches!(method.algorithm, Algorithm::BreadthFirst | Algorithm::DepthFirst);
        if is_blind
            || !metric.prices_turns()
            || matches!(method.algorithm, Algorithm::JumpPoint | Algorithm::Junction)
        {
            // No route beats the best of a robot that turns freely, so that one stands if its turns are free too.
            let found = self.turning_freely(method)?;
            let stands = match &found {
                _ if !mesh.needs_headings() => true,
                Unlimited::Route(nodes) => mesh
                    .turning(nodes, [first, last])
                    .is_some_and(|all| is_blind || metric.prices.dot(all) == 0.0),
                Unlimited::Blocked { nodes, .. } => mesh.turning(nodes, [first, Heading::Free]).is_some(),
                Unlimited::Unbounded(_) => !mesh.has_turn_limits(),
            };
            if stands {
                return Ok(found);
            }
        }
        self.with_headings(&metric, method)
    }

    /// As [`Problem::unlimited`], for a robot whose turns are free and always allowed.
    pub fn turning_freely(&mut self, method: Method) -> Result<Unlimited, Cause> {
        let metric = Metric::new(self.mesh, self.objective.prices());
        let calls = if metric.is_negative() {
            self.best_calls(&Metric::new(self.mesh, Objective::Distance.prices()))?
        } else {
            self.best_calls(&metric)?
        };
        let method = self.for_legs(method, calls.len());
        let (mut nodes, mut shifted) = (vec![self.mission.start], 0.0);
        for call in calls {
            let ends = [nodes[nodes.len() - 1], self.mission.node(call)];
            let leg =
                match self.search.leg(&metric, ends, self.for_leg(method, &metric, ends), self.budget)? {
                    LegResult::Found(leg) => leg,
                    LegResult::Unbounded(cycle) => return Ok(Unlimited::Unbounded(cycle)),
                };
            self.rounding = self.rounding.max(leg.rounding);
            nodes.extend(&leg.nodes[1..]);
            if nodes.last() != Some(&ends[1]) {
                return Ok(Unlimited::Blocked { nodes, missed: call });
            }
            shifted += leg.shifted;
        }
        Ok(self.bounded_by(nodes, shifted, &metric, method))
    }

    /// Drives each leg from every heading that the one before may end with, and keeps the best way to each of its own.
    fn with_headings(&mut self, metric: &Metric, method: Method) -> Result<Unlimited, Cause> {
        let (mesh, [first, last], calls) =
            (self.mesh, self.mission.headings, self.best_headed_calls(metric)?);
        let (method, mut here) = (self.for_legs(method, calls.len()), self.mission.start);
        let mut legs = vec![vec![Piece { nodes: vec![here], parent: 0, end: (first, 0.0) }]];
        for (number, &call) in (1..).zip(&calls) {
            let (ends, last) = ([here, self.mission.node(call)], (number == calls.len()).then_some(last));
            if ends[0] == ends[1] && last.is_none() {
                continue;
            }
            let before = &legs[legs.len() - 1];
            let base = before.iter().map(|piece| piece.end.1).fold(f64::INFINITY, f64::min);
            let starts: Vec<_> = before.iter().map(|piece| (piece.end.0, piece.end.1 - base)).collect();
            let piece = |Found { nodes, shifted, .. }: Found, last: Heading| {
                let (_, _, leaving) =
                    mesh.turns_on(&nodes, [first, last]).next().expect("a route has a start");
                let cost = |&(from, cost): &(Heading, f64)| {
                    metric.turn_cost(mesh, here, from, leaving).map_or(f64::INFINITY, |turn| cost + turn)
                };
                let parent = (0..starts.len()).min_by(|&a, &b| cost(&starts[a]).total_cmp(&cost(&starts[b])));
                let heading =
                    nodes.last_chunk().map_or(last, |&[from, to]| Heading::Along(mesh.direction(from, to)));
                Piece { nodes, parent: parent.unwrap_or(0), end: (heading, base + shifted) }
            };
            let leg = HeadedLeg { metric, ends, starts: &starts, last };
            match self.search.headed_leg(leg, self.for_leg(method, metric, ends), self.budget)? {
                HeadedResult::Routes(routes) => {
                    self.rounding = routes.iter().map(|route| route.rounding).fold(self.rounding, f64::max);
                    legs.push(
                        routes.into_iter().map(|route| piece(route, last.unwrap_or_default())).collect(),
                    );
                }
                HeadedResult::Blocked(nearest) => {
                    legs.push(vec![piece(nearest, Heading::Free)]);
                    return Ok(Unlimited::Blocked { nodes: joined(&legs), missed: call });
                }
                HeadedResult::Unbounded(cycle) => return Ok(Unlimited::Unbounded(cycle)),
            }
            here = ends[1];
        }
        Ok(self.bounded_by(joined(&legs), legs[legs.len() - 1][0].end.1, metric, method))
    }

    /// Where legs' costs can cancel, a share of each is no bound on the share of their sum.
    fn for_legs(&self, method: Method, legs: usize) -> Method {
        let cancels =
            legs > 1 && self.objective == Objective::Energy && self.mesh.robot().regen_efficiency > 0.0;
        Method { weight: if cancels { 1.0 } else { method.weight }, ..method }
    }

    /// A search bounds the shifted cost. Downhill that is the larger, so the same excess needs less weight.
    fn for_leg(&self, method: Method, metric: &Metric, [start, goal]: [Node; 2]) -> Method {
        let (least, shift) = (metric.estimate(self.mesh, start, goal), metric.shift(self.mesh, start, goal));
        let share = if shift < 0.0 && least > 0.0 { (least + shift).max(0.0) / least } else { 1.0 };
        Method { weight: 1.0 + (method.weight - 1.0) * share, ..method }
    }

    /// Raises `least` and `least_wh` by a route that a method found, if it bounds the cost.
    fn bounded_by(&mut self, nodes: Vec<Node>, shifted: f64, metric: &Metric, method: Method) -> Unlimited {
        let cost = shifted + metric.shift(self.mesh, nodes[0], nodes[nodes.len() - 1]);
        if method.bounds_cost(self.mesh, metric) {
            self.least = self.least.max(cost.min(cost / method.weight));
            if self.objective == Objective::Energy {
                // The search may have missed the best by its rounding, and so may a choice of calls.
                let rounding = if self.mission.has_choices() { 4.0 } else { 2.0 } * self.rounding;
                self.least_wh =
                    cost - shifted * (1.0 - (1.0 - rounding) / method.weight) - 1e-12 * cost.abs();
            }
        }
        Unlimited::Route(nodes)
    }

    /// As [`Problem::best_calls`], where the heading at each call bears on the next leg. The solver for stamina chooses.
    fn best_headed_calls(&mut self, metric: &Metric) -> Result<Vec<MissionStop>, Cause> {
        if self.mission.has_choices() {
            let free = Problem::new(self.mesh, self.search, self.budget, self.mission.clone());
            let mut free = Problem {
                battery: ENDLESS,
                may_stop: false,
                ..free.minimising(self.objective, Charge::Full)
            };
            free.solve(0.0)?;
            self.rounding = self.rounding.max(free.rounding);
            if let Some(plan) = free.best {
                return Ok(self
                    .mission
                    .calls_on(&plan.draft.nodes)
                    .into_iter()
                    .map(|(call, _)| call)
                    .collect());
            }
        }
        self.best_calls(metric)
    }

    /// The calls in their best order. If no order has a route, it gets as far as taking the nearest can.
    fn best_calls(&mut self, metric: &Metric) -> Result<Vec<MissionStop>, Cause> {
        if !self.mission.has_choices() {
            return Ok(self.mission.greedy_calls(&[], |_, _, _| 0.0));
        }
        let cost_to_go = CostToGo::new(self, metric, Detail::At(&[]), Turns::Ignored)?;
        let (mission, grid) = (&self.mission, &self.mesh.terrain().grid);
        if cost_to_go.bound(mission.start, 0).is_finite() {
            return Ok(mission.greedy_calls(&[], |here, progress, call| cost_to_go.via(here, progress, call)));
        }
        Ok(mission.greedy_calls(&[], |here, _, call| {
            let run_m = grid.run_m(here, mission.node(call));
            if cost_to_go.between(here, mission.node(call)).is_finite() {
                -1.0 / (1.0 + run_m)
            } else {
                run_m
            }
        }))
    }
}

/// The route that ends with the first piece of the last leg.
fn joined(legs: &[Vec<Piece>]) -> Vec<Node> {
    let pieces = legs.iter().rev().scan(0, |place, pieces| {
        let piece = &pieces[*place];
        *place = piece.parent;
        Some(&piece.nodes[1..])
    });
    let pieces: Vec<&[Node]> = pieces.collect();
    legs[0][0].nodes.iter().chain(pieces.into_iter().rev().flatten()).copied().collect()
}
