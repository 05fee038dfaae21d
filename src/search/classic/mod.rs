//! The textbook searches, each written once over petgraph's traits, for navmeshes and networks alike.
//!
//! Each grows a [`Tree`] from its start, and tells a [`Budget`](super::Budget) of every node that it expands.
//! That counts the work, stops the search and lets it be watched.

mod bellman_ford;
mod breadth_first;
mod depth_first;
mod heap;
mod junctions;
mod tree;

pub(crate) use bellman_ford::{Cycle, bellman_ford};
pub(crate) use breadth_first::breadth_first;
pub(crate) use depth_first::depth_first;
pub(crate) use heap::{Next, ROUNDING, TIE_BREAK, best_first, best_first_to};
pub(crate) use junctions::Junctions;

use petgraph::visit::{EdgeRef, IntoEdges, NodeIndexable};

pub(crate) use tree::Tree;

/// A graph whose edges' weights are their costs.
pub(crate) trait Graph: IntoEdges<EdgeWeight = f64> + NodeIndexable {
    /// The cost of the cheapest edge from one node to another.
    fn cost_between(self, from: Self::NodeId, to: Self::NodeId) -> f64 {
        let edges = self.edges(from).filter(|edge| edge.target() == to);
        edges.map(|edge| *edge.weight()).fold(f64::INFINITY, f64::min)
    }
}

impl<G: IntoEdges<EdgeWeight = f64> + NodeIndexable> Graph for G {}
