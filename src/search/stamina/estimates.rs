//! Lower bounds on the energy between any two sites, from just one A* search each way between a trip's ends.
//!
//! No leg takes less than the difference between the energies from the start to its two sites, or from them to the goal
//! (Goldberg and Harrelson, 2005). That is nearly exact for a leg that lies along the trip, as those of a best route do.

use foldhash::HashMap;

use super::least_costs::Flood;
use super::problem::Problem;
use crate::model::Effort;
use crate::navmesh::Metric;
use crate::search::{Field, Query, SearchDirection, Target};
use crate::terrain::Node;
use crate::{Cause, NavMesh};

/// By site: the least that a route between it and a search's source takes, and the most that the best one does which
/// can go on in any way.
type Ranges = HashMap<Node, [f64; 2]>;

pub(super) struct Estimates {
    mesh: NavMesh,
    metric: Metric,
    /// The start and the goal, and what is known of the routes from the first and of those to the second.
    ends: [Node; 2],
    ranges: [Ranges; 2],
}

impl Estimates {
    /// `None` unless the job is for the least energy to one goal, by chargers alone, on a large map. It takes no search,
    /// but uses the one that found the route with no limit on stamina, if that is still at hand.
    pub fn new(problem: &Problem, sites: &[Node]) -> Option<Self> {
        let (mesh, mission) = (problem.mesh, &problem.mission);
        let is_one_leg = mission.waypoints.is_empty() && !mission.returns && mission.goals.len() == 1;
        let has_chargers = problem.effects().next().is_some() && !problem.has_pickups();
        if !(is_one_leg && has_chargers && problem.prices == Effort::ENERGY && mesh.is_large()) {
            return None;
        }
        let (metric, ends) = (Metric::new(mesh, Effort::ENERGY), [mission.start, mission.goals[0]]);
        let is_outward = |Field { query, .. }: &Field| {
            (query.source, query.flow, &query.aim) == (ends[0], SearchDirection::Forward, &towards(ends[1]))
                && query.metric == metric
                && query.ceiling.is_infinite()
        };
        let outward = problem.search.last_unguided().filter(is_outward).map(|field| ranges(&field, sites));
        Some(Self {
            mesh: mesh.clone(),
            metric,
            ends,
            ranges: [outward.unwrap_or_default(), Ranges::default()],
        })
    }

    /// Makes the searches that are still to be made.
    pub fn search(&mut self, problem: &mut Problem, sites: &[Node]) -> Result<(), Cause> {
        let floods = [Flood::from(self.ends[0], Effort::ENERGY), Flood::to(self.ends[1], Effort::ENERGY)];
        let wanted: Vec<usize> = (0..2).filter(|&way| self.ranges[way].is_empty()).collect();
        let query = |&way: &usize| {
            let query = Query { aim: towards(self.ends[1 - way]), ..floods[way].query(&self.mesh, None) };
            (self.mesh.clone(), query)
        };
        let found = problem.search_each(wanted.iter().map(query), |_, field| ranges(field, sites))?;
        wanted.into_iter().zip(found).for_each(|(way, found)| self.ranges[way] = found);
        Ok(())
    }

    /// A sure lower bound on the energy from one site to another, with any heading at both.
    pub fn least_wh(&self, from: Node, to: Node) -> f64 {
        let (Self { mesh, metric, .. }, [outward, homeward]) = (self, &self.ranges);
        let straight_wh = metric.estimate(mesh, from, to) * (1.0 - 1e-9) + metric.shift(mesh, from, to);
        let apart_wh = |ranges: &Ranges, near, far| Some(ranges.get(far)?[0] - ranges.get(near)?[1]);
        // `max` passes over the NaN of two sites that have no route.
        [apart_wh(outward, &from, &to), apart_wh(homeward, &to, &from)]
            .into_iter()
            .flatten()
            .fold(straight_wh, f64::max)
    }

    /// The same from a site to the goal.
    pub fn rest_wh(&self, from: Node) -> f64 {
        self.ranges[1].get(&from).map_or(f64::NEG_INFINITY, |range| range[0])
    }
}

fn towards(goal: Node) -> Target {
    Target::Towards { goal, weight: 1.0 }
}

fn ranges(field: &Field, sites: &[Node]) -> Ranges {
    sites.iter().map(|&site| (site, [field.least_off_the_way(site), field.most_to_go_on(site)])).collect()
}
