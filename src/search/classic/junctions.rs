//! A graph with its corridors collapsed: only the nodes that have three or more neighbours are left.
//!
//! A corridor between two of them is one edge, and a dead end is none. Ends that lie in corridors are
//! walked to their junctions for each query. No cost may be negative.

use petgraph::Direction::Incoming;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{EdgeRef, IntoEdgesDirected, Reversed};

use super::{Graph, Next, Tree, best_first};
use crate::Cause;
use crate::base::Budget;

/// The limits are looked at once for this many nodes of the whole graph.
const BETWEEN_LOOKS: usize = 1 << 14;
/// What a junction, or an edge, takes.
const ITEM_BYTES: usize = 28;

pub(crate) struct Junctions {
    /// Each holds its index in the whole graph.
    graph: DiGraph<u32, f64>,
    /// For each edge, the index of the first node that it goes to in the whole graph.
    firsts: Vec<u32>,
    /// For each node of the whole graph, one more than its index here; 0 if it is no junction.
    places: Vec<u32>,
}

/// The nodes from an end of a query, and their cost.
type Stretch<N> = (Vec<N>, f64);

impl Junctions {
    pub fn new<G: Graph + IntoEdgesDirected>(whole: G, budget: &mut Budget) -> Result<Self, Cause> {
        let len = whole.node_bound();
        let mut junctions = Self { graph: DiGraph::new(), firsts: Vec::new(), places: vec![0; len] };
        let mut look = |index: usize, Self { graph, .. }: &Self| {
            if index.is_multiple_of(BETWEEN_LOOKS) {
                budget.hold(ITEM_BYTES * (graph.node_count() + graph.edge_count()))?;
                budget.look()?;
            }
            Ok::<_, Cause>(())
        };
        for index in 0..len {
            look(index, &junctions)?;
            if is_junction(whole, whole.from_index(index)) {
                junctions.places[index] = junctions.graph.add_node(index as u32).index() as u32 + 1;
            }
        }
        for place in junctions.graph.node_indices() {
            look(place.index(), &junctions)?;
            let from = whole.from_index(junctions.graph[place] as usize);
            for edge in whole.edges(from) {
                let first = edge.target();
                let go_on = |(here, cost), next| (next, cost + whole.cost_between(here, next));
                let (last, cost) =
                    junctions.corridor(whole, from, first).skip(1).fold((first, *edge.weight()), go_on);
                if let Some(end) = junctions.place(whole, last).filter(|&end| end != place) {
                    junctions.graph.add_edge(place, end, cost);
                    junctions.firsts.push(whole.to_index(first) as u32);
                }
            }
        }
        Ok(junctions)
    }

    /// The best route, by A* with a consistent estimate.
    pub fn route<G: Graph + IntoEdgesDirected>(
        &self,
        tree: &mut Tree,
        whole: G,
        [start, goal]: [G::NodeId; 2],
        estimate: impl Fn(G::NodeId) -> f64,
        budget: &mut Budget,
    ) -> Result<Option<Vec<G::NodeId>>, Cause> {
        let heads = self.stretches(whole, start, goal);
        let tails = self.stretches(Reversed(whole), goal, start);
        let end = |(nodes, _): &Stretch<G::NodeId>| self.place(whole, nodes[nodes.len() - 1]);
        let direct = cheapest(heads.iter().filter(|(nodes, _)| nodes.last() == Some(&goal)));
        let node_at = |place: NodeIndex| whole.from_index(self.graph[place] as usize);

        let (mut least, mut best) = (direct.map_or(f64::INFINITY, |&(_, cost)| cost), None);
        let roots = heads.iter().filter_map(|head| Some((end(head)?, head.1)));
        let settle = |_: &Tree, place, so_far: f64| {
            for tail in tails.iter().filter(|tail| end(tail) == Some(place)) {
                if so_far + tail.1 < least {
                    (least, best) = (so_far + tail.1, Some((place, tail)));
                }
            }
            if so_far + estimate(node_at(place)) >= least {
                return Ok(Next::Stop);
            }
            budget.expand([self.graph[place]]).map(|()| Next::Expand)
        };
        best_first(tree, &self.graph, roots, |place| estimate(node_at(place)), settle)?;

        let Some((exit, (tail, _))) = best else { return Ok(direct.map(|(nodes, _)| nodes.clone())) };
        let places = tree.path(&self.graph, exit).expect("it was settled");
        let head = cheapest(heads.iter().filter(|head| end(head) == Some(places[0])));
        let mut nodes = head.expect("a root ends a head").0.clone();
        for pair in places.windows(2) {
            let edges = self.graph.edges_connecting(pair[0], pair[1]);
            let edge = edges.min_by(|a, b| a.weight().total_cmp(b.weight())).expect("it was followed");
            let first = whole.from_index(self.firsts[edge.id().index()] as usize);
            nodes.extend(self.corridor(whole, node_at(pair[0]), first));
        }
        nodes.extend(tail.iter().rev().skip(1));
        Ok(Some(nodes))
    }

    fn place<G: Graph>(&self, whole: G, node: G::NodeId) -> Option<NodeIndex> {
        (self.places[whole.to_index(node)] as usize).checked_sub(1).map(NodeIndex::new)
    }

    /// The nodes from `first` on, away from `from`: as far as a junction, a dead end, or `from` again.
    fn corridor<G: Graph>(
        &self,
        whole: G,
        from: G::NodeId,
        first: G::NodeId,
    ) -> impl Iterator<Item = G::NodeId> {
        let onwards = move |&(before, here): &(G::NodeId, G::NodeId)| {
            if here == from || self.place(whole, here).is_some() {
                return None;
            }
            whole.neighbors(here).find(|&next| next != before && next != here).map(|next| (here, next))
        };
        std::iter::successors(Some((from, first)), onwards).map(|(_, here)| here)
    }

    /// The ways from one end of a query to a junction, a dead end or the other end.
    fn stretches<G: Graph>(&self, whole: G, end: G::NodeId, other: G::NodeId) -> Vec<Stretch<G::NodeId>> {
        if end == other || self.place(whole, end).is_some() {
            return vec![(vec![end], 0.0)];
        }
        let stretch = |first| {
            let (mut nodes, mut cost) = (vec![end], 0.0);
            for next in self.corridor(whole, end, first) {
                cost += whole.cost_between(nodes[nodes.len() - 1], next);
                nodes.push(next);
                if next == other {
                    break;
                }
            }
            (nodes, cost)
        };
        whole.neighbors(end).map(stretch).collect()
    }
}

fn is_junction<G: IntoEdgesDirected>(graph: G, node: G::NodeId) -> bool {
    // Its own place stands for a neighbour that is yet to be met.
    let mut met = [node; 3];
    let mut neighbours = graph.neighbors(node).chain(graph.neighbors_directed(node, Incoming));
    neighbours.any(|next| {
        if !met.contains(&next) && next != node {
            met = [next, met[0], met[1]];
        }
        met[2] != node
    })
}

fn cheapest<'a, N>(stretches: impl Iterator<Item = &'a Stretch<N>>) -> Option<&'a Stretch<N>> {
    stretches.min_by(|a, b| a.1.total_cmp(&b.1))
}
