//! Holds the steps on a resampled terrain to what its source cells allow.
//!
//! Means hide cliffs. So each step is also driven over the source's heights, and has the steeper of the two slopes.

use std::sync::Arc;

use super::stairs::without_stairs;
use super::{Rules, cut_into_steps};
use crate::base::Violation;
use crate::terrain::GridPoint;
use crate::{Result, Robot, Terrain};

impl Rules {
    /// The robot on a terrain's source cells; `None` if it is not resampled, or nothing can block the robot.
    pub(super) fn of_source(terrain: &Terrain, robot: &Robot) -> Result<Option<Arc<Self>>> {
        let Some(source) = terrain.source.as_ref().filter(|_| !robot.is_unlimited()) else { return Ok(None) };
        let cells = source.terrain.clone().with_gravity_mps2(terrain.gravity_mps2())?;
        let cells = without_stairs(cells, robot.gentlest_deg(&terrain.surface_names()))?;
        Ok(Some(Arc::new(Self::new(&cells, robot)?)))
    }

    /// Whether the ground has a slope, or the robot keeps off some cell that a step would not touch.
    pub(crate) fn is_uneven(&self) -> bool {
        self.heights().max_rise_m > 0.0 || self.crowded.as_ref().is_some_and(|nodes| !nodes.is_clear())
    }

    /// Raises a step's slopes to the steepest that it meets on the source cells, unless a patch has outdated those.
    pub(super) fn add_source_slopes(
        &self,
        ends: [GridPoint; 2],
        slopes: &mut [f64; 3],
    ) -> Result<(), Violation> {
        let (Some(rules), Some(source), grid) = (&self.source, &self.terrain.source, &self.terrain.grid)
        else {
            return Ok(());
        };
        if ends
            .iter()
            .all(|&end| source.means.agrees_at(&self.terrain.heights, grid.node(grid.grid_cell_holding(end))))
        {
            let [from, to] = ends.map(|end| rules.terrain.grid.cut.grid_point(grid.cut.in_source(end)));
            for (from, to) in cut_into_steps(from, to) {
                let met = rules.survey(from, to)?.slopes;
                *slopes = std::array::from_fn(|kind| slopes[kind].max(met[kind]));
            }
        }
        Ok(())
    }
}
