//! A navmesh as the classic searches see it: a petgraph graph of plane indices, with one cost on each edge.

use petgraph::Direction::Outgoing;
use petgraph::visit::{
    Data, EdgeRef, GraphBase, GraphRef, IntoEdgeReferences, IntoEdges, IntoEdgesDirected, IntoNeighbors,
    IntoNeighborsDirected, NodeIndexable,
};

use crate::NavMesh;
use crate::model::Direction;
use crate::navmesh::Metric;
use crate::terrain::Node;

/// A navmesh as a graph whose costs are the metric's shifted ones.
#[derive(Clone, Copy)]
pub(crate) struct Priced<'a> {
    pub mesh: &'a NavMesh,
    pub metric: &'a Metric,
}

/// The cells one move from a cell.
pub(crate) struct Neighbours<'a> {
    mesh: &'a NavMesh,
    node: Node,
    ways: u16,
}

pub(crate) struct Edges<'a> {
    neighbours: Neighbours<'a>,
    metric: &'a Metric,
    way: petgraph::Direction,
}

#[derive(Clone, Copy)]
pub(crate) struct Move<N = Node> {
    pub ends: [N; 2],
    pub cost: f64,
}

impl Neighbours<'_> {
    #[inline]
    fn next_way(&mut self) -> Option<(Direction, Node)> {
        let way = Direction::each(self.ways).next()?;
        self.ways &= self.ways - 1;
        Some((way, self.mesh.neighbour(self.node, way)))
    }
}

impl Iterator for Neighbours<'_> {
    type Item = Node;

    #[inline]
    fn next(&mut self) -> Option<Node> {
        self.next_way().map(|(_, node)| node)
    }
}

impl Iterator for Edges<'_> {
    type Item = Move;

    #[inline]
    fn next(&mut self) -> Option<Move> {
        let (way, other) = self.neighbours.next_way()?;
        let Neighbours { mesh, node, .. } = self.neighbours;
        let (ends, way) =
            if self.way == Outgoing { ([node, other], way) } else { ([other, node], way.opposite()) };
        Some(Move { ends, cost: self.metric.move_cost(mesh, ends[0], way) })
    }
}

impl<N: Copy> EdgeRef for Move<N> {
    type NodeId = N;
    type EdgeId = [N; 2];
    type Weight = f64;

    fn source(&self) -> N {
        self.ends[0]
    }

    fn target(&self) -> N {
        self.ends[1]
    }

    fn weight(&self) -> &f64 {
        &self.cost
    }

    fn id(&self) -> [N; 2] {
        self.ends
    }
}

impl GraphBase for Priced<'_> {
    type NodeId = Node;
    type EdgeId = [Node; 2];
}

impl GraphRef for Priced<'_> {}

impl Data for Priced<'_> {
    type NodeWeight = ();
    type EdgeWeight = f64;
}

impl NodeIndexable for Priced<'_> {
    fn node_bound(&self) -> usize {
        self.mesh.terrain().grid.plane_len()
    }

    #[inline]
    fn to_index(&self, node: Node) -> usize {
        node.index()
    }

    #[inline]
    fn from_index(&self, index: usize) -> Node {
        Node(index as u32)
    }
}

impl<'a> IntoNeighbors for Priced<'a> {
    type Neighbors = Neighbours<'a>;

    #[inline]
    fn neighbors(self, node: Node) -> Neighbours<'a> {
        self.neighbors_directed(node, Outgoing)
    }
}

impl<'a> IntoNeighborsDirected for Priced<'a> {
    type NeighborsDirected = Neighbours<'a>;

    #[inline]
    fn neighbors_directed(self, node: Node, way: petgraph::Direction) -> Neighbours<'a> {
        let mesh = self.mesh;
        Neighbours { mesh, node, ways: if way == Outgoing { mesh.exits(node) } else { mesh.entries(node) } }
    }
}

impl<'a> IntoEdgeReferences for Priced<'a> {
    type EdgeRef = Move;
    type EdgeReferences = Box<dyn Iterator<Item = Move> + 'a>;

    fn edge_references(self) -> Self::EdgeReferences {
        Box::new((0..self.node_bound()).flat_map(move |index| self.edges(self.from_index(index))))
    }
}

impl<'a> IntoEdges for Priced<'a> {
    type Edges = Edges<'a>;

    #[inline]
    fn edges(self, node: Node) -> Edges<'a> {
        self.edges_directed(node, Outgoing)
    }
}

impl<'a> IntoEdgesDirected for Priced<'a> {
    type EdgesDirected = Edges<'a>;

    #[inline]
    fn edges_directed(self, node: Node, way: petgraph::Direction) -> Edges<'a> {
        Edges { neighbours: self.neighbors_directed(node, way), metric: self.metric, way }
    }
}
