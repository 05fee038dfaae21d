//! What the model needs to know of a cell: its resistance, its speed and its limits, for one robot.

use crate::robot::{Incline, SurfaceModel};
use crate::terrain::{Node, PLAIN, Trust};
use crate::{Result, Robot, Terrain};

/// The one source of a cell's costs. The step rule asks [`CellCosts::at`], and knows nothing of surfaces.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct CellCosts {
    /// By surface id. The vector code looks cells up in this table, and searches take their bounds from it.
    pub by_surface: Vec<SurfaceModel>,
}

impl CellCosts {
    /// Adds each of the terrain's surfaces that it does not have yet.
    pub fn extend(&mut self, terrain: &Terrain, robot: &Robot) -> Result<()> {
        for (id, name) in terrain.surface_names().into_iter().enumerate().skip(self.by_surface.len()) {
            let own = Self::of_surface(terrain, robot, name)?;
            self.by_surface.push(match terrain.trust(id) {
                Trust::Sure => own,
                Trust::Hopeful => SurfaceModel { incline: Incline::NONE, ..own },
                Trust::Wary => SurfaceModel { passable: false, ..own },
            });
        }
        Ok(())
    }

    /// The costs of one surface. A symbol of a typed map is plain ground to a robot whose profile does not name it.
    pub fn of_surface(terrain: &Terrain, robot: &Robot, name: &str) -> Result<SurfaceModel> {
        let is_symbol = terrain.is_symbolic() && name.chars().count() == 1 && !robot.knows(name);
        let own = robot.surface_model(if is_symbol { PLAIN } else { name })?;
        Ok(SurfaceModel { weight: terrain.weight(name), ..own })
    }

    #[inline]
    pub fn at(&self, terrain: &Terrain, node: Node) -> &SurfaceModel {
        &self.by_surface[usize::from(terrain.surface_id(node))]
    }
}
