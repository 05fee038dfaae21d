//! The robot's planner: it asks the searches for a route, has the replay judge it, and says what happened.

mod atlas;
mod battery_mass;
mod charger;
mod check;
pub(crate) mod choice;
#[cfg(test)]
mod classic_tests;
pub(crate) mod compare;
mod costs;
mod curves;
#[cfg(test)]
mod curves_tests;
mod duties;
#[cfg(test)]
mod energy_tests;
mod explain;
mod handoff;
mod incline_remedy;
#[cfg(test)]
mod margin_tests;
mod navigator;
#[cfg(test)]
mod navigator_tests;
mod network;
mod option_spec;
pub(crate) mod options;
#[cfg(test)]
pub(crate) mod oracle;
mod part;
pub(crate) mod plan;
mod reach;
mod remedy;
mod remedy_search;
mod report;
mod schedule;
mod siting;
#[cfg(test)]
mod siting_tests;
mod smoothing;
#[cfg(test)]
mod smoothing_tests;
#[cfg(test)]
mod sortie_tests;
#[cfg(test)]
mod stamina_tests;
#[cfg(test)]
mod tests;
pub(crate) mod trip;
#[cfg(test)]
mod turning_tests;
pub(crate) mod verdict;
pub(crate) mod words;
#[cfg(test)]
mod work_tests;

pub use atlas::{Atlas, AtlasBuilder};
pub use compare::{Attempt, Comparison};
pub use costs::CostMap;
pub use handoff::{Autopilot, Handoff};
pub use navigator::Navigator;
pub use network::NetworkReport;
pub use option_spec::{OptionKind, OptionSpec, OptionValue};
pub use options::{Finish, TripOptions};
pub use reach::Reach;
pub use remedy::{Change, Remedy};
pub use report::{Needs, Outcome, Report, Unserved, Waypoint};
pub use schedule::{Activity, Entry};
pub use siting::{Siting, SitingReport};
pub use trip::{Order, Trip};

use crate::search::Search;
use crate::{Error, NavMesh, Objective, Result, Robot};

/// Plans trips on a [`NavMesh`].
///
/// It owns the search memory, four bytes a cell or 40 where turns matter, and reuses it: keep one for each thread.
///
/// ```
/// use hillwise::{Agent, Cell, NavMesh, Outcome, Robot, Terrain, Trip};
///
/// let terrain = Terrain::from_heights(3, 2, [10.0, 10.0], &[0.0, f64::NAN, 0.0, 0.0, 0.0, 0.0])?;
/// let mesh = NavMesh::builder(&terrain, &Robot::unlimited()).build()?;
/// let report = Agent::new(&mesh).plan(&Trip::new(Cell::new(0, 0), Cell::new(2, 0)))?;
/// assert_eq!(report.outcome, Outcome::Reached);
/// assert_eq!(report.route.distance_m, 40.0); // round the hole, with no corner cut
/// # Ok::<(), hillwise::Error>(())
/// ```
pub struct Agent {
    pub(crate) mesh: NavMesh,
    search: Search,
}

impl Agent {
    /// An agent on a navmesh. It takes its memory at the first search.
    pub fn new(mesh: &NavMesh) -> Self {
        Self { mesh: mesh.clone(), search: Search::new(mesh) }
    }

    /// The navmesh that it plans on.
    pub fn mesh(&self) -> &NavMesh {
        &self.mesh
    }

    /// Moves to another navmesh of the same terrain, and keeps its memory.
    pub fn move_to(&mut self, mesh: &NavMesh) {
        self.mesh = mesh.clone();
        self.search.switch(mesh, None);
    }

    fn objective(&self, asked: Option<Objective>) -> Result<Objective> {
        objective(&self.mesh, asked)
    }
}

/// The objective that was asked for, or the robot's default.
fn objective(mesh: &NavMesh, asked: Option<Objective>) -> Result<Objective> {
    check_objective(mesh.robot(), asked)?;
    Ok(asked.unwrap_or(match (mesh.robot().is_unlimited(), mesh.terrain().is_weighted()) {
        (false, _) => Objective::Energy,
        (true, true) => Objective::Cost,
        (true, false) => Objective::Distance,
    }))
}

pub(crate) fn check_objective(robot: &Robot, asked: Option<Objective>) -> Result<()> {
    if asked == Some(Objective::Energy) && robot.is_unlimited() {
        return Err(Error::input("least energy needs a robot's profile")
            .fix("Give a robot, or ask for the least distance or time.")
            .for_key("objective"));
    }
    Ok(())
}

impl std::fmt::Debug for Agent {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Agent").field("mesh", &self.mesh).finish_non_exhaustive()
    }
}
