//! Holds the moves on a resampled terrain to what its source cells allow.
//!
//! Means hide cliffs. So each step is also driven over the source's heights, and has the steeper of the two slopes.

use std::sync::Arc;

use super::{Direction, Rules, cut_into_steps};
use crate::base::Violation;
use crate::base::parallel::for_each_chunk;
use crate::navmesh::{Mesh, ground};
use crate::terrain::{Block, GridCell, GridPoint};
use crate::{Result, Robot, Terrain};

impl Rules {
    /// The robot on a terrain's source cells; `None` if it is not resampled, or nothing can block the robot.
    pub(super) fn of_source(terrain: &Terrain, robot: &Robot) -> Result<Option<Arc<Self>>> {
        let Some(source) = terrain.source.as_ref().filter(|_| !robot.is_unlimited()) else { return Ok(None) };
        let cells = source.terrain.clone().with_gravity_mps2(terrain.gravity_mps2())?;
        let cells = ground::without_stairs(cells, robot.gentlest_deg(&terrain.surface_names()))?;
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
            .all(|&end| source.means.agrees_at(&self.terrain.heights, grid.node(grid.local_holding(end))))
        {
            let [from, to] = ends.map(|end| rules.terrain.grid.cut.spot(grid.cut.in_source(end)));
            for (from, to) in cut_into_steps(from, to) {
                let met = rules.survey(from, to)?.slopes;
                *slopes = std::array::from_fn(|kind| slopes[kind].max(met[kind]));
            }
        }
        Ok(())
    }
}

impl Mesh {
    /// Takes away each move out of a block's cells that the source cells do not allow.
    pub(crate) fn keep_source_limits(&mut self, block: &Block) {
        let (rules, grid) = (&self.rules, &self.rules.terrain.grid);
        let planes =
            self.exits.iter_mut().enumerate().filter(|(_, it)| rules.source.is_some() && !it.is_empty());
        for (group, plane) in planes {
            let rows = &mut plane[grid.row(block.rows.start).start..grid.row(block.rows.end - 1).end];
            for_each_chunk(rows, grid.stride, |(): &mut (), row, exits| {
                for col in block.cols.clone() {
                    let node = grid.node(GridCell::new(col, block.rows.start + row as u32));
                    for way in Direction::each(u16::from(exits[col as usize]) << (8 * group)) {
                        exits[col as usize] &=
                            !(u8::from(rules.move_violation(node, way).is_some()) << (way.0 % 8));
                    }
                }
            });
        }
    }
}
