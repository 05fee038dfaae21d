//! Keeps a robot on the route that it has, for as long as no other is better.

use super::candidate::Candidate;
use super::problem::{Plan, Problem};
use crate::model::{Direction, Effort};
use crate::terrain::Node;

impl Problem<'_> {
    /// Takes an earlier route in place of the best, if it still does the mission and is as good but for rounding.
    pub fn prefer(&mut self, earlier: &Candidate) {
        if !self.may_prefer(earlier) {
            return;
        }
        let (rival, course) = (self.best.take(), self.course(earlier));
        if !earlier.stops.is_empty() {
            self.consider_course(&course, earlier.clone());
        }
        self.consider_on(&course, earlier.clone());
        let is_better =
            |rival: &Plan| self.best.as_ref().is_none_or(|own| rival.cost + self.tie(rival) < own.cost);
        if let Some(rival) = rival.filter(is_better) {
            self.best = Some(rival);
        }
    }

    /// Whether it is worth a replay. The two mostly end alike, so only the moves before that are looked at.
    fn may_prefer(&self, earlier: &Candidate) -> bool {
        let (mesh, prices, none) = (self.mesh, self.prices, Candidate::default());
        let best = self.best.as_ref().map_or(&none, |best| &best.draft);
        let ends = earlier.nodes.iter().rev().zip(best.nodes.iter().rev());
        let shared = ends.take_while(|(a, b)| a == b).count().saturating_sub(1);
        let cost = |route: &Candidate| {
            let moves = route.nodes[..route.nodes.len() - shared]
                .windows(2)
                .map(|pair| (pair[0], mesh.direction(pair[0], pair[1])));
            let cost = |(node, way): (Node, Direction)| {
                (mesh.exits(node) & way.bit() != 0).then(|| prices.dot(mesh.effort(node, way)))
            };
            let turning = if mesh.needs_headings() {
                route.turning(mesh, self.mission.headings)?
            } else {
                Effort::default()
            };
            Some(prices.dot(turning) + moves.map(cost).sum::<Option<f64>>()?)
        };
        let is_other = earlier.nodes != best.nodes || earlier.works != best.works;
        let Some(own) = cost(earlier).filter(|_| is_other) else { return false };
        let is_dearer = |plan: &Plan| {
            let charging =
                prices.time_s * plan.replay.route.stops.iter().map(|stop| stop.time_s).sum::<f64>();
            cost(best).is_some_and(|rival| own > rival + charging + self.tie(plan))
        };
        // These sums know of no payload.
        (self.laden.is_some() || !self.best.as_ref().is_some_and(is_dearer))
            && self.mission.is_done_by(earlier)
    }

    /// Costs this close are equal.
    fn tie(&self, plan: &Plan) -> f64 {
        self.noise(plan) / 16.0
    }
}
