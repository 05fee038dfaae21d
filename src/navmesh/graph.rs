//! The navmesh as a [petgraph] graph.
//!
//! Every cell is a node, named by its [`Cell`]; one that is not passable has no edges. petgraph's searches
//! run on `&NavMesh` as it is, and [`NavMesh::to_graph`] makes an owned copy. They are many times slower
//! than an [`Agent`](crate::Agent), and know nothing of stamina or of turns.
//!
//! Regeneration makes [`Edge::energy_wh`] negative, and then `dijkstra` and `astar` are wrong with no
//! warning. Pass them [`Edge::cost`], which is never negative.
//!
//! ```
//! use hillwise::petgraph::{algo::astar, visit::EdgeRef};
//! use hillwise::{Cell, NavMesh, Objective, Robot, Terrain};
//!
//! let terrain = Terrain::from_heights(3, 1, [4.0, 4.0], &[0.0, 3.0, 0.0])?;
//! let mesh = NavMesh::builder(&terrain, &Robot::unlimited()).build()?;
//! let (start, goal) = (Cell::new(0, 0), Cell::new(2, 0));
//! let estimate = mesh.estimate_to(goal, Objective::Distance);
//! let found = astar(&mesh, start, |cell| cell == goal, |e| e.weight().cost(Objective::Distance), estimate);
//! assert_eq!(found, Some((10.0, vec![start, Cell::new(1, 0), goal])));
//! # Ok::<(), hillwise::Error>(())
//! ```

use fixedbitset::FixedBitSet;
use petgraph::Directed;
use petgraph::Direction::{Incoming, Outgoing};
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{
    Data, EdgeRef, GraphBase, GraphProp, IntoEdgeReferences, IntoEdges, IntoEdgesDirected, IntoNeighbors,
    IntoNeighborsDirected, IntoNodeIdentifiers, IntoNodeReferences, NodeCompactIndexable, NodeCount,
    NodeIndexable, VisitMap, Visitable,
};

use super::{Metric, NavMesh, Objective};
use crate::model::Direction;
use crate::robot::JOULES_PER_WH;
use crate::terrain::{Grid, Node};
use crate::{Cell, Point};

/// What an allowed move is like, and what it takes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Edge {
    /// Horizontal distance.
    pub run_m: f64,
    /// Height gained; negative downhill.
    pub rise_m: f64,
    /// Length along the slope.
    pub length_m: f64,
    /// Driving time.
    pub time_s: f64,
    /// Stamina used; negative where the robot regenerates.
    pub energy_wh: f64,
    /// The energy, less `regen_efficiency × mass × gravity × rise`. It is never negative, and differs from
    /// the energy by the same amount on every route between two cells; with no regeneration, by nothing.
    pub shifted_energy_wh: f64,
    /// The edge's length times the mean [weight](crate::Terrain::with_weight) of its cells.
    pub weighted_cost: f64,
    /// The edge's length times the mean [penalty](crate::LayerKind::Penalty) of its cells.
    pub penalty: f64,
    /// The steepest climb on the way.
    pub climb_deg: f64,
    /// The steepest descent on the way.
    pub descent_deg: f64,
    /// The steepest side slope on the way.
    pub side_deg: f64,
}

impl Edge {
    /// The length, the time, the shifted energy or the weighted cost, with any penalty. Only a negative weight
    /// makes it negative.
    pub fn cost(&self, objective: Objective) -> f64 {
        self.penalty
            + match objective {
                Objective::Energy => self.shifted_energy_wh,
                Objective::Time => self.time_s,
                Objective::Distance => self.length_m,
                Objective::Cost => self.weighted_cost,
            }
    }
}

/// An [`Edge`] with its two ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct EdgeReference {
    ends: (Cell, Cell),
    edge: Edge,
}

/// The cells that a traversal has visited.
#[derive(Clone, Debug)]
pub struct Visited {
    grid: Grid,
    cells: FixedBitSet,
}

type Iter<'a, T> = Box<dyn Iterator<Item = T> + 'a>;

impl NavMesh {
    /// An owned copy, with every edge stored: about 700 bytes a cell. The node of a cell has the index
    /// `row × cols + col`, and a height of NaN where there is no ground.
    ///
    /// # Panics
    /// If there are more than 2³² edges.
    pub fn to_graph(&self) -> DiGraph<Point, Edge> {
        let mut graph = DiGraph::with_capacity(self.node_count(), 0);
        for NodeReference(_, point) in self.node_references() {
            graph.add_node(point);
        }
        let index = |cell| NodeIndex::new(self.to_index(cell));
        for EdgeReference { ends: (from, to), edge } in self.edge_references() {
            graph.add_edge(index(from), index(to), edge);
        }
        graph
    }

    /// A lower bound on the sum of [`Edge::cost`] from any cell to `goal`: the estimate that A* uses.
    /// It does not hold for negative weights.
    pub fn estimate_to(&self, goal: Cell, objective: Objective) -> impl Fn(Cell) -> f64 + use<> {
        let (mesh, metric) = (self.clone(), Metric::new(self, objective.prices()));
        let goal = self.ground_node(goal);
        move |cell| match (mesh.ground_node(cell), goal) {
            // The metric shifts by all of `lift`; edges shift only by the part that braking wins back.
            (Some(from), Some(to)) => {
                (metric.estimate(&mesh, from, to) + metric.lift.waste * mesh.rise_m(from, to)).max(0.0)
            }
            _ => 0.0,
        }
    }

    fn ground_node(&self, cell: Cell) -> Option<Node> {
        let terrain = self.terrain();
        terrain
            .grid
            .contains(cell)
            .then(|| terrain.grid.node(cell))
            .filter(|&node| terrain.heights.is_ground(node))
    }

    /// The allowed moves out of or into a cell, each as its start and direction.
    fn moves_at(&self, cell: Cell, way: petgraph::Direction) -> impl Iterator<Item = (Node, Direction)> {
        self.ground_node(cell).into_iter().flat_map(move |node| {
            Direction::each(if way == Outgoing { self.exits(node) } else { self.entries(node) }).map(
                move |direction| match way {
                    Outgoing => (node, direction),
                    Incoming => (self.neighbour(node, direction), direction.opposite()),
                },
            )
        })
    }

    fn edge(&self, node: Node, direction: Direction) -> EdgeReference {
        let (rules, grid, end) = (self.rules(), &self.terrain().grid, self.neighbour(node, direction));
        let steps = rules.steps_of(node, direction).filter_map(|(from, to)| rules.survey(from, to).ok());
        let slopes =
            steps.fold([0.0_f64; 3], |worst, step| std::array::from_fn(|i| worst[i].max(step.slopes[i])));
        let [climb_deg, descent_deg, side_deg] = slopes.map(|slope| slope.atan().to_degrees());
        let (effort, rise_m) = (self.effort(node, direction), self.rise_m(node, end));
        let regained_n = self.robot().regen_efficiency * self.robot().mass_kg * self.gravity_mps2();
        let edge = Edge {
            run_m: self.run_m(node, direction),
            rise_m,
            length_m: effort.length_m,
            time_s: effort.time_s,
            energy_wh: effort.energy_wh,
            shifted_energy_wh: (effort.energy_wh - regained_n * rise_m / JOULES_PER_WH).max(0.0),
            weighted_cost: effort.cost,
            penalty: effort.penalty,
            climb_deg,
            descent_deg,
            side_deg,
        };
        EdgeReference { ends: (grid.cell(node), grid.cell(end)), edge }
    }
}

impl EdgeRef for EdgeReference {
    type NodeId = Cell;
    type EdgeId = (Cell, Cell);
    type Weight = Edge;

    fn source(&self) -> Cell {
        self.ends.0
    }

    fn target(&self) -> Cell {
        self.ends.1
    }

    fn weight(&self) -> &Edge {
        &self.edge
    }

    fn id(&self) -> (Cell, Cell) {
        self.ends
    }
}

impl VisitMap<Cell> for Visited {
    fn visit(&mut self, cell: Cell) -> bool {
        self.cells.visit(self.grid.index(cell))
    }

    fn is_visited(&self, cell: &Cell) -> bool {
        self.cells.contains(self.grid.index(*cell))
    }

    fn unvisit(&mut self, cell: Cell) -> bool {
        self.cells.unvisit(self.grid.index(cell))
    }
}

impl GraphBase for NavMesh {
    type NodeId = Cell;
    type EdgeId = (Cell, Cell);
}

impl GraphProp for NavMesh {
    type EdgeType = Directed;
}

impl Data for NavMesh {
    type NodeWeight = Point;
    type EdgeWeight = Edge;
}

impl Visitable for NavMesh {
    type Map = Visited;

    fn visit_map(&self) -> Visited {
        Visited { grid: self.terrain().grid.clone(), cells: FixedBitSet::with_capacity(self.node_count()) }
    }

    fn reset_map(&self, map: &mut Visited) {
        *map = self.visit_map();
    }
}

impl NodeCount for NavMesh {
    fn node_count(&self) -> usize {
        self.terrain().cols() as usize * self.terrain().rows() as usize
    }
}

impl NodeIndexable for NavMesh {
    fn node_bound(&self) -> usize {
        self.node_count()
    }

    fn to_index(&self, cell: Cell) -> usize {
        self.terrain().grid.index(cell)
    }

    fn from_index(&self, index: usize) -> Cell {
        self.terrain().grid.cell(self.terrain().grid.nth(index))
    }
}

impl NodeCompactIndexable for NavMesh {}

impl<'a> IntoNodeIdentifiers for &'a NavMesh {
    type NodeIdentifiers = Iter<'a, Cell>;

    fn node_identifiers(self) -> Self::NodeIdentifiers {
        Box::new(self.terrain().grid.cells())
    }
}

impl<'a> IntoNodeReferences for &'a NavMesh {
    type NodeRef = NodeReference;
    type NodeReferences = Iter<'a, NodeReference>;

    fn node_references(self) -> Self::NodeReferences {
        Box::new(
            self.node_identifiers()
                .map(|cell| NodeReference(cell, self.terrain().point_at(self.terrain().grid.centre(cell)))),
        )
    }
}

/// A cell with its point on the ground, whose height is NaN where there is no ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NodeReference(Cell, Point);

impl petgraph::visit::NodeRef for NodeReference {
    type NodeId = Cell;
    type Weight = Point;

    fn id(&self) -> Cell {
        self.0
    }

    fn weight(&self) -> &Point {
        &self.1
    }
}

impl<'a> IntoNeighbors for &'a NavMesh {
    type Neighbors = Iter<'a, Cell>;

    fn neighbors(self, cell: Cell) -> Self::Neighbors {
        self.neighbors_directed(cell, Outgoing)
    }
}

impl<'a> IntoNeighborsDirected for &'a NavMesh {
    type NeighborsDirected = Iter<'a, Cell>;

    fn neighbors_directed(self, cell: Cell, way: petgraph::Direction) -> Self::NeighborsDirected {
        Box::new(self.moves_at(cell, way).map(move |(node, direction)| {
            self.terrain().grid.cell(if way == Outgoing { self.neighbour(node, direction) } else { node })
        }))
    }
}

impl<'a> IntoEdgeReferences for &'a NavMesh {
    type EdgeRef = EdgeReference;
    type EdgeReferences = Iter<'a, EdgeReference>;

    fn edge_references(self) -> Self::EdgeReferences {
        Box::new(self.node_identifiers().flat_map(|cell| self.edges(cell)))
    }
}

impl<'a> IntoEdges for &'a NavMesh {
    type Edges = Iter<'a, EdgeReference>;

    fn edges(self, cell: Cell) -> Self::Edges {
        self.edges_directed(cell, Outgoing)
    }
}

impl<'a> IntoEdgesDirected for &'a NavMesh {
    type EdgesDirected = Iter<'a, EdgeReference>;

    fn edges_directed(self, cell: Cell, way: petgraph::Direction) -> Self::EdgesDirected {
        Box::new(self.moves_at(cell, way).map(|(node, direction)| self.edge(node, direction)))
    }
}
