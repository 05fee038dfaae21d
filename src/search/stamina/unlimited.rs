//! The best route with no limit on stamina. If its replay holds, it is the answer; if it does not
//! exist, nothing does.

use std::f64::consts::PI;

use super::candidate::Candidate;
use super::cost_to_go::{CostToGo, Detail, Turns};
use super::mission::{GridSite, MissionStop};
use super::problem::Problem;
use crate::model::{Effort, Heading};
use crate::navmesh::Metric;
use crate::robot::Battery;
use crate::search::classic::Cycle;
use crate::search::headed_leg::{HeadedLeg, HeadedResult};
use crate::search::{Found, LegResult, Method};
use crate::terrain::Node;
use crate::{Algorithm, Cause, Charge, NavMesh};

pub(crate) enum Unlimited {
    Route(Candidate),
    /// No route gets through the mission. This one gets as near to the call `missed` as any can.
    Blocked {
        route: Candidate,
        missed: MissionStop,
    },
    /// Negative weights make some route cheaper than any other.
    Unbounded(Cycle<Node>),
}

/// One way of driving a leg, where turns matter.
struct Piece {
    nodes: Vec<Node>,
    /// The way of driving the leg before that it follows.
    parent: usize,
    /// The heading at its end, and the shifted cost from the start of the trip.
    end: (Heading, f64),
}

/// Why a leg has no best route.
enum Obstruction {
    /// This gets as near as any can.
    Blocked(Piece),
    Unbounded(Cycle<Node>),
}

/// The robot between two calls.
#[derive(Clone)]
struct Load {
    mesh: NavMesh,
    metric: Metric,
    /// What the trip so far has cost beside its legs' shifted costs: their shifts, and the work.
    besides: f64,
}

impl Load {
    /// Counts a leg, and any work at its end.
    fn pass(&mut self, [from, to]: [Node; 2], site: Option<&GridSite>) {
        self.besides += self.metric.shift(&self.mesh, from, to);
        let Some(work) = site.and_then(|site| site.work) else { return };
        self.besides += self.metric.prices.dot(self.mesh.robot().work_effort(work));
        if work.payload_kg != 0.0 {
            self.mesh = self.mesh.laden(work.payload_kg);
            self.metric = Metric::new(&self.mesh, self.metric.prices);
        }
    }

    /// A search bounds the shifted cost. Downhill that is the larger, so the same excess needs less weight.
    fn method(&self, method: Method, [start, goal]: [Node; 2]) -> Method {
        let (least, shift) =
            (self.metric.estimate(&self.mesh, start, goal), self.metric.shift(&self.mesh, start, goal));
        let share = if shift < 0.0 && least > 0.0 { (least + shift).max(0.0) / least } else { 1.0 };
        Method { weight: 1.0 + (method.weight - 1.0) * share, ..method }
    }
}

impl Problem<'_> {
    /// Finds the route, and raises `least` and `least_wh` by it if the method bounds its cost.
    pub fn unlimited(&mut self, method: Method) -> Result<Unlimited, Cause> {
        let (mesh, [first, last]) = (self.mesh, self.mission.headings);
        let metric = Metric::new(mesh, self.prices);
        let is_blind = matches!(method.algorithm, Algorithm::BreadthFirst | Algorithm::DepthFirst);
        if is_blind
            || !metric.prices_turns()
            || matches!(method.algorithm, Algorithm::JumpPoint | Algorithm::Junction)
        {
            // No route beats the best of a robot that turns freely, so that one stands if its turns are free too.
            let found = self.turning_freely(method)?;
            let stands = match &found {
                _ if !mesh.needs_headings() => true,
                Unlimited::Route(route) => route
                    .turning(mesh, [first, last])
                    .is_some_and(|all| is_blind || metric.prices.dot(all) == 0.0),
                Unlimited::Blocked { route, .. } => route.turning(mesh, [first, Heading::Free]).is_some(),
                Unlimited::Unbounded(_) => !mesh.has_turn_limits(),
            };
            if stands {
                return Ok(found);
            }
        }
        self.with_headings(method)
    }

    /// As [`Problem::unlimited`], for a robot whose turns are free and always allowed.
    pub fn turning_freely(&mut self, method: Method) -> Result<Unlimited, Cause> {
        let mut load = self.first_load();
        let calls = if load.metric.is_negative() {
            self.best_calls(Effort::LENGTH)?
        } else if self.laden.is_some() && self.prices.energy_wh + self.prices.time_s > 0.0 {
            self.solved_calls()?
        } else {
            self.best_calls(self.prices)?
        };
        let method = self.for_legs(method, calls.len());
        let (mut route, mut shifted) = (Candidate::from(vec![self.mission.start]), 0.0);
        for call in calls {
            let ends = [route.last(), self.mission.node(call)];
            let own = load.method(method, ends);
            let leg = match self
                .search
                .on(&load.mesh, |search| search.leg(&load.metric, ends, own, self.budget))?
            {
                LegResult::Found(leg) => leg,
                LegResult::Unbounded(cycle) => return Ok(Unlimited::Unbounded(cycle)),
            };
            self.rounding = self.rounding.max(leg.rounding);
            route.nodes.extend(&leg.nodes[1..]);
            if route.last() != ends[1] {
                return Ok(Unlimited::Blocked { route, missed: call });
            }
            shifted += leg.shifted;
            load.pass(ends, self.mission.work_site(call));
            route
                .works
                .extend(self.mission.work_site(call).and_then(|site| site.worked_at(route.nodes.len() - 1)));
        }
        Ok(self.bounded_by(route, shifted, &load, method))
    }

    fn first_load(&self) -> Load {
        Load { mesh: self.mesh.clone(), metric: Metric::new(self.mesh, self.prices), besides: 0.0 }
    }

    /// Drives each leg from every heading that the one before may end with, and keeps the best way to each of its own.
    fn with_headings(&mut self, method: Method) -> Result<Unlimited, Cause> {
        let ([first, last], calls, mut load) =
            (self.mission.headings, self.solved_calls()?, self.first_load());
        let (method, mut here) = (self.for_legs(method, calls.len()), self.mission.start);
        let mut legs = vec![(vec![Piece { nodes: vec![here], parent: 0, end: (first, 0.0) }], None)];
        for (number, &call) in (1..).zip(&calls) {
            let (ends, site) = ([here, self.mission.node(call)], self.mission.work_site(call).cloned());
            let facing = site.as_ref().map(GridSite::heading).filter(|&heading| heading != Heading::Free);
            let last = facing.or((number == calls.len()).then_some(last));
            let starts: Vec<_> = legs[legs.len() - 1].0.iter().map(|piece| piece.end).collect();
            let mut after = load.clone();
            after.pass(ends, site.as_ref());
            // A robot that takes on a payload turns more dearly from then on, so it may pay to come round before.
            let slack = PI
                * after
                    .metric
                    .per_radian
                    .iter()
                    .zip(&load.metric.per_radian)
                    .map(|(a, b)| a - b)
                    .fold(0.0, f64::max);
            let stays = ends[0] == ends[1] && last.is_none();
            let stay = |(parent, &end)| Piece { nodes: vec![here], parent, end };
            let mut pieces: Vec<Piece> = starts.iter().enumerate().filter(|_| stays).map(stay).collect();
            let is_heavier = site.as_ref().is_some_and(|site| site.payload_kg() > 0.0);
            if !stays || (is_heavier && starts[0].0 != Heading::Free) {
                let leg = HeadedLeg { metric: &load.metric, ends, starts: &starts, last, slack };
                match self.headed_pieces(&load, leg, method)? {
                    Ok(found) => pieces.extend(found),
                    Err(Obstruction::Blocked(_)) if stays => {}
                    Err(Obstruction::Blocked(nearest)) => {
                        legs.push((vec![nearest], None));
                        return Ok(Unlimited::Blocked { route: joined(&legs), missed: call });
                    }
                    Err(Obstruction::Unbounded(cycle)) => return Ok(Unlimited::Unbounded(cycle)),
                }
            }
            legs.push((pieces, site));
            (here, load) = (ends[1], after);
        }
        Ok(self.bounded_by(joined(&legs), legs[legs.len() - 1].0[0].end.1, &load, method))
    }

    /// The ways of driving one leg. The costs of its starts are from the start of the trip.
    fn headed_pieces(
        &mut self,
        load: &Load,
        leg: HeadedLeg,
        method: Method,
    ) -> Result<Result<Vec<Piece>, Obstruction>, Cause> {
        let (mesh, base) = (&load.mesh, leg.starts.iter().map(|start| start.1).fold(f64::INFINITY, f64::min));
        let starts: Vec<_> = leg.starts.iter().map(|&(heading, cost)| (heading, cost - base)).collect();
        let piece = |Found { nodes, shifted, .. }: Found, last: Option<Heading>| {
            let ends = [Heading::Free, last.unwrap_or_default()];
            let (here, _, leaving) = mesh.turns_on(&nodes, ends).next().expect("a route has a start");
            let cost = |&(from, cost): &(Heading, f64)| {
                leg.metric.turn_cost(mesh, here, from, leaving).map_or(f64::INFINITY, |turn| cost + turn)
            };
            let parent = (0..starts.len()).min_by(|&a, &b| cost(&starts[a]).total_cmp(&cost(&starts[b])));
            let arrival = nodes.last_chunk().map(|&[from, to]| Heading::Along(mesh.direction(from, to)));
            Piece {
                nodes,
                parent: parent.unwrap_or(0),
                end: (last.or(arrival).unwrap_or_default(), base + shifted),
            }
        };
        let (own, method) = (HeadedLeg { starts: &starts, ..leg }, load.method(method, leg.ends));
        Ok(match self.search.on(mesh, |search| search.headed_leg(own, method, self.budget))? {
            HeadedResult::Routes(routes) => {
                self.rounding = routes.iter().map(|route| route.rounding).fold(self.rounding, f64::max);
                Ok(routes.into_iter().map(|route| piece(route, leg.last)).collect())
            }
            HeadedResult::Blocked(nearest) => Err(Obstruction::Blocked(piece(nearest, None))),
            HeadedResult::Unbounded(cycle) => Err(Obstruction::Unbounded(cycle)),
        })
    }

    /// Where legs' costs can cancel, a share of each is no bound on the share of their sum.
    fn for_legs(&self, method: Method, legs: usize) -> Method {
        let cancels = legs > 1 && self.prices.energy_wh > 0.0 && self.mesh.robot().regen_efficiency > 0.0;
        Method { weight: if cancels { 1.0 } else { method.weight }, ..method }
    }

    /// Raises `least` and `least_wh` by a route that a method found, if it bounds the cost.
    fn bounded_by(&mut self, route: Candidate, shifted: f64, load: &Load, method: Method) -> Unlimited {
        let cost = shifted + load.besides;
        if method.bounds_cost(self.mesh, &load.metric) {
            self.least = self.least.max(cost.min(cost / method.weight));
            if self.prices == Effort::ENERGY {
                // The search may have missed the best by its rounding, and so may a choice of calls.
                let rounding = if self.mission.has_choices() { 4.0 } else { 2.0 } * self.rounding;
                self.least_wh =
                    cost - shifted * (1.0 - (1.0 - rounding) / method.weight) - 1e-12 * cost.abs();
            }
        }
        Unlimited::Route(route)
    }

    /// As [`Problem::best_calls`], where the heading or the payload at each call bears on the next leg. The solver for
    /// stamina chooses.
    fn solved_calls(&mut self) -> Result<Vec<MissionStop>, Cause> {
        if self.mission.has_choices() {
            let free = Problem::new(self.mesh, self.search, self.budget, self.mission.clone());
            let mut free = Problem {
                battery: Battery::ENDLESS,
                may_stop: false,
                ..free.priced(self.prices, Charge::Full)
            };
            free.solve(0.0)?;
            self.rounding = self.rounding.max(free.rounding);
            if let Some(plan) = free.best {
                return Ok(self.mission.calls_on(&plan.draft).into_iter().map(|(call, _)| call).collect());
            }
        }
        self.best_calls(self.prices)
    }

    /// The calls in their best order. If no order has a route, it gets as far as taking the nearest can.
    fn best_calls(&mut self, prices: Effort) -> Result<Vec<MissionStop>, Cause> {
        if !self.mission.has_choices() {
            return Ok(self.mission.greedy_calls(&[], |_, _, _| 0.0));
        }
        let cost_to_go = CostToGo::new(self, prices, Detail::At(&[]), Turns::Ignored)?;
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

/// The route that ends with the first piece of the last leg. Each leg has any work at its end.
fn joined(legs: &[(Vec<Piece>, Option<GridSite>)]) -> Candidate {
    let pieces = legs.iter().rev().scan(0, |place, (pieces, site)| {
        let piece = &pieces[*place];
        *place = piece.parent;
        Some((&piece.nodes[1..], site))
    });
    let mut route = Candidate::from(legs[0].0[0].nodes.clone());
    for (nodes, site) in pieces.collect::<Vec<_>>().into_iter().rev() {
        route.nodes.extend(nodes);
        route.works.extend(site.as_ref().and_then(|site| site.worked_at(route.nodes.len() - 1)));
    }
    route
}
