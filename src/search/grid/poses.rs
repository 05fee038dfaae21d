//! A navmesh as the classic searches see it where turns matter: a node for each cell and each move into it.

use petgraph::Direction::Outgoing;
use petgraph::visit::{
    Data, GraphBase, GraphRef, IntoEdgeReferences, IntoEdges, IntoNeighbors, IntoNeighborsDirected,
    NodeIndexable,
};

use super::priced::Move;
use super::query::{Arrival, Query};
use crate::model::{Direction, Heading};
use crate::search::classic::Tree;
use crate::terrain::Node;
use crate::{Cause, NavMesh};

/// Two indices of the first cell, which is padding: the robot before its first turn, and after its last.
pub(crate) const START: u32 = 0;
pub(crate) const END: u32 = 1;

/// The graph of a query with headings. An edge is a turn and then a move, at their shifted cost.
#[derive(Clone, Copy)]
pub(crate) struct Poses<'a> {
    pub mesh: &'a NavMesh,
    pub query: &'a Query,
    /// The cell from which edges lead to [`END`], and how the robot must be there.
    pub goal: Option<(Node, Arrival)>,
}

impl<'a> Poses<'a> {
    pub fn new(mesh: &'a NavMesh, query: &'a Query) -> Self {
        Self { mesh, query, goal: None }
    }

    /// Fails if a search of the graph would not fit in memory.
    pub fn check_room(self) -> Result<(), Cause> {
        let has_room = self.mesh.terrain().grid.check_room(20 << self.heading_bits()).is_ok();
        (has_room && self.node_bound() < i32::MAX as usize).then_some(()).ok_or(Cause::MemoryLimit)
    }

    pub fn heading_bits(self) -> u32 {
        2 + self.mesh.moves().groups() as u32
    }

    pub fn index(self, node: Node, way: Direction) -> u32 {
        node.0 << self.heading_bits() | u32::from(way.0)
    }

    /// The cell of an index, and the move into it; `None` for the two ends.
    pub fn pose(self, index: u32) -> Option<(Node, Direction)> {
        let bits = self.heading_bits();
        (index > END).then(|| (Node(index >> bits), Direction((index & ((1 << bits) - 1)) as u8)))
    }

    /// The cells from the source to an index that a search has reached.
    pub fn path(self, tree: &Tree, index: u32) -> Option<Vec<Node>> {
        let poses = tree.path(self, index)?.into_iter().filter_map(|index| self.pose(index));
        Some(std::iter::once(self.query.source).chain(poses.map(|(node, _)| node)).collect())
    }

    /// The cost of ending the route at a cell.
    fn ending(self, node: Node, way: Direction) -> Option<f64> {
        match self.goal.filter(|&(goal, _)| goal == node)?.1 {
            Arrival::Facing(to) => self.query.metric.turn_cost(self.mesh, node, Heading::Along(way), to),
            Arrival::By(wanted) => (way == wanted).then_some(0.0),
            Arrival::EveryWay { .. } => Some(0.0),
        }
    }

    fn moves_from(self, index: u32) -> Vec<Move<u32>> {
        let (mesh, query, pose) = (self.mesh, self.query, self.pose(index));
        let node = pose.map_or(query.source, |(node, _)| node);
        let turn = |way: Direction| match pose {
            Some((_, from)) => query.metric.turn_cost(mesh, node, Heading::Along(from), Heading::Along(way)),
            None => Some(query.ends.as_ref()?.departures[way.index()]).filter(|cost| cost.is_finite()),
        };
        let edge = |way| {
            let cost = turn(way)? + query.cost(mesh, node, way);
            Some(Move { ends: [index, self.index(mesh.neighbour(node, way), way)], cost })
        };
        let last =
            pose.and_then(|(node, way)| self.ending(node, way)).map(|cost| Move { ends: [index, END], cost });
        let ways = Direction::each(if index == END { 0 } else { query.ways(mesh, node) });
        last.into_iter().chain(ways.filter_map(edge)).collect()
    }

    /// Every index from which an edge leads to one.
    fn sources(self, index: u32) -> Vec<u32> {
        let before = match (self.pose(index), self.goal) {
            (Some((node, way)), _) => self.mesh.neighbour(node, way.opposite()),
            (None, Some((goal, _))) if index == END => goal,
            _ => return Vec::new(),
        };
        let poses = Direction::each(self.mesh.arrivals(before)).map(|way| self.index(before, way));
        let all = poses.chain((before == self.query.source).then_some(START));
        all.filter(|&from| self.neighbors(from).any(|to| to == index)).collect()
    }
}

impl GraphBase for Poses<'_> {
    type NodeId = u32;
    type EdgeId = [u32; 2];
}

impl GraphRef for Poses<'_> {}

impl Data for Poses<'_> {
    type NodeWeight = ();
    type EdgeWeight = f64;
}

impl NodeIndexable for Poses<'_> {
    fn node_bound(&self) -> usize {
        self.mesh.terrain().grid.plane_len() << self.heading_bits()
    }

    fn to_index(&self, index: u32) -> usize {
        index as usize
    }

    fn from_index(&self, index: usize) -> u32 {
        index as u32
    }
}

impl IntoNeighbors for Poses<'_> {
    type Neighbors = std::vec::IntoIter<u32>;

    fn neighbors(self, index: u32) -> Self::Neighbors {
        self.moves_from(index).iter().map(|edge| edge.ends[1]).collect::<Vec<_>>().into_iter()
    }
}

impl IntoNeighborsDirected for Poses<'_> {
    type NeighborsDirected = std::vec::IntoIter<u32>;

    fn neighbors_directed(self, index: u32, way: petgraph::Direction) -> Self::NeighborsDirected {
        if way == Outgoing { self.neighbors(index) } else { self.sources(index).into_iter() }
    }
}

impl<'a> IntoEdgeReferences for Poses<'a> {
    type EdgeRef = Move<u32>;
    type EdgeReferences = Box<dyn Iterator<Item = Move<u32>> + 'a>;

    fn edge_references(self) -> Self::EdgeReferences {
        Box::new((0..self.node_bound() as u32).flat_map(move |index| self.edges(index)))
    }
}

impl IntoEdges for Poses<'_> {
    type Edges = std::vec::IntoIter<Move<u32>>;

    fn edges(self, index: u32) -> Self::Edges {
        self.moves_from(index).into_iter()
    }
}
