//! Drives a plan on variations of the truth, by the one step rule and the one replay.
//!
//! Heights are varied only where the rule reads them, so a drive costs the same on a map of any size.

use std::cell;

use super::Uncertainty;
use super::field::{Field, normal};
use crate::batch::Drives;
use crate::route::{Course, Replay};
use crate::terrain::noise::random;
use crate::terrain::{Ground, Node};
use crate::{Cancel, NavMesh, Robot, Route, Terrain};

/// Mass and rolling resistance are never less than this share of the profile's.
pub(super) const LEAST_FACTOR: f64 = 0.05;
/// Keeps these draws apart from all others that are made from an experiment's seed.
const STREAM: u64 = u64::from_be_bytes(*b"variants");

/// The truths of one trip. Nothing about a party goes into them, so all parties meet the same.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Truths {
    uncertainty: Uncertainty,
    seed: u64,
}

/// One variation.
#[derive(Clone, Copy, Debug)]
pub(super) struct Truth {
    pub field: Field,
    pub rolling_factor: f64,
    pub mass_factor: f64,
    /// As a share of the capacity.
    charge_error: f64,
}

impl Uncertainty {
    /// `terrain` and `trip` are as in a [`Trial`](crate::batch::Trial).
    pub(crate) fn truths(&self, seed: u64, terrain: usize, trip: u64) -> Truths {
        Truths { uncertainty: *self, seed: random(random(random(seed, STREAM), terrain as u64), trip) }
    }
}

impl Truths {
    /// Drives a route that was planned on `mesh`, and reached its goal. Once `stop` is cancelled, drives
    /// are missing.
    pub fn drive(&self, mesh: &NavMesh, plan: &Route, stop: &Cancel) -> Drives {
        let mut drives = Drives::default();
        for replay in self.replays(mesh, plan).take_while(|_| !stop.is_cancelled()) {
            match replay.failure {
                None => drives.survived += 1,
                Some(failure) => *drives.stopped_by.entry(failure.cause).or_default() += 1,
            }
        }
        drives
    }

    pub(super) fn replays(&self, mesh: &NavMesh, plan: &Route) -> impl Iterator<Item = Replay> {
        let (terrain, robot) = (mesh.terrain(), mesh.robot());
        let polyline = plan.polyline(mesh);
        let (mut rules, works) = (mesh.rules().without_margin(), plan.works());
        // However light the robot turns out, it has what it is to leave.
        let least_kg: f64 = works.iter().map(|it| -it.work.payload_kg.min(0.0)).sum();
        (0..self.uncertainty.drives).map(move |drive| {
            let truth = self.truth(drive, terrain);
            rules.robot.mass_kg = (robot.mass_kg * truth.mass_factor).max(least_kg.min(robot.mass_kg));
            rules.robot.battery.start_wh = truth.start_wh(robot);
            for (varied, given) in rules.costs.by_surface.iter_mut().zip(&mesh.rules().costs.by_surface) {
                varied.rolling_resistance = given.rolling_resistance * truth.rolling_factor;
            }
            rules.costs.layer_rolling_factor = truth.rolling_factor;
            let course = match self.uncertainty.height_error_m {
                0.0 => Course::judged_by(
                    mesh,
                    &rules,
                    mesh.rules().heights(),
                    &polyline,
                    plan.headings(),
                    &works,
                ),
                sigma_m => Course::judged_by(
                    mesh,
                    &rules,
                    &Varied::new(mesh, truth.field, sigma_m),
                    &polyline,
                    plan.headings(),
                    &works,
                ),
            };
            course.replay(&course.stops_like(plan))
        })
    }

    pub(super) fn truth(&self, drive: u32, terrain: &Terrain) -> Truth {
        let (given, seed) = (&self.uncertainty, random(self.seed, drive.into()));
        let error = |index, spread: f64| spread * normal(random(seed, index));
        Truth {
            field: Field::new(
                random(seed, 0),
                given.correlation_length_m.unwrap_or(0.0),
                terrain.cell_size_m(),
            ),
            rolling_factor: (1.0 + error(1, given.rolling_spread)).max(LEAST_FACTOR),
            mass_factor: (1.0 + error(2, given.mass_spread)).max(LEAST_FACTOR),
            charge_error: error(3, given.charge_spread),
        }
    }
}

impl Truth {
    pub fn start_wh(&self, robot: &Robot) -> f64 {
        if robot.is_unlimited() {
            return robot.start_wh();
        }
        (robot.start_wh() + self.charge_error * robot.capacity_wh())
            .clamp(robot.reserve_wh(), robot.capacity_wh())
    }
}

/// The heights that the robot rides on, plus an error.
struct Varied<'a> {
    mesh: &'a NavMesh,
    field: Field,
    sigma_m: f64,
    /// Recent heights, by a hash of the node: the rule reads each about eight times.
    recent: [cell::Cell<(Node, f64)>; 64],
}

impl<'a> Varied<'a> {
    fn new(mesh: &'a NavMesh, field: Field, sigma_m: f64) -> Self {
        // Node 0 is padding, so this is its true height.
        Self { mesh, field, sigma_m, recent: [const { cell::Cell::new((Node(0), f64::NAN)) }; 64] }
    }

    #[inline(never)]
    fn computed_m(&self, node: Node) -> f64 {
        let (grid, heights) = (&self.mesh.terrain().grid, self.mesh.rules().heights());
        if !heights.is_ground(node) {
            return f64::NAN;
        }
        heights.offset_m(node) + self.sigma_m * self.field.at(grid.grid_cell(node))
    }
}

impl Ground for Varied<'_> {
    #[inline]
    fn centre_m(&self, node: Node) -> f64 {
        let slot = &self.recent[(node.0.wrapping_mul(0x9e37_79b9) >> 26) as usize];
        if slot.get().0 != node {
            slot.set((node, self.computed_m(node)));
        }
        slot.get().1
    }
}
