//! Which pickups the robot has used up, by where it has been and what its battery says.

use hillwise::{NavMesh, Patch, Resource, ResourceKind};

use crate::question::State;
use crate::route_follower::TOLERANCE_M;

/// A pickup that the robot is at, and whose gain the battery has yet to report.
struct Visit {
    pickup: Resource,
    /// The least charge since just before the robot came.
    least_wh: f64,
    risen_wh: f64,
}

pub struct Pickups {
    untouched: Vec<Resource>,
    visits: Vec<Visit>,
    /// The last good reading.
    stamina_wh: f64,
}

impl Pickups {
    pub fn new(mesh: &NavMesh) -> Self {
        let mut untouched = mesh.terrain().resources().to_vec();
        untouched.retain(|it| matches!(it.kind, ResourceKind::Pickup { .. }));
        Self { untouched, visits: Vec::new(), stamina_wh: mesh.robot().start_wh() }
    }

    /// What the robot's own state changes of the map, if anything.
    pub fn note(&mut self, state: &State, mesh: &NavMesh) -> Option<Patch> {
        let (terrain, capacity_wh, before_wh) = (mesh.terrain(), mesh.robot().capacity_wh(), self.stamina_wh);
        if let Some(Ok(share)) = state.charge {
            self.stamina_wh = share * capacity_wh;
        }
        let now_wh = self.stamina_wh;
        let position = state.pose.as_ref().ok().map(|pose| [pose.translation.x, pose.translation.y]);
        let away_m = |pickup: &Resource| {
            let centre = terrain.centre(pickup.cell);
            position.map(|[x, y]| (x - centre[0]).hypot(y - centre[1]))
        };
        let cell = position.and_then(|[x, y]| terrain.locate(&hillwise::Position::Map { x, y }).ok());
        let is_at = |it: &mut Resource| cell == Some(it.cell) || away_m(it).is_some_and(|m| m <= TOLERANCE_M);
        let reached = self.untouched.extract_if(.., is_at);
        self.visits.extend(reached.map(|pickup| Visit { pickup, least_wh: before_wh, risen_wh: 0.0 }));

        // Further than where a visit begins, so that a pose that jitters does not end it.
        let [width_m, depth_m] = terrain.cell_size_m();
        let left_m = width_m.hypot(depth_m) / 2.0 + TOLERANCE_M;
        let mut patch: Option<Patch> = None;
        self.visits.retain_mut(|visit| {
            let mut rest = visit.pickup.clone();
            let has_left = away_m(&rest).is_some_and(|m| m > left_m);
            let ResourceKind::Pickup { energy_wh, .. } = &mut rest.kind else { return false };
            visit.least_wh = visit.least_wh.min(now_wh);
            let risen_wh = now_wh - visit.least_wh;
            let is_taken = risen_wh > 0.0 && 2.0 * risen_wh >= energy_wh.min(capacity_wh - visit.least_wh);
            if has_left || is_taken {
                patch = Some(patch.take().unwrap_or_default().no_resource(rest.cell));
                return false;
            }
            // A small rise may be noise, or the first part of the gain. It must not count twice.
            if risen_wh > visit.risen_wh {
                visit.risen_wh = risen_wh;
                *energy_wh -= risen_wh;
                patch = Some(patch.take().unwrap_or_default().resource(rest));
            }
            true
        });
        patch
    }
}
