//! The searches. They only propose routes: the replay judges them.
//!
//! `classic` has the textbook algorithms, for any graph, and `grid` the fast ones, for a navmesh. `index` prepares a
//! navmesh for many trips. `stamina` adds the battery, stops and waypoints. `kinematic` is for robots
//! with a turning radius.

pub(crate) mod classic;
mod found;
pub(crate) mod grid;
mod headed_leg;
pub(crate) mod index;
pub(crate) mod kinematic;
mod leg;
mod method;
mod reachability;
mod repair;
mod replan;
mod route;
mod side_by_side;
pub(crate) mod simple;
pub(crate) mod stamina;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use crate::base::Budget;
use crate::{Cause, NavMesh};
use found::Found;
use grid::memory::GridSearch;
use grid::scale::Scale;
use index::SearchIndex;

pub(crate) use grid::field::Field;
pub(crate) use grid::layout::Layout;
pub(crate) use grid::query::{Arrival, Query, SearchDirection, Target};
pub(crate) use leg::LegResult;
pub(crate) use method::Method;
pub use method::{Algorithm, Heuristic};
pub(crate) use reachability::Reachability;

/// Reusable search memory on one navmesh, with whatever was prepared for it.
pub(crate) struct Search {
    grid: GridSearch,
    prepared: Option<Arc<SearchIndex>>,
    /// `None` unless routes are repaired after the map changes.
    replanners: Option<Vec<replan::Replanner>>,
    /// With what `grid` holds, the field of the last search, if nothing that was prepared guided it.
    last: Option<(Query, Option<Scale>, f64)>,
}

impl Search {
    pub fn new(mesh: &NavMesh) -> Self {
        Self { grid: GridSearch::new(mesh), prepared: None, replanners: None, last: None }
    }

    /// Moves to a navmesh of the same terrain, and to what was prepared for that. It keeps its memory.
    pub fn switch(&mut self, mesh: &NavMesh, prepared: Option<Arc<SearchIndex>>) {
        debug_assert_eq!(mesh.terrain().grid.plane_len(), self.grid.mesh.terrain().grid.plane_len());
        (self.grid.mesh, self.prepared, self.last) = (mesh.clone(), prepared, None);
    }

    /// Does work on a navmesh of the same terrain, such as one for another payload. What was prepared for its
    /// own is then not used.
    pub fn on<T>(&mut self, mesh: &NavMesh, work: impl FnOnce(&mut Self) -> T) -> T {
        if mesh.is_clone_of(&self.grid.mesh) {
            return work(self);
        }
        let own = (
            std::mem::replace(&mut self.grid.mesh, mesh.clone()),
            self.prepared.take(),
            self.replanners.take(),
        );
        let done = work(self);
        ((self.grid.mesh, self.prepared, self.replanners), self.last) = (own, None);
        done
    }

    /// Lets go of its memory until the next search.
    pub fn forget(&mut self) {
        (self.grid, self.last) = (GridSearch::new(&self.grid.mesh), None);
    }

    pub fn run(&mut self, query: Query, budget: &mut Budget) -> Result<Field<'_>, Cause> {
        let landmarks = self.prepared.as_ref().and_then(|prepared| prepared.landmarks(&query.metric));
        self.last = None;
        let field = self.grid.run_with(query, landmarks, budget)?;
        // The textbook searches write over a plain one's tree.
        self.last = (landmarks.is_none() && field.scale.is_some())
            .then(|| (field.query.clone(), field.scale, field.radius));
        Ok(field)
    }

    /// Starts on another question, whose answer must not depend on the one before.
    pub fn begin(&mut self) {
        self.last = None;
    }

    pub fn last_unguided(&self) -> Option<Field<'_>> {
        self.last.clone().map(|(query, scale, radius)| Field { search: &self.grid, query, scale, radius })
    }
}
