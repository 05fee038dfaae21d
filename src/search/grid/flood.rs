//! Dijkstra and A* on a navmesh: on whole-number costs wherever those are fine and large enough, and else in `f64`.

use super::best_first::{BestFirst, Halt};
use super::scale::Scale;
use crate::base::Budget;
use crate::search::Query;
use crate::search::classic::{ROUNDING, Tree};
use crate::search::index::landmarks::Landmarks;
use crate::terrain::Node;
use crate::{Cause, NavMesh};

/// Reusable memory for searches on one navmesh.
pub(crate) struct GridSearch {
    pub mesh: NavMesh,
    pub fast: BestFirst,
    pub tree: Tree,
}

impl GridSearch {
    pub fn new(mesh: &NavMesh) -> Self {
        Self { mesh: mesh.clone(), fast: BestFirst::default(), tree: Tree::default() }
    }

    pub fn run(&mut self, query: Query, budget: &mut Budget) -> Result<Field<'_>, Cause> {
        self.run_with(query, None, budget)
    }

    pub fn run_with(
        &mut self,
        query: Query,
        landmarks: Option<&Landmarks>,
        budget: &mut Budget,
    ) -> Result<Field<'_>, Cause> {
        if let Some(scale) = Scale::new(&self.mesh, &query.metric) {
            match self.fast.run(&self.mesh, &query, &scale, landmarks, budget) {
                Ok(radius) => return Ok(Field { search: self, query, scale: Some(scale), radius }),
                Err(Halt::Stopped(cause)) => return Err(cause),
                Err(Halt::Overflow | Halt::Impatient) => {}
            }
        }
        let radius = super::plain::run(&mut self.tree, &self.mesh, &query, budget)?;
        Ok(Field { search: self, query, scale: None, radius })
    }
}

/// What a search found. If it ended at its goals, only their costs are sure to be the best.
pub(crate) struct Field<'a> {
    pub search: &'a GridSearch,
    query: Query,
    /// `None` if the plain search ran.
    pub scale: Option<Scale>,
    /// Shifted costs up to this are final, and no other cell's is less.
    pub radius: f64,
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

    /// A sure lower bound on the true cost of a cell, after Dijkstra; infinite if it has no route.
    pub fn least(&self, node: Node) -> f64 {
        self.least_shifted(node) + self.query.shift(&self.search.mesh, node)
    }

    /// Shifted costs are right to within this share.
    pub fn rounding(&self) -> f64 {
        self.scale.map_or(ROUNDING, |scale| scale.rounding())
    }

    #[inline]
    pub fn shifted(&self, node: Node) -> Option<f64> {
        match &self.scale {
            Some(scale) => self.search.fast.labels.cost(node).map(|units| f64::from(units) * scale.unit),
            None => self.search.tree.cost(node.index()),
        }
    }

    /// The plane of labels, if the fast search ran.
    pub fn labels(&self) -> Option<&[u32]> {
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
