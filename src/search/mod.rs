//! The searches. They only propose routes: the replay judges them.
//!
//! The algorithms are in [`classic`], for any graph. On a navmesh, Dijkstra and A* have a fast path in
//! [`best_first`], on whole-number costs, which [`Search`] uses wherever those are fine and large enough.

pub(crate) mod classic;
mod grid;
pub(crate) mod index;
mod leg;
mod method;
mod replan;
mod route;
pub(crate) mod simple;
pub(crate) mod stamina;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use crate::base::Budget;
use crate::search::grid::plain;
use crate::terrain::Node;
use crate::{Cause, NavMesh};
use classic::Tree;
use grid::best_first::{BestFirst, Halt};
use grid::scale::Scale;
use index::SearchIndex;
use route::Found;

pub(crate) use grid::layout::Layout;
pub(crate) use grid::query::{Query, SearchDirection, Target};
pub(crate) use leg::LegResult;
pub(crate) use method::Method;
pub use method::{Algorithm, Heuristic};

/// Reusable search memory on one navmesh.
pub(crate) struct Search {
    mesh: NavMesh,
    prepared: Option<Arc<SearchIndex>>,
    fast: BestFirst,
    tree: Tree,
    /// `None` unless routes are mended.
    replanners: Option<Vec<replan::Replanner>>,
}

/// What a search found. If it ended at its goals, only their costs are sure to be the best.
pub(crate) struct Field<'a> {
    search: &'a Search,
    query: Query,
    /// `None` if the plain search ran.
    scale: Option<Scale>,
    /// Shifted costs up to this are final, and no other cell's is less.
    radius: f64,
}

impl Search {
    pub fn new(mesh: &NavMesh) -> Self {
        Self {
            mesh: mesh.clone(),
            prepared: None,
            fast: BestFirst::default(),
            tree: Tree::default(),
            replanners: None,
        }
    }

    /// Moves to a navmesh of the same terrain, and to what was prepared for that. It keeps its memory.
    pub fn switch(&mut self, mesh: &NavMesh, prepared: Option<Arc<SearchIndex>>) {
        debug_assert_eq!(mesh.terrain().grid.plane_len(), self.mesh.terrain().grid.plane_len());
        (self.mesh, self.prepared) = (mesh.clone(), prepared);
    }

    /// Lets go of its memory until the next search.
    pub fn forget(&mut self) {
        (self.fast, self.tree) = Default::default();
    }

    pub fn run(&mut self, query: Query, budget: &mut Budget) -> Result<Field<'_>, Cause> {
        if let Some(scale) = Scale::new(&self.mesh, &query.metric) {
            let landmarks = self.prepared.as_ref().and_then(|prepared| prepared.landmarks(&query.metric));
            match self.fast.run(&self.mesh, &query, &scale, landmarks, budget) {
                Ok(radius) => return Ok(Field { search: self, query, scale: Some(scale), radius }),
                Err(Halt::Stopped(cause)) => return Err(cause),
                Err(Halt::Overflow | Halt::Impatient) => {}
            }
        }
        let radius = plain::run(&mut self.tree, &self.mesh, &query, budget)?;
        Ok(Field { search: self, query, scale: None, radius })
    }
}

impl Field<'_> {
    /// The true cost between the source and a cell; `None` if the search did not get there.
    #[inline]
    pub fn cost(&self, node: Node) -> Option<f64> {
        Some(self.shifted(node)? + self.query.shift(&self.search.mesh, node))
    }

    /// A sure lower bound on the shifted cost of a cell, after Dijkstra; infinite if it has no route.
    #[inline]
    pub fn least_shifted(&self, node: Node) -> f64 {
        self.shifted(node).map_or(self.radius, |cost| cost.min(self.radius)) * (1.0 - self.rounding())
    }

    /// The same for its true cost.
    pub fn least(&self, node: Node) -> f64 {
        self.least_shifted(node) + self.query.shift(&self.search.mesh, node)
    }

    /// Shifted costs are right to within this share.
    pub fn rounding(&self) -> f64 {
        self.scale.map_or(classic::ROUNDING, |scale| scale.rounding())
    }

    #[inline]
    fn shifted(&self, node: Node) -> Option<f64> {
        match &self.scale {
            Some(scale) => self.search.fast.labels.cost(node).map(|units| f64::from(units) * scale.unit),
            None => self.search.tree.cost(node.index()),
        }
    }

    /// The plane of labels, if the fast search ran.
    fn labels(&self) -> Option<&[u32]> {
        self.scale.map(|_| &self.search.fast.labels.plane[..])
    }

    /// The cells from the source to `node`, both included.
    pub fn path(&self, node: Node) -> Option<Vec<Node>> {
        self.cost(node)?;
        let mut path = match &self.scale {
            Some(scale) => self.search.fast.trace_back(&self.search.mesh, &self.query, scale, node),
            None => self.search.tree.ancestors(node.index()).map(|index| Node(index as u32)).collect(),
        };
        path.reverse();
        Some(path)
    }

    /// Every cell that the search got to, in no set order.
    pub fn nodes(&self) -> Box<dyn Iterator<Item = Node> + '_> {
        match self.scale {
            Some(_) => Box::new(self.search.fast.labels.nodes()),
            None => Box::new(self.search.tree.nodes().map(|index| Node(index as u32))),
        }
    }
}
