//! The choice of a search: its algorithm, and what steers it.

use crate::base::names::named;
use crate::navmesh::Metric;
use crate::terrain::Node;
use crate::{Moves, NavMesh};

/// How to search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Algorithm {
    /// The fastest exact algorithm for the map; the report names it.
    #[default]
    Auto,
    /// Always steps to the unvisited neighbour nearest the goal, and never goes back. A baseline.
    Simple,
    /// The route of the fewest moves, whatever it costs. The replay then judges its stamina.
    BreadthFirst,
    /// The first route that it comes upon, however long. The replay then judges its stamina.
    DepthFirst,
    /// Exact; spreads evenly from the start.
    Dijkstra,
    /// Exact; spreads towards the goal.
    AStar,
    /// Exact, and slow; the only one that minimises negative weights.
    BellmanFord,
    /// Exact; for 8 moves on level ground of one cost.
    JumpPoint,
    /// Exact; A* between the places where ways fork, with each corridor as one edge.
    Junction,
}

named!(Algorithm, "algorithm", {
    Auto => "auto",
    Simple => "simple",
    BreadthFirst => "bfs",
    DepthFirst => "dfs",
    Dijkstra => "dijkstra",
    AStar => "astar",
    BellmanFord => "bellman-ford",
    JumpPoint => "jps",
    Junction => "junction",
});

impl Algorithm {
    /// Whether it takes a weight and a heuristic.
    pub(crate) fn is_steered(self) -> bool {
        matches!(self, Self::Auto | Self::AStar)
    }
}

/// How A* reckons the distance to the goal, in place of its own estimate, which also knows the slope limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Heuristic {
    /// Along columns and rows. It can overestimate with more than 4 moves.
    Manhattan,
    /// In a straight line. It never overestimates.
    Euclidean,
    /// Along diagonals, columns and rows. It can overestimate with 16 moves.
    Octile,
}

named!(Heuristic, "heuristic", { Manhattan => "manhattan", Euclidean => "euclidean", Octile => "octile" });

impl Heuristic {
    pub(crate) fn can_overestimate(self, moves: Moves) -> bool {
        match self {
            Self::Manhattan => moves != Moves::Four,
            Self::Octile => moves == Moves::Sixteen,
            Self::Euclidean => false,
        }
    }

    /// The shifted cost of its distance between two cells, on the cheapest ground.
    pub(super) fn estimate(self, mesh: &NavMesh, metric: &Metric, from: Node, to: Node) -> f64 {
        let grid = &mesh.terrain().grid;
        let (a, b) = (grid.grid_cell(from), grid.grid_cell(to));
        let (cols, rows) = (f64::from(a.col.abs_diff(b.col)), f64::from(a.row.abs_diff(b.row)));
        let run_m = |cols, rows| grid.run_bounds_m([cols, rows])[0];
        let both = if self == Self::Octile { cols.min(rows) } else { 0.0 };
        let run_m = match self {
            Self::Euclidean => run_m(cols, rows),
            _ => run_m(both, both) + run_m(cols - both, 0.0) + run_m(0.0, rows - both),
        };
        metric.cost(metric.least, run_m, mesh.rise_m(from, to))
    }
}

/// A search between two cells. Its algorithm is neither `Auto` nor `Simple`, and suits the navmesh.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Method {
    pub algorithm: Algorithm,
    pub heuristic: Option<Heuristic>,
    pub weight: f64,
}

impl Method {
    pub fn astar(weight: f64) -> Self {
        Self { algorithm: Algorithm::AStar, heuristic: None, weight }
    }

    /// Whether its routes are sure to cost at most its weight times the best.
    pub fn bounds_cost(self, mesh: &NavMesh, metric: &Metric) -> bool {
        match self.algorithm {
            Algorithm::DepthFirst => false,
            Algorithm::BreadthFirst => metric.prices_moves_alike(mesh),
            _ => self.heuristic.is_none_or(|heuristic| !heuristic.can_overestimate(mesh.moves())),
        }
    }
}
