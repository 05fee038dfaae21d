//! What a navmesh asks of a terrain before it is built, and the ground that it then takes from it.

use super::NavMesh;
use crate::model::footprint;
use crate::model::stairs::{level_that_matters_m, without_stairs};
use crate::{Error, Result, Robot, Terrain};

/// The most by which storing heights as `f32` may put a slope out.
const MOST_ERROR_DEG: f64 = 0.1;

impl NavMesh {
    /// Refuses a terrain and a robot for which a verdict could be wrong.
    pub(crate) fn check(terrain: &Terrain, robot: &Robot) -> Result<()> {
        if let Some(ambiguity) = terrain.ambiguities.first() {
            return Err(ambiguity.clone());
        }
        let partial = terrain.partial_surfaces().iter().map(|(name, _)| name.as_str());
        let is_named = |name: &&str| !(terrain.is_symbolic() && name.chars().count() == 1);
        robot.check_knows(terrain.surface_names().into_iter().chain(partial).filter(is_named))?;
        if robot.is_unlimited() {
            return Ok(());
        }
        terrain.gravity_or(robot.gravity_mps2)?;
        let finest = terrain.source.as_ref().map_or(terrain, |source| &source.terrain);
        footprint::check_size(finest, robot)?;
        check_precision(finest)
    }

    /// The terrain as a robot meets it: with no stairs that only rounding made, and with each cell that an
    /// impassable surface enters given to that surface. Doing so twice changes nothing more.
    pub(crate) fn ground_for(terrain: &Terrain, robot: &Robot) -> Result<Terrain> {
        let spread = terrain
            .clone()
            .with_surfaces_spread(|name| robot.surface_model(name).is_ok_and(|it| !it.passable))?;
        without_stairs(spread, robot.gentlest_deg(&terrain.surface_names()))
    }

    /// What [`NavMesh::warnings`] gives, with no need to build a navmesh.
    pub(crate) fn warnings_for(terrain: &Terrain, robot: &Robot) -> Vec<String> {
        let finest = terrain.source.as_ref().map_or(terrain, |source| &source.terrain);
        let level_m = level_that_matters_m(finest, robot.gentlest_deg(&terrain.surface_names()));
        let rounded = level_m.map(|level_m| {
            format!(
                "Heights are rounded to levels of {level_m:.3} m, which would make stairs of a slope, so the route is planned on the smoothest ground within half a level. If the heights are exact, give a height level of 0." ) });
        rounded.into_iter().chain(unsized_for_scan(terrain, robot).map(str::to_owned)).collect()
    }
}

/// What is assumed of a robot whose profile does not say what it can pass over and under.
fn unsized_for_scan(terrain: &Terrain, robot: &Robot) -> Option<&'static str> {
    terrain.standing.as_ref()?;
    Some(match (robot.step_m, robot.height_m) {
        _ if robot.is_unlimited() => {
            "With no robot, nothing that stands on the scanned ground is an obstacle."
        }
        (None, None) => {
            "The profile has neither step_m nor height_m, so all that the scan shows above the ground is an obstacle."
        }
        (None, _) => {
            "The profile has no step_m, so all that the scan shows on the ground is an obstacle, however low."
        }
        (_, None) => {
            "The profile has no height_m, so all that the scan shows overhead is an obstacle, however high."
        }
        _ => return None,
    })
}

fn check_precision(terrain: &Terrain) -> Result<()> {
    let ([east_m, north_m], [low_m, high_m]) = (terrain.cell_size_m(), terrain.height_range_m());
    let base_m = terrain.heights.base_m;
    let (farthest_m, size_m) = ((base_m - low_m).max(high_m - base_m) as f32, east_m.min(north_m));
    let error_deg = (f64::from(farthest_m.next_up() - farthest_m) / size_m).atan().to_degrees();
    if error_deg <= MOST_ERROR_DEG {
        return Ok(());
    }
    Err(Error::input(format!(
        "heights from {low_m} to {high_m} m are too far apart for cells of {size_m} m: they are kept to seven \
         digits, so a slope could be out by {error_deg:.2}°"
    ))
    .fix("If the lowest or the highest stands for no data, say so with ‹no_data›. If not, take a part with ‹window›."))
}
