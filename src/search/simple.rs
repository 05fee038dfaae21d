//! The simple path: always step to the unvisited neighbour nearest the goal, and never go back.
//!
//! It is the baseline that shows what planning buys. It uses every resource that it steps on, proves
//! nothing when it fails, and takes time in proportion to its route.

use std::collections::HashSet;

use nalgebra::Vector3;

use crate::base::{Budget, Violation};
use crate::model::{Direction, Heading};
use crate::search::stamina::Candidate;
use crate::search::stamina::mission::GridSite;
use crate::terrain::Node;
use crate::{Cause, NavMesh};

/// Clockwise from north, the short moves first: the order in which ties are broken.
const PREFERENCE: [u8; 16] = [1, 2, 7, 6, 5, 4, 3, 0, 14, 15, 8, 9, 10, 11, 12, 13];

/// A robot on its simple path.
pub(crate) struct Walk {
    /// For the robot with its present payload.
    mesh: NavMesh,
    pub route: Candidate,
    heading: Heading,
    stamina_wh: f64,
    taken: HashSet<usize>,
}

impl Walk {
    pub fn new(mesh: &NavMesh, start: Node, heading: Heading) -> Self {
        let mut walk = Self {
            mesh: mesh.clone(),
            route: Candidate::default(),
            heading,
            stamina_wh: 0.0,
            taken: HashSet::new(),
        };
        walk.arrive(start, mesh.robot().battery.start_wh);
        walk
    }

    /// Walks on to `goal`, or until it is out of stamina or in a dead end.
    pub fn leg(&mut self, goal: Node, budget: &mut Budget) -> Result<(), Violation> {
        let mesh = &self.mesh.clone();
        let (grid, battery) = (&mesh.terrain().grid, mesh.robot().battery);
        let distance = |node: Node| {
            let [east, north] = grid.displacement_m(node, goal);
            Vector3::new(east, north, mesh.rise_m(node, goal)).norm_squared()
        };
        let mut here = self.route.last();
        let mut visited = HashSet::from([here]);
        while here != goal {
            budget.expand([here.0])?;
            let allowed =
                PREFERENCE.map(Direction).into_iter().filter(|way| mesh.exits(here) & way.bit() != 0);
            let unvisited = allowed.filter(|&way| !visited.contains(&mesh.neighbour(here, way)));
            let mut ways: Vec<_> = unvisited
                .filter_map(|way| Some((way, mesh.turn(here, self.heading, Heading::Along(way))?)))
                .collect();
            ways.sort_by(|a, b| {
                distance(mesh.neighbour(here, a.0)).total_cmp(&distance(mesh.neighbour(here, b.0)))
            });
            let mut outcomes = ways.iter().map(|&(way, turn)| {
                let (first, second) = mesh.step_efforts(here, way);
                let left_wh =
                    [turn, first].into_iter().chain(second).try_fold(self.stamina_wh, |left_wh, step| {
                        battery.after(left_wh, step.energy_wh).ok_or(left_wh - step.energy_wh)
                    });
                left_wh.map(|left_wh| (way, left_wh))
            });
            let nearest = outcomes.next().ok_or(Cause::DeadEnd)?;
            let (way, left_wh) = nearest.or_else(|short_wh| {
                let flat = Violation { cause: Cause::Stamina, excess: Some((short_wh, battery.reserve_wh)) };
                outcomes.find_map(Result::ok).ok_or(flat)
            })?;
            let next = mesh.neighbour(here, way);
            self.heading = Heading::Along(way);
            self.arrive(next, left_wh);
            visited.insert(next);
            here = next;
        }
        Ok(())
    }

    /// Does a waypoint's work where it is. If it cannot, the route still ends with that work, for the replay to refuse.
    pub fn work(&mut self, site: &GridSite) -> Result<(), Violation> {
        let Some(planned) = site.worked_at(self.route.nodes.len() - 1) else { return Ok(()) };
        let (robot, work) = (self.mesh.robot(), planned.work);
        self.route.works.push(planned);
        let turn = self.mesh.turn(site.node, self.heading, site.heading()).ok_or(Cause::Turn)?;
        let left_wh = robot.battery.after(self.stamina_wh, (turn + robot.work_effort(work)).energy_wh);
        self.stamina_wh = left_wh.ok_or(Cause::Stamina)?;
        self.heading = if work.heading_deg.is_some() { site.heading() } else { self.heading };
        self.mesh = self.mesh.laden(work.payload_kg);
        self.refill();
        Ok(())
    }

    fn arrive(&mut self, node: Node, stamina_wh: f64) {
        self.route.nodes.push(node);
        self.stamina_wh = stamina_wh;
        self.refill();
    }

    fn refill(&mut self) {
        let terrain = self.mesh.terrain();
        if let Some(id) = terrain.resource_index(terrain.grid.cell(self.route.last())) {
            let effect = terrain.resources()[id].kind.effect();
            let refill = effect.apply(&self.mesh.robot().battery, self.stamina_wh, f64::INFINITY);
            if (!effect.is_single_use() || self.taken.insert(id)) && refill.gained_wh > 0.0 {
                self.stamina_wh = refill.stamina_wh;
                self.route.stop();
            }
        }
    }
}
