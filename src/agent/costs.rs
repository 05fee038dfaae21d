//! The least cost from one cell to every other.

use super::Agent;
use crate::base::Budget;
use crate::search::grid::flood::Field;
use crate::search::{Query, Target};
use crate::terrain::Grid;
use crate::{Cell, Objective, Position, Result};

/// The least cost from one start to every cell, whatever the stamina. It borrows the agent's memory.
pub struct CostMap<'a> {
    pub(crate) grid: Grid,
    pub(crate) objective: Objective,
    /// `None` if the robot cannot stand on the start.
    pub(crate) field: Option<Field<'a>>,
}

impl Agent {
    /// Floods the whole map from `start`: Dijkstra with no goal, and no limit on stamina.
    ///
    /// # Errors
    /// If the start is off the map or not on ground, or the objective has negative weights.
    #[expect(clippy::missing_panics_doc, reason = "only a limit stops a search, and a flood has none")]
    pub fn flood(&mut self, start: impl Into<Position>, objective: Objective) -> Result<CostMap<'_>> {
        let grid = self.mesh.terrain().grid.clone();
        let start = self.mesh.terrain().locate_as("the start", &start.into())?;
        let metric = super::choice::for_floods(&self.mesh, self.objective(Some(objective))?)?;
        let passable = self.mesh.is_passable(start);
        let query = Query::new(&metric, grid.node(start), Target::Everywhere);
        let flood = || self.search.run(query, &mut Budget::unlimited()).expect("nothing can stop it");
        let field = passable.then(flood);
        Ok(CostMap { grid, objective, field })
    }
}

impl CostMap<'_> {
    /// The cost of the best route to a cell, in the objective's unit; `None` if there is no route.
    pub fn cost(&self, cell: Cell) -> Option<f64> {
        self.field.as_ref().filter(|_| self.grid.contains(cell))?.cost(self.grid.node(cell))
    }
}

impl std::fmt::Debug for CostMap<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("CostMap").finish_non_exhaustive()
    }
}
