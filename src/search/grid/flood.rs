//! Dijkstra and A* on a navmesh: on whole-number costs wherever those are fine and large enough, and else in `f64`.

use super::best_first::{BestFirst, Halt};
use super::headed::HeadedSearch;
use super::poses::Poses;
use super::scale::Scale;
use crate::base::Budget;
use crate::model::{Direction, GridPose, Heading};
use crate::search::Query;
use crate::search::classic::{ROUNDING, Tree};
use crate::search::index::landmarks::Landmarks;
use crate::terrain::Node;
use crate::{Cause, NavMesh};

/// Reusable memory for searches on one navmesh.
pub(crate) struct GridSearch {
    pub mesh: NavMesh,
    pub fast: BestFirst,
    pub headed: HeadedSearch,
    pub tree: Tree,
}

impl GridSearch {
    pub fn new(mesh: &NavMesh) -> Self {
        Self {
            mesh: mesh.clone(),
            fast: BestFirst::default(),
            headed: HeadedSearch::default(),
            tree: Tree::default(),
        }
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
        let scale = Scale::new(&self.mesh, &query.metric);
        if let Some(scale) = scale.or_else(|| Scale::capped(&self.mesh, &query.metric)) {
            let ended = if query.ends.is_some() {
                self.headed.run(&self.mesh, &query, &scale, landmarks, budget)
            } else {
                self.fast.run(&self.mesh, &query, &scale, landmarks, budget)
            };
            match ended {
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
    pub query: Query,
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

    /// Shifted costs are right to within this share.
    pub fn rounding(&self) -> f64 {
        self.scale.map_or(ROUNDING, |scale| scale.rounding())
    }

    #[inline]
    pub fn shifted(&self, node: Node) -> Option<f64> {
        match (&self.scale, self.query.ends.is_some()) {
            (Some(scale), false) => {
                self.search.fast.labels.cost(node).map(|units| f64::from(units) * scale.unit)
            }
            (None, false) => self.search.tree.cost(node.index()),
            _ if node == self.query.source => Some(0.0),
            (Some(scale), true) => self.search.headed.cost(node).map(|units| f64::from(units) * scale.unit),
            (None, true) => self.best_arrival(node, Heading::Free).map(|(_, cost)| cost),
        }
    }

    /// The shifted cost of coming to a cell by the move of a pose, or by any if the pose has none.
    pub fn shifted_at(&self, GridPose { node, way, .. }: GridPose) -> Option<f64> {
        let (GridSearch { mesh, headed, tree, .. }, Some(way)) = (self.search, way) else {
            return self.shifted(node);
        };
        match &self.scale {
            Some(scale) => headed.arrival(mesh, &self.query, scale, (node, way)),
            None => tree.cost(Poses::new(mesh, &self.query).index(node, way) as usize),
        }
    }

    /// A sure lower bound on the true cost of a pose: of any after Dijkstra, and of one at the goal after A*.
    pub fn least_at(&self, pose: GridPose) -> f64 {
        let shifted = self.shifted_at(pose).map_or(self.radius, |cost| cost.min(self.radius));
        shifted * (1.0 - self.rounding()) + self.query.shift(&self.search.mesh, pose.node)
    }

    /// After a search with headings: the best move by which to come to a cell and turn to a heading, and the shifted
    /// cost with that turn.
    pub fn best_arrival(&self, node: Node, to: Heading) -> Option<(Direction, f64)> {
        self.query.best_arrival(&self.search.mesh, (node, to), |way| {
            self.shifted_at(GridPose::new(node, Some(way)))
        })
    }

    /// The cells from the source to a pose, both included.
    pub fn path_to(&self, pose: GridPose) -> Option<Vec<Node>> {
        let (GridSearch { mesh, headed, tree, .. }, Some(way)) = (self.search, pose.way) else {
            return self.path(pose.node);
        };
        self.shifted_at(pose)?;
        let graph = Poses::new(mesh, &self.query);
        match &self.scale {
            Some(scale) => Some(
                headed.trace_back(mesh, &self.query, scale, (pose.node, way)).into_iter().rev().collect(),
            ),
            None => graph.path(tree, graph.index(pose.node, way)),
        }
    }

    /// The plane of labels, if the fast search ran.
    pub fn labels(&self) -> Option<&[u32]> {
        self.scale.map(|_| &self.search.fast.labels.plane[..])
    }

    /// The cells from the source to `node`, both included.
    pub fn path(&self, node: Node) -> Option<Vec<Node>> {
        self.cost(node)?;
        if self.query.ends.is_some() {
            let arrival = self.best_arrival(node, Heading::Free).filter(|_| node != self.query.source);
            return arrival.map_or(Some(vec![node]), |(way, _)| self.path_to(GridPose::new(node, Some(way))));
        }
        let mut path = match &self.scale {
            Some(scale) => self.search.fast.trace_back(&self.search.mesh, &self.query, scale, node),
            None => self.search.tree.ancestors(node.index()).map(|index| Node(index as u32)).collect(),
        };
        path.reverse();
        Some(path)
    }

    /// Every cell that the search got to, in no set order. With headings, a cell may come more than once.
    pub fn nodes(&self) -> Box<dyn Iterator<Item = Node> + '_> {
        let GridSearch { mesh, fast, headed, tree } = self.search;
        let (source, graph) = (self.query.source, Poses::new(mesh, &self.query));
        match (self.scale, self.query.ends.is_some()) {
            (Some(_), false) => Box::new(fast.labels.nodes()),
            (None, false) => Box::new(tree.nodes().map(|index| Node(index as u32))),
            (Some(_), true) => Box::new(headed.nodes().chain([source])),
            (None, true) => {
                Box::new(tree.nodes().map(move |index| graph.pose(index as u32).map_or(source, |it| it.0)))
            }
        }
    }
}
