//! The waypoints that the robot could not serve even if each were its only one.
//!
//! Floods from and to the resources bound what a sortie to each takes. Pickups count as chargers there, and the payload
//! is whichever is easiest, so a waypoint that fails is proved to.

use super::least_costs::Flood;
use super::mission::{GridMission, MOST_EXACT};
use super::{Problem, Unlimited};
use crate::Cause;
use crate::model::Effort;
use crate::navmesh::Loads;
use crate::robot::Battery;
use crate::search::Method;
use crate::terrain::Node;

/// Why a waypoint cannot be served.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Why {
    /// The robot cannot stand there.
    Obstacle(Cause),
    NoWayThere,
    /// No route leads from it to the end of the trip.
    NoWayOn,
    /// Routes lead there and on, but no allowed turn joins them, by the heading of its work if it has one.
    NoTurn,
    /// The least that a sortie takes, and the most that the robot has for it, if the floods show those.
    TooFar(Option<[f64; 2]>),
}

impl Problem<'_> {
    /// Each such waypoint, by its place as given. If the trip fails with no waypoint at all, it is only one that is the goal.
    /// The `suspects` that the floods leave open are settled exactly, unless there are payloads.
    pub fn unserved(&mut self, suspects: &[usize]) -> Result<Vec<(usize, Why)>, Cause> {
        let (mesh, mission, battery, loads) = (self.mesh, self.mission.clone(), self.battery, self.loads());
        let (terrain, count) = (mesh.terrain(), mission.waypoints.len());
        let resources = terrain.resources().iter().filter(|it| self.may_stop && mesh.is_passable(it.cell));
        let resources: Vec<Node> = resources.map(|it| terrain.grid.node(it.cell)).collect();
        let cells: Vec<Node> = mission
            .waypoints
            .iter()
            .map(|site| site.node)
            .chain(resources.clone())
            .chain([mission.start])
            .collect();
        let full_wh = self.allowance_wh();
        let first = (mission.start, full_wh - (battery.capacity_wh - battery.start_wh).max(0.0));
        let ends = if mission.returns { vec![mission.home] } else { mission.goals.clone() };
        let outward = self.chain(&loads, Flood::from, vec![first], (&cells, count))?;
        let homeward =
            self.chain(&loads, Flood::to, ends.iter().map(|&end| (end, full_wh)).collect(), (&cells, count))?;
        let least_wh = |place: usize, floods: &[(f64, Vec<f64>)]| {
            floods.iter().map(|it| it.1[place]).fold(f64::INFINITY, f64::min)
        };
        let gets_to_resource = (count..cells.len() - 1).any(|place| {
            outward.iter().any(|(has_wh, wh)| wh[place] <= *has_wh) && least_wh(place, &homeward) <= full_wh
        });
        let direct_wh = least_wh(cells.len() - 1, &homeward[..ends.len()]);
        if !(gets_to_resource || (direct_wh.is_finite() && direct_wh <= first.1)) {
            let last = mission.waypoints.iter().position(|site| Some(site.given) == mission.last_site);
            let why = |place: usize| match mesh.rules().obstacle(cells[place]) {
                Some(cause) => Why::Obstacle(cause),
                None if least_wh(place, &outward).is_infinite() => Why::NoWayThere,
                None => Why::TooFar(None),
            };
            return Ok(mission.last_site.zip(last.map(why)).into_iter().collect());
        }
        let mut unserved = Vec::new();
        for (place, site) in mission.waypoints.iter().enumerate() {
            let rest_wh = mesh.robot().work_effort(site.work.unwrap_or_default()).energy_wh
                + least_wh(place, &homeward).max(0.0);
            let sorties =
                outward.iter().map(|(has_wh, wh)| [wh[place].max(has_wh - full_wh) + rest_wh, *has_wh]);
            let sortie = sorties.min_by(|a, b| (a[0] - a[1]).total_cmp(&(b[0] - b[1])));
            let why = match mesh.rules().obstacle(site.node) {
                Some(cause) => Some(Why::Obstacle(cause)),
                None if least_wh(place, &outward).is_infinite() => Some(Why::NoWayThere),
                None if rest_wh.is_infinite() => Some(Why::NoWayOn),
                None if sortie.is_some_and(|[takes_wh, has_wh]| takes_wh > has_wh) => {
                    Some(Why::TooFar(sortie))
                }
                None if suspects.contains(&site.given) && self.laden.is_none() => self.alone(site.given)?,
                None => None,
            };
            unserved.extend(why.map(|why| (site.given, why)));
        }
        unserved.sort_by_key(|&(given, _)| given);
        Ok(unserved)
    }

    /// As [`Problem::unserved`], with every waypoint a suspect if they are few.
    pub fn all_unserved(&mut self) -> Result<Vec<(usize, Why)>, Cause> {
        let few = self.mission.waypoints.iter().filter(|_| self.mission.waypoints.len() <= MOST_EXACT);
        self.unserved(&few.map(|site| site.given).collect::<Vec<_>>())
    }

    /// The waypoints that no charger could help: they are cut off, or their work takes more than a full battery.
    pub fn beyond_help(&mut self) -> Result<Vec<(usize, Why)>, Cause> {
        let (mission, has_wh) =
            (GridMission { goals: vec![self.mission.home], ..self.mission.clone() }, self.allowance_wh());
        let mut whys = Problem { battery: Battery::ENDLESS, may_stop: false, ..self.for_mission(mission) }
            .all_unserved()?;
        for site in &self.mission.waypoints {
            let takes_wh = self.mesh.robot().work_effort(site.work.unwrap_or_default()).energy_wh;
            let is_new = takes_wh > has_wh && whys.iter().all(|why| why.0 != site.given);
            whys.extend(is_new.then_some((site.given, Why::TooFar(Some([takes_wh, has_wh])))));
        }
        Ok(whys)
    }

    /// Floods from some cells, each with the energy that it has, and then from each resource that is in range of one.
    /// The resources are the `cells` from a place on, but for the last. Returns each flood's energy and its bounds.
    fn chain(
        &mut self,
        loads: &Loads,
        flood: fn(Node, Effort) -> Flood,
        mut sources: Vec<(Node, f64)>,
        (cells, first): (&[Node], usize),
    ) -> Result<Vec<(f64, Vec<f64>)>, Cause> {
        let (mut floods, mut unused) =
            (Vec::<(f64, Vec<f64>)>::new(), (first..cells.len() - 1).collect::<Vec<_>>());
        while let Some(&(node, has_wh)) = sources.get(floods.len()) {
            let wh: Vec<f64> = if let Some(same) = sources[..floods.len()].iter().position(|it| it.0 == node)
            {
                floods[same].1.clone()
            } else {
                let bounds = self.least_costs(loads, flood(node, Effort::ENERGY), cells)?;
                bounds.into_iter().map(|[light, heavy]| light.min(heavy)).collect()
            };
            let in_range = unused.extract_if(.., |&mut place| wh[place].is_finite() && wh[place] <= has_wh);
            sources.extend(in_range.map(|place| (cells[place], self.allowance_wh())));
            floods.push((has_wh, wh));
        }
        Ok(floods)
    }

    /// Why the mission fails with just one of its waypoints, if it does.
    fn alone(&mut self, given: usize) -> Result<Option<Why>, Cause> {
        let mut gets_there = |keeps: &dyn Fn(usize) -> bool| {
            let mission = self.mission.keeping(|site| keeps(site.given));
            let mut alone = self.for_mission(mission).for_any_route();
            let Unlimited::Route(route) = alone.unlimited(Method::astar(2.0))? else {
                return Ok(Err(Why::NoTurn));
            };
            alone.consider(route);
            alone.solve(f64::INFINITY)?;
            Ok::<_, Cause>(alone.best.map(drop).ok_or(Why::TooFar(None)))
        };
        Ok(match gets_there(&|own| own == given)? {
            Err(why) if gets_there(&|_| false)?.is_ok() => Some(why),
            _ => None,
        })
    }
}
