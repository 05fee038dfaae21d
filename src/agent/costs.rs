//! The least cost from one cell to every other.

use super::Agent;
use crate::base::Budget;
use crate::model::Heading;
use crate::search::{Arrival, Field, Query, Target};
use crate::terrain::Grid;
use crate::{Cell, Error, ErrorKind, Objective, Position, Result};

/// The least cost from one start to every cell, whatever the stamina. It borrows the agent's memory.
pub struct CostMap<'a> {
    pub(crate) grid: Grid,
    pub(crate) objective: Objective,
    pub(crate) has_penalty: bool,
    /// `None` if the robot cannot stand on the start.
    pub(crate) field: Option<Field<'a>>,
}

impl Agent {
    /// Floods the whole map from `start`: Dijkstra with no goal, and no limit on stamina.
    ///
    /// # Errors
    /// If the start is off the map or not on ground, the objective has negative weights, the robot has a turning
    /// radius, or the search does not fit in memory.
    pub fn flood(&mut self, start: impl Into<Position>, objective: Objective) -> Result<CostMap<'_>> {
        self.flood_facing(start, None, objective)
    }

    /// As [`Agent::flood`], for a robot that sets out with a heading, clockwise from the map's north.
    ///
    /// # Errors
    /// As [`Agent::flood`], or if the heading is out of range.
    pub fn flood_facing(
        &mut self,
        start: impl Into<Position>,
        heading_deg: Option<f64>,
        objective: Objective,
    ) -> Result<CostMap<'_>> {
        self.mesh.robot().check_turns_on_spot("a map of costs")?;
        let heading = Heading::checked("from_heading_deg", heading_deg)?;
        let grid = self.mesh.terrain().grid.clone();
        let start = self.mesh.terrain().locate_as("the start", &start.into())?;
        let metric = super::choice::for_floods(&self.mesh, self.objective(Some(objective))?)?;
        let has_penalty = self.mesh.terrain().has_penalty();
        let passable = self.mesh.is_passable(start);
        let mut query = Query::new(&metric, grid.node(start), Target::Everywhere);
        if metric.prices_turns() || self.mesh.has_turn_limits() {
            query = query.headed(&self.mesh, &[(heading, 0.0)], Arrival::EVERY_WAY);
        }
        let field =
            passable.then(|| self.search.run(query, &mut Budget::unlimited())).transpose().map_err(|_| {
                Error::new(
                    ErrorKind::TooLarge,
                    "the costs of every heading in every cell do not fit in memory",
                )
                .fix("Crop the map or use larger cells.")
            })?;
        Ok(CostMap { grid, objective, has_penalty, field })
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
