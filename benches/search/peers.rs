//! The peers at their best: every edge is priced beforehand and stored compactly, costs are whole
//! numbers, and A* has the same estimate as ours. None of that preparation is timed.

use hillwise::petgraph::algo::{astar, dijkstra};
use hillwise::petgraph::graph::{DiGraph, NodeIndex};
use hillwise::petgraph::visit::{EdgeRef, IntoEdges, IntoNodeIdentifiers, NodeIndexable};
use hillwise::{Cell, NavMesh, Objective};

/// Watt-hours, or metres, in one unit of cost.
const UNIT: f64 = 5e-6;

pub struct Peers {
    mesh: NavMesh,
    objective: Objective,
    graph: DiGraph<(), u32>,
    /// The edges of node `n`, as (end, cost), are `edges[first[n]..first[n + 1]]`.
    first: Vec<u32>,
    edges: Vec<(u32, u32)>,
    /// The heading of each edge, in eighths of a full turn.
    ways: Vec<u8>,
}

impl Peers {
    pub fn new(mesh: &NavMesh, objective: Objective) -> Self {
        let mut peers = Self {
            mesh: mesh.clone(),
            objective,
            graph: DiGraph::new(),
            first: vec![0],
            edges: Vec::new(),
            ways: Vec::new(),
        };
        for _ in mesh.node_identifiers() {
            peers.graph.add_node(());
        }
        for cell in mesh.node_identifiers() {
            for edge in mesh.edges(cell) {
                let (end, cost) =
                    (peers.index(edge.target()), (edge.weight().cost(objective) / UNIT).round() as u32);
                peers.graph.add_edge(peers.index(cell).into(), end.into(), cost);
                peers.edges.push((end, cost));
                let [east, south] = [(edge.target().col, cell.col), (edge.target().row, cell.row)]
                    .map(|(to, from)| f64::from(to) - f64::from(from));
                peers
                    .ways
                    .push((east.atan2(south) / std::f64::consts::FRAC_PI_4).round().rem_euclid(8.0) as u8);
            }
            peers.first.push(peers.edges.len() as u32);
        }
        peers
    }

    pub fn petgraph_flood(&self, source: Cell) -> impl Fn(Cell) -> Option<f64> {
        let costs = dijkstra(&self.graph, self.index(source).into(), None, |edge| *edge.weight());
        move |cell| costs.get(&NodeIndex::from(self.index(cell))).map(|&cost| amount(cost))
    }

    pub fn pathfinding_flood(&self, source: Cell) -> impl Fn(Cell) -> Option<f64> {
        let costs = pathfinding::prelude::dijkstra_all(&self.index(source), |&node| self.successors(node));
        move |cell| {
            if cell == source {
                Some(0.0)
            } else {
                costs.get(&self.index(cell)).map(|&(_, cost)| amount(cost))
            }
        }
    }

    pub fn petgraph_astar(&self, (from, to): (Cell, Cell)) -> f64 {
        let (goal, estimate) = (NodeIndex::from(self.index(to)), self.estimate_to(to));
        let estimate = |node: NodeIndex| estimate(node.index() as u32);
        let found =
            astar(&self.graph, self.index(from).into(), |node| node == goal, |edge| *edge.weight(), estimate);
        amount(found.expect("there is a route").0)
    }

    pub fn pathfinding_astar(&self, (from, to): (Cell, Cell)) -> f64 {
        let (goal, estimate) = (self.index(to), self.estimate_to(to));
        let found = pathfinding::prelude::astar(
            &self.index(from),
            |&node| self.successors(node),
            |&node| estimate(node),
            |&node| node == goal,
        );
        amount(found.expect("there is a route").1)
    }

    /// A* on pairs of a cell and one of 8 headings, on square cells, where every turn is allowed.
    pub fn pathfinding_headed(&self, (from, to): (Cell, Cell), per_radian: f64) -> f64 {
        const FREE: u32 = 8;
        let (goal, estimate) = (self.index(to), self.estimate_to(to));
        let eighth = (per_radian * std::f64::consts::FRAC_PI_4 / UNIT).round() as u32;
        let successors = |&(node, heading): &(u32, u32)| {
            let ways = &self.ways[self.first[node as usize] as usize..];
            self.successors(node).zip(ways).map(move |((end, cost), &way)| {
                let (way, apart) = (u32::from(way), heading.abs_diff(way.into()));
                ((end, way), cost + if heading == FREE { 0 } else { eighth * apart.min(8 - apart) })
            })
        };
        let start = (self.index(from), FREE);
        let found = pathfinding::prelude::astar(&start, successors, |it| estimate(it.0), |it| it.0 == goal);
        amount(found.expect("there is a route").1)
    }

    fn index(&self, cell: Cell) -> u32 {
        self.mesh.to_index(cell) as u32
    }

    fn successors(&self, node: u32) -> impl Iterator<Item = (u32, u32)> {
        self.edges[self.first[node as usize] as usize..self.first[node as usize + 1] as usize].iter().copied()
    }

    /// Shrunk by a hair, so that rounding does not make the peers reopen cells.
    fn estimate_to(&self, goal: Cell) -> impl Fn(u32) -> u32 {
        let estimate = self.mesh.estimate_to(goal, self.objective);
        move |node| (estimate(self.mesh.from_index(node as usize)) * ((1.0 - 2e-5) / UNIT)) as u32
    }
}

fn amount(cost: u32) -> f64 {
    f64::from(cost) * UNIT
}
