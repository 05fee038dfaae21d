//! What one search is asked to do.

use crate::NavMesh;
use crate::model::Direction;
use crate::navmesh::Metric;
use crate::terrain::Node;

/// How far a search goes, and what steers it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Target {
    /// A flood: the best cost of every cell.
    Everywhere,
    /// Dijkstra, until the costs of these cells are known.
    Until(Vec<Node>),
    /// A*. The shifted cost is at most `weight` times the best.
    Towards { goal: Node, weight: f64 },
}

/// The way in which a search follows the moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum SearchDirection {
    /// The search finds routes from the source.
    Forward,
    /// The search finds routes to the source.
    Backward,
}

impl SearchDirection {
    pub fn opposite(self) -> Self {
        if self == Self::Forward { Self::Backward } else { Self::Forward }
    }
}

/// One search from one cell.
#[derive(Clone, Debug)]
pub(crate) struct Query {
    pub metric: Metric,
    pub source: Node,
    pub aim: Target,
    pub flow: SearchDirection,
    /// No route goes on from a cell whose true cost is surely above this.
    pub ceiling: f64,
}

impl Query {
    /// A forward search with no ceiling.
    pub fn new(metric: &Metric, source: Node, aim: Target) -> Self {
        Self { metric: metric.clone(), source, aim, flow: SearchDirection::Forward, ceiling: f64::INFINITY }
    }

    /// The cells whose costs end the search; `None` for a flood.
    pub(crate) fn goals(&self) -> Option<&[Node]> {
        match &self.aim {
            Target::Everywhere => None,
            Target::Until(goals) => Some(goals),
            Target::Towards { goal, .. } => Some(std::slice::from_ref(goal)),
        }
    }

    /// What turns the shifted cost between the source and a cell into the true one.
    #[inline]
    pub(crate) fn shift(&self, mesh: &NavMesh, node: Node) -> f64 {
        let shift = self.metric.shift(mesh, self.source, node);
        if self.flow == SearchDirection::Forward { shift } else { -shift }
    }

    /// A lower bound on the shifted cost of spreading from one cell to another.
    pub(super) fn estimate(&self, mesh: &NavMesh, node: Node, goal: Node) -> f64 {
        let [from, to] = if self.flow == SearchDirection::Forward { [node, goal] } else { [goal, node] };
        self.metric.estimate(mesh, from, to)
    }

    /// Whether routes go on from a cell whose shifted cost is at least `shifted`.
    #[inline]
    pub(super) fn is_under_ceiling(&self, mesh: &NavMesh, node: Node, shifted: f64) -> bool {
        shifted + self.shift(mesh, node) <= self.ceiling
    }

    /// A bit for each direction in which the search may spread from a cell.
    #[inline]
    pub(super) fn ways(&self, mesh: &NavMesh, node: Node) -> u16 {
        if self.flow == SearchDirection::Forward { mesh.exits(node) } else { mesh.entries(node) }
    }

    /// The shifted cost of spreading from a cell in one of its [`Self::ways`].
    #[inline]
    pub(crate) fn cost(&self, mesh: &NavMesh, node: Node, way: Direction) -> f64 {
        match self.flow {
            SearchDirection::Forward => self.metric.move_cost(mesh, node, way),
            SearchDirection::Backward => {
                self.metric.move_cost(mesh, mesh.neighbour(node, way), way.opposite())
            }
        }
    }
}
