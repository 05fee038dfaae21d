//! When published lengths do not apply.

use super::Experiment;
use super::trial_options::TrialOptions;
use crate::navmesh::Metric;
use crate::{Moves, NavMesh, Result, Robot, Terrain};

/// For each robot, a clause that says why published lengths do not apply, if they do not.
pub(super) fn exemptions(
    experiment: &Experiment,
    options: &TrialOptions,
    terrain: &Terrain,
    robots: &[Robot],
) -> Result<Vec<Option<String>>> {
    if let Some(why) = other_question(experiment, terrain) {
        return Ok(vec![Some(why); robots.len()]);
    }
    let free = NavMesh::builder(terrain, &Robot::unlimited()).build()?;
    let exemption = |robot: &Robot| {
        let mesh = NavMesh::builder(terrain, robot).build()?;
        let metric = Metric::new(&mesh, options.objective.prices());
        Ok(if mesh.exit_planes() != free.exit_planes() {
            Some(format!("{} cannot make every move", robot.name()))
        } else if robot.turn_radius_m > 0.0 {
            Some(format!("{} cannot turn on the spot", robot.name()))
        } else if metric.unevenness(&mesh).is_some()
            || metric.prices_turns()
            || metric.cost(metric.least, 1.0, 0.0) <= 0.0
        {
            Some(format!(
                "for {}, the least {} need not be the least length",
                robot.name(),
                options.objective
            ))
        } else {
            None
        })
    };
    robots.iter().map(exemption).collect()
}

fn other_question(experiment: &Experiment, terrain: &Terrain) -> Option<String> {
    let option = experiment.scale.settings().map(|(key, _)| key).find(|&key| key != "cell_size_m");
    Some(if experiment.options.returns {
        "the trips return to their start".to_owned()
    } else if experiment.options.waypoint_count() + experiment.options.or_to.len() > 0 {
        "the trips have waypoints or other goals".to_owned()
    } else if experiment.options.smooth {
        "the routes are smoothed".to_owned()
    } else if experiment.moves != Moves::Eight {
        format!("the lengths are for 8 directions, not {}", experiment.moves)
    } else if terrain.cell_size_m().map(f64::to_bits) != [1_f64.to_bits(); 2] {
        "the lengths are for cells of 1 m".to_owned()
    } else if terrain.is_weighted() {
        "the map has weights".to_owned()
    } else if let Some(key) = option {
        format!("`{key}` may change the map")
    } else if !terrain.is_symbolic() || terrain.files().count() > 1 {
        "the terrain is not a typed map by itself".to_owned()
    } else {
        return None;
    })
}
