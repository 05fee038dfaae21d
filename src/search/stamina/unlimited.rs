//! The best route with no limit on stamina. If its replay holds, it is the answer; if it does not
//! exist, nothing does.

use super::cost_to_go::{CostToGo, Detail};
use super::mission::MissionStop;
use super::problem::Problem;
use crate::navmesh::Metric;
use crate::search::classic::Cycle;
use crate::search::{LegResult, Method};
use crate::terrain::Node;
use crate::{Cause, Objective};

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

impl Problem<'_> {
    /// Finds the route, and raises `least` and `least_wh` by it if the method bounds its cost.
    pub fn unlimited(&mut self, method: Method) -> Result<Unlimited, Cause> {
        let mesh = self.mesh;
        let metric = Metric::new(mesh, self.objective.prices());
        let calls = if metric.is_negative() {
            self.best_calls(&Metric::new(mesh, Objective::Distance.prices()))?
        } else {
            self.best_calls(&metric)?
        };
        // Where legs' costs can cancel, a share of each is no bound on the share of their sum.
        let cancels =
            calls.len() > 1 && self.objective == Objective::Energy && mesh.robot().regen_efficiency > 0.0;
        let weight = if cancels { 1.0 } else { method.weight };
        let (mut nodes, mut cost, mut shifted) = (vec![self.mission.start], 0.0, 0.0);
        for call in calls {
            let (start, goal) = (nodes[nodes.len() - 1], self.mission.node(call));
            let (least, shift) = (metric.estimate(mesh, start, goal), metric.shift(mesh, start, goal));
            // The search bounds the shifted cost. Downhill that is the larger, so the same excess needs less weight.
            let share = if shift < 0.0 && least > 0.0 { (least + shift).max(0.0) / least } else { 1.0 };
            let method = Method { weight: 1.0 + (weight - 1.0) * share, ..method };
            let leg = match self.search.leg(&metric, [start, goal], method, self.budget)? {
                LegResult::Found(leg) => leg,
                LegResult::Unbounded(cycle) => return Ok(Unlimited::Unbounded(cycle)),
            };
            self.rounding = self.rounding.max(leg.rounding);
            nodes.extend(&leg.nodes[1..]);
            if nodes.last() != Some(&goal) {
                return Ok(Unlimited::Blocked { nodes, missed: call });
            }
            (cost, shifted) = (cost + leg.shifted + shift, shifted + leg.shifted);
        }
        if !method.bounds_cost(mesh, &metric) {
            return Ok(Unlimited::Route(nodes));
        }
        self.least = self.least.max(cost.min(cost / weight));
        if self.objective == Objective::Energy {
            // The search may have missed the best by its rounding, and so may a choice of calls.
            let rounding = if self.mission.has_choices() { 4.0 } else { 2.0 } * self.rounding;
            self.least_wh = cost - shifted * (1.0 - (1.0 - rounding) / weight) - 1e-12 * cost.abs();
        }
        Ok(Unlimited::Route(nodes))
    }

    /// The calls in their best order. If no order has a route, it gets as far as taking the nearest can.
    fn best_calls(&mut self, metric: &Metric) -> Result<Vec<MissionStop>, Cause> {
        if !self.mission.has_choices() {
            return Ok(self.mission.greedy_calls(&[], |_, _, _| 0.0));
        }
        let cost_to_go = CostToGo::new(self, metric, Detail::At(&[]))?;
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
