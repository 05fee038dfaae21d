//! When the stairs that rounded heights make of a slope matter to a robot.

use crate::{Result, Terrain};

/// Rounding matters where one level alone makes a slope of over this share of the robot's lowest limit.
const LEVEL_SHARE: f64 = 1.0 / 3.0;

/// Takes out the stairs that rounding made, if they matter to a robot whose lowest incline limit is `limit_deg`.
pub(crate) fn without_stairs(terrain: Terrain, limit_deg: f64) -> Result<Terrain> {
    level_that_matters_m(&terrain, limit_deg).into_iter().try_fold(terrain, Terrain::without_stairs)
}

pub(crate) fn level_that_matters_m(terrain: &Terrain, limit_deg: f64) -> Option<f64> {
    let [east_m, north_m] = terrain.cell_size_m();
    let least_m = (LEVEL_SHARE * limit_deg).to_radians().tan() * east_m.min(north_m);
    (limit_deg < 90.0).then(|| terrain.level_over_m(least_m))?
}
