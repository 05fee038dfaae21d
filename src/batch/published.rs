//! Published lengths: when they apply, and whether a trial bears one out.

use serde::{Deserialize, Serialize};

use super::planner_pool::Terms;
use super::{Experiment, Trial};
use crate::navmesh::Metric;
use crate::{Finish, Moves, NavMesh, Outcome, Result, Robot, Terrain};

/// The least length of a trip by 8 moves on a typed map, in cells.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Published {
    pub length: f64,
    pub tolerance: f64,
}

impl Published {
    /// `None` if the battery or a limit ended the trial, which says nothing of the length.
    pub(super) fn matches(self, trial: &Trial) -> Option<bool> {
        match trial.outcome {
            Outcome::Exhausted | Outcome::Undecided => None,
            Outcome::Reached => trial.totals.map(|it| (it.distance_m - self.length).abs() <= self.tolerance),
            _ => Some(false),
        }
    }
}

/// For each robot, a clause that says why published lengths do not apply, if they do not.
pub(super) fn exemptions(
    experiment: &Experiment,
    terms: &Terms,
    terrain: &Terrain,
    robots: &[Robot],
) -> Result<Vec<Option<String>>> {
    if let Some(why) = other_question(experiment, terrain) {
        return Ok(vec![Some(why); robots.len()]);
    }
    let free = NavMesh::builder(terrain, &Robot::unlimited()).build()?;
    let exemption = |robot: &Robot| {
        let mesh = NavMesh::builder(terrain, robot).build()?;
        let metric = Metric::new(&mesh, terms.objective.prices());
        Ok(if mesh.exit_planes() != free.exit_planes() {
            Some(format!("{} cannot make every move", robot.name()))
        } else if metric.unevenness(&mesh).is_some() || metric.cost(metric.least, 1.0, 0.0) <= 0.0 {
            Some(format!("for {}, the least {} need not be the least length", robot.name(), terms.objective))
        } else {
            None
        })
    };
    robots.iter().map(exemption).collect()
}

fn other_question(experiment: &Experiment, terrain: &Terrain) -> Option<String> {
    let option = experiment.scale.settings().map(|(key, _)| key).find(|&key| key != "cell_size_m");
    Some(if experiment.finish != Finish::AtGoal {
        "the trips return to their start".to_owned()
    } else if experiment.moves != Moves::Eight {
        format!("the lengths are for 8 moves, not {}", experiment.moves)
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
