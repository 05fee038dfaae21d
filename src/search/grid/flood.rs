//! Dijkstra and A* on a navmesh: on whole-number costs wherever those are fine and large enough, and else in `f64`.
//!
//! A large map is searched by [tiles](super::tiles), which is several times quicker. A small one is searched a cell at a
//! time, as is any that someone watches: there the cells and their order are those of the textbook.

use super::field::Field;
use super::halt::Halt;
use super::memory::GridSearch;
use super::scale::Scale;

use crate::base::Budget;
use crate::search::Query;

use crate::Cause;
use crate::search::index::landmarks::Landmarks;

impl GridSearch {
    pub fn run(&mut self, query: Query, budget: &mut Budget) -> Result<Field<'_>, Cause> {
        self.run_with(query, None, budget)
    }

    pub fn run_with(
        &mut self,
        query: Query,
        landmarks: Option<&Landmarks>,
        budget: &mut Budget,
    ) -> Result<Field<'_>, Cause> {
        let (scale, radius) = self.search(&query, landmarks, budget)?;
        let field = Field { search: self, query, scale, radius };
        self.mesh.note_searched(|| field.extent());
        Ok(field)
    }

    /// Returns the scale, unless the plain search ran, and the radius.
    fn search(
        &mut self,
        query: &Query,
        landmarks: Option<&Landmarks>,
        budget: &mut Budget,
    ) -> Result<(Option<Scale>, f64), Cause> {
        let scale = Scale::new(&self.mesh, &query.metric);
        if let Some(scale) = scale.or_else(|| Scale::capped(&self.mesh, &query.metric)) {
            self.is_tiled = self.mesh.is_large() && !budget.is_watched();
            let ended = match (self.is_tiled, query.ends.is_some()) {
                (true, _) => self.tiles.run(&self.mesh, query, &scale, landmarks, budget),
                (false, true) => self.poses.run(&self.mesh, query, &scale, landmarks, budget),
                (false, false) => self.cells.run(&self.mesh, query, &scale, landmarks, budget),
            };

            match ended {
                Ok(radius) => return Ok((Some(scale), radius)),
                Err(Halt::Stopped(cause)) => return Err(cause),
                Err(Halt::Overflow | Halt::Impatient) => {}
            }
        }
        Ok((None, super::plain::run(&mut self.tree, &self.mesh, query, budget)?))
    }
}
